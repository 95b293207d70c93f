// Fills in assembly templates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code/code_view.hpp>
#include <ctisel/emit/assembly_tables.hpp>
#include <ctisel/emit/label_distances.hpp>
#include <ctisel/support/text_buffer.hpp>
#include <span>
#include <string_view>

namespace ctisel::inline v1::detail {

inline constexpr std::string_view generic_opcode_names[generic_opcode_count] = {
    "phi", "copy", "implicit_def", "argument"};

/// No target nests its forms deeper, so this only stops a malformed list.
inline constexpr unsigned max_form_depth = 32;

template <class Write, class Names>
class assembly_printer {
public:
    constexpr assembly_printer(const assembly_tables& tables, Write& write, const Names& names)
        : tables_(tables), write_(write), names_(names) {}

    template <class Code>
    constexpr bool print(const Code& code) {
        const auto blocks = code.blocks();
        bool shows_entry = blocks.empty() || blocks[0].first != 0;
        for (std::size_t i = 0; i < code.size(); ++i) {
            for (const operand& each : code[i].operands) {
                is_allocated_ &= !is_virtual(each);
                shows_entry =
                    shows_entry || (each.kind == operand_kind::label && each.id == blocks[0].label);
            }
        }

        const bool has_stray_block = code_view(code).has_stray_block();
        const bool has_distances = is_allocated_ && !has_stray_block;
        label_distances<Code> distances(code, tables_.sizes);
        std::size_t block = shows_entry ? 0 : 1;
        for (std::size_t i = 0; i <= code.size(); ++i) {
            for (; block < blocks.size() && blocks[block].first <= i; ++block) {
                print_label(blocks[block].label);
                put(":\n");
            }
            if (i == code.size()) break;
            operands_ = code[i].operands;
            const std::size_t number =
                static_cast<std::size_t>(code[i].code) - generic_opcode_count;
            const assembly_template* longer = nullptr;
            for (const other_template& each : find(tables_.far_instructions, number))
                if (has_distances && distances.may_exceed(i, each.reach)) longer = &each.shape;
            if (longer != nullptr) {
                print_instruction(*longer);
            } else if (number < tables_.instructions.size()) {
                print_instruction(tables_.instructions[number]);
            } else {
                print_generic(code[i].code);
            }
            put("\n");
        }
        return is_valid_ && !has_stray_block;
    }

private:
    /// Gives the templates of that instruction or form.
    static constexpr std::span<const other_template> find(std::span<const other_template> among,
                                                          std::size_t number) {
        std::size_t first = 0;
        while (first < among.size() && among[first].number != number) ++first;
        std::size_t end = first;
        while (end < among.size() && among[end].number == number) ++end;
        return among.subspan(first, end - first);
    }

    constexpr void put(std::string_view text) { write_(text); }

    constexpr void print_invalid() {
        put("?");
        is_valid_ = false;
    }

    constexpr void print_number(std::int64_t number) { put((text_buffer<20>() << number).view()); }

    constexpr void print_numbered(std::string_view prefix, std::uint32_t id) {
        put(prefix);
        print_number(id);
    }

    constexpr void print_label(std::uint32_t id) {
        if constexpr (requires { names_.label(id); }) {
            put(names_.label(id));
        } else {
            print_numbered(".L", id);
        }
    }

    constexpr void print_symbol(const operand& symbol) {
        if constexpr (requires { names_.symbol(symbol.id); }) {
            put(names_.symbol(symbol.id));
        } else {
            print_numbered("sym", symbol.id);
        }
        if (symbol.value > 0) put("+");
        if (symbol.value != 0) print_number(symbol.value);
    }

    constexpr void print_register(std::uint32_t unit, std::size_t holder) {
        if (holder >= tables_.registers.size() || unit >= tables_.registers[holder].size() ||
            tables_.registers[holder][unit].empty())
            return print_invalid();
        put(tables_.registers[holder][unit]);
    }

    constexpr void print_list(std::size_t position, std::size_t holder) {
        if (position >= operands_.size()) return print_invalid();
        std::uint64_t list = raw(operands_[position].value);
        std::string_view separator = "";
        for (const std::string_view name : tables_.registers[holder]) {
            if (name.empty()) continue;
            if ((list & 1U) != 0) {
                put(std::exchange(separator, ", "));
                put(name);
            }
            list >>= 1U;
        }
        if (list != 0) print_invalid();
    }

    constexpr void print_form(const operand& form, std::string_view text, unsigned depth) {
        if (depth == max_form_depth || !has_operands(operands_, raw(form.value), 0))
            return print_invalid();
        const assembly_template& shape = tables_.forms[form.id];
        const auto first = static_cast<std::size_t>(form.value);
        if (first + shape.operand_count > first_variadic_)
            first_variadic_ = first + shape.operand_count;
        print_template(text, first, depth + 1);
    }

