// Compares legalised code with the IR that it came from: on each operation alone, and on the random
// programs of the bundled targets' tests.
#pragma once

#include "harness/catch.hpp"
#include "harness/effort.hpp"
#include "legalize/interpreted.hpp"
#include "targets/random_programs/generator.hpp"
#include <ctisel/ir/print_ir.hpp>
#include <string>

namespace harness {

inline std::string text_of_ir(const graph& ir) {
    std::string text;
    print_ir(ir, [&](std::string_view piece) { text += piece; });
    return text;
}

class campaign {
public:
    explicit campaign(const interpreted_target& target, feature_set features = {})
        : target_(target), features_(features),
          subject_{"", isa_, "", target.facts, no_convention_, target.tables, calls_, format_},
          offered_(subject_) {}

    /// Returns how many operations it tried. The second operand is also given as a constant.
    std::size_t try_each_operation(unsigned rounds) {
        std::size_t count = 0;
        for (const random_programs::typed_operation& typed : offered_.legal) {
            if (!is_expandable(row_of(typed.operation))) continue;
            ++count;
            for (unsigned round = 0; round != with_effort(rounds); ++round) try_once(typed, round);
        }
        return count;
    }

    /// Returns how many of the programs had a defined outcome.
    std::size_t try_programs(std::uint64_t count) {
        std::size_t defined = 0;
        for (std::uint64_t seed = 1; seed <= count * effort(); ++seed) {
            INFO("seed " << seed);
            if (try_program(random_programs::generate(offered_, seed), goal_for(seed))) ++defined;
        }
        return defined / effort();
    }

    /// Each integer routine runs as IR, against its meaning. Returns their number.
    std::size_t try_routines(unsigned rounds, const routine_options& options = {}) {
        std::size_t count = 0;
        for (std::size_t i = 0; i != target_.routines.size(); ++i) {
            function f;
            if (!build_routine(f, target_.routines[i], options)) continue;
            ++count;
            const code selected =
                target_.compile(graph(f.finish()), f.signature(), goal_for(i), features_);
            for (unsigned round = 0; round != with_effort(rounds); ++round)
                try_routine(i, selected, round, options.divides_halves);
        }
        return count;
    }

private:
    static objective goal_for(std::uint64_t round) {
        return round % 2 == 0 ? objective::speed : objective::size;
    }

    /// Most of the time it lies within the operation's domain.
    std::uint64_t input_for(const random_programs::typed_operation& typed, std::size_t position) {
        const type_id type = typed.operands[position];
        const bool is_count = position == 1 && is_among(legalizing::operation_sets::plain_shifts,
                                                        legalizing::action_of(typed.operation));
        if (is_count) return random_.below(random_programs::bits_in(type));
        return random_programs::is_float(type) ? random_.value() : raw(random_.number());
    }

    void try_once(const random_programs::typed_operation& typed, unsigned round) {
        using namespace dsl;
        graph ir;
        environment world = target_.small_world();
        std::int64_t next = 0;
        const auto place = [&] {
            return ir.leaf(operation_id::constant, offered_.pointer, next += 8);
        };
        std::vector<dag_value> given;
        for (std::size_t i = 0; i != typed.operands.size(); ++i) {
            const std::uint64_t input = input_for(typed, i);
            const bool is_constant = round % 4 >= 2 && i == (round % 8 == 7 ? 0 : 1);
            given.push_back(
                is_constant ? ir.leaf(operation_id::constant, typed.operands[i], signed_of(input))
                            : ir.add(operation_id::load, typed.operands[i], std::array{place()}));
            if (!is_constant) world.memory.store(raw(next), 8, input);
        }
        const dag_value made = ir.add(
            typed.operation, typed.results.empty() ? type_id::none : typed.results[0], given);
        if (typed.results.size() == 2) ir.add_result(typed.results[1]);
        for (std::uint32_t i = 0; i != typed.results.size(); ++i)
            ir.make<op::store>(place(), without_nan(ir, graph::result(made, i)));
        ir.make<op::ret>();

        const run_result expected = target_.run(ir, world);
        if (!expected.is_matched_by(
                target_.run(target_.compile(ir, {}, goal_for(round), features_), world)))
            FAIL_CHECK(text_of_ir(ir) << "with " << world.memory.load(8, 8) << " and "
                                      << world.memory.load(16, 8));
    }

    static dag_value without_nan(graph& ir, dag_value given) {
        if (!random_programs::is_float(ir.type(given))) return given;
        const dag_value zero = ir.leaf(operation_id::constant, ir.type(given), 0);
        return ir.make<dsl::op::select>(ir.make<dsl::op::feq>(given, given), given, zero);
    }

    bool try_program(const random_programs::program& whole, objective goal) {
        std::vector<graph> graphs;
        std::vector<code> codes;
        for (const random_programs::function& each : whole.functions) {
            graphs.push_back(to_graph(each, 0));
            codes.push_back(
                target_.compile(to_graph(each), {each.parameters, each.results}, goal, features_));
        }
        const run_result expected = run_program(graphs, 20000);
        if (expected.end != run_end::finished && expected.end != run_end::trapped) return false;
        CHECK(expected.is_matched_by(run_program(codes, SIZE_MAX)));
        return true;
    }

    run_result run_program(const auto& functions, std::size_t step_limit) const {
        environment world = target_.small_world();
        world.step_limit = step_limit;
        world.call = [&](std::uint64_t address, const environment& callee) {
            const std::uint64_t symbol = interpreted_target::symbol_at(address, callee);
            const std::uint64_t number = symbol - random_programs::first_function_symbol;
            if (symbol == random_programs::scrambler_symbol)
                return run_result{run_end::finished, {}, callee.memory};
            return number < functions.size() ? target_.run(functions[number], callee)
                                             : target_.call_routine(address, callee);
        };
        return target_.run(functions[0], world);
    }

    void try_routine(std::size_t number, const code& selected, unsigned round, bool may_call) {
        const library_routine& routine = target_.routines[number];
        const unsigned bits = random_programs::bits_in(routine.operand);
        // The divisor is odd and not -1. In the first round, both have their top bits set.
        const std::uint64_t left = round == 0 ? ~std::uint64_t{2} : raw(random_.number());
        const std::uint64_t right =
            round == 0 ? top_bit(bits) + 1 : (raw(random_.number()) | 1U) & ~std::uint64_t{4};
        environment world = target_.small_world();
        for (const std::uint64_t each : {left, right})
            for (const typed_value& part : target_.split(each, routine.operand))
                world.arguments.push_back(part);
        for (const typed_value& part : target_.split(0, routine.result))
            world.result_types.push_back(part.type);
        const run_result expected = world.call(
            world.first_symbol + (interpreted_target::first_routine + number) * world.spacing,
            world);
        if (!may_call) world.call = nullptr;
        INFO(routine.name << " of " << left << " and " << right);
        CHECK(expected.is_matched_by(target_.run(selected, world)));
    }

    static inline const architecture isa_{};
    static inline const object_format format_{};
    static inline const convention_model no_convention_{};
    static inline const convention_tables calls_{.stack_alignment = 16};

    const interpreted_target& target_;
    feature_set features_;
    subject subject_;
    random_programs::repertoire offered_;
    luck random_{1};
};

} // namespace harness
