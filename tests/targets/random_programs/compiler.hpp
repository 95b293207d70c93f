// Turns a program into machine code, once for each objective and allocator.
#pragma once

#include "harness/same_code.hpp"
#include "targets/random_programs/runner.hpp"
#include "targets/random_programs/through_builder.hpp"

namespace harness::random_programs {

struct setting {
    objective goal;
    allocator_kind first_allocator; ///< That of the first function.

    /// Each function goes through the builder under one of the objectives.
    bool uses_builder(const function& compiled) const {
        return (goal == objective::size) == (compiled.parameters.size() % 2 == 0);
    }

    allocator_kind allocator_of(const function& compiled) const {
        if (has_operation(compiled, op::indirect_jump)) return allocator_kind::thorough;
        const bool is_quick =
            (first_allocator == allocator_kind::quick) != compiled.swaps_allocator;
        return is_quick ? allocator_kind::quick : allocator_kind::thorough;
    }
};

inline constexpr setting all_settings[] = {{objective::speed, allocator_kind::thorough},
                                           {objective::speed, allocator_kind::quick},
                                           {objective::size, allocator_kind::thorough},
                                           {objective::size, allocator_kind::quick}};

class compiler {
public:
    std::set<std::size_t> applied_rules;
    std::uint32_t largest_frame = 0;

    compiler(const repertoire& offered, const runner& machine)
        : offered_(offered), tested_(offered.tested), machine_(machine) {}

    /// The code to put at `program_address`, for each of `all_settings` in turn. It throws a
    /// `refusal` after giving the code for the settings before the one that failed.
    void compile(const program& whole, std::vector<std::vector<std::byte>>& images) {
        std::vector<selected_code> selected(whole.functions.size());
        for (const setting& how : all_settings) {
            std::vector<binary> binaries(whole.functions.size());
            for (std::size_t i = 0; i < whole.functions.size(); ++i) {
                if (whole.functions[i].blocks.empty()) continue;
                if (how.first_allocator == allocator_kind::thorough)
                    selected[i] = select(whole.functions[i], whole, how);
                binaries[i] = tested_.encode(allocate(selected[i], whole, i, how));
                require("encode", binaries[i].outcome);
            }
            images.push_back(link(binaries));
        }
    }

    /// A cache must give the same code, so that running it once tests both ways.
    selected_code select(const function& source, const program& whole, const setting& how) {
        const graph ir =
            how.uses_builder(source) ? rebuilder(source, offered_.pointer).run() : to_graph(source);
        const select_options options{.goal = how.goal, .features = whole.features};
        selected_code selected = tested_.select(ir, options);
        require("select", selected.outcome);
        const selected_code cached = tested_.select_cached(ir, options);
        if (cached.outcome != selected.outcome || !is_same_code(selected, cached))
            throw refusal("the cache changes the code");
        applied_rules.insert(selected.applied.begin(), selected.applied.end());
        return selected;
    }

    allocated_code allocate(const selected_code& selected, const program& whole, std::size_t number,
                            const setting& how) {
        const function& source = whole.functions[number];
        std::vector<std::uint8_t> classes;
        for (const type_id type : source.parameters)
            classes.push_back(offered_.parameter_class(type));
        // Any blocks may be called cold, since that is only a hint.
        std::vector<std::uint32_t> cold;
        for (const block_start& each : selected.blocks())
            if (how.uses_builder(source) && each.label % 3 == 1) cold.push_back(each.label);
        const function_info facts{.register_count = selected.outcome.register_count,
                                  .parameters = classes,
                                  .slots = source.slots,
                                  .reserved = whole.reserved,
                                  .cold_blocks = cold,
                                  .keeps_frame_pointer = source.keeps_frame_pointer,
                                  .favours_size = how.goal == objective::size};
        allocated_code allocated = tested_.allocate(selected, facts, how.allocator_of(source));
        require("allocate", allocated.outcome);
        largest_frame = std::max(largest_frame, allocated.outcome.frame_bytes);
        return allocated;
    }

private:
    static void require(const char* stage, const auto& outcome) {
        if (!outcome)
            throw refusal(std::string(stage) + ": " + std::string(describe(outcome.error)));
    }

    std::vector<std::byte> link(const std::vector<binary>& binaries) const {
        std::vector<std::byte> image;
        std::vector<std::uint64_t> starts;
        for (const binary& each : binaries) {
            if (tested_.isa.is_bare())
                image.resize(image.size() + (0 - image.size()) % tested_.format.code_alignment);
            starts.push_back(program_address + image.size());
            image.insert(image.end(), each.bytes.begin(), each.bytes.end());
        }
        if (image.size() > program_room) throw refusal("the runner has no room for the code");
        const auto address_of = [&](std::uint32_t symbol) {
            if (symbol == data_symbol) return program_data_address;
            if (symbol == scrambler_symbol) return machine_.address_of("scramble");
            if (symbol >= tested_.format.first_routine)
                return machine_.address_of(tested_.format.routine_name(symbol));
            return starts.at(symbol - std::size_t{first_function_symbol}) |
                   tested_.isa.code_address_bits;
        };
        for (std::size_t i = 0; i < binaries.size(); ++i)
            for (const relocation& each : binaries[i].relocations)
                if (!apply_relocation(each, std::span(image).subspan(starts[i] - program_address),
                                      starts[i], address_of(each.symbol)))
                    throw refusal("a symbol is out of reach");
        return image;
    }

    const repertoire& offered_;
    const subject& tested_;
    const runner& machine_;
};

} // namespace harness::random_programs
