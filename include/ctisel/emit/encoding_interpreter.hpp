// Runs the compact encoder's byte-code. It recurses only as deeply as an encoding nests.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/emit/encoding_compiler.hpp>
#include <ctisel/emit/encoding_state.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

struct encoding_program {
    const std::uint8_t* bytes;
    const std::uint16_t* bodies;
    const decltype(relocation::patch)* patches;
};

/// It has code only for the operators and the kinds of node that the target's encodings use.
template <operator_set Operators, encoding_node_set Kinds, bool Checks>
class encoding_interpreter {
public:
    // NOLINTNEXTLINE(*-member-init): an operand's variable is set when it is checked.
    encoding_interpreter(encoding_state& state, const encoding_program& program)
        : state_(state), bytes_(program.bytes), program_(program) {
        for (std::size_t i = 0; i < first_operand_variable; ++i) variables_[i] = 0;
    }

    /// Runs an instruction's or a piece's body on the operands from position `first` on.
    std::int64_t run_body(std::size_t node, std::size_t first) {
        const std::uint8_t* at = bytes_ + node;
        if (is<kind::no_encoding>(at)) return fail(encode_error::no_encoding);
        const std::size_t count = at[1];
        if (Checks && !has_operands(state_.operands, first, count))
            return fail(encode_error::malformed_operands);
        own_ = state_.operands.data() + first;
        at += 2;
        for (std::size_t i = 0; i < count; ++i, at += 2) {
            if (!read_operand(bytes_ + two_bytes(at), i) && Checks)
                return fail(encode_error::malformed_operands);
        }
        return run(at);
    }

private:
    using kind = encoding_node;

    template <encoding_node Kind>
    [[gnu::always_inline]] static bool is(const std::uint8_t* node) {
        constexpr bool is_used = Kinds.contains(Kind);
        return is_used && *node == static_cast<std::uint8_t>(Kind);
    }
    [[gnu::always_inline]] static std::size_t two_bytes(const std::uint8_t* at) {
        return at[0] | std::size_t{at[1]} << 8U;
    }

    std::int64_t fail(encode_error error) {
        state_.fail(error);
        return 0;
    }

    [[gnu::always_inline]] bool read_operand(const std::uint8_t* check, std::size_t position) {
        const operand& given = own_[position];
        std::int64_t& value = variables_[first_operand_variable + position];
        if (is<kind::is_register>(check)) {
            const std::uint8_t* table = bytes_ + two_bytes(check + 2);
            const std::uint32_t index = given.id - table[0];
            if (Checks && (given.kind != operand_kind::physical_register || index >= table[1]))
                return false;
            const std::size_t number = two_bytes(table + 2 + 2 * std::size_t{index});
            value = static_cast<std::uint16_t>(number - 1);
            return number != 0 && (check[1] == absent || own_[check[1]].id == given.id);
        }
        value = given.value;
        if (is<kind::is_of_kind>(check)) return given.kind == static_cast<operand_kind>(check[1]);
        guard(value, check + 1);
        return given.kind == operand_kind::immediate;
    }

    void guard(std::int64_t value, const std::uint8_t* link) {
        variables_[self_variable] = value;
        latest_select_ = nullptr;
        run(link);
    }

    /// Returns a value, or writes a part. Most links are leaves, which need no frame on the stack.
    std::int64_t run(const std::uint8_t* link) {
        if (link[1] < variable_links) return run_node(bytes_ + two_bytes(link));
        return link[1] == variable_links ? variables_[link[0]] : link[0];
    }

    [[gnu::noinline]] std::int64_t run_node(const std::uint8_t* node) {
        if (*node >= static_cast<std::uint8_t>(kind::first_operation)) return run_operation(node);
        if (is<kind::slice>(node) || is<kind::field>(node)) return run_field(node);
        if (is<kind::select>(node) && node == latest_select_) return selected_;
        if (is<kind::literal>(node)) return read_literal(node);
        if (is<kind::piece>(node)) return run_piece(node);
        return *node < static_cast<std::uint8_t>(kind::piece) ? run_rare_value(node) : write(node);
    }

    [[gnu::noinline]] std::int64_t run_operation(const std::uint8_t* node) {
        std::int64_t value = run(node + 1);
        const std::int64_t right = run(node + 3);
        with_operator<Operators>(
            static_cast<operation_id>(*node - static_cast<unsigned>(kind::first_operation)),
            [&](auto known) { value = apply_operation<known>(value, right); });
        return value;
    }

