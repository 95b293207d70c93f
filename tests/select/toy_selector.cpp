#include "select/toy_selector.hpp"

#include "select/exhaustive.hpp"
#include "select/naive_matcher.hpp"
#include "select/toy.hpp"

namespace toy {

ctisel::selection select(const test_dag& ir, test_list& code, const ctisel::select_options& options,
                         matcher form) {
    if (form == matcher::plain) return select_into<machine>(ir, code, options);
    if (form == matcher::cached) return select_into<machine, with_cache>(ir, code, options);
    return select_by<machine, naive::matcher>(ir, code, options);
}

ctisel::selection select(const test_dag& ir, test_list& code, ctisel::selection_cache& cache,
                         const ctisel::select_options& options) {
    return select_cached<machine>(ir, code, cache, options);
}

std::vector<std::uint16_t> declared_costs() {
    const auto& declared = ctisel::detail::rule_costs_of<machine, ctisel::detail::declared_cycles>;
    return {declared.begin(), declared.end()};
}

std::string listing(const test_list& code) { return listing_of<machine>(code); }

std::string selected(const test_dag& ir, const ctisel::select_options& options) {
    return ::selected<machine>(ir, options);
}

ctisel::feature_set feature_level(unsigned level) {
    if (level == 0) return {};
    return level == 1 ? ctisel::features_of<machine, has_multiply>
                      : ctisel::features_of<machine, has_madd>;
}

std::uint64_t exhaustive_minimum(const test_dag& ir, ctisel::dag_value root,
                                 const ctisel::select_options& options) {
    return static_cast<std::uint64_t>(naive::exhaustive_search{model(), ir, options}.cheapest(
        root, ctisel::detail::statement_goal));
}

const ctisel::detail::target_model& model() { return ctisel::detail::model_of<machine>; }

} // namespace toy
