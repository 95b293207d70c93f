// Writes the allocated blocks in their original order, and finds places for the edits on edges.
//
// The edits of a plain jump go just before it. Any other edge with edits gets a block of its own,
// a stub, which goes where control does not fall through: if possible just before its target.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/recipe_writer.hpp>
#include <ctisel/regalloc/thorough/function.hpp>
#include <ctisel/regalloc/thorough/indirect_jumps.hpp>
#include <ctisel/regalloc/thorough/live_state.hpp>
#include <type_traits>
#include <utility>

namespace ctisel::inline v1::detail::regalloc::thorough {

template <class Machine, class Sink>
class writer {
public:
    writer(function_on<Machine>& f, Sink& out) : f_(f), out_(f, out), live_(f) {}

    void write_function() {
        if constexpr (Machine::may_move_lossily) {
            if (f_.machine.moves_lossily && !live_.run()) return;
        }
        if (!f_.machine.convention.opposites.empty()) invert_branches();
        label_stubs();
        // The prologue belongs to the first block, unless something jumps there.
        const bool is_entry_reentered = f_.blocks[1].incoming_count > 1;
        out_.begin_block(is_entry_reentered ? f_.result.label_count++ : f_.blocks[1].label);
        keep_alive(&live_finder::before_blocks, 0);
        out_.write_prologue();
        write_body(f_.blocks[0]);
        if (is_entry_reentered) open_block(f_.blocks[1]);
        out_.pending_jump = none;
        write_body(f_.blocks[1]);
        for (const block& each : f_.blocks.subspan(2)) {
            if (!each.is_reachable()) continue;
            open_block(each);
            write_body(each);
        }
        write_waiting_stubs(static_cast<std::uint32_t>(f_.edges.size()), nullptr);
        out_.flush_jump();
    }

private:
    using live_finder = live_state_finder<Machine>;
    struct no_live_finder {
        explicit no_live_finder(const function& /*f*/) {}
    };

    /// Tells the recipes what is live at one of the places that the finder lists.
    [[gnu::always_inline]] void
    keep_alive([[maybe_unused]] array_ref<machine_state> live_finder::* places,
               [[maybe_unused]] std::ptrdiff_t which) {
        if constexpr (Machine::may_move_lossily) {
            if (f_.machine.moves_lossily)
                out_.live = (live_.*places)[static_cast<std::size_t>(which)];
        }
    }

    bool is_jump(const edge& it) const {
        return f_.instructions[it.instruction].kind == instruction_kind::jump;
    }

    bool has_edits(const edge& it) const {
        bool found = false;
        for (const edit& move : slice(f_.edits.items, it.edits)) found |= is_needed(move);
        return found && !it.is_hoisted;
    }

    /// Where a block ends in a branch and a jump, this inverts the branch if that saves a jump or a
    /// stub.
    void invert_branches() {
        std::uint32_t following = none;
        for (auto id = static_cast<std::uint32_t>(f_.blocks.size()); --id > 0;) {
            const block& it = f_.blocks[id];
            if (!it.is_reachable()) continue;
            const std::uint32_t next = std::exchange(following, id);
            if (it.edges.size() < 2) continue;
            const edge& jumped = f_.edges[it.edges.end - 1];
            edge& branched = f_.edges[it.edges.end - 2];
            const bool has_one_label =
                it.edges.size() == 2 ||
                f_.edges[it.edges.end - 3].instruction != branched.instruction;
            branched.is_inverted = is_jump(jumped) && has_one_label &&
                                   branched.instruction + 1 == jumped.instruction &&
                                   jumped.to != next && !has_edits(jumped) &&
                                   (branched.to == next || has_edits(branched)) &&
                                   has_opposite(f_.instructions[branched.instruction]);
        }
    }

    void label_stubs() {
        for (edge& each : f_.edges) {
            if (each.edits.size() == 0 || each.is_inverted || is_jump(each)) continue;
            if (has_edits(each)) each.stub_label = f_.result.label_count++;
        }
    }

    void open_block(const block& it) {
        const bool falls_in = out_.pending_jump == it.label;
        edge* leading = leading_stub(it, falls_in);
        if (!falls_in || leading != nullptr) write_waiting_stubs(it.edges.first, leading);
        if (leading != nullptr) write_stub(*leading);
        out_.begin_block(it.label);
    }

    /// Picks the stub that goes just before a block and falls into it. On a back edge that saves a
    /// jump in each iteration, which is worth a jump on the way into the loop.
    edge* leading_stub(const block& it, bool falls_in) const {
        edge* best = nullptr;
        for (std::uint32_t e = it.first_incoming; e != none; e = f_.edges[e].next_incoming) {
            edge& each = f_.edges[e];
            if (each.stub_label == none || each.has_written_stub) continue;
            if (falls_in && !(each.is_back && each.weight > it.frequency / 8)) continue;
            if (best == nullptr || each.weight > best->weight) best = &each;
        }
        return best;
    }

