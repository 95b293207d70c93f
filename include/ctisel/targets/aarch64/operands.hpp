// Operand sizes, and the operands that instruction families share.
#pragma once

#include <ctisel/expansions.hpp>
#include <ctisel/targets/aarch64/layout.hpp>
#include <ctisel/targets/aarch64/registers.hpp>
#include <ctisel/targets/shared/words.hpp>

namespace ctisel::inline v1::aarch64 {

namespace library = dsl::expansions;
using shared::any_constant, shared::capitals, shared::integer_of, shared::is_negative,
    shared::modulo_width, shared::power_of_two, shared::result_of, shared::sum_overflows,
    shared::tested, shared::type_of, shared::widened;

template <unsigned Bits, class Type, class Read, class Written = Read>
struct operand_size : shared::operand_size<Bits, Type, Read, Written> {
    static constexpr int width = Bits;
    static constexpr int top = Bits - 1;
    static constexpr bool is_float = false;
};

struct w32 : operand_size<32, i32, GPR32, GPR32Z> {
    using or_zero = GPR32_ZR;
    using or_stack = GPR32;
    static constexpr fixed_string zero = "wzr";
};
struct w64 : operand_size<64, i64, GPR64> {
    using or_zero = GPR64_ZR;
    using or_stack = GPR64_SP;
    static constexpr fixed_string zero = "xzr";
};

/// A precision is an operand size too, and `Integer` is the size of the same width.
template <fixed_string Letter, class Type, class Class, class Integer>
struct precision : operand_size<Integer::width, Type, Class> {
    using integer = Integer;
    using or_zero = Class;
    static constexpr auto suffix = Letter;
    static constexpr bool is_float = true;
};

struct fp32 : precision<"S", f32, FPR32, w32> {};
struct fp64 : precision<"D", f64, FPR64, w64> {};

/// The manual's bit for the operand size.
template <class W>
using sf = bits<1, lit<W::width == 64>>;

template <class W>
using rd = out<"rd", typename W::written>;
template <class W>
using rn = in<"rn", typename W::read>;
template <class W>
using rm = in<"rm", typename W::read>;
template <class W>
using ra = in<"ra", typename W::read>;

/// An instruction that keeps some bits of its destination reads them as `kept`.
template <class W>
using kept = in<"kept", typename W::read>;
template <class W>
using rd_tied = out<"rd", typename W::written, tied_to<"kept">>;

/// An input that may be the zero register.
template <fixed_string Name, class W>
using zero_or = in<Name, typename W::or_zero>;

/// The number of register 31, for instructions that always name it.
using zr = binary<"11111">;

using zeroed32 = in<"rn", GPR32Z>;
using truth = shared::truth<BOOL>;
using cc = in<"cc", condition>;

template <class W, fixed_string Name = "amount">
using shift_amount = imm<Name, type_of<W>, range<1, W::top>>;

// The plain and the masking shifts agree on every amount that an immediate may have.
template <class Value, class Amount>
using lsl = either<op::shl<Value, Amount>, op::masked_shl<Value, Amount>>;
template <class Value, class Amount>
using lsr = either<op::lshr<Value, Amount>, op::masked_lshr<Value, Amount>>;
template <class Value, class Amount>
using asr = either<op::ashr<Value, Amount>, op::masked_ashr<Value, Amount>>;

template <class Value>
using inverted = either<op::bit_not<Value>, op::bit_xor<Value, lit<-1>>>;
template <class Value>
using negated = either<op::neg<Value>, op::sub<lit<0>, Value>>;

/// A row of one of the manual's tables: a mnemonic, the bits that choose it, and what it does.
template <fixed_string Name, fixed_string Mnemonic, fixed_string Code,
          template <class...> class Operation>
struct row : shared::row<Name, Mnemonic, Operation> {
    using code = binary<Code>;
};

// clang-format off
template <class Row>            using code_of  = typename Row::code;
template <class W, class Value> using computes = pattern<set<rd<W>, Value>>;
template <class W, class Mask, class Bits> using merged = op::bit_or<op::bit_and<kept<W>, Mask>, Bits>;

/// An instruction's name is that of its row, its size, and letters for the kinds of its operands.
template <class Row, class W, fixed_string Letters, fixed_string Text, class... More>
using row_instruction = instruction<name<Row::title, W::suffix, Letters>, assembly<Row::mnemonic, " ", Text>, More...>;

/// It applies the row's operation to `rn` and a second operand, which `Text` prints.
template <class Row, class W, fixed_string Letters, fixed_string Text, class Second, class Layout, class... More>
using binary_format = instruction<name<Row::title, W::suffix, Letters>, assembly<Row::mnemonic, " $rd, $rn, ", Text>,
    computes<W, result_of<Row, rn<W>, Second>>, encoding<Layout>, More...>;
// clang-format on

} // namespace ctisel::inline v1::aarch64
