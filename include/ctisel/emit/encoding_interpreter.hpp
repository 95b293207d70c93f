// Runs the compact encoder's byte-code. It recurses only as deeply as an encoding nests.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/emit/encoding_code.hpp>
#include <ctisel/emit/encoding_state.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

struct encoding_program {
    const std::uint8_t* bytes;
    const std::uint16_t* bodies;
    const decltype(relocation::patch)* patches;
};

/// It has code only for the operators that the target's encodings use.
template <operator_set Used>
class encoding_interpreter {
public:
    encoding_interpreter(encoding_state& state, const encoding_program& program)
        : state_(state), program_(program) {}

    /// Runs an instruction's or a piece's body on the operands from position `first` on.
    std::int64_t run_body(std::size_t node, std::size_t first) {
        const std::uint8_t* at = program_.bytes + node;
        if (kind_at(at) == encoding_node::no_encoding) return fail(encode_error::no_encoding);
        const std::size_t count = at[1];
        if (!has_operands(state_.operands, first, count))
            return fail(encode_error::malformed_operands);
        own_ = state_.operands.data() + first;
        at += 2;
        for (std::size_t i = 0; i < count; ++i, at += 2) {
            if (!passes(child(at), own_[i])) return fail(encode_error::malformed_operands);
        }
        return run(at);
    }

private:
    static encoding_node kind_at(const std::uint8_t* node) {
        return static_cast<encoding_node>(*node);
    }
    static std::size_t two_bytes(const std::uint8_t* at) {
        return at[0] | std::size_t{at[1]} << 8U;
    }
    const std::uint8_t* child(const std::uint8_t* link) const {
        return program_.bytes + two_bytes(link);
    }

    std::int64_t fail(encode_error error) {
        state_.fail(error);
        return 0;
    }

    /// Returns the register's number plus one, or zero if the table lacks the unit.
    std::size_t number_of(std::uint32_t unit, const std::uint8_t* link) const {
        const std::uint8_t* table = child(link);
        const std::uint32_t index = unit - table[0];
        return index < table[1] ? two_bytes(table + 2 + 2 * std::size_t{index}) : 0;
    }

    std::int64_t guarded(std::int64_t value, const std::uint8_t* guard) {
        self_ = value;
        state_.require(run(guard) != 0);
        return value;
    }

    bool passes(const std::uint8_t* check, const operand& given) {
        if (kind_at(check) == encoding_node::is_register)
            return given.kind == operand_kind::physical_register &&
                   number_of(given.id, check + 2) != 0 &&
                   (check[1] == absent || own_[check[1]].id == given.id);
        if (kind_at(check) == encoding_node::is_of_kind)
            return given.kind == static_cast<operand_kind>(check[1]);
        guarded(given.value, check + 1);
        return given.kind == operand_kind::immediate;
    }

    /// Returns a value, or writes a part.
    std::int64_t run(const std::uint8_t* link) {
        using enum encoding_node;
        const std::uint8_t* const node = child(link);
        switch (kind_at(node)) {
        case literal: return read_literal(node + 2, node[1]);
        case register_number:
            return static_cast<std::uint32_t>(number_of(own_[node[1]].id, node + 2) - 1);
        case number: return own_[node[1]].value;
        case label: return state_.address_of_label(own_[node[1]].id);
        case argument: return arguments_[node[1]];
        case self: return self_;
        case here: return state_.address_within(0);
        case next_instruction: return state_.address_within(state_.current_fixup.code_size);
        case each_label: return state_.address_of_label(state_.table_label);
        case each_entry:
            return state_.address_within(state_.current_fixup.code_size + state_.table_entry);
        case checked: return guarded(run(node + 1), node + 3);
        case field:
        case slice: return run_field(node);
        case piece: return run_piece(node);
        default: break;
        }
        if (kind_at(node) < first_operation) {
            write(node);
            return 0;
        }
        const auto id = static_cast<operation_id>(*node - static_cast<unsigned>(first_operation));
        std::size_t arity = 0;
        with_operator<Used>(id, [&](auto known) { arity = arity_of<known>; });
        std::int64_t values[3]{};
        for (std::size_t i = 0; i < arity; ++i) values[i] = run(node + 1 + 2 * i);
        with_operator<Used>(id, [&](auto known) {
            values[0] = apply_operation<known>(values[0], values[1], values[2]);
        });
        return values[0];
    }

    static std::int64_t read_literal(const std::uint8_t* bytes, std::size_t width) {
        std::int64_t value = static_cast<std::int8_t>(bytes[--width]); // NOLINT(*-char-misuse)
        while (width != 0) value = value * 256 + bytes[--width];
        return value;
    }

    std::int64_t run_field(const std::uint8_t* node) {
        const field_span place(node[1], node[2] & ~signed_width, node[2] >= signed_width);
        auto bits = static_cast<std::uint64_t>(run(node + 3));
        if (kind_at(node) == encoding_node::slice) {
            bits >>= node[5];
        } else {
            state_.require(place.fits(static_cast<std::int64_t>(bits)));
        }
        return signed_of(place.holding(signed_of(bits)));
    }

