// Use analysis for a selection that has a cache. It also links each node to its operands.
//
// A sequential IR gets one quick walk, which writes each cell once and gives up at anything rare or
// wrong. Then, and for every other IR, the ordinary use analysis runs and a second walk links. So
// only the ordinary one reports errors.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/cached_workspace.hpp>
#include <ctisel/select/effect_order.hpp>
#include <ctisel/select/use_analysis.hpp>
#include <utility>

namespace ctisel::inline v1::detail {

/// Lists the places that start blocks, as they come.
class block_list {
public:
    explicit block_list(std::uint32_t& first) : last_(&first) { first = no_place; }

    void add(auto& own, std::size_t place) {
        *last_ = static_cast<std::uint32_t>(place);
        *(last_ = &own.next_block) = no_place;
    }

private:
    std::uint32_t* last_;
};

/// For an IR that the ordinary use analysis has passed.
template <class Workspace>
[[gnu::noinline]] void link_analysed_nodes(Workspace& work) {
    using state = typename Workspace::state;
    block_list blocks(work.first_block);
    work.for_each_node([&](typename Workspace::node at, state& own, std::size_t place) {
        if (own.has(starts_block)) blocks.add(own, place);
        own.clear(starts_block);
        const std::size_t count = Workspace::tables::operations[own.operation].operand_count;
        if (own.operation == phi_leaf || work.result_count(at) > 1 || count > most_linked_operands)
            own.rule = no_rule;
        for (std::size_t i = 0; own.rule != no_rule && i != count; ++i)
            own.link(i, work.operand_state(at, i));
        if (own.operation <= machine_register_leaf) {
            const bool is_zero = work.ir.operation(at) == operation_id::undefined;
            work.note_leaf(own, is_zero ? 0 : work.ir.constant(at));
        }
        return true;
    });
}

template <class Workspace>
class sequential_analysis {
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;

public:
    sequential_analysis(Workspace& work, bool sink_extends)
        : work_(work), classes_(work.cache.classes), blocks_(work.first_block),
          sink_extends_(sink_extends) {}

    [[gnu::noinline, gnu::flatten]] bool run() {
        work_.order_size = work_.size;
        const Workspace work = work_; // A copy, which no call can change.
        const typename Workspace::ir_type& ir = work.ir;
        const std::size_t size = work.size;
        state* const cells = work.cells;
        for (std::size_t place = 0; place != size; ++place)
            if (!visit(work, cells[place], place)) return false;
        for (std::uint32_t phi = last_phi_; phi != no_place; phi = cells[phi].next_place)
            if (!add_incoming(work_.node_at(phi), cells[phi])) return false;
        for (const node root : ir.roots()) {
            if (ir.index(root) >= size) return false;
            cells[ir.index(root)].add_use();
        }
        return true;
    }

private:
    /// Each kind of operation has code of its own, so a node takes one branch that is hard to
    /// predict. Kinds from `first_inner` on count operands, and then add the two flags.
    enum kind : std::uint8_t {
        unusual,
        constant,
        machine_register,
        other_leaf,
        first_inner,
        with_effect = most_linked_operands + 1,
        statement = 2 * with_effect,
        kind_count = first_inner + 3 * with_effect,
    };

    /// What an operation's nodes start with.
    struct alignas(16) row {
        typename state::facts facts;
        std::uint8_t kind;
        bool accesses_memory;
    };

    static constexpr row row_of(std::uint16_t operation) {
        row made{{operation, 0, pending, 0, no_effect, 0}, unusual, false};
        if (operation == unknown_number) return made;
        const operation_traits& traits = tables::operations[operation];
        const bool is_statement = traits.result_count == 0;
        made.facts.effect = traits.effect;
        made.accesses_memory = traits.accesses_memory;
        if (is_statement) made.facts.set(must_emit | is_irregular);
        if (traits.is_unusual || traits.operand_count > most_linked_operands ||
            (is_statement && traits.effect == no_effect))
            return made;
        const kind flag = is_statement                 ? statement
                          : traits.effect != no_effect ? with_effect
                                                       : kind{};
        made.kind = operation == constant_leaf           ? constant
                    : operation == machine_register_leaf ? machine_register
                    : operation < machine_register_leaf
                        ? other_leaf
                        : static_cast<kind>(first_inner + flag + traits.operand_count);
        return made;
    }

