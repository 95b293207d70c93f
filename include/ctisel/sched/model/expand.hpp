// Expands an instruction's `timing` on one model into plain writes and reads, by following aliases,
// sequences and variants as llvm-tblgen does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/sched/model/overrides.hpp>
#include <ctisel/sched/model/resources.hpp>

namespace ctisel::inline v1::detail {

struct model_context {
    const target_model& target;
    const sched_declarations& declared;
    const sched_usage& usage;
    const model_index& index;
    const resource_table& resources;
    const override_table& overrides;
};

inline constexpr std::size_t max_timed_operands = 64;

struct bound_access {
    const term* access; ///< `no_term` for an input with no read.
    bool is_named;
};

/// A `timing`, with each named entry at its operand's position.
struct bound_timing {
    bounded_list<bound_access, max_timed_operands> writes;
    bounded_list<bound_access, max_timed_operands> reads;
    finding problem;
};

/// An operand's position among the reads, which count only the inputs that are registers or forms.
constexpr std::size_t use_of_operand(const instruction_model& instruction, std::size_t position) {
    std::size_t use = 0;
    for (std::size_t i = instruction.output_count; i < position; ++i)
        if (instruction.operands[i]->kind == word::in) ++use;
    return use;
}

constexpr void bind_by_name(bound_timing& bound, const instruction_model& instruction,
                            const term& on) {
    const term& access = *on.children[0];
    const bool is_write = sched_sets::writes.has(access);
    const std::size_t position = instruction.find_operand(on.name);
    tag mistake = tag::none;
    if (position == not_found) {
        mistake = tag::unknown_operand;
    } else if (instruction.operands[position]->kind != (is_write ? word::out : word::in)) {
        mistake = tag::operand_class_mismatch;
    } else {
        auto& entries = is_write ? bound.writes : bound.reads;
        const std::size_t at = is_write ? position : use_of_operand(instruction, position);
        while (entries.size < (is_write ? instruction.output_count : at + 1))
            entries.push({&no_term, false});
        if (entries[at].is_named) mistake = tag::duplicate_name;
        entries[at] = {&access, true};
    }
    if (mistake != tag::none && !bound.problem)
        bound.problem = instruction.blame(mistake, on.name, access.name);
}

constexpr void bind_timing(bound_timing& bound, const instruction_model& instruction,
                           const term& timing) {
    for_each_attribute(timing, [&](const term& entry) {
        if (sched_kind(entry) == sched_word::on) bind_by_name(bound, instruction, entry);
    });
    for (std::size_t i = 0; i < bound.writes.size && !bound.problem; ++i)
        if (!bound.writes[i].is_named)
            bound.problem =
                instruction.blame(tag::operand_without_timing, instruction.operands[i]->name);
    std::size_t use = 0;
    for_each_attribute(timing, [&](const term& entry) {
        if (sched_sets::writes.has(entry)) {
            bound.writes.push({&entry, false});
        } else if (sched_sets::reads.has(entry)) {
            while (use < bound.reads.size && is_given(*bound.reads[use].access)) ++use;
            if (use == bound.reads.size) bound.reads.push({});
            if (!bound.reads.overflowed) bound.reads[use] = {&entry, false};
        }
    });
}

/// The answers given so far to predicates, innermost first.
struct assumption {
    std::uint64_t predicate;
    bool holds;
    std::size_t depth; ///< Zero at the end of the list.
    const assumption* outer;
};
inline constexpr assumption no_assumption{};

struct plain_write {
    const term* write;
    std::uint32_t times;
    std::size_t result;
};

/// It stops at the first predicate that has no assumed answer, and leaves that in `undecided`.
class expansion {
public:
    bounded_list<plain_write, 256> writes{};
    bounded_list<const term*, max_timed_operands> reads{};
    std::size_t result_count = 0;
    const term* undecided = &no_term;
    bool is_unresolved = false;
    finding problem{};

    constexpr expansion(const model_context& context, const assumption& assumed)
        : context_(context), assumed_(assumed) {}

    constexpr void run(const instruction_model& instruction, const bound_timing& timing) {
        for (const bound_access& entry : timing.writes) {
            const std::size_t before = result_count++;
            expand(*entry.access, 1, 0);
            if (entry.is_named && result_count > before + 1)
                reject_several(instruction, *entry.access);
        }
        for (const bound_access& entry : timing.reads) {
            const std::size_t before = reads.size;
            expand(*entry.access, 1, 0);
            if (entry.is_named && reads.size > before + 1)
                reject_several(instruction, *entry.access);
        }
        if (timing.writes.overflowed || timing.reads.overflowed || writes.overflowed ||
            reads.overflowed || result_count > max_timed_operands)
            fail(instruction.blame(tag::limit_exceeded, text_of<"64 writes or reads">));
    }

private:
    static constexpr unsigned max_depth = 24;

