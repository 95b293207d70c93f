// The fast encoder, which expands each instruction's encoding into a function. Parts are
// instantiated for each list of operands and not for each instruction, so the members of a family
// share all that they have in common.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/emit/encoding_state.hpp>
#include <ctisel/emit/encoding_values.hpp>
#include <ctisel/model/machine_tables.hpp>
#include <ctisel/model/target.hpp>
#include <ctisel/support/call_numbered.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

inline constexpr std::size_t max_piece_arguments = 3;
using piece_arguments = std::array<std::int64_t, max_piece_arguments>;

/// Writes a piece, or returns its value. The form's operands start at position `first`.
using piece_function = std::int64_t (*)(encoding_state&, std::size_t first, std::int64_t,
                                        std::int64_t, std::int64_t);

/// One piece of each form, by form number. Forms of other nonterminals report malformed operands.
template <class Target, bool Checks, const class_model* Nonterminal, std::uint64_t Name,
          bool IsValue>
struct piece_table;

inline constexpr std::uint16_t not_in_class = UINT16_MAX;

/// Each unit's number as a register of the class.
template <class Target, const class_model* Holder>
inline constexpr auto register_numbers = [] {
    std::array<std::uint16_t, registers_of<Target>.unit_count> numbers{};
    for (std::uint16_t& number : numbers) number = not_in_class;
    for (const term* name : Holder->registers) {
        const register_model& each = registers_of<Target>.named(name->name);
        numbers[each.unit] = each.number;
    }
    return numbers;
}();

/// For a unit that the operand takes. Knowing its range, the compiler drops the tests that it fits
/// a field.
template <class Target, const operand_model* Declared>
constexpr std::int64_t register_number(std::uint32_t unit) {
    constexpr std::int64_t highest =
        encodings::class_numbers_of<Target>.range_of(*Declared).highest;
    const std::int64_t number = register_numbers<Target, Declared->value_class>[unit];
    if (number > highest) __builtin_unreachable();
    return number;
}

constexpr const term& first_symbol(const term& within) {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): terms have static storage.
    if (within.kind == word::symbol) return within;
    for (const term* child : within.children)
        if (mentions(*child, word::symbol)) return first_symbol(*child);
    return no_term;
}

/// It has its own copy of the state's position, which a stored byte cannot be taken to change.
template <class Target, bool Checks, const operand_model*... Operands>
class part_writer {
public:
    constexpr part_writer(encoding_state& state, const piece_arguments& arguments)
        : state_(state), arguments_(arguments), size_(state.size) {}

    /// Writes the whole of an encoding or a piece.
    template <const term* Part>
    constexpr void write_all() {
        write<Part>();
        state_.size = size_;
    }

    /// Keeps the values of the operands from position `first` on.
    constexpr bool read_operands(std::size_t first) {
        if (Checks && !has_operands(state_.operands, first, sizeof...(Operands)))
            return state_.fail(encode_error::malformed_operands);
        own_ = state_.operands.data() + first;
        [[maybe_unused]] std::size_t position = 0;
        return (read_operand<Operands>(position++) && ...);
    }

    template <const term* Part>
    constexpr void write() {
        if constexpr (encodings::is(*Part, encoding_word::unit)) {
            write_unit<Part>(std::make_index_sequence<fields_of<Part>.known.size>());
        } else if constexpr (encodings::is(*Part, encoding_word::only_if)) {
            if (expand_immediate<Part->children[0]>(*this) != 0)
                write_each<Part, 1>(std::make_index_sequence<Part->children.size - 1>());
        } else if constexpr (encodings::is(*Part, encoding_word::first_fit)) {
            write_first_fit<Part>(child_indices<Part>());
        } else if constexpr (encodings::is(*Part, encoding_word::relaxed)) {
            write_relaxed<Part>(child_indices<Part>());
        } else if constexpr (encodings::is(*Part, encoding_word::label_table)) {
            state_.size = size_;
            state_.write_label_table(sizeof...(Operands), [this] {
                write_each<Part, 0>(child_indices<Part>());
                state_.size = size_;
            });
        } else if constexpr (encodings::is(*Part, encoding_word::piece_of)) {
            state_.size = size_;
            use_piece<Part, false>(std::make_index_sequence<Part->children.size - 1>());
            size_ = state_.size;
        } else {
            static_assert(Part->kind == word::group || Part->kind == word::encoding ||
                              encodings::is(*Part, encoding_word::piece),
                          "ctisel[invalid-encoding]: Part makes no bytes; put values in fields, "
                          "and fields in a unit");
            write_each<Part, 0>(child_indices<Part>());
        }
    }

