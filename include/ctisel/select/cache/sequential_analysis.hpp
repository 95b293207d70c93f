// A quick use analysis for a sequential IR. Its one walk writes each cell once and links it, and
// gives up at anything rare or wrong.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/cached_workspace.hpp>
#include <ctisel/select/cache/node_kinds.hpp>
#include <ctisel/select/effect_order.hpp>
#include <ctisel/select/use_analysis.hpp>
#include <ctisel/support/prefetch.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

template <class Workspace, bool SinkExtends>
class sequential_analysis {
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;

public:
    explicit sequential_analysis(Workspace& work)
        : work_(work), classes_(work.cache.classes), blocks_(work.first_block) {}

    [[gnu::noinline, gnu::flatten]] bool run() {
        work_.order_size = work_.size;
        const Workspace work = work_; // A copy, which no call can change.
        const auto size = static_cast<std::uint32_t>(work.size);
        for (std::size_t index = 0; index != look_ahead; index += 2) work.prefetch(index);
        prefetch_roots(work);
        for (std::uint32_t place = 0; (place = visit_common(place)) != size; ++place)
            if (!visit_other({work, work.node_at(place), work.cells[place], place})) return false;
        for (std::uint32_t phi = last_phi_; phi != no_place; phi = work.cells[phi].next_place)
            if (!add_incoming(work, work.node_at(phi), work.cells[phi])) return false;
        for (const node root : work.ir.roots()) {
            if (work.ir.index(root) >= size) return false;
            work.state_of(root).add_use();
        }
        return true;
    }

private:
    using facts = typename state::facts;

    static constexpr operation_rows<tables, facts> rows{};
    static constexpr std::size_t look_ahead = 32;
    static constexpr cell_offset cell_size = sizeof(state);

    /// The node that the walk is at.
    struct visited {
        const Workspace& work;
        node at;
        state& own;
        std::uint32_t place;
    };

    /// The place of a node whose label no crossing can change. It seems to come after every effect,
    /// which saves both time and keys.
    static constexpr std::uint32_t uncrossed = no_place;
    static constexpr bool are_leaves_uncrossed = tables::operations[argument_leaf].is_given &&
                                                 tables::operations[machine_register_leaf].is_given;

    /// It asks for only the first lines of a long list, which the processor then follows by itself.
    static void prefetch_roots([[maybe_unused]] const Workspace& work) {
        if constexpr (requires { work.ir.roots().data(); }) {
            const std::size_t bytes = work.ir.roots().size() * sizeof(node);
            for (std::size_t at = 0; at < bytes && at != look_ahead * cache_line; at += cache_line)
                prefetch_near(work.ir.roots().data(), at);
        }
    }

    /// Visits nodes until one is of no common kind, or is not as its kind should be. Returns that
    /// node's place. It calls nothing, so all that it needs stays in registers.
    [[gnu::noinline, gnu::flatten]] std::uint32_t visit_common(std::uint32_t place) {
        const Workspace work = work_;
        for (const auto size = static_cast<std::uint32_t>(work.size); place < size; ++place)
            if (!visit({work, work.node_at(place), work.cells[place], place})) break;
        return place;
    }

    /// For what a `verified_ir` promises.
    [[gnu::always_inline]] static bool holds(bool promised) {
        if (verified_ir<typename Workspace::ir_type> && !promised) __builtin_unreachable();
        return promised;
    }

