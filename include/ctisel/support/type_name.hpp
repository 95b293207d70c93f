// The name of a C++ type, unqualified and the same on every compiler.
#pragma once

#include <cstddef>
#include <ctisel/support/containers.hpp>
#include <ctisel/support/text.hpp>
#include <string_view>

namespace ctisel::inline v1::detail {

template <class Type>
constexpr list<char> function_signature() {
    return {__PRETTY_FUNCTION__, sizeof(__PRETTY_FUNCTION__) - 1};
}

// What surrounds the type is measured on a known one, since compilers change it between versions.
inline constexpr list<char> probe_signature = function_signature<double>();
inline constexpr std::size_t signature_prefix =
    std::string_view(probe_signature.items, probe_signature.size).rfind("double");
inline constexpr std::size_t signature_suffix = probe_signature.size - signature_prefix - 6;

/// The type as the compiler spells it, less its leading scopes. Template arguments are untouched.
constexpr text unqualified(list<char> signature) {
    const std::size_t end = signature.size - signature_suffix;
    std::size_t start = signature_prefix;
    std::size_t at = start;
    for (; at != end && signature.items[at] != '<'; ++at)
        if (signature.items[at] == ':') start = at + 1;
    // An operation is named through `add<>`.
    return make_text(signature.items + start, (at + 2 == end ? at : end) - start);
}

template <class Type>
inline constexpr text spelling_of = unqualified(function_signature<Type>());

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_word_character(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Drops what compilers spell differently in template arguments: scopes, spaces, the suffixes of
/// numbers, and the wrapping of strings.
template <std::size_t Capacity>
constexpr bounded_list<char, Capacity> normalise(std::string_view spelling) {
    bounded_list<char, Capacity> name{};
    while (!spelling.empty()) {
        std::size_t length = 0;
        while (length < spelling.size() && is_word_character(spelling[length])) ++length;
        const std::string_view token = spelling.substr(0, length);
        if (spelling.starts_with("{anonymous}") || spelling.starts_with("(anonymous namespace)")) {
            length = spelling.find("::") + 2;
        } else if (length != 0 && spelling.substr(length).starts_with("::")) {
            length += 2;
        } else if (token == "fixed_string") {
            length = spelling.find('"');
        } else if (length != 0) {
            for (const char c : token)
                if (is_digit(c) || !is_digit(token[0])) name.push(c);
        } else {
            length = 1;
            if (spelling[0] != ' ' && spelling[0] != '{' && spelling[0] != '}')
                name.push(spelling[0]);
        }
        spelling.remove_prefix(length < spelling.size() ? length : spelling.size());
    }
    return name;
}

template <class Type>
inline constexpr auto normalised_name = normalise<spelling_of<Type>.size>(spelling_of<Type>.view());

constexpr bool has_template_arguments(const text& spelling) {
    for (std::size_t i = 0; i < spelling.size; ++i)
        if (spelling.data[i] == '<') return true;
    return false;
}

template <class Type>
constexpr text portable_name() {
    if constexpr (has_template_arguments(spelling_of<Type>)) {
        return make_text(normalised_name<Type>.items, normalised_name<Type>.size);
    } else {
        return spelling_of<Type>;
    }
}

} // namespace ctisel::inline v1::detail
