// Makes a random program from a seed.
//
// It chooses the functions' signatures, and then for each function a flow graph, the phis, and the
// statements of each block. A block may use what its immediate dominator could. Every program ends:
// a function calls only later ones, and a backward jump uses up fuel from a counter in the data.
#pragma once

#include "targets/random_programs/expressions.hpp"
#include "targets/random_programs/flow_graph.hpp"

namespace harness::random_programs {

/// With the one that holds a callee's address.
inline constexpr std::uint32_t max_frame_slots = 4;
inline constexpr std::uint32_t max_slot_bytes = 1U << 22U;

class function_generator {
public:
    function_generator(const repertoire& offered, program& whole, std::size_t number, luck& random)
        : offered_(offered), whole_(whole), number_(number), random_(random),
          out_(whole.functions[number]), values_(offered, whole, out_, random),
          statements_(1 + random.below(random.one_in(60) ? 120 : 8)),
          flow_(random, 1 + random.below(std::min(statements_, flow_graph::max_blocks))) {}

    const flow_graph& flow() const { return flow_; }

    void run() {
        lay_out_blocks();
        std::vector<scope> at_end;
        for (std::size_t i = 0; i < flow_.blocks.size(); ++i) {
            out_.position = i;
            if (i != 0) out_.visible = at_end[flow_.immediate_dominator(i)];
            write_block(flow_.blocks[i]);
            at_end.push_back(out_.visible);
        }
    }

private:
    static constexpr unsigned depth = 3;

    /// Labels are out of order, and phis exist before their predecessors are written.
    void lay_out_blocks() {
        std::vector<block>& blocks = out_.made.blocks;
        blocks.resize(flow_.blocks.size());
        for (std::uint32_t i = 1; i < blocks.size(); ++i) {
            blocks[i].label = i;
            std::swap(blocks[i].label, blocks[1 + random_.below(i)].label);
            if (flow_.blocks[i].end == block_end::is_empty) continue;
            out_.position = i;
            for (std::size_t count = random_.below(random_.one_in(16) ? 24 : 3); count > 0;
                 --count) {
                const value phi = out_.compute(op::phi, random_.among(offered_.types), {});
                if (is_float(out_.type_of(phi))) out_.open_nans.insert(phi);
                if (random_.one_in(10)) indefinite_phis_.insert(phi);
            }
        }
    }

    void write_block(const flow_graph::shape& shape) {
        if (shape.end == block_end::is_empty) return feed_phis(shape);
        const std::size_t first_value = out_.visible.values.size();
        for (const node& phi : out_.made.blocks[out_.position].nodes)
            (indefinite_phis_.contains(phi.results[0]) ? out_.visible.indefinite
                                                       : out_.visible.values)
                .push_back(phi.results[0]);
        if (out_.position == 0) write_entry();
        for (std::size_t count = random_.below(2 * statements_ / flow_.blocks.size() + 1);
             count > 0; --count)
            write_statement();
        feed_phis(shape);

        // What is logged only at a return stays live until then, and so makes registers scarce.
        const bool returns = shape.end == block_end::returns;
        const bool logs_all = returns && random_.one_in(6);
        for (std::size_t i = returns ? 0 : first_value; i < out_.visible.values.size(); ++i) {
            const value each = out_.visible.values[i];
            if (logs_all || (!out_.used.contains(each) && (returns || random_.one_in(2))))
                log(each);
        }
        write_end(shape);
    }

    void write_entry() {
        for (std::size_t i = 0; i < out_.made.parameters.size(); ++i)
            if (!random_.one_in(10))
                out_.visible.values.push_back(
                    out_.leaf(op::argument, out_.made.parameters[i], static_cast<std::int64_t>(i)));
        // An empty block cannot compute the inputs of a phi, so every type needs a value in scope.
        for (const type_id type : offered_.types) {
            out_.visible.values.push_back(values_.earlier(type));
            out_.used.insert(out_.visible.values.back());
        }
        for (std::size_t count = random_.below(max_frame_slots); count > 0; --count) add_slot();
        if (number_ != 0) return;
        for (std::size_t callee = 1; callee < whole_.functions.size(); ++callee) {
            refuel();
            write_call(callee);
        }
        refuel();
    }

