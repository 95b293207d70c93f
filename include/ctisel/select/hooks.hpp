// What a C++ hook works with: the keys of its captures, and the emitter of `emit_with`.
#pragma once

#include <array>
#include <boost/hana/type.hpp>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/numbers.hpp>
#include <ctisel/select/detail/output.hpp>

namespace ctisel {
namespace detail {

template <fixed_string Name>
struct capture_name {};

} // namespace detail

/// A hook's captures are a `boost::hana::map` with these keys. An immediate, symbol, slot or label
/// is a `std::int64_t`. An `in` is its IR node for `when` and `compute`; for `emit_with` it is an
/// `operand`, or an array of two for a pair.
template <fixed_string Name>
inline constexpr auto key = boost::hana::type_c<detail::capture_name<Name>>;

namespace dsl {
inline namespace literals {

/// `captures["k"_key]`
template <fixed_string Name>
constexpr auto operator""_key() {
    return key<Name>;
}

} // namespace literals
} // namespace dsl

/// Emits for an `emit_with` hook. Each argument is an `operand`, or a number for an immediate,
/// symbol, slot or label.
template <class Target, class Output>
class hook_emitter {
public:
    constexpr explicit hook_emitter(Output& out) : out_(out) {}

    /// Returns the output; an array of them if there are several; the operand, for a form.
    template <class Instruction, class... Arguments>
    constexpr auto emit(Arguments... arguments) {
        constexpr const detail::instruction_model& model =
            detail::instruction_model_of<Instruction>;
        constexpr std::size_t outputs = model.output_count;
        constexpr std::size_t count = model.operands.size;
        static_assert(outputs + sizeof...(Arguments) == count,
                      "ctisel[instruction-operand-count]: wrong number of arguments to emit; give "
                      "one for each input");
        if constexpr (model.is_form) {
            constexpr std::uint32_t form = form_id_of<Target, Instruction>;
            const std::size_t place = out_.reserve_form(form);
            fill(Output::machine.forms[form], place + 1, arguments...);
            return operand(out_[place]);
        } else {
            constexpr opcode code = opcode_of<Target, Instruction>;
            const std::size_t first = out_.reserve(count);
            fill(Output::machine[code], first, arguments...);
            std::array<operand, outputs> results{};
            for (std::size_t i = 0; i != outputs; ++i) {
                out_[first + i] = detail::register_operand(
                    out_.next_register++,
                    Output::machine.operands(Output::machine[code])[i].register_class, true);
                results[i] = out_[first + i];
            }
            out_.emit(code, first, count, true);
            if constexpr (outputs == 1) {
                return results[0];
            } else {
                return results;
            }
        }
    }

    /// A particular register, as an argument.
    template <class Class, fixed_string Name>
    static constexpr operand physical() {
        return {operand_kind::physical_register, class_id_of<Target, Class>, false,
                unit_of<Target, Name>};
    }

    /// The same value in a register of a class, copied there only if need be.
    constexpr operand in_class(operand value, std::uint8_t wanted) {
        const register_set allowed = Output::machine.classes[wanted].units;
        const bool fits =
            value.kind == operand_kind::physical_register
                ? allowed.contains(value.id)
                : allowed.includes(Output::machine.classes[value.register_class].units);
        value.is_output = false;
        return detail::register_operand(
            fits ? detail::held_by(value) : out_.copy(out_.next_register++, wanted, value), wanted);
    }

private:
    constexpr operand convert(const operand& value, const operand_constraint& wanted) {
        return value.is_register() && wanted.register_class != absent
                   ? in_class(value, wanted.register_class)
                   : value;
    }
    static constexpr operand convert(std::integral auto number, const operand_constraint& wanted) {
        if (wanted.kind == operand_kind::immediate)
            return {wanted.kind, absent, false, 0, static_cast<std::int64_t>(number)};
        return {wanted.kind, absent, false, static_cast<std::uint32_t>(number)};
    }

    constexpr void fill(const instruction_traits& traits, std::size_t first, auto... arguments) {
        [[maybe_unused]] std::size_t position = traits.output_count;
        [[maybe_unused]] const auto place = [&](auto argument) {
            const operand converted = convert(argument, Output::machine.operands(traits)[position]);
            out_[first + position++] = converted;
        };
        (place(arguments), ...);
    }

    Output& out_;
};

} // namespace ctisel
