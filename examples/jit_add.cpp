// Compiles x + 1 for this machine, and calls it.
#include <ctisel/jit.hpp>
using namespace ctisel::dsl;

int main() {
    ctisel::function f(ctisel::signature<i32(i32)>);
    f.ret(f.make<op::add>(f.parameter(0), f.constant<i32>(1)));

    ctisel::jit<> jit;
    const auto add_one = jit.add<int(int)>(f);
    return add_one && (*add_one)(41) == 42 ? 0 : 1;
}
