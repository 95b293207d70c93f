// A hole is a legal operation for which a plan has no way.
//
// To say what would fill one, the target is planned again, with each missing operation of the base
// on offer at a high price. The cheapest way then shows which of them it needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/stages.hpp>
#include <ctisel/legalize/planning.hpp>
#include <ctisel/legalize/spelling.hpp>
#include <utility>

namespace ctisel::inline v1::detail {
namespace legalizing {

inline constexpr std::size_t max_holes = 16;

struct hole {
    plan_key key;
    /// If it is not `none`, the operation has no expansions, and lacks registers for this type.
    type_id unheld;
    bool has_foreign_address;
};

using hole_list = bounded_list<hole, max_holes>;

constexpr hole hole_in(const plan& made, const target_offers& offered, const signature& typed) {
    const operation_model& operation = *typed.operation;
    const action what = action_of(operation.id);
    const auto operand = [&](std::size_t i) {
        return i < operation.operand_count ? typed.operand(i).id : type_id::none;
    };
    const auto unless_planned = [&](plan_key key) {
        return made.costs[key] == 0 ? hole{key, {}, false} : hole{};
    };
    const type_id first = typed.types[0]->id;
    if (is_conversion(what)) return unless_planned(key_of(what, first, operand(0)));
    const plan_key key = key_of(what, own_type_among(what, first, operand(0), operand(1)));
    if (is_among(operation_sets::accessing, what) && operand(0) != offered.layout.pointer)
        return {key, {}, offered.layout.pointer != type_id::none};
    if (is_among(operation_sets::expandable, what)) return unless_planned(key);
    if (operation.id == operation_id::jump_table) {
        if (offered.indices.needs_conversion(first))
            return unless_planned(offered.indices.key_for(first));
        return unless_planned(key_of(operation.id));
    }
    // The pass takes these apart itself.
    if (needs_no_listing(operation.id) && operation.id != operation_id::machine_register) return {};
    std::size_t place = 0;
    while (offered.layout.is_held(typed.types[place]->id)) ++place;
    return {key_of(what, typed.types[place]->id), typed.types[place]->id, false};
}

constexpr hole_list find_holes(const target_model& target, const restriction& restricted,
                               const target_offers& offered, const plan& made) {
    hole_list holes{};
    if (!target.features.is_possible(made.features)) return holes;
    const auto check = [&](const signature& typed) {
        for (std::size_t i = 0; restricted.is_given() && i < typed.operation->signature.size; ++i)
            if (!restricted.allows(*typed.types[i])) return true;
        if (!is_left_to_plan(offered.held, typed)) return true;
        if (const hole found = hole_in(made, offered, typed); found.key != 0) holes.push(found);
        return !holes.overflowed;
    };
    for_each_legal_list(target.members, [&](const term& legal, list<const term*> operations) {
        for (const term* each : operations)
            if (restricted.allows(each->operation->id))
                signature_enumerator(legal, *each->operation).for_each(check);
    });
    return holes;
}

/// Visits the operations from which the library gives all others.
constexpr void for_each_base_key(const type_layout& layout, const auto& visit) {
    using enum operation_id;
    for (const operation_id each : {call, branch, trap}) visit(key_of(each));
    for (type_id type = type_id::i8; type != type_id::none; type = next_integer(type)) {
        if (!layout.is_held(type)) continue;
        for (const operation_id each :
             {add, sub, bit_and, bit_or, bit_xor, shl, lshr, ult, load, store})
            visit(key_of(each, type));
        if (type != type_id::i8)
            for (const operation_id each : {zload8, store8}) visit(key_of(each, type));
        for (type_id narrow = type_id::i1; narrow != type; narrow = next_integer(narrow)) {
            if (!layout.is_held(narrow)) continue;
            visit(key_of(action_of(zext), type, narrow));
            if (narrow != type_id::i1) visit(key_of(action_of(trunc), narrow, type));
        }
    }
    for (const type_id type : {type_id::f32, type_id::f64}) {
        visit(key_of(action_of(bitcast), type, bits_type_of(type)));
        visit(key_of(action_of(bitcast), bits_type_of(type), type));
    }
}

constexpr plan with_whole_base(plan made, const target_offers& offered, const way_graph& graph) {
    constexpr std::uint64_t price = std::uint64_t{1} << 32U;
    const plan before = made;
    for_each_base_key(offered.layout, [&](plan_key key) {
        if (before.costs[key] == 0) made.improve(key, price, kept);
    });
    return complete_plan(made, graph);
}

class remedy_finder {
public:
    constexpr remedy_finder(const plan& actual, const plan& wished, const way_graph& graph)
        : actual_(actual), wished_(wished), graph_(graph) {}

    bounded_list<plan_key, 3> missing{};

    constexpr void follow(plan_key wanted) {
        const plan_key key = wished_.deciding_key(wanted);
        if (actual_.costs[wanted] != 0 || std::exchange(is_seen_[key], true)) return;
        if (wished_.choices[key] < first_way) return void(missing.push(key));
        const index_range steps = graph_.ways[wished_.choices[key] - first_way].steps;
        for (std::uint32_t i = steps.first; i != steps.end; ++i) follow(graph_.steps[i].key);
    }

private:
    const plan& actual_;
    const plan& wished_;
    const way_graph& graph_;
    bool is_seen_[key_count]{};
};

struct described_hole {
    gap_text operation;
    gap_text needs;
};

/// The holes of one set of features.
struct described_holes {
    bounded_list<described_hole, max_holes> holes;
    gap_text features;
    bool is_possible;

