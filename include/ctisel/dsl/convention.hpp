// Calling conventions, and the recipes for the code that a register allocator adds.
#pragma once

#include <cstdint>
#include <ctisel/dsl/convention_kinds.hpp>
#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::detail {

template <convention_word Which, std::int64_t Value, class... Children>
using convention_part = family_word<word::convention, Which, Value, Children...>;

template <convention_word Which, class Class, fixed_string... Names>
using role_word = convention_part<Which, 0, Class, syntax<word::reg, letters<Names>>...>;

template <recipe_kind Kind, class... Parts>
using recipe_word =
    convention_part<convention_word::recipe, static_cast<std::int64_t>(Kind), Parts...>;

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1::dsl {

/// An attribute of a target, made of the words below and `group`s of them. It replaces the
/// convention of a target that is extended.
template <class... Attributes>
using convention =
    detail::declaration<detail::convention_part<detail::convention_word::whole, 0, Attributes...>>;

/// The stack grows downwards. Frame slots and spills are at offsets from this register.
template <fixed_string Name>
using stack_pointer =
    detail::convention_part<detail::convention_word::stack_pointer, 0,
                            detail::syntax<detail::word::reg, detail::letters<Name>>>;

/// The stack pointer is a multiple of this before every call. Default: 1.
template <unsigned Bytes>
using stack_alignment = detail::convention_part<detail::convention_word::stack_alignment, Bytes>;

/// The least room that an argument or a result takes on the stack. Default: 1.
template <unsigned Bytes>
using stack_word = detail::convention_part<detail::convention_word::stack_word, Bytes>;

/// A pair that goes on the stack whole starts at a multiple of this. Default: 1.
template <unsigned Bytes>
using pair_alignment = detail::convention_part<detail::convention_word::pair_alignment, Bytes>;

/// Every frame slot starts at a multiple of this, whatever it asks for. Default: 1.
template <unsigned Bytes>
using slot_alignment = detail::convention_part<detail::convention_word::slot_alignment, Bytes>;

/// What a call instruction pushes. Default: 0.
template <unsigned Bytes>
using return_address_bytes =
    detail::convention_part<detail::convention_word::return_address_bytes, Bytes>;

/// The size of the guard below the stack. Frames are probed with `to_probe_stack`, so that no chain
/// of calls can step over it.
template <unsigned Bytes>
using stack_guard_bytes =
    detail::convention_part<detail::convention_word::stack_guard_bytes, Bytes>;

/// The recipes serve frames of up to this size, stack arguments included, and are neither checked
/// nor used beyond it.
template <unsigned Bytes>
using frame_limit = detail::convention_part<detail::convention_word::frame_limit, Bytes>;

/// Values whose class shares registers with `Class` take these, in order. Further arguments go on
/// the stack, the first one lowest, and further results go above those.
template <class Class, fixed_string... Names>
using arguments_in = detail::role_word<detail::convention_word::arguments_in, Class, Names...>;
template <class Class, fixed_string... Names>
using results_in = detail::role_word<detail::convention_word::results_in, Class, Names...>;

/// An argument that finds none of `Class`'s registers takes one or two of `Carrier`'s, as its size
/// demands. If only one is left, the high half goes on the stack.
template <class Class, class Carrier>
using overflows_into =
    detail::convention_part<detail::convention_word::overflows_into, 0, Class, Carrier>;

/// The unnamed arguments of a variadic call take no register of a class that `overflows_into`
/// another, and go straight to the carrier's.
using unnamed_arguments_overflow =
    detail::convention_part<detail::convention_word::unnamed_arguments_overflow, 1>;

/// All the arguments of a variadic call do so, named ones too, and those of other calls never
/// overflow.
using only_variadic_calls_overflow =
    detail::convention_part<detail::convention_word::only_variadic_calls_overflow, 1>;

/// An unnamed argument that needs two registers starts at an even position of their list. A
/// register that it skips stays unused.
using unnamed_pairs_start_even =
    detail::convention_part<detail::convention_word::unnamed_pairs_start_even, 1>;

/// The same for every argument and result.
using pairs_start_even = detail::convention_part<detail::convention_word::pairs_start_even, 1>;

/// A narrow value takes the first free register, even one that a wider value skipped. With this
/// word, none does so once a value that could have used that register has gone on the stack.
using stack_closes_registers =
    detail::convention_part<detail::convention_word::stack_closes_registers, 1>;

/// A call leaves these alone, and may change every other register that is not reserved.
template <class Class, fixed_string... Names>
using callee_saved = detail::role_word<detail::convention_word::callee_saved, Class, Names...>;

/// Holds the return address. It is never allocated, and a function that calls saves it.
template <class Class, fixed_string Name>
using link_register = detail::role_word<detail::convention_word::link_register, Class, Name>;

/// A function that keeps a frame pointer starts its frame with a record: the return address, and
/// below that the caller's value of this register. The register then points `Distance` bytes below
/// where the stack pointer stood before the call.
template <class Class, fixed_string Name, unsigned Distance>
using frame_pointer =
    detail::convention_part<detail::convention_word::frame_pointer, Distance, Class,
                            detail::syntax<detail::word::reg, detail::letters<Name>>>;

/// The allocator tries these before others of the same cost. List those with short encodings.
template <class Class, fixed_string... Names>
using prefers = detail::role_word<detail::convention_word::prefers, Class, Names...>;

/// The allocator tries to give a result the register of its first input, which short two-address
/// encodings need.
using prefers_in_place = detail::convention_part<detail::convention_word::prefers_in_place, 1>;

/// Two branches with like operands, or two forms of a condition, of which exactly one is taken.
/// A branch over a jump then becomes one branch.
template <class One, class Other>
using opposites = detail::convention_part<detail::convention_word::opposites, 0, One, Other>;

// A recipe is a list of `emit`s. Unlike a rule's, each gives every declared operand, outputs
// first: an `arg`, a `reg`, a `lit`, a nested `emit` of a form, or an expression over those made of
// `op::add`, `sub`, `neg`, `bit_and`, `shl` and `ashr`. With a `range`, a recipe serves only such
// offsets or sizes; the first one that fits is used. It may use reserved registers as it likes,
// unless the convention gives them a role.
//
// A class without recipes borrows those of the narrowest class that has all its registers and is
// wide enough.
//
// A copy, spill or reload lists in `clobbers` the flags and the unreserved registers that it
// overwrites. It is then used only where those are dead, and a later recipe serves elsewhere.

/// `arg<0>` is the destination and `arg<1>` the source.
template <class Class, class... Steps>
using to_copy = detail::recipe_word<recipe_kind::copy, Class, Steps...>;

/// In a spill or a reload: it serves only the registers of `Class`. A later recipe serves the rest,
/// perhaps through one of these.
template <class Class>
using only_for = detail::convention_part<detail::convention_word::only_for, 0, Class>;

/// `arg<0>` is the register and `arg<1>` the offset from the stack pointer.
template <class Class, class... Steps>
using to_spill = detail::recipe_word<recipe_kind::spill, Class, Steps...>;
template <class Class, class... Steps>
using to_reload = detail::recipe_word<recipe_kind::reload, Class, Steps...>;

/// Optional, for callee-saved registers, which are otherwise spilled. `arg<0>` is the register.
template <class Class, class... Steps>
using to_push = detail::recipe_word<recipe_kind::push, Class, Steps...>;
template <class Class, class... Steps>
using to_pop = detail::recipe_word<recipe_kind::pop, Class, Steps...>;

/// Optional: they save and restore all of `Class`'s callee-saved registers at once. `arg<0>` is a
/// register list, which has a bit for each register of the class, in the order in which the target
/// first names them. The first lies lowest in memory.
template <class Class, class... Steps>
using to_push_list = detail::recipe_word<recipe_kind::push_list, Class, Steps...>;
template <class Class, class... Steps>
using to_pop_list = detail::recipe_word<recipe_kind::pop_list, Class, Steps...>;

/// Replaces the pop of the first list and the instruction `Return` after it, if that list has the
/// link register. `arg<0>` is the list.
template <class Return, class... Steps>
using to_pop_and_return = detail::recipe_word<recipe_kind::pop_and_return, Return, Steps...>;

/// `arg<0>` is the label.
template <class... Steps>
using to_jump = detail::recipe_word<recipe_kind::jump, Steps...>;

/// `arg<0>` is a positive number of bytes.
template <class... Steps>
using to_grow_stack = detail::recipe_word<recipe_kind::grow_stack, Steps...>;
template <class... Steps>
using to_shrink_stack = detail::recipe_word<recipe_kind::shrink_stack, Steps...>;

/// Touches the memory at the stack pointer, which holds nothing yet.
template <class... Steps>
using to_probe_stack = detail::recipe_word<recipe_kind::probe_stack, Steps...>;

/// Gives the `frame_pointer` its value, when the frame holds only the record. A record that is
/// spilled, with its link register, is padded to the stack's alignment.
template <class... Steps>
using to_set_frame_pointer = detail::recipe_word<recipe_kind::set_frame_pointer, Steps...>;

/// Replaces `Instruction` where the offset of its frame slot is in the recipe's `range`. `arg<0>`
/// is its first register operand and `arg<1>` the offset.
template <class Instruction, class... Steps>
using to_reach_slot = detail::recipe_word<recipe_kind::reach_slot, Instruction, Steps...>;

} // namespace ctisel::inline v1::dsl
