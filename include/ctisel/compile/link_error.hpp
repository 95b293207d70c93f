// Why an object file or a JIT refused a function, a datum or a symbol.
#pragma once

#include <cstdint>
#include <string_view>

namespace ctisel::inline v1 {

/// In a `compile_error`: the cause lies with no one symbol.
inline constexpr std::uint32_t no_symbol = UINT32_MAX;

enum class link_error : std::uint8_t {
    none,
    unknown_symbol,   ///< No symbol has this number.
    undefined_symbol, ///< It is used, and nothing else could define it.
    duplicate_definition,
    invalid_name,
    conflicting_linkage,
    invalid_data, ///< A bad alignment, contents for zeroed data, or an address past the end.
    unknown_relocation,
    unknown_register,
    out_of_reach,
    too_large,
    out_of_memory, ///< The JIT's room is used up, or the system gave none.
    wrong_signature,
    foreign_target,
};

/// The error in a few words.
constexpr std::string_view describe(link_error error) {
    switch (error) {
    case link_error::none: return "no error";
    case link_error::unknown_symbol: return "the symbol was never declared";
    case link_error::undefined_symbol: return "the symbol is used but not defined";
    case link_error::duplicate_definition: return "the symbol is defined twice";
    case link_error::invalid_name: return "the symbol's name is empty, or has a NUL or an @";
    case link_error::conflicting_linkage: return "the symbol is declared with two linkages";
    case link_error::invalid_data: return "the data's alignment or contents are invalid";
    case link_error::unknown_relocation: return "the target has no relocation type for a reference";
    case link_error::unknown_register: return "the target has no DWARF number for a saved register";
    case link_error::out_of_reach: return "the symbol is out of reach";
    case link_error::too_large: return "a section is too large";
    case link_error::out_of_memory: return "there is no memory left for it";
    case link_error::wrong_signature: return "the C++ type differs from the function's signature";
    case link_error::foreign_target: return "the target is not this machine";
    }
    return "unknown error";
}

} // namespace ctisel::inline v1
