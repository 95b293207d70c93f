// Assembles operands into instructions for the sink.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/analysis/machine_tables.hpp>
#include <ctisel/select/detail/node_state.hpp>
#include <ctisel/select/sink.hpp>
#include <span>

namespace ctisel::detail {

constexpr operand register_operand(std::uint32_t held, std::uint8_t register_class,
                                   bool is_output = false) {
    return {(held & physical_bit) != 0 ? operand_kind::physical_register
                                       : operand_kind::virtual_register,
            register_class, is_output, held & ~physical_bit};
}

constexpr std::uint32_t held_by(const operand& in_register) {
    return in_register.kind == operand_kind::physical_register ? in_register.id | physical_bit
                                                               : in_register.id;
}

template <class Target, class Sink>
class output {
public:
    static constexpr const machine_tables& machine = machine_data<Target>::tables;

    Sink& sink;
    std::uint32_t next_register;
    std::size_t instruction_count = 0;
    bool overflowed = false;

    constexpr output(Sink& to, std::uint32_t first_register)
        : sink(to), next_register(first_register) {}

    /// Operands wait in a pool, since making one may emit other instructions first. A form stays
    /// there, with its own operands after it, until its node is done.
    constexpr std::size_t reserve(std::size_t count) {
        if (count > pool_size - used_) {
            overflowed = true;
            used_ = 0;
        }
        used_ += count;
        return used_ - count;
    }
    constexpr operand& operator[](std::size_t place) { return pool_[place]; }
    constexpr void release_all() { used_ = 0; }

    /// Reserves a form and its operands. Returns the form's place.
    constexpr std::size_t reserve_form(std::uint32_t form) {
        const std::size_t place = reserve(machine.forms[form].operand_count + std::size_t{1});
        pool_[place] = {operand_kind::form, absent, false, form,
                        static_cast<std::int64_t>(place + 1)};
        return place;
    }

    /// Emits the instruction whose declared operands were reserved at `first`.
    constexpr void emit(opcode code, std::size_t first, std::size_t count, bool has_forms) {
        if (used_ == first + count) used_ = first;
        if (has_forms) return emit_with_forms(code, first, count);
        emit(code, {pool_ + first, count});
    }

    constexpr void emit(opcode code, std::span<const operand> operands) {
        if (overflowed) return;
        ++instruction_count;
        sink.emit(code, operands);
    }

    constexpr void extend([[maybe_unused]] const operand& extra) {
        if constexpr (variadic_sink<Sink>) {
            if (!overflowed) sink.extend(extra);
        }
    }

    constexpr std::uint32_t copy(std::uint32_t to, std::uint8_t to_class, const operand& from) {
        const operand operands[] = {register_operand(to, to_class, true), from};
        emit(opcode::copy, operands);
        return to;
    }

private:
    static constexpr std::size_t pool_size = 128;
    static constexpr std::size_t flat_size = 48;

    constexpr void emit_with_forms(opcode code, std::size_t first, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) flat_[i] = pool_[first + i];
        for (std::size_t i = 0; i < count && !overflowed; ++i) {
            if (flat_[i].kind != operand_kind::form) continue;
            const operand* own = pool_ + flat_[i].value;
            const std::size_t own_count = machine.forms[flat_[i].id].operand_count;
            overflowed = own_count > flat_size - count;
            flat_[i].value = static_cast<std::int64_t>(count);
            for (std::size_t j = 0; j < own_count && !overflowed; ++j) flat_[count++] = own[j];
        }
        emit(code, {flat_, count});
    }

    operand pool_[pool_size];
    operand flat_[flat_size];
    std::size_t used_ = 0;
};

} // namespace ctisel::detail
