#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// The module that wabt makes of some text.
std::vector<std::uint8_t> assemble(const std::string& text);
