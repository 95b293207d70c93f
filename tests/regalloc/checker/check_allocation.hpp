// Proves that allocated code computes what its source does, by symbolic dataflow over the output.
// It shares no code with the allocator, and sees only the two instruction lists and the tables.
#pragma once

#include "regalloc/checker/symbolic_machine.hpp"
#include <map>
#include <set>
#include <string>
#include <vector>

namespace checker {

class flow_checker {
public:
    flow_checker(const machine_tables& machine, const convention_tables& convention,
                 const function_info& info, const std::vector<block>& input,
                 std::vector<block> output)
        : machine_tables_(machine), convention_(convention),
          source_(machine, convention, info, input), machine_(machine, convention, info, source_),
          output_(std::move(output)) {}

    std::uint32_t label_at_fault = 0;

    void run() {
        require(!output_.empty(), "there is no code");
        for (std::size_t at = 0; at < output_.size(); ++at)
            require(positions_.emplace(output_[at].label, at).second, "a label is repeated");
        follow_edge(machine_.entry_state(), std::nullopt, output_[0].label, source_.entry);
        while (!pending_.empty()) run_block(pending_.extract(pending_.begin()).value());
        machine_.check_slots();
    }

private:
    /// Runs code that the allocator may add. Returns false for anything else.
    bool run_added(machine_state& state, const instruction_view& it) {
        if (const auto use = match_recipe(convention_, it)) {
            if (use->kind == recipe_kind::jump) return false;
            machine_.run_recipe(state, *use, it);
            return true;
        }
        const auto constant = source_.constant_made_by(it);
        if (constant) machine_.run_constant(state, *constant, it);
        return constant.has_value();
    }

    std::optional<std::uint32_t> jump_target(const instruction_view& it) const {
        const auto use = match_recipe(convention_, it);
        if (!use || use->kind != recipe_kind::jump) return std::nullopt;
        return static_cast<std::uint32_t>(use->arguments[0]);
    }

    /// Where control goes from instruction `at` of a block, if only added code is left in it.
    std::uint32_t run_to_exit(machine_state& state, std::size_t position, std::size_t at) {
        const std::vector<instruction_view>& code = output_[position].instructions;
        while (at < code.size() && run_added(state, code[at])) ++at;
        const bool has_next = position + 1 < output_.size();
        if (at == code.size()) {
            require(has_next, "control runs off the end");
            return output_[position + 1].label;
        }
        const auto target = jump_target(code[at]);
        require(target && at + 1 == code.size(), "an instruction has been added");
        require(!has_next || output_[position + 1].label != *target,
                "a jump goes to the next block");
        return *target;
    }

    void run_block(std::size_t position) {
        const std::uint32_t label = label_at_fault = output_[position].label;
        const std::vector<instruction_view>& code = output_[position].instructions;
        machine_state state = states_.at(label);
        std::size_t at = 0;
        std::vector<instruction_view> steps = source_.blocks.at(label).steps;
        std::array<std::vector<operand>, 2> swapped;
        for (const instruction_view& step : steps) {
            if (const auto target = jump_target(step)) {
                const std::uint32_t next = run_to_exit(state, position, at);
                return follow_edge(std::move(state), label, next, *target);
            }
            while (at < code.size() && run_added(state, code[at])) ++at;
            require(at < code.size(), "an instruction is missing");
            if (&step + 2 == steps.data() + steps.size() && jump_target(steps.back()))
                swap_if_inverted(steps[steps.size() - 2], steps.back(), code[at], swapped);
            machine_.run_original(state, step, code[at]);
            std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
            for (std::size_t i = 0; i < code[at].operands.size(); ++i) {
                if (step.operands[i].kind == operand_kind::label)
                    edges.emplace(code[at].operands[i].id, step.operands[i].id);
            }
            for (const auto& [taken, meant] : edges) {
                require(!machine_tables_[step.code].is_indirect_jump ||
                            addresses_.emplace(meant, taken).first->second == taken,
                        "indirect jumps disagree about an address");
                follow_edge(state, label, taken, meant);
            }
            ++at;
        }
        if (const auto meant = source_.blocks.at(label).falls_into) {
            const std::uint32_t next = run_to_exit(state, position, at);
            return follow_edge(std::move(state), label, next, *meant);
        }
        require(at == code.size(), "code follows a terminator");
    }

