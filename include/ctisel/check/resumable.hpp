// Runs a check whose cost cannot be foreseen in several constant evaluations, each of which stops
// well before the compilers' step limits and says where the next one goes on.
#pragma once

#include <cstddef>
#include <ctisel/support/containers.hpp>

namespace ctisel::inline v1::detail {

/// The work for one constant evaluation, in the units of `max_search_work`.
inline constexpr std::size_t work_per_evaluation = 1536;

template <class Result>
struct partial_result {
    Result result;
    std::size_t next; ///< It says where to resume, and is `not_found` at the end.
};

template <class Check, std::size_t First>
inline constexpr auto partial_result_of = Check::run(First);

/// Where a check resumes after 2 to the power of `Levels` evaluations. Halving that number at each
/// level keeps the depth of the templates logarithmic.
template <class Check, std::size_t First, unsigned Levels>
constexpr std::size_t resume_point() {
    if constexpr (First == not_found) {
        return not_found;
    } else if constexpr (Levels == 0) {
        return partial_result_of<Check, First>.next;
    } else {
        return resume_point<Check, resume_point<Check, First, Levels - 1>(), Levels - 1>();
    }
}

/// Visits the result of each evaluation. A check needs at most one for each rule or signature.
template <class Check, std::size_t First = 0, unsigned Levels = 16, class Visit>
constexpr void for_each_partial_result(const Visit& visit) {
    if constexpr (First != not_found && Levels == 0) {
        visit(partial_result_of<Check, First>.result);
    } else if constexpr (First != not_found) {
        for_each_partial_result<Check, First, Levels - 1>(visit);
        for_each_partial_result<Check, resume_point<Check, First, Levels - 1>(), Levels - 1>(visit);
    }
}

} // namespace ctisel::inline v1::detail
