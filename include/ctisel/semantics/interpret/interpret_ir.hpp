// The reference interpreter for an IR, such as `ctisel::dag`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/ir/adaptor.hpp>
#include <ctisel/semantics/interpret/block_walk.hpp>
#include <ctisel/semantics/interpret/environment.hpp>
#include <ctisel/semantics/verify_semantics.hpp>
#include <optional>
#include <utility>
#include <vector>

namespace ctisel::inline v1 {
namespace detail::semantics {

/// A use of one of the user's own operations, which leads to its meaning; or `no_term`.
inline const term& find_use(const target_facts& facts, operation_id id) {
    for (const rule_model* rule : facts.target.members.rules)
        for (const pattern_node& node : rule->nodes)
            if (node.source->kind == word::operation && node.source->operation->id == id)
                return *node.source;
    return no_term;
}

/// An IR's blocks in layout order, with the empty ones.
template <class Ir>
std::vector<block_start> blocks_of(const Ir& ir) {
    std::vector<block_start> blocks;
    const auto last = [&] { return blocks.empty() ? no_block : blocks.back().label; };
    const auto add_empty_blocks = [&]([[maybe_unused]] std::uint32_t position) {
        if constexpr (empty_block_ir<Ir>)
            while (ir.empty_block_after(last()) != no_block)
                blocks.push_back({ir.empty_block_after(last()), position});
    };
    if constexpr (control_flow_ir<Ir>) {
        for (std::uint32_t i = 0; i < ir.node_count(); ++i) {
            const std::uint32_t label = ir.block(ir.node_at(i));
            if (label == last()) continue;
            add_empty_blocks(i);
            blocks.push_back({label, i});
        }
    }
    add_empty_blocks(static_cast<std::uint32_t>(ir.node_count()));
    return blocks;
}

template <class Ir>
class ir_interpreter {
public:
    ir_interpreter(const target_facts& facts, const Ir& ir, environment world)
        : facts_(facts), ir_(ir), world_(std::move(world)), cells_(ir.size()),
          walk_(blocks_of(ir), ir.node_count()) {}

    run_result run() {
        while (!end_ && next_ < ir_.node_count()) {
            if (const std::optional<taken_edge> edge = walk_.fall_to(next_)) run_phis(*edge);
            if (result_.steps++ >= world_.step_limit) end_ = run_end::step_limit;
            result_.position = next_++;
            const node at = ir_.node_at(result_.position);
            const bool is_repeated = result_.position != 0 &&
                                     ir_.index(ir_.node_at(result_.position - 1)) == ir_.index(at);
            if (!end_ && !is_repeated) run_node(at);
        }
        result_.end = end_.value_or(run_end::finished);
        result_.memory = std::move(world_.memory);
        return std::move(result_);
    }

private:
    using node = typename Ir::node;

    struct result_of_node {
        node source;
        std::size_t number;
    };

    /// A value outside its operation's domain does no harm until something depends on it.
    struct cell {
        std::uint64_t value = 0;
        unsigned bits = 0; ///< Zero until it is computed.
        bool is_undefined = false;
    };

    static bool is_leaf(operation_id id) {
        return id == operation_id::undefined || row_of(id).has(operation_row::takes_payload);
    }

    type_id type_of(result_of_node value) const {
        return result_type(ir_, value.source, value.number);
    }

    result_of_node source_of(node user, std::size_t position) const {
        if constexpr (multi_result_ir<Ir>) {
            const auto value = ir_.operand(user, position);
            return {ir_.definition(value), ir_.result_number(value)};
        } else {
            return {ir_.operand(user, position), 0};
        }
    }

    unsigned bits_of_result(node at, std::size_t position) const {
        const std::size_t number =
            facts_.target.catalog.types.find(static_cast<std::uint64_t>(type_of({at, position})));
        return number == not_found ? 0 : bits_of(*facts_.target.catalog.types[number]);
    }

    std::size_t result_count(node at) const { return detail::result_count(ir_, at); }

