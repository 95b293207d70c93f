// Register allocation, calls and frames, driven by tables that need not come from the DSL.
#pragma once

#include <ctisel/code/instruction_list.hpp>
#include <ctisel/code/sink.hpp>
#include <ctisel/model/convention_tables.hpp>
#include <ctisel/regalloc/allocation.hpp>
#include <ctisel/regalloc/choice.hpp>
#include <ctisel/support/arena.hpp>

namespace ctisel::inline v1 {

/// Allocates the registers of `code`, one selected function in an instruction list, and sends the
/// result to `out`: the target's own instructions on physical registers, with a prologue and
/// epilogues.
///
/// The function starts at the first block. Blocks keep their labels and their order; those that
/// cannot be reached are dropped. Calls and returns lose their variadic operands. A frame slot's
/// `value` becomes its offset from the stack pointer.
///
/// Only `missing_recipe` and `sink_overflow` can arise after something has been emitted. The arena
/// is passed by value, so all of it is free again afterwards.
template <class Allocator = allocator::thorough, class Code, class Sink>
    requires detail::regalloc::is_allocator<Allocator> && block_sink<Sink> && variadic_sink<Sink>
allocation allocate(const machine_tables& machine, const convention_tables& convention,
                    const Code& code, const function_info& function, Sink& out, arena memory) {
    namespace passes = detail::regalloc;
    return passes::allocate_for<Allocator>(passes::given_machine(machine, convention, memory), code,
                                           function, out, memory);
}

} // namespace ctisel::inline v1
