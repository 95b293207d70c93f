// Compiles a function that needs no expansion. See legalizer_cost.py.
// Its arguments are the function's rounds of arithmetic, and how often to compile it.
#include <ctisel/jit.hpp>
#include <string>
using namespace ctisel::dsl;

namespace {

#ifdef LEGALIZED
struct machine : target<extends<ctisel::host_machine>, already_verified> {};
#else
// It keeps every rule that the host has, and so the same tables, but has no pass.
struct machine : target<extends<ctisel::host_machine>, already_verified,
                        restricted_to<types<i1, i32, i64, f32, f64>>> {};
#endif

ctisel::function mixing(int rounds) {
    ctisel::function f(ctisel::signature<i32(i32, i64)>);
    ctisel::ir_value sum = f.make<op::add>(f.parameter(0), f.constant<i32>(1));
    for (int round = 0; round != rounds; ++round) {
        const auto loaded =
            f.make<op::load, i32>(f.make<op::add>(f.parameter(1), f.constant<i64>(4 * round)));
        sum = f.make<op::bit_xor>(f.make<op::mul>(sum, loaded),
                                  f.make<op::lshr>(sum, f.constant<i32>(7)));
    }
    f.ret(sum);
    return f;
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    static std::byte remembered[256 << 10];
    ctisel::selection_cache cache(remembered);
    ctisel::growing_arena memory;
    ctisel::function f = mixing(std::stoi(argv[1]));
    for (int left = std::stoi(argv[2]); left != 0; --left)
        if (!ctisel::compile<machine, ctisel::allocator::quick, ctisel::matcher::fast,
                             ctisel::encoder::fast>(f, memory, {.cache = &cache}))
            return 1;
}
