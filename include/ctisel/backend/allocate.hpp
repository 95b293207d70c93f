// Register allocation, calls and frames: from selected code to code that can be encoded.
#pragma once

#include <ctisel/backend/allocation.hpp>
#include <ctisel/backend/arena.hpp>
#include <ctisel/backend/convention_tables.hpp>
#include <ctisel/select/instruction_list.hpp>
#include <ctisel/select/sink.hpp>

namespace ctisel {

/// Allocates the registers of `code`, one selected function, and sends the result to `out`: the
/// target's own instructions on physical registers, with a prologue and epilogues.
///
/// The function starts at the first block. Blocks keep their labels and their order; those that
/// cannot be reached are dropped. Calls and returns lose their variadic operands. A frame slot's
/// `value` becomes its offset from the stack pointer.
///
/// On `out_of_memory` nothing has been emitted. The arena is passed by value, so all of it is free
/// again afterwards.
template <class Target, class Code, class Sink>
allocation allocate(const Code& code, const function_info& function, Sink& out, arena memory);

} // namespace ctisel
