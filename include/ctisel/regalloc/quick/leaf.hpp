// A short cut for the commonest small function: one block that calls nothing, and whose values all
// fit where they arise. The quick allocator's passes try it, without their code for edges, calls,
// fixed registers and frames. The result stands only if it has no copy, spill or saved register, so
// the thorough allocator would have nothing to improve.
#pragma once

#include <ctisel/regalloc/quick/passes.hpp>

namespace ctisel::inline v1::detail::regalloc::quick {

/// The passes refuse any instruction that needs what this takes away.
template <class Machine>
struct leaf_machine : Machine {
    static constexpr bool may_call = false;
    static constexpr bool may_constrain = false;
    static constexpr bool may_commute_ties = false;
    static constexpr bool may_use_slots = false;
    static constexpr bool may_overflow = false;
    static constexpr bool may_move = false;
    static constexpr bool may_tail_call = false;
    static constexpr bool may_count_named = false;
    static constexpr bool may_pin = false;
    static constexpr bool may_keep_frame_pointer = false;
};

/// Returns false, and has emitted nothing, if the function is of any other kind.
template <class Machine, class Code, class Sink>
bool try_leaf(const Machine& machine, const Code& code, const function_info& info, Sink& out,
              arena memory) {
    const code_view view(code);
    if (view.block_count() != 1 || view.label_of(0) != 0 || view.instructions_of(0).first != 0 ||
        !info.slots.empty() || info.keeps_frame_pointer)
        return false;
    const straight_view<Code> straight{code};
    function<leaf_machine<Machine>> f({machine}, info, memory);
    if (!block_finder(f, straight).run() || !use_finder(f, straight).run() ||
        !f.place_parameters() || f.frame.parameter_bytes != 0 || f.frame.clobbers_link ||
        !assign_registers(f, straight) || !(f.written & f.machine.must_save).empty())
        return false;
    writer(f, straight, out).write_function();
    return true;
}

} // namespace ctisel::inline v1::detail::regalloc::quick
