// Builds one chunk: its rules' patterns and programs, and their decision trees. Each rule is a
// sequence of tests, and a tree is the trie of those sequences, so rules share their common prefix.
// A walk enters every branch whose test passes. Tests have no side effects, so it reaches exactly
// the rules that would match if each were tried alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/matcher/plan.hpp>
#include <ctisel/select/matcher/write_program.hpp>
#include <ctisel/select/matcher/write_tests.hpp>

namespace ctisel::inline v1::detail {

struct chunk {
    byte_writer code;
    bounded_list<std::uint16_t, rules_per_chunk> trees; ///< Their offsets.
    std::size_t most_positions;
    std::size_t most_locals;
    std::uint32_t guard_kinds; ///< See `bit_of`.
    bool overflowed;
};

/// Hooks are C++ types, so byte-code refers to a hooked rule by its place in this list.
using hooked_rules = std::span<const rule_model* const>;

class chunk_builder {
public:
    constexpr chunk_builder(const target_model& target, hooked_rules hooked, chunk& built)
        : target_(target), hooked_(hooked), built_(built), out_(built.code) {}

    constexpr void build(const matcher_plan& plan, std::size_t number) {
        const std::size_t first = number * rules_per_chunk;
        const std::size_t count = plan.variants.size - first < rules_per_chunk
                                      ? plan.variants.size - first
                                      : rules_per_chunk;
        out_.size = 4 * count;
        for (std::size_t i = 0; i < count; ++i) {
            const variant& added = plan.variants.items[first + i];
            added.is_conversion ? add_conversion(added, i) : add_rule(added, i);
        }

        const auto is_earlier = [&](std::size_t tree) { return plan.trees[tree].first < first; };
        for (std::size_t tree = first_not_before(0, plan.trees.size, is_earlier);
             tree < plan.trees.size && plan.trees.items[tree].first < first + count &&
             !tests_.overflowed;
             ++tree) {
            built_.trees.push(static_cast<std::uint16_t>(out_.size));
            write_subtree(plan.trees.items[tree].first - first, plan.trees.items[tree].last - first,
                          0);
        }
        built_.overflowed |= tests_.overflowed || out_.overflowed();
    }

private:
    constexpr std::size_t hooked_number(const rule_model& rule) const {
        std::size_t number = 0;
        while (hooked_[number]->name != rule.name ||
               hooked_[number]->where.line != rule.where.line ||
               hooked_[number]->alternative != rule.alternative)
            ++number;
        return number;
    }

    /// Every conversion gets a program that copies, although a free one never runs it.
    constexpr void add_conversion(const variant& added, std::size_t number) {
        const std::size_t start = out_.size;
        write_conversion_pattern(out_, added.from_goal, added.to_goal);
        out_.fill(4 * number, out_.share(start));
        out_.fill(4 * number + 2, write_copy_program(out_, target_.goals.goals[added.from_goal],
                                                     target_.goals.goals[added.to_goal]));
    }

    constexpr void add_rule(const variant& added, std::size_t number) {
        const rule_model& rule = *added.rule;
        const pattern_layout layout = lay_out(rule, added.swapped);
        const std::size_t hook_call =
            rule.has_hooks ? layout.write_hook_call(out_, hooked_number(rule)) : 0;
        next_test_[number] = tests_.size;
        test_writer(target_, layout, out_, tests_).write();
        if (rule.has_hooks) tests_.add(test_kind::hook, 0, hook_call);

        const std::size_t start = out_.size;
        pattern_writer{target_, layout, out_}.write();
        if (rule.is_chain()) {
            out_.byte(tests_.size - next_test_[number]);
            for (std::size_t i = next_test_[number]; i < tests_.size; ++i)
                write_guard(tests_.items[i]);
        }
        out_.fill(4 * number, out_.share(start));
        for (std::size_t i = next_test_[number]; i < tests_.size; ++i)
            tests_.items[i].left = tests_.size - i;
        tests_.add(test_kind::accept, number);

        program_writer program(target_, layout, out_, hook_call);
        out_.fill(4 * number + 2, program.write());
        built_.overflowed |= program.overflowed();
        if (built_.most_positions < layout.position_count)
            built_.most_positions = layout.position_count;
        if (built_.most_locals < program.local_count()) built_.most_locals = program.local_count();
    }

    constexpr void write_guard(const planned_test& test) {
        if (test.kind == test_kind::range) {
            out_.byte(first_byte_of(test.kind, test.position));
        } else {
            built_.guard_kinds |= bit_of(test.kind);
            out_.byte(first_byte_of(test.kind, 0));
            out_.byte(test.position);
        }
        out_.number(test.argument);
    }

    /// Moves together the rules in `next_test_[first..last)` whose next test agrees with that of
    /// the first in a field. Returns where they end.
    template <auto Field>
    constexpr std::size_t gather(std::size_t first, std::size_t last) {
        const auto wanted = tests_.items[next_test_[first]].*Field;
        std::size_t end = first + 1;
        for (std::size_t other = end; other < last; ++other) {
            const std::size_t test = next_test_[other];
            if (tests_.items[test].*Field != wanted) continue;
            next_test_[other] = next_test_[end];
            next_test_[end++] = test;
        }
        return end;
    }

    /// `next_test_[first..last)` are rules that have passed the same tests so far, and now `passed`
    /// more. Those whose next test is the same too become its subtree.
    constexpr void write_subtree(std::size_t first, std::size_t last, std::size_t passed = 1) {
        std::size_t bound = 0;
        for (std::size_t i = first; i < last; ++i) {
            next_test_[i] += passed;
            bound += longest_test * tests_.items[next_test_[i]].left + 1;
        }
        const size_field size = out_.begin_sized(bound);
        for (std::size_t end = first; first < last; first = end) {
            const planned_test& shared = tests_.items[next_test_[first]];
            if (shared.kind == test_kind::accept) {
                out_.byte(first_byte_of(shared.kind, shared.position));
                end = first + 1;
                continue;
            }
            end = gather<&planned_test::key>(first, last);
            if (shared.shape != no_shape) {
                write_cases(shared, first, end);
            } else {
                write_guard(shared);
                write_subtree(first, end);
            }
        }
        out_.end_sized(size);
    }

    constexpr void write_cases(const planned_test& enter, std::size_t first, std::size_t last) {
        if (enter.kind == test_kind::enter_volatile) out_.byte(first_byte_of(enter.kind, 0));
        out_.byte(first_byte_of(test_kind::enter, enter.position));
        out_.byte(enter.argument);
        while (first < last) {
            const std::size_t end = gather<&planned_test::shape>(first, last);
            out_.two_bytes(tests_.items[next_test_[first]].shape);
            write_subtree(first, end);
            first = end;
            if (first < last) out_.byte(first_byte_of(test_kind::or_else, enter.position));
        }
    }

    static constexpr std::size_t longest_test = 8;

    const target_model& target_;
    hooked_rules hooked_;
    chunk& built_;
    byte_writer& out_;
    test_list tests_{};
    std::size_t next_test_[rules_per_chunk]{};
};

constexpr chunk build_chunk(const target_model& target, const matcher_plan& plan,
                            hooked_rules hooked, std::size_t number) {
    chunk built{};
    chunk_builder(target, hooked, built).build(plan, number);
    return built;
}

} // namespace ctisel::inline v1::detail
