// Trims a target's peepholes to the tables that reach the program.
#pragma once

#include <array>
#include <ctisel/model/expanded_immediates.hpp>
#include <ctisel/model/peephole.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

template <const peephole_model* Model>
struct variable_values {
    const std::int64_t* values;

    template <const term* Leaf>
    constexpr std::int64_t leaf() const {
        constexpr std::size_t number = Model->find_variable(Leaf->name);
        return values[number];
    }
};

template <const peephole_model* Model, const term* Expression>
constexpr std::int64_t compute_from_variables(const std::int64_t* values) {
    variable_values<Model> leaves{values};
    return expand_immediate<Expression>(leaves);
}

template <const peephole_model* Model, std::size_t Step, std::size_t Position>
constexpr peephole_operand with_formulas() {
    constexpr const operand_pattern& pattern = Model->steps[Step].operands[Position];
    peephole_operand made = static_cast<const peephole_operand&>(pattern);
    if constexpr (pattern.from == peephole_operand::source::computed)
        made.compute = &compute_from_variables<Model, pattern.given>;
    if constexpr (pattern.kind == operand_kind::immediate)
        made.admits = &passes_guards<pattern.guards>;
    return made;
}

template <const peephole_model* Model, std::size_t Step>
inline constexpr auto step_operands =
    []<std::size_t... Position>(std::index_sequence<Position...>) {
        return std::array<peephole_operand, sizeof...(Position)>{
            with_formulas<Model, Step, Position>()...};
    }(std::make_index_sequence<Model->steps[Step].operands.size>());

template <const peephole_model* Model>
inline constexpr auto peephole_steps = []<std::size_t... Step>(std::index_sequence<Step...>) {
    return std::array{peephole_step{Model->steps[Step].code, step_operands<Model, Step>}...};
}(std::make_index_sequence<Model->steps.size>());

template <const peephole_model* Model>
constexpr peephole_row row_for() {
    peephole_row row = Model->settings;
    row.steps = peephole_steps<Model>;
    if constexpr (Model->condition->kind != word::foreign)
        row.holds = &compute_from_variables<Model, Model->condition>;
    return row;
}

template <class Target>
struct peephole_data {
    static constexpr const auto& ordered = peepholes_of<Target>;
    static constexpr std::size_t opcode_count = generic_opcode_count + opcodes_of<Target>.size;

    static constexpr auto rows = []<std::size_t... Row>(std::index_sequence<Row...>) {
        return std::array<peephole_row, sizeof...(Row)>{row_for<ordered[Row]>()...};
    }(std::make_index_sequence<ordered.size>());

    static constexpr auto first_rows = [] {
        std::array<std::uint16_t, opcode_count + 1> first{};
        for (const peephole_row& row : rows)
            ++first[static_cast<std::size_t>(row.steps[0].code) + 1];
        for (std::size_t i = 1; i < first.size(); ++i) first[i] += first[i - 1];
        return first;
    }();

    static constexpr auto flags_read = [] {
        std::array<std::uint32_t, opcode_count> flags{};
        for (std::size_t i = 0; i < opcodes_of<Target>.size; ++i)
            flags[generic_opcode_count + i] =
                state_use_of(model_of<Target>, *opcodes_of<Target>[i]).reads.flags;
        return flags;
    }();

    static constexpr peephole_tables tables = [] {
        peephole_tables made{rows, first_rows, flags_read};
        for (const peephole_row& row : rows) {
            made.needs_dead_registers |= !row.dead_variables.empty();
            made.serves_speed |= !row.is_for_size;
        }
        return made;
    }();
};

} // namespace ctisel::inline v1::detail
