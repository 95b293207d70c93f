// Emission by tiles: it fills in a tile's templates from the registers and payloads of its
// parts. A node that has no tile is left to the ordinary emitter.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/linked_state.hpp>
#include <ctisel/select/cache/tile.hpp>
#include <ctisel/select/cache/tile_extras.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

template <class Workspace, class Sink>
class tile_emitter {
    using tables = typename Workspace::tables;
    using state = typename Workspace::state;
    using tile_type = tile<typename state::slot_mask>;

public:
    tile_emitter(Workspace& work, Sink& sink, std::uint32_t first_register)
        : work_(work), ordinary_(work, sink, first_register), next_block_(work.first_block) {}

    [[gnu::noinline]] void run(std::uint32_t first_place) {
        const record_finder records = work_.cache.records;
        const Workspace work = work_; // A copy, which no store can change.
        for (std::uint32_t place = first_place; place != no_place;) {
            state& own = work.state_at(place);
            if (place >= next_stop_ && !catch_up(place, own.operation == phi_leaf)) return;
            if (own.tile == 0 || own.has(forward_referenced) || rule_sink<Sink>) [[unlikely]] {
                if (!emit_unusual(place, own)) return;
            } else {
                emit_tile(*records.at<tile_type>(own.tile), {work.linked_cells(), own}, place);
            }
            if (ordinary_.has_sink_overflowed()) return void(has_room(place));
            place = own.next_place;
        }
        if (catch_up(work_.order_size, false)) ordinary_.end_function();
    }

private:
    /// Reads the states of a tile's parts.
    struct part_reader {
        cell_finder<state> cells;
        state& root;

        std::uint64_t read(word_source source) const {
            return read_word<std::uint64_t>(cells.start +
                                            (root.parts[source.part] + source.offset));
        }

        operand_head register_for(const tile_result& result) const {
            return (read(result.source) & result.mask) + result.added;
        }

        [[gnu::always_inline]] void fill(operand& made, const operand_template& from) const {
            const std::uint64_t word = read(from.source);
            store_operand(made, (word & from.masks[0]) + from.added[0],
                          (word & from.masks[1]) + from.added[1]);
        }
    };

    /// Gives an expression the payloads of its rule's positions.
    struct payloads {
        const computed_operand& of;
        part_reader parts;

        std::int64_t payload(std::size_t position) const {
            return parts.cells[parts.root.parts[of.parts[position]]].payload;
        }
    };

    bool has_room(std::size_t place) { return ordinary_.has_room(work_.node_at(place)); }

    /// Ends a run of phis, and begins the blocks that start up to a place.
    [[gnu::always_inline]] bool catch_up(std::size_t place, bool keeps_phis) {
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
            emit_tile(*by, {work_.linked_cells(), own}, place);
            if (is_direct) next = kept;
            ordinary_.copy_to_reserved(own);
        }
        if (ordinary_.is_among_phis()) next_stop_ = 0;
        return has_room(place);
    }

    [[gnu::always_inline]] void emit_tile(const tile_type& by, part_reader parts,
                                          std::size_t place) {
        state& root = parts.root;
        ordinary_.announce_origin(place);
        root.first_new_register = operand_head{ordinary_.out.next_register} << id_shift;
        ordinary_.out.next_register += by.register_count;
        if (by.is_plain) [[likely]] {
            for (const tile_instruction* each = by.instructions();; each = each->next()) {
                emit_instruction<true>(by, *each, parts);
                if (each->is_last) break;
            }
        } else if (by.has_instructions) {
            emit_instructions(by, parts, place);
        }
        const operand_head result = parts.register_for(by.result);
        if (by.other_results.empty()) [[likely]] {
            root.emitted.registers.fill(result);
        } else {
            set_results(by, parts, result);
        }
        root.clear(pending);
    }

    [[gnu::noinline, gnu::flatten]] void emit_instructions(const tile_type& by, part_reader parts,
                                                           std::size_t place) {
        for (const tile_instruction* each = by.instructions();; each = each->next()) {
            if (each->takes_extras) {
                emit_with_extras(by, *each, parts, place);
            } else {
                emit_instruction<false>(by, *each, parts);
            }
            if (each->is_last) return;
        }
    }

    void emit_with_extras(const tile_type& by, const tile_instruction& each, part_reader parts,
                          std::size_t place) {
        const Workspace work = work_;
        const tile_extras<Workspace, Sink> extras{work, ordinary_, work.node_at(place), parts.root,
                                                  each.registers_before_extras};
        if constexpr (in_place_sink<Sink> && !tables::has_pairs) {
            const std::size_t count = each.operand_count + extras.count();
            operand* const made = ordinary_.out.begin_instruction(count);
            if (made == nullptr) return;
            fill_operands<false>(by, each, parts, made);
            extras.write(made + each.operand_count);
            ordinary_.out.end_instruction(each.code, count);
        } else {
            emit_instruction<false>(by, each, parts);
            extras.extend();
        }
    }

    /// The registers take the room of the deep parts, so all are read first.
    [[gnu::always_inline]] static void set_results(const tile_type& by, part_reader parts,
                                                   operand_head first) {
        typename state::register_array others; // NOLINT(*-member-init)
        for (const tile_result& each : by.other_results)
            others[each.slot] = parts.register_for(each);
        parts.root.emitted.registers.fill(first);
        for (const tile_result& each : by.other_results)
            parts.root.emitted.registers[each.slot] = others[each.slot];
    }

    template <bool IsPlain>
    [[gnu::always_inline]] void emit_instruction(const tile_type& by, const tile_instruction& each,
                                                 part_reader parts) {
        const std::size_t count = each.operand_count;
        operand* const made = ordinary_.out.begin_instruction(count);
        if (made == nullptr) return;
        fill_operands<IsPlain>(by, each, parts, made);
        ordinary_.out.end_instruction(each.code, count);
    }

    template <bool IsPlain>
    [[gnu::always_inline]] void fill_operands(const tile_type& by, const tile_instruction& each,
                                              part_reader parts, operand* made) const {
        const std::size_t count = each.operand_count;
        if (IsPlain && count == 0) __builtin_unreachable();
#pragma GCC unroll 8
        for (std::size_t i = 0; i != unrolled_operands; ++i) {
            if (i == count) break;
            parts.fill(made[i], each.operands()[i]);
        }
        if (!IsPlain && !each.is_simple) [[unlikely]]
            fill_the_rest(by, each, parts.root, made);
    }

    [[gnu::noinline]] void fill_the_rest(const tile_type& by, const tile_instruction& each,
                                         state& root, operand* made) const {
        const part_reader parts{work_.linked_cells(), root};
        for (std::size_t i = unrolled_operands; i < each.operand_count; ++i)
            parts.fill(made[i], each.operands()[i]);
        for (const computed_operand& next :
             std::span(by.computed + each.first_computed, each.computed_count)) {
            const std::int64_t number =
                evaluate<tables>(payloads{next, parts}, tables::chunk_with(next.rule), next.offset);
            made[next.position] = number_operand(made[next.position].kind, number);
        }
    }

    Workspace& work_;
    emitter<Workspace, Sink> ordinary_;
    std::uint32_t next_block_;
    std::uint32_t next_stop_ = 0; ///< The first place before which there is something to do.
};

} // namespace ctisel::inline v1::detail