    void write_waiting_stubs(std::uint32_t edges_end, const edge* except) {
        for (; next_stub_ < edges_end; ++next_stub_) {
            edge& each = f_.edges[next_stub_];
            if (each.stub_label != none && !each.has_written_stub && &each != except)
                write_stub(each);
        }
    }

    void write_stub(edge& it) {
        it.has_written_stub = true;
        out_.begin_block(it.stub_label);
        jump_along(it);
    }

    void write_edits(index_range edits) {
        for (const edit& each : slice(f_.edits.items, edits)) write(each);
    }

    void jump_along(const edge& it) {
        if (!it.is_hoisted) write_edits(it.edits);
        out_.pending_jump = f_.blocks[it.to].label;
    }

    void write_hoisted_edits(const instruction& branch, std::uint32_t& next_edge,
                             std::uint32_t end) {
        for (; next_edge < end && &f_.instructions[f_.edges[next_edge].instruction] == &branch;
             ++next_edge)
            if (f_.edges[next_edge].is_hoisted) write_edits(f_.edges[next_edge].edits);
    }

    void write_body(const block& it) {
        std::uint32_t next_edit = it.first_edit;
        std::uint32_t next_edge = it.edges.first;
        for (const instruction& each : slice(f_.instructions, it.instructions)) {
            if (each.kind == instruction_kind::constant) continue;
            if (!each.falls_into_next()) out_.comes_from(each.source);
            for (; next_edit < each.edits_end; ++next_edit) write(f_.edits[next_edit]);
            if (each.kind == instruction_kind::jump) return jump_along(f_.edges[it.edges.end - 1]);
            if (f_.info.favours_size) write_hoisted_edits(each, next_edge, it.edges.end);
            if (each.has(is_terminator) && it.edges.size() >= 2) {
                const edge& branched = f_.edges[it.edges.end - 2];
                if (branched.is_inverted && &each == &f_.instructions[branched.instruction]) {
                    write_opposite(each, f_.blocks[f_.edges[it.edges.end - 1].to].label);
                    return jump_along(branched);
                }
            }
            if (f_.is_indirect(each)) write_edits(it.exit_edits);
            keep_alive(&live_finder::before_instructions, &each - f_.instructions.data());
            if (is_return(each.properties)) {
                if (jumps_to_shared_epilogue(each)) return;
                if (!out_.write_epilogue(each.code)) continue;
            }
            if (Machine::may_move_halves && f_.machine.tables[each.code].moves_halves) {
                move_halves(each, static_cast<std::uint32_t>(&each - f_.instructions.data()));
            } else if (!is_generic(each.code)) {
                write(each);
            }
            keep_alive(&live_finder::after_instructions, &each - f_.instructions.data());
            store_results(each);
        }
    }

    /// The first plain return gets a label, and the later ones jump there.
    bool jumps_to_shared_epilogue(const instruction& exit) {
        const instruction_traits& traits = f_.machine.tables[exit.code];
        if (!f_.info.favours_size || f_.result.frame_bytes == 0 || traits.is_call ||
            traits.falls_through || traits.operand_count != 0)
            return false;
        if (exit.code == shared_exit_) {
            out_.pending_jump = shared_epilogue_;
            return true;
        }
        if (shared_epilogue_ != none) return false;
        std::uint32_t returns = 0;
        for (const block& each : f_.blocks)
            returns += each.returns && each.is_reachable() ? 1U : 0U;
        if (returns < 2) return false;
        shared_exit_ = exit.code;
        shared_epilogue_ = f_.result.label_count++;
        out_.begin_block(shared_epilogue_);
        return false;
    }

    /// A half that is already where it should be takes no copy.
    void move_halves(const instruction& it, [[maybe_unused]] std::uint32_t at) {
        const bool joins = it.first[2].is_register();
        const auto& halves = f_.machine.classes[it.first[joins ? 1 : 0].register_class];
        if constexpr (Machine::may_move_lossily) {
            if (f_.machine.moves_lossily) out_.live |= live_.after_instructions[at];
        }
        const auto copy = [&](std::uint32_t to, std::uint32_t from) {
            if (to != from)
                out_.move(location::of(static_cast<register_unit>(to)),
                          location::of(static_cast<register_unit>(from)), halves.move_class);
        };
        const std::uint32_t to = rewritten(it, 0).id;
        copy(to,
             rewritten(it, 1).id + (!joins && it.first[2].value != 0 ? unsigned{halves.span} : 0U));
        if (joins) copy(to + halves.span, rewritten(it, 2).id);
    }

