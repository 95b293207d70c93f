#include "assemble.hpp"

#include <cstdio>
#include <stdexcept>

std::vector<std::uint8_t> assemble(const std::string& text) {
    const std::string command = "'" WAT2WASM "' - --output=- <<'END'\n" + text + "\nEND";
    std::FILE* const output = popen(command.c_str(), "r");
    if (output == nullptr) throw std::runtime_error("cannot start wat2wasm");
    std::vector<std::uint8_t> bytes;
    for (int each = 0; (each = std::fgetc(output)) != EOF;)
        bytes.push_back(static_cast<std::uint8_t>(each));
    if (pclose(output) != 0) throw std::runtime_error("wat2wasm refused the text");
    return bytes;
}
