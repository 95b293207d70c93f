// What `compile` can be told.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code/arena_list.hpp>
#include <ctisel/compile/compile_error.hpp>
#include <ctisel/regalloc/allocation.hpp>
#include <ctisel/sched/scheduling.hpp>
#include <ctisel/select/selection.hpp>
#include <span>
#include <string_view>

namespace ctisel::inline v1 {

class selection_cache;

enum class allocation_effort : std::uint8_t {
    by_objective, ///< The quick allocator for speed, and the thorough one for size.
    quick,
    thorough,
};

/// A processor to select and schedule for: see `tuning_for`.
struct tuning {
    processor_model model;
    std::span<const std::uint16_t> rule_cycles;
    /// Through this pointer, only a program that has a tuning carries the scheduler.
    scheduled (*schedule)(const machine_tables&, const processor_model&, arena_list&,
                          const schedule_options&, arena&);
};

/// Each name may have only letters, digits, `_`, `.` and `$`.
struct assembly_names {
    /// Functions that share a file need a prefix each.
    std::string_view label_prefix = ".L";
    /// By number. A library routine has its own name, and any other symbol is printed as `sym7`.
    std::span<const std::string_view> symbols{};
};

/// Learns where `compile` is, so that a program can time its stages.
class stage_observer {
public:
    /// Encoding counts as allocation, since the two run together. The last stage is `none`.
    virtual void begin(compile_stage stage) = 0;

protected:
    ~stage_observer() = default;
};

struct compile_options {
    objective goal = objective::speed;
    /// Features to use besides those that the target enables.
    feature_set features{};
    allocation_effort effort = allocation_effort::by_objective;
    const tuning* processor = nullptr;
    /// Lets the scheduler move loads past each other, even volatile and trapping ones.
    bool reorders_loads = false;
    /// It is used only with the part `matcher::fast`.
    selection_cache* cache = nullptr;

    // These are as in `function_info`. An IR that has `slots()` gives its own.
    std::span<const frame_slot_shape> slots{};
    register_set reserved{};
    const convention_tables* callees = nullptr;
    bool keeps_frame_pointer = false;

    /// Where the bytes go. If this is empty, they go in the arena.
    std::span<std::byte> code{};
    /// Spares the part `with_printer` its work for this function.
    bool omits_assembly = false;
    assembly_names names{};
    stage_observer* observer = nullptr;
};

} // namespace ctisel::inline v1
