// Register allocation, calls and frames, driven by tables that need not come from the DSL.
#pragma once

#include <ctisel/code/instruction_list.hpp>
#include <ctisel/code/sink.hpp>
#include <ctisel/dsl/convention.hpp>
#include <ctisel/model/convention_tables.hpp>
#include <ctisel/regalloc/allocation.hpp>
#include <ctisel/regalloc/leaf.hpp>
#include <ctisel/regalloc/quick/passes.hpp>
#include <ctisel/regalloc/thorough/passes.hpp>
#include <ctisel/support/arena.hpp>
#include <ctisel/support/is_one_of.hpp>
#include <type_traits>

namespace ctisel::inline v1 {
namespace detail::regalloc {

/// By the quick allocator, or else the thorough one.
template <class Allocator, class Machine, class Code, class Sink>
allocation allocate_any(const Machine& machine, const Code& code, const function_info& info,
                        Sink& out, arena& memory) {
    if (memory.exhausted()) return {allocation_error::out_of_memory};
    if (!Machine::may_overflow && info.callees != nullptr && !info.callees->overflows.empty())
        return {.error = allocation_error::missing_recipe,
                .missing = {.register_class = absent, .unit = absent}};
    if (!Machine::may_keep_frame_pointer || machine.convention.frame_pointer == absent) {
        if (info.keeps_frame_pointer)
            return {.error = allocation_error::missing_recipe,
                    .missing = {recipe_kind::set_frame_pointer}};
    }
    if constexpr (std::is_same_v<Allocator, allocator::quick>) {
        return quick::allocate(machine, code, info, out, memory);
    } else {
        return thorough::allocate(machine, code, info, out, memory);
    }
}

template <class Allocator, class Machine, class Code, class Sink>
allocation allocate_by(const Machine& machine, const Code& code, const function_info& info,
                       Sink& out, arena& memory) {
    if constexpr (is_one_of<Allocator, allocator::leaf, allocator::automatic>) {
        if (leaf_allocator(machine, code, info).run(out, memory)) return {.label_count = 1};
    }
    if constexpr (std::is_same_v<Allocator, allocator::leaf>) {
        return {allocation_error::unsupported_code};
    } else {
        return allocate_any<Allocator>(machine, code, info, out, memory);
    }
}

template <class Allocator, class Machine, class Code, class Sink>
allocation allocate_for(const Machine& machine, const Code& code, const function_info& info,
                        Sink& out, arena& memory) {
    allocation result = allocate_by<Allocator>(machine, code, info, out, memory);
    if constexpr (requires { out.overflowed(); }) {
        if (result && out.overflowed()) result.error = allocation_error::sink_overflow;
    }
    return result;
}

} // namespace detail::regalloc

/// Allocates the registers of `code`, one selected function in an instruction list, and sends the
/// result to `out`: the target's own instructions on physical registers, with a prologue and
/// epilogues.
///
/// The function starts at the first block. Blocks keep their labels and their order; those that
/// cannot be reached are dropped. Calls and returns lose their variadic operands. A frame slot's
/// `value` becomes its offset from the stack pointer.
///
/// Only `missing_recipe`, `unsafe_move` and `sink_overflow` can arise after something has been
/// emitted. The arena is passed by value, so all of it is free again afterwards.
template <class Allocator = allocator::automatic, class Code, class Sink>
    requires detail::allocator_part<Allocator> && block_sink<Sink> && variadic_sink<Sink>
allocation allocate(const machine_tables& machine, const convention_tables& convention,
                    const Code& code, const function_info& function, Sink& out, arena memory) {
    namespace passes = detail::regalloc;
    return passes::allocate_for<Allocator>(passes::runtime_machine(machine, convention, memory),
                                           code, function, out, memory);
}

} // namespace ctisel::inline v1
