// Emission by tiles: it walks to a tile's nodes, and fills in its templates from their registers
// and payloads. A node that has no tile is left to the ordinary emitter.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/linked_state.hpp>
#include <ctisel/select/cache/tile.hpp>
#include <ctisel/select/emit.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

template <class Workspace, class Sink>
class tile_emitter {
    using tables = typename Workspace::tables;
    using state = typename Workspace::state;
    using tile_type = tile<typename state::slot_mask>;

public:
    // NOLINTNEXTLINE(*-member-init): a tile sets each of its places before it reads that.
    tile_emitter(Workspace& work, Sink& sink, std::uint32_t first_register)
        : work_(work), ordinary_(work, sink, first_register), next_block_(work.first_block) {
        places_[new_registers] = &first_new_;
    }
    tile_emitter(const tile_emitter&) = delete;
    tile_emitter& operator=(const tile_emitter&) = delete;
    ~tile_emitter() = default;

    [[gnu::noinline]] void run(std::uint32_t first_place) {
        const record_finder records = work_.cache.records;
        for (std::uint32_t place = first_place; place != no_place;) {
            state& own = work_.state_at(place);
            if (place >= next_stop_ && !catch_up(place, own.operation == phi_leaf)) return;
            if (own.tile == 0 || own.has(forward_referenced) || rule_sink<Sink>) [[unlikely]] {
                if (!emit_unusual(place, own)) return;
            } else if (const tile_type& by = *records.at<tile_type>(own.tile); by.is_simple) {
                emit_tile<true>(by, place, own);
            } else {
                emit_general_tile(by, place, own);
            }
            if (ordinary_.has_sink_overflowed()) return void(has_room(place));
            place = own.next_place;
        }
        if (catch_up(work_.order_size, false)) ordinary_.end_function();
    }

private:
    /// Gives an expression the payloads of its rule's positions.
    struct payloads {
        const computed_operand& of;
        void* const* places;

        std::int64_t payload(std::size_t position) const {
            return static_cast<state*>(places[of.places[position]])->payload;
        }
    };

    bool has_room(std::size_t place) { return ordinary_.has_room(work_.node_at(place)); }

    /// Ends a run of phis, and begins the blocks that start up to a place.
    [[gnu::noinline]] bool catch_up(std::size_t place, bool keeps_phis) {
        for (; next_block_ <= place; next_block_ = work_.state_at(next_block_).next_block) {
            if (ordinary_.is_among_phis()) ordinary_.convert_phis(next_block_);
            ordinary_.announce_block(work_.node_at(next_block_));
            if (!has_room(next_block_)) return false;
        }
        if (ordinary_.is_among_phis() && (!keeps_phis || follows_a_value(place)))
            ordinary_.convert_phis(place);
        if (!ordinary_.is_among_phis()) next_stop_ = next_block_;
        return true;
    }

    /// A reserved register ends a run of phis too, although it needs no visit.
    bool follows_a_value(std::size_t place) const {
        while (work_.state_at(--place).demanded == 0) {
        }
        return work_.state_at(place).operation != phi_leaf;
    }

    /// A tile cannot tell a sink of its rules.
    [[gnu::noinline]] bool emit_unusual(std::size_t place, state& own) {
        const tile_type* const by = own.tile == 0 || rule_sink<Sink>
                                        ? nullptr
                                        : work_.cache.records.template at<tile_type>(own.tile);
        if (by == nullptr || by->serves == for_a_phi::not_at_all) {
            ordinary_.emit_node(work_.node_at(place), own, place);
        } else {
            std::uint32_t& next = ordinary_.out.next_register;
            const bool is_direct = by->serves == for_a_phi::in_its_one_register;
            const std::uint32_t kept = is_direct ? std::exchange(next, own.reserved_register) : 0;
            emit_general_tile(*by, place, own);
            if (is_direct) next = kept;
            ordinary_.copy_to_reserved(own);
        }
        if (ordinary_.is_among_phis()) next_stop_ = 0;
        return has_room(place);
    }

    [[gnu::noinline]] void emit_general_tile(const tile_type& by, std::size_t place, state& root) {
        emit_tile<false>(by, place, root);
    }

    template <bool IsSimple>
    [[gnu::always_inline]] void emit_tile(const tile_type& by, std::size_t place, state& root) {
        auto& out = ordinary_.out;
        ordinary_.announce_origin(place);
        first_new_ = operand_head{out.next_register} << id_shift;
        out.next_register += by.register_count;
        void** last = places_;
        *last = &root;
        for (const auto& step : by.steps)
            *++last = &static_cast<state*>(places_[step.from])->operand(step.operand);

        const operand_template* next = by.operands;
        [[maybe_unused]] const computed_operand* computed = by.computed;
        for (const tile_instruction& each : by.instructions) {
            const std::size_t count = each.operand_count;
            operand* const made = out.begin_instruction(count);
            if (made == nullptr) return;
            for (std::size_t i = 0; i != count; ++i) fill(made[i], *next++);
            for (std::size_t i = 0; !IsSimple && i != each.computed_count; ++i)
                compute(made, *computed++);
            out.end_instruction(each.code, count);
            if (!IsSimple && each.takes_extras)
                emit_extras(place, root, by.register_count - each.registers_before_extras);
        }
        root.clear(pending);
        if constexpr (IsSimple) {
            root.registers.fill(first_new_ + by.result.added);
        } else {
            root.registers.fill(register_for(by.result));
            for (const tile_result& each : by.other_results)
                root.registers[each.slot] = register_for(each);
        }
    }

    std::uint64_t read(word_source source) const {
        std::uint64_t word = 0;
        __builtin_memcpy(&word, static_cast<std::byte*>(places_[source.place]) + source.offset,
                         sizeof word);
        return word;
    }

    operand_head register_for(const tile_result& result) const {
        return (read(result.source) & result.mask) + result.added;
    }

    [[gnu::always_inline]] void fill(operand& made, const operand_template& from) const {
        const std::uint64_t word = read(from.source);
        const std::uint64_t words[] = {(word & from.masks[0]) + from.added[0],
                                       (word & from.masks[1]) + from.added[1]};
        __builtin_memcpy(static_cast<void*>(&made), words, sizeof made);
    }

    void compute(operand* made, const computed_operand& each) const {
        const std::int64_t number =
            evaluate<tables>(payloads{each, places_}, tables::chunk_with(each.rule), each.offset);
        made[each.position] = number_operand(made[each.position].kind, number);
    }

    /// The root's variadic result takes the first of the tile's `unused` registers.
    void emit_extras(std::size_t place, state& root, std::uint32_t unused) {
        if (root.operation == phi_leaf) {
            // It may be its own operand.
            root.set(forward_referenced);
            root.reserved_register = register_of(first_new_);
            return ordinary_.emit_incoming(work_.node_at(place), ordinary_.phi_goal(root), 0);
        }
        const std::uint32_t after_tile = ordinary_.out.next_register;
        ordinary_.out.next_register -= unused;
        ordinary_.emit_extras(work_.node_at(place));
        ordinary_.out.next_register = after_tile;
    }

    Workspace& work_;
    emitter<Workspace, Sink> ordinary_;
    std::uint32_t next_block_;
    std::uint32_t next_stop_ = 0; ///< The first place before which there is something to do.
    operand_head first_new_ = 0;
    void* places_[most_places + 1]; ///< The states of the latest tile's nodes.
};

} // namespace ctisel::inline v1::detail
