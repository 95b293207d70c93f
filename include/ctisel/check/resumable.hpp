// Runs a check whose cost cannot be foreseen in several constant evaluations, each of which stops
// well before the compilers' step limits and says where the next one goes on.
#pragma once

#include <cstddef>
#include <ctisel/support/containers.hpp>

namespace ctisel::inline v1::detail {

/// In the units of `max_search_work`.
inline constexpr std::size_t work_for_instalment = 1536;

template <class Result>
struct instalment {
    Result result;
    std::size_t next; ///< `not_found` after the last.
};

template <class Check, std::size_t First>
inline constexpr auto instalment_of = Check::run(First);

/// Where a check goes on after 2 to the `Levels` instalments. Taking
/// them in halves keeps the templates' depth small.
template <class Check, std::size_t First, unsigned Levels>
constexpr std::size_t end_of_instalments() {
    if constexpr (First == not_found) {
        return not_found;
    } else if constexpr (Levels == 0) {
        return instalment_of<Check, First>.next;
    } else {
        return end_of_instalments<Check, end_of_instalments<Check, First, Levels - 1>(),
                                  Levels - 1>();
    }
}

/// Visits the result of each instalment. A check has at most one for each rule or signature.
template <class Check, std::size_t First = 0, unsigned Levels = 16, class Visit>
constexpr void for_each_instalment(const Visit& visit) {
    if constexpr (First != not_found && Levels == 0) {
        visit(instalment_of<Check, First>.result);
    } else if constexpr (First != not_found) {
        for_each_instalment<Check, First, Levels - 1>(visit);
        for_each_instalment<Check, end_of_instalments<Check, First, Levels - 1>(), Levels - 1>(
            visit);
    }
}

} // namespace ctisel::inline v1::detail
