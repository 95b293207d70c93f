// Builds the control-flow graph: the blocks, an edge for each branch target and fall-through, and
// each phi's input on each edge.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/thorough/function.hpp>

namespace ctisel::inline v1::detail::regalloc::thorough {

class flow_graph_builder {
public:
    explicit flow_graph_builder(function& f) : f_(f) {}

    /// The first block's arguments move to a block before it. So they arrive once, even if a loop
    /// leads back there, and before anything has overwritten their registers.
    template <class Code>
    bool read(code_view<Code> code, const auto& opcodes) {
        const std::uint32_t size = code.size();
        if (code.instructions_of(0).first != 0) return malformed(0);
        if (std::size_t{size} + code.block_count() > max_total_operands)
            return f_.fail(allocation_error::malformed_instruction);

        f_.blocks = f_.memory.take_uninitialised<block>(code.block_count() + 1);
        f_.instructions = f_.memory.take_uninitialised<instruction>(size + f_.blocks.size());
        if (!f_.has_memory()) return false;
        for (std::uint32_t id = 0; id < f_.blocks.size(); ++id) {
            const std::uint32_t given = id == 0 ? 0 : id - 1;
            const index_range sources = code.instructions_of(given);
            if (!code.is_valid(sources)) return malformed(sources.first);
            if (!read_block(id, code.label_of(given), sources, code, opcodes)) return false;
        }
        f_.instructions = f_.instructions.first(instruction_count_);
        if (f_.instructions.back().falls_into_next()) return malformed(size - (size != 0 ? 1 : 0));
        f_.operand_links = f_.memory.take_uninitialised<std::uint32_t>(f_.operand_count);
        f_.operand_units = f_.memory.take_uninitialised<register_unit>(f_.operand_count);
        return f_.has_memory();
    }

    bool find_edges() {
        std::size_t bucket_count = 4;
        while (bucket_count < 2 * f_.blocks.size()) bucket_count *= 2;
        f_.edges = f_.memory.take_uninitialised<edge>(edge_limit_);
        f_.buckets = f_.memory.take<std::uint32_t>(bucket_count);
        latest_edge_to_ = f_.memory.take<std::uint32_t>(f_.blocks.size());
        if (!f_.has_memory() || !index_labels()) return false;
        for (std::uint32_t id = 0; id < f_.blocks.size(); ++id) {
            block& it = f_.blocks[id];
            it.edges.first = edge_count_;
            for (std::uint32_t at = it.first_exit; at < it.instructions.end; ++at) {
                if (f_.instructions[at].has(is_terminator) && !add_edges(id, at)) return false;
            }
            it.edges.end = edge_count_;
        }
        f_.edges = f_.edges.first(edge_count_);
        return true;
    }

    /// This needs the lists of incoming edges, which `block_order` makes.
    bool find_phi_inputs() {
        if (phi_operand_count_ == 0) return true;
        f_.phi_inputs = f_.memory.take<const operand*>(phi_operand_count_ / 2);
        const array_ref<row> rows = f_.memory.take<row>(f_.blocks.size());
        if (!f_.has_memory()) return false;
        for (const std::uint32_t id : f_.order) {
            if (f_.blocks[id].phi_count != 0 && !read_phis(id, rows)) return false;
        }
        return true;
    }

private:
    /// Where a block's inputs to the phis of `target` are.
    struct row {
        std::uint32_t target = none;
        std::uint32_t first = 0;
    };

    bool malformed(std::uint32_t source) {
        return f_.fail(allocation_error::malformed_control_flow, source);
    }
    bool malformed_at(std::uint32_t at) { return malformed(f_.instructions[at].source); }

    template <class Code>
    [[gnu::always_inline]] bool read_block(std::uint32_t id, std::uint32_t label,
                                           index_range sources, code_view<Code> code,
                                           const auto& opcodes) {
        instruction* const first = f_.instructions.data() + instruction_count_;
        instruction* next = first;
        std::uint32_t operand_count = f_.operand_count;
        std::uint32_t phi_count = 0;
        std::uint32_t first_exit = none;
        unsigned all_properties = 0;
        for (std::uint32_t source = sources.first; source < sources.end; ++source) {
            const auto [given, operands] = code[source];
            if (id <= 1 && (given == opcode::argument) != (id == 0)) continue;
            if (static_cast<std::size_t>(given) >= opcodes.size() ||
                operands.size() > max_total_operands - operand_count) {
                return f_.fail(allocation_error::malformed_instruction, source);
            }
            if ((all_properties & ends_block) != 0) return malformed(source - 1);
            const auto count = static_cast<std::uint32_t>(operands.size());
            const std::uint16_t properties = opcodes[static_cast<std::size_t>(given)].properties;
            *next = {operands.data(), count, operand_count, source, 0, given, properties};
            operand_count += count;
            f_.max_operands = larger(f_.max_operands, count);
            all_properties |= properties;
            if (given == opcode::phi) {
                if (next != first + phi_count++) return malformed(source);
                phi_operand_count_ += count;
            } else if ((properties & is_terminator) != 0) {
                first_exit = smaller(first_exit, static_cast<std::uint32_t>(next - first));
                edge_limit_ += count;
                if (is_plain_jump(properties, operands)) next->kind = instruction_kind::jump;
            }
            ++next;
        }
        if ((all_properties & ends_block) == 0) {
            *next++ = instruction::fall_through(sources.end);
            ++edge_limit_;
        }
        const auto size = static_cast<std::uint32_t>(next - first);
        f_.blocks[id] = {.label = label,
                         .instructions = {instruction_count_, instruction_count_ + size},
                         .first_exit = instruction_count_ + smaller(first_exit, size - 1),
                         .phi_count = phi_count,
                         .has_call = (all_properties & makes_call) != 0,
                         .returns = is_return(next[-1].properties)};
        instruction_count_ += size;
        f_.operand_count = operand_count;
        f_.max_operands = larger(f_.max_operands, phi_count);
        return true;
    }

