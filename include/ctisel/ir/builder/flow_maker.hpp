// Adds labels, exits and variables to a draft.
//
// Between one placed label and the next, control has only one way in, so a variable's value is
// known as the code is built. The first read after a label has to wait until every edge is known.
#pragma once

#include <cstdint>
#include <ctisel/ir/builder/node_maker.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail::builder {

template <class Storage>
class flow_maker : public node_maker<Storage> {
    using base = node_maker<Storage>;

public:
    using base::assignments, base::blocks, base::edges, base::end_block, base::fail,
        base::fail_to_make, base::nodes, base::open_block, base::placed, base::push, base::reserve,
        base::variables;

    constexpr void start(function_type type) {
        this->clear(type);
        this->nearby = this->run_start = run_ = 0;
        after_branch_ = none;
        open_block = entry_block;
        std::int64_t position = 0;
        for (const type_id each : this->signature().parameters)
            this->leaf(operation_id::argument, each, position++, {});
    }

    /// Returns `dead_block` if there is no room.
    constexpr std::uint32_t new_block() {
        if (blocks.size() == 1) {
            push(blocks, unplaced);
            push(placed, entry_block);
        }
        return push(blocks, unplaced) ? blocks.count() - 1 : dead_block;
    }
    constexpr bool knows(ir_label label, operation_id user) {
        const auto number = static_cast<std::uint32_t>(label);
        return (number > dead_block && number < blocks.size()) ||
               fail(build_error::unknown_handle, user);
    }

    constexpr void place(ir_label label) {
        const auto number = static_cast<std::uint32_t>(label);
        if (!knows(label, operation_id::label)) return;
        if (blocks[number].place != none)
            return void(fail(build_error::label_placed_twice, operation_id::label));
        if (open_block == dead_block) {
            this->note_stray_nodes();
        } else if (!try_threading(label)) {
            add_jump(label);
        }
        this->run_start = nodes().count();
        ++run_;
        open(number);
    }

    constexpr void jump(ir_label to) {
        if (!knows(to, operation_id::jump) || open_block == dead_block || try_threading(to)) return;
        add_jump(to);
    }

    constexpr void branch(ir_value condition, ir_label to, likelihood hint) {
        const node& given = nodes()[this->number_of(condition)];
        if (given.type != type_id::i1) return void(this->refuse(condition, operation_id::branch));
        if (!knows(to, operation_id::branch) || open_block == dead_block) return;
        if (this->folds && is_constant(given)) return given.payload() != 0 ? jump(to) : void();
        const ir_value tested[] = {condition};
        this->append(operation_id::branch, type_id::none, std::span(tested), true);
        if (!reserve(edges, 2) || !reserve(blocks)) return;
        const std::uint32_t next = blocks.push_reserved(unplaced);
        edges.push_reserved(static_cast<std::uint32_t>(to));
        edges.push_reserved(next);
        if (hint != likelihood::unknown) {
            blocks[open_block].unlikely_edge = hint == likelihood::unlikely ? 0 : 1;
            this->has_unlikely_edges = true;
        }
        end_block(2);
        open(next);
        after_branch_ = next;
    }

    /// For a jump table or an indirect jump. `label_at(i)` gives each destination in turn.
    constexpr void jump_among(operation_id operation, ir_value chooser, std::size_t count,
                              auto label_at) {
        if (!is_integer(nodes()[this->number_of(chooser)].type))
            return void(this->refuse(chooser, operation));
        if (count == 0) return void(fail(build_error::wrong_operand_count, operation));
        for (std::size_t i = 0; i != count; ++i) {
            const ir_label to = label_at(i);
            if (!knows(to, operation) || !push(edges, static_cast<std::uint32_t>(to))) return;
        }
        const ir_value given[] = {chooser};
        this->append(operation, type_id::none, std::span(given), true);
        end_block(static_cast<std::uint32_t>(count));
    }

    constexpr std::uint32_t new_variable(type_id type) {
        if (!is_value_type(type)) return fail_to_make(build_error::wrong_type);
        this->summary_.add(type);
        if (variables.size() == 0) [[unlikely]]
            push(variables, variable{type_id::none, 0, none, none, 0, 0});
        return push(variables, variable{type, 0, none, none, 0, 0}) ? variables.count() - 1 : 0;
    }

    constexpr std::uint32_t get(ir_variable which) {
        if (!knows(which)) return 0;
        variable& it = variables[static_cast<std::size_t>(which)];
        return it.run == run_ ? it.value : read(it);
    }

    constexpr void set(ir_variable which, ir_value given) {
        if (!knows(which)) return;
        const auto number = static_cast<std::uint32_t>(which);
        variable& it = variables[number];
        const std::uint32_t value = this->number_of(given);
        if (nodes()[value].type != it.type) [[unlikely]]
            return void(this->refuse(given, operation_id::unknown));
        it.value = value;
        it.run = run_;
        if (open_block == dead_block) return;
        if (it.assignment != none && it.assignment >= blocks[open_block].assignments.first) {
            assignments[it.assignment].value = value;
        } else if (push(assignments, assignment{number, value})) {
            it.assignment = assignments.count() - 1;
            ++it.assignment_count;
        }
    }

private:
    static constexpr block unplaced{{}, {}, {}, none, absent, false, false};

    constexpr bool knows(ir_variable which) {
        const auto number = static_cast<std::uint32_t>(which);
        return (number != 0 && number < variables.size()) || fail(build_error::unknown_handle);
    }

    [[gnu::always_inline]] constexpr void add_jump(ir_label to) {
        if (!reserve(nodes()) || !reserve(edges)) return;
        nodes().push_reserved({operation_id::jump, type_id::none, {}, true, 0, open_block, 0, {}});
        edges.push_reserved(static_cast<std::uint32_t>(to));
        end_block(1);
    }

    [[gnu::always_inline]] constexpr void open(std::uint32_t number) {
        block& it = blocks[open_block = number];
        it.nodes.first = it.nodes.end = this->nearby = nodes().count();
        it.assignments.first = assignments.count();
        it.place = placed.count();
        push(placed, number);
    }

    /// A jump directly after a branch needs no block of its own.
    constexpr bool try_threading(ir_label to) {
        const block& it = blocks[open_block];
        const auto number = static_cast<std::uint32_t>(to);
        if (open_block != after_branch_ || it.nodes.first != nodes().size() ||
            it.assignments.first != assignments.size() || !this->is_sound() ||
            edges[edges.size() - 2] == number)
            return false;
        edges.last() = number;
        placed.pop();
        open_block = dead_block;
        return true;
    }

    [[gnu::noinline]] constexpr std::uint32_t read(variable& it) {
        if (run_ == 0 && open_block != dead_block)
            return fail_to_make(build_error::variable_not_set);
        if (!reserve(nodes())) return 0;
        it.run = run_;
        return it.first_read = it.value = nodes().push_reserved(
                   {alias, it.type, node::is_unusual, false, 0, open_block, it.first_read, {}});
    }

    std::uint32_t run_ = 0;
    std::uint32_t after_branch_ = none; ///< The block in which the latest branch goes on.
};

} // namespace ctisel::inline v1::detail::builder
