// The third pass merges the instructions with the edits, which are sorted by position, and sends
// both to the sink. A stub is put off until a place that control does not fall through to.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/quick/function.hpp>
#include <ctisel/regalloc/recipe_writer.hpp>
#include <span>

namespace ctisel::inline v1::detail::regalloc::quick {

template <class Machine, class Code, class Sink>
class writer {
public:
    writer(function<Machine>& f, const Code& code, Sink& out)
        : f_(f), code_(code), out_(f, out), next_edit_(f.edits.items.data()),
          next_stub_(next_edit_), edits_end_(next_edit_ + f.edits.size) {}

    void write_function() {
        bool falls_in = true;
        for (const block& each : std::span(f_.blocks, f_.block_count)) {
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
        for (std::uint32_t at = it.instructions.first; at < it.instructions.end; ++at) {
            ++position;
            const instruction_kind kind = f_.notes[at].kind;
            if (kind == instruction_kind::omitted) continue;
            if (next_position_ <= position) write_edits(position);
            const auto [code, operands] = code_[at];
            std::uint32_t* const links = f_.links + f_.notes[at].first_link;
            if (kind == instruction_kind::jump) {
                out_.pending_jump = operands[0].id;
            } else if (kind >= instruction_kind::constrained) {
                write_constrained(code, operands, links, f_.notes[at].has_slot);
            } else {
                if (code != opcode::copy) write(code, operands, links, f_.notes[at].has_slot);
                if (!operands.empty() && operands[0].is_output) store_result(operands[0], links[0]);
            }
        }
        if (next_position_ <= it.exit()) write_edits(it.exit());
    }

    static operand& rewrite(operand& it, std::uint32_t link) {
        it.kind = is_virtual(it) ? operand_kind::physical_register : it.kind;
        it.id = link;
        return it;
    }

    void write(opcode code, operand_span operands, const std::uint32_t* links, bool has_slot) {
        for (std::size_t i = 0; i < operands.size(); ++i)
            rewrite(out_.buffer[i] = operands[i], links[i]);
        if (has_slot) return out_.emit_with_slots(code, operands.size());
        out_.emit(code, operands.size());
    }

    void write_constrained(opcode code, operand_span operands, const std::uint32_t* links,
                           bool has_slot) {
        if (is_return(f_.machine[code].properties)) out_.write_epilogue();
        out_.emit_any(code, operands, has_slot, [&](std::uint32_t i) {
            operand copy = operands[i];
            return rewrite(copy, links[i]);
        });
        for (std::size_t i = 0; i < operands.size(); ++i) {
            if (operands[i].is_output && links[i] != absent) store_result(operands[i], links[i]);
        }
    }

    void store_result(const operand& output, std::uint32_t unit) {
        const value& it = f_.values[output.id];
        if (it.spill_slot.kind() == location::in_slot)
            out_.follow(recipe_kind::spill, f_.class_of(it).move_class, unit,
                        f_.slot_offset(it.spill_slot.index()));
    }

    void write_edits(std::uint32_t position) {
        for (; next_edit_ != edits_end_ && next_edit_->position <= position; ++next_edit_) {
            if (!next_edit_->is_in_stub) write(*next_edit_);
        }
        next_position_ = next_edit_ != edits_end_ ? next_edit_->position : none;
    }

    void write_stubs() {
        for (; next_stub_ != next_edit_; ++next_stub_) {
            if (!next_stub_->is_in_stub) continue;
            if (next_stub_->to.kind() != location::label) {
                write(*next_stub_);
                continue;
            }
            out_.begin_block(next_stub_->to.index());
            out_.pending_jump = next_stub_->from.index();
        }
    }

    void write(const edit& it) {
        if (it.from.kind() == location::constant) {
            const instruction_note& note = f_.notes[it.from.index()];
            const auto [code, operands] = code_[it.from.index()];
            f_.links[note.first_link] = it.to.unit();
            return write(code, operands, f_.links + note.first_link, note.has_slot);
        }
        location to = it.to;
        if (to.kind() == location::slot_of_value) to = f_.values[to.index()].spill_slot;
        if (to.kind() != location::nowhere) out_.move(to, it.from, it.move_class, it.displacement);
    }

    function<Machine>& f_;
    const Code& code_;
    recipe_writer<Machine, function_data, Sink> out_;
    const edit* next_edit_;
    const edit* next_stub_;
    const edit* edits_end_;
    std::uint32_t next_position_ = 0; ///< No edit that is still to come is earlier.
};

} // namespace ctisel::inline v1::detail::regalloc::quick
