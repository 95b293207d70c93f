#include "program.hpp"

#include <cctype>
#include <charconv>
#include <cstring>
#include <set>

namespace ebpfjit {

std::vector<std::byte> parse_hexadecimal(std::string_view text, const std::string& what) {
    std::vector<std::byte> bytes;
    for (std::size_t at = text.starts_with("\xef\xbb\xbf") ? 3 : 0; at < text.size(); ++at) {
        if (std::isspace(static_cast<unsigned char>(text[at])) != 0) continue;
        const std::string_view digits = text.substr(at, 2);
        std::uint8_t value = 0;
        if (std::from_chars(digits.begin(), digits.end(), value, 16).ptr - digits.begin() != 2)
            throw std::runtime_error(what + " needs two hexadecimal digits, in ASCII, at offset " +
                                     std::to_string(at));
        bytes.push_back(std::byte{value});
        ++at;
    }
    return bytes;
}

program decode(const std::vector<std::byte>& bytes) {
    if (bytes.empty() || bytes.size() % sizeof(instruction) != 0)
        throw std::runtime_error("the program has " + std::to_string(bytes.size()) +
                                 " bytes, but must be one or more instructions of 8");
    std::vector<instruction> all(bytes.size() / sizeof(instruction));
    if (all.size() > most_instructions)
        refuse(most_instructions, "the program is longer than the limit");
    std::memcpy(all.data(), bytes.data(), bytes.size());

    std::set<std::size_t> bounds{0, all.size()};
    for (std::size_t at = 0; at < all.size(); ++at) {
        if (all[at].is_wide() && (at + 1 == all.size() || all[at + 1].opcode != 0))
            refuse(at, "the 64-bit load lacks its second half");
        if (!all[at].is_local_call()) continue;
        const std::size_t callee = at + 1 + static_cast<std::size_t>(all[at].imm);
        if (callee >= all.size() || all[callee].opcode == 0)
            refuse(at, "the call leads to no instruction");
        bounds.insert(callee);
    }
    return {std::move(all), {bounds.begin(), bounds.end()}};
}

} // namespace ebpfjit