    /// By standard operation, and then by the number of any operation.
    static constexpr auto rows = [] {
        std::array<row, standard_operation_count + tables::operation_count> all{};
        for (std::size_t i = 0; i != all.size(); ++i)
            all[i] = row_of(i < standard_operation_count
                                ? tables::standard_operations[i]
                                : static_cast<std::uint16_t>(i - standard_operation_count));
        return all;
    }();

    [[gnu::always_inline]] bool visit(const Workspace& work, state& own, std::size_t place) {
        const node at = work.node_at(place);
        auto number = static_cast<std::size_t>(work.ir.operation(at));
        if (number >= standard_operation_count) [[unlikely]] {
            number = tables::number_of(work.ir.operation(at));
            if (number == unknown_number) return false;
            number += standard_operation_count;
        }
        const row& start = rows[number];
        own.reset(start.facts);
        if (work.block_of(at) != block_) [[unlikely]] {
            block_ = work.block_of(at);
            blocks_.add(own, place);
            effects_.begin_block(static_cast<std::uint32_t>(place));
        }
        // `mp_with_index` would need the C library, for its assertion.
        static_assert(kind_count == 16);
        switch (start.kind % kind_count) {
        case 1: return visit_as<1>(work, at, own, place, start);
        case 2: return visit_as<2>(work, at, own, place, start);
        case 3: return visit_as<3>(work, at, own, place, start);
        case 4: return visit_as<4>(work, at, own, place, start);
        case 5: return visit_as<5>(work, at, own, place, start);
        case 6: return visit_as<6>(work, at, own, place, start);
        case 7: return visit_as<7>(work, at, own, place, start);
        case 8: return visit_as<8>(work, at, own, place, start);
        case 9: return visit_as<9>(work, at, own, place, start);
        case 10: return visit_as<10>(work, at, own, place, start);
        case 11: return visit_as<11>(work, at, own, place, start);
        case 12: return visit_as<12>(work, at, own, place, start);
        case 13: return visit_as<13>(work, at, own, place, start);
        case 14: return visit_as<14>(work, at, own, place, start);
        case 15: return visit_as<15>(work, at, own, place, start);
        default: return visit_unusual(at, own, place);
        }
    }

    template <std::size_t Kind>
    [[gnu::always_inline]] bool visit_as(const Workspace& work, node at, state& own,
                                         std::size_t place, const row& start) {
        if (has_usual_shape<Kind>(work, at)) [[likely]]
            return visit_usual<Kind>(work, at, own, place, start);
        return visit_unusual(at, own, place);
    }

    static constexpr std::size_t operand_count_of(std::size_t kind) {
        return kind < first_inner ? 0 : (kind - first_inner) % with_effect;
    }

    template <std::size_t Kind>
    [[gnu::always_inline]] static bool has_usual_shape(const Workspace& work, node at) {
        const auto type = static_cast<std::size_t>(work.ir.type(at));
        if (work.ir.operand_count(at) != operand_count_of(Kind)) return false;
        if constexpr (Kind >= first_inner + statement)
            return type == 0 && work.result_count(at) == 0;
        return type != 0 && type < standard_type_count && work.result_count(at) == 1;
    }

    template <std::size_t Kind>
    [[gnu::always_inline]] bool visit_usual(const Workspace& work, node at, state& own,
                                            std::size_t place, [[maybe_unused]] const row& start) {
        own.type = static_cast<state_byte>(work.ir.type(at));
        if constexpr (Kind == constant) work.note_constant(own, work.ir.constant(at), classes_);
        if constexpr (Kind == machine_register) work.note_register(own, work.ir.constant(at));
        if constexpr (Kind == other_leaf) own.payload = work.ir.constant(at);
        for (std::size_t i = 0; i != operand_count_of(Kind); ++i) {
            state* const used = add_operand(work, at, own, place, i);
            if (used == nullptr) return false;
            own.link(i, *used);
        }
        if constexpr (Kind >= first_inner + with_effect)
            effects_.add(own, static_cast<std::uint32_t>(place), start.facts.effect,
                         work.access_of(at, start));
        return true;
    }

