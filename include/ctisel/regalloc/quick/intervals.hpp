// Builds live intervals from the uses, definitions and edges that the first pass meets as it goes
// backwards.
//
// A value's interval runs from its definition to its last use, and on to the end of each loop that
// contains that use but not the definition. No dataflow analysis is needed: definitions come before
// their uses, so control can return to a use only along the back edge of such a loop.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/quick/function.hpp>
#include <utility>

namespace ctisel::inline v1::detail::regalloc::quick {

template <class Machine, class Code>
class interval_builder {
    static constexpr bool checks = !declared_code<Code>;

public:
    explicit interval_builder(function<Machine>& f) : values(f.values), f_(f) {}

    value* values;
    std::uint32_t open_block = 0;
    std::uint32_t next_call = none; ///< Its position.

    bool add_edge(std::uint32_t label) {
        using allocation_error::malformed_control_flow, allocation_error::unsupported_code;
        if (!has_blocks<Code>)
            return f_.fail(label == 0 ? unsupported_code : malformed_control_flow);
        const std::uint32_t id = label < f_.result.label_count ? f_.block_of_label[label] : none;
        if (id == none) return f_.fail(malformed_control_flow);
        if (id == 0) return f_.fail(unsupported_code);
        block& target = f_.blocks[id];
        ++target.edge_count;
        if (id <= open_block) target.last_in_loop = larger(target.last_in_loop, open_block);
        return true;
    }

    /// A loop is the stretch from a header to its last back edge, widened until loops nest.
    void close_loop(block& header) {
        for (std::uint32_t id = open_block + 1; id <= header.last_in_loop; ++id) {
            f_.blocks[id].enclosing = open_block;
            id = larger(id, f_.blocks[id].last_in_loop);
            header.last_in_loop = larger(header.last_in_loop, id);
        }
    }

    /// The pass meets the last use first. That follows no pattern, so there is no branch on it.
    [[gnu::always_inline]] void extend_to(value& it, std::uint32_t position) {
        if (checks) undefined_ += it.end == 0 ? 1 : 0;
        it.end = larger(it.end, position);
        if (has_blocks<Code>) it.last_block = larger(it.last_block, open_block);
    }

    /// Returns the position of the use after this one.
    [[gnu::always_inline]] std::uint32_t note_use(value& it, std::uint32_t position) {
        extend_to(it, position);
        return std::exchange(it.next_use, position);
    }

    [[gnu::always_inline]] void note_definition(const operand& output, std::uint32_t position) {
        value& it = values[output.id];
        it.definition = position;
        if (checks) undefined_ -= it.end != 0 ? 1 : 0;
        if (has_blocks<Code> && it.last_block > open_block) {
            const std::uint32_t last = end_of_loops_around(it.last_block);
            if (last != 0) it.end = f_.blocks[last].exit();
        }
        it.own_slot = location();
        if (Machine::may_call) it.crosses_call |= it.end > next_call;
        it.register_class = output.register_class;
    }

    /// At the end, fails if some value is used and never defined.
    bool check_definitions() {
        if (!checks || undefined_ == 0) return true;
        // Blames its last use.
        for (const value& each : array_ref(f_.values, f_.info.register_count)) {
            if (each.definition != 0 || each.end == 0) continue;
            const block& user = f_.blocks[each.last_block];
            f_.current = user.instructions.first +
                         larger(smaller(each.end, user.exit() - 1), user.start + 1) - user.start -
                         1;
        }
        return f_.fail(allocation_error::not_ssa);
    }

private:
    /// The last block of the outermost loop around a block, among the loops that the pass has
    /// closed. The path to that loop's header is shortened on the way, as in union-find.
    std::uint32_t end_of_loops_around(std::uint32_t id) {
        while (f_.blocks[id].enclosing != none) {
            std::uint32_t& outer = f_.blocks[id].enclosing;
            if (f_.blocks[outer].enclosing != none) outer = f_.blocks[outer].enclosing;
            id = outer;
        }
        return f_.blocks[id].last_in_loop;
    }

    function<Machine>& f_;
    std::uint32_t undefined_ = 0;
};

} // namespace ctisel::inline v1::detail::regalloc::quick
