// Relates a target's registers to those that `bare_linux.h` numbers.
#pragma once

#include "targets/common/random_operands.hpp"

namespace harness {

/// Where a processor's state holds each of a target's registers.
class register_map {
public:
    std::vector<register_unit> units; ///< Those that can change.
    register_unit stack_pointer;
    register_unit link;
    register_set hardwired;

    explicit register_map(const subject& tested) : tested_(tested) {
        stack_pointer = unit_named(tested.isa.stack_pointer);
        link = unit_named(tested.isa.link_register);
        first_general_ = unit_named(tested.isa.first_general);
        first_float_ = unit_named(tested.isa.first_float);
        const auto count = static_cast<register_unit>(tested.facts.target.registers.unit_count);
        for (register_unit unit = 0; unit < count; ++unit) {
            if (tested.facts.hardwiring(unit).kind == word::hardwired)
                hardwired |= register_set::of(unit);
            else
                units.push_back(unit);
        }
    }

    bool is_float(std::uint32_t unit) const {
        return first_float_ != absent && unit - first_float_ < tested_.isa.float_bank_size;
    }
    std::uint64_t mask(std::uint32_t unit) const {
        return low_mask(is_float(unit) ? tested_.isa.float_bits : tested_.isa.register_bits);
    }

    std::uint32_t number_of(std::uint32_t unit) const {
        return unit - (is_float(unit) ? first_float_ : first_general_);
    }

    auto& in_bank(auto& state, std::uint32_t unit) const {
        return (is_float(unit) ? state.floats : state.general).at(number_of(unit));
    }
    auto& in(auto& state, std::uint32_t unit) const {
        return unit == stack_pointer ? state.stack_pointer : in_bank(state, unit);
    }

    /// Calls `visit(bit in the model, bit in the processor)`.
    void for_each_flag(const auto& visit) const {
        for (const flag_bit& flag : tested_.isa.flags)
            if (!flag.name.empty())
                visit(tested_.facts.target.catalog.flags.find(make_text(flag.name).hash), flag.bit);
    }

private:
    register_unit unit_named(std::string_view name) const {
        const register_file& file = tested_.facts.target.registers;
        return file.has(make_text(name)) ? file.named(make_text(name)).unit : absent;
    }

    const subject& tested_;
    register_unit first_general_;
    register_unit first_float_;
};

} // namespace harness
