// Turns a target's first finding into one compile error.
#pragma once

#include <cstddef>
#include <ctisel/analysis/check.hpp>
#include <ctisel/diagnostics/messages.hpp>
#include <string_view>

namespace ctisel {
namespace detail {

using short_text = bounded_list<char, 160>;

constexpr void append(short_text& to, std::string_view part) {
    for (const char c : part) to.push(c);
}

constexpr short_text subject_of(const finding& mistake) {
    short_text subject{};
    append(subject, mistake.subject.view());
    return subject;
}

/// The file's base name and the line.
constexpr short_text place_of(const finding& mistake) {
    short_text place{};
    if (mistake.where.line == 0) return place;
    const std::string_view path = mistake.where.file;
    append(place, path.substr(path.find_last_of("/\\") + 1));
    place.push(':');
    int power = 1;
    while (mistake.where.line / power >= 10) power *= 10;
    for (; power != 0; power /= 10)
        place.push(static_cast<char>('0' + mistake.where.line / power % 10));
    return place;
}

constexpr short_text details_of(const finding& mistake) {
    short_text details{};
    for (const text& detail : mistake.details) {
        if (!detail.empty() && details.size != 0) append(details, ", ");
        append(details, detail.view());
    }
    return details;
}

template <std::size_t Length>
constexpr fixed_string<Length + 1> fix(const short_text& source) {
    fixed_string<Length + 1> fixed;
    for (std::size_t i = 0; i < Length; ++i) fixed.chars[i] = source[i];
    return fixed;
}

template <class Target>
inline constexpr bool is_valid = first_findings<Target>().size == 0;

} // namespace detail

/// `static_assert(ctisel::verify<my_target>());` stops the build at the target's first mistake.
/// It is true even then, so that the mistake gives one error and not two.
template <class Target>
constexpr bool verify() {
    using namespace detail;
    if constexpr (!is_valid<Target>) {
        constexpr finding first = first_findings<Target>()[0];
        constexpr short_text in = subject_of(first);
        constexpr short_text at = place_of(first);
        constexpr short_text about = details_of(first);
        static_cast<void>(
            &mistake<first.tag, fix<in.size>(in), fix<at.size>(at), fix<about.size>(about)>);
    }
    return true;
}

} // namespace ctisel
