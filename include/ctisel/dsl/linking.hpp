// What an object file or a JIT must know of a target, beyond its instructions.
#pragma once

#include <cstdint>
#include <ctisel/dsl/operands.hpp>
#include <ctisel/dsl/syntax.hpp>

namespace ctisel::inline v1::detail {

/// The words of the kind `word::linking_part`.
enum class linking_word : std::uint8_t {
    elf_machine,
    pointer_relocation,
    offset_relocation,
    call,
    address,
    through_slot,
    dwarf_numbers,
    return_address_column,
    code_alignment,
    padding,
    routines,
    jump_stub,
    far_data,
    implicit_addends,
    function_address_bits,
    extra_section,
};

template <linking_word Which, std::int64_t Value, class... Children>
using linking_part = family_word<word::linking_part, Which, Value, Children...>;

/// Words that are a payload and not children, so that a target is lowered without them.
template <class... Words>
struct deferred;

template <const auto& Names>
struct names_in;

inline constexpr std::int64_t paired_bit = std::int64_t{1} << 32;

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1::dsl::linking {

/// An attribute of a target, made of the words below and `group`s of them. It adds to the facts
/// that the target inherits, and a later word overrides an earlier one.
template <class... Words>
using facts =
    detail::declaration<detail::syntax<detail::word::linking, detail::deferred<Words...>>>;

/// The ELF header's `e_machine`, its class as 32 or 64, and its `e_flags`.
template <std::uint16_t Number, unsigned Bits, std::uint32_t Flags = 0>
using elf_machine =
    detail::linking_part<detail::linking_word::elf_machine, Number, lit<Bits>, lit<Flags>>;

/// The relocation type for an address in data.
template <std::uint32_t Type>
using pointer_relocation = detail::linking_part<detail::linking_word::pointer_relocation, Type>;

/// The relocation type for a 32-bit distance from its own place, which `.eh_frame` needs.
template <std::uint32_t Type>
using offset_relocation = detail::linking_part<detail::linking_word::offset_relocation, Type>;

/// The relocation types of an instruction that calls or jumps to a symbol: one for each unit that
/// has the symbol, or 0 where an earlier type covers that unit too. They also serve every other
/// instruction with the same `encoding`, apart from an addend.
template <class Instruction, std::int64_t... Types>
using call = detail::linking_part<detail::linking_word::call, 0, Instruction, lit<Types>...>;

/// The same for an instruction or a form that uses a symbol in any other way.
template <class InstructionOrForm, std::int64_t... Types>
using address =
    detail::linking_part<detail::linking_word::address, 0, InstructionOrForm, lit<Types>...>;

/// A type whose symbol is a label at the start of the instruction, as for RISC-V's `%pcrel_lo`.
template <std::uint32_t Type>
inline constexpr std::int64_t paired = Type | detail::paired_bit;

/// The instruction computes an address. With the fixed bits of `Encoding` in place of its own, it
/// loads a pointer from that address. This is how it gets a symbol that may be out of reach.
template <class Instruction, class Encoding, std::int64_t... Types>
using through_slot = detail::linking_part<detail::linking_word::through_slot, 0, Instruction,
                                          Encoding, lit<Types>...>;

/// With this feature, only a `call` or an instruction with a `through_slot` is given a symbol.
template <class Feature>
using far_data = detail::linking_part<detail::linking_word::far_data, 0, Feature>;

/// DWARF numbers these registers from `First` on: a `registers` list, or a whole class.
template <std::uint16_t First, class RegistersOrClass>
using dwarf_numbers =
    detail::linking_part<detail::linking_word::dwarf_numbers, First, RegistersOrClass>;

/// DWARF's number for the return address. Default: that of the link register.
template <std::uint8_t Number>
using return_address_column =
    detail::linking_part<detail::linking_word::return_address_column, Number>;

/// Relocations have no addends of their own (REL). Each addend is in the place that is patched.
using implicit_addends = detail::linking_part<detail::linking_word::implicit_addends, 0>;

/// A function's address has these low bits set, as one of Thumb code has bit 0.
template <std::uint8_t Bits>
using function_address_bits =
    detail::linking_part<detail::linking_word::function_address_bits, Bits>;

/// Every object has this section, which is not loaded, such as one of attributes for the linker.
template <fixed_string Name, std::uint32_t Type, fixed_string Contents>
using extra_section =
    detail::linking_part<detail::linking_word::extra_section, Type,
                         detail::strings_word<detail::word::group, Name, Contents>>;

/// Functions start at a multiple of this. Default: 1.
template <std::uint32_t Bytes>
using code_alignment = detail::linking_part<detail::linking_word::code_alignment, Bytes>;

/// The byte between functions, which had best trap. Default: 0.
template <std::uint8_t Byte>
using padding = detail::linking_part<detail::linking_word::padding, Byte>;

/// The symbols from `First` on are library routines. `Names` is an array of `std::string_view`.
template <std::uint32_t First, const auto& Names>
using routines =
    detail::linking_part<detail::linking_word::routines, First, detail::names_in<Names>>;

/// Units that jump to the address which is stored just after them. They must leave alone whatever
/// a call passes or preserves.
template <class... Units>
using jump_stub = detail::linking_part<detail::linking_word::jump_stub, 0, Units...>;

} // namespace ctisel::inline v1::dsl::linking