    constexpr void print_opposite(std::size_t position, unsigned depth) {
        if (position >= operands_.size() || operands_[position].kind != operand_kind::form)
            return print_invalid();
        const std::span<const other_template> opposite =
            find(tables_.opposite_forms, operands_[position].id);
        if (opposite.empty()) return print_invalid();
        print_form(operands_[position], opposite[0].shape.text, depth);
    }

    constexpr void print_operand(std::size_t position, std::size_t holder, unsigned depth) {
        if (position >= operands_.size()) return print_invalid();
        const operand& shown = operands_[position];
        switch (shown.kind) {
        case operand_kind::virtual_register: return print_numbered("%", shown.id);
        case operand_kind::physical_register: return print_register(shown.id, holder);
        case operand_kind::immediate: return print_number(shown.value);
        case operand_kind::symbol: return print_symbol(shown);
        case operand_kind::frame_slot:
            return is_allocated_ ? print_number(shown.value) : print_numbered("slot", shown.id);
        case operand_kind::label: return print_label(shown.id);
        case operand_kind::form:
            if (shown.id >= tables_.forms.size()) break;
            return print_form(shown, tables_.forms[shown.id].text, depth);
        }
        print_invalid();
    }

    constexpr void print_as_given(std::size_t position) {
        print_operand(position, operands_[position].register_class, 0);
    }

    constexpr void print_template(std::string_view text, std::size_t first, unsigned depth) {
        std::size_t plain = 0;
        std::size_t repeat_start = 0;
        std::size_t repeated = 0;
        bool is_muted = false; // Within a repeated stretch for which there is no operand.
        for (std::size_t at = 0; at < text.size();) {
            const char mark = text[at++];
            if (mark < operand_mark || mark > repeat_end_mark) continue;
            if (!is_muted && at - 1 != plain) put({text.data() + plain, at - 1 - plain});
            if (mark == operand_mark) {
                if (!is_muted)
                    print_operand(first + static_cast<unsigned char>(text[at]),
                                  static_cast<unsigned char>(text[at + 1]), depth);
                at += 2;
            } else if (mark == opposite_mark) {
                if (!is_muted) print_opposite(first + static_cast<unsigned char>(text[at]), depth);
                at += 2;
            } else if (mark == list_mark) {
                if (!is_muted)
                    print_list(first + static_cast<unsigned char>(text[at]),
                               static_cast<unsigned char>(text[at + 1]));
                at += 2;
            } else if (mark == repeat_mark) {
                repeat_start = at;
                repeated = first_variadic_;
                is_muted = repeated >= operands_.size();
            } else if (mark == repeated_operand_mark) {
                if (!is_muted) print_operand(repeated, operands_[repeated].register_class, depth);
            } else {
                if (++repeated < operands_.size()) at = repeat_start;
                is_muted = false;
            }
            plain = at;
        }
        if (plain != text.size()) put({text.data() + plain, text.size() - plain});
    }

    /// Lists the variadic operands, and the virtual registers that the template leaves out.
    constexpr void print_unshown(const assembly_template& shape, bool outputs) {
        std::string_view separator = outputs ? " -> " : " <- ";
        for (std::size_t i = 0; i < operands_.size(); ++i) {
            const bool is_unshown =
                i < shape.operand_count
                    ? is_virtual(operands_[i]) && ((shape.shown_operands >> i) & 1U) == 0
                    : i >= first_variadic_ && !shape.repeats;
            if (!is_unshown || operands_[i].is_output != outputs) continue;
            put(separator);
            print_as_given(i);
            separator = ", ";
        }
    }

    constexpr void print_generic(opcode code) {
        if (!is_generic(code)) return print_invalid();
        put(generic_opcode_names[static_cast<std::size_t>(code)]);
        for (std::size_t i = 0; i < operands_.size(); ++i) {
            put(i == 0 ? " " : ", ");
            print_as_given(i);
        }
    }

    constexpr void print_instruction(const assembly_template& shape) {
        first_variadic_ = shape.operand_count;
        print_template(shape.text, 0, 0);
        print_unshown(shape, false);
        print_unshown(shape, true);
    }

    const assembly_tables& tables_;
    Write& write_;
    const Names& names_;
    std::span<const operand> operands_;
    std::size_t first_variadic_ = 0; ///< Moves past each form's operands as the form is printed.
    bool is_allocated_ = true;
    bool is_valid_ = true;
};

} // namespace ctisel::inline v1::detail