    [[gnu::noinline]] std::int64_t run_field(const std::uint8_t* node) {
        std::uint64_t bits = raw(run(node + 3));
        const std::uint64_t mask = UINT64_MAX >> ((0U - node[2]) % 64);
        if (is<kind::slice>(node)) {
            bits >>= node[5] % 64U;
        } else {
            state_.require(bits + (node[2] >= signed_width ? mask / 2 + 1 : 0) <= mask);
        }
        return signed_of((bits & mask) << (node[1] % 64U));
    }

    [[gnu::noinline]] std::int64_t run_rare_value(const std::uint8_t* node) {
        const std::uint32_t code_size = state_.current_fixup.code_size;
        if (is<kind::label>(node)) return state_.address_of_label(own_[node[1]].id);
        if (is<kind::here>(node)) return state_.address_within(0);
        if (is<kind::next_instruction>(node)) return state_.address_within(code_size);
        if (is<kind::each_label>(node)) return state_.address_of_label(state_.table_label);
        if (is<kind::each_entry>(node))
            return state_.address_within(code_size + state_.table_entry);
        const std::int64_t first = run(node + 1);
        if (is<kind::select>(node)) {
            // Both are evaluated, since either may hold a check.
            const std::int64_t values[] = {run(node + 3), run(node + 5)};
            latest_select_ = node;
            return selected_ = values[first != 0 ? 0 : 1];
        }
        guard(first, node + 3);
        return first;
    }

    [[gnu::noinline]] std::int64_t run_piece(const std::uint8_t* node) {
        const operand& form = own_[node[1]];
        encoding_interpreter inner(state_, program_);
        const std::uint8_t* at = node + 3;
        for (std::size_t i = 0; i < node[2]; ++i, at += 2) inner.variables_[i] = run(at);
        const std::uint8_t* const choices = bytes_ + two_bytes(at);
        for (at = choices + 1; at < choices + 2 * std::size_t{*choices}; at += 4) {
            if (two_bytes(at) == form.id)
                return inner.run_body(two_bytes(at + 2), static_cast<std::size_t>(form.value));
        }
        return fail(encode_error::malformed_operands);
    }

    [[gnu::noinline]] std::int64_t write(const std::uint8_t* node) {
        if (is<kind::only_if>(node)) return run(node + 1) != 0 ? run(node + 3) : 0;
        if (is<kind::unit>(node)) {
            std::int64_t bits = 0;
            for (std::size_t i = 0; i < node[2]; ++i) bits |= run(node + 3 + 2 * i);
            state_.put(raw(bits), node[1]);
        } else if (is<kind::sequence>(node)) {
            for (std::size_t i = 0; i < node[1]; ++i) run(node + 2 + 2 * i);
        } else if (is<kind::require>(node)) {
            state_.require(run(node + 1) != 0);
        } else if (is<kind::first_fit>(node)) {
            write_first_fit(node);
        } else if (is<kind::relocate>(node)) {
            state_.add_relocation(own_[node[1]], node[2], program_.patches[node[3]]);
            run(node + 4);
        } else if (is<kind::addend>(node)) {
            const std::size_t number = state_.relocation_count;
            run(node + 3);
            state_.add_to_addend(number, run(node + 1));
        } else if (is<kind::relaxed>(node)) {
            state_.depend_on_addresses();
            state_.current_fixup.last_alternative = static_cast<std::uint8_t>(node[1] - 1);
            if (state_.current_fixup.alternative < node[1])
                run(node + 2 + 2 * std::size_t{state_.current_fixup.alternative});
        } else if (is<kind::label_table>(node)) {
            state_.write_label_table(node[1], [&] {
                latest_select_ = nullptr;
                run(node + 2);
            });
        }
        return 0;
    }

    void write_first_fit(const std::uint8_t* node) {
        const encoding_state::mark start = state_.position();
        const bool fitted_before = state_.fits;
        for (std::size_t i = 0; i < node[1] && (i == 0 || !state_.fits); ++i) {
            state_.go_back(start);
            latest_select_ = nullptr;
            run(node + 2 + 2 * i);
        }
        state_.require(fitted_before);
    }

    encoding_state& state_;
    const std::uint8_t* bytes_;
    const encoding_program& program_;
    const operand* own_ = nullptr;
    /// A choice such as that of an addressing mode is consulted several times in a row. It is
    /// forgotten when a variable changes, or when its checks have been taken back.
    const std::uint8_t* latest_select_ = nullptr;
    std::int64_t selected_ = 0;
    std::int64_t variables_[first_operand_variable + max_interpreted_operands];
};

