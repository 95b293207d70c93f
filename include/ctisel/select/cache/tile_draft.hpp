// A tile while it is built: its places, instructions and results, and the stages that lead to it.
#pragma once

#include <bit>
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
    bool is_computed;
    computed_operand computed;
};

inline pending_operand fixed_operand(const operand& fixed) { return {fixed, {}, {}, false, {}}; }

inline pending_operand operand_in(tile_value held, std::uint8_t register_class, bool is_output) {
    return {register_operand(register_of(held.added), register_class, is_output),
            held.source,
            {held.mask, 0},
            false,
            {}};
}

// Its arrays are written before they are read; clearing them would cost more than most tiles.
// NOLINTBEGIN(*-member-init)
template <class Tables, class State>
class tile_draft {
    using slot_mask = typename State::slot_mask;
    using step_type = tile_step<slot_mask>;

public:
    /// The tile would be too large or too unusual, so the ordinary passes must serve such nodes.
    bool is_refused = false;
    std::uint32_t cost = 0;
    for_a_phi serves = for_a_phi::not_at_all;

    /// `before` is the root's state as reduction found it.
    tile_draft(record_table& records, State& root, const State& before)
        : records_(records), root_(root), before_(before) {
        nodes_[0] = {&root, 1};
    }

    /// Stores the tile, or the fact that there is none.
    void finish(bool demands_extras) {
        if (!is_refused) return store(demands_extras);
        if (auto* const last = records_.add<tile_stage>()) {
            last->path = tile_stage::has_no_tile;
            publish(*last);
        }
    }

    // Places.

    std::uint8_t add_place(std::uint8_t from, std::size_t operand) {
        const place_facts& user = nodes_[from];
        is_refused |= operand >= most_linked_operands || user.path >> 29U != 0;
        if (is_refused) return 0;
        for (std::size_t i = 0; i != steps_.size; ++i)
            if (steps_.items[i].from == from && steps_.items[i].operand == operand)
                return static_cast<std::uint8_t>(i + 1);
        push(steps_, {from, static_cast<std::uint8_t>(operand), 0, false});
        const std::uint32_t top = std::bit_floor(user.path);
        nodes_[steps_.size] = {&user.node->operand(operand),
                               user.path + top * (3 + static_cast<std::uint32_t>(operand))};
        return static_cast<std::uint8_t>(steps_.size);
    }

    /// A node's operation follows from the rules, and one without an effect has no `must_emit` to
    /// lose, unless it is a root. Then it has two uses, and is not folded with any effect.
    void fold(std::uint8_t place) {
        if (place != 0 && Tables::operations[nodes_[place].node->operation].effect != no_effect)
            steps_.items[place - 1].folds_effect = true;
    }

    /// `half` is 1 for the high half of a pair, whose slot is not demanded by itself.
    tile_value demand(std::uint8_t place, std::size_t slot, unsigned half) {
        if (place == 0) return own_[slot + half];
        steps_.items[place - 1].demanded |= static_cast<slot_mask>(1U << slot);
        return {source_at(place, &root_.registers[slot + half]), ~operand_head{0}, 0};
    }

    /// The root's own choices are known at the first stage. Any other node's takes a further one.
    rule_id read_form_rule(std::uint8_t place, std::uint8_t slot, bool is_own) {
        const rule_id rule = nodes_[place].node->form_rule(slot, is_own);
        if (!is_own) add_stage(nodes_[place].path, slot, rule);
        return rule;
    }

    word_source payload_at(std::uint8_t place, int further = 0) const {
        return source_at(place, &root_.payload, further);
    }

    pending_operand for_payload(operand_kind kind, std::uint8_t place) const {
        pending_operand number = fixed_operand(number_operand(kind, 0));
        const bool is_value = kind == operand_kind::immediate;
        number.source = payload_at(place, is_value ? 0 : offset_of_id);
        number.masks[is_value ? 1 : 0] = is_value ? ~std::uint64_t{0} : id_bits;
        return number;
    }

    // Registers.

    std::size_t register_count() const { return register_count_; }
    tile_value next_register() {
        return {{new_registers, 0}, id_bits, head_of_register(register_count_++)};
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
    void add_form_operand(tile_value form) { push(pool_, pool_.items[form.added]); }

    /// Its declared operands are at the end of the pool. Those of its forms go after them.
    void add_instruction(opcode code, std::size_t first) {
        tile_instruction added{code, 0, 0, false, 0};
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
            if (each.is_computed) {
                push(computed_, each.computed).position = added.operand_count;
                ++added.computed_count;
            }
            ++added.operand_count;
        }
        pool_.size = first;
        push(instructions_, added);
    }

