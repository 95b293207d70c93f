#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

inline void expect(bool holds, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: this no longer holds\n", file, line);
    std::exit(1);
}

/// Names the values of an enumeration, whose numbers are not stable.
template <class Enum>
constexpr bool all_differ(std::initializer_list<Enum> values) {
    return std::ranges::all_of(values,
                               [&](Enum one) { return std::ranges::count(values, one) == 1; });
}
