// examples/jit_add.cpp, restricted to its operations. See jit_cost.py.
// With any argument it compiles 1001 times, so that two counts give the cost of one compile.
#include <ctisel/jit.hpp>
using namespace ctisel::dsl;

struct adder : target<extends<ctisel::host_machine>,
                      restricted_to<operations<op::add, op::ret>, types<i32>>> {};

int main(int argc, char** /*argv*/) {
    ctisel::jit<adder> jit;
    int (*add_one)(int) = nullptr;
    for (int round = 0; round < (argc > 1 ? 1001 : 1); ++round) {
        ctisel::function f(ctisel::signature<i32(i32)>);
        f.ret(f.make<op::add>(f.parameter(0), f.constant<i32>(1)));
        add_one = *jit.add<int(int)>(f);
    }
    return add_one != nullptr && add_one(41) == 42 ? 0 : 1;
}
