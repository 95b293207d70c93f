// examples/jit_add.cpp, restricted to its operations. See jit_cost.py.
// With any argument it compiles 1001 times, so that two counts give the cost of one compile.
#include <ctisel/jit.hpp>
using namespace ctisel::dsl;

// With a target of its own, a unit has passes of its own, which the compiler inlines more freely.
namespace {
struct adder : target<extends<ctisel::host_machine>,
                      restricted_to<operations<op::add, op::ret>, types<i32>>> {};
} // namespace

int main(int argc, char** /*argv*/) {
    using ctisel::allocator::leaf, ctisel::allocator::quick;
#if defined(EVERY_DEFAULT)
    ctisel::jit<adder> jit;
#elif defined(ONLY_LEAVES)
    ctisel::jit<adder, leaf, ctisel::encoder::fast> jit;
#elif defined(WITH_CACHE)
    ctisel::jit<adder, leaf, quick, ctisel::matcher::fast, ctisel::encoder::fast> jit;
    static std::byte memory[64 << 10];
    ctisel::selection_cache cache(memory);
    jit.options.cache = &cache;
#else
    ctisel::jit<adder, leaf, quick, ctisel::encoder::fast> jit;
#endif
    ctisel::function f(ctisel::signature<i32(i32)>);
    for (int left = argc > 1 ? 1000 : 0;; --left, f.reset(ctisel::signature<i32(i32)>)) {
        f.ret(f.make<op::add>(f.parameter(0), f.constant<i32>(1)));
        const auto add_one = jit.add<int(int)>(f);
        if (left == 0) return add_one && (*add_one)(41) == 42 ? 0 : 1;
    }
}
