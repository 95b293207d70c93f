// A short cut for a builder's function in which only single operations are illegal, such as a few
// divisions by constants. The nodes are copied as bytes, each expansion is added after them, and a
// new order puts it in its operation's place. The result is a `function_ir` again, so the passes
// that follow are the ones that a legal function takes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ir/builder/function_ir.hpp>
#include <ctisel/legalize/expander.hpp>
#include <ctisel/legalize/survey.hpp>
#include <ctisel/support/containers.hpp>
#include <span>

namespace ctisel::inline v1::detail::legalizing {

class patcher {
    using node = builder::node;

public:
    /// `into` then refers to `memory` and to `ir`. Returns false if it takes the `rewriter`, as
    /// for a type that no register holds or an expansion that ends a block.
    static bool run(const active_plan& plan, const function_ir& ir, function_type type,
                    arena& memory, std::uint32_t first_routine, function_ir& into) {
        if (has_unheld_type(plan, type)) return false;
        patcher work(plan, ir, memory, first_routine);
        if (memory.exhausted() || !work.patch(memory)) return false;
        work.describe(into);
        return true;
    }

private:
    patcher(const active_plan& plan, const function_ir& ir, arena& memory,
            std::uint32_t first_routine)
        : plan_(plan), ir_(ir), first_routine_(first_routine),
          new_indices_(memory.take_uninitialised<std::uint32_t>(ir.size())) {
        const std::size_t room = ir.size() / 2 + 64;
        nodes_.items = memory.take_uninitialised<node>(ir.nodes_.size() + room);
        order_.items = memory.take_uninitialised<std::uint32_t>(ir.size() + room);
        if (ir.has_marks())
            marks_.items = memory.take_uninitialised<builder::mark_run>(ir.marks_.size() + room);
    }

    bool patch(arena scratch) {
        nodes_.size = ir_.nodes_.count();
        __builtin_memcpy(nodes_.items.data(), ir_.nodes_.data(), ir_.nodes_.all().size_bytes());
        for (const builder::mark_run& each : ir_.marks_.all()) marks_.push(each);
        for (std::size_t position = 0;; ++position) {
            for (const std::size_t end = find_work(plan_, ir_, position); position != end;
                 ++position)
                new_indices_[position] = order_.push(ir_.order_[position]);
            if (position == ir_.size()) break;
            if (!expand(ir_.node_at(position), scratch)) return false;
        }
        // Operands are found by these links. A dead node's is never read.
        for (node& each : nodes_.items.first(ir_.nodes_.size()))
            if (each.link < ir_.size()) each.link = new_indices_[each.link];
        return !order_.overflowed;
    }

    void describe(function_ir& into) const {
        into.nodes_.borrow(nodes_.all());
        into.order_.borrow(order_.all());
        into.marks_.borrow(marks_.all());
        into.operands_.borrow(ir_.operands_.all());
        into.slots_.borrow(ir_.slots());
        into.cold_blocks_.borrow(ir_.cold_blocks());
    }

    bool can_expand_alone(const node* at) const {
        if (!is_among(operation_sets::expandable, action_of(at->operation)) ||
            ir_.result_count(at) != 1 || !plan_.tables.layout.is_held(at->type) ||
            at->operand_count > max_node_operands || ir_.access(at) != access_mode::plain)
            return false;
        // An expansion may read a value twice, and an undefined one need not stay the same.
        for (std::size_t i = 0; i != at->operand_count; ++i)
            if (operand_node(ir_, at, i)->operation == operation_id::undefined) return false;
        return true;
    }

    /// A record that stands for one of the function's nodes has that node's number as its mark.
    bool expand(const node* at, arena scratch) {
        if (!can_expand_alone(at)) return false;
        node_list made(plan_.tables.layout, scratch);
        value given[max_node_operands]{};
        for (std::size_t i = 0; i != at->operand_count; ++i) {
            const operand_facts known = facts_of_operand(ir_, at, i);
            made.mark = at->words[i];
            given[i] = known.is_constant ? made.constant(known.type, known.constant)
                                         : made.make(operation_id::argument, known.type);
        }
        made.mark = 0;
        made.push(expander(plan_, made, first_routine_)
                      .lower(action_of(at->operation), at->type, {given[0], given[1], given[2]})
                      .first);
        if (made.has_failed()) return false;
        rewritten expansion;
        made.settle(scratch, expansion);
        return add_expansion(at, expansion, scratch);
    }

    bool add_expansion(const node* at, const rewritten& expansion, arena scratch) {
        const std::span<const record> records = expansion.records;
        const record& result = records[expansion.roots[0]];
        const auto numbers = scratch.take_uninitialised<std::uint32_t>(records.size());
        if (scratch.exhausted() || result.mark != 0 || result.is_further_result() ||
            records.size() > nodes_.items.size() - nodes_.size)
            return false;
        if (ir_.has_marks()) marks_.push({nodes_.size, ir_.mark(at)});
        for (std::size_t i = 0; i != records.size(); ++i) {
            const record& each = records[i];
            if (each.operation == operation_id::label ||
                each.operand_count > node::most_own_operands)
                return false;
            numbers[i] = each.mark != 0 ? each.mark : add_node(each, at->block);
            for (std::size_t k = 0; each.mark == 0 && k != each.operand_count; ++k)
                nodes_[numbers[i]].words[k] = numbers[expansion.operands[each.first_operand + k]];
        }
        new_indices_[at->link] = nodes_[numbers[expansion.roots[0]]].link;
        return true;
    }

    /// It leaves the operands to the caller.
    std::uint32_t add_node(const record& from, std::uint32_t block) {
        const std::uint32_t number = nodes_.size;
        node added{from.operation, from.type, {}, true, from.operand_count, block, 0, {}};
        const std::uint32_t position = from.is_further_result() ? from.first_operand : 0;
        added.link = order_.push(number - position);
        added.set_payload(from.payload);
        nodes_.push(added);
        if (position != 0) builder::make_later_result(&nodes_[number], position);
        return number;
    }

    const active_plan& plan_;
    const function_ir& ir_;
    std::uint32_t first_routine_;
    std::span<std::uint32_t> new_indices_; ///< By the old.
    bounded_list<node> nodes_{};
    bounded_list<std::uint32_t> order_{};
    bounded_list<builder::mark_run> marks_{};
};

} // namespace ctisel::inline v1::detail::legalizing