/// A chunk cut down to its real size. Only this copy reaches the program.
template <class Target, std::size_t Chunk>
struct trimmed_encoding_chunk {
    static constexpr const encoding_chunk& built = encoding_chunk_of<Target, Chunk>;
    static constexpr auto bytes = trim<built.size>(built.bytes);
    static constexpr auto patches = []<std::size_t... Unit>(std::index_sequence<Unit...>) {
        return std::array<decltype(relocation::patch), sizeof...(Unit)>{
            &patch_unit<built.relocated_units[Unit]>...};
    }(std::make_index_sequence<built.relocated_units.size>());
};

template <class Target, std::size_t Chunk>
inline constexpr auto encoding_bodies = trim<encoding_chunk_of<Target, Chunk>.bodies.size>(
    encoding_chunk_of<Target, Chunk>.bodies.items);

/// The expanded writers that stand in for a chunk that is too large.
template <class Target, bool Checks, std::size_t Chunk>
inline constexpr auto expanded_chunk = []<std::size_t... Number>(std::index_sequence<Number...>) {
    constexpr std::size_t first = Chunk * instructions_per_encoding_chunk;
    constexpr std::size_t last = opcodes_of<Target>.size - 1;
    return list_writers<Target, Checks>(
        std::index_sequence<(first + Number < last ? first + Number : last)...>());
}(std::make_index_sequence<instructions_per_encoding_chunk>());

template <class Target, bool Checks,
          class Chunks = std::make_index_sequence<
              opcodes_of<Target>.size / instructions_per_encoding_chunk + 1>>
struct interpreted_writers;
template <class Target, bool Checks, std::size_t... Chunk>
struct interpreted_writers<Target, Checks, std::index_sequence<Chunk...>> {
    static constexpr std::size_t count = opcodes_of<Target>.size;
    static constexpr operator_set operators = (encoding_chunk_of<Target, Chunk>.operators | ...);
    static constexpr encoding_node_set kinds = (encoding_chunk_of<Target, Chunk>.kinds | ...);
    static constexpr bool may_pad = ((encoding_chunk_of<Target, Chunk>.has_padding ||
                                      encoding_chunk_of<Target, Chunk>.is_too_large) ||
                                     ...);
    static constexpr bool may_use_addresses =
        (encoding_chunk_of<Target, Chunk>.is_too_large || ...) ||
        !(kinds &
          encoding_node_set::of_each({encoding_node::label, encoding_node::here,
                                      encoding_node::next_instruction, encoding_node::each_label,
                                      encoding_node::each_entry, encoding_node::relaxed}))
             .empty();

    [[gnu::always_inline]] static void write(std::size_t number, encoding_state& state) {
        static constexpr encoding_program programs[] = {program_of<Chunk>()...};
        const std::size_t chunk = number / instructions_per_encoding_chunk;
        number %= instructions_per_encoding_chunk;
        if ((write_if_expanded<Chunk>(chunk, number, state) || ...)) return;
        encoding_interpreter<operators, kinds, Checks>(state, programs[chunk])
            .run_body(programs[chunk].bodies[number], 0);
    }

private:
    template <std::size_t Which>
    static constexpr encoding_program program_of() {
        if constexpr (encoding_chunk_of<Target, Which>.is_too_large) {
            return {};
        } else {
            using last = trimmed_encoding_chunk<Target, last_sharing_with(Which)>;
            return {last::bytes.data(), encoding_bodies<Target, Which>.data(),
                    last::patches.data()};
        }
    }

    static constexpr std::size_t last_sharing_with(std::size_t chunk) {
        constexpr bool shares[] = {(encoding_chunk_of<Target, Chunk>.continues &&
                                    !encoding_chunk_of<Target, Chunk>.is_too_large)...,
                                   false};
        while (shares[chunk + 1]) ++chunk;
        return chunk;
    }

    template <std::size_t Which>
    [[gnu::always_inline]] static bool write_if_expanded([[maybe_unused]] std::size_t chunk,
                                                         [[maybe_unused]] std::size_t number,
                                                         [[maybe_unused]] encoding_state& state) {
        if constexpr (encoding_chunk_of<Target, Which>.is_too_large) {
            if (chunk == Which) expanded_chunk<Target, Checks, Which>[number](state);
            return chunk == Which;
        } else {
            return false;
        }
    }
};

} // namespace ctisel::inline v1::detail
