// Builds one chunk: its rules' records, and trees in which rules share their common tests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/matcher/plan.hpp>
#include <ctisel/matcher/write_record.hpp>
#include <ctisel/matcher/write_tests.hpp>

namespace ctisel::detail {

/// Where a tree's tests lie in its chunk.
struct tree_span {
    std::uint16_t begin;
    std::uint16_t end;
};

struct chunk {
    byte_writer code;
    std::size_t first_tree;
    bounded_list<tree_span, rules_per_chunk> trees;
    bool overflowed;
};

/// Hooks are C++ types, so byte-code refers to a hooked rule by its place in this list.
using hooked_rules = list<const rule_model*>;

class chunk_builder {
public:
    constexpr chunk_builder(const target_model& target, hooked_rules hooked, chunk& built)
        : target_(target), hooked_(hooked), built_(built), out_(built.code) {}

    constexpr void build(const matcher_plan& plan, std::size_t number) {
        const std::size_t first = number * rules_per_chunk;
        const std::size_t count = plan.variants.size - first < rules_per_chunk
                                      ? plan.variants.size - first
                                      : rules_per_chunk;
        for (std::size_t i = 0; i < count; ++i) out_.reserve();
        for (std::size_t i = 0; i < count; ++i) add_variant(plan.variants.items[first + i], i);

        built_.first_tree = find_tree(plan, first);
        for (std::size_t tree = built_.first_tree;
             tree < plan.trees.size && plan.trees.items[tree].first < first + count &&
             !tests_.overflowed;
             ++tree) {
            const std::size_t begin = out_.size;
            write_branches(plan.trees.items[tree].first - first,
                           plan.trees.items[tree].last - first);
            built_.trees.push(
                {static_cast<std::uint16_t>(begin), static_cast<std::uint16_t>(out_.size)});
        }
        built_.overflowed |= tests_.overflowed || out_.size >= byte_writer::capacity;
    }

private:
    static constexpr std::size_t find_tree(const matcher_plan& plan, std::size_t first_variant) {
        std::size_t low = 0;
        for (std::size_t high = plan.trees.size; high - low > 1;) {
            const std::size_t middle = (low + high) / 2;
            (plan.trees.items[middle].first <= first_variant ? low : high) = middle;
        }
        return low;
    }

    constexpr std::size_t hooked_number(const rule_model& rule) const {
        std::size_t number = 0;
        while (hooked_[number]->name != rule.name ||
               hooked_[number]->where.line != rule.where.line ||
               hooked_[number]->alternative != rule.alternative)
            ++number;
        return number;
    }

    constexpr void add_variant(const variant& added, std::size_t number) {
        next_test_[number] = tests_.size;
        if (added.is_conversion) {
            out_.fill(2 * number, write_conversion(target_, out_, added.from_goal, added.to_goal));
            tests_.add(test_kind::improved, 0, target_.goals.goals[added.from_goal].slot);
            return tests_.add(test_kind::accept, 0, number);
        }
        const rule_model& rule = *added.rule;
        const pattern_layout layout = lay_out(rule, added.swapped);
        const std::size_t hook_call =
            rule.has_hooks ? layout.write_hook_call(out_, hooked_number(rule)) : 0;
        test_writer(target_, layout, out_, tests_).write();
        if (rule.has_hooks) tests_.add(test_kind::hook, 0, hook_call);
        tests_.add(test_kind::accept, layout.position_count - 1, number);

        record_writer record(target_, layout, out_, hook_call);
        out_.fill(2 * number, record.write());
        built_.overflowed |= record.overflowed();
    }

    /// `next_test_[first..last)` are rules that have passed the same tests so far. Those whose
    /// next test is the same too move together, and become its subtree.
    constexpr void write_branches(std::size_t first, std::size_t last) {
        while (first < last) {
            const keyed_test& shared = tests_.items[next_test_[first]++];
            std::size_t end = first + 1;
            for (std::size_t other = end; other < last; ++other) {
                if (tests_.items[next_test_[other]].key != shared.key) continue;
                const std::size_t advanced = next_test_[other] + 1;
                next_test_[other] = next_test_[end];
                next_test_[end++] = advanced;
            }
            out_.byte(static_cast<unsigned>(shared.kind));
            out_.byte(shared.position);
            out_.number(shared.a);
            if (has_second_argument(shared.kind)) out_.number(shared.b);
            if (shared.kind != test_kind::accept) {
                const std::size_t size_field = out_.reserve();
                write_branches(first, end);
                out_.fill(size_field, out_.size - size_field - 2);
            }
            first = end;
        }
    }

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

} // namespace ctisel::detail
