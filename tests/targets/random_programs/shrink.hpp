// The ways to make a program smaller.
//
// An edit changes one thing and keeps the program well formed and within its memory. It may make
// the outcome undefined, so the caller must interpret the result before it trusts it. After each
// edit, whatever has become dead is removed.
#pragma once

#include "targets/random_programs/program.hpp"
#include <functional>
#include <iterator>
#include <set>

namespace harness::random_programs {

inline void erase_at(auto& elements, std::size_t position) {
    elements.erase(elements.begin() + static_cast<std::ptrdiff_t>(position));
}

/// Also drops the inputs of phis whose edges have gone.
inline void remove_unreachable_blocks(function& edited) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
    std::set<std::uint32_t> reached{0};
    for (std::size_t known = 0; std::exchange(known, reached.size()) != reached.size();) {
        for (std::size_t i = 0; i < edited.blocks.size(); ++i) {
            const block& from = edited.blocks[i];
            if (!reached.contains(from.label)) continue;
            const auto reach = [&](std::uint32_t to) {
                edges.emplace(from.label, to);
                reached.insert(to);
            };
            for (const node& each : from.nodes)
                if (each.operation != op::phi && each.operation != op::label_address)
                    std::ranges::for_each(each.labels, reach);
            if (from.falls_through()) reach(edited.blocks[i + 1].label);
        }
    }
    std::erase_if(edited.blocks, [&](const block& each) { return !reached.contains(each.label); });
    for (block& to : edited.blocks) {
        for (node& each : to.nodes) {
            for (std::size_t i = each.labels.size(); each.operation == op::phi && i-- > 0;) {
                if (edges.contains({each.labels[i], to.label})) continue;
                erase_at(each.labels, i);
                erase_at(each.operands, i);
            }
        }
    }
}

inline bool has_effect(const node& each) {
    return each.results.empty() || (row_of(each.operation).properties & (stores | traps)) != 0;
}

inline void remove_dead_nodes(function& edited) {
    std::set<value> values;
    std::set<std::int64_t> slots;
    const auto is_live = [&](const node& each) {
        if (each.filled_slot) return slots.contains(*each.filled_slot);
        return has_effect(each) || std::ranges::any_of(each.results, [&](value result) {
                   return values.contains(result);
               });
    };
    for (std::size_t known = SIZE_MAX; known != values.size() + slots.size();) {
        known = values.size() + slots.size();
        for_each_node(edited, [&](const node& each) {
            if (!is_live(each)) return;
            values.insert(each.operands.begin(), each.operands.end());
            if (each.operation == op::frame_slot) slots.insert(each.payload);
        });
    }
    for (block& each : edited.blocks) std::erase_if(each.nodes, std::not_fn(is_live));
}

inline void remove_dead_code(program& edited) {
    std::set<std::int64_t> named{first_function_symbol};
    for (std::size_t i = 0; i < edited.functions.size(); ++i) {
        function& each = edited.functions[i];
        if (!named.contains(first_function_symbol + static_cast<std::int64_t>(i))) each = {};
        remove_unreachable_blocks(each);
        remove_dead_nodes(each);
        for_each_node(each, [&](const node& user) {
            if (user.operation == op::symbol) named.insert(user.payload);
        });
    }
}

using edit = std::function<void(program&)>;

/// Lists the edits that apply to a program. Those that tend to remove most come first.
class edit_list {
public:
    std::vector<edit> edits;

    explicit edit_list(const program& whole) : whole_(whole) {
        for_each_place(&edit_list::simplify_control);
        for_each_place(&edit_list::remove_effect);
        for (std::size_t i = 0; i < whole.functions.size(); ++i) simplify_interface(i);
        for_each_place(&edit_list::simplify_value);
        for (std::size_t i = 0; i < whole.functions.size(); ++i) join_blocks(i);
        release_registers();
        if (whole.features.bits != 0)
            edits.emplace_back([](program& edited) { edited.features = {}; });
    }

private:
    struct place {
        std::size_t function_number;
        std::size_t block_number;
        std::size_t node_number;

        auto& function_in(auto& whole) const { return whole.functions[function_number]; }
        auto& nodes_in(auto& whole) const { return function_in(whole).blocks[block_number].nodes; }
        auto& node_in(auto& whole) const { return nodes_in(whole)[node_number]; }
    };

