// A tile while it is built: its parts, instructions and results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/linked_state.hpp>
#include <ctisel/select/cache/tile.hpp>
#include <ctisel/select/matcher/traits.hpp>
#include <ctisel/select/output.hpp>
#include <new>
#include <span>

namespace ctisel::inline v1::detail {

/// A register; or a form that has been made, where `added` is its position in the pool.
struct tile_value {
    word_source source;
    operand_head mask;
    operand_head added;

    friend bool operator==(const tile_value&, const tile_value&) = default;
};

/// An operand, which may be a form or come from an expression.
struct pending_operand {
    operand fixed;
    word_source source;
    std::uint64_t masks[2];
    std::uint8_t expression; ///< Its number in the draft, or `absent`.
};

inline pending_operand fixed_operand(const operand& fixed) { return {fixed, {}, {}, absent}; }

inline pending_operand operand_in(tile_value held, std::uint8_t register_class, bool is_output) {
    return {register_operand(register_of(held.added), register_class, is_output),
            held.source,
            {held.mask, 0},
            absent};
}

// Its arrays are written before they are read; clearing them would cost more than most tiles.
// NOLINTBEGIN(*-member-init)
template <class Tables, class State>
class tile_draft {
    using slot_mask = typename State::slot_mask;
    using step_type = tile_step<typename State::needs>;

public:
    /// The tile would be too large or too unusual, so the ordinary passes must serve such nodes.
    bool is_refused = false;
    std::uint32_t cost = 0;
    for_a_phi serves = for_a_phi::not_at_all;

    tile_draft(record_table& records, cell_finder<State> cells, State& root)
        : records_(records), cells_(cells), root_(root) {
        for (std::size_t i = 0; i != first_deep_part; ++i) nodes_[i] = &cells[root.parts[i]];
    }

    /// Returns the tile's offset, or `refused_tile`.
    record_offset finish(bool demands_extras) {
        return is_refused ? refused_tile : store(demands_extras);
    }

    // Parts.

    State& node_at(std::uint8_t part) const { return *nodes_[part]; }

    std::uint8_t add_part(std::uint8_t from, std::size_t operand) {
        is_refused |= operand >= most_linked_operands;
        if (is_refused) return 0;
        if (from == 0) return static_cast<std::uint8_t>(1 + operand);
        for (std::size_t i = 0; i != steps_.size; ++i)
            if (steps_.items[i].from == from && steps_.items[i].operand == operand)
                return static_cast<std::uint8_t>(first_deep_part + i);
        push(steps_, {from, static_cast<std::uint8_t>(operand), 0});
        const std::size_t added = first_deep_part + steps_.size - 1;
        nodes_[added] = &cells_[nodes_[from]->link_to(operand)];
        return static_cast<std::uint8_t>(added);
    }

    /// A node's operation follows from the rules, and one without an effect has no `must_emit` to
    /// lose, unless it is a root. Then it has two uses, and is not folded with any effect.
    void fold(std::uint8_t part) {
        if (part != 0 && Tables::operations[nodes_[part]->operation].effect != no_effect)
            folded_effects_ |= 1U << part;
    }

    /// `half` is 1 for the high half of a pair, whose slot is not demanded by itself.
    tile_value demand(std::uint8_t part, std::size_t slot, unsigned half) {
        if (part == 0) return own_[slot + half];
        demands_[part] |= 1U << slot;
        return {source_at(part, &root_.emitted.registers[slot + half]), ~operand_head{0}, 0};
    }

    word_source payload_at(std::uint8_t part, int further = 0) const {
        return source_at(part, &root_.payload, further);
    }

    pending_operand for_payload(operand_kind kind, std::uint8_t part) const {
        pending_operand number = fixed_operand(number_operand(kind, 0));
        const bool is_value = kind == operand_kind::immediate;
        number.source = payload_at(part, is_value ? 0 : offset_of_id);
        number.masks[is_value ? 1 : 0] = is_value ? ~std::uint64_t{0} : id_bits;
        return number;
    }

    // Registers.

    std::size_t register_count() const { return register_count_; }
    tile_value next_register() {
        return {source_at(0, &root_.first_new_register), id_bits,
                head_of_register(register_count_++)};
    }
    bool is_new(tile_value held) const {
        return held.source == source_at(0, &root_.first_new_register);
    }
    bool has_own(std::size_t slot) const { return has_slot(filled_, slot); }
    tile_value own(std::size_t slot) const { return own_[slot]; }
    void set_own(std::size_t slot, tile_value held) {
        own_[slot] = held;
        filled_ |= 1U << slot;
    }

    // Instructions. Operands wait in a pool, where a form's stay for its users.

    std::uint32_t pool_size() const { return static_cast<std::uint32_t>(pool_.size); }
    void add_operand(const pending_operand& added) { push(pool_, added); }
    std::uint8_t add_expression(const computed_operand& added) {
        push(expressions_, added);
        return static_cast<std::uint8_t>(expressions_.size - 1);
    }
    void add_form_operand(tile_value form) { push(pool_, pool_.items[form.added]); }