    bool visit(const visited& next) {
        const auto& [work, at, own, place] = next;
        work.prefetch(std::size_t{place} + look_ahead);
        auto row = static_cast<std::size_t>(work.ir.operation(at));
        if (row >= standard_operation_count) [[unlikely]] {
            row = tables::number_of(work.ir.operation(at));
            if (row == unknown_number) return give_up(own);
            row += standard_operation_count;
        }
        static_cast<facts&>(own) = rows.facts[row];
        own.reserved_register = 0; // This clears its uses.
        own.unlink(place * cell_size);
        if (work.block_of(at) != block_) [[unlikely]] {
            block_ = work.block_of(at);
            blocks_.add(own, place);
            effects_.begin_block(place);
        }
        // A processor guesses these few tests better than it does a jump through a table.
        const node_kind kind = rows.kinds[row];
        if (kind <= node_kind::other_leaf) return visit_leaf(next, kind) || give_up(own);
        if (kind <= node_kind::load) return visit_operator(next, kind) || give_up(own);
        if (kind <= node_kind::branch) return visit_statement(next, kind) || give_up(own);
        if (kind == node_kind::call) return SinkExtends && (visit_call(next) || give_up(own));
        return kind == node_kind::phi && (visit_phi(next) || give_up(own));
    }

    bool visit_leaf(const visited& next, node_kind kind) {
        const auto& [work, at, own, place] = next;
        if (!visit_value<0>(next)) return false;
        own.payload = work.ir.constant(at);
        if (kind == node_kind::constant) work.note_constant(own, own.payload, classes_);
        if (kind == node_kind::machine_register) work.note_register(own, own.payload);
        return true;
    }

    bool visit_operator(const visited& next, node_kind kind) {
        if (kind == node_kind::binary) return visit_value<2>(next);
        if (kind == node_kind::ternary) return visit_value<3>(next);
        if (!visit_value<1>(next)) return false;
        if (kind == node_kind::load)
            effects_.add(next.own, next.place, load_effect, next.work.access_of(next.at));
        return true;
    }

    bool visit_statement(const visited& next, node_kind kind) {
        if (kind == node_kind::store) return visit_statement<2, true>(next);
        return kind == node_kind::jump ? visit_statement<1, false>(next)
                                       : visit_statement<2, false>(next);
    }

    /// `visit_other` then refuses the node too.
    static bool give_up(state& own) {
        own.operation = unknown_number;
        return false;
    }

    template <std::size_t Operands>
    bool visit_value(const visited& next) {
        next.own.set_place(Operands == 0 && are_leaves_uncrossed ? uncrossed : next.place);
        return add_type(next) && holds(next.work.result_count(next.at) == 1) &&
               add_operands<Operands>(next);
    }

    template <std::size_t Operands, bool AccessesMemory>
    bool visit_statement(const visited& next) {
        const auto& [work, at, own, place] = next;
        if (!holds(work.result_count(at) == 0) || !add_operands<Operands>(next)) return false;
        make_statement(own);
        effects_.add(own, place, barrier_effect,
                     AccessesMemory ? work.access_of(at) : access_mode::plain);
        return true;
    }

    /// The operands are taken last to first, so that the link that stays is the callee's.
    bool visit_call(const visited& next) {
        const auto& [work, at, own, place] = next;
        own.set_place(uncrossed);
        const std::size_t count = work.ir.operand_count(at);
        if (count == 0 || !add_results(next)) return false;
        for (std::size_t i = count; i-- != 0;)
            if (!find_operand(next, i, own.parts[1]) || !add_use(work, own.parts[1])) return false;
        effects_.add(own, place, barrier_effect, work.access_of(at));
        return true;
    }

    /// Its operands may come later, so they wait until every cell is written.
    bool visit_phi(const visited& next) {
        const auto& [work, at, own, place] = next;
        const std::size_t count = work.ir.operand_count(at);
        own.set_place(uncrossed);
        own.next_place = std::exchange(last_phi_, place);
        return SinkExtends && add_type(next) &&
               holds(work.result_count(at) == 1 && count != 0 && count % 2 == 0) &&
               tables::types[own.type].for_phis != absent;
    }