    static constexpr std::uint64_t telling_bits = 0x4142434445464749;

    /// Users come before their operands, which may then go with them.
    void for_each_place(void (edit_list::*add_edits)(place, const node&)) {
        for (std::size_t f = 0; f < whole_.functions.size(); ++f)
            for (std::size_t b = whole_.functions[f].blocks.size(); b-- > 0;)
                for (std::size_t n = whole_.functions[f].blocks[b].nodes.size(); n-- > 0;)
                    (this->*add_edits)({f, b, n}, whole_.functions[f].blocks[b].nodes[n]);
    }

    /// A choice of labels becomes a jump, a jump to the next block is left out, and a tail call
    /// becomes a call.
    void simplify_control(place at, const node& old) {
        if (old.operation == op::jump && is_next(at, old.labels[0]))
            edits.emplace_back([at](program& edited) { at.nodes_in(edited).pop_back(); });
        if (old.operation == op::tail_call)
            edits.emplace_back([at](program& edited) {
                function& owner = at.function_in(edited);
                node& call = at.node_in(edited);
                call.operation = op::call;
                for (const type_id type : owner.results)
                    call.results.push_back(owner.new_value(type));
                at.nodes_in(edited).push_back({.operation = op::ret, .operands = call.results});
            });
        if (old.operation != op::branch && old.operation != op::jump_table &&
            old.operation != op::indirect_jump)
            return;
        for (const std::uint32_t to : std::set(old.labels.begin(), old.labels.end()))
            edits.emplace_back([at, to](program& edited) {
                std::vector<node>& nodes = at.nodes_in(edited);
                nodes.erase(nodes.begin() + static_cast<std::ptrdiff_t>(at.node_number),
                            nodes.end());
                nodes.push_back({.operation = op::jump, .labels = {to}});
            });
        if (old.operation == op::branch)
            edits.emplace_back(
                [at](program& edited) { erase_at(at.nodes_in(edited), at.node_number); });
    }

    bool is_next(place at, std::uint32_t to) const {
        const std::vector<block>& blocks = at.function_in(whole_).blocks;
        return at.block_number + 1 < blocks.size() && blocks[at.block_number + 1].label == to;
    }

    /// A block becomes part of the one that falls into it, if nothing names either.
    void join_blocks(std::size_t number) {
        const function& old = whole_.functions[number];
        std::set<std::uint32_t> named;
        for_each_node(
            old, [&](const node& each) { named.insert(each.labels.begin(), each.labels.end()); });
        for (std::size_t i = 1; i < old.blocks.size(); ++i) {
            const std::vector<node>& before = old.blocks[i - 1].nodes;
            if (named.contains(old.blocks[i].label) || named.contains(old.blocks[i - 1].label) ||
                (!before.empty() && before.back().operation == op::branch))
                continue;
            edits.emplace_back([number, i](program& edited) {
                std::vector<block>& blocks = edited.functions[number].blocks;
                std::ranges::move(blocks[i].nodes, std::back_inserter(blocks[i - 1].nodes));
                erase_at(blocks, i);
            });
        }
    }

    void remove_effect(place at, const node& old) {
        const bool is_control = (row_of(old.operation).properties & terminates) != 0;
        if (!has_effect(old) || is_control || old.filled_slot) return;
        if (!old.is_address) return replace_by_constants(at, telling_bits);
        // A store that increments gives way to its own address, which has more room.
        edits.emplace_back([at](program& edited) {
            node& replaced = at.node_in(edited);
            const value zero =
                at.function_in(edited).new_value(at.function_in(edited).types[replaced.results[0]]);
            replaced = {.operation = op::add,
                        .results = replaced.results,
                        .operands = {replaced.operands[0], zero},
                        .is_address = true};
            define_at_entry(at.function_in(edited), zero, 0);
        });
    }

