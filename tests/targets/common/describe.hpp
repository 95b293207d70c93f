// Instantiates a target for the shared cases. Include it in one unit only.
#pragma once

#include "targets/common/subject.hpp"
#include <algorithm>
#include <ctisel/cache.hpp>
#include <ctisel/finalize.hpp>
#include <ctisel/linking.hpp>
#include <ctisel/semantics/target_facts.hpp>
#include <stdexcept>

namespace harness {

template <class Target, class Ir = graph>
selected_code select_with(const Ir& ir, const ctisel::select_options& options) {
    std::vector<ctisel::scratch_cell<Target, Ir>> scratch(ir.size());
    selected_code list;
    list.outcome = ctisel::select<Target>(ir, list, std::span(scratch), options);
    return list;
}

template <class Target, class Ir = graph>
selected_code select_cached_with(const Ir& ir, const ctisel::select_options& options) {
    static std::vector<std::byte> memory(2 << 20);
    static ctisel::selection_cache caches[] = {
        ctisel::selection_cache(std::span(memory).first(1 << 20)),
        ctisel::selection_cache(std::span(memory).last(1 << 20))};
    std::vector<ctisel::cached_scratch_cell<Target, Ir>> scratch(ir.size());
    selected_code list;
    code& sink = list; // A sink that hears of rules would not be served from tiles.
    list.outcome = ctisel::select<Target>(ir, sink, scratch,
                                          caches[static_cast<std::size_t>(options.goal)], options);
    return list;
}

/// The memory is kept from one call to the next, since clearing it takes longer than allocating.
inline ctisel::arena memory_for(const code& list) {
    static std::vector<std::byte> memory;
    memory.resize(std::max(memory.size(), 1024 * list.size() + 65536));
    return ctisel::arena(memory);
}

template <class Target>
bool has_joined_register(const code& list) {
    for (std::size_t i = 0; i < list.size(); ++i)
        for (const ctisel::operand& each : list[i].operands)
            if (each.is_register() && ctisel::tables<Target>.classes[each.register_class].span > 1)
                return true;
    return false;
}

template <class Target>
allocated_code allocate_with(const code& list, const ctisel::function_info& function,
                             allocator_kind kind) {
    allocated_code allocated;
    allocated.outcome = kind == allocator_kind::quick
                            ? ctisel::allocate<Target, ctisel::allocator::quick>(
                                  list, function, allocated, memory_for(list))
                            : ctisel::allocate<Target>(list, function, allocated, memory_for(list));
    // Only the thorough allocator takes joined registers.
    if (kind == allocator_kind::quick && has_joined_register<Target>(list))
        return allocate_with<Target>(list, function, allocator_kind::thorough);
    if (!allocated.outcome) return allocated;
    allocated_code finished;
    finished.outcome = allocated.outcome;
    const ctisel::finalized done =
        ctisel::finalize<Target>(allocated, finished, memory_for(allocated),
                                 {ctisel::objective::size, function.reserved, function.callees});
    if (!done) throw std::runtime_error(std::string(describe(done.error)));
    finished.outcome.label_count = ctisel::detail::code_view(finished).highest_label() + 1;
    return finished;
}

/// Code that is only selected is left alone, since its labels need not have blocks.
template <class Target>
code with_constants_placed(const code& list) {
    if (ctisel::detail::post_ra::find_malformed(list, ctisel::tables<Target>) != list.size())
        return list;
    code placed;
    ctisel::detail::post_ra::write<Target>(
        list, placed, static_cast<ctisel::detail::post_ra::no_peepholes*>(nullptr));
    return placed;
}

template <class Target>
binary encode_with(const code& given) {
    const code list = with_constants_placed<Target>(given);
    binary out{{},
               std::vector<std::byte>(64 * list.size() + 1024),
               std::vector<ctisel::relocation>(2 * list.size()),
               std::vector<std::uint32_t>(list.blocks().size())};
    std::vector<std::byte> memory(64 * list.size() + 1024);
    out.outcome = ctisel::encode<Target>(list, out.bytes, out.relocations, ctisel::arena(memory),
                                         out.block_offsets);
    out.block_offsets.resize(given.blocks().size());
    out.bytes.resize(out.outcome.size);
    out.relocations.resize(out.outcome.relocation_count);
    return out;
}

struct prefixed_labels {
    std::string prefix;

    std::string label(std::uint32_t id) const { return prefix + std::to_string(id); }
};

template <class Target>
std::string print_with(const code& list, const std::string& label_prefix) {
    std::string text;
    const auto write = [&](std::string_view piece) { text += piece; };
    if (!ctisel::print<Target>(with_constants_placed<Target>(list), write,
                               prefixed_labels{label_prefix}))
        throw std::runtime_error("malformed instructions: " + text);
    return text;
}

/// The subject can only select and print.
template <class Target>
subject describe_rules(std::string_view name, const architecture& isa) {
    static_assert(ctisel::verify<Target>()); // `select` trusts one that is `already_verified`.
    std::vector<rule_name> rules;
    rules.reserve(ctisel::rule_infos<Target>.size());
    for (const ctisel::rule_info& each : ctisel::rule_infos<Target>)
        rules.push_back({each.name, each.alternative});
    return {.name = name,
            .isa = isa,
            .facts = ctisel::detail::semantics::facts_of<Target>,
            .convention = ctisel::detail::convention_model_of<Target>,
            .tables = ctisel::tables<Target>,
            .calls = ctisel::convention_of<Target>,
            .format = ctisel::object_format_of<Target>,
            .rules = rules,
            .select = select_with<Target>,
            .select_as_given = select_with<Target>,
            .print = print_with<Target>};
}

template <class Target>
subject describe(std::string_view name, const architecture& isa,
                 std::string_view assembler_options = {}) {
    constexpr const auto& peepholes = ctisel::detail::peepholes_of<Target>;
    subject made = describe_rules<Target>(name, isa);
    made.assembler_options = assembler_options;
    made.allocate = allocate_with<Target>;
    made.encode = encode_with<Target>;
    made.select_cached = select_cached_with<Target>;
    made.peepholes = {peepholes.items, peepholes.size};
    return made;
}

} // namespace harness
