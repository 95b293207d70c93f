// The toy machine's selectors, compiled once for all the tests that use them.
#pragma once

#include "select/listing.hpp"

#include <cstdint>
#include <ctisel/cache.hpp>
#include <string>

namespace toy {

enum class matcher { plain, cached, naive };

ctisel::selection select(const test_dag& ir, test_list& code,
                         const ctisel::select_options& options = {}, matcher form = matcher::plain);
ctisel::selection select(const test_dag& ir, test_list& code, ctisel::selection_cache& cache,
                         const ctisel::select_options& options = {});
/// The declared cycles of each rule.
std::vector<std::uint16_t> declared_costs();
std::string listing(const test_list& code);
/// The listing, or else the error's description.
std::string selected(const test_dag& ir, const ctisel::select_options& options = {});

/// No features, then multiplication, then multiply-add too.
ctisel::feature_set feature_level(unsigned level);

/// The least cost of any cover of a tree, found by trying them all.
std::uint64_t exhaustive_minimum(const test_dag& ir, ctisel::dag_value root,
                                 const ctisel::select_options& options);

/// The lowered target, for tests that interpret its instructions.
const ctisel::detail::target_model& model();

} // namespace toy