    /// A leaf is evaluated where it is used, since a phi may use one whose node has not run.
    cell operand(node of, std::size_t position) {
        if (position >= ir_.operand_count(of)) return malformed();
        const auto [source, number] = source_of(of, position);
        if (ir_.index(source) + number >= cells_.size()) return malformed();
        if (is_leaf(ir_.operation(source))) return leaf(source);
        const cell& known = cells_[ir_.index(source) + number];
        return known.bits != 0 ? known : malformed();
    }

    cell malformed() {
        end_ = run_end::malformed;
        return {0, 1, false};
    }

    std::uint64_t needed(node of, std::size_t position) {
        const cell given = operand(of, position);
        if (given.is_undefined) end_ = run_end::out_of_domain;
        return given.value;
    }

    cell leaf(node at) {
        auto value = static_cast<std::uint64_t>(ir_.constant(at));
        switch (ir_.operation(at)) {
        case operation_id::symbol: value = world_.first_symbol + value * world_.spacing; break;
        case operation_id::frame_slot: value = world_.first_slot + value * world_.spacing; break;
        case operation_id::machine_register:
            if (result_.registers.contains(static_cast<register_unit>(value)))
                return {0, bits_of_result(at, 0), true};
            value = world_.registers[static_cast<register_unit>(value)];
            break;
        case operation_id::argument:
            if (value >= world_.arguments.size()) return malformed();
            value = world_.arguments[value].bits;
            break;
        default: break;
        }
        const unsigned bits = bits_of_result(at, 0);
        return {value & low_mask(bits), bits, ir_.operation(at) == operation_id::undefined};
    }

    void run_node(node at) {
        using enum operation_id;
        const operation_id id = ir_.operation(at);
        if (id == unknown) {
            end_ = run_end::unsupported;
        } else if (id == call || id == variadic_call || id == tail_call) {
            make_call(at, id);
        } else if (id == read_register || id == write_register) {
            access_pinned(at, id == write_register);
        } else if (id == indirect_jump) {
            go_to_address(at);
        } else if (id == jump_table) {
            const std::uint64_t index = needed(at, 0);
            if (!end_ && index >= ir_.operand_count(at) - 1) end_ = run_end::out_of_domain;
            if (!end_) go_to(needed(at, index + 1));
        } else if (id == ret) {
            end_ = run_end::finished;
            for (std::size_t i = 0; i < ir_.operand_count(at); ++i)
                result_.returned.push_back(needed(at, i));
        } else if (id != phi && !is_leaf(id)) {
            compute(at, id);
        }
    }

    void access_pinned(node at, bool writes) {
        if (ir_.operand_count(at) == 0 ||
            ir_.operation(source_of(at, 0).source) != operation_id::machine_register)
            return static_cast<void>(malformed());
        const node named = source_of(at, 0).source;
        const auto unit = static_cast<register_unit>(ir_.constant(named));
        const unsigned bits = bits_of_result(named, 0);
        if (writes) {
            write_pinned(world_, result_, unit,
                         needed(at, 1) | (junk_from(world_, unit) & ~low_mask(bits)));
        } else {
            cells_[ir_.index(at)] = {world_.registers[unit] & low_mask(bits), bits, false};
        }
    }

    void go_to_address(node at) {
        const std::uint64_t label = needed(at, 0) - first_label_address;
        for (std::size_t i = 1; i < ir_.operand_count(at) && !end_; ++i)
            if (needed(at, i) == label) return go_to(label);
        if (!end_) end_ = run_end::out_of_domain;
    }

    void make_call(node at, operation_id id) {
        const std::uint64_t address = needed(at, 0);
        std::vector<typed_value> arguments;
        for (std::size_t i = id == operation_id::variadic_call ? 2 : 1;
             i < ir_.operand_count(at) && !end_; ++i)
            arguments.push_back({type_of(source_of(at, i)), needed(at, i)});
        std::vector<type_id> types;
        for (std::size_t i = 0; i < result_count(at); ++i) types.push_back(type_of({at, i}));
        if (end_) return;
        const bool is_tail = id == operation_id::tail_call;
        const run_result callee =
            run_call(world_, result_, address, arguments, is_tail ? world_.result_types : types);
        if (is_tail) result_.returned = callee.returned;
        if (callee.end != run_end::finished || is_tail) end_ = callee.end;
        for (std::size_t i = 0; i < types.size() && !end_; ++i) {
            const unsigned bits = bits_of_result(at, i);
            cells_[ir_.index(at) + i] = {callee.returned[i] & low_mask(bits), bits, false};
        }
    }

