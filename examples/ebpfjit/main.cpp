#include "run.hpp"

#include <iostream>
#include <optional>

namespace ebpfjit {
namespace {

constexpr std::string_view usage = "usage: ebpfjit [MEMORY_HEX] [--target NAME] < PROGRAM_HEX";

/// There is room for white space after each byte.
std::string read_input() {
    constexpr std::size_t limit = most_instructions * sizeof(instruction) * 4;
    std::string text;
    for (char chunk[1 << 14]; std::cin.read(chunk, sizeof chunk).gcount() != 0;) {
        text.append(chunk, static_cast<std::size_t>(std::cin.gcount()));
        if (text.size() > limit) refuse(most_instructions, "the program is longer than the limit");
    }
    return text;
}

void run(std::span<const char* const> words) {
    std::string_view name;
    std::optional<std::string_view> given;
    for (std::size_t i = 1; i < words.size(); ++i) {
        const std::string_view word = words[i];
        if (word == "--help") return void(std::cout << usage << '\n');
        if (word == "--target" && i + 1 < words.size()) {
            name = words[++i];
        } else if (word.starts_with("--target=")) {
            name = word.substr(word.find('=') + 1);
        } else if (word.starts_with('-') || given) {
            throw std::invalid_argument(std::string(usage));
        } else {
            given = word;
        }
    }
    const cross::target& target = cross::find_target(name);
    std::vector<std::byte> memory = parse_hexadecimal(given.value_or(""), "the memory");
    const program whole = decode(parse_hexadecimal(read_input(), "the program"));
    std::cout << std::hex
              << (target.isa == cross::host_architecture ? run_here(target, whole, memory)
                                                         : run_emulated(target, whole, memory))
              << '\n';
}

} // namespace
} // namespace ebpfjit

int main(int count, char** words) {
    try {
        ebpfjit::run({words, static_cast<std::size_t>(count)});
        if (!std::cout.flush()) throw std::runtime_error("cannot write the output");
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "ebpfjit: " << error.what() << '\n';
        return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 2 : 1;
    }
}
