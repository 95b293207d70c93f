// Branches, calls and traps.
#pragma once

#include <ctisel/targets/aarch64/addresses.hpp>
#include <ctisel/targets/aarch64/conditions.hpp>
#include <ctisel/targets/aarch64/constants.hpp>
#include <ctisel/targets/aarch64/multiplication.hpp>

namespace ctisel::inline v1::aarch64 {

using destination = label<"to">;
using link = reg<"x30">;

template <unsigned Width, class Target, class From = here>
using words_to =
    signed_bits_of<Width, op::ashr<checked<op::sub<Target, From>, multiple_of<4>>, lit<2>>>;

// clang-format off
template <class From = here> using jump_word = layout<binary<"000101">, words_to<26, destination, From>>;

/// Beyond its reach, a conditional branch becomes its opposite, which skips a B.
template <class Near, class Opposite>
using near_or_far = encoding<relaxed<Near, group<Opposite, jump_word<op::add<here, lit<4>>>>>>;
/// The text of that, for a branch with an offset of so many bits. The opposite's label is left out.
template <unsigned Width, fixed_string... Opposite>
using far_text = far_assembly<(2U << Width), (2U << Width) - 8, Opposite..., " 1f\nb $to\n1:">;

struct B : instruction<assembly<"b $to">, pattern<op::jump<destination>>, encoding<jump_word<>>> {};

struct Bcc : instruction<assembly<"b.$cc $to">, far_text<19, "b.$!cc">, pattern<op::branch<cc, destination>>,
    near_or_far<layout<binary<"01010100">, words_to<19, destination>, binary<"0">, cond>,
                layout<binary<"01010100">, bits<19, lit<2>>, binary<"0">, inverted_cond>>> {};

template <fixed_string Name, fixed_string Mnemonic, fixed_string Opposite, int Op, template <class...> class Predicate,
          class W>
using compare_and_branch = instruction<name<Name, W::suffix>, assembly<Mnemonic, " $rn, $to">,
    far_text<19, Opposite, " $rn,">, pattern<op::branch<Predicate<rn<W>, lit<0>>, destination>>,
    near_or_far<layout<sf<W>, binary<"011010">, bits<1, lit<Op>>, words_to<19, destination>, rn<W>>,
                layout<sf<W>, binary<"011010">, bits<1, lit<1 - Op>>, bits<19, lit<2>>, rn<W>>>>;

template <class W> struct CBZ  : compare_and_branch<"CBZ",  "cbz",  "cbnz", 0, op::eq, W> {};
template <class W> struct CBNZ : compare_and_branch<"CBNZ", "cbnz", "cbz",  1, op::ne, W> {};

using bit_number = imm<"bit", i64, range<0, 63>>;

template <int Op, class Offset, class B5 = slice<bit_number, 5>, class B40 = slice<bit_number, 4, 0>>
using bit_test = layout<bits<1, B5>, binary<"011011">, bits<1, lit<Op>>, bits<5, B40>, Offset, rn<w64>>;

template <fixed_string Mnemonic, fixed_string Opposite, int Op>
using test_and_branch = instruction<assembly<Mnemonic, " $rn, #$bit, $to">, far_text<14, Opposite, " $rn, #$bit,">,
    conditional_terminator,
    meaning<op::branch<op::eq<op::bit_and<op::lshr<rn<w64>, bit_number>, lit<1>>, lit<Op>>, destination>>,
    near_or_far<bit_test<Op, words_to<14, destination>>, bit_test<1 - Op, bits<14, lit<2>>>>>;

struct TBZ  : test_and_branch<"tbz",  "tbnz", 0> {};
struct TBNZ : test_and_branch<"tbnz", "tbz",  1> {};

template <class Test, class... Branch>
using branch_if = rule<op::branch<Test, destination>, emit<Branch..., destination>>;

template <template <class...> class Predicate, class Branch, class W, class K = power_of_two<W, 1>>
struct branch_on_bit : branch_if<Predicate<op::bit_and<rn<W>, K>, lit<0>>, Branch, rn<W>, op::ctz<K>> {};
template <template <class...> class Predicate, int Bound, class Branch, class W>
struct branch_on_sign : branch_if<Predicate<rn<W>, lit<Bound>>, Branch, rn<W>, lit<W::top>> {};
struct branch_on_truth     : branch_if<truth,              CBNZ<w32>, truth> {};
struct branch_on_falsehood : branch_if<op::bit_not<truth>, CBZ<w32>,  truth> {};

template <fixed_string Opc, class Rn>
using branch_to_register = layout<binary<"110101100">, binary<Opc>, binary<"11111000000">, Rn, binary<"00000">>;

using table_base = out<"table", GPR64, early_clobber>;
using table_entry = out<"entry", GPR64, early_clobber>;

/// The table follows the branch, and holds each label's distance from the table's start.
struct BR_TABLE : instruction<pseudo, bytes<16>, cycles<6>,
    operands<table_base, table_entry, wide_index, variable_operands>, pattern<op::jump_table<wide_index>>,
    assembly<"adr $table, 2f\n"
             "ldrsw $entry, [$table, $index, lsl #2]\n"
             "add $entry, $table, $entry\n"
             "br $entry\n"
             "2:$(\n.word $* - 2b$)">,
    encoding<layout<binary<"00010000">, bits<19, lit<4>>, table_base>,
             layout<binary<"10111000101">, wide_index, binary<"011110">, table_base, table_entry>,
             layout<binary<"10001011000">, table_entry, binary<"000000">, table_base, table_entry>,
             branch_to_register<"00", table_entry>,
             label_table<layout<signed_bits_of<32, op::sub<each_label, next_instruction>>>>>> {};

struct narrow_jump_table : rule<op::jump_table<zeroed32>, emit<BR_TABLE, zeroed32>> {};

/// The convention says which other registers a call changes.
template <class Callee, fixed_string Assembly, class Layout>
using call_through = instruction<operands<Callee, variable_operands>, assembly<Assembly>, pattern<op::call<Callee>>,
    clobbers<NF, ZF, CF, VF, link>, encoding<Layout>>;

struct BL  : call_through<global,  "bl $symbol", layout<binary<"100101">, words_to<26, global>>> {};
struct BLR : call_through<rn<w64>, "blr $rn",    branch_to_register<"01", rn<w64>>> {};

/// The standard convention passes unnamed arguments as it does named ones.
template <fixed_string Name, class Callee, fixed_string Assembly, class Layout>
using variadic_call_through = instruction<shared::addition<"VARIADIC", Name>, waive<"operand-not-encoded">,
    operands<Callee, shared::named_count, variable_operands>, pattern<op::variadic_call<Callee, shared::named_count>>,
    assembly<Assembly>, clobbers<NF, ZF, CF, VF, link>, encoding<Layout>>;

struct call_variadic
    : variadic_call_through<"BL", global, "bl $symbol", layout<binary<"100101">, words_to<26, global>>> {};
struct call_variadic_register
    : variadic_call_through<"BLR", rn<w64>, "blr $rn", branch_to_register<"01", rn<w64>>> {};

struct tail_jump : instruction<shared::addition<"TAIL", "B">, assembly<"b $symbol">,
    operands<global, variable_operands>, pattern<op::tail_call<global>>,
    encoded_as<binary<"000101">, words_to<26, global>>> {};

template <fixed_string Family, template <class...> class Operation>
struct jump_to_register : instruction<shared::addition<Family, "BR">, assembly<"br $rn$($)">,
    operands<rn<w64>, variable_operands>, pattern<Operation<rn<w64>>>, encoding<branch_to_register<"00", rn<w64>>>> {};

template <class Distance>
using adr_word =
    layout<binary<"0">, bits<2, slice<Distance, 1, 0>>, binary<"10000">, bits<19, slice<Distance, 20, 2>>, rd<w64>>;

/// Beyond the reach of ADR, it adds a distance that it loads from the word after it.
struct adr_label : instruction<shared::addition<"LABEL", "ADR">, computes<w64, op::label_address<destination>>,
    clobbers<reg<"x16">>, waive<"clobbered-state">, // That register holds nothing of value, with any convention.
    assembly<"adr $rd, $to">,
    far_assembly<1U << 20U, (1U << 20U) - 8,
                 "adr $rd, 1f\nldrsw x16, 1f\nadd $rd, $rd, x16\nb 2f\n1: .word $to - 1b\n2:">,
    encoding<relaxed<adr_word<checked<op::sub<destination, here>, signed_bits<21>>>,
                     group<adr_word<lit<16>>,
                           layout<binary<"10011000">, bits<19, lit<3>>, bits<5, lit<16>>>,
                           layout<binary<"10001011000">, bits<5, lit<16>>, binary<"000000">, rd<w64>, rd<w64>>,
                           layout<binary<"000101">, bits<26, lit<2>>>,
                           layout<signed_bits_of<32, op::sub<destination, op::add<here, lit<16>>>>>>>>> {};

struct RET : instruction<operands<variable_operands>, assembly<"ret">, pattern<op::ret<>>, implicit_uses<link>,
    encoding<branch_to_register<"10", lit<30>>>> {};
struct UDF : instruction<assembly<"udf #0">, pattern<op::trap<>>, encoding<undefined_instruction>> {};
// clang-format on

template <class W>
using branches_at =
    group<CBZ<W>, CBNZ<W>, branch_on_bit<op::eq, TBZ, W>, branch_on_bit<op::ne, TBNZ, W>,
          branch_on_sign<op::slt, 0, TBNZ, W>, branch_on_sign<op::sle, -1, TBNZ, W>,
          branch_on_sign<op::sge, 0, TBZ, W>, branch_on_sign<op::sgt, -1, TBZ, W>>;

using control_flow =
    group<B, Bcc, TBZ, TBNZ, branches_at<w32>, branches_at<w64>, branch_on_truth,
          branch_on_falsehood, BR_TABLE, narrow_jump_table, BL, BLR, RET, UDF, call_variadic,
          call_variadic_register, tail_jump, jump_to_register<"TAIL", op::tail_call>,
          jump_to_register<"INDIRECT", op::indirect_jump>, adr_label>;

} // namespace ctisel::inline v1::aarch64
