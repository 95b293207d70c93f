// Sequentially consistent atomics for ARMv8.0. A loop of exclusive accesses is one instruction,
// since a spill inside it could clear the monitor every time.
#pragma once

#include <ctisel/targets/aarch64/arithmetic.hpp>
#include <ctisel/targets/aarch64/logic.hpp>
#include <ctisel/targets/aarch64/memory.hpp>

namespace ctisel::inline v1::aarch64 {

// clang-format off
template <class W> using old_value = out<"rd", typename W::written, early_clobber>;
template <class W> using new_value = out<"new", typename W::read, early_clobber>;
using store_status = out<"status", GPR32, early_clobber>;

/// Each of these acquires if it loads, and releases if it stores.
template <class W, fixed_string Kind, class Rs, class Rt>
using ordered_access = layout<bits<2, lit<size_of<W>>>, binary<"001000">, binary<Kind>, Rs, binary<"111111">, base, Rt>;

template <class W>           using load_exclusive  = ordered_access<W, "010", zr, old_value<W>>;
template <class W, class Rt> using store_exclusive = ordered_access<W, "000", store_status, Rt>;

template <int Words>
using retry = layout<binary<"00110101">, signed_bits_of<19, lit<-Words>>, store_status>;

template <fixed_string Name, class W, class... More>
using atomic_instruction = instruction<shared::addition<"ATOMIC", Name, W::suffix>, More...>;

template <class W>
struct load_acquire : atomic_instruction<"LOAD", W, assembly<"ldar $rd, [$base]">, cycles<3>,
    computes<W, op::atomic_load<type_of<W>, base>>, encoding<ordered_access<W, "110", zr, rd<W>>>> {};
template <class W>
struct store_release : atomic_instruction<"STORE", W, assembly<"stlr $rt, [$base]">,
    pattern<op::atomic_store<base, rt<W>>>, encoding<ordered_access<W, "100", zr, rt<W>>>> {};

/// The words of `Between` lie between the load and the store.
template <fixed_string Name, class W, class Stored, class Value, class... Between>
using exclusive_loop = group<shared::addition<"ATOMIC", Name, W::suffix>, pattern<set<old_value<W>, Value>>,
    bytes<12 + 4 * sizeof...(Between)>, cycles<10>,
    encoding<load_exclusive<W>, Between..., store_exclusive<W, Stored>, retry<2 + sizeof...(Between)>>>;

template <class W>
struct exchange_loop : instruction<exclusive_loop<"SWAP", W, rt<W>, op::atomic_exchange<base, rt<W>>>,
    operands<old_value<W>, store_status, base, rt<W>>,
    assembly<"1: ldaxr $rd, [$base]\n"
             "stlxr $status, $rt, [$base]\n"
             "cbnz $status, 1b">> {};

template <class W>
struct compare_exchange_loop : instruction<exclusive_loop<"CAS", W, rt<W>,
        op::atomic_compare_exchange<base, rm<W>, rt<W>>,
        layout<sf<W>, code_of<CMP>, binary<"01011000">, rm<W>, binary<"000000">, old_value<W>, zr>,
        layout<binary<"01010100">, bits<19, lit<3>>, binary<"00001">>>,
    operands<old_value<W>, store_status, base, rm<W>, rt<W>>, clobbers_flags,
    assembly<"1: ldaxr $rd, [$base]\n"
             "cmp $rd, $rm\n"
             "b.ne 2f\n"
             "stlxr $status, $rt, [$base]\n"
             "cbnz $status, 1b\n"
             "2:">> {};

/// `Group` is the bits that tell arithmetic on registers from logic.
template <class Row, fixed_string Group, template <class...> class Operation, class W>
struct update_loop : instruction<exclusive_loop<Row::title, W, new_value<W>, Operation<base, rm<W>>,
        layout<sf<W>, code_of<Row>, binary<Group>, binary<"000">, rm<W>, binary<"000000">, old_value<W>, new_value<W>>>,
    operands<old_value<W>, new_value<W>, store_status, base, rm<W>>,
    assembly<"1: ldaxr $rd, [$base]\n",
             Row::mnemonic, " $new, $rd, $rm\n"
             "stlxr $status, $new, [$base]\n"
             "cbnz $status, 1b">> {};

struct atomic_fence : instruction<shared::addition<"ATOMIC", "FENCE">, assembly<"dmb ish">, cycles<10>,
    pattern<op::fence<>>, encoded_as<binary<"11010101000000110011">, binary<"1011">, binary<"101">, zr>> {};

template <class W>
using atomics_at = group<load_acquire<W>, store_release<W>, exchange_loop<W>, compare_exchange_loop<W>,
    update_loop<ADD, "01011", op::atomic_add, W>, update_loop<SUB, "01011", op::atomic_sub, W>,
    update_loop<AND, "01010", op::atomic_and, W>, update_loop<ORR, "01010", op::atomic_or, W>,
    update_loop<EOR, "01010", op::atomic_xor, W>>;
// clang-format on

using atomic_accesses = group<atomics_at<w32>, atomics_at<w64>, atomic_fence>;

} // namespace ctisel::inline v1::aarch64
