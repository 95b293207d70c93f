#include "translate/local_flow.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace wasmjit {

bool local_flow::analyse(const function_body& body) {
    const std::size_t budget =
        16 * (body.instructions.size() + body.table_depths.size() + body.locals.size());
    const std::size_t labels = body.labels.size();
    words_ = body.locals.size() / 64 + 1;
    if ((labels + body.branch_count) * words_ > budget) return false;

    sets_.assign(labels * words_, {});
    facts_.resize(labels);
    if (labels == 1) return true;

    summarise_first_word(body);
    const bool has_loop = std::ranges::any_of(body.labels, &label_info::is_loop);
    for (std::size_t i = 0; i < words_; ++i) {
        if (i != 0) summarise_later_word(i);
        // The first walk meets the branches to a loop before it knows what is live at its start.
        walk_backward(body, i);
        if (has_loop) walk_backward(body, i);
    }
    return phi_operand_bound() <= budget;
}

// Few functions have locals beyond the first word. The accesses to those are listed for later.
void local_flow::summarise_first_word(const function_body& body) {
    stretches_.clear();
    later_accesses_.assign(1, {});
    latest_in_word_.assign(words_, 0);
    const std::uint32_t* next = body.accesses.data();
    for (const control_point& point : body.control_points) {
        word read = 0;
        word written = 0;
        for (const std::uint32_t* end = body.accesses.data() + point.accesses_before; next != end;
             ++next) {
            const std::uint32_t local = *next / 2;
            if (local >= 64) [[unlikely]] {
                const auto number = static_cast<std::uint32_t>(later_accesses_.size());
                later_accesses_.push_back({*next, static_cast<std::uint32_t>(stretches_.size()),
                                           std::exchange(latest_in_word_[local / 64], number)});
                continue;
            }
            // Without a branch, since reads and writes follow no pattern.
            written |= word{*next % 2} << local;
            read |= (word{1} << local) & ~written;
        }
        stretch& added = stretches_.emplace_back();
        added.read = read;
        added.written = written;
    }
}

void local_flow::summarise_later_word(std::size_t which_word) {
    std::ranges::fill(stretches_, stretch{});
    for (std::uint32_t at = latest_in_word_[which_word]; at != 0;
         at = later_accesses_[at].earlier) {
        const later_access& each = later_accesses_[at];
        const word bit = word{1} << (each.access / 2 % 64);
        const word written = each.access % 2 != 0 ? bit : 0;
        stretch& it = stretches_[each.stretch_number];
        it.read = (it.read | bit) ^ written;
        it.written |= written;
    }
}

void local_flow::walk_backward(const function_body& body, std::size_t which_word) {
    label_sets* const sets = sets_.data() + which_word * body.labels.size();
    const stretch* const stretches = stretches_.data();
    label_facts* const facts = facts_.data();
    // The function's label is here twice, so that there is an innermost one before its `end`.
    std::uint32_t* innermost = open_.at_least(body.labels.size() + 1).data();
    *innermost = 0;
    std::uint32_t loop = 0;
    word live = 0;
    const auto follow_branch = [&](std::uint32_t depth) {
        const std::uint32_t label = *(innermost - depth);
        ++facts[label].edges;
        live |= sets[label].live;
    };

    for (std::size_t at = body.control_points.size(); at-- > 0;) {
        const instruction& each = body.instructions[body.control_points[at].instruction];
        const std::uint32_t label = each.index;
        switch (each.code) {
        case opcode::end:
            *++innermost = label;
            facts[label] = {.enclosing_loop = loop, .edges = 1};
            // Taking all that is live around the enclosing loop to be live in this one too may add
            // a needless phi, but spares one more walk for each level of nesting.
            if (body.labels[label].is_loop)
                sets[label].live |= sets[std::exchange(loop, label)].live;
            else
                sets[label].live = live;
            break;
        case opcode::if_else:
            facts[label + 1].edges = 1;
            sets[label + 1].live = std::exchange(live, sets[label].live);
            break;
        case opcode::loop:
            live = sets[label].live |= live;
            loop = facts[label].enclosing_loop;
            [[fallthrough]];
        case opcode::block: sets[*--innermost].assigned |= sets[label].assigned; break;
        case opcode::if_then: {
            // Its `else`, or its end if it has none.
            label_sets& skipped_to = sets[body.labels[label].has_else ? label + 1 : label];
            ++facts[label].edges;
            live |= skipped_to.live;
            skipped_to.assigned |= sets[label].assigned;
            sets[*--innermost].assigned |= sets[label].assigned;
            break;
        }
        case opcode::br: live = 0; [[fallthrough]];
        case opcode::br_if: follow_branch(each.index); break;
        case opcode::br_table:
            live = 0;
            for (const std::uint32_t depth : body.depths_of(each)) follow_branch(depth);
            break;
        default: live = 0; break;
        }
        live = (live & ~stretches[at].written) | stretches[at].read;
        sets[*innermost].assigned |= stretches[at].written;
    }
}

std::size_t local_flow::phi_operand_bound() const {
    std::size_t total = 0;
    const label_sets* next = sets_.data();
    for (std::size_t i = 0; i < words_; ++i) {
        for (const label_facts& label : facts_) {
            if (const word merged = next->live & next->assigned; merged != 0)
                total += static_cast<std::size_t>(std::popcount(merged)) * label.edges;
            ++next;
        }
    }
    return total;
}

} // namespace wasmjit
