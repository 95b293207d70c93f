// Random programs of variables and labels, a plain interpreter for them, and their way through the
// function builder. A script takes two i64s and returns one.
#pragma once

#include <algorithm>
#include <ctisel/function.hpp>
#include <optional>
#include <random>
#include <vector>

namespace harness {

/// A variable, or a constant if there is none.
struct script_operand {
    std::optional<std::size_t> variable;
    std::int64_t constant = 0;
};

struct statement {
    enum class kind : std::uint8_t { assign, place, jump, branch, choose, ret };

    kind what;
    std::size_t subject = 0; ///< The variable that is set, or the label.
    /// For an assignment it may be `unknown`, which copies `a`. A comparison gives 0 or 1.
    ctisel::operation_id operation{};
    script_operand a{};
    script_operand b{};
    ctisel::likelihood hint{};
    std::vector<std::pair<std::int64_t, std::size_t>> cases{};
};

struct script {
    std::size_t variable_count = 0; ///< The first two start as the arguments.
    std::size_t label_count = 0;
    std::vector<statement> statements;
};

class script_generator {
    using enum ctisel::operation_id;
    using kind = statement::kind;

public:
    explicit script_generator(std::uint64_t seed) : random_(seed) {}

    /// Unless it `sets_all`, some variables may be read before they are set.
    script make(bool sets_all) {
        made_.variable_count = 4 + below(8);
        made_.label_count = 1 + below(12);
        add_statement({kind::assign, fuel, unknown, {{}, 40}});
        for (std::size_t i = fuel + 1; i != made_.variable_count; ++i)
            if (sets_all || below(3) != 0) add_statement({kind::assign, i, unknown, operand(fuel)});
        for (std::size_t next = 1; next != made_.label_count; ++next) {
            add_some();
            add_statement({kind::place, next});
            if (below(4) == 0) continue;
            // Most loops pass such a label, and so end.
            add_statement({kind::assign, fuel, sub, {fuel}, {{}, 1}});
            add_statement({kind::branch, 0, sle, {fuel}, {{}, 0}, hint()});
        }
        add_some();
        add_statement({kind::place, 0});
        for (std::size_t count = below(4); count-- > 0;)
            add_statement({kind::assign, 0, bit_xor, {0}, operand()});
        add_statement({kind::ret, 0, unknown, {0}});
        return made_;
    }

private:
    static constexpr std::size_t fuel = 2;

    std::size_t below(std::size_t limit) { return random_() % limit; }
    template <class Element>
    Element one_of(std::initializer_list<Element> all) {
        return all.begin()[below(all.size())];
    }
    void add_statement(statement next) { made_.statements.push_back(std::move(next)); }

    ctisel::likelihood hint() { return static_cast<ctisel::likelihood>(below(6) % 3); }
    ctisel::operation_id comparison() { return one_of({eq, ne, slt, sge, ult, ugt}); }
    script_operand operand(std::size_t among = 0) {
        if (below(4) == 0)
            return {{}, one_of<std::int64_t>({0, 1, -1, 2, 7, INT64_MIN, 1LL << 40})};
        return {below(among != 0 ? among : made_.variable_count)};
    }

    void add_some() {
        for (std::size_t count = below(7); count-- > 0;) {
            const std::size_t to = below(made_.label_count);
            const std::size_t choice = below(40);
            if (choice < 28) add_assignment();
            if (choice >= 28 && choice < 36)
                add_statement({kind::branch, to, comparison(), operand(), operand(), hint()});
            if (choice == 36 || choice == 37) add_statement({kind::jump, to});
            if (choice == 38) add_switch(to);
            if (choice == 39) add_statement({kind::ret, 0, unknown, operand()});
        }
    }

    void add_assignment() {
        const std::size_t variable = below(made_.variable_count);
        const ctisel::operation_id operation = one_of(
            {unknown, unknown, add, sub, mul, bit_and, bit_or, bit_xor, masked_shl, comparison()});
        if (variable != fuel)
            add_statement({kind::assign, variable, operation, operand(), operand()});
    }

