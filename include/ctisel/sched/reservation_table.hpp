// A reservation table: how many units of each resource are taken in each of the coming cycles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/sched/processor_model.hpp>
#include <ctisel/support/arena.hpp>
#include <span>

namespace ctisel::inline v1::detail {

/// The rows form a ring, with one for each cycle. A row is reused, and so forgotten, when a
/// reservation is made `horizon` cycles after it.
class reservation_table {
public:
    /// `horizon` is a power of two.
    reservation_table(const processor_model& processor, std::size_t horizon, arena& memory)
        : resources_(processor.resources), cycles_(memory.take<std::uint64_t>(horizon)),
          taken_(memory.take<std::uint16_t>(horizon * resources_.size())) {}

    bool fits(const instruction_timing& timing, std::uint64_t start) const {
        for (const resource_use& use : timing.resources)
            for (std::uint64_t cycle = start + use.acquire; cycle < start + end_of(use); ++cycle)
                if (cycles_[row_of(cycle)] == cycle &&
                    taken_[cell_of(cycle, use.resource)] >= resources_[use.resource].units)
                    return false;
        return true;
    }

    void reserve(const instruction_timing& timing, std::uint64_t start) {
        for (const resource_use& use : timing.resources) {
            for (std::uint64_t cycle = start + use.acquire; cycle < start + end_of(use); ++cycle) {
                if (cycles_[row_of(cycle)] != cycle) {
                    cycles_[row_of(cycle)] = cycle;
                    for (std::size_t i = 0; i < resources_.size(); ++i)
                        taken_[cell_of(cycle, i)] = 0;
                }
                ++taken_[cell_of(cycle, use.resource)];
            }
        }
    }

private:
    std::size_t end_of(const resource_use& use) const {
        return use.release < cycles_.size() / 2 ? use.release : cycles_.size() / 2;
    }
    std::size_t row_of(std::uint64_t cycle) const {
        return static_cast<std::size_t>(cycle) & (cycles_.size() - 1);
    }
    std::size_t cell_of(std::uint64_t cycle, std::size_t resource) const {
        return row_of(cycle) * resources_.size() + resource;
    }

    std::span<const processor_resource> resources_;
    std::span<std::uint64_t> cycles_; ///< The cycle that each row describes.
    std::span<std::uint16_t> taken_;
};

/// Hands out a processor's issue slots in order.
struct issue_slots {
    unsigned width;
    std::uint64_t cycle = 0;
    unsigned used = 0;

    /// The first cycle with room. An instruction that is wider than the processor starts a new
    /// cycle.
    std::uint64_t first_for(unsigned micro_ops) const {
        return used != 0 && used + micro_ops > width ? cycle + 1 : cycle;
    }
    void take(std::uint64_t at, unsigned micro_ops) {
        used = (at == cycle ? used : 0) + micro_ops;
        cycle = at + used / width;
        used %= width;
    }
};

} // namespace ctisel::inline v1::detail
