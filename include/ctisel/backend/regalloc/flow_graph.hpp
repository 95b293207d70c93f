// Finds a function's blocks and edges, and what each edge gives to each phi.
#pragma once

#include <bit>
#include <cstdint>
#include <ctisel/backend/regalloc/function.hpp>
#include <ctisel/select/instruction_list.hpp>
#include <span>

namespace ctisel::detail::regalloc {

class flow_graph_builder {
public:
    explicit flow_graph_builder(function& f) : f_(f) {}

    bool find_edges(std::span<const block_start> starts) {
        // Code from an IR without control flow is one block.
        static constexpr block_start only_block[1]{};
        if (starts.empty()) starts = only_block;

        f_.blocks = f_.memory.take<block>(starts.size() + 1);
        f_.edges = f_.memory.take_uninitialised<edge>(f_.edge_limit);
        buckets_ = f_.memory.take<std::uint32_t>(std::bit_ceil(2 * starts.size()));
        latest_edge_to_ = f_.memory.take<std::uint32_t>(f_.blocks.size());
        if (!f_.has_memory() || !cut_blocks(starts)) return false;

        f_.edges[edge_count_++] = {.from = 0, .to = 1, .registers = {}, .edits = {}};
        f_.blocks[0].edges = {0, 1};
        for (std::uint32_t id = 1; id < f_.blocks.size(); ++id) {
            if (!read_block(id)) return false;
        }
        f_.edges = f_.edges.first(edge_count_);
        return true;
    }

    /// Needs the incoming edges, which ordering the blocks lists.
    bool find_phi_inputs() {
        f_.phi_inputs = f_.memory.take<const operand*>(phi_operand_count_ / 2);
        const std::span<row> rows = f_.memory.take<row>(f_.blocks.size());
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

    bool malformed(std::uint32_t at) {
        return f_.fail(allocation_error::malformed_control_flow, at);
    }

    /// The bucket that holds the label's block, or else 0: the prologue has no label.
    std::uint32_t& bucket_of(std::uint32_t label) const {
        const std::uint32_t mixed = label * 0x9e37'79b1U;
        for (std::size_t at = mixed ^ (mixed >> 16U);; ++at) {
            std::uint32_t& bucket = buckets_[at & (buckets_.size() - 1)];
            if (bucket == 0 || f_.blocks[bucket].label == label) return bucket;
        }
    }

    bool cut_blocks(std::span<const block_start> starts) {
        const auto size = static_cast<std::uint32_t>(f_.instructions.size());
        if (starts[0].first != 0) return malformed(0);
        for (std::uint32_t id = 1; id < f_.blocks.size(); ++id) {
            const block_start& start = starts[id - 1];
            const std::uint32_t end = id < starts.size() ? starts[id].first : size;
            std::uint32_t& bucket = bucket_of(start.label);
            // Labels must leave room for new ones: at most one for each edge and the prologue.
            if (start.first >= end || end > size || bucket != 0 ||
                start.label >= none - 1 - f_.edge_limit) {
                return malformed(start.first);
            }
            bucket = id;
            f_.blocks[id].label = start.label;
            f_.blocks[id].instructions = {start.first, end};
            f_.result.label_count = larger(f_.result.label_count, start.label + 1);
        }
        // Arguments arrive once, even if a loop leads back to the first block.
        index_range& entry = f_.blocks[1].instructions;
        while (entry.first + 1 < entry.end && f_.instructions[entry.first].code == opcode::argument)
            ++entry.first;
        f_.blocks[0].instructions = {0, entry.first};
        return true;
    }

    bool read_block(std::uint32_t id) {
        block& it = f_.blocks[id];
        it.edges.first = edge_count_;
        for (std::uint32_t at = it.instructions.first; at < it.instructions.end; ++at) {
            const instruction& each = f_.instructions[at];
            const instruction_traits& traits = f_.traits_of(each);
            const bool ends_block = traits.is_terminator && !traits.falls_through;
            if (ends_block != (at + 1 == it.instructions.end)) return malformed(at);
            if (each.code == opcode::phi) {
                if (at != it.instructions.first + it.phi_count++) return malformed(at);
                phi_operand_count_ += each.operand_count;
            }
            it.has_call |= traits.is_call;
            it.returns |= traits.is_return;
            if (traits.is_terminator && !add_edges(id, at)) return false;
        }
        it.edges.end = edge_count_;
        f_.most_operands = larger(f_.most_operands, it.phi_count);
        return true;
    }

    /// One edge for each distinct label, however often a jump table repeats it.
    bool add_edges(std::uint32_t from, std::uint32_t at) {
        const instruction& it = f_.instructions[at];
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
            if (it.first[i].kind != operand_kind::label) continue;
            const std::uint32_t to = bucket_of(it.first[i].id);
            if (to == 0) return malformed(at);
            std::uint32_t& latest = latest_edge_to_[to];
            if (f_.edges[latest].instruction != at) {
                latest = edge_count_++;
                f_.edges[latest] = {
                    .from = from, .to = to, .instruction = at, .registers = {}, .edits = {}};
            }
            f_.operand_links[it.first_operand + i] = latest;
        }
        return true;
    }

    bool read_phis(std::uint32_t id, std::span<row> rows) {
        const block& it = f_.blocks[id];
        const std::uint32_t first_input = input_count_;
        for (std::uint32_t e = it.first_incoming; e != none; e = f_.edges[e].next_incoming) {
            row& source = rows[f_.edges[e].from];
            if (source.target != id) {
                source = {id, input_count_};
                input_count_ += it.phi_count;
                if (input_count_ > f_.phi_inputs.size()) return malformed(it.instructions.first);
            }
            f_.edges[e].first_phi_input = source.first;
        }
        for (std::uint32_t phi = 0; phi < it.phi_count; ++phi) {
            if (!read_phi(id, phi, rows)) return malformed(it.instructions.first + phi);
        }
        for (std::uint32_t input = first_input; input < input_count_; ++input) {
            if (f_.phi_inputs[input] == nullptr)
                return malformed(it.instructions.first + (input - first_input) % it.phi_count);
        }
        return true;
    }

    bool read_phi(std::uint32_t id, std::uint32_t phi, std::span<const row> rows) {
        const auto operands = f_.instructions[f_.blocks[id].instructions.first + phi].operands();
        if (operands.size() % 2 == 0 || operands[0].kind != operand_kind::virtual_register ||
            !operands[0].is_output || operands[0].id >= f_.info.register_count) {
            return false;
        }
        for (std::size_t i = 1; i < operands.size(); i += 2) {
            const operand& input = operands[i + 1];
            if (operands[i].kind != operand_kind::label || !input.is_register()) return false;
            // An input from a block that does not lead here is never taken.
            const std::uint32_t from = bucket_of(operands[i].id);
            if (from == 0 || rows[from].target != id) continue;
            const operand*& known = f_.phi_inputs[rows[from].first + phi];
            if (known != nullptr && (known->kind != input.kind || known->id != input.id))
                return false;
            known = &input;
        }
        return true;
    }

    function& f_;
    std::span<std::uint32_t> buckets_;
    std::span<std::uint32_t> latest_edge_to_;
    std::uint32_t edge_count_ = 0;
    std::uint32_t phi_operand_count_ = 0;
    std::uint32_t input_count_ = 0;
};

} // namespace ctisel::detail::regalloc
