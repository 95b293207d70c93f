// A target's selectors and model, behind a plain interface so that each is compiled once.
#pragma once

#include "selection/decoded_program.hpp"

#include <cstdint>
#include <ctisel/cache.hpp>
#include <functional>
#include <string_view>
#include <vector>

namespace bench {

using graph = ctisel::basic_dag<ctisel::growing_storage<std::vector>>;
using machine_code = ctisel::basic_instruction_list<ctisel::growing_storage<std::vector>>;
using ctisel::dag_value;
using ctisel::operation_id;
using ctisel::type_id;

struct subject {
    std::string_view name;
    std::function<ctisel::selection(const graph&, machine_code&)> plain;
    std::function<ctisel::selection(const graph&, machine_code&)> cached;
    ctisel::selection_cache& cache; ///< The one that `cached` uses.

    // What it takes to export the target to a peer. The rest is by the number of a variant.
    const ctisel::detail::target_model& model;
    ctisel::detail::list<ctisel::detail::variant> variants;
    const std::uint16_t* cycles;
    const ctisel::detail::chunk_view& (*chunk_with)(std::size_t);
    ctisel::detail::pattern_view (*pattern_of)(std::size_t);
    decoded_program (*program_of)(std::size_t);
};

template <class Target>
auto plain_selector() {
    return [scratch = std::vector<ctisel::scratch_cell<Target, graph>>()](
               const graph& ir, machine_code& code) mutable {
        if (scratch.size() < ir.size()) scratch.resize(ir.size());
        return ctisel::select<Target, ctisel::verified_elsewhere>(ir, code, scratch);
    };
}

template <class Target>
auto cached_selector(ctisel::selection_cache& cache) {
    return [scratch = std::vector<ctisel::cached_scratch_cell<Target, graph>>(),
            &cache](const graph& ir, machine_code& code) mutable {
        if (scratch.size() < ir.size()) scratch.resize(ir.size());
        return ctisel::select<Target, ctisel::verified_elsewhere>(ir, code, scratch, cache);
    };
}

template <class Target>
subject subject_of(std::string_view name) {
    namespace detail = ctisel::detail;
    using tables = detail::matcher_tables<Target>;
    static std::vector<std::byte> bytes(4 << 20);
    static ctisel::selection_cache cache(bytes);
    return {name,
            plain_selector<Target>(),
            cached_selector<Target>(cache),
            cache,
            detail::model_of<Target>,
            detail::plan_of<Target>.variants.view(),
            detail::rule_costs_of<Target, detail::declared_cycles>.data(),
            &tables::chunk_with,
            &tables::pattern_of,
            &decode_program<tables>};
}

subject x86_64_subject();
subject small_risc_subject();

/// A greedy selector for the small RISC, written as a `switch`. It takes trees, and returns the
/// cycles of its cover.
std::uint64_t select_by_switch(const graph& trees, machine_code& code);

} // namespace bench