    /// Only the two ends of a slot are used. Sizes cluster around the reach of immediates.
    void add_slot() {
        constexpr std::uint32_t cell_bytes = 8;
        const std::uint32_t limit = random_.one_in(100) ? max_slot_bytes
                                    : random_.one_in(5) ? 1U << 16U
                                                        : 256;
        const std::uint32_t power = limit >> random_.below(6);
        const std::uint32_t size = std::max(
            cell_bytes, power - random_.below(random_.one_in(2) ? power : std::min(power, 128U)));
        const auto slot = std::ssize(out_.made.slots);
        out_.made.slots.push_back(
            {size, std::max(offered_.tested.calls.stack_alignment >> random_.below(5), 1U)});
        for (const std::uint32_t offset : {0U, size - cell_bytes}) {
            fill_slot(slot, offset, values_.earlier(type_id::i64));
            out_.visible.pointers.push_back({in_slot(slot, offset), cell_bytes});
        }
    }

    value in_slot(std::int64_t slot, std::uint32_t offset) {
        return out_.at_offset(out_.as_address(out_.leaf(op::frame_slot, offered_.pointer, slot)),
                              offset);
    }

    void fill_slot(std::int64_t slot, std::uint32_t offset, value content) {
        out_.add(op::store, {}, {in_slot(slot, offset), content}).filled_slot = slot;
    }

    void write_statement() {
        const std::size_t later_functions = whole_.functions.size() - number_ - 1;
        if (random_.one_in(16)) {
            out_.add(op::call, {}, {address_of(scrambler_symbol)});
        } else if (later_functions != 0 && random_.one_in(16)) {
            write_call(number_ + 1 + random_.below(later_functions));
        } else if (!whole_.variables.empty() && random_.one_in(6)) {
            write_variable();
        } else if (random_.one_in(6)) {
            values_.apply(offered_.statement(random_), depth);
        } else {
            const value made = values_.expression(random_.among(offered_.types), depth);
            out_.visible.values.push_back(made);
        }
    }

    void write_variable() {
        const auto [unit, type] =
            *std::next(whole_.variables.begin(), random_.below(whole_.variables.size()));
        const value written = values_.settled(values_.operand(type, depth));
        out_.add(op::write_register, {}, {values_.variable(unit), written});
    }

    /// Whether a function can return in this one's place, and its arguments are sure to fit.
    bool can_take_over(const function& callee) const {
        const function& own = out_.made;
        const auto differing = std::ranges::mismatch(callee.parameters, own.parameters);
        return callee.results == own.results && differing.in1 == callee.parameters.end() &&
               (differing.in2 == own.parameters.end() || own.results.size() <= 1);
    }

    void write_return() {
        const std::size_t next = number_ + 1;
        const bool may_leave = offered_.tested.has_tail_calls();
        if (may_leave && next < whole_.functions.size() && can_take_over(whole_.functions[next]) &&
            !random_.one_in(4))
            return write_call(next, op::tail_call);
        if (may_leave && out_.made.results.empty() && random_.one_in(4)) {
            out_.add(op::tail_call, {}, {address_of(scrambler_symbol)});
        } else {
            out_.add(op::ret, {}, settled_operands(out_.made.results));
        }
    }

    void write_call(std::size_t callee, op kind = op::call) {
        const function& called = whole_.functions[callee];
        std::vector<value> operands = settled_operands(called.parameters);
        operands.insert(operands.begin(),
                        address_of(first_function_symbol + static_cast<std::int64_t>(callee)));
        node& made =
            out_.add(kind, kind == op::call ? called.results : std::vector<type_id>(), operands);
        made.callee = callee;
        out_.visible.values.insert(out_.visible.values.end(), made.results.begin(),
                                   made.results.end());
    }

