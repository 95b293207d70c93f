// Words for targets that come from TableGen, so that they are judged as llvm-tblgen judges them.
#pragma once

#include <cstdint>
#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::detail {

/// The words of the kind `word::tablegen`.
enum class tablegen_word : std::uint8_t { checks_only, typing, borrowed, no_inference };

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1::dsl::tablegen {

/// On a target: waives every check that llvm-tblgen lacks, including those of later releases.
using checks_only = detail::family_word<detail::word::tablegen, detail::tablegen_word::checks_only>;

/// On a rule or an instruction: a type that the pattern leaves open can only be one of these, as
/// LLVM's can only be one that a register class holds. Of several mistakes in the pattern, the one
/// that llvm-tblgen names first is reported.
template <class... LegalTypes>
using typing =
    detail::family_word<detail::word::tablegen, detail::tablegen_word::typing, 0, LegalTypes...>;

/// On an operand in such a pattern: its class and type are only those of the instruction's operand
/// that receives it. They are checked, but no type is inferred from them.
using borrowed = detail::family_word<detail::word::tablegen, detail::tablegen_word::borrowed>;

/// On a rule that changes a value's register class: no flags are inferred from it, and the value
/// may change its type. LLVM spells the change as an instruction, and infers only from results of
/// one instruction.
using no_inference =
    detail::family_word<detail::word::tablegen, detail::tablegen_word::no_inference>;

} // namespace ctisel::inline v1::dsl::tablegen