    /// Returns the operand's state, or null if it is no value that has come before.
    [[gnu::always_inline]] state* add_operand(const Workspace& work, node at, state& own,
                                              std::size_t place, std::size_t position) {
        const std::size_t index = work.operand_index(at, position);
        if (index >= place || !work.names_its_own_result(at, position)) return nullptr;
        state& used = (&own)[static_cast<std::ptrdiff_t>(index - place)];
        if (used.type == 0) return nullptr;
        used.add_use();
        // Without a crossing, there has been none at an earlier use either.
        if (effects_.is_crossed_since(static_cast<std::uint32_t>(index)))
            used.uses.crossing = effects_.crossing_since(static_cast<std::uint32_t>(index));
        return &used;
    }

    [[gnu::noinline]] bool visit_unusual(node at, state& own, std::size_t place) {
        const std::uint16_t operation = own.operation;
        const std::uint16_t type = tables::number_of(work_.ir.type(at));
        if (operation == unknown_number || operation == undefined_leaf || type == unknown_number ||
            tables::reads_pinned(operation) || tables::writes_pinned(operation))
            return false;
        own.type = static_cast<state_byte>(type);
        const std::size_t count = work_.ir.operand_count(at);
        const std::size_t results = work_.result_count(at);
        if (results != (type != 0 ? 1U : 0U)) return false;
        if (operation == phi_leaf) return visit_phi(own, place, count);

        const operation_traits& traits = tables::operations[operation];
        const std::size_t declared = traits.operand_count;
        if (count < declared || declared > most_linked_operands || results < traits.result_count ||
            (count > declared && !(traits.takes_any && sink_extends_)) ||
            (results > traits.result_count && !(traits.gives_any && sink_extends_)))
            return false;
        own.marks = pending;
        if (results == 0) own.set(must_emit);
        if (traits.takes_any || !traits.is_one_value) own.set(is_irregular);
        if (operation <= machine_register_leaf) work_.note_leaf(own, work_.ir.constant(at));
        for (std::size_t i = 0; i != count; ++i) {
            state* const used = add_operand(work_, at, own, place, i);
            if (used == nullptr) return false;
            if (i < declared) own.link(i, *used);
            if (traits.chooses && i != 0) used->cross(trap_effect);
        }
        if (traits.effect != no_effect)
            effects_.add(own, static_cast<std::uint32_t>(place), traits.effect,
                         work_.access_of(at, traits));
        return true;
    }

    /// Its operands may come later, so they wait until every cell is written.
    bool visit_phi(state& own, std::size_t place, std::size_t count) {
        own.marks = pending;
        own.next_place = std::exchange(last_phi_, static_cast<std::uint32_t>(place));
        return sink_extends_ && count != 0 && count % 2 == 0 &&
               tables::types[own.type].for_phis != absent;
    }

    bool add_incoming(node phi, const state& own) {
        const std::size_t slot = tables::goals[tables::types[own.type].for_phis].slot;
        for (std::size_t i = 0, count = work_.ir.operand_count(phi); i != count; i += 2) {
            if (!work_.is_a_result(phi, i) || !work_.is_a_result(phi, i + 1)) return false;
            state& used = work_.operand_state(phi, i + 1);
            if (work_.operand_state(phi, i).operation != label_leaf || used.type != own.type)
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
    bool sink_extends_;
};

template <class Workspace>
bool link_nodes(Workspace& work, bool sink_extends) {
    if constexpr (sequential_ir<typename Workspace::ir_type>) {
        if (sequential_analysis<Workspace>(work, sink_extends).run()) return true;
    }
    if (!use_analysis<Workspace>::run(work, sink_extends)) return false;
    link_analysed_nodes(work);
    return true;
}

} // namespace ctisel::inline v1::detail
