// The integer routines as IR, for a program that has no library to link them from. They multiply
// and divide one bit at a time, and so use no routine themselves.
#pragma once

#include <array>
#include <ctisel/legalize/tables.hpp>
#include <span>

namespace ctisel::inline v1 {
namespace detail::legalizing {

/// `Builder` is a `basic_function`.
template <class Builder>
class routine_writer {
public:
    constexpr routine_writer(Builder& f, type_id type) : f_(f), type_(type) {}

    constexpr void multiply() {
        using namespace dsl;
        const auto term = f_.variable(f_.parameter(0));
        const auto factor = f_.variable(f_.parameter(1));
        const auto product = f_.variable(number(0));
        const auto loop = f_.place(f_.new_label());
        only_if(make<op::ne>(make<op::bit_and>(f_.get(factor), number(1)), number(0)),
                [&] { f_.set(product, make<op::add>(f_.get(product), f_.get(term))); });
        f_.set(term, doubled(f_.get(term)));
        f_.set(factor, make<op::lshr>(f_.get(factor), number(1)));
        f_.branch(make<op::ne>(f_.get(factor), number(0)), loop);
        f_.ret(f_.get(product));
    }

    /// The dividend's bits move out into the remainder, and the quotient's move in behind them.
    constexpr void divide(operation_id id, bool divides_halves) {
        using namespace dsl;
        using enum operation_id;
        const bool is_signed = id == sdiv || id == srem || id == sdivrem;
        const bool wants_quotient = id != srem && id != urem;
        const bool wants_rest = id != sdiv && id != udiv;
        const auto dividend = f_.parameter(0);
        const auto given = f_.parameter(1);
        const auto divisor = is_signed ? negated_if_negative(given, given) : given;
        const auto size = is_signed ? negated_if_negative(dividend, dividend) : dividend;
        const auto give = [&](auto quotient, auto rest) {
            if (is_signed && wants_quotient)
                quotient = negated_if_negative(quotient, make<op::bit_xor>(dividend, given));
            if (is_signed && wants_rest) rest = negated_if_negative(rest, dividend);
            if (wants_quotient && wants_rest) {
                f_.ret(quotient, rest);
            } else {
                f_.ret(wants_rest ? rest : quotient);
            }
        };
        if (divides_halves && half_of(type_) != type_id::none)
            only_if(fits_half(make<op::bit_or>(size, divisor)), [&] {
                give(divide_halves(udiv, size, divisor), divide_halves(urem, size, divisor));
            });

        const auto bits = f_.variable(size);
        const auto rest = f_.variable(number(0));
        const auto left = f_.variable(f_.constant(type_id::i8, width_of(type_)));
        const auto loop = f_.place(f_.new_label());
        f_.set(rest, doubled(f_.get(rest)));
        only_if(make<op::slt>(f_.get(bits), number(0)), [&] { set_lowest_bit(rest); });
        f_.set(bits, doubled(f_.get(bits)));
        only_if(make<op::uge>(f_.get(rest), divisor), [&] {
            f_.set(rest, make<op::sub>(f_.get(rest), divisor));
            set_lowest_bit(bits);
        });
        f_.set(left, make<op::add>(f_.get(left), f_.constant(type_id::i8, -1)));
        f_.branch(make<op::ne>(f_.get(left), f_.constant(type_id::i8, 0)), loop);
        give(f_.get(bits), f_.get(rest));
    }

private:
    template <template <class...> class Operation>
    constexpr auto make(auto... operands) {
        return f_.template make<Operation>(operands...);
    }

    constexpr auto number(std::int64_t bits) { return f_.constant(type_, bits); }
    constexpr auto doubled(auto value) { return make<dsl::op::add>(value, value); }

    constexpr auto lower_half(auto value) {
        return f_.make(operation_id::trunc, half_of(type_), value);
    }
    constexpr auto fits_half(auto value) {
        const auto upper = lower_half(make<dsl::op::lshr>(value, number(width_of(type_) / 2)));
        return make<dsl::op::eq>(upper, f_.constant(half_of(type_), 0));
    }
    constexpr auto divide_halves(operation_id id, auto dividend, auto divisor) {
        const auto left = lower_half(dividend);
        const auto result = f_.make(id, type_id::none, left, lower_half(divisor));
        return f_.make(operation_id::zext, type_, result);
    }

    constexpr void set_lowest_bit(auto variable) {
        f_.set(variable, make<dsl::op::bit_or>(f_.get(variable), number(1)));
    }

    constexpr void only_if(auto condition, const auto& write) {
        const auto after = f_.new_label();
        f_.branch(make<dsl::op::bit_not>(condition), after);
        write();
        f_.place(after);
    }

    constexpr auto negated_if_negative(auto value, auto tested) {
        const auto result = f_.variable(value);
        only_if(make<dsl::op::slt>(tested, number(0)),
                [&] { f_.set(result, make<dsl::op::neg>(value)); });
        return f_.get(result);
    }

    Builder& f_;
    type_id type_;
};

} // namespace detail::legalizing

struct routine_options {
    /// A division whose operands fit half their type is made at that type. That is far quicker if
    /// the target divides those itself, and otherwise calls another routine.
    bool divides_halves = false;
};

/// Resets a function builder, and writes a routine in it. Returns false, and leaves the builder
/// alone, unless the routine multiplies or divides integers.
template <class Builder>
constexpr bool build_routine(Builder& f, const library_routine& routine,
                             const routine_options& options = {}) {
    using enum operation_id;
    const operation_id id = routine.operation;
    const bool gives_both = id == sdivrem || id == udivrem;
    const bool divides = gives_both || id == sdiv || id == udiv || id == srem || id == urem;
    if ((!divides && id != mul) || routine.operand != routine.result ||
        !detail::concrete::is_integer(routine.result))
        return false;
    const std::array types{routine.operand, routine.operand};
    f.reset({types, std::span(types).first(gives_both ? 2 : 1)});
    detail::legalizing::routine_writer writer(f, routine.operand);
    if (divides) {
        writer.divide(id, options.divides_halves);
    } else {
        writer.multiply();
    }
    return true;
}

} // namespace ctisel::inline v1