    void store_results(const instruction& it) {
        const std::uint32_t count =
            it.kind >= instruction_kind::register_call ? it.operand_count : (it.has_result ? 1 : 0);
        for (std::uint32_t i = 0; i < count; ++i) {
            if (!it.first[i].is_output || !is_virtual(it.first[i])) continue;
            const value& result = f_.values[it.first[i].id];
            const register_unit unit = f_.operand_units[it.first_operand + i];
            if (result.stored_at_definition && unit != absent)
                out_.move(result.spill_slot, location::of(unit), f_.class_of(result).move_class);
        }
    }

    void write(const instruction& it) {
        if (it.has(has_slot | is_terminator | uses_address) ||
            it.kind >= instruction_kind::register_call)
            return out_.emit_any(it.code, it.operands(), it.has(has_slot),
                                 [&](std::uint32_t i) { return rewritten(it, i); });
        const operand* given = it.first;
        const register_unit* units = f_.operand_units.data() + it.first_operand;
        const std::uint32_t count = it.operand_count;
        out_.emit(it.code, count, [&](operand* to) {
            for (std::uint32_t i = 0; i < count; ++i) {
                to[i] = given[i];
                if (!is_virtual(given[i])) continue;
                to[i].kind = operand_kind::physical_register;
                to[i].id = units[i];
            }
        });
    }

    /// Whether `write_opposite` can deal with a branch.
    bool has_opposite(const instruction& it) {
        return it.operand_count <= max_recipe_operands && prepare_opposite(it, 0) != opcode::phi;
    }

    /// Writes the branch that goes to `label` just when `it` is not taken.
    void write_opposite(const instruction& it, std::uint32_t label) {
        const opcode code = prepare_opposite(it, label);
        out_.emit_with_slots(code, it.operand_count);
    }

    bool is_needed(const edit& it) const {
        return it.spilled == none || !f_.values[it.spilled].stored_at_definition;
    }

    void write(const edit& it) {
        if (!is_needed(it)) return;
        if (it.from.kind() == location::constant) {
            const instruction& source = f_.instructions[it.from.index()];
            f_.operand_units[source.first_operand] = it.to.unit();
            if (source.code != opcode::implicit_def) write(source);
        } else {
            keep_alive(&live_finder::after_edits, &it - f_.edits.items.data());
            out_.move(it.to, it.from, it.move_class, it.displacement);
        }
    }

    std::uint32_t opposite_of(std::uint32_t number, bool is_form) const {
        for (const opposite_branches& each : f_.machine.convention.opposites) {
            if (each.are_forms == is_form && (each.one == number || each.other == number))
                return each.one == number ? each.other : each.one;
        }
        return none;
    }

    /// Puts the operands in the buffer. Returns the opcode, or `phi` if there is no opposite.
    opcode prepare_opposite(const instruction& it, std::uint32_t label) {
        std::uint32_t code = opposite_of(static_cast<std::uint32_t>(it.code), false);
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
            operand& each = out_.buffer()[i] = rewritten(it, i);
            if (each.kind == operand_kind::label) each.id = label;
            if (each.kind != operand_kind::form || code != none) continue;
            if (const std::uint32_t form = opposite_of(each.id, true); form != none) {
                each.id = form;
                code = static_cast<std::uint32_t>(it.code);
            }
        }
        return code == none ? opcode::phi : static_cast<opcode>(code);
    }

    operand rewritten(const instruction& it, std::uint32_t index) const {
        operand result = it.first[index];
        if (is_virtual(result) || (result.kind == operand_kind::physical_register &&
                                   it.kind == instruction_kind::constrained)) {
            result.kind = operand_kind::physical_register;
            result.id = f_.operand_units[it.first_operand + index];
        } else if (result.kind == operand_kind::label && Machine::may_use_addresses &&
                   it.has(uses_address)) {
            result.id = address_label(f_, result.id);
        } else if (result.kind == operand_kind::label) {
            const edge& taken = f_.edges[f_.operand_links[it.first_operand + index]];
            if (taken.stub_label != none) result.id = taken.stub_label;
        }
        return result;
    }

    function_on<Machine>& f_;
    recipe_writer<Machine, function, Sink> out_;
    [[no_unique_address]] std::conditional_t<Machine::may_move_lossily, live_finder, no_live_finder>
        live_;
    std::uint32_t next_stub_ = 0;
    std::uint32_t shared_epilogue_ = none;
    opcode shared_exit_ = opcode::phi;
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
