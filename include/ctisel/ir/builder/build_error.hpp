// The ways to misuse the function builder that its types cannot show.
#pragma once

#include <cstdint>
#include <string_view>

namespace ctisel::inline v1 {

enum class build_error : std::uint8_t {
    none,
};

/// The error in a few words.
constexpr std::string_view describe(build_error error) {
    switch (error) {
    case build_error::none: return "no error";
    }
    return "unknown error";
}

} // namespace ctisel::inline v1
