// Assembly templates and register names in the compact form that the printer reads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/emit/longest_encoding.hpp>
#include <ctisel/model/machine_tables.hpp>
#include <ctisel/model/target.hpp>
#include <ctisel/support/type_name.hpp>
#include <span>
#include <string_view>
#include <utility>

namespace ctisel::inline v1::detail {

/// What the `$` sequences of a template become.
enum assembly_mark : char {
    operand_mark = 1, ///< The operand's position follows, and then the class for its name.
    opposite_mark,    ///< The same follow, for a form whose opposite is printed.
    list_mark,        ///< The same follow, for an immediate that is a register list.
    repeat_mark,
    repeated_operand_mark,
    repeat_end_mark,
};

inline constexpr std::size_t max_assembly_size = 1024;

struct parsed_assembly {
    bounded_list<char, max_assembly_size> text;
    std::uint32_t shown_operands;
    bool repeats;
    bool is_valid;
};

class assembly_parser {
public:
    constexpr assembly_parser(const target_catalog& catalog, const instruction_model& owner,
                              const term& source)
        : catalog_(catalog), owner_(owner), source_(source), rest_(source.name.view()) {}

    constexpr parsed_assembly run() {
        out_.is_valid = true;
        if (source_.kind == word::foreign) list_operands();
        while (!rest_.empty()) {
            const char next = take();
            if (next == '$') {
                parse_sequence();
            } else {
                out_.text.push(next);
                out_.is_valid &= next < operand_mark || next > repeat_end_mark;
            }
        }
        out_.is_valid &= !out_.text.overflowed && !is_repeating_;
        return out_;
    }

private:
    constexpr char take() {
        const char next = rest_.front();
        rest_.remove_prefix(1);
        return next;
    }

    constexpr bool skip(char wanted) {
        return !rest_.empty() && rest_.front() == wanted && take() == wanted;
    }

    constexpr text take_name() {
        const std::string_view start = rest_;
        while (!rest_.empty() && is_word_character(rest_.front())) take();
        return make_text(start.data(), start.size() - rest_.size());
    }

    constexpr void parse_sequence() {
        if (skip('$')) {
            out_.text.push('$');
        } else if (skip('(')) {
            out_.is_valid &= !std::exchange(is_repeating_, true);
            out_.repeats = true;
            out_.text.push(repeat_mark);
        } else if (skip('*')) {
            out_.is_valid &= is_repeating_;
            out_.text.push(repeated_operand_mark);
        } else if (skip(')')) {
            out_.is_valid &= std::exchange(is_repeating_, false);
            out_.text.push(repeat_end_mark);
        } else if (skip('!')) {
            add_opposite(owner_.find_operand(take_name()));
        } else {
            const bool has_braces = skip('{');
            const std::size_t position = owner_.find_operand(take_name());
            const text holder = has_braces && skip(':') ? take_name() : text{};
            const bool is_list = !holder.empty() && skip('*');
            out_.is_valid &= position != not_found && (!has_braces || skip('}')) &&
                             (!is_list || owner_.operands[position]->kind == word::imm);
            if (out_.is_valid) add_operand(position, holder, is_list ? list_mark : operand_mark);
        }
    }

    constexpr void add_opposite(std::size_t position) {
        out_.is_valid &=
            position != not_found && kind_of(*owner_.operands[position]) == operand_kind::form;
        if (out_.is_valid) add_operand(position, {}, opposite_mark);
    }

    constexpr void add_operand(std::size_t position, text holder,
                               assembly_mark mark = operand_mark) {
        const operand_model& declared = *owner_.operands[position];
        if (holder.empty() && declared.is_register()) holder = declared.value_class->name;
        const std::size_t class_id = holder.empty() ? 0 : catalog_.classes.find(holder.hash);
        out_.is_valid &= class_id != not_found;
        out_.shown_operands |= 1U << position;
        out_.text.push(mark);
        out_.text.push(static_cast<char>(position));
        out_.text.push(static_cast<char>(class_id));
    }

    /// An instruction without a template prints as its name and then its operands.
    constexpr void list_operands() {
        for (const char letter : owner_.name.view()) out_.text.push(letter);
        for (std::size_t i = 0; i < owner_.operands.size; ++i) {
            if (i != 0) out_.text.push(',');
            out_.text.push(' ');
            add_operand(i, {});
        }
    }

    const target_catalog& catalog_;
    const instruction_model& owner_;
    const term& source_;
    std::string_view rest_;
    parsed_assembly out_{};
    bool is_repeating_ = false;
};

struct assembly_template {
    std::string_view text;
    std::uint32_t shown_operands = 0;
    std::uint8_t operand_count = 0;
    bool repeats = false;
    bool is_valid = false;
};

template <class Target, const instruction_model* Owner, const term* Source = Owner->assembly>
struct assembly_data {
    static constexpr parsed_assembly parsed =
        assembly_parser(catalog_of<Target>, *Owner, *Source).run();
    static constexpr auto text = trim<parsed.text.size>(parsed.text.items);