    bool visit_other(const visited& next) {
        const auto& [work, at, own, place] = next;
        if (own.operation == unknown_number || own.operation == undefined_leaf ||
            tables::reads_pinned(own.operation) || tables::writes_pinned(own.operation))
            return false;
        const operation_traits& traits = tables::operations[own.operation];
        const std::size_t count = work.ir.operand_count(at);
        const std::size_t results = work.result_count(at);
        const std::size_t declared = traits.operand_count;
        if (!allows_counts(traits, count, results) || declared > most_linked_operands ||
            (!SinkExtends && (count > declared || results > traits.result_count)) ||
            !add_results(next))
            return false;
        own.set_place(place);
        for (std::size_t i = 0; i != count; ++i) {
            cell_offset used = 0;
            if (!find_operand(next, i, used) || !add_use(work, used)) return false;
            if (i < declared) own.link(i, used);
        }
        for (std::size_t i = 1; traits.chooses && i < count; ++i)
            work.operand_state(at, i).cross(trap_effect);
        if (traits.effect != no_effect)
            effects_.add(own, place, traits.effect, work.access_of(at, traits));
        return true;
    }

    // Results.

    static bool add_results(const visited& next) {
        if (const std::size_t count = next.work.result_count(next.at); count != 0)
            return count == 1 && add_type(next);
        make_statement(next.own);
        return true;
    }

    /// Its count of uses starts at the limit, so one test finds both that and a use of it.
    static void make_statement(state& own) {
        own.marks = pending | must_emit | is_irregular;
        own.uses.count = most_uses;
    }

    /// Returns false unless the target knows the node's type.
    static bool add_type(const visited& next) {
        const auto& [work, at, own, place] = next;
        auto type = static_cast<std::size_t>(work.ir.type(at));
        if (!holds(type != 0) || type >= standard_type_count) [[unlikely]] {
            type = tables::number_of(work.ir.type(at));
            if (type == 0 || type == unknown_number) return false;
        }
        own.type = static_cast<state_byte>(type);
        return true;
    }

    // Operands.

    template <std::size_t Operands>
    bool add_operands(const visited& next) {
        if (!holds(next.work.ir.operand_count(next.at) == Operands)) return false;
        std::array<cell_offset, Operands> used{};
        for (std::size_t i = 0; i != Operands; ++i)
            if (!find_operand(next, i, used[i])) return false;
        for (std::size_t i = 0; i != Operands; ++i) next.own.link(i, used[i]);
        for (std::size_t i = 0; i != Operands; ++i)
            if (!add_use(next.work, used[i])) return false;
        return true;
    }

    /// Returns false unless the operand has come before.
    static bool find_operand(const visited& user, std::size_t position, cell_offset& found) {
        const std::size_t index = user.work.operand_index(user.at, position);
        found = static_cast<cell_offset>(index) * cell_size;
        return holds(index < user.place && user.work.names_its_own_result(user.at, position));
    }

    /// Returns false if it is a statement.
    bool add_use(const Workspace& work, cell_offset offset) {
        state& used = work.linked_cells()[offset];
        if (++used.uses.count == 0) [[unlikely]] {
            used.uses.count = most_uses;
            if (used.type == 0) return false;
        }
        // Without a crossing, there has been none at an earlier use either.
        if (effects_.is_crossed_since(used.place())) [[unlikely]]
            used.uses.crossing = effects_.crossing_since(used.place());
        return true;
    }

    static bool add_incoming(const Workspace& work, node phi, const state& own) {
        const std::size_t slot = tables::goals[tables::types[own.type].for_phis].slot;
        for (std::size_t i = 0, count = work.ir.operand_count(phi); i != count; i += 2) {
            if (!holds(work.is_a_result(phi, i) && work.is_a_result(phi, i + 1))) return false;
            state& used = work.operand_state(phi, i + 1);
            if (!holds(work.operand_state(phi, i).operation == label_leaf && used.type == own.type))
                return false;
            used.add_use();
            used.demand(slot);
        }
        return true;
    }

    Workspace& work_;
    constant_classes classes_;
    block_list blocks_;
    effect_order effects_;
    std::uint64_t block_ = UINT64_MAX; ///< No block has this number.
    std::uint32_t last_phi_ = no_place;
};

} // namespace ctisel::inline v1::detail
