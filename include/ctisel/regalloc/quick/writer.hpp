// The third pass merges the instructions with the edits, which are sorted by position, and sends
// both to the sink. A stub is put off until a place that control does not fall through to.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/quick/function.hpp>
#include <ctisel/regalloc/recipe_writer.hpp>

namespace ctisel::inline v1::detail::regalloc::quick {

template <class Machine, class Code, class Sink>
class writer {
public:
    writer(function<Machine>& f, const Code& code, Sink& out)
        : f_(f), code_(code), out_(f, out), next_edit_(f.edits.items.data()),
          edits_end_(next_edit_ + f.edits.size) {}

    void write_function() {
        if constexpr (!has_blocks<Code>) {
            out_.begin_block(0);
            out_.write_prologue();
            return write_block(f_.blocks[0]);
        }
        bool falls_in = true;
        for (const block& each : array_ref(f_.blocks, f_.block_count)) {
            if (!each.is_reached) continue;
            if (!falls_in && out_.pending_jump != each.label) write_stubs();
            out_.begin_block(each.label);
            if (&each == f_.blocks) out_.write_prologue();
            write_block(each);
            falls_in = each.falls_through;
        }
        write_stubs();
        out_.flush_jump();
    }

private:
    void write_block(const block& it) {
        std::uint32_t position = it.start;
        const instruction_note* const notes = f_.notes;
        const std::uint32_t end = it.instructions.end;
        for (std::uint32_t at = it.instructions.first; at != end; ++at) {
            ++position;
            const instruction_note& note = notes[at];
            if (note.kind == instruction_kind::omitted) continue;
            out_.comes_from(at);
            if (next_position_ <= position) write_edits(position);
            if (note.kind == instruction_kind::constrained) {
                write_constrained(at);
                continue;
            }
            const auto given = code_[at];
            const operand* const operands = given.operands.data();
            if (note.kind < instruction_kind::copies) {
                write(given.code, operands, note);
                if (note.kind == instruction_kind::reads) continue;
            } else if (has_blocks<Code> && note.kind == instruction_kind::jump) {
                out_.pending_jump = operands[0].id;
                continue;
            }
            store_result(operands[0], f_.links[note.first_link]);
        }
        if (has_blocks<Code> && next_position_ <= it.exit()) write_edits(it.exit());
    }

    [[gnu::always_inline]] static void rewrite(operand& to, const operand& from,
                                               std::uint32_t link) {
        const operand_kind kind = is_virtual(from) ? operand_kind::physical_register : from.kind;
        to = from;
        to.kind = kind;
        to.id = link;
    }

    void write(opcode code, const operand* operands, const instruction_note& note) {
        const std::uint32_t* const links = f_.links + note.first_link;
        const std::size_t count = note.operand_count;
        const unsigned bits = note.bits | (note.kind != instruction_kind::reads ? 1U : 0U);
        const auto fill = [=](operand* to) {
            for (std::size_t i = 0; i != count; ++i) to[i] = operands[i];
            for (unsigned left = bits & instruction_note::inputs; left != 0; left &= left - 1) {
                const unsigned i = lowest_bit(left);
                to[i].kind = operand_kind::physical_register;
                to[i].id = links[i];
            }
            if (!has_blocks<Code> || (bits & is_terminator) == 0) return;
            for (std::size_t i = 0; i != count; ++i)
                if (to[i].kind == operand_kind::label) to[i].id = links[i];
        };
        if (Machine::may_use_slots && (note.bits & has_slot) != 0) {
            fill(out_.buffer());
            out_.emit_with_slots(code, count);
        } else {
            out_.emit(code, count, fill);
        }
    }

    [[gnu::noinline]] void write_constrained(std::uint32_t at) {
        const auto given = code_[at];
        // A write to a pinned register has become an edit.
        if (Machine::may_pin && given.code == opcode::copy) return;
        const operand_span operands(given.operands.data(), given.operands.size());
        const instruction_note& note = f_.notes[at];
        const std::uint32_t* const links = f_.links + note.first_link;
        if (is_return(f_.machine[given.code].properties) && !out_.write_epilogue(given.code))
            return;
        out_.emit_any(given.code, operands, (note.bits & has_slot) != 0, [&](std::uint32_t i) {
            operand copy;
            rewrite(copy, operands[i], links[i]);
            return copy;
        });
        if (!Machine::may_constrain && !Machine::may_call) return;
        for (std::size_t i = 0; i < operands.size(); ++i) {
            if (operands[i].is_output && links[i] != absent) store_result(operands[i], links[i]);
        }
    }

    void store_result(const operand& output, std::uint32_t unit) {
        const value& it = f_.values[output.id];
        if (it.spill_slot.kind() == location::in_slot)
            out_.follow_move(recipe_kind::spill, f_.class_of(it).move_class, unit,
                             f_.slot_offset(it.spill_slot.index()));
    }

    void write_edits(std::uint32_t position) {
        for (; next_edit_ != edits_end_ && next_edit_->position <= position; ++next_edit_) {
            if (!has_blocks<Code> || !next_edit_->is_in_stub) {
                write(*next_edit_);
            } else if (next_stub_ == nullptr) {
                next_stub_ = next_edit_;
            }
        }
        next_position_ = next_edit_ != edits_end_ ? next_edit_->position : none;
    }

    void write_stubs() {
        if (next_stub_ == nullptr) return;
        for (; next_stub_ != next_edit_; ++next_stub_) {
            if (!next_stub_->is_in_stub) continue;
            if (next_stub_->to.kind() != location::label) {
                write(*next_stub_);
                continue;
            }
            out_.begin_block(next_stub_->to.index());
            out_.pending_jump = next_stub_->from.index();
        }
        next_stub_ = nullptr;
    }

    void write(const edit& it) {
        if (it.from.kind() == location::constant) {
            const instruction_note& note = f_.notes[it.from.index()];
            const auto given = code_[it.from.index()];
            f_.links[note.first_link] = it.to.unit();
            return write(given.code, given.operands.data(), note);
        }
        location to = it.to;
        if (to.kind() == location::slot_of_value) to = f_.values[to.index()].spill_slot;
        if (to.kind() != location::nowhere) out_.move(to, it.from, it.move_class, it.displacement);
    }

    function<Machine>& f_;
    const Code& code_;
    recipe_writer<Machine, function_data, Sink> out_;
    const edit* next_edit_;
    const edit* next_stub_ = nullptr; ///< The first edit of the stubs that have been put off.
    const edit* edits_end_;
    std::uint32_t next_position_ = 0; ///< No edit that is still to come is earlier.
};

} // namespace ctisel::inline v1::detail::regalloc::quick