    constexpr bool has(const described_hole& wanted) const {
        for (const described_hole& each : holes)
            if (each.operation.view() == wanted.operation.view() &&
                each.needs.view() == wanted.needs.view())
                return true;
        return false;
    }
};

/// A hole that every set of features has is reported once, without them.
constexpr void report_holes(reporter& out, list<const described_holes*> sets) {
    bool is_first = true;
    for (const described_holes* set : sets) {
        for (const described_hole& each : set->holes) {
            bool is_everywhere = true;
            for (const described_holes* other : sets)
                is_everywhere &= !other->is_possible || other->has(each);
            if (is_everywhere && !is_first) continue;
            out.report(no_term, out.target.members.blame(
                                    tag::no_expansion, make_text(each.operation.view()),
                                    make_text(each.needs.view()),
                                    is_everywhere ? text{} : make_text(set->features.view())));
        }
        is_first &= !set->is_possible;
    }
}

constexpr bool mentions_truth_value(plan_key key) {
    const typed_action named(key);
    return named.own == type_id::i1 || named.operand == type_id::i1 ||
           named.what == action_of(operation_id::branch) ||
           is_among(operation_sets::comparing, named.what);
}

constexpr gap_text remedy_for(const hole& open, const target_offers& offered,
                              remedy_finder finder) {
    gap_text words;
    if (open.has_foreign_address)
        return words << "an address of the type " << name_of(offered.layout.pointer).view();
    if (open.unheld != type_id::none)
        return words << "a register class for " << name_of(open.unheld).view();
    finder.follow(open.key);
    for (const plan_key key : finder.missing)
        if ((offered.held & only_type(type_id::i1)) == 0 && mentions_truth_value(key))
            return words << "a register class for i1";
    for (std::size_t i = 0; i != finder.missing.size && finder.missing[i] != open.key; ++i) {
        if (i != 0) words << " and ";
        words << (finder.missing[i] == key_of(operation_id::call) ? "a " : "")
              << spell(finder.missing[i]).view();
    }
    return words << (words.size() == 0 ? "" : ", or ") << "a rule of its own";
}

template <class Target, std::size_t Number>
inline constexpr hole_list holes_of =
    find_holes(planning<Target>::target, written_restriction<Target>(), planning<Target>::offered,
               plan_of<Target, Number>);

template <class Target, std::size_t Number>
inline constexpr plan wished_plan_of =
    with_whole_base(plan_of<Target, Number>, planning<Target>::offered, planning<Target>::graph);

template <class Target, std::size_t Number>
inline constexpr described_holes described_holes_of = [] {
    using planned = planning<Target>;
    const plan& made = plan_of<Target, Number>;
    described_holes described{{}, {}, planned::target.features.is_possible(made.features)};
    if constexpr (holes_of<Target, Number>.size != 0) {
        name_features(described.features, planned::target.catalog, "with ", made.features.needs);
        name_features(described.features, planned::target.catalog, "without ", made.features.lacks);
        for (const hole& each : holes_of<Target, Number>)
            described.holes.push({spell(each.key), remedy_for(each, planned::offered,
                                                              {made, wished_plan_of<Target, Number>,
                                                               planned::graph})});
    }
    return described;
}();

/// Expansions make constants of any type that a register holds.
constexpr gap_list find_missing_constants(const rule_index& index, type_set held) {
    const term& constant = term_of<dsl::op::constant<>>;
    gap_list gaps{};
    for (std::size_t type = 0; type < standard_type_count; ++type) {
        if ((held >> type & 1U) == 0 || index.target.goals.types[type].for_phis == absent) continue;
        std::size_t work = 0;
        coverage_query query(index, work);
        query.ask_about({constant.operation, {&standard_types[type]}}, constant);
        if (!query.finds_gap() || query.is_undecided()) continue;
        coverage_gap found = query.gap();
        found.dag << "constant:" << standard_types[type].name << " " << query.constant();
        gaps.push(found);
    }
    return gaps;
}

template <class Target>
inline constexpr gap_list missing_constants_of =
    find_missing_constants(rule_index_of<Target>, planning<Target>::offered.held);

} // namespace legalizing

template <class Target>
struct expansion_check {
    static constexpr finding_list find_malformed() {
        reporter out{model_of<Target>};
        for (const legalizing::expansion_model* each : legalizing::expansions_of<Target>)
            out.report_unwaivable(each->problem);
        using planning = legalizing::planning<Target>;
        if (planning::is_too_varied)
            out.report_unwaivable(members_of<Target>.blame(
                tag::limit_exceeded, text_of<"4 optional features that decide what is expanded">));
        if (planning::graph.ways.overflowed || planning::graph.steps.overflowed)
            out.report_unwaivable(
                members_of<Target>.blame(tag::limit_exceeded, text_of<"4096 typed expansions">));
        return out.found;
    }

    /// An operation has a way under one objective if it has one under the other.
    static constexpr finding_list find_holes() {
        reporter out{model_of<Target>};
        if constexpr (members_of<Target>.has_attribute(word::legal)) {
            [&]<std::size_t... Set>(std::index_sequence<Set...>) {
                const legalizing::described_holes* sets[] = {
                    &legalizing::described_holes_of<Target, 2 * Set>...};
                legalizing::report_holes(out, {sets, sizeof...(Set)});
            }(std::make_index_sequence<legalizing::planning<Target>::plan_count / 2>());
            report_gaps(out, legalizing::missing_constants_of<Target>);
        }
        return out.found;
    }
};

} // namespace ctisel::inline v1::detail
