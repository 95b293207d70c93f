// What a C++ hook works with: the keys of its captures, and the emitter of `emit_with`.
#pragma once

#include <array>
#include <boost/hana/type.hpp>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/numbers.hpp>
#include <ctisel/select/output.hpp>

namespace ctisel::inline v1 {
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
            const auto inputs = convert_all(Output::machine.forms[form], arguments...);
            const std::size_t place = out_.add_form(form, count);
            for (std::size_t i = 0; i != count; ++i) out_.operands_of_form(place)[i] = inputs[i];
            return operand(out_.form_at(place));
        } else {
            constexpr opcode code = opcode_of<Target, Instruction>;
            const auto inputs = convert_all(Output::machine[code], arguments...);
            std::array<operand, outputs> results{};
            operand* next = out_.operands();
            for (std::size_t i = 0; i != outputs; ++i) {
                *next++ = results[i] = detail::register_operand(
                    out_.next_register++,
                    Output::machine.operands(Output::machine[code])[i].register_class, true);
            }
            for (const operand& each : inputs) *next++ = each;
            out_.emit_gathered(code, out_.unfold_forms(count));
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
        return detail::register_operand(fits ? detail::packed_register(value)
                                             : out_.copy(out_.next_register++, wanted, value),
                                        wanted);
    }

private:
    constexpr operand convert(const operand& value, const operand_constraint& wanted) {
        return value.is_register() && wanted.register_class != absent
                   ? in_class(value, wanted.register_class)
                   : value;
    }
    static constexpr operand convert(std::integral auto number, const operand_constraint& wanted) {
        return detail::number_operand(wanted.kind, static_cast<std::int64_t>(number));
    }

    /// It may emit copies, so the instruction's operands are gathered only afterwards.
    constexpr auto convert_all(const instruction_traits& traits, auto... arguments) {
        [[maybe_unused]] const operand_constraint* wanted =
            Output::machine.operands(traits).data() + traits.output_count;
        return std::array<operand, sizeof...(arguments)>{convert(arguments, *wanted++)...};
    }

    Output& out_;
};

} // namespace ctisel::inline v1
