#include "translate/local_flow.hpp"

#include <algorithm>
#include <bit>

namespace wasmjit {
namespace {

void add_all(std::span<std::uint64_t> to, std::span<const std::uint64_t> from) {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] |= from[i];
}

} // namespace

bool local_flow::analyse(const function_body& body) {
    const std::size_t budget =
        16 * (body.instructions.size() + body.table_depths.size() + body.locals.size());
    const std::size_t labels = body.labels.size();
    words_ = body.locals.size() / 64 + 1;
    if ((labels + body.branch_count) * words_ > budget) return false;

    live_.assign(labels * words_, 0);
    assigned_.assign(labels * words_, 0);
    facts_.resize(labels);
    if (labels == 1) return true;

    // The first walk meets the branches to a loop before it knows what is live at its start.
    walk_backward(body);
    if (std::ranges::any_of(body.labels, &label_info::is_loop)) walk_backward(body);
    return phi_operand_bound() <= budget;
}

void local_flow::walk_backward(const function_body& body) {
    live_now_.assign(words_, 0);
    open_.clear();
    loop_ = 0;
    word* const live = live_now_.data();
    word* assigned = assigned_.data();
    for (auto next = body.instructions.rbegin(); next != body.instructions.rend(); ++next) {
        const instruction& each = *next;
        if (each.code > opcode::local_tee) continue;
        if (each.code >= opcode::local_get) {
            // Without a branch, since reads and writes follow no pattern.
            const word bit = word{1} << (each.index % 64);
            const word written = each.code == opcode::local_get ? 0 : bit;
            live[each.index / 64] = (live[each.index / 64] | bit) ^ written;
            assigned[each.index / 64] |= written;
            continue;
        }
        if (each.code > opcode::function_return) continue;
        switch (each.code) {
        case opcode::end: enter_from_end(each.index, body.labels[each.index].is_loop); break;
        case opcode::if_else:
            facts_[each.index + 1].edges = 1;
            std::ranges::copy(live_now_, live_at(each.index + 1).begin());
            std::ranges::copy(live_at(each.index), live_now_.begin());
            break;
        case opcode::block:
        case opcode::loop:
        case opcode::if_then: leave_by_start(each, body.labels[each.index].has_else); break;
        case opcode::br: std::ranges::fill(live_now_, 0); [[fallthrough]];
        case opcode::br_if: follow_branch(each.index); break;
        case opcode::br_table:
            std::ranges::fill(live_now_, 0);
            for (const std::uint32_t depth : body.depths_of(each)) follow_branch(depth);
            break;
        case opcode::unreachable:
        case opcode::function_return: std::ranges::fill(live_now_, 0); break;
        default: break;
        }
        assigned = assigned_in(open_.back()).data();
    }
}

void local_flow::enter_from_end(std::uint32_t label, bool is_loop) {
    open_.push_back(label);
    facts_[label] = {.enclosing_loop = loop_, .edges = 1};
    if (!is_loop) {
        std::ranges::copy(live_now_, live_at(label).begin());
        return;
    }
    // Taking all that is live around the enclosing loop to be live here too may add a needless
    // phi, but spares one more walk for each level of nesting.
    add_all(live_at(label), live_at(loop_));
    loop_ = label;
}

void local_flow::leave_by_start(const instruction& opener, bool has_else) {
    const std::uint32_t label = opener.index;
    open_.pop_back();
    add_all(assigned_in(open_.back()), assigned_in(label));
    if (opener.code == opcode::loop) {
        add_all(live_at(label), live_now_);
        add_all(live_now_, live_at(label));
        loop_ = facts_[label].enclosing_loop;
    } else if (opener.code == opcode::if_then) {
        ++facts_[label].edges;
        add_all(live_now_, live_at(has_else ? label + 1 : label));
        if (has_else) add_all(assigned_in(label + 1), assigned_in(label));
    }
}

void local_flow::follow_branch(std::uint32_t depth) {
    const std::uint32_t label = open_[open_.size() - 1 - depth];
    ++facts_[label].edges;
    add_all(live_now_, live_at(label));
}

std::size_t local_flow::phi_operand_bound() const {
    std::size_t total = 0;
    for (std::size_t i = 0; i < live_.size(); ++i) {
        const auto merged = static_cast<std::size_t>(std::popcount(live_[i] & assigned_[i]));
        total += merged * facts_[i / words_].edges;
    }
    return total;
}

void local_flow::merged_locals(std::uint32_t label, std::vector<std::uint32_t>& into) const {
    for (std::uint32_t i = 0; i < words_; ++i) {
        const std::size_t at = label * words_ + i;
        for (word left = live_[at] & assigned_[at]; left != 0; left &= left - 1)
            into.push_back(64 * i + static_cast<std::uint32_t>(std::countr_zero(left)));
    }
}

} // namespace wasmjit
