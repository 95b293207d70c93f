// C++ hooks, for what guards and transforms cannot say. Each gets its rule's captures as a
// `boost::hana::map`. Here they multiply by constants on a machine that has no multiplier.
#include <bit>
#include <cstdint>
#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>
#include <iostream>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3">> {};

using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;
using count = imm<"count", range<0, 31>>;
using factor = imm<"factor", range<1, INT32_MAX>>;

struct ADD : instruction<assembly<"add $d, $a, $b">, pattern<set<d, op::add<a, b>>>> {};
struct SHL : instruction<assembly<"shl $d, $a, $count">, pattern<set<d, op::shl<a, count>>>> {};

constexpr std::uint32_t factor_in(const auto& captures) {
    return static_cast<std::uint32_t>(captures["factor"_key]);
}

// A guard and a transform.
struct is_power_of_two {
    constexpr bool operator()(const auto& captures) const {
        return std::has_single_bit(factor_in(captures));
    }
};
struct exponent {
    constexpr int operator()(const auto& captures) const {
        return std::countr_zero(factor_in(captures));
    }
};
struct multiply_by_shift : rule<op::mul<a, factor>, when<is_power_of_two>,
                                compute<"exponent", exponent>, emit<SHL, a, temp<"exponent">>> {};

// A whole emission, whose length depends on the constant: one shift and add for each bit.
struct shift_and_add {
    constexpr ctisel::operand operator()(const auto& captures, auto& emitter) const {
        const auto term = [&](std::uint32_t bits) {
            const int shift = std::countr_zero(bits);
            return shift == 0 ? captures["a"_key]
                              : emitter.template emit<SHL>(captures["a"_key], shift);
        };
        std::uint32_t bits = factor_in(captures);
        ctisel::operand sum = term(bits);
        while ((bits &= bits - 1) != 0) sum = emitter.template emit<ADD>(sum, term(bits));
        return sum;
    }
};
struct multiply_by_adds
    : rule<op::mul<a, factor>, emit_with<shift_and_add, GPR>, cycles<8>, bytes<32>> {};

struct no_multiplier
    : target<edition<2>, instructions<ADD, SHL>, rules<multiply_by_shift, multiply_by_adds>> {};

int main() {
    for (const int constant : {16, 11}) {
        ctisel::dag<> ir;
        const auto x = ir.argument<i32>(0);
        ir.keep(ir.make<op::mul>(ir.constant<i32>(constant), x));

        ctisel::instruction_list<> code;
        if (!ctisel::select<no_multiplier>(ir, code)) return 1;
        std::cout << constant << " * x:\n"
                  << ctisel::assembly_of<no_multiplier>(code).view() << '\n';
    }
}
