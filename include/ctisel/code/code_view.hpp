// What makes an instruction list well formed, for every pass that reads one.
//
// A pass asks about each block and instruction as it gets there, and reports a fault in its own
// terms. One check of the whole list beforehand would cost a pass of its own. It would also refuse
// too much: the allocators drop unreachable code, and the printer goes on after a fault.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code/instruction_list.hpp>
#include <ctisel/support/bits.hpp>
#include <ctisel/support/containers.hpp>
#include <span>

namespace ctisel::inline v1::detail {

using operand_span = std::span<const operand>;

constexpr bool is_generic(opcode code) { return code <= opcode::argument; }
constexpr bool is_virtual(const operand& it) { return it.kind == operand_kind::virtual_register; }

/// Whether there are at least `count` operands from position `first` on.
constexpr bool has_operands(operand_span all, std::uint64_t first, std::size_t count) {
    return first <= all.size() && count <= all.size() - first;
}

/// Whether the form is one of `forms`, and its own operands are among the instruction's.
constexpr bool is_valid_form(const operand& form, const auto& forms, operand_span all) {
    return form.id < forms.size() &&
           has_operands(all, raw(form.value), forms[form.id].operand_count);
}

/// Whether the register's class is one of `classes`, and its number is below the count for its
/// kind.
constexpr bool is_valid_register(const operand& it, const auto& classes, auto virtual_count,
                                 unsigned unit_count = max_register_units) {
    return it.register_class < classes.size() &&
           (is_virtual(it) ? it.id < virtual_count
                           : it.id <= unit_count - classes[it.register_class].span);
}

/// Whether the operands from `given` on have registers and outputs just where they are declared.
constexpr bool matches_declaration(const operand* given,
                                   std::span<const operand_constraint> declared) {
    for (const operand_constraint& each : declared) {
        if (given->is_register() != (each.kind == operand_kind::virtual_register) ||
            given->is_output != each.is_output) {
            return false;
        }
        ++given;
    }
    return true;
}

/// Checks a copy, an `implicit_def`, or an argument whose position must be below `argument_count`.
constexpr bool is_valid_generic(opcode code, operand_span given, std::size_t argument_count) {
    if (given.size() != (code == opcode::implicit_def ? 1 : 2) || !given[0].is_output) return false;
    if (code == opcode::copy)
        return given[0].is_register() && given[1].is_register() && !given[1].is_output;
    if (!is_virtual(given[0])) return false;
    return code == opcode::implicit_def ||
           (given[1].kind == operand_kind::immediate && given[1].id < 2 &&
            raw(given[1].value) < argument_count);
}

/// A phi has a virtual result and then pairs, each of which must pass `is_valid_phi_input`.
constexpr bool is_valid_phi(operand_span given) {
    return given.size() % 2 != 0 && is_virtual(given[0]) && given[0].is_output;
}
constexpr bool is_valid_phi_input(const operand& predecessor, const operand& input) {
    return predecessor.kind == operand_kind::label && input.is_register();
}

/// A list of straight-line code may lack `blocks()`. The quick allocator then has no code for
/// edges.
template <class Code>
concept has_blocks = requires(const Code& code) { code.blocks(); };

/// The selector has made the list from rules, with no hook. Its instructions then have the operands
/// that they declare, and it is in SSA form. What comes from the IR's payloads is still unchecked.
template <class Code>
concept declared_code = Code::is_as_declared;

template <class Code>
constexpr decltype(auto) blocks_of(const Code& code) {
    if constexpr (has_blocks<Code>) {
        return code.blocks();
    } else {
        return std::span<const block_start>();
    }
}

/// `Code` has the `size()`, `operator[]` and `blocks()` of an `instruction_list`.
template <class Code>
class code_view {
public:
    constexpr explicit code_view(const Code& code) : code_(code) {}

    constexpr std::uint32_t size() const { return static_cast<std::uint32_t>(code_.size()); }
    constexpr auto operator[](std::size_t position) const { return code_[position]; }

    /// Code from an IR without control flow declares no block, and counts as one with label 0.
    constexpr std::uint32_t block_count() const {
        return blocks_of(code_).size() == 0 ? 1
                                            : static_cast<std::uint32_t>(blocks_of(code_).size());
    }
    constexpr std::uint32_t label_of(std::uint32_t block) const {
        return block < blocks_of(code_).size() ? blocks_of(code_)[block].label : 0;
    }
    /// The range may be used only if it `is_valid`.
    constexpr index_range instructions_of(std::uint32_t block) const {
        const auto& starts = blocks_of(code_);
        return {block < starts.size() ? starts[block].first : 0,
                block + 1 < starts.size() ? starts[block + 1].first : size()};
    }
    constexpr bool is_valid(index_range range) const {
        return range.first <= range.end && range.end <= size();
    }
    /// Whether a block starts past the end of the code. Only a list of the user's own can have one.
    constexpr bool has_stray_block() const {
        for (const auto& each : blocks_of(code_))
            if (each.first > size()) return true;
        return false;
    }
    constexpr std::uint32_t highest_label() const {
        std::uint32_t highest = 0;
        for (const auto& each : blocks_of(code_))
            if (each.label > highest) highest = each.label;
        return highest;
    }

    /// Whether the tables know an instruction's opcode, forms, classes and physical registers.
    constexpr bool is_known(std::size_t position, const machine_tables& machine) const {
        const auto [code, operands] = code_[position];
        if (static_cast<std::size_t>(code) >= machine.instructions.size() ||
            operands.size() < machine[code].operand_count)
            return false;
        for (const operand& each : operands) {
            if (each.kind == operand_kind::form && !is_valid_form(each, machine.forms, operands))
                return false;
            if (each.is_register() && !is_valid_register(each, machine.classes, UINT64_MAX))
                return false;
        }
        return true;
    }

private:
    const Code& code_;
};

} // namespace ctisel::inline v1::detail
