// Operand sizes, and the operands that instruction families share.
#pragma once

#include <ctisel/targets/shared/words.hpp>
#include <ctisel/targets/x86_64/registers.hpp>

namespace ctisel::inline v1::x86_64 {

using shared::any_constant, shared::capitals, shared::integer_of, shared::is_negative,
    shared::modulo_width, shared::power_of_two, shared::result_of, shared::sum_overflows,
    shared::tested, shared::type_of, shared::widened;

template <unsigned Bits, class Type, class Read, class Written, fixed_string Pointer>
struct operand_size : shared::operand_size<Bits, Type, Read, Written> {
    static constexpr unsigned rex_w = Bits == 64 ? 1 : 0;
    /// The bytes of prefix that this size adds to an instruction.
    static constexpr unsigned extra = Bits == 64 || Bits == 16 ? 1 : 0;
    /// Byte operations have the opcode just below that of the wider ones.
    static constexpr unsigned wide = Bits == 8 ? 0 : 1;
    /// What the size adds to an instruction's name, and to its mnemonic.
    static constexpr auto title = decimal<Bits>;
    static constexpr fixed_string letters = "";
    static constexpr auto memory = joined<Pointer, " ptr $m">;
};

struct w8 : operand_size<8, i8, GR8, GR8, "byte"> {};
struct w16 : operand_size<16, i16, GR16, GR16, "word"> {};
struct w32 : operand_size<32, i32, GR32, GR32Z, "dword"> {
    static constexpr fixed_string accumulator = "eax";
    static constexpr fixed_string counter = "ecx";
    static constexpr fixed_string data = "edx";
};
struct w64 : operand_size<64, i64, GR64, GR64, "qword"> {
    static constexpr fixed_string accumulator = "rax";
    static constexpr fixed_string counter = "rcx";
    static constexpr fixed_string data = "rdx";
};

using mem = in<"m", address>;
using cc = in<"cc", condition>;

// clang-format off
template <class W> using rd     = out<"rd", typename W::written>;
template <class W> using ra     = in<"a", typename W::read>;
template <class W> using rb     = in<"b", typename W::read>;
template <class W> using loaded = op::load<type_of<W>, mem>;
/// The result of a two-address instruction, which overwrites `ra`.
template <class W> using rd_tied = out<"rd", typename W::written, tied_to<"a">>;

template <class W, class Value> using computes = pattern<set<rd<W>, Value>>;
template <class W, class Value> using updates  = pattern<set<rd_tied<W>, Value>>;
template <class Value>          using stores   = pattern<op::store<mem, Value>>;
template <class W>              using copies   = meaning<set<rd<W>, ra<W>>>;
// clang-format on

/// An immediate field. The processor sign-extends it to the operand size.
template <unsigned Bits>
struct immediate_size {
    static constexpr unsigned bits = Bits;
    static constexpr unsigned size = Bits / 8;
    static constexpr auto suffix = decimal<Bits>;
};
struct ib : immediate_size<8> {};
struct iw : immediate_size<16> {};
struct id : immediate_size<32> {};

template <class W, class Imm>
using immediate = imm<"k", type_of<W>, signed_bits<Imm::bits>>;

} // namespace ctisel::inline v1::x86_64
