// The kinds of value, called `W`, and the operands that instruction families share.
//
// A configuration stands for its whole registers, so `ADD<X>` is add and `ADD<narrow<X>>` is addw.
#pragma once

#include <cstdint>
#include <ctisel/expansions.hpp>
#include <ctisel/targets/riscv/registers.hpp>
#include <ctisel/targets/shared/words.hpp>
#include <utility>

namespace ctisel::inline v1::riscv {

namespace library = dsl::expansions;
using shared::capitals, shared::integer_of, shared::power_of_two, shared::tested, shared::type_of;

template <class X, class Type, unsigned Bits, class Read, class Written = Read>
struct value_kind : shared::operand_size<Bits, Type, Read, Written> {
    using base = X;
    static constexpr bool is_in_fpr = std::is_same_v<Read, FPR32> || std::is_same_v<Read, FPR64>;
    static constexpr auto argument_prefix =
        std::get<is_in_fpr>(std::pair{fixed_string("a"), fixed_string("fa")});
    static constexpr bool is_pair = Bits > X::xlen && !is_in_fpr;
};

/// An `i32` on RV64.
template <class X>
struct narrow : value_kind<X, i32, 32, GPR32<X>, GPR32S<X>> {
    static constexpr fixed_string suffix = "w";
};
/// An `i64` on RV32.
template <class X>
struct wide : value_kind<X, i64, 64, PAIR<X>> {};

template <class X>
using int32 = std::conditional_t<X::xlen == 32, X, narrow<X>>;
template <class X>
using int64 = std::conditional_t<X::xlen == 32, wide<X>, X>;
/// The integer that is not as wide as a register.
template <class X>
using other_int = std::conditional_t<X::xlen == 32, wide<X>, narrow<X>>;

template <class X>
struct float32 : value_kind<X, f32, 32, std::conditional_t<has<X, F>, FPR32, SOFT32<X>>> {
    using integer = int32<X>;
    static constexpr fixed_string suffix = ".s";
};
template <class X>
struct float64
    : value_kind<X, f64, 64,
                 std::conditional_t<has<X, D>, FPR64,
                                    std::conditional_t<X::xlen == 32, SOFT_PAIR<X>, SOFT64<X>>>> {
    using integer = int64<X>;
    static constexpr fixed_string suffix = ".d";
};

template <class X, class Type>
using kind_holding = std::conditional_t<
    std::is_same_v<Type, f32>, float32<X>,
    std::conditional_t<std::is_same_v<Type, f64>, float64<X>,
                       std::conditional_t<std::is_same_v<Type, i64>, int64<X>, int32<X>>>>;

/// The facts about a kind of value. Those of a configuration are the facts about its registers.
template <class W, class = void>
struct kind : W {};
template <class X>
struct kind<X, decltype(void(X::xlen))> : value_kind<X, word<X>, X::xlen, GPR<X>> {
    static constexpr fixed_string suffix = "";
};

// clang-format off
template <class W> using isa_of   = typename kind<W>::base;
template <class W> using class_of = typename kind<W>::written;
template <class W> inline constexpr unsigned bits_of = kind<W>::bits;
template <class W> inline constexpr bool is_pair     = kind<W>::is_pair;
template <class W> inline constexpr bool is_narrow   = bits_of<W> < isa_of<W>::xlen;

template <class W> using rd  = out<"rd", class_of<W>>;
template <class W> using rs1 = in<"rs1", typename kind<W>::read>;
template <class W> using rs2 = in<"rs2", typename kind<W>::read>;
/// An instruction that reads the whole register takes these, so that a narrow value is extended.
template <class W> using full1 = in<"rs1", class_of<W>>;
template <class W> using full2 = in<"rs2", class_of<W>>;

template <class W, class... Guards> using constant = shared::any_constant<W, Guards...>;
template <class W> using imm12   = constant<W, signed_bits<12>>;
template <class W> using shamt   = constant<W, range<0, bits_of<W> - 1>>;
template <class W> using top_bit = lit<bits_of<W> - 1>;

template <class X> using mem     = in<"m", address<X>>;
template <class X> using truth   = shared::truth<BOOL<X>>;

template <class W, class Value> using computes = pattern<set<rd<W>, Value>>;

/// An `i64` in two registers, as an instruction reads it and as it writes it.
template <class Low, class High> using from_halves = expand::from_halves<i64, Low, High>;
template <class Low, class High, class Bits>
using sets_halves = meaning<set<Low, op::trunc<i32, Bits>>, set<High, op::trunc<i32, op::lshr<Bits, lit<32>>>>>;
// clang-format on

using cc = in<"cc", condition>;

/// The result is in this register, or in these two.
template <class W, class... Registers>
using as = yield<class_of<W>, Registers...>;

using shared::lowered;

/// An instruction on whole registers also computes `Operation` on another kind of value.
template <class W, template <class...> class Operation, class Instruction, class... Operands>
using shares = lowered<Operation<Operands...>, as<W, emit<Instruction, Operands...>>>;

// The plain shifts agree with the masked ones wherever they are defined.
// clang-format off
template <class...> struct any_shl  : fragment<op::masked_shl<arg<0>, arg<1>>,  op::shl<arg<0>, arg<1>>> {};
template <class...> struct any_lshr : fragment<op::masked_lshr<arg<0>, arg<1>>, op::lshr<arg<0>, arg<1>>> {};
template <class...> struct any_ashr : fragment<op::masked_ashr<arg<0>, arg<1>>, op::ashr<arg<0>, arg<1>>> {};
// clang-format on

} // namespace ctisel::inline v1::riscv