    /// It looks at the low bits, so that the cases are met.
    void add_switch(std::size_t otherwise) {
        statement made{kind::choose, otherwise, bit_and, operand(), {{}, one_of({15, 63, -1})}};
        std::int64_t value = -static_cast<std::int64_t>(below(4));
        for (std::size_t count = below(14); count-- > 0;) {
            made.cases.emplace_back(value, below(made_.label_count));
            value += one_of({1, 1, 1, 2, 3, 25});
        }
        std::ranges::shuffle(made.cases, random_);
        add_statement(std::move(made));
    }

    std::mt19937_64 random_;
    script made_;
};

inline std::uint64_t evaluate(ctisel::operation_id operation, std::uint64_t a, std::uint64_t b) {
    using enum ctisel::operation_id;
    switch (operation) {
    case add: return a + b;
    case sub: return a - b;
    case mul: return a * b;
    case bit_and: return a & b;
    case bit_or: return a | b;
    case bit_xor: return a ^ b;
    case masked_shl: return a << (b % 64);
    case eq: return a == b ? 1 : 0;
    case ne: return a != b ? 1 : 0;
    case slt: return static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b) ? 1 : 0;
    case sge: return static_cast<std::int64_t>(a) >= static_cast<std::int64_t>(b) ? 1 : 0;
    case sle: return static_cast<std::int64_t>(a) <= static_cast<std::int64_t>(b) ? 1 : 0;
    case ult: return a < b ? 1 : 0;
    case ugt: return a > b ? 1 : 0;
    default: return a;
    }
}

inline std::size_t position_of(const script& whole, std::size_t label) {
    const auto places_it = [&](const statement& each) {
        return each.what == statement::kind::place && each.subject == label;
    };
    return static_cast<std::size_t>(std::ranges::find_if(whole.statements, places_it) -
                                    whole.statements.begin());
}

/// Gives nothing if the script does not end soon.
inline std::optional<std::uint64_t> interpret(const script& whole, std::uint64_t x,
                                              std::uint64_t y) {
    using enum statement::kind;
    std::vector<std::uint64_t> variables{x, y};
    variables.resize(whole.variable_count);
    const auto read = [&](const script_operand& it) {
        return it.variable ? variables[*it.variable] : static_cast<std::uint64_t>(it.constant);
    };
    for (std::size_t steps = 0, at = 0; steps != 2000; ++steps) {
        const statement& it = whole.statements[at++];
        const std::uint64_t value = evaluate(it.operation, read(it.a), read(it.b));
        if (it.what == ret) return value;
        if (it.what == assign) variables[it.subject] = value;
        if (it.what == jump || it.what == choose || (it.what == branch && value != 0))
            at = position_of(whole, it.subject);
        for (const auto& [wanted, label] : it.cases)
            if (value == static_cast<std::uint64_t>(wanted)) at = position_of(whole, label);
    }
    return {};
}

/// `f` has the signature `i64(i64, i64)`.
template <class Function>
void build(const script& whole, Function& f) {
    using namespace ctisel;
    using enum statement::kind;
    std::vector<ir_variable> variables{f.variable(f.parameter(0)), f.variable(f.parameter(1))};
    while (variables.size() != whole.variable_count) variables.push_back(f.variable(type_id::i64));
    std::vector<ir_label> labels(whole.label_count);
    std::ranges::generate(labels, [&] { return f.new_label(); });
    const auto read = [&](const script_operand& it) {
        return it.variable ? f.get(variables[*it.variable]) : f.constant(type_id::i64, it.constant);
    };
    const auto compute = [&](const statement& it) {
        const ir_value a = read(it.a);
        if (it.operation == operation_id::unknown) return a;
        return f.make(it.operation, type_id::none, a, read(it.b));
    };
    for (const statement& it : whole.statements) {
        if (it.what == place) f.place(labels[it.subject]);
        if (it.what == jump) f.jump(labels[it.subject]);
        if (it.what == branch) f.branch(compute(it), labels[it.subject], it.hint);
        if (it.what == ret) f.ret(compute(it));
        if (it.what == assign) {
            const ir_value value = compute(it);
            f.set(variables[it.subject], f.type(value) == type_id::i1
                                             ? f.make(operation_id::zext, type_id::i64, value)
                                             : value);
        }
        if (it.what == choose) {
            std::vector<switch_case> cases;
            for (const auto& [value, label] : it.cases) cases.push_back({value, labels[label]});
            f.switch_on(compute(it), cases, labels[it.subject]);
        }
    }
}

} // namespace harness
