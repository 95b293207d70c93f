// Addresses, loads and stores.
#pragma once

#include <ctisel/targets/riscv/constants.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class X> using base       = in<"base", GPR<X>>;
template <class X> using offset     = imm<"offset", word<X>, signed_bits<12>>;

template <class X>
struct at_offset : form<address<X>, name<"at_offset">, assembly<"$offset($base)">, pattern<op::add<base<X>, offset<X>>>,
    encoding<piece<"base", base<X>>, piece<"offset", offset<X>>>> {};

template <class X, class Base, class Offset = lit<0>> using at = emit<at_offset<X>, Base, Offset>;

template <class X, class K = imm<"offset", word<X>, range<INT32_MIN, 0x7FFFF7FF>>>
struct at_far_offset : rule<op::add<base<X>, K>, at<X, emit<ADD<X>, emit<LUI<X>, hi20<K>>, base<X>>, lo12<K>>> {};

template <class X> using base_field   = piece_of<mem<X>, "base">;
template <class X> using offset_field = piece_of<mem<X>, "offset">;

template <class W, fixed_string Name, unsigned F3, template <class...> class Op, bool Short = false,
          class X = isa_of<W>>
using load_instruction = instruction<spelled<"$rd, $m", Name>, computes<W, Op<mem<X>>>, often_short<W, Short>,
    encoding<i_type<offset_field<X>, base_field<X>, F3, rd<W>, kind<W>::is_in_fpr ? major::load_fp : major::load>>,
    cycles<2>>;

template <class W, fixed_string Name, unsigned F3, template <class...> class Op, bool Short = false,
          class X = isa_of<W>>
using store_instruction = instruction<spelled<"$rs2, $m", Name>, pattern<Op<mem<X>, rs2<W>>>, often_short<W, Short>,
    encoding<s_type<offset_field<X>, rs2<W>, base_field<X>, F3, kind<W>::is_in_fpr ? major::store_fp : major::store>>>;

template <class X> struct LB  : load_instruction<X, "lb",  0b000, op::sload8> {};
template <class X> struct LH  : load_instruction<X, "lh",  0b001, op::sload16> {};
template <class X> struct LW  : std::conditional_t<X::xlen == 32,
                                load_instruction<X, "lw",  0b010, op::load,    true>,
                                load_instruction<X, "lw",  0b010, op::sload32, true>> {};
template <class X> struct LD  : load_instruction<X, "ld",  0b011, op::load,    true> {};
template <class X> struct LBU : load_instruction<X, "lbu", 0b100, op::zload8> {};
template <class X> struct LHU : load_instruction<X, "lhu", 0b101, op::zload16> {};
template <class X> struct LWU : load_instruction<X, "lwu", 0b110, op::zload32> {};

template <class X> struct SB : store_instruction<X, "sb", 0b000, op::store8> {};
template <class X> struct SH : store_instruction<X, "sh", 0b001, op::store16> {};
template <class X> struct SW : std::conditional_t<X::xlen == 32,
                               store_instruction<X, "sw", 0b010, op::store,   true>,
                               store_instruction<X, "sw", 0b010, op::store32, true>> {};
template <class X> struct SD : store_instruction<X, "sd", 0b011, op::store,   true> {};

template <class W, class X = isa_of<W>> using load_for  = std::conditional_t<bits_of<W> == 32, LW<X>, LD<X>>;
template <class W, class X = isa_of<W>> using store_for = std::conditional_t<bits_of<W> == 32, SW<X>, SD<X>>;

/// For a kind of value that lies in one integer register, but is not a `word`.
template <class W, template <class...> class Load, class Instruction, class M = mem<isa_of<W>>>
struct load_as : rule<Load<type_of<W>, M>, as<W, emit<Instruction, M>>> {};
template <class W, template <class...> class Store, class Instruction, class M = mem<isa_of<W>>>
struct store_as : rule<Store<M, rs2<W>>, emit<Instruction, M, rs2<W>>> {};

template <class W, class Address, class K, class X = isa_of<W>, class Low = at<X, base<X>, K>,
          class High = at<X, base<X>, op::add<K, lit<4>>>>
using pair_accesses = rules<lowered<op::load<type_of<W>, Address>, as<W, emit<LW<X>, Low>, emit<LW<X>, High>>>,
    lowered<op::store<Address, rs2<W>>, emit<SW<X>, Low, low<rs2<W>>>, emit<SW<X>, High, high<rs2<W>>>>>;

/// A pair takes two accesses, and the second offset must fit too.
template <class W, class X = isa_of<W>, class K = imm<"offset", word<X>, range<-2048, 2043>>>
using accesses_of = std::conditional_t<is_pair<W>,
    rules<pair_accesses<W, base<X>, lit<0>>, pair_accesses<W, op::add<base<X>, K>, K>>,
    rules<load_as<W, op::load, load_for<W>>, store_as<W, op::store, store_for<W>>>>;

template <class X, class N = narrow<X>>
using memory = group<at_offset<X>, lowered<base<X>, at<X, base<X>>>, at_far_offset<X>, accesses_of<other_int<X>>,
    LB<X>, LH<X>, LW<X>, LBU<X>, LHU<X>, SB<X>, SH<X>, SW<X>, on_rv64<X, LD<X>, LWU<X>, SD<X>>,
    adopts<types<i32, i64, f32, f64>, library::load_then_add, library::store_then_add>,
    on_rv64<X, load_as<N, op::sload8, LB<X>>,  load_as<N, op::sload16, LH<X>>,  store_as<N, op::store8, SB<X>>,
               load_as<N, op::zload8, LBU<X>>, load_as<N, op::zload16, LHU<X>>, store_as<N, op::store16, SH<X>>>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
