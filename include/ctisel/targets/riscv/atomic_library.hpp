// Atomics by libatomic's routines, for a core without A and for an `i64` on RV32.
#pragma once

#include <ctisel/targets/riscv/atomics.hpp>
#include <ctisel/targets/riscv/library.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class W, fixed_string Stem>
inline constexpr auto atomic_routine = joined<"__atomic_", Stem, "_", decimal<bits_of<W> / 8>>;

template <class W> using names_old = std::conditional_t<is_pair<W>, into<"old", "upper">, into<"old">>;
template <class W>
using yields_old = std::conditional_t<is_pair<W>, as<W, temp<"old">, temp<"upper">>, as<W, temp<"old">>>;

/// It is C's `memory_order_seq_cst`. The meanings below hold only for that order.
template <class X> using strongest_order = li<X, lit<5>>;

/// `Inputs` are those after the address, without the order, which goes in the register a`Order`.
template <class W, fixed_string Stem, class Outputs, class Inputs, unsigned Order, class Meaning, class X = isa_of<W>>
struct plain_atomic_call : instruction<shared::addition<"CALL", atomic_routine<W, Stem>>, is_call, cycles<40>, Meaning,
    spread<operands, Outputs, list_of<global<X>, argument_value<X, 0>>, Inputs, list_of<argument_value<X, Order>>>,
    assembly<"call ", atomic_routine<W, Stem>>, bytes<8>, encoding<call_bytes<X, global<X>>>> {};

template <class W, fixed_string Stem, class Call, class Names, class... Arguments>
using emit_atomic = spread<emit, list_of<Call>, Names,
    list_of<lit<routine_symbol<atomic_routine<W, Stem>>>, base<isa_of<W>>>, Arguments...,
    list_of<strongest_order<isa_of<W>>>>;

template <class W, fixed_string Stem, class Call, class Source, class... Arguments>
using gives_old_value = group<Call,
    lowered<Source, emit_atomic<W, Stem, Call, list_of<names_old<W>>, Arguments...>, yields_old<W>>>;

template <class W, class X = isa_of<W>>
using library_load = gives_old_value<W, "load",
    plain_atomic_call<W, "load", typename passed<W>::outputs, list_of<>, 1,
                      typename passed<W>::template returns<op::atomic_load<type_of<W>, argument_value<X, 0>>>>,
    op::atomic_load<type_of<W>, base<X>>>;

template <class W, class X = isa_of<W>, class Given = passed<W, 1>,
          class Call = plain_atomic_call<W, "store", list_of<>, typename Given::inputs, Given::next,
                                         meaning<op::atomic_store<argument_value<X, 0>, typename Given::value>>>>
using library_store = group<Call, lowered<op::atomic_store<base<X>, full2<W>>,
                                          emit_atomic<W, "store", Call, list_of<>, parts_of_value<W, full2<W>>>>>;

template <class W, fixed_string Stem, template <class...> class Operation, class X = isa_of<W>,
          class Given = passed<W, 1>>
using library_update = gives_old_value<W, Stem,
    plain_atomic_call<W, Stem, typename passed<W>::outputs, typename Given::inputs, Given::next,
                      typename passed<W>::template returns<Operation<argument_value<X, 0>, typename Given::value>>>,
    Operation<base<X>, full2<W>>, parts_of_value<W, full2<W>>>;

template <class W, class X = isa_of<W>>
struct compare_exchange_address : instruction<shared::addition<"LABEL", atomic_routine<W, "compare_exchange">>,
    bytes<8>, cycles<2>,
    assembly<"lla $rd, ", atomic_routine<W, "compare_exchange">>, meaning<set<rd<X>, global<X>>>,
    encoding<pc_relative<X, op::sub<global<X>, here>, rd<X>, rd<X>, major::op_imm>>> {};

/// The routine takes the expected value by address, and leaves the old one there. So the instruction
/// takes that value in a6, or in a6 and a7, and borrows the stack for it. The routine comes in a1.
template <class W, class X = isa_of<W>, class Expected = passed<W, 6>, class Desired = passed<W, 2>,
          class Word = std::conditional_t<is_pair<W>, X, W>>
struct compare_exchange_call : instruction<shared::addition<"CALL", atomic_routine<W, "compare_exchange">>,
    is_call, cycles<40>,
    spread<operands, typename passed<W>::outputs, list_of<argument_value<X, 1>, argument_value<X, 0>>,
           typename Expected::inputs, typename Desired::inputs,
           list_of<argument_value<X, Desired::next>, argument_value<X, Desired::next + 1>>>,
    typename passed<W>::template returns<
        op::atomic_compare_exchange<argument_value<X, 0>, typename Expected::value, typename Desired::value>>,
    implicit_uses<sp>, clobbers<scratch>, bytes<is_pair<W> ? 36 : 28>,
    std::conditional_t<is_pair<W>,
        uncompressed<"addi sp, sp, -16\nsw a6, 0(sp)\nsw a7, 4(sp)\nmv t6, a1\nmv a1, sp\njalr t6\n"
                     "lw a0, 0(sp)\nlw a1, 4(sp)\naddi sp, sp, 16">,
        uncompressed<"addi sp, sp, -16\ns", access_letter<W>, " a6, 0(sp)\nmv t6, a1\nmv a1, sp\njalr t6\n"
                     "l", access_letter<W>, " a0, 0(sp)\naddi sp, sp, 16">>,
    encoding<i_type<lit<-16>, x2, 0, x2, major::op_imm>,
             s_type<lit<0>, lit<16>, x2, access_size<Word>, major::store>,
             provided<is_pair<W>, s_type<lit<4>, lit<17>, x2, access_size<Word>, major::store>>,
             i_type<lit<0>, lit<11>, 0, x31, major::op_imm>,
             i_type<lit<0>, x2, 0, lit<11>, major::op_imm>,
             i_type<lit<0>, x31, 0, x1, major::jalr>,
             i_type<lit<0>, x2, access_size<Word>, lit<10>, major::load>,
             provided<is_pair<W>, i_type<lit<4>, x2, access_size<Word>, lit<11>, major::load>>,
             i_type<lit<16>, x2, 0, x2, major::op_imm>>> {};

template <class W, class X = isa_of<W>, class Routine = lit<routine_symbol<atomic_routine<W, "compare_exchange">>>>
using library_compare_exchange = group<compare_exchange_address<W>, compare_exchange_call<W>,
    lowered<op::atomic_compare_exchange<base<X>, full1<W>, full2<W>>,
            spread<emit, list_of<compare_exchange_call<W>, names_old<W>,
                                 emit<compare_exchange_address<W>, Routine>, base<X>>,
                   parts_of_value<W, full1<W>>, parts_of_value<W, full2<W>>,
                   list_of<strongest_order<X>, strongest_order<X>>>, yields_old<W>>>;

template <class W>
using library_atomics = group<library_load<W>, library_store<W>, library_update<W, "exchange", op::atomic_exchange>,
    library_update<W, "fetch_add", op::atomic_add>, library_update<W, "fetch_sub", op::atomic_sub>,
    library_update<W, "fetch_and", op::atomic_and>, library_update<W, "fetch_or", op::atomic_or>,
    library_update<W, "fetch_xor", op::atomic_xor>,
    library_compare_exchange<W>>;
// clang-format on

template <class W>
using atomics_of =
    std::conditional_t<has<isa_of<W>, A> && !is_pair<W>, a_extension<W>, library_atomics<W>>;

template <class X>
using atomic_accesses = group<atomic_fence<X>, atomics_of<X>, atomics_of<other_int<X>>>;

} // namespace ctisel::inline v1::riscv