    constexpr void fail(const finding& mistake) {
        if (!is_stopped_) problem = mistake;
        is_stopped_ = true;
    }
    constexpr void fail(tag kind, const term& access) {
        fail(blame_term(*context_.index.model, kind, access.name));
    }
    /// Several entries in the place of one would shift the named ones after it.
    constexpr void reject_several(const instruction_model& instruction, const term& access) {
        fail(instruction.blame(tag::misplaced_attribute, access.name,
                               text_of<"on, as it selects several">));
    }

    constexpr bool is_active_variant(const term& access) const {
        return sched_sets::variants.has(access) &&
               (context_.declared.owned.find(access.name.hash) == not_found ||
                context_.index.listed.find(access.name.hash) != not_found);
    }

    constexpr void expand(const term& access, std::uint32_t times, unsigned depth) {
        if (is_stopped_) return;
        if (depth > max_depth || times > UINT16_MAX || writes.overflowed)
            return fail(
                blame_term(access, tag::limit_exceeded, text_of<"24 levels, or 65535 repeats">));
        const replacement_map& aliases = context_.index.aliases;
        if (const std::size_t found =
                aliases.size == 0 ? not_found : aliases.find(access.name.hash);
            found != not_found)
            return expand_alias(access, aliases[found], times, depth);
        if (sched_kind(access) == sched_word::sequence) {
            const auto repeat =
                static_cast<std::uint32_t>(sched_setting(access, sched_word::repeat, 1));
            expand_each(access, times * repeat, depth, false);
        } else if (is_active_variant(access)) {
            expand_each(choose(access), times, depth,
                        sched_kind(access) == sched_word::write_variant &&
                            is_given(find_sched(access, sched_word::variadic)));
        } else if (sched_sets::writes.has(access)) {
            writes.push({&access, times, result_count - 1});
        } else {
            reads.push(&access);
        }
    }

    constexpr void expand_alias(const term& access, const replacement& alias, std::uint32_t times,
                                unsigned depth) {
        const term& other = *alias.first;
        const sched_word kind = sched_kind(other);
        if (is_active_variant(access) ||
            (alias.is_repeated && kind != sched_word::write && kind != sched_word::read))
            return fail(tag::multiple_variants, access);
        if (alias.is_repeated) return fail(tag::multiple_aliases, access);
        const term_set& described = context_.index.descriptions;
        if (kind == sched_word::read && described.find(access.name.hash) != not_found &&
            described.find(other.name.hash) != not_found)
            return fail(blame_term(*context_.index.model, tag::resources_on_both_alias_sides,
                                   access.name, other.name));
        expand(other, times, depth + 1);
    }

    /// With `spread`, each write is a result of its own, and starts with a copy of what the
    /// enclosing sequence has so far. That is how a variadic variant behaves.
    constexpr void expand_each(const term& owner, std::uint32_t times, unsigned depth,
                               bool spread) {
        const std::size_t shared_end = writes.size;
        const std::size_t shared_result = result_count - 1;
        bool is_first = true;
        for_each_attribute(owner, [&](const term& part) {
            if (!sched_sets::accesses.has(part)) return;
            if (spread && !is_first) {
                for (std::size_t i = 0; i < shared_end; ++i)
                    if (writes[i].result == shared_result)
                        writes.push({writes[i].write, writes[i].times, result_count});
                ++result_count;
            }
            is_first = false;
            expand(part, times, depth + 1);
        });
    }

    /// The first alternative that holds, or `no_term`.
    constexpr const term& choose(const term& variant) {
        const term* chosen = &no_term;
        for_each_attribute(variant, [&](const term& alternative) {
            if (is_stopped_ || is_given(*chosen) || !sched_sets::alternatives.has(alternative))
                return;
            if (sched_kind(alternative) == sched_word::otherwise ||
                holds(find_sched(alternative, sched_word::predicate)))
                chosen = &alternative;
        });
        if (!is_given(*chosen) && !is_stopped_) is_stopped_ = is_unresolved = true;
        return *chosen;
    }

    constexpr bool holds(const term& predicate) {
        for (const assumption* at = &assumed_; at->depth != 0; at = at->outer)
            if (at->predicate == predicate.name.hash) return at->holds;
        undecided = &predicate;
        is_stopped_ = true;
        return false;
    }

    const model_context& context_;
    const assumption& assumed_;
    bool is_stopped_ = false;
};

} // namespace ctisel::inline v1::detail