    bool takes_extras() const { return takes_extras_; }
    void add_extras() {
        tile_instruction& latest = instructions_.items[instructions_.size - 1];
        takes_extras_ = latest.takes_extras = true;
        latest.registers_before_extras = register_count_;
    }

private:
    struct place_facts {
        State* node;
        std::uint32_t path; ///< As in a `tile_stage`.
    };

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

    /// `field` is the root's, and stands for the same field of the node at the place.
    word_source source_at(std::uint8_t place, const void* field, int further = 0) const {
        return {place, static_cast<std::uint16_t>(static_cast<const std::byte*>(field) + further -
                                                  reinterpret_cast<const std::byte*>(&root_))};
    }
    /// Tiles that begin alike share their first stages.
    void add_stage(std::uint32_t path, std::uint8_t slot, rule_id rule) {
        const tile_stage* known = nullptr;
        if (stage_ != 0) {
            known = records_.find<tile_stage>(further_stage_key(stage_, form_rule_));
        } else if (const record_offset first = first_stages<Tables::slot_count>::find(
                       records_, before_.choices, before_.demanded)) {
            known = records_.at<tile_stage>(first);
        }
        if (known == nullptr) {
            auto* const added = records_.add<tile_stage>();
            is_refused |= added == nullptr;
            if (added == nullptr) return;
            added->path = path;
            added->slot = slot;
            publish(*added);
            known = added;
        }
        stage_ = records_.offset_of(known);
        form_rule_ = rule;
    }

    void store(bool demands_extras) {
        const tile_value& first = own_[filled_ == 0 ? 0 : first_slot<Tables::slot_count>(filled_)];
        for (std::uint8_t slot = 0; slot != Tables::slot_count; ++slot)
            if (const tile_value& held = own_[slot]; has_slot(filled_, slot) && held != first)
                push(results_, {held.mask, held.added, held.source, slot});
        auto* const made = records_.add<tile<slot_mask>>();
        if (made == nullptr) return;
        made->only_demands = !demands_extras;
        for (const step_type& each : steps_.view()) made->only_demands &= !each.folds_effect;
        made->is_simple = instructions_.size != 0 && computed_.size == 0 && results_.size == 0 &&
                          !takes_extras_ && (filled_ == 0 || first.source.place == new_registers);
        const bool has_others = serves == for_a_phi::in_its_one_register && register_count_ != 1;
        made->serves = has_others ? for_a_phi::not_at_all : serves;
        made->demanded = root_.demanded;
        made->register_count = register_count_;
        made->cost = cost;
        made->steps = store(steps_);
        made->instructions = store(instructions_);
        made->operands = store(operands_).first;
        made->result = {first.mask, first.added, first.source, 0};
        made->other_results = store(results_);
        made->computed = store(computed_).first;
        if (!records_.is_full()) publish(*made);
    }

    template <class Element, std::size_t Capacity>
    pointer_range<Element> store(const buffer<Element, Capacity>& elements) {
        const Element* const first = records_.append(elements.view());
        return {first, first == nullptr ? first : first + elements.size};
    }

    /// Makes it the stage that the forms read so far lead to.
    void publish(tile_stage& stage) {
        if (stage_ == 0) {
            first_stages<Tables::slot_count>::publish(records_, before_.choices, before_.demanded,
                                                      stage);
        } else {
            records_.publish(further_stage_key(stage_, form_rule_), stage);
        }
    }

    record_table& records_;
    State& root_;
    const State& before_;
    record_offset stage_ = 0; ///< The latest, if a form has been read.
    rule_id form_rule_ = 0;   ///< What it read.
    bool takes_extras_ = false;
    std::uint16_t register_count_ = 0;
    std::uint32_t filled_ = 0; ///< The slots that `own_` has.
    tile_value own_[Tables::slot_count]{};
    place_facts nodes_[most_places];
    buffer<step_type, most_places - 1> steps_;
    buffer<tile_instruction, 24> instructions_;
    buffer<operand_template, 72> operands_;
    buffer<computed_operand, 8> computed_;
    buffer<tile_result, Tables::slot_count> results_;
    buffer<pending_operand, 32> pool_;
};
// NOLINTEND(*-member-init)

} // namespace ctisel::inline v1::detail