    constexpr void require(bool fits) { state_.require(fits); }

    template <const term* Leaf>
    constexpr std::int64_t leaf() {
        if constexpr (Leaf->kind == word::arg) {
            return std::get<static_cast<std::size_t>(Leaf->value)>(arguments_);
        } else if constexpr (Leaf->kind == word::label) {
            return state_.address_of_label(own_[position_of<Leaf>()].id);
        } else if constexpr (encodings::is(*Leaf, encoding_word::checked)) {
            return checked_value<Leaf>(*this);
        } else if constexpr (encodings::is(*Leaf, encoding_word::each_label)) {
            return state_.address_of_label(state_.table_label);
        } else if constexpr (encodings::is(*Leaf, encoding_word::each_entry)) {
            return state_.address_within(state_.current_fixup.code_size + state_.table_entry);
        } else if constexpr (encodings::is(*Leaf, encoding_word::here)) {
            return state_.address_within(0);
        } else if constexpr (encodings::is(*Leaf, encoding_word::next_instruction)) {
            return state_.address_within(state_.current_fixup.code_size);
        } else if constexpr (encodings::is(*Leaf, encoding_word::piece_of)) {
            return use_piece<Leaf, true>(std::make_index_sequence<Leaf->children.size - 1>());
        } else {
            constexpr std::size_t position = position_of<Leaf>();
            return values_[position];
        }
    }

private:
    static constexpr operand_kind kind_at(std::size_t position) {
        constexpr operand_kind kinds[] = {kind_of(*Operands)..., operand_kind::immediate};
        return kinds[position];
    }

    static constexpr std::size_t find_operand(const text& name) {
        std::size_t position = 0;
        static_cast<void>(((Operands->name == name || (++position, false)) || ...));
        return position;
    }

    template <const term* Operand>
    static constexpr std::size_t position_of() {
        constexpr std::size_t found = find_operand(Operand->name);
        static_assert(found < sizeof...(Operands),
                      "ctisel[invalid-encoding]: Operand is not one of the instruction's operands; "
                      "list it, or use another");
        return found;
    }

    template <const operand_model* Declared>
    constexpr bool read_operand(std::size_t position) {
        constexpr operand_kind kind = kind_of(*Declared);
        const operand& given = own_[position];
        if constexpr (kind == operand_kind::virtual_register) {
            if constexpr (Checks) {
                if (given.kind != operand_kind::physical_register ||
                    !is_allowed<Declared>(given.id))
                    return state_.fail(encode_error::malformed_operands);
            }
            values_[position] = register_number<Target, Declared>(given.id);
        } else {
            if (Checks && given.kind != kind) return state_.fail(encode_error::malformed_operands);
            values_[position] = given.value;
            if constexpr (kind == operand_kind::immediate)
                require(passes_guards<Declared>(given.value));
        }
        return true;
    }

    /// The bytes hold neither a fixed register nor a tied input, so a wrong one must be caught
    /// here.
    template <const operand_model* Declared>
    constexpr bool is_allowed(std::uint32_t unit) const {
        if constexpr (!Declared->tied_to.empty()) {
            constexpr std::size_t input = find_operand(Declared->tied_to);
            if (own_[input].id != unit) return false;
        }
        if constexpr (Declared->fixed.empty()) {
            return unit < register_numbers<Target, Declared->value_class>.size() &&
                   register_numbers<Target, Declared->value_class>[unit] != not_in_class;
        } else {
            constexpr register_unit fixed = registers_of<Target>.named(Declared->fixed).unit;
            return unit == fixed;
        }
    }