    [[gnu::always_inline]] bool index_labels() {
        for (std::uint32_t id = 1; id < f_.blocks.size(); ++id) {
            const block& it = f_.blocks[id];
            std::uint32_t& bucket = f_.bucket_of(it.label);
            // Labels must leave room for new ones: at most one for each edge and the prologue.
            if (bucket != 0 || it.label >= none - 1 - edge_limit_)
                return malformed_at(it.instructions.first);
            bucket = id;
            f_.result.label_count = larger(f_.result.label_count, it.label + 1);
        }
        for (const std::uint32_t label : f_.info.cold_blocks)
            f_.blocks[f_.bucket_of(label)].is_cold = true;
        return true;
    }

    /// Adds one edge for each distinct label, however often a jump table repeats it.
    [[gnu::always_inline]] bool add_edges(std::uint32_t from, std::uint32_t at) {
        const instruction& it = f_.instructions[at];
        if (it.falls_into_next()) f_.edges[edge_count_++] = {from, from + 1, at};
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
            if (it.first[i].kind != operand_kind::label) continue;
            const std::uint32_t to = f_.bucket_of(it.first[i].id);
            if (to == 0) return malformed(it.source);
            std::uint32_t& latest = latest_edge_to_[to];
            if (f_.edges[latest].instruction != at) {
                latest = edge_count_++;
                f_.edges[latest] = {from, to, at};
            }
            f_.operand_links[it.first_operand + i] = latest;
        }
        return true;
    }

    [[gnu::always_inline]] bool read_phis(std::uint32_t id, array_ref<row> rows) {
        const block& it = f_.blocks[id];
        const std::uint32_t first_input = input_count_;
        for (std::uint32_t e = it.first_incoming; e != none; e = f_.edges[e].next_incoming) {
            row& source = rows[f_.edges[e].from];
            if (source.target != id) {
                source = {id, input_count_};
                input_count_ += it.phi_count;
                if (input_count_ > f_.phi_inputs.size()) return malformed_at(it.instructions.first);
            }
            f_.edges[e].first_phi_input = source.first;
        }
        for (std::uint32_t phi = 0; phi < it.phi_count; ++phi) {
            if (!read_phi(id, phi, rows)) return malformed_at(it.instructions.first + phi);
        }
        for (std::uint32_t input = first_input; input < input_count_; ++input) {
            if (f_.phi_inputs[input] == nullptr)
                return malformed_at(it.instructions.first + (input - first_input) % it.phi_count);
        }
        return true;
    }

    bool read_phi(std::uint32_t id, std::uint32_t phi, array_ref<const row> rows) {
        const auto operands = f_.instructions[f_.blocks[id].instructions.first + phi].operands();
        if (!is_valid_phi(operands) || operands[0].id >= f_.info.register_count) return false;
        for (std::size_t i = 1; i < operands.size(); i += 2) {
            const operand& input = operands[i + 1];
            if (!is_valid_phi_input(operands[i], input)) return false;
            // An input from a block that does not lead here is never taken.
            const std::uint32_t from = f_.bucket_of(operands[i].id);
            if (from == 0 || rows[from].target != id) continue;
            const operand*& known = f_.phi_inputs[rows[from].first + phi];
            if (known != nullptr && (known->kind != input.kind || known->id != input.id))
                return false;
            known = &input;
        }
        return true;
    }

    function& f_;
    array_ref<std::uint32_t> latest_edge_to_;
    std::uint32_t instruction_count_ = 0;
    std::uint32_t edge_limit_ = 0;
    std::uint32_t edge_count_ = 0;
    std::uint32_t phi_operand_count_ = 0;
    std::uint32_t input_count_ = 0;
};

} // namespace ctisel::inline v1::detail::regalloc::thorough
