// Enough JSON to read scripts.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wasmjit {

/// Whatever is malformed, missing or of the wrong kind throws `std::runtime_error`.
class json {
public:
    static constexpr int max_nesting = 64;

    static json parse(std::string_view text);

    /// A string's contents, or the spelling of a number, `true`, `false` or `null`.
    const std::string& text() const;
    const std::vector<json>& elements() const;
    const json& operator[](std::string_view key) const;
    /// Null unless this is an object with that key.
    const json* find(std::string_view key) const;

private:
    friend class json_parser;
    enum class kind : std::uint8_t { scalar, array, object };

    kind kind_ = kind::scalar;
    std::string key_; ///< If this is a member of an object.
    std::string text_;
    std::vector<json> children_;
};

} // namespace wasmjit