    template <const term* Parent, std::size_t First, std::size_t... Child>
    constexpr void write_each(std::index_sequence<Child...> /*children*/) {
        (write<Parent->children[First + Child]>(), ...);
    }

    template <std::size_t Size>
    constexpr void put(std::uint64_t bits) {
        if (size_ + Size <= state_.code.size()) [[likely]] {
            if constexpr (std::endian::native != std::endian::little)
                bits = __builtin_bswap64(bits);
            __builtin_memcpy(state_.code.data() + size_, &bits, Size);
        }
        size_ += Size;
    }

    template <const term* Unit, std::size_t... Field>
    constexpr void write_unit(std::index_sequence<Field...> /*fields*/) {
        constexpr auto size = static_cast<std::size_t>(Unit->value / 8);
        if constexpr (fields_of<Unit>.relocated.size != 0) {
            const operand& symbol = own_[position_of<&first_symbol(*Unit)>()];
            state_.size = size_;
            state_.add_relocation(symbol, size, &patch_unit<Unit>);
            if constexpr (find_addend(*Unit).kind == word::imm)
                state_.add_to_addend(state_.relocation_count - 1, leaf<&find_addend(*Unit)>());
        }
        put<size>((std::uint64_t{0} | ... | field_bits<fields_of<Unit>.known[Field]>(*this)));
    }

    template <const term* Part, std::size_t... Alternative>
    constexpr void write_first_fit(std::index_sequence<Alternative...> /*alternatives*/) {
        const encoding_state::mark start{size_, state_.relocation_count};
        const bool fitted_before = state_.fits;
        static_cast<void>(((state_.go_back(start), size_ = start.size,
                            write<Part->children[Alternative]>(), state_.fits) ||
                           ...));
        require(fitted_before);
    }

    template <const term* Part, std::size_t... Alternative>
    constexpr void write_relaxed(std::index_sequence<Alternative...> /*alternatives*/) {
        state_.depend_on_addresses();
        state_.current_fixup.last_alternative = sizeof...(Alternative) - 1;
        const std::size_t chosen = state_.current_fixup.alternative;
        ((chosen == Alternative ? write<Part->children[Alternative]>() : void()), ...);
    }

    template <const term* Use, bool IsValue, std::size_t... Argument>
    constexpr std::int64_t use_piece(std::index_sequence<Argument...> /*arguments*/) {
        constexpr std::size_t position = position_of<Use->children[0]>();
        using table = piece_table<Target, Checks, Use->children[0]->operand->value_class,
                                  Use->name.hash, IsValue>;
        const operand& form = own_[position];
        if (Checks && form.id >= table::functions.size()) {
            state_.fail(encode_error::malformed_operands);
            return 0;
        }
        const piece_arguments given{expand_immediate<Use->children[Argument + 1]>(*this)...};
        return table::run(state_, static_cast<std::size_t>(form.value), given[0], given[1],
                          given[2], form.id);
    }

    encoding_state& state_;
    piece_arguments arguments_;
    std::size_t size_;
    const operand* own_ = nullptr;
    std::int64_t values_[sizeof...(Operands) + 1]{};
};

template <class Target, bool Checks, const instruction_model* Owner, std::size_t... Position>
auto writer_for(std::index_sequence<Position...>)
    -> part_writer<Target, Checks, Owner->operands[Position]...>;

template <class Target, bool Checks, const instruction_model* Owner>
using writer_of =
    decltype(writer_for<Target, Checks, Owner>(std::make_index_sequence<Owner->operands.size>()));