    std::vector<value> settled_operands(const std::vector<type_id>& types) {
        std::vector<value> operands;
        for (const type_id type : types)
            operands.push_back(values_.settled(values_.operand(type, random_.below(2))));
        return operands;
    }

    /// A call is direct, or goes through a register or through memory.
    value address_of(std::int64_t symbol) {
        const value direct = out_.as_address(out_.leaf(op::symbol, offered_.pointer, symbol));
        if (!random_.one_in(3)) return direct;
        if (random_.one_in(2))
            return out_.as_address(out_.compute(op::select, offered_.pointer,
                                                {values_.earlier(type_id::i1), direct, direct}));
        if (!callee_slot_) {
            callee_slot_ = std::ssize(out_.made.slots);
            out_.made.slots.push_back({8, 8});
        }
        fill_slot(*callee_slot_, 0, direct);
        return out_.as_address(
            out_.compute(op::load, offered_.pointer, {in_slot(*callee_slot_, 0)}));
    }

    void log(value shown) {
        const std::uint32_t offset =
            log_offset + 8 * (next_entry_++ % ((data_bytes - log_offset) / 8));
        out_.add(op::store, {}, {values_.in_data(offset), values_.settled(shown)});
    }

    void refuel() {
        out_.add(op::store, {},
                 {values_.in_data(fuel_offset), out_.constant(type_id::i32, 2 + random_.below(8))});
    }

    /// Takes one unit, and gives whether any is left.
    value has_fuel() {
        const value counter = values_.in_data(fuel_offset);
        const value left =
            out_.with_constant(op::sub, out_.compute(op::load, type_id::i32, {counter}), 1);
        out_.add(op::store, {}, {counter, left});
        return out_.with_constant(op::sgt, left, 0);
    }

    void feed_phis(const flow_graph::shape& shape) {
        const bool is_empty = shape.end == block_end::is_empty;
        for (const std::size_t next : std::set(shape.successors.begin(), shape.successors.end())) {
            // A block may be its own successor, so writing an input can move the phis.
            std::vector<node>& nodes = out_.made.blocks[next].nodes;
            for (std::size_t i = 0; i < nodes.size() && nodes[i].operation == op::phi; ++i) {
                const value phi = nodes[i].results[0];
                const type_id type = out_.type_of(phi);
                const bool is_undefined =
                    !is_empty && indefinite_phis_.contains(phi) && random_.one_in(2);
                const value input = is_undefined ? out_.leaf(op::undefined, type)
                                    : is_empty   ? values_.earlier(type)
                                                 : values_.operand(type, 1);
                out_.used.insert(input);
                nodes[i].operands.push_back(input);
                nodes[i].labels.push_back(out_.made.blocks[out_.position].label);
            }
        }
    }

    void write_end(const flow_graph::shape& shape) {
        switch (shape.end) {
        case block_end::is_empty: break;
        case block_end::jumps: return go_to(shape.successors[0]);
        case block_end::branches: return write_branch(shape.successors[0], shape.successors[1]);
        case block_end::uses_table: return write_table(shape.successors);
        case block_end::returns: return write_return();
        case block_end::traps: out_.add(op::trap, {}, {}); break;
        }
    }

    void go_to(std::size_t next) {
        if (next == out_.position + 1 && random_.one_in(3)) return;
        out_.add(op::jump, {}, {}).labels = {out_.made.blocks[next].label};
    }

    void write_branch(std::size_t ahead, std::size_t other) {
        value takes_other =
            other <= out_.position ? has_fuel() : values_.expression(type_id::i1, depth);
        if (other <= out_.position && random_.one_in(2))
            takes_other = out_.compute(op::bit_and, type_id::i1,
                                       {takes_other, values_.operand(type_id::i1, depth)});
        if (random_.one_in(2)) {
            std::swap(ahead, other);
            takes_other = out_.compute(op::bit_not, type_id::i1, {takes_other});
        }
        out_.add(op::branch, {}, {takes_other}).labels = {out_.made.blocks[other].label};
        go_to(ahead);
    }

