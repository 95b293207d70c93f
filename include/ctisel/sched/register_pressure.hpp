// Register pressure: counts the live values as a block's instructions are placed one by one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/sched/defs_and_uses.hpp>
#include <ctisel/support/arena.hpp>
#include <span>

namespace ctisel::inline v1::detail {

/// A value counts from its definition, or from the start of a block that reads it, until its last
/// use in the function's layout. Classes that share registers draw on one pool.
class register_pressure {
public:
    register_pressure(const machine_tables& machine, register_set reserved,
                      std::uint32_t register_count, arena& memory)
        : classes_(machine.classes), values_(memory.take<value>(register_count)),
          pool_of_class_(memory.take<std::uint8_t>(classes_.size())),
          pools_(memory.take<pool>(classes_.size())) {
        if (memory.exhausted()) return;
        std::size_t count = 0;
        for (std::size_t id = 0; id < classes_.size(); ++id) {
            register_set units;
            for (const unsigned first : classes_[id].units)
                units |= units_of(machine, first, static_cast<std::uint8_t>(id));
            std::size_t found = 0;
            while (found < count && (pools_[found].units & units).empty()) ++found;
            if (found == count) ++count;
            pools_[found].units |= units;
            pools_[found].limit = (pools_[found].units - machine.reserved - reserved).size();
            pool_of_class_[id] = static_cast<std::uint8_t>(found);
        }
        pools_ = pools_.first(count);
    }

    /// Call this first, for every instruction of the function.
    void count_uses(std::span<const operand> operands) {
        for (const operand& each : operands) {
            if (!is_virtual(each)) continue;
            value& named = values_[each.id];
            if (!each.is_output) ++named.uses_left;
            if (each.is_output || named.size == 0) {
                named.pool = pool_of_class_[each.register_class];
                named.size = classes_[each.register_class].span;
            }
        }
    }

    void start_block() {
        ++block_;
        for (pool& each : pools_) each.live = 0;
    }

    /// Call this for each instruction of a block before any of them is taken.
    void find_live_ins(opcode code, std::span<const operand> operands) {
        for (const operand& each : operands) {
            if (!is_virtual(each) || (code == opcode::phi && !each.is_output)) continue;
            value& named = values_[each.id];
            if (named.seen_in != block_ && !each.is_output) pools_[named.pool].live += named.size;
            named.seen_in = block_;
        }
    }

    /// A phi reads its inputs at the end of other blocks, so they are never used up.
    void take(opcode code, std::span<const operand> operands) {
        for (const operand& each : operands) {
            if (!is_virtual(each)) continue;
            value& named = values_[each.id];
            if (each.is_output) {
                if (named.uses_left != 0) pools_[named.pool].live += named.size;
            } else if (code != opcode::phi && --named.uses_left == 0) {
                pools_[named.pool].live -= named.size;
            }
        }
    }

    /// Undoes the latest `take`, which must not have been of a phi.
    void undo(std::span<const operand> operands) {
        for (std::size_t i = operands.size(); i-- > 0;) {
            if (!is_virtual(operands[i])) continue;
            value& named = values_[operands[i].id];
            if (operands[i].is_output) {
                if (named.uses_left != 0) pools_[named.pool].live -= named.size;
            } else if (named.uses_left++ == 0) {
                pools_[named.pool].live += named.size;
            }
        }
    }

    /// By how many registers the pools are exceeded, if `margin` of each are kept free.
    int excess(int margin = 0) const {
        int sum = 0;
        for (const pool& each : pools_)
            if (each.live + margin > each.limit) sum += each.live + margin - each.limit;
        return sum;
    }

private:
    struct value {
        std::uint32_t uses_left;
        std::uint32_t seen_in;
        std::uint8_t pool;
        std::uint8_t size;
    };
    struct pool {
        register_set units;
        int limit;
        int live;
    };

    std::span<const register_class_traits> classes_;
    std::span<value> values_;
    std::span<std::uint8_t> pool_of_class_;
    std::span<pool> pools_;
    std::uint32_t block_ = 0;
};

} // namespace ctisel::inline v1::detail