    void compute(node at, operation_id id) {
        const bool is_standard = static_cast<unsigned>(id) < standard_operation_count;
        const operation_model standard = standard_model(id, result_count(at));
        const term& own = is_standard ? no_term : find_use(facts_, id);
        if ((!is_standard && own.kind != word::operation) || ir_.operand_count(at) > max_operands ||
            result_count(at) > max_results) {
            end_ = run_end::unsupported;
            return;
        }
        concrete_step step(facts_, true);
        application use{is_standard ? &standard : own.operation, {}, {}, false, {}};
        bool is_undefined = false;
        for (std::size_t i = 0; i < ir_.operand_count(at); ++i) {
            const cell given = operand(at, i);
            use.operands[i] = step.terms.number(given.value, given.bits);
            if (id != operation_id::select || i != (use.operands[0] == yes ? 2 : 1))
                is_undefined |= given.is_undefined;
        }
        for (std::size_t i = 0; i < result_count(at); ++i)
            use.result_bits[i] = bits_of_result(at, i);
        // A meaning may be wider inside, but a cell holds only 64 bits.
        for (const unsigned bits : use.result_bits)
            if (bits > max_bits) step.terms.give_up(obstacle::unsupported_type);
        for (const node_id given : use.operands)
            if (step.terms.bits(given) > max_bits) step.terms.give_up(obstacle::unsupported_type);
        const frame outside{no_instruction, no_pattern};
        expression_reader(step.state, step.effects, step.obligations, outside).perform(own, use);
        if (!end_ && step.terms.obstacle != obstacle::none) end_ = run_end::unsupported;
        if (end_) return;

        step.evaluate(world_, 0);
        const behaviour& effects = step.effects;
        is_undefined |= step.values[effects.in_domain] == 0;
        for (std::size_t i = 0; i < result_count(at); ++i)
            cells_[ir_.index(at) + i] = {step.values[use.results[i]], use.result_bits[i],
                                         is_undefined};
        // Any division may trap outside its domain, as x86's does, even if nothing uses it. So may
        // an atomic access.
        const bool may_trap =
            row_of(id).has(operation_row::divides) || row_of(id).kind == operation_kind::atomic;
        if (is_undefined && (may_trap || result_count(at) == 0 || effects.writes.size != 0)) {
            end_ = run_end::out_of_domain;
        } else if (step.values[effects.trapped] != 0) {
            end_ = run_end::trapped;
        } else if (step.values[effects.branched] != 0) {
            go_to(step.values[effects.destination]);
        }
    }

    void go_to(std::uint64_t label) {
        const std::optional<taken_edge> edge = walk_.jump_to(label);
        if (!edge) return static_cast<void>(malformed());
        run_phis(*edge);
    }

    /// The block's phis all read before any of them writes.
    void run_phis(const taken_edge& edge) {
        next_ = edge.first;
        std::vector<std::pair<std::size_t, cell>> arriving;
        for (std::size_t i = edge.first; i < edge.end; ++i) {
            const node at = ir_.node_at(i);
            if (ir_.operation(at) != operation_id::phi) continue;
            std::size_t input = 0;
            while (input < ir_.operand_count(at) && operand(at, input).value != edge.from)
                input += 2;
            arriving.emplace_back(ir_.index(at), operand(at, input + 1));
        }
        for (const auto& [index, value] : arriving) cells_[index] = value;
    }

    const target_facts& facts_;
    const Ir& ir_;
    environment world_;
    std::vector<cell> cells_;
    block_walk walk_;
    std::size_t next_ = 0;
    std::optional<run_end> end_;
    run_result result_;
};

} // namespace detail::semantics

/// Runs an IR by the meanings of its operations. The target only supplies the user's own
/// operations and types.
template <class Target, ordered_ir Ir>
run_result interpret_ir(const Ir& ir, const environment& world) {
    using namespace detail::semantics;
    if constexpr (!structure_verdict<Target>::diagnose()) {
        return ir_interpreter<Ir>(facts_of<Target>, ir, world).run();
    } else {
        return {};
    }
}

} // namespace ctisel::inline v1