constexpr const term* find_piece(const instruction_model& form, std::uint64_t name) {
    const term* found = &no_term;
    for_each_attribute(*form.encoding, [&](const term& part) {
        if (encodings::is(part, encoding_word::piece) && part.name.hash == name) found = &part;
    });
    return found;
}

template <class Writer, const term* Piece, bool IsValue>
[[gnu::flatten, gnu::noinline]] constexpr std::int64_t run_piece(encoding_state& state,
                                                                 std::size_t first, std::int64_t a,
                                                                 std::int64_t b, std::int64_t c) {
    Writer writer(state, {a, b, c});
    if (!writer.read_operands(first)) return 0;
    if constexpr (IsValue) {
        return expand_immediate<Piece->children[0]>(writer);
    } else {
        writer.template write_all<Piece>();
        return 0;
    }
}

template <encode_error Error>
constexpr std::int64_t refuse_piece(encoding_state& state, std::size_t /*first*/,
                                    std::int64_t /*a*/, std::int64_t /*b*/, std::int64_t /*c*/) {
    state.fail(Error);
    return 0;
}

template <class Target, bool Checks, const class_model* Nonterminal, std::uint64_t Name,
          bool IsValue>
struct piece_table {
    template <const instruction_model* Form>
    static constexpr piece_function function_for() {
        if constexpr (Form->produces->name != Nonterminal->name) {
            return &refuse_piece<encode_error::malformed_operands>;
        } else if constexpr (find_piece(*Form, Name)->kind != word::encoding_part) {
            return &refuse_piece<encode_error::no_encoding>;
        } else {
            return &run_piece<writer_of<Target, Checks, Form>, find_piece(*Form, Name), IsValue>;
        }
    }

    template <std::size_t... Form>
    static constexpr auto list_functions(std::index_sequence<Form...> /*forms*/) {
        return std::array<piece_function, sizeof...(Form)>{
            function_for<members_of<Target>.forms[Form]>()...};
    }

    static constexpr auto functions =
        list_functions(std::make_index_sequence<members_of<Target>.forms.size>());

    /// Hundreds of instructions may use a piece, so they share the choice among its forms.
    [[gnu::noinline]] static constexpr std::int64_t run(encoding_state& state, std::size_t first,
                                                        std::int64_t a, std::int64_t b,
                                                        std::int64_t c, std::size_t form) {
        return call_numbered<functions>(form, state, first, a, b, c);
    }
};

template <class Target, bool Checks, const instruction_model* Instruction,
          auto Name = spelled_name<Instruction>>
[[gnu::flatten]] constexpr void write_instruction(encoding_state& state) {
    if constexpr (Instruction->encoding->kind == word::encoding) {
        writer_of<Target, Checks, Instruction> writer(state, {});
        if (writer.read_operands(0)) writer.template write_all<Instruction->encoding>();
    } else {
        state.fail(encode_error::no_encoding);
    }
}

template <class Target, bool Checks, std::size_t... Number>
constexpr auto list_writers(std::index_sequence<Number...> /*instructions*/) {
    return std::array<instruction_writer, sizeof...(Number)>{
        &write_instruction<Target, Checks, opcodes_of<Target>[Number]>...};
}

template <class Target, bool Checks>
struct expanded_writers {
    static constexpr std::size_t count = opcodes_of<Target>.size;
    static constexpr bool may_use_addresses = true;
    static constexpr bool may_pad = [] {
        bool found = false;
        for (const auto each_kind :
             {members_of<Target>.instructions.view(), members_of<Target>.forms.view()})
            for (const instruction_model* each : each_kind)
                found = found || has_padding(*each->encoding);
        return found;
    }();
    /// These are indexed by opcode, without the generic ones.
    static constexpr auto functions =
        list_writers<Target, Checks>(std::make_index_sequence<count>());

    static void write(std::size_t number, encoding_state& state) {
        call_numbered<functions>(number, state);
    }
};

} // namespace ctisel::inline v1::detail
