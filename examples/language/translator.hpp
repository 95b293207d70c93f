// Parses a program, and builds each function's IR as it goes. There is no syntax tree.
#pragma once

#include "tokens.hpp"

#include <charconv>
#include <ctisel/function.hpp>
#include <functional>
#include <map>
#include <utility>
#include <vector>

namespace language {

using namespace ctisel::dsl;

/// A function that the program defines or calls.
struct routine {
    std::uint32_t symbol = 0;
    std::size_t parameter_count = 0;
    bool is_defined = false;
};

/// What takes the functions: a JIT, or an object file.
struct back_end {
    std::function<std::uint32_t(const std::string& name)> declare;
    std::function<void(std::uint32_t symbol, ctisel::function& f, const std::string& name)> define;
};

class translator {
public:
    std::map<std::string, routine> routines;

    /// Throws `std::runtime_error` at the first mistake.
    translator(std::string_view source, back_end out) : in_(source), out_(std::move(out)) {
        while (!in_.peek().empty()) function();
    }

private:
    using value = ctisel::ir_value;
    static constexpr ctisel::type_id integer[] = {ctisel::type_id::i32};
    static constexpr unsigned deepest = 500;

    routine& routine_for(const std::string& name, std::size_t parameter_count) {
        const auto [found, is_new] = routines.try_emplace(name);
        if (is_new) found->second = {out_.declare(name), parameter_count};
        if (found->second.parameter_count != parameter_count)
            in_.fail(name + " has another number of arguments elsewhere");
        return found->second;
    }

    void list(const auto& item) {
        in_.expect("(");
        for (bool is_first = true; !in_.accept(")"); is_first = false) {
            if (!is_first) in_.expect(",");
            item();
        }
    }

    void function() {
        in_.expect("fn");
        const std::string name = in_.name();
        std::vector<std::string> parameters;
        list([&] { parameters.push_back(in_.name()); });
        routine& own = routine_for(name, parameters.size());
        if (std::exchange(own.is_defined, true)) in_.fail(name + " is defined twice");

        const std::vector types(parameters.size(), ctisel::type_id::i32);
        f_.reset({types, integer});
        variables_.clear();
        for (std::size_t i = 0; i < parameters.size(); ++i)
            variables_[parameters[i]] = f_.variable(f_.parameter(i));
        block();
        f_.ret(f_.constant<i32>(0));
        out_.define(own.symbol, f_, name);
    }

    void block() {
        nest();
        const auto outer = variables_;
        in_.expect("{");
        while (!in_.accept("}")) statement();
        variables_ = outer;
        --depth_;
    }

    void statement() {
        if (in_.accept("while")) {
            const auto top = f_.place(f_.new_label()), done = f_.new_label();
            f_.branch(is_zero(expression()), done);
            block();
            f_.jump(top);
            f_.place(done);
        } else if (in_.accept("if")) {
            const auto otherwise = f_.new_label(), done = f_.new_label();
            f_.branch(is_zero(expression()), otherwise);
            block();
            f_.jump(done);
            f_.place(otherwise);
            if (in_.accept("else")) block();
            f_.place(done);
        } else {
            simple_statement();
            in_.expect(";");
        }
    }

    void simple_statement() {
        if (in_.accept("return")) return f_.ret(expression());
        const bool is_new = in_.accept("let");
        const std::string name = in_.name();
        if (!is_new && in_.peek() == "(") return static_cast<void>(call(name));
        in_.expect("=");
        const value assigned = expression();
        if (is_new) variables_[name] = f_.variable(ctisel::type_id::i32);
        f_.set(variable(name), assigned);
    }

    value is_zero(value tested) { return f_.make<op::eq>(tested, f_.constant<i32>(0)); }
    value as_number(value truth) { return f_.make<op::zext, i32>(truth); }

    value expression() {
        const value left = sum();
        if (in_.accept("<")) return as_number(f_.make<op::slt>(left, sum()));
        if (in_.accept("==")) return as_number(f_.make<op::eq>(left, sum()));
        if (in_.accept("!=")) return as_number(f_.make<op::ne>(left, sum()));
        return left;
    }

    value sum() {
        for (value left = product();;) {
            if (in_.accept("+")) {
                left = f_.make<op::add>(left, product());
            } else if (in_.accept("-")) {
                left = f_.make<op::sub>(left, product());
            } else {
                return left;
            }
        }
    }

    value product() {
        for (value left = operand();;) {
            if (in_.accept("*")) {
                left = f_.make<op::mul>(left, operand());
            } else if (in_.accept("/")) {
                left = f_.make<op::trapping_sdiv>(left, operand());
            } else if (in_.accept("%")) {
                left = f_.make<op::trapping_srem>(left, operand());
            } else {
                return left;
            }
        }
    }

    value operand() {
        if (in_.is_number()) return number();
        nest();
        value found{};
        if (in_.accept("(")) {
            found = expression();
            in_.expect(")");
        } else {
            const std::string name = in_.name();
            found = in_.peek() == "(" ? call(name) : f_.get(variable(name));
        }
        --depth_;
        return found;
    }

    value number() {
        const std::string_view digits = in_.peek();
        std::int32_t parsed = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), parsed);
        if (error != std::errc() || end != digits.end()) in_.fail("expected a 32-bit number");
        in_.take();
        return f_.constant<i32>(parsed);
    }

    value call(const std::string& name) {
        std::vector<value> arguments;
        list([&] { arguments.push_back(expression()); });
        const std::vector types(arguments.size(), ctisel::type_id::i32);
        return f_.call({types, integer}, f_.symbol(routine_for(name, types.size()).symbol),
                       arguments);
    }

    ctisel::ir_variable variable(const std::string& name) const {
        if (!variables_.contains(name)) in_.fail("there is no variable " + name);
        return variables_.at(name);
    }

    /// The parser recurses, so it must not go as deep as its input likes.
    void nest() {
        if (++depth_ > deepest) in_.fail("the nesting is too deep");
    }

    tokens in_;
    back_end out_;
    ctisel::function f_;
    std::map<std::string, ctisel::ir_variable> variables_;
    unsigned depth_ = 0;
};

} // namespace language
