// Which `instruction_timing` of a model covers each opcode.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/sched/model/model_index.hpp>
#include <ctisel/sched/model/name_pattern.hpp>
#include <initializer_list>
#include <utility>

namespace ctisel::inline v1::detail {

inline constexpr std::size_t max_opcodes = max_instructions + generic_opcode_count;
inline constexpr auto copy_opcode = static_cast<std::uint16_t>(opcode::copy);

constexpr text opcode_name(const opcode_table& instructions, std::size_t code) {
    return code == copy_opcode ? text_of<"COPY"> : instructions[code - generic_opcode_count]->name;
}

/// Matching a name takes up to a few steps for each pair of its characters, and Clang allows a
/// million steps.
inline constexpr std::size_t pairs_per_evaluation = 100'000;

struct pattern_matches {
    bounded_list<std::uint16_t, max_opcodes> opcodes;
    bool is_valid;
    std::size_t next; ///< The instruction to resume at, or `not_found` at the end.
};

/// Adds to what is `found`. Opcodes are in name order, so only the names with the pattern's prefix
/// are tried.
constexpr pattern_matches match_names(const opcode_table& instructions, const text& source,
                                      pattern_matches found) {
    const name_pattern pattern(source.view());
    const std::size_t resumed = std::exchange(found.next, not_found);
    found.is_valid = pattern.is_valid();
    if (resumed == 0 && pattern.matches(text_of<"COPY">)) found.opcodes.push(copy_opcode);
    std::size_t pairs = 0;
    const auto match_among = [&](std::size_t first, std::size_t end) {
        const auto order = [&](std::size_t at) {
            const std::string_view prefix = pattern.prefix();
            return instructions[at]->name.view().substr(0, prefix.size()).compare(prefix);
        };
        first = first_not_before(first, end, [&](std::size_t at) { return order(at) < 0; });
        end = first_not_before(first, end, [&](std::size_t at) { return order(at) == 0; });
        for (std::size_t at = first < resumed ? resumed : first;
             at < end && found.next == not_found; ++at) {
            const text& name = instructions.items[at]->name;
            if (pattern.matches(name))
                found.opcodes.push(static_cast<std::uint16_t>(at + generic_opcode_count));
            pairs += name.size * name.size;
            if (pairs > pairs_per_evaluation) found.next = at + 1;
        }
    };
    const std::size_t pseudos = first_not_before(
        0, instructions.size, [&](std::size_t at) { return instructions[at]->is_pseudo; });
    match_among(0, pseudos);
    match_among(pseudos, instructions.size);
    return found;
}

struct override_table {
    std::uint16_t covering[max_opcodes]; ///< An override's number plus one; zero for none.
    finding_list findings;
};

constexpr override_table assign_overrides(const target_model& target, const model_index& index,
                                          std::initializer_list<const pattern_matches*> matches) {
    override_table table{};
    reporter out{target};
    const term& model = *index.model;
    const auto cover = [&](std::size_t code, std::size_t number) {
        if (table.covering[code] != 0 && table.covering[code] != number + 1)
            out.report_unwaivable(
                blame_term(model, tag::overlapping_instrw, opcode_name(target.instructions, code)));
        table.covering[code] = static_cast<std::uint16_t>(number + 1);
    };
    for (std::size_t number = 0; number < index.overrides.size; ++number)
        for_each_attribute(*index.overrides.items[number], [&](const term& part) {
            if (sched_kind(part) == sched_word::copy) return cover(copy_opcode, number);
            if (part.kind != word::instruction) return;
            const std::size_t found = target.instructions.find(part.name.hash);
            if (found != not_found) return cover(found + generic_opcode_count, number);
            if (!target.has_dropped(part)) out.report(model, blame_non_member(model, part));
        });
    const name_pattern_use* use = index.patterns.items;
    for (const pattern_matches* matched : matches) {
        if (!matched->is_valid)
            out.report_unwaivable(blame_term(model, tag::instregex_no_match, use->pattern,
                                             text_of<"which is no regular expression">));
        else if (matched->opcodes.size == 0 && target.members.dropped.size == 0)
            out.report(model, blame_term(model, tag::instregex_no_match, use->pattern));
        for (const std::uint16_t code : matched->opcodes) cover(code, use->override_number);
        ++use;
    }
    table.findings = out.found;
    return table;
}

/// Each pattern has constant evaluations of its own, as many as it needs.
template <class Target, std::size_t Model, std::size_t Pattern, std::size_t Round>
inline constexpr pattern_matches matches_after =
    match_names(opcodes_of<Target>, model_index_of<Target, Model>.patterns[Pattern].pattern,
                matches_after<Target, Model, Pattern, Round - 1>);

template <class Target, std::size_t Model, std::size_t Pattern>
inline constexpr pattern_matches matches_after<Target, Model, Pattern, 0>{};

template <class Target, std::size_t Model, std::size_t Pattern, std::size_t Round = 1>
constexpr const pattern_matches* all_matches() {
    if constexpr (matches_after<Target, Model, Pattern, Round>.next == not_found) {
        return &matches_after<Target, Model, Pattern, Round>;
    } else {
        return all_matches<Target, Model, Pattern, Round + 1>();
    }
}

template <class Target, std::size_t Model, std::size_t... Pattern>
constexpr override_table assign_overrides(std::index_sequence<Pattern...> /*patterns*/) {
    return assign_overrides(model_of<Target>, model_index_of<Target, Model>,
                            {all_matches<Target, Model, Pattern>()...});
}

template <class Target, std::size_t Model>
inline constexpr override_table override_table_of = assign_overrides<Target, Model>(
    std::make_index_sequence<model_index_of<Target, Model>.patterns.size>());

} // namespace ctisel::inline v1::detail
