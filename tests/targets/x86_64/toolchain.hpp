// The x86-64 target behind plain functions, so that one unit instantiates it for all the tests.
#pragma once

#include "targets/common/subject.hpp"

namespace x86_test {

using harness::binary;
using harness::code;
using harness::graph;

ctisel::feature_set all_features();
ctisel::feature_set host_features();

/// The functions below throw on an error, except for `encode`.
code select(const graph& ir, const ctisel::select_options& options = {});
/// Selects and allocates a function of four `i64` arguments, with one slot of 256 bytes.
code compile(const graph& ir, const ctisel::select_options& options = {});
binary encode(const code& list);
/// Labels get the prefix.
std::string print(const code& list, const std::string& label_prefix = ".L");

} // namespace x86_test
