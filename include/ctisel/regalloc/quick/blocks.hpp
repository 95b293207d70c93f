// Finds the blocks, and lists with each one the inputs that it gives to phis. The quick allocator
// builds no list of edges, because it resolves each edge as the scan passes its branch.
#pragma once

#include <cstdint>
#include <ctisel/regalloc/quick/function.hpp>
#include <new>

namespace ctisel::inline v1::detail::regalloc::quick {

template <class Code>
class block_finder {
public:
    block_finder(function_data& f, const Code& code) : f_(f), code_(code) {}

    bool run() {
        const arena_ref memory = f_.memory;
        const std::uint32_t highest = code_.highest_label();
        f_.block_count = code_.block_count();
        if (highest >= max_total_operands ||
            std::size_t{code_.size()} + f_.block_count >= max_total_operands)
            return f_.fail(allocation_error::unsupported_code);

        f_.result.label_count = highest + 1;
        if (has_blocks<Code>)
            f_.block_of_label = memory.take_uninitialised<std::uint32_t>(highest + 1).data();
        f_.blocks = memory.take_uninitialised<block>(f_.block_count).data();
        f_.values = memory.take<value>(f_.info.register_count).data();
        f_.notes = memory.take_uninitialised<instruction_note>(code_.size()).data();
        if (!f_.has_memory()) return false;
        if constexpr (!has_blocks<Code>) {
            f_.blocks[0] = {.instructions = {0, code_.size()}, .start = 1};
            return true;
        }
        for (std::uint32_t label = 0; label <= highest; ++label) f_.block_of_label[label] = none;
        if (!cut_blocks()) return false;

        inputs_.items = memory.rest<phi_input>();
        for (std::uint32_t id = 0; id < f_.block_count; ++id) {
            if (!read_phis(id)) return f_.fail(allocation_error::malformed_control_flow);
        }
        f_.phi_inputs = memory.take_uninitialised<phi_input>(inputs_.size).data();
        return f_.result.error == allocation_error::none;
    }

private:
    bool cut_blocks() {
        for (std::uint32_t id = f_.block_count; id-- > 0;) {
            const index_range instructions = code_.instructions_of(id);
            const std::uint32_t label = code_.label_of(id);
            const std::uint32_t first = f_.current = instructions.first;
            if (!code_.is_valid(instructions) || (id == 0 && first != 0) ||
                f_.block_of_label[label] != none)
                return f_.fail(allocation_error::malformed_control_flow);
            f_.block_of_label[label] = id;
            // It is filled in place, since copying one that was just made would stall.
            block& it = *::new (f_.blocks + id) block;
            it.label = label;
            it.instructions.first = first;
            it.instructions.end = instructions.end;
            it.start = first + 2 * id + 1;
        }
        return true;
    }

    bool read_phis(std::uint32_t id) {
        block& it = f_.blocks[id];
        for (; it.instructions.size() != 0; ++it.instructions.first, ++it.phi_count) {
            const auto [code, operands] = code_[f_.current = it.instructions.first];
            if (code != opcode::phi) break;
            if (id == 0 || !is_valid_phi(operands)) return false;
            for (std::size_t i = 1; i < operands.size(); i += 2) {
                if (!list_input(operands[0].id, id, operands[i], operands[i + 1])) return false;
            }
        }
        return true;
    }

    bool list_input(std::uint32_t phi, std::uint32_t target, const operand& label,
                    const operand& input) {
        if (!is_valid_phi_input(label, input)) return false;
        // An input from a block that does not exist is never taken.
        if (label.id >= f_.result.label_count || f_.block_of_label[label.id] == none) return true;
        std::uint32_t& latest = f_.blocks[f_.block_of_label[label.id]].outgoing;
        if (latest != none && inputs_[latest].phi == phi)
            return inputs_[latest].input->kind == input.kind &&
                   inputs_[latest].input->id == input.id;
        latest = inputs_.push({&input, phi, target, latest});
        return !inputs_.overflowed || f_.fail(allocation_error::out_of_memory);
    }

    function_data& f_;
    code_view<Code> code_;
    bounded_list<phi_input> inputs_{};
};

} // namespace ctisel::inline v1::detail::regalloc::quick