    std::int64_t run_piece(const std::uint8_t* node) {
        const operand& form = own_[node[1]];
        encoding_interpreter inner(state_, program_);
        const std::uint8_t* at = node + 3;
        for (std::size_t i = 0; i < node[2]; ++i, at += 2) inner.arguments_[i] = run(at);
        const std::uint8_t* const choices = child(at);
        for (at = choices + 1; at < choices + 2 * std::size_t{*choices}; at += 4) {
            if (two_bytes(at) == form.id)
                return inner.run_body(two_bytes(at + 2), static_cast<std::size_t>(form.value));
        }
        return fail(encode_error::malformed_operands);
    }

    void write(const std::uint8_t* node) {
        using enum encoding_node;
        switch (kind_at(node)) {
        case unit: {
            std::int64_t bits = 0;
            for (std::size_t i = 0; i < node[2]; ++i) bits |= run(node + 3 + 2 * i);
            return state_.put(static_cast<std::uint64_t>(bits), node[1]);
        }
        case relocate:
            state_.add_relocation(own_[node[1]], node[2], program_.patches[node[3]]);
            run(node + 4);
            return;
        case only_if:
            if (run(node + 1) != 0) run(node + 3);
            return;
        case first_fit: return write_first_fit(node);
        case relaxed:
            state_.uses_addresses = true;
            state_.current_fixup.last_alternative = static_cast<std::uint8_t>(node[1] - 1);
            if (state_.current_fixup.alternative < node[1])
                run(node + 2 + 2 * std::size_t{state_.current_fixup.alternative});
            return;
        case label_table: return state_.write_label_table(node[1], [&] { run(node + 2); });
        default:
            for (std::size_t i = 0; i < node[1]; ++i) run(node + 2 + 2 * i);
        }
    }

    void write_first_fit(const std::uint8_t* node) {
        const encoding_state::mark start = state_.position();
        const bool fitted_before = state_.fits;
        for (std::size_t i = 0; i < node[1] && (i == 0 || !state_.fits); ++i) {
            state_.go_back(start);
            run(node + 2 + 2 * i);
        }
        state_.require(fitted_before);
    }

    encoding_state& state_;
    const encoding_program& program_;
    const operand* own_ = nullptr;
    std::int64_t self_ = 0;
    piece_arguments arguments_{};
};

/// A chunk cut down to its real size. Only this copy reaches the program.
template <class Target, std::size_t Chunk>
struct trimmed_encoding_chunk {
    static constexpr const encoding_chunk& built = encoding_chunk_of<Target, Chunk>;
    static constexpr auto bytes = trim<built.bytes.size>(built.bytes.items);
    static constexpr auto bodies = trim<built.bodies.size>(built.bodies.items);
    static constexpr auto patches = []<std::size_t... Unit>(std::index_sequence<Unit...>) {
        return std::array<decltype(relocation::patch), sizeof...(Unit)>{
            &patch_unit<built.relocated_units[Unit]>...};
    }(std::make_index_sequence<built.relocated_units.size>());
    static constexpr encoding_program program{bytes.data(), bodies.data(), patches.data()};
};

/// The expanded writers that stand in for a chunk that is too large.
template <class Target, std::size_t Chunk>
inline constexpr auto expanded_chunk = []<std::size_t... Number>(std::index_sequence<Number...>) {
    constexpr std::size_t first = Chunk * instructions_per_encoding_chunk;
    constexpr std::size_t last = opcodes_of<Target>.size - 1;
    return list_writers<Target>(
        std::index_sequence<(first + Number < last ? first + Number : last)...>());
}(std::make_index_sequence<instructions_per_encoding_chunk>());

template <class Target, class Chunks = std::make_index_sequence<
                            opcodes_of<Target>.size / instructions_per_encoding_chunk + 1>>
struct interpreted_writers;
template <class Target, std::size_t... Chunk>
struct interpreted_writers<Target, std::index_sequence<Chunk...>> {
    static constexpr std::size_t count = opcodes_of<Target>.size;

    static void write(std::size_t number, encoding_state& state) {
        static constexpr encoding_program programs[] = {program_of<Chunk>()...};
        const std::size_t chunk = number / instructions_per_encoding_chunk;
        number %= instructions_per_encoding_chunk;
        if ((write_if_expanded<Chunk>(chunk, number, state) || ...)) return;
        encoding_interpreter<(encoding_chunk_of<Target, Chunk>.operators | ...)>(state,
                                                                                 programs[chunk])
            .run_body(programs[chunk].bodies[number], 0);
    }

private:
    template <std::size_t Which>
    static constexpr encoding_program program_of() {
        if constexpr (encoding_chunk_of<Target, Which>.is_too_large) {
            return {};
        } else {
            return trimmed_encoding_chunk<Target, Which>::program;
        }
    }

    template <std::size_t Which>
    [[gnu::always_inline]] static bool write_if_expanded([[maybe_unused]] std::size_t chunk,
                                                         [[maybe_unused]] std::size_t number,
                                                         [[maybe_unused]] encoding_state& state) {
        if constexpr (encoding_chunk_of<Target, Which>.is_too_large) {
            if (chunk == Which) expanded_chunk<Target, Which>[number](state);
            return chunk == Which;
        } else {
            return false;
        }
    }
};

} // namespace ctisel::inline v1::detail
