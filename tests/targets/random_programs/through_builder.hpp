// Takes a random function through the function builder. Every value becomes a variable and the
// blocks are shuffled, so the builder has to find the SSA form and an order by itself.
#pragma once

#include "targets/random_programs/program.hpp"
#include <ctisel/function.hpp>

namespace harness::random_programs {

/// A step refused a function that it should have taken.
struct refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class rebuilder {
public:
    rebuilder(const function& source, type_id pointer)
        : source_(source), random_(source.types.size()),
          f_({source.parameters, source.results}, {.pointer = pointer,
                                                   .folds = !random_.one_in(4),
                                                   .drops_dead_code = !random_.one_in(3)}) {}

    /// Throws a `refusal` if the builder refuses it.
    graph run() {
        for (const type_id each : source_.types) variables_.push_back(f_.variable(each));
        for (const auto& [size, alignment] : source_.slots)
            slots_.push_back(f_.slot(size, alignment));
        std::vector<std::size_t> order;
        for (const block& each : source_.blocks) {
            order.insert(order.begin() + std::ptrdiff_t{random_.below(order.size() + 1)},
                         order.size());
            places_[each.label] = {&each, f_.new_label()};
        }
        f_.jump(places_.at(source_.blocks[0].label).label);
        for (const std::size_t position : order) {
            const block& it = source_.blocks[position];
            f_.place(places_.at(it.label).label);
            for (const node& each : it.nodes) add(each, it.label);
            if (it.falls_through()) f_.jump(edge(it.label, source_.blocks.at(position + 1).label));
        }
        if (!f_.finish())
            throw refusal("build: " + std::string(describe(f_.finish().failure().cause)));
        return graph(f_.finish());
    }

private:
    struct place {
        const block* contents;
        ir_label label;
    };

    void add(const node& it, std::uint32_t within) {
        std::vector<ir_value> operands;
        if (it.operation == op::phi) return f_.set(variables_[it.results[0]], f_.get(arrival(it)));
        for (const value used : it.operands) operands.push_back(f_.get(variables_[used]));
        std::vector<ir_label> labels;
        for (const std::uint32_t to : it.labels)
            labels.push_back(it.operation == op::label_address ? places_.at(to).label
                                                               : edge(within, to));
        switch (it.operation) {
        case op::jump: return f_.jump(labels[0]);
        case op::branch:
            return f_.branch(operands[0], labels[0], static_cast<likelihood>(random_.below(3)));
        case op::jump_table: return f_.jump_table(operands[0], labels);
        case op::indirect_jump: return f_.indirect_jump(operands[0], labels);
        case op::ret: return f_.ret(operands);
        default: break;
        }
        const ir_value made = labels.empty() ? compute(it, operands) : f_.label_address(labels[0]);
        if (it.access != access_mode::plain) f_.set_access(made, it.access);
        for (std::uint32_t i = 0; i != it.results.size(); ++i)
            f_.set(variables_[it.results[i]], f_.result(made, i));
    }

    ir_value compute(const node& it, std::span<const ir_value> operands) {
        std::vector<type_id> results;
        for (const value each : it.results) results.push_back(source_.types[each]);
        const auto number = static_cast<std::uint32_t>(it.payload);
        switch (it.operation) {
        case op::constant: return f_.constant(results[0], it.payload);
        case op::undefined: return f_.undefined(results[0]);
        case op::symbol: return f_.symbol(number);
        case op::frame_slot: return slots_[number];
        case op::argument: return f_.parameter(number);
        case op::machine_register:
            return f_.machine_register(results[0], static_cast<register_unit>(number));
        case op::call: {
            std::vector<type_id> parameters;
            for (const ir_value each : operands.subspan(1)) parameters.push_back(f_.type(each));
            return f_.call({parameters, results}, operands[0], operands.subspan(1));
        }
        default:
            return f_.make(it.operation, results.empty() ? type_id::none : results[0], operands);
        }
    }

    /// A phi's inputs go through a variable of their own. So setting them changes nothing that is
    /// live, and an edge needs no block.
    ir_variable arrival(const node& phi) {
        const auto [found, is_new] = arrivals_.try_emplace(phi.results[0]);
        if (is_new) found->second = f_.variable(source_.types[phi.results[0]]);
        return found->second;
    }

    ir_label edge(std::uint32_t from, std::uint32_t to) {
        for (const node& each : places_.at(to).contents->nodes) {
            if (each.operation != op::phi) continue;
            const auto input = std::ranges::find(each.labels, from) - each.labels.begin();
            f_.set(arrival(each),
                   f_.get(variables_[each.operands.at(static_cast<std::size_t>(input))]));
        }
        return places_.at(to).label;
    }

    const function& source_;
    luck random_;
    ctisel::function f_;
    std::vector<ir_variable> variables_; ///< By value.
    std::map<value, ir_variable> arrivals_;
    std::vector<ir_value> slots_;
    std::map<std::uint32_t, place> places_;
};

} // namespace harness::random_programs
