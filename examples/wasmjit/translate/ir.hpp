// What the translator and the targets share.
#pragma once

#include "runtime/context.hpp"

#include <ctisel/ir.hpp>
#include <vector>

namespace wasmjit {

using ctisel::operation_id;
using ir_graph = ctisel::basic_dag<ctisel::growing_storage<std::vector>>;
using value = ctisel::dag_value;

/// A base, plus an unsigned index, plus a constant below 2^31. Addresses are a third of the nodes,
/// so a target that has such an addressing mode is spared taking them apart again.
template <class...>
struct linear_address
    : ctisel::dsl::operation<
          ctisel::dsl::results<ctisel::dsl::i64>,
          ctisel::dsl::takes<ctisel::dsl::i64, ctisel::dsl::i32, ctisel::dsl::i64>> {};

/// All that the IR depends on in a target.
struct target_traits {
    type_id pointer{};
    bounds_checks checks{};
    std::int64_t base_register = 0; ///< The unit of the register that holds the memory's base.
    bool adds_index = true;         ///< An access can add two registers by itself.
    bool selects_linear_address = false;
};

} // namespace wasmjit
