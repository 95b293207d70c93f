// Writes a user's text as a string of JSON or of Graphviz. The result is valid UTF-8, and distinct
// texts give distinct strings.
#pragma once

#include <cstddef>
#include <ctisel/support/text_buffer.hpp>
#include <string>
#include <string_view>

namespace ctisel::inline v1::detail::inspection {

inline constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

/// The length of the UTF-8 character that `rest` starts with, or zero if it starts with none.
constexpr std::size_t character_length(std::string_view rest) {
    const auto first = static_cast<unsigned char>(rest[0]);
    if (first < 0x80) return 1;
    const std::size_t length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    if (first < 0xc0 || first > 0xf4 || rest.size() < length) return 0;
    unsigned code = first & 0x7fU >> length;
    for (const char letter : rest.substr(1, length - 1)) {
        const auto byte = static_cast<unsigned char>(letter);
        if ((byte & 0xc0U) != 0x80) return 0;
        code = code << 6U | (byte & 0x3fU);
    }
    constexpr unsigned lowest[] = {0x80, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code < lowest[length - 2] || code > 0x10ffff || is_surrogate ? 0 : length;
}

/// A byte that cannot be written becomes U+FFFD and two digits.
inline std::string marked_byte(char byte) {
    return std::string(replacement_character).append(hex_byte(byte).view());
}

/// `escape` spells one ASCII character. A real U+FFFD is marked byte by byte, so that it cannot be
/// taken for a mark, and so are U+FFFE and U+FFFF, which SVG forbids.
inline std::string in_quotes(std::string_view rest, std::string (*escape)(char)) {
    std::string quoted = "\"";
    while (!rest.empty()) {
        const std::string_view character = rest.substr(0, character_length(rest));
        const bool is_marked =
            character.empty() || (character.size() == 3 && character >= replacement_character);
        quoted += is_marked               ? marked_byte(rest[0])
                  : character.size() == 1 ? escape(rest[0])
                                          : std::string(character);
        rest.remove_prefix(is_marked ? 1 : character.size());
    }
    return quoted + '"';
}

inline std::string json_string(std::string_view plain) {
    return in_quotes(plain, [](char letter) -> std::string {
        if (letter == '"' || letter == '\\') return {'\\', letter};
        if (letter == '\n') return "\\n";
        if (letter < ' ') return std::string("\\u00").append(hex_byte(letter).view());
        return {letter};
    });
}

/// Graphviz expands entities in a label, and has no escape for a control character.
inline std::string graphviz_string(std::string_view plain) {
    return in_quotes(plain, [](char letter) -> std::string {
        if (letter == '"' || letter == '\\') return {'\\', letter};
        if (letter == '\n') return "\\n";
        if (letter == '&') return "&amp;";
        if (letter < ' ' || letter == '\x7f') return marked_byte(letter);
        return {letter};
    });
}

} // namespace ctisel::inline v1::detail::inspection
