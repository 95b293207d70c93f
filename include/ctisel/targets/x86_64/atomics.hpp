// Sequentially consistent atomics. A plain load is strong enough, since every store is locked.
#pragma once

#include <ctisel/targets/x86_64/addresses.hpp>
#include <ctisel/targets/x86_64/arithmetic.hpp>
#include <ctisel/targets/x86_64/multiplication.hpp>

namespace ctisel::inline v1::x86_64 {

using lock_prefix = octets<0xF0>;

// clang-format off
template <fixed_string Name, class W, unsigned Bytes, class... More>
using atomic_instruction = instruction<shared::addition<"ATOMIC", Name, W::suffix>, bytes<Bytes>, More...>;

template <class W>
struct atomic_mov : atomic_instruction<"LOAD", W, 2 + W::extra, assembly<"mov $rd, ", W::memory>,
    computes<W, op::atomic_load<type_of<W>, mem>>, encoding<indirect<sized<W, 0x8B>, rd<W>>>> {};

template <fixed_string Name, class W, class... More>
using exchanging = atomic_instruction<Name, W, 2 + W::extra, assembly<"xchg ", W::memory, ", $rd">, cycles<8>, More...,
                                      encoding<indirect<sized<W, 0x87>, rd<W>>>>;

template <class W>
struct atomic_xchg : exchanging<"SWAP", W, updates<W, op::atomic_exchange<mem, ra<W>>>> {};
template <class W>
struct storing_xchg : exchanging<"STORE", W, pattern<op::atomic_store<mem, ra<W>>>,
    operands<out<"rd", typename W::read, tied_to<"a">, early_clobber>, mem, ra<W>>> {};

template <class W>
struct lock_xadd : atomic_instruction<"ADD", W, 4 + W::extra, assembly<"lock xadd ", W::memory, ", $rd">, cycles<8>,
    updates<W, op::atomic_add<mem, ra<W>>>, clobbers_flags,
    encoding<lock_prefix, indirect<sized<W, 0x0F, 0xC1>, rd<W>>>> {};

template <class W>
struct add_negation : rule<op::atomic_sub<mem, ra<W>>, emit<lock_xadd<W>, mem, emit<NEGr<W>, ra<W>>>> {};

/// If it succeeds it does not write eax, and so leaves the upper half of rax as it was.
template <class W, class Old = out<"rd", typename W::read, fixed<W::accumulator>>>
struct lock_cmpxchg : atomic_instruction<"CAS", W, 4 + W::extra, assembly<"lock cmpxchg ", W::memory, ", $b">,
    cycles<8>, pattern<set<Old, op::atomic_compare_exchange<mem, in_accumulator<W>, rb<W>>>>, clobbers_flags,
    encoding<lock_prefix, indirect<sized<W, 0x0F, 0xB1>, rb<W>>>> {};

/// An address that is relative to rip would be wrong inside a sequence, so a loop takes only a base.
template <class Opcode, class Reg>
using at_base_register = group<rex<typename Opcode::rex_w, Reg, lit<0>, base_register>, typename Opcode::code,
                               base_and_displacement<Reg, base_register, lit<0>>>;

/// No instruction gives the old value of a bitwise update, so this retries until nothing has intervened.
template <class Row, template <class...> class Operation, class W,
          class New = out<"new", typename W::read, early_clobber>,
          class Old = out<"rd", typename W::written, fixed<W::accumulator>, early_clobber>>
struct cmpxchg_loop : atomic_instruction<Row::title, W, 12 + 4 * W::extra, cycles<14>, clobbers_flags,
    operands<Old, New, base_register, rb<W>>, pattern<set<Old, Operation<base_register, rb<W>>>>,
    assembly<"1: mov $rd, [$base]\n"
             "mov $new, $rd\n",
             Row::mnemonic, " $new, $b\n"
             "lock cmpxchg [$base], $new\n"
             "jne 1b">,
    encoding<at_base_register<sized<W, 0x8B>, lit<0>>,
             direct<sized<W, 0x89>, lit<0>, New>,
             direct<sized<W, 8 * Row::digit + 1>, rb<W>, New>,
             lock_prefix, at_base_register<sized<W, 0x0F, 0xB1>, New>,
             octets<0x75>, relative<8, here>>> {};

struct atomic_fence : instruction<shared::addition<"ATOMIC", "FENCE">, assembly<"mfence">, bytes<3>, cycles<30>,
    pattern<op::fence<>>, encoding<octets<0x0F, 0xAE, 0xF0>>> {};
// clang-format on

template <class W>
using atomics_at = group<atomic_mov<W>, storing_xchg<W>, atomic_xchg<W>, lock_cmpxchg<W>,
                         lock_xadd<W>, add_negation<W>, cmpxchg_loop<AND, op::atomic_and, W>,
                         cmpxchg_loop<OR, op::atomic_or, W>, cmpxchg_loop<XOR, op::atomic_xor, W>>;

using atomic_accesses = group<atomics_at<w32>, atomics_at<w64>, atomic_fence>;

} // namespace ctisel::inline v1::x86_64