    /// Its declared operands are at the end of the pool. Those of its forms go after them.
    void add_instruction(opcode code, std::size_t first) {
        tile_instruction added{code,  0,     0, false, static_cast<std::uint8_t>(computed_.size),
                               false, false, 0};
        for (std::size_t next = first; next != pool_.size && !is_refused; ++next) {
            pending_operand each = pool_.items[next];
            if (operand& form = each.fixed; form.kind == operand_kind::form) {
                const pending_operand* const own = pool_.items + form.value;
                form.value = static_cast<std::int64_t>(pool_.size - first);
                for (std::size_t i = 0;
                     i !=
                     machine_data<typename Tables::target>::tables.forms[form.id].operand_count;
                     ++i)
                    push(pool_, own[i]);
            }
            push(operands_, {{each.masks[0], each.masks[1]},
                             {head_of(each.fixed), static_cast<std::uint64_t>(each.fixed.value)},
                             each.source});
            if (each.expression != absent) {
                push(computed_, expressions_.items[each.expression]).position = added.operand_count;
                ++added.computed_count;
            }
            ++added.operand_count;
        }
        pool_.size = first;
        added.is_simple = added.computed_count == 0 && added.operand_count <= unrolled_operands;
        push(instructions_, added);
    }

    bool takes_extras() const { return takes_extras_; }
    void add_extras() {
        tile_instruction& latest = instructions_.items[instructions_.size - 1];
        takes_extras_ = latest.takes_extras = true;
        latest.registers_before_extras = register_count_;
    }

private:
    template <class Element, std::size_t Capacity>
    struct buffer {
        union {
            Element items[Capacity];
        };
        std::size_t size = 0;

        buffer() {} // NOLINT(*-use-equals-default)
        std::span<const Element> view() const { return {items, size}; }
    };

    /// After an overflow the tile is refused, so it does not matter what is overwritten.
    template <class Element, std::size_t Capacity>
    Element& push(buffer<Element, Capacity>& into, const Element& added) {
        is_refused |= into.size == Capacity;
        if (into.size != Capacity) ++into.size;
        return *::new (into.items + into.size - 1) Element(added);
    }

    /// `field` is the root's, and stands for the same field of the node that is the part.
    word_source source_at(std::uint8_t part, const void* field, int further = 0) const {
        return {part, static_cast<std::uint16_t>(static_cast<const std::byte*>(field) + further -
                                                 reinterpret_cast<const std::byte*>(&root_))};
    }

    record_offset store(bool demands_extras) {
        auto* const made = records_.add<tile<slot_mask>>();
        if (made == nullptr) return refused_tile;
        made->has_instructions = instructions_.size != 0;
        made->is_plain = made->has_instructions && !takes_extras_;
        const operand_template* next = operands_.items;
        for (std::size_t i = 0; i != instructions_.size; ++i) {
            tile_instruction& each = instructions_.items[i];
            each.is_last = i + 1 == instructions_.size;
            made->is_plain &= each.is_simple && each.operand_count != 0;
            records_.append(instructions_.view().subspan(i, 1));
            records_.append(std::span(next, each.operand_count));
            next += each.operand_count;
        }
        made->computed = records_.append(computed_.view());
        store_demands(*made, demands_extras);
        store_results(*made);
        return records_.is_full() ? refused_tile : records_.offset_of(made);
    }

    void store_demands(tile<slot_mask>& made, bool demands_extras) const {
        made.cost = cost;
        made.demanded = root_.demanded;
        made.only_demands =
            !demands_extras && folded_effects_ == 0 && demands_[most_linked_operands] == 0;
        made.folded_effects = static_cast<std::uint16_t>(folded_effects_);
        for (std::size_t i = 0; i != most_linked_operands; ++i)
            made.operand_needs[i] = State::needs_of(0, demands_[1 + i]);
        made.step_count = static_cast<std::uint8_t>(steps_.size);
        for (std::size_t i = 0; i != steps_.size; ++i) {
            made.steps[i] = steps_.items[i];
            made.steps[i].needs = State::needs_of(0, demands_[first_deep_part + i]);
        }
    }

    void store_results(tile<slot_mask>& made) {
        const tile_value& first = own_[filled_ == 0 ? 0 : first_slot<Tables::slot_count>(filled_)];
        for (std::uint8_t slot = 0; slot != Tables::slot_count; ++slot)
            if (const tile_value& held = own_[slot]; has_slot(filled_, slot) && held != first)
                push(results_, {held.mask, held.added, held.source, slot});
        made.result = {first.mask, first.added, first.source, 0};
        if (const tile_result* const others = records_.append(results_.view()))
            made.other_results = {others, results_.size};
        made.register_count = register_count_;
        const bool has_others = serves == for_a_phi::in_its_one_register && register_count_ != 1;
        made.serves = has_others ? for_a_phi::not_at_all : serves;
    }

    record_table& records_;
    cell_finder<State> cells_;
    State& root_;
    bool takes_extras_ = false;
    std::uint16_t register_count_ = 0;
    std::uint32_t filled_ = 0; ///< The slots that `own_` has.
    tile_value own_[Tables::slot_count]{};
    State* nodes_[most_parts];
    std::uint32_t demands_[most_parts]{};
    std::uint32_t folded_effects_ = 0;
    buffer<step_type, most_parts - first_deep_part> steps_;
    buffer<tile_instruction, 24> instructions_;
    buffer<operand_template, 72> operands_;
    buffer<computed_operand, 8> expressions_;
    buffer<computed_operand, 8> computed_; ///< A form that is used twice repeats its expressions.
    buffer<tile_result, Tables::slot_count> results_;
    buffer<pending_operand, 32> pool_;
};
// NOLINTEND(*-member-init)

} // namespace ctisel::inline v1::detail
