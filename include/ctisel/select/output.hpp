// Assembles operands into instructions for the sink.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/nonterminals.hpp>
#include <ctisel/code/sink.hpp>
#include <ctisel/model/machine_tables.hpp>
#include <ctisel/select/node_state.hpp>
#include <ctisel/support/storage.hpp>
#include <span>

namespace ctisel::inline v1::detail {

constexpr operand output_operand(std::uint32_t fresh, std::uint8_t register_class) {
    return {operand_kind::virtual_register, register_class, true, fresh};
}

/// For an immediate, symbol, frame slot or label.
constexpr operand number_operand(operand_kind kind, std::int64_t number) {
    if (kind == operand_kind::immediate) return {kind, absent, false, 0, number};
    return {kind, absent, false, static_cast<std::uint32_t>(number)};
}

constexpr std::uint32_t packed_register(const operand& in_register) {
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

    constexpr output(Sink& receiver, std::uint32_t first_register)
        : sink(receiver), next_register(first_register) {}

    /// An instruction's declared operands are gathered here, once its forms have been made.
    constexpr operand* operands() { return flat_.elements; }

    /// A form stays in a pool, with its own operands after it, until its node is done.
    constexpr const operand& form_at(std::size_t place) const { return pool_.elements[place]; }
    constexpr operand* operands_of_form(std::size_t place) { return pool_.elements + place + 1; }
    constexpr void release_forms() { used_ = 0; }

    /// Returns the form's place.
    constexpr std::uint32_t add_form(std::uint32_t form, std::size_t operand_count) {
        if (operand_count + 1 > pool_size - used_) [[unlikely]] {
            overflowed = true;
            used_ = 0;
        }
        const std::size_t place = used_;
        used_ += operand_count + 1;
        pool_.elements[place] = {operand_kind::form, absent, false, form,
                                 static_cast<std::int64_t>(place + 1)};
        return static_cast<std::uint32_t>(place);
    }

    /// Appends the operands of each form to the `count` that are gathered. Returns the new count.
    constexpr std::size_t unfold_forms(std::size_t count) {
        if constexpr (!machine.forms.empty()) {
            for (std::size_t i = 0; i != count; ++i)
                if (flat_.elements[i].kind == operand_kind::form)
                    count = unfold(flat_.elements[i], count);
        }
        return count;
    }

    [[gnu::noinline]] constexpr void emit_gathered(opcode code, std::size_t count) {
        emit(code, {flat_.elements, count});
    }

    constexpr void emit(opcode code, std::span<const operand> operands) {
        if (overflowed) return;
        ++instruction_count;
        sink.emit(code, operands);
    }

    /// Room for all of an instruction's operands: the sink's own, if it lends that. It is null if
    /// the sink has overflowed.
    constexpr operand* begin_instruction([[maybe_unused]] std::size_t count) {
        if constexpr (in_place_sink<Sink>) {
            return sink.begin_instruction(count);
        } else {
            return flat_.elements;
        }
    }
    constexpr void end_instruction(opcode code, std::size_t count) {
        if constexpr (in_place_sink<Sink>) {
            ++instruction_count;
            sink.end_instruction(code, count);
        } else {
            emit(code, {flat_.elements, count});
        }
    }

    constexpr void extend([[maybe_unused]] const operand& extra) {
        if constexpr (variadic_sink<Sink>) {
            if (!overflowed) sink.extend(extra);
        }
    }

    constexpr std::uint32_t copy(std::uint32_t to, std::uint8_t to_class, const operand& from) {
        flat_.elements[0] = output_operand(to, to_class);
        flat_.elements[1] = from;
        emit_gathered(opcode::copy, 2);
        return to;
    }

private:
    static constexpr std::size_t pool_size = form_room_of<Target>.pooled + 1;
    static constexpr std::size_t flat_size = form_room_of<Target>.flattened;

    constexpr std::size_t unfold(operand& form, std::size_t count) {
        const operand* own = pool_.elements + form.value;
        const std::size_t end = count + machine.forms[form.id].operand_count;
        overflowed |= end > flat_size;
        if (overflowed) return count;
        form.value = static_cast<std::int64_t>(count);
        for (operand* next = flat_.elements + count; next != flat_.elements + end; ++next)
            *next = *own++;
        return end;
    }

    uncleared_array<operand, pool_size> pool_ = decltype(pool_)::make();
    uncleared_array<operand, flat_size> flat_ = decltype(flat_)::make();
    std::size_t used_ = 0;
};

} // namespace ctisel::inline v1::detail