    void simplify_value(place at, const node& old) {
        if (old.operation == op::constant || old.results.empty() || old.operation == op::frame_slot)
            return;
        const function& owner = at.function_in(whole_);
        // Both sides of a choice between addresses are safe.
        if (old.is_address && old.operation == op::select)
            rename(at, old.results[0], old.operands[1]);
        if (old.is_address) return;
        for (const std::uint64_t bits : {std::uint64_t{0}, telling_bits})
            replace_by_constants(at, bits);
        if (has_effect(old) || old.results.size() != 1 ||
            row_of(old.operation).kind == operation_kind::memory ||
            (old.operation == op::phi && old.operands.size() != 1))
            return;
        for (const value used : std::set(old.operands.begin(), old.operands.end()))
            if (owner.types[used] == owner.types[old.results[0]]) rename(at, old.results[0], used);
    }

    void rename(place at, value from, value to) {
        edits.emplace_back([=](program& edited) {
            for_each_node(at.function_in(edited),
                          [&](node& user) { std::ranges::replace(user.operands, from, to); });
        });
    }

    void replace_by_constants(place at, std::uint64_t bits) {
        edits.emplace_back([at, bits](program& edited) {
            const std::vector<value> results = at.node_in(edited).results;
            erase_at(at.nodes_in(edited), at.node_number);
            for (const value each : results) define_at_entry(at.function_in(edited), each, bits);
        });
    }

    static void define_at_entry(function& owner, value defined, std::uint64_t bits) {
        std::vector<node>& entry = owner.blocks[0].nodes;
        entry.insert(entry.begin(), constant_node(owner, defined, bits));
    }

    void simplify_interface(std::size_t number) {
        const function& old = whole_.functions[number];
        for (std::size_t i = old.parameters.size(); i-- > 0;)
            edits.emplace_back(
                [number, i](program& edited) { remove_parameter(edited, number, i); });
        const bool has_tail_call =
            has_operation(old, op::tail_call) ||
            (number != 0 && has_operation(whole_.functions[number - 1], op::tail_call));
        for (std::size_t i = old.results.size(); !has_tail_call && i-- > 0;)
            edits.emplace_back([number, i](program& edited) { remove_result(edited, number, i); });
        if (old.swaps_allocator)
            edits.emplace_back(
                [number](program& edited) { edited.functions[number].swaps_allocator = false; });
        if (old.keeps_frame_pointer)
            edits.emplace_back([number](program& edited) {
                edited.functions[number].keeps_frame_pointer = false;
            });

        bool uses_last_slot = false;
        for_each_node(old, [&](const node& each) {
            uses_last_slot |=
                each.operation == op::frame_slot && each.payload + 1 == std::ssize(old.slots);
        });
        if (!old.slots.empty() && !uses_last_slot)
            edits.emplace_back(
                [number](program& edited) { edited.functions[number].slots.pop_back(); });
    }

    static void remove_parameter(program& edited, std::size_t number, std::size_t position) {
        function& callee = edited.functions[number];
        erase_at(callee.parameters, position);
        for_each_node(callee, [&](node& each) {
            if (each.operation != op::argument ||
                each.payload < static_cast<std::int64_t>(position))
                return;
            if (each.payload-- == static_cast<std::int64_t>(position))
                each = constant_node(callee, each.results[0], telling_bits);
        });
        for (function& caller : edited.functions)
            for_each_node(caller, [&](node& each) {
                if (each.callee == number) erase_at(each.operands, position + 1);
            });
    }

    static void remove_result(program& edited, std::size_t number, std::size_t position) {
        erase_at(edited.functions[number].results, position);
        for_each_node(edited.functions[number], [&](node& each) {
            if (each.operation == op::ret) erase_at(each.operands, position);
        });
        for (function& caller : edited.functions) {
            std::vector<value> lost;
            for_each_node(caller, [&](node& each) {
                if (each.callee != number) return;
                lost.push_back(each.results[position]);
                erase_at(each.results, position);
            });
            for (const value each : lost) define_at_entry(caller, each, telling_bits);
        }
    }

    void release_registers() {
        register_set read;
        for (const function& each_function : whole_.functions)
            for_each_node(each_function, [&](const node& each) {
                if (each.operation == op::machine_register)
                    read |= register_set::of(static_cast<register_unit>(each.payload));
            });
        for (const register_unit unit : whole_.reserved - read)
            edits.emplace_back(
                [unit](program& edited) { edited.reserved -= register_set::of(unit); });
    }

    const program& whole_;
};

} // namespace harness::random_programs
