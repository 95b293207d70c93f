// Keeps a user's text from being read as SMT-LIB, as a line of a report, or as a shell command.
#pragma once

#include <ctisel/support/text_buffer.hpp>
#include <string>
#include <string_view>

namespace ctisel::inline v1::detail::semantics {

/// Writes `\xNN` for a control character and, if it is to be ASCII, for every byte above that
/// range. Backslashes are doubled, so distinct texts stay distinct.
inline std::string on_one_line(std::string_view plain, bool is_ascii = false) {
    std::string line;
    for (const char letter : plain) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte < ' ' || byte == 0x7f || (is_ascii && byte > 0x7f)) {
            line.append("\\x").append(hex_byte(letter).view());
        } else {
            line.append(letter == '\\' ? 2 : 1, letter);
        }
    }
    return line;
}

/// Symbols are only ever the numbers of nodes, so a comment is the one place for a user's text.
inline std::string smt_comment(std::string_view plain) {
    return "; " + on_one_line(plain, true) + "\n";
}

/// One word for a POSIX shell.
inline std::string shell_word(std::string_view plain) {
    std::string word = "'";
    for (const char letter : plain) word += letter == '\'' ? "'\\''" : std::string(1, letter);
    return word + "'";
}

} // namespace ctisel::inline v1::detail::semantics