    static constexpr assembly_template view() {
        return {{text.data(), text.size()},
                parsed.shown_operands,
                static_cast<std::uint8_t>(Owner->operands.size),
                parsed.repeats,
                parsed.is_valid};
    }
};

/// One class's register names by unit; empty for a unit that it lacks.
template <class Target, const class_model* Holder>
inline constexpr auto register_names = [] {
    std::array<std::string_view, registers_of<Target>.unit_count> names{};
    for (std::string_view& name : names) name = "";
    for (const term* name : Holder->registers)
        names[registers_of<Target>.named(name->name).unit] = name->name.view();
    return names;
}();

/// How many bytes may lie between an instruction and a label before it, or one after it.
struct label_reach {
    std::int64_t behind = 0;
    std::int64_t ahead = 0;
};

/// An instruction's `far_assembly`, or a form's `opposite_assembly`.
struct other_template {
    std::size_t number = 0; ///< Of the instruction or the form.
    assembly_template shape;
    label_reach reach;
};

struct other_assembly {
    std::size_t owner;
    const term* source;
};

constexpr void for_each_other_assembly(list<const instruction_model*> owners, auto visit) {
    for (std::size_t i = 0; i < owners.size; ++i)
        if (const word kind = owners[i]->other_assembly->kind; kind != word::foreign)
            for_each_attribute(*owners[i]->syntax, kind,
                               [&](const term& source) { visit(other_assembly{i, &source}); });
}

template <const auto& Owners>
inline constexpr auto with_other_assembly = [] {
    constexpr std::size_t count = [] {
        std::size_t found = 0;
        for_each_other_assembly({Owners.items, Owners.size}, [&](other_assembly) { ++found; });
        return found;
    }();
    bounded_list<other_assembly, count + 1> all{};
    for_each_other_assembly({Owners.items, Owners.size},
                            [&](other_assembly each) { all.push(each); });
    return all;
}();

constexpr label_reach reach_of(const term& assembly) {
    if (assembly.kind != word::far_assembly) return {};
    return {assembly.children[0]->value, assembly.children[1]->value};
}

template <class Target, const auto& Owners, std::size_t... Each>
constexpr std::array<other_template, sizeof...(Each)>
list_other_templates(std::index_sequence<Each...> /*owners*/) {
    [[maybe_unused]] constexpr const auto& all = with_other_assembly<Owners>;
    return {other_template{all[Each].owner,
                           assembly_data<Target, Owners[all[Each].owner], all[Each].source>::view(),
                           reach_of(*all[Each].source)}...};
}

template <class Target, const auto& Owners>
inline constexpr auto other_templates = list_other_templates<Target, Owners>(
    std::make_index_sequence<with_other_assembly<Owners>.size>());

template <class Target>
inline constexpr list<const instruction_model*> forms_of = members_of<Target>.forms.view();

/// Only a target with a `far_assembly` needs these.
template <class Target>
inline constexpr auto longest_encodings = [] {
    constexpr bool is_needed = with_other_assembly<opcodes_of<Target>>.size != 0;
    std::array<longest_encoding, is_needed ? opcodes_of<Target>.size : 0> sizes{};
    for (std::size_t i = 0; i != sizes.size(); ++i)
        sizes[i] = longest_of(members_of<Target>, *opcodes_of<Target>[i]);
    return sizes;
}();

struct assembly_tables {
    std::span<const assembly_template> instructions; ///< By opcode, less the generic ones.
    std::span<const assembly_template> forms;
    std::span<const std::span<const std::string_view>> registers; ///< By class, then by unit.
    std::span<const other_template> far_instructions;
    std::span<const other_template> opposite_forms;
    std::span<const longest_encoding> sizes; ///< In the order of `instructions`.
};

template <class Target, class Instructions = std::make_index_sequence<opcodes_of<Target>.size>,
          class Forms = std::make_index_sequence<members_of<Target>.forms.size>,
          class Classes = std::make_index_sequence<catalog_of<Target>.classes.size>>
struct assembly_lists;

template <class Target, std::size_t... Instruction, std::size_t... Form, std::size_t... Class>
struct assembly_lists<Target, std::index_sequence<Instruction...>, std::index_sequence<Form...>,
                      std::index_sequence<Class...>> {
    static constexpr std::array<assembly_template, sizeof...(Instruction)> instructions{
        assembly_data<Target, opcodes_of<Target>[Instruction]>::view()...};
    static constexpr std::array<assembly_template, sizeof...(Form)> forms{
        assembly_data<Target, members_of<Target>.forms[Form]>::view()...};
    static constexpr std::array<std::span<const std::string_view>, sizeof...(Class)> registers{
        std::span<const std::string_view>(
            register_names<Target, catalog_of<Target>.classes[Class]>)...};
    static constexpr assembly_tables tables{instructions,
                                            forms,
                                            registers,
                                            other_templates<Target, opcodes_of<Target>>,
                                            other_templates<Target, forms_of<Target>>,
                                            longest_encodings<Target>};
};

/// The first instruction or form whose template is malformed, or else `no_instruction`.
template <class Target>
constexpr const instruction_model* find_invalid_assembly() {
    const assembly_tables& tables = assembly_lists<Target>::tables;
    for (std::size_t i = 0; i < tables.instructions.size(); ++i)
        if (!tables.instructions[i].is_valid) return opcodes_of<Target>[i];
    for (std::size_t i = 0; i < tables.forms.size(); ++i)
        if (!tables.forms[i].is_valid) return members_of<Target>.forms[i];
    for (const other_template& each : tables.far_instructions)
        if (!each.shape.is_valid) return opcodes_of<Target>[each.number];
    for (const other_template& each : tables.opposite_forms)
        if (!each.shape.is_valid) return members_of<Target>.forms[each.number];
    return &no_instruction;
}

template <auto Owner>
constexpr void report_assembly() {
    constexpr bool is_valid = Owner.size() == 0;
    static_assert(is_valid,
                  "ctisel[invalid-assembly]: Owner's assembly has a stray $, or is too long; write "
                  "$operand, ${operand:Class} or $$");
}

} // namespace ctisel::inline v1::detail
