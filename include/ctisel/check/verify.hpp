// Turns a target's first finding into one compile error.
#pragma once

#include <cstddef>
#include <ctisel/check/explain.hpp>
#include <ctisel/check/stages.hpp>
#include <string_view>
#include <type_traits>
#include <utility>

namespace ctisel::inline v1 {
namespace detail {

#if __cpp_static_assert >= 202306L && __cplusplus > 202302L

template <const finding& Found>
struct computed_mistake {
    static constexpr bool diagnose() {
        static_assert(!Found, explain(Found));
        return true;
    }
};

template <const finding& Found>
using mistake_for = computed_mistake<Found>;

#else

#ifdef __clang__
inline constexpr std::size_t longest_printed_string = 36; // Clang 19 abbreviates longer ones.
#else
inline constexpr std::size_t longest_printed_string = not_found;
#endif

template <const finding& Found>
inline constexpr explanation brief_for = explain_briefly(Found);

/// Cuts a sentence, between words where it can, into lines that the compiler prints in full.
constexpr bounded_list<std::string_view, 24> wrap(std::string_view rest) {
    bounded_list<std::string_view, 24> lines{};
    while (rest.size() > longest_printed_string) {
        std::size_t end = longest_printed_string;
        while (end != 0 && rest[end] != ' ') --end;
        lines.push(rest.substr(0, end == 0 ? longest_printed_string : end));
        rest.remove_prefix(end == 0 ? longest_printed_string : end + 1);
    }
    lines.push(rest);
    return lines;
}

template <const finding& Found>
inline constexpr auto lines_for = wrap(brief_for<Found>.view());

template <const finding& Found, std::size_t... Line>
auto spell_out(std::index_sequence<Line...>)
    -> mistake<Found.tag,
               to_fixed_string<lines_for<Found>[Line].size()>(lines_for<Found>[Line].data())...>;

template <const finding& Found>
using mistake_for = decltype(spell_out<Found>(std::make_index_sequence<lines_for<Found>.size>()));

#endif

template <const finding& Found>
constexpr auto mistake_in() {
    if constexpr (Found.tag == tag::none) {
        return mistake<tag::none>{};
    } else {
        return mistake_for<Found>{};
    }
}

/// `if constexpr (!verdict_on<Found>::diagnose())` gives the error and guards what would add to it.
/// Each template between the user's line and that call lengthens the error, so it belongs directly
/// in the public functions.
template <const finding& Found>
using verdict_on = decltype(mistake_in<Found>());

/// It is keyed by the failing stage, so that a mistake gives one error however it is reached.
template <class Target, stage Stage>
inline constexpr finding first_finding = stage_findings<Target, Stage>[0];

/// This does not use `verdict_on`, since GCC 16 cannot pass a dependent reference from alias to
/// alias.
template <class Target, stage Last = last_stage>
using verdict = decltype(mistake_in<first_finding<Target, first_failing_stage<Target, Last>()>>());

} // namespace detail

/// `static_assert(ctisel::verify<my_target>());` stops the build at the target's first mistake.
/// It is true even then, so that the mistake gives one error and not two.
template <class Target>
constexpr bool verify() {
    static_cast<void>(detail::verdict<Target>::diagnose());
    return true;
}

} // namespace ctisel::inline v1
