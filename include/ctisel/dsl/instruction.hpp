// Instructions, and the forms of their complex operands.
#pragma once

#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::dsl {

template <class... Attributes>
using instruction =
    detail::declaration<detail::list_word<detail::word::instruction, Attributes...>>;

/// One way to write an operand of a nonterminal: an addressing mode, a condition code, or one of
/// "register or memory or immediate". It takes the nonterminal, then an instruction's attributes.
/// Its pattern or meaning is the value that the operand stands for.
template <class... NonterminalAndAttributes>
using form =
    detail::declaration<detail::list_word<detail::word::form, NonterminalAndAttributes...>>;

/// Outputs come first. Without this attribute, the operands are those that the pattern or the
/// meaning names, in order of appearance.
template <class... Operands>
using operands = detail::list_word<detail::word::operands, Operands...>;

/// The parts, joined. `$name` or `${name}` prints an operand, and `$$` a dollar sign.
template <fixed_string... Parts>
using assembly = detail::syntax<detail::word::assembly, detail::letters<Parts...>>;

/// The text to print where more than `Behind` or `Ahead` bytes may lie between the instruction and
/// one of its labels. It is for a branch that the encoder relaxes and an assembler does not. An
/// instruction may have several, from near to far. `Behind` is -1 for one that only goes forwards.
template <int Behind, unsigned Ahead, fixed_string... Parts>
using far_assembly = detail::syntax<detail::word::far_assembly, detail::letters<Parts...>,
                                    detail::number_word<detail::word::lit, Behind>,
                                    detail::number_word<detail::word::lit, Ahead>>;

/// The text of a condition's opposite, which `$!name` prints.
template <fixed_string... Parts>
using opposite_assembly =
    detail::syntax<detail::word::opposite_assembly, detail::letters<Parts...>>;

/// What the instruction does, and so what it is selected for.
template <class... Statement>
using pattern = detail::list_word<detail::word::pattern, Statement...>;

/// What the instruction does besides or instead of a pattern, without being matched. Every
/// statement reads the state from before the instruction.
template <class... Statements>
using meaning = detail::list_word<detail::word::meaning, Statements...>;

/// The meaning of a pseudo that stands for a sequence: each statement reads only inputs, and runs
/// after the one before. An output that is set before an input's last read must be `early_clobber`.
template <class... Statements>
using in_order = detail::family_word<detail::word::meaning, 1, 0, Statements...>;

/// Flags and `reg`s that are read, beyond those that the meaning shows.
template <class... FlagsAndRegisters>
using implicit_uses = detail::list_word<detail::word::implicit_uses, FlagsAndRegisters...>;

/// Flags and `reg`s that are overwritten with an unspecified value.
template <class... FlagsAndRegisters>
using clobbers = detail::list_word<detail::word::clobbers, FlagsAndRegisters...>;

/// The instruction may have the same bytes as the original, and as the original's other aliases.
template <class... Original>
using alias_of = detail::list_word<detail::word::alias_of, Original...>;

/// Marks what is not a single machine instruction. Pseudos are numbered before the others.
using pseudo = detail::list_word<detail::word::pseudo>;

} // namespace ctisel::inline v1::dsl
