// Sequentially consistent atomics by the A extension, in the mapping that the psABI gives for C.
#pragma once

#include <ctisel/targets/riscv/arithmetic.hpp>
#include <ctisel/targets/riscv/memory.hpp>

namespace ctisel::inline v1::riscv {

// clang-format off
template <class W> inline constexpr unsigned access_size           = bits_of<W> == 32 ? 0b010 : 0b011;
template <class W> inline constexpr fixed_string<2> access_letter = bits_of<W> == 32 ? "w" : "d";

/// A set of accesses has 2 for reads and 1 for writes.
template <unsigned Before, unsigned After>
using fence_word = i_type<lit<16 * Before + After>, x0, 0, x0, major::misc_mem>;

/// `Order` has 2 to acquire and 1 to release.
template <class W, unsigned Funct5, unsigned Order, class Rs2, class Rd>
using amo_word = r_type<4 * Funct5 + Order, Rs2, base<isa_of<W>>, access_size<W>, Rd, major::amo>;

template <fixed_string Name, class W, class... More>
using atomic_instruction = instruction<shared::addition<"ATOMIC", Name, decimal<bits_of<W>>>, More...>;

/// Keeps an assembler from compressing part of a sequence.
template <fixed_string... Text>
using uncompressed = assembly<".option push\n.option norvc\n", Text..., "\n.option pop">;

template <class X>
struct atomic_fence : instruction<shared::addition<"ATOMIC", "FENCE">, assembly<"fence rw, rw">, cycles<10>,
    pattern<op::fence<>>, encoding<fence_word<3, 3>>> {};

template <class W, class X = isa_of<W>>
struct fenced_load : atomic_instruction<"LOAD", W, bytes<12>, cycles<20>,
    computes<W, op::atomic_load<type_of<W>, base<X>>>,
    uncompressed<"fence rw, rw\nl", access_letter<W>, " $rd, 0($base)\nfence r, rw">,
    encoding<fence_word<3, 3>, i_type<lit<0>, base<X>, access_size<W>, rd<W>, major::load>, fence_word<2, 3>>> {};

template <class W, class X = isa_of<W>>
struct fenced_store : atomic_instruction<"STORE", W, bytes<12>, cycles<20>, pattern<op::atomic_store<base<X>, rs2<W>>>,
    uncompressed<"fence rw, w\ns", access_letter<W>, " $rs2, 0($base)\nfence rw, rw">,
    encoding<fence_word<3, 1>, s_type<lit<0>, rs2<W>, base<X>, access_size<W>, major::store>, fence_word<3, 3>>> {};

template <class W, fixed_string Stem, unsigned Funct5, template <class...> class Operation>
struct memory_operation : atomic_instruction<capitals<Stem>, W, cycles<20>,
    computes<W, Operation<base<isa_of<W>>, rs2<W>>>,
    assembly<"amo", Stem, ".", access_letter<W>, ".aqrl $rd, $rs2, ($base)">,
    encoding<amo_word<W, Funct5, 3, rs2<W>, rd<W>>>> {};

template <class W> using memory_add = memory_operation<W, "add", 0b00000, op::atomic_add>;
template <class W, class Base = base<isa_of<W>>>
struct add_negation : rule<op::atomic_sub<Base, rs2<W>>, emit<memory_add<W>, Base, negated<W, rs2<W>>>> {};

/// The loop is one instruction, since it is sure to end only if it has no other access.
template <class W, class X = isa_of<W>, class Old = out<"rd", class_of<W>, early_clobber>,
          class Status = out<"status", GPR<X>, early_clobber>>
struct reserving_loop : atomic_instruction<"CAS", W, bytes<16>, cycles<20>,
    operands<Old, Status, base<X>, full1<W>, rs2<W>>,
    pattern<set<Old, op::atomic_compare_exchange<base<X>, full1<W>, rs2<W>>>>,
    uncompressed<"1: lr.", access_letter<W>, ".aqrl $rd, ($base)\n"
                 "bne $rd, $rs1, 2f\n"
                 "sc.", access_letter<W>, ".rl $status, $rs2, ($base)\n"
                 "bnez $status, 1b\n"
                 "2:">,
    encoding<amo_word<W, 0b00010, 3, x0, Old>, b_type<lit<12>, full1<W>, Old, lit<1>>,
             amo_word<W, 0b00011, 1, rs2<W>, Status>, b_type<lit<-12>, x0, Status, lit<1>>>> {};

template <class W>
using a_extension = group<fenced_load<W>, fenced_store<W>, reserving_loop<W>, memory_add<W>, add_negation<W>,
    memory_operation<W, "swap", 0b00001, op::atomic_exchange>, memory_operation<W, "xor", 0b00100, op::atomic_xor>,
    memory_operation<W, "or",   0b01000, op::atomic_or>,       memory_operation<W, "and", 0b01100, op::atomic_and>>;
// clang-format on

} // namespace ctisel::inline v1::riscv
