// What the encoder reports.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace ctisel::inline v1 {

/// The two forms of an encoder. They give the same bytes.
namespace encoder {
/// Templates expand each encoding into code.
struct fast {};
/// An interpreter reads the encodings as byte-code: several times smaller, and slower. The
/// default. Encodings that are too large for the byte-code are expanded.
struct compact {};
} // namespace encoder

/// Longer code is `code_too_large`.
inline constexpr std::size_t max_code_bytes = 0x7fffffff;

/// Why encoding failed.
enum class encode_error : std::uint8_t {
    none,
    buffer_too_small,     ///< `size` says how much is needed.
    too_many_relocations, ///< `relocation_count` says how many there are.
    out_of_memory,        ///< The arena is too small.
    no_encoding,          ///< A generic or unknown opcode, or an instruction that declares none.
    malformed_operands,   ///< Too few, of the wrong kind, virtual, or outside their class.
    out_of_range,         ///< A value does not fit its field or its guards.
    unknown_label,
    repeated_label,
    code_too_large, ///< Beyond `max_code_bytes`.
};

/// The error in a few words.
constexpr std::string_view describe(encode_error error) {
    switch (error) {
    case encode_error::none: return "no error";
    case encode_error::buffer_too_small: return "the code buffer is too small";
    case encode_error::too_many_relocations: return "the relocation buffer is too small";
    case encode_error::out_of_memory: return "the arena is too small";
    case encode_error::no_encoding: return "the instruction has no encoding";
    case encode_error::malformed_operands: return "the operands do not suit the instruction";
    case encode_error::out_of_range: return "a value does not fit its field";
    case encode_error::unknown_label: return "no block has this label";
    case encode_error::repeated_label: return "two blocks have the same label";
    case encode_error::code_too_large: return "the code is too large";
    }
    return "unknown error";
}

/// The outcome of `encode`; true on success.
struct encoded {
    encode_error error = encode_error::none;
    /// The position in the input of the instruction at fault, where there is one.
    std::uint32_t instruction = 0;
    std::size_t size = 0; ///< In bytes.
    std::size_t relocation_count = 0;

    constexpr explicit operator bool() const { return error == encode_error::none; }
};

} // namespace ctisel::inline v1
