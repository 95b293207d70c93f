// A mistake in a target, as a value.
#pragma once

#include <cstdint>
#include <ctisel/model/diagnostics.hpp>
#include <ctisel/support/text.hpp>

namespace ctisel::inline v1 {

struct finding {
    ctisel::tag tag;
    text subject; ///< The declaration at fault.
    location where;
    text details[3];          ///< The other names involved; their meaning depends on the tag.
    location other{};         ///< Where a second culprit stands, if there is one.
    std::int64_t values[2]{}; ///< Counts, widths or a counterexample, likewise by the tag.

    constexpr explicit operator bool() const { return tag != ctisel::tag::none; }

    constexpr finding with(location second_culprit) const {
        finding copy = *this;
        copy.other = second_culprit;
        return copy;
    }
    constexpr finding showing(std::int64_t first, std::int64_t second = 0) const {
        finding copy = *this;
        copy.values[0] = first;
        copy.values[1] = second;
        return copy;
    }
};

namespace detail {

/// What every lowered declaration has.
struct declaration_model {
    text name;
    location where;
    finding problem; ///< This is the first mistake in it. If there is one, the rest is invalid.

    constexpr finding blame(tag kind, text a = {}, text b = {}, text c = {}) const {
        return {kind, name, where, {a, b, c}};
    }
    constexpr void fail(tag kind, text a = {}, text b = {}, text c = {}) {
        if (problem.tag == tag::none) problem = blame(kind, a, b, c);
    }
    constexpr void fail(const finding& mistake) {
        if (problem.tag == tag::none) problem = mistake;
    }
};

} // namespace detail
} // namespace ctisel::inline v1