    void write_table(const std::vector<std::size_t>& successors) {
        value index =
            values_.below(random_.among(offered_.table_indices), successors.size(), depth);
        if (flow_.has_backward_edge(out_.position))
            index = out_.value_or_constant(has_fuel(), index, 0);
        node& table = jumps_indirectly_ && !random_.one_in(4)
                          ? out_.add(op::indirect_jump, {}, {address_among(successors, index)})
                          : out_.add(op::jump_table, {}, {index});
        for (const std::size_t next : successors)
            table.labels.push_back(out_.made.blocks[next].label);
    }

    value address_among(const std::vector<std::size_t>& successors, value index) {
        value chosen = 0;
        for (std::size_t i = 0; i < successors.size(); ++i) {
            const value own =
                out_.as_address(out_.compute(op::label_address, offered_.pointer, {}));
            out_.last().labels = {out_.made.blocks[successors[i]].label};
            chosen = i == 0 ? own
                            : out_.as_address(out_.compute(
                                  op::select, offered_.pointer,
                                  {out_.with_constant(op::eq, index, i), own, chosen}));
        }
        return chosen;
    }

    const repertoire& offered_;
    const program& whole_;
    std::size_t number_;
    luck& random_;
    node_writer out_;
    expression_writer values_;
    std::size_t statements_; ///< About as many are written.
    flow_graph flow_;
    bool jumps_indirectly_ = random_.one_in(2); ///< Mostly, in place of using tables.
    std::set<value> indefinite_phis_;
    std::optional<std::int64_t> callee_slot_;
    std::uint32_t next_entry_ = static_cast<std::uint32_t>(60 * number_); ///< Of the log.
};

/// Some lists are long, and some are mostly of one type, so that its registers run out.
inline std::vector<type_id> random_types(const repertoire& offered, luck& random,
                                         std::size_t most) {
    const type_id favourite = random.among(offered.types);
    const std::size_t favour = random.below(4);
    std::vector<type_id> types(random.below(1 + (random.one_in(3) ? most : most / 4)));
    for (type_id& each : types)
        each = random.below(4) < favour ? favourite : random.among(offered.types);
    return types;
}

struct generated_program : program {
    std::size_t irreducible_functions = 0;
};

inline generated_program generate(const repertoire& offered, std::uint64_t seed) {
    luck random(seed);
    generated_program made;
    made.features = random.features(offered.tested.facts.target.features);
    // The emulator's processor faults only on the accesses of floats.
    if (!offered.tested.isa.bare_options.ends_with("soft"))
        made.features = made.features - offered.tested.alignment_features;
    const std::size_t share = random.one_in(2) ? 0 : 1 + random.below(4);
    for (const register_unit unit : offered.reservable)
        if (random.below(4) < share) made.reserved |= register_set::of(unit);

    for (const register_unit unit : made.reserved)
        if (const type_id type = random.among(offered.pinned_types);
            offered.can_read(unit, type) && random.one_in(2))
            made.variables[unit] = type;

    made.functions.resize(2 + random.below(3));
    for (function& each : std::span(made.functions).subspan(1)) {
        each.parameters = random_types(offered, random, 24);
        each.results = random_types(offered, random, 10);
        each.swaps_allocator = random.one_in(2);
        if (!random.one_in(3)) continue;
        // The function before it can then end in a tail call.
        const function& before = *(&each - 1);
        each.results = before.results;
        each.parameters = before.parameters;
        if (each.results.size() <= 1)
            each.parameters.resize(random.below(each.parameters.size() + 1));
    }
    for (function& each : made.functions)
        each.keeps_frame_pointer = offered.tested.calls.frame_pointer != absent &&
                                   !made.reserved.contains(offered.tested.calls.frame_pointer) &&
                                   random.one_in(3);
    for (std::size_t i = 0; i < made.functions.size(); ++i) {
        function_generator generator(offered, made, i, random);
        generator.run();
        if (generator.flow().is_irreducible()) ++made.irreducible_functions;
    }
    return made;
}

} // namespace harness::random_programs
