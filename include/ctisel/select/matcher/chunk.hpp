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
    /// What variants have in common if they differ only in their operations and guards.
    struct outlined {
        pattern_layout layout;
        std::size_t pattern; ///< Its offset, or zero until it is written.
    };

    const target_model& target_;
    hooked_rules hooked_;
    chunk& built_;
    byte_writer& out_;
    test_list& tests_;
    /// For each rule, where its next test is. The position of its `accept` is in the upper half.
    std::uint32_t cursors_[rules_per_chunk]{};
    keyed_list<outlined, rules_per_chunk> outlines_{};
    /// These two describe the variant before.
    std::uint64_t last_payloads_ = 0;
    std::size_t last_program_ = 0;

public:
    constexpr chunk_builder(const target_model& target, hooked_rules hooked, chunk& built,
                            byte_writer& out, test_list& tests)
        : target_(target), hooked_(hooked), built_(built), out_(out), tests_(tests) {}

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
        built_.overflowed |=
            tests_.overflowed || out_.overflowed() || built_.most_locals > max_locals;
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

    /// A chain rule's guards and the goals of several results are in its pattern, so those rules
    /// share nothing here.
    constexpr outlined& outlined_like(const variant& added) {
        const rule_model& rule = *added.rule;
        std::uint64_t key =
            mix(rule.outline, static_cast<std::uint64_t>(rule.priority) << 32U | added.swapped);
        if (rule.results.size == 1)
            key += rule.results.items[0].value_class->key +
                   static_cast<std::uint64_t>(rule.results.items[0].type->id);
        if (rule.results.size > 1 || rule.nodes.items[0].source->kind == word::in)
            key = outlines_.size;
        std::size_t number = outlines_.find(key);
        if (number == not_found) number = outlines_.add(key, {lay_out(rule, added.swapped), 0});
        outlines_.items[number].layout.rule = &rule;
        return outlines_.items[number];
    }

    /// Returns its offset.
    constexpr std::size_t write_pattern(const pattern_layout& layout, std::size_t first_test) {
        const std::size_t start = out_.size;
        if (built_.most_positions < layout.position_count)
            built_.most_positions = layout.position_count;
        pattern_writer{target_, layout, out_}.write();
        if (layout.rule->is_chain()) {
            out_.byte(tests_.size - first_test);
            for (std::size_t i = first_test; i < tests_.size; ++i) write_guard(tests_.items[i]);
        }
        return out_.share(start);
    }

    constexpr void add_rule(const variant& added, std::size_t number) {
        const rule_model& rule = *added.rule;
        outlined& known = outlined_like(added);
        const pattern_layout& layout = known.layout;
        const std::size_t hook_call =
            rule.has_hooks ? layout.write_hook_call(out_, hooked_number(rule)) : 0;
        const std::size_t first_test = tests_.size;
        test_writer(target_, layout, out_, tests_).write();
        if (rule.has_hooks) add_test(tests_, test_kind::hook, 0, hook_call);

        if (known.pattern == 0) known.pattern = write_pattern(layout, first_test);
        out_.fill(4 * number, known.pattern);
        cursors_[number] = static_cast<std::uint32_t>(tests_.size << 16U | first_test);
        add_test(tests_, test_kind::accept, number);

        // Commuting changes a program only if it moves a constant to another position.
        std::uint64_t payloads = 0;
        for (std::uint32_t rest = rule.swappable == 0 ? 0 : rule.payloads; rest != 0;
             rest &= rest - 1)
            payloads = mix(payloads, layout.positions[lowest_bit(rest)]);
        if (added.swapped == 0 || number == 0 || rule.has_hooks || payloads != last_payloads_)
            add_program(layout, hook_call);
        last_payloads_ = payloads;
        out_.fill(4 * number + 2, last_program_);
    }

    constexpr void add_program(const pattern_layout& layout, std::size_t hook_call) {
        program_writer program(target_, layout, out_, hook_call);
        last_program_ = program.write();
        if (built_.most_locals < program.local_count()) built_.most_locals = program.local_count();
    }

    constexpr void write_guard(planned_test test) {
        const auto kind = static_cast<test_kind>(test);
        const auto position = static_cast<std::uint8_t>(test >> test_position_shift);
        if (kind == test_kind::range) {
            out_.byte(first_byte_of(kind, position));
        } else {
            built_.guard_kinds |= bit_of(kind);
            out_.two_bytes(static_cast<std::uint16_t>(test));
        }
        out_.number(static_cast<std::uint32_t>(test >> test_argument_shift));
    }

    constexpr void exchange(std::size_t one, std::size_t other) {
        const std::uint32_t displaced = cursors_[one];
        cursors_[one] = cursors_[other];
        cursors_[other] = displaced;
    }

    /// Moves together the rules in `cursors_[first..last)` whose next test agrees with `wanted` in
    /// some bits. The first one does. Returns where they end.
    constexpr std::size_t gather(std::size_t first, std::size_t last, planned_test wanted,
                                 planned_test bits) {
        std::size_t end = first + 1;
        for (std::size_t other = end; other < last; ++other)
            if (((tests_.items[cursors_[other] & lower_half] ^ wanted) & bits) == 0 &&
                end++ != other)
                exchange(end - 1, other);
        return end;
    }

    /// `cursors_[first..last)` are rules that have passed the same tests so far, and now `passed`
    /// more. Those whose next test is the same too become its subtree.
    constexpr void write_subtree(std::size_t first, std::size_t last, std::uint32_t passed = 1) {
        std::size_t bound = 0;
        for (std::size_t i = first; i < last; ++i) {
            const std::uint32_t cursor = cursors_[i] += passed;
            bound += longest_test * ((cursor >> 16U) - (cursor & lower_half)) + 1;
        }
        const std::size_t start = out_.size;
        const std::size_t width = bound < 0x80 ? 1 : bound < 0x4000 ? 2 : 3;
        out_.size += width;
        while (first < last) {
            const planned_test test = tests_.items[cursors_[first] & lower_half];
            const auto kind = static_cast<test_kind>(test);
            if (kind == test_kind::accept) {
                out_.byte(
                    first_byte_of(kind, static_cast<std::uint8_t>(test >> test_position_shift)));
                ++first;
                continue;
            }
            const std::size_t end =
                first + 1 == last ? last : gather(first, last, test, all_but_shape);
            if (kind == test_kind::enter || kind == test_kind::enter_volatile) {
                write_cases(test, first, end);
            } else {
                write_guard(test);
                write_subtree(first, end);
            }
            first = end;
        }
        out_.fill_size(start, width);
    }

    constexpr void write_cases(planned_test enter, std::size_t first, std::size_t last) {
        const auto position = static_cast<std::uint8_t>(enter >> test_position_shift);
        if (static_cast<test_kind>(enter) == test_kind::enter_volatile) out_.byte(enter);
        out_.two_bytes(first_byte_of(test_kind::enter, position) |
                       static_cast<std::size_t>(enter >> test_argument_shift << 8U));
        while (first < last) {
            const planned_test test = tests_.items[cursors_[first] & lower_half];
            const std::size_t end =
                first + 1 == last ? last : gather(first, last, test, ~all_but_shape);
            out_.two_bytes(static_cast<shape_id>(test >> test_shape_shift));
            write_subtree(first, end);
            first = end;
            if (first < last) out_.byte(first_byte_of(test_kind::or_else, position));
        }
    }

    static constexpr std::size_t longest_test = 8;
    static constexpr std::uint32_t lower_half = 0xffff;
};

constexpr chunk build_chunk(const target_model& target, const matcher_plan& plan,
                            hooked_rules hooked, std::size_t number) {
    chunk built{};
    // GCC's cost for a store grows with each level of nesting, so these two stand alone.
    byte_writer code{};
    test_list tests{};
    chunk_builder(target, hooked, built, code, tests).build(plan, number);
    built.code = code;
    return built;
}

} // namespace ctisel::inline v1::detail
