// A target behind plain functions, so that one unit instantiates it for all of its tests.
#pragma once

#include "targets/common/architectures.hpp"
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ctisel/code/frame_event.hpp>
#include <ctisel/code/instruction_list.hpp>
#include <ctisel/code/sink.hpp>
#include <ctisel/emit/encoded.hpp>
#include <ctisel/emit/object_format.hpp>
#include <ctisel/emit/relocation.hpp>
#include <ctisel/ir/dag.hpp>
#include <ctisel/model/convention_tables.hpp>
#include <ctisel/regalloc/allocation.hpp>
#include <ctisel/select/selection.hpp>
#include <string>
#include <vector>

namespace ctisel::inline v1::detail {
struct convention_model;
struct peephole_model;
namespace semantics {
struct target_facts;
}
} // namespace ctisel::inline v1::detail

namespace harness {

using graph = ctisel::basic_dag<ctisel::growing_storage<std::vector>>;
using code = ctisel::basic_instruction_list<ctisel::growing_storage<std::vector>>;

struct selected_code : code {
    ctisel::selection outcome;
    std::vector<std::size_t> applied; ///< Positions in `subject::rules`.

    void rule_applied(const ctisel::applied_rule& use) { applied.push_back(use.rule); }
};

enum class allocator_kind : std::uint8_t { thorough, quick };

struct allocated_code : code {
    ctisel::allocation outcome;
    std::vector<ctisel::frame_event> events; ///< Their offsets count instructions.

    void frame_changed(ctisel::frame_event event) {
        event.offset = static_cast<std::uint32_t>(size());
        events.push_back(event);
    }

    std::span<const ctisel::frame_event> frame_events() const { return events; }
};

struct binary {
    ctisel::encoded outcome;
    std::vector<std::byte> bytes;
    std::vector<ctisel::relocation> relocations;
    std::vector<std::uint32_t> block_offsets;
};

struct rule_name {
    std::string_view name;
    unsigned alternative;

    friend auto operator<=>(const rule_name&, const rule_name&) = default;
};

/// Made by `describe<Target>`.
struct subject {
    std::string_view name;
    const architecture& isa;
    std::string_view assembler_options{}; ///< For llvm-mc, besides the triple.
    const ctisel::detail::semantics::target_facts& facts;
    const ctisel::detail::convention_model& convention;
    const ctisel::machine_tables& tables;
    const ctisel::convention_tables& calls; ///< The convention, as the allocator reads it.
    const ctisel::object_format& format;
    std::vector<rule_name> rules{};
    /// A target that lists expansions has its IR legalised first, except by `select_as_given`.
    selected_code (*select)(const graph& ir, const ctisel::select_options& options){};
    selected_code (*select_as_given)(const graph& ir, const ctisel::select_options& options){};
    /// It also finalizes the code. `encode` and `print` place the constants of any other code.
    allocated_code (*allocate)(const code& list, const ctisel::function_info& function,
                               allocator_kind kind){};
    binary (*encode)(const code& list){};
    /// Labels get the prefix. Throws if an instruction is malformed.
    std::string (*print)(const code& list, const std::string& label_prefix){};
    /// The same as `select` with a cache, which lasts. It does not record the rules.
    selected_code (*select_cached)(const graph& ir, const ctisel::select_options& options){};
    std::span<const ctisel::detail::peephole_model* const> peepholes{};
    /// They promise aligned accesses. Random programs break that promise.
    ctisel::feature_set alignment_features{};
    std::string_view clang_options{}; ///< For C code with the same ABI, besides the triple.

    bool has_tail_calls() const {
        return std::ranges::any_of(tables.instructions, [](const ctisel::instruction_traits& each) {
            return each.is_call && each.is_return;
        });
    }
};

/// Each test program defines this: the targets that the shared cases run on.
const std::vector<subject>& subjects();

} // namespace harness
