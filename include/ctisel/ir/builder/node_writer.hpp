// Copies a draft's needed nodes into the finished IR.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ir/builder/function_ir.hpp>

namespace ctisel::inline v1::detail::builder {

template <class Storage>
class node_writer {
public:
    constexpr node_writer(draft<Storage>& from, basic_function_ir<Storage>& to) : f(from), ir(to) {}

    /// For a function that has no label.
    [[gnu::always_inline]] constexpr void write_only_block() {
        if (!f.blocks[entry_block].has_ended) return void(f.fail(build_error::falls_off_the_end));
        const index_range all = f.blocks[entry_block].nodes;
        for (std::uint32_t at = all.end; at-- != all.first;) {
            if (!f.nodes[at].has(node::is_needed)) continue;
            for (const std::uint32_t each : f.operands_of(f.nodes[at]))
                f.nodes[each].flags |= node::is_needed;
        }
        for (std::uint32_t at = all.first; at != all.end; ++at)
            if (f.nodes[at].has(node::is_needed)) write(f.nodes[at]);
    }

protected:
    draft<Storage>& f;
    basic_function_ir<Storage>& ir;

    constexpr dag_value written(std::uint32_t number) const {
        return dag_value{f.nodes[number].link};
    }

    [[gnu::always_inline]] constexpr void write(node& it) {
        if (it.operation == further_result) return;
        note(it, it.operand_count == 0 ? ir.leaf(it.operation, it.type, it.payload)
                                       : write_operation(it.operation, it));
        if (it.has(node::has_more_results)) [[unlikely]]
            write_further_results(&it);
    }

    [[gnu::always_inline]] constexpr dag_value write_operation(operation_id operation,
                                                               const node& like) {
        const std::uint32_t* const operands = f.operands.data() + like.payload;
        return ir.add(
            operation, like.type, like.operand_count,
            [&](std::size_t i) { return written(operands[i]); }, like.access);
    }

    [[gnu::always_inline]] constexpr void note(node& it, dag_value made) {
        it.link = static_cast<std::uint32_t>(made);
        if (f.has_marks) [[unlikely]]
            mark_latest(it.mark);
    }
    /// For every node of the IR that has no mark yet.
    [[gnu::noinline]] constexpr void mark_latest(std::uint32_t mark) {
        while (ir.marks_.size() < ir.size()) ir.marks_.try_push(mark);
    }
    constexpr void note_cold(std::uint32_t label) { ir.cold_blocks_.try_push(label); }

private:
    [[gnu::noinline]] constexpr void write_further_results(node* it) {
        while (it->has(node::has_more_results)) {
            ++it;
            note(*it, ir.add_result(it->type));
        }
    }
};

} // namespace ctisel::inline v1::detail::builder