    bool are_opposite(std::uint32_t a, std::uint32_t b, bool as_forms) const {
        return std::ranges::any_of(convention_.opposites, [&](const opposite_branches& each) {
            return each.are_forms == as_forms &&
                   ((each.one == a && each.other == b) || (each.one == b && each.other == a));
        });
    }

    /// If `written` tests the opposite of `branch`, then that must trade targets with the jump.
    void swap_if_inverted(instruction_view& branch, instruction_view& jump,
                          const instruction_view& written,
                          std::array<std::vector<operand>, 2>& operands) const {
        operands[0].assign(branch.operands.begin(), branch.operands.end());
        operands[1].assign(jump.operands.begin(), jump.operands.end());
        if (written.operands.size() != operands[0].size()) return;
        bool is_inverted = are_opposite(static_cast<std::uint32_t>(branch.code),
                                        static_cast<std::uint32_t>(written.code), false);
        const opcode code = is_inverted ? written.code : branch.code;
        for (std::size_t i = 0; i < operands[0].size(); ++i) {
            operand& each = operands[0][i];
            if (each.kind == operand_kind::label) std::swap(each.id, operands[1][0].id);
            if (each.kind != operand_kind::form ||
                !are_opposite(each.id, written.operands[i].id, true))
                continue;
            each.id = written.operands[i].id;
            is_inverted = !is_inverted;
        }
        if (!is_inverted) return;
        branch = {code, operands[0]};
        jump.operands = operands[1];
    }

    void follow_edge(machine_state state, std::optional<std::uint32_t> from, std::uint32_t taken,
                     std::uint32_t meant) {
        for (std::size_t hops = 0; !source_.blocks.contains(taken); ++hops) {
            require(positions_.contains(taken) && hops < 2, "an edge leads nowhere");
            taken = run_to_exit(state, positions_.at(taken), 0);
        }
        require(taken == meant && positions_.contains(taken), "an edge leads to the wrong block");
        if (from) apply_phis(state, *from, source_.blocks.at(meant).phis);
        const auto [known, is_new] = states_.try_emplace(meant, state);
        if (is_new || known->second.meet(std::move(state))) pending_.insert(positions_.at(meant));
    }

    void apply_phis(machine_state& state, std::uint32_t from,
                    const std::vector<instruction_view>& phis) const {
        std::vector<fact> facts;
        std::set<value_id> results;
        std::set<value_id> undefined;
        for (const instruction_view& phi : phis) {
            const value_id result = phi.operands[0].id;
            results.insert(result);
            std::size_t i = 1;
            while (phi.operands[i].id != from) i += 2;
            const auto [input, bits] = source_.value_of(phi.operands[i + 1]);
            if (state.undefined.contains(input)) undefined.insert(result);
            const unsigned width = source_.value_of(phi.operands[0]).second;
            const unsigned parts = machine_tables_.classes[phi.operands[0].register_class].span;
            for (const fact& each : state.facts) {
                if (each.value != input || each.bits < std::min(bits, width) / parts) continue;
                // A register holds a narrow input as a wide result too, but memory may not.
                const auto held = static_cast<unsigned>(each.where.is_memory ? 8 * each.where.size
                                                                             : width / parts);
                facts.push_back({result, each.part, each.where, held});
            }
        }
        std::erase_if(state.facts, [&](const fact& each) { return results.contains(each.value); });
        std::erase_if(state.undefined, [&](value_id each) { return results.contains(each); });
        state.facts.insert(state.facts.end(), facts.begin(), facts.end());
        state.undefined.merge(undefined);
    }

    const machine_tables& machine_tables_;
    const convention_tables& convention_;
    source_program source_;
    symbolic_machine machine_;
    std::vector<block> output_;
    std::map<std::uint32_t, std::size_t> positions_;
    std::map<std::uint32_t, machine_state> states_;
    std::set<std::size_t> pending_;
    std::map<std::uint32_t, std::uint32_t> addresses_; ///< Where indirect jumps go for each label.
};

/// What is wrong with the allocation, or an empty string.
template <class Input, class Output>
std::string check_allocation(const machine_tables& machine, const convention_tables& convention,
                             const function_info& info, const Input& input, const Output& output) {
    flow_checker checker(machine, convention, info, blocks_of(input), blocks_of(output));
    try {
        checker.run();
    } catch (const std::runtime_error& fault) {
        return fault.what() + (" in block " + std::to_string(checker.label_at_fault));
    }
    return {};
}

} // namespace checker
