// An indirect jump cannot send each edge through a stub of its own, since the address was fixed
// beforehand. So all indirect jumps leave the machine in one agreed state, and each destination has
// one stub, its landing, that starts from that state. A label's address is that of its landing.
//
// In the agreed state a live value is in its spill slot, and the input of a phi is in a channel: a
// register, or else a place among the outgoing arguments. Phis with equal inputs share a channel.
// So a threaded interpreter keeps each of its variables in one register, and its landings are
// empty.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/thorough/function.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class Machine>
class channel_assigner {
    using unit_set = typename Machine::unit_set;

public:
    explicit channel_assigner(function_on<Machine>& f) : f_(f) {}

    /// Chooses the landings, and gives each of their phis a channel in its `operand_links`.
    [[gnu::always_inline]] bool run() {
        bool has_any = false;
        for (const std::uint32_t id : f_.order) {
            const instruction& last = f_.instructions[f_.blocks[id].instructions.end - 1];
            if (!f_.is_indirect(last)) continue;
            has_any = true;
            leave_room_for(last);
        }
        if (!has_any) return true;
        f_.channels.items = f_.memory.template take_uninitialised<channel>(f_.instructions.size());
        if (!f_.has_memory()) return false;

        for (std::uint32_t id = 0; id < f_.edges.size(); ++id) {
            const edge& each = f_.edges[id];
            block& target = f_.blocks[each.to];
            if (target.landing != none || !f_.is_indirect(each) ||
                !f_.blocks[each.from].is_reachable())
                continue;
            target.landing = id;
            for (const instruction& phi :
                 f_.instructions.subspan(target.instructions.first, target.phi_count))
                assign(phi);
        }
        f_.max_operands += f_.channels.size; // One parallel move may fill them all.
        return true;
    }

private:
    /// Only so many channels are offered for sharing, which keeps the time linear.
    static constexpr std::uint32_t most_shared = 64;

    /// No channel may take the last registers that the jump's own operands could have.
    void leave_room_for(const instruction& jump) {
        unit_set own;
        for (const operand& each : jump.operands()) {
            if (!is_virtual(each)) continue;
            const auto& of = f_.machine.classes[each.register_class];
            const unit_set free = of.allocatable - own.overlapped_by(of.span);
            if (!free.empty())
                own |= unit_set::of(free.avoiding(f_.machine.must_save).first(), of.span);
        }
        f_.fixed_registers |= own;
    }

    static bool have_same_inputs(const instruction& one, const instruction& other) {
        bool are_same = one.operand_count == other.operand_count &&
                        one.first->register_class == other.first->register_class;
        for (std::uint32_t i = 1; are_same && i < one.operand_count; ++i)
            are_same =
                one.first[i].kind == other.first[i].kind && one.first[i].id == other.first[i].id;
        return are_same;
    }

    [[gnu::always_inline]] void assign(const instruction& phi) {
        value& result = f_.values[phi.first->id];
        if (result.end == result.definition) return;
        const std::uint32_t offered = smaller(f_.channels.size, most_shared);
        std::uint32_t id = 0;
        while (id < offered && !have_same_inputs(*f_.channels[id].phi, phi)) ++id;
        if (id == offered) id = f_.channels.push({&phi, take_place(result)});
        f_.operand_links[phi.first_operand] = id;
        if (const location place = f_.channels[id].place; place.is_register())
            result.preferred = place.unit();
    }

    [[gnu::always_inline]] location take_place(const value& it) {
        const auto& of = f_.class_of(it);
        const unit_set free = of.allocatable - f_.channel_registers - f_.fixed_registers;
        if (of.span == 1 && !free.empty()) {
            const register_unit unit =
                (f_.frame.makes_calls ? free.preferring(f_.machine.survives_calls)
                                      : free.avoiding(f_.machine.must_save))
                    .first();
            f_.channel_registers |= unit_set::of(unit);
            return location::of(unit);
        }
        const std::uint32_t offset = round_up(stack_bytes_, of.bytes);
        stack_bytes_ = smaller(offset + of.bytes, max_frame_bytes + 1);
        f_.frame.outgoing_bytes = larger(f_.frame.outgoing_bytes, stack_bytes_);
        return {location::outgoing, offset};
    }

    function_on<Machine>& f_;
    std::uint32_t stack_bytes_ = 0;
};

/// The label that stands for a block's address. If no indirect jump leads there, any label will do.
inline std::uint32_t address_label(const function& f, std::uint32_t label) {
    const block& target = f.blocks[f.bucket_of(label)];
    if (target.landing != none && f.edges[target.landing].stub_label != none)
        return f.edges[target.landing].stub_label;
    return target.is_reachable() ? target.label : f.blocks[1].label;
}

} // namespace ctisel::inline v1::detail::regalloc::thorough
