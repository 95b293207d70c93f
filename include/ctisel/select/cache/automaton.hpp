// Labels by a tree automaton that is built on demand (Ertl, Casey and Gregg, PLDI 2006). A node's
// label follows from its key: what use analysis found out about it, and the views of its operands.
// So labelling is one look-up among the recent labels. A key that is not there is simplified and
// looked up among the records. If that fails too, the ordinary labeller runs, and its result is
// kept.
//
// If a rule that has questions could win, the key leads to a list of such rules instead. Their
// questions are asked, and the answers are the key of the label.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/cached_workspace.hpp>
#include <ctisel/select/cache/cover_words.hpp>
#include <ctisel/select/cache/items.hpp>
#include <ctisel/select/cache/recent_labels.hpp>
#include <ctisel/select/cache/tile.hpp>
#include <ctisel/select/cache/views.hpp>
#include <ctisel/select/label.hpp>
#include <ctisel/select/matcher/tree_matcher.hpp>
#include <ctisel/select/reduce.hpp>

namespace ctisel::inline v1::detail {

/// A rule that matches a node if its questions are answered with yes.
struct candidate {
    rule_id rule;
    record_offset questions;
};

/// Each answer is a bit of a key.
inline constexpr std::size_t most_candidates = 64;

struct candidate_list : record {
    std::span<const candidate> candidates;
};

/// Asks no questions. It sets aside the rules that have some, and finds the best of the others.
template <class Workspace>
class probing_match : public match<Workspace> {
    using tables = typename Workspace::tables;

public:
    using match<Workspace>::match;

    bool passes(guard test, const chunk_view& chunk) const {
        return is_question(test.kind) || match<Workspace>::passes(test, chunk);
    }

    void offer(std::size_t slot, choice offered) {
        if (this->may_win(slot, offered) && !set_aside(rule_of(offered), offered))
            this->found.best[slot] = offered;
    }

    /// Adds the guarded chain rules, and drops the rules that would lose anyway. Returns false if
    /// there are too many.
    bool settle_candidates() {
        std::size_t kept = 0;
        for (std::size_t i = 0; i != count_; ++i) {
            const goal& given = tables::goals[tables::pattern_of(candidates_[i].rule).goal()];
            if (prices_[i] < this->found.best[given.slot]) candidates_[kept++] = candidates_[i];
        }
        count_ = kept;
        const type_traits& type = tables::types[this->at.root_state.type];
        for (rule_id rule = type.first_chain;
             tables::has_guarded_chains && rule != type.end_of_chains; ++rule)
            set_aside(rule, 0);
        return !overflowed_;
    }

    std::span<const candidate> candidates() const { return {candidates_, count_}; }

private:
    bool set_aside(rule_id rule, choice price) {
        const record_table& records = this->at.work.cache.records;
        const auto* const asked = records.find<record>(make_key(record_kind::guards, rule));
        if (asked == nullptr) return false;
        overflowed_ |= count_ == most_candidates;
        if (overflowed_) return true;
        prices_[count_] = price;
        candidates_[count_++] = {rule, records.offset_of(asked)};
        return true;
    }

    candidate candidates_[most_candidates];
    choice prices_[most_candidates];
    std::size_t count_ = 0;
    bool overflowed_ = false;
};

template <class Workspace>
class automaton {
    using tables = typename Workspace::tables;
    using node = typename Workspace::node;
    using state = typename Workspace::state;
    using ordinary = labeller<Workspace, tree_matcher>;
    using label = labelled_state<state_for<typename tables::target>>;

    struct transition : record {
        label result;
    };

public:
    [[gnu::noinline]] static bool run(Workspace& work) {
        const recent_labels<tables> recent(work.cache);
        const cell_finder<state> cells = work.linked_cells();
        const auto label_one = [&](state& own, auto find_place) {
            if (!recent.recall_first(key_of(cells, own), own)) [[unlikely]]
                label_unknown(work, find_place(), own);
            return true;
        };
        if constexpr (sequential_ir<typename Workspace::ir_type>) {
            for (state& own : std::span(work.cells, work.order_size))
                label_one(own, [&] { return cells.offset_of(own) / sizeof own; });
        } else {
            work.for_each_state([&](state& own, std::size_t place) {
                return label_one(own, [place] { return place; });
            });
        }
        return static_cast<bool>(work.outcome);
    }

private:
    /// Compilers read the second word in one load. Only phis have demanded anything yet, and they
    /// all demand the same slot.
    [[gnu::always_inline]] static record_key key_of(cell_finder<state> cells, const state& own) {
        using bits = std::uint64_t;
        const auto view = [&](std::size_t i) -> bits { return cells[own.link_to(i)].summary.view; };
        const bits demanded = sizeof(own.demanded) == 1 ? own.demanded : own.demanded != 0;
        return {view(0) | view(1) << 16U | view(2) << 32U,
                bits{own.operation} | bits{own.effect} << 16U | bits{own.type} << 24U |
                    bits{own.marks} << 32U | demanded << 40U | bits{own.uses.count} << 48U |
                    bits{own.uses.crossing} << 56U};
    }

    [[gnu::noinline]] static void label_unknown(Workspace& work, std::size_t place, state& own) {
        const recent_labels<tables> recent(work.cache);
        const record_key exact = key_of(work.linked_cells(), own);
        if (recent.recall(exact, own) || own.is_further_result()) return;
        if (const label* const kept = label_by_records(work, work.node_at(place), own))
            recent.add(exact, *kept);
    }

    /// Returns the label in the cache, if every node with the same key has it.
    [[gnu::noinline]] static const label* label_by_records(Workspace& work, node at, state& own) {
        if (own.has(has_no_key)) return label_unkept(work, at, own), nullptr;
        const record_key key = simplify_key(work, at, own);
        if (const label* const kept = recall(work.cache.records, key, own)) return kept;
        const record_key asking = make_key(record_kind::questions, key.first, key.second);
        const auto* const asked = work.cache.records.template find<candidate_list>(asking);
        if (asked == nullptr) return learn(work, at, own, key, asking);
        label_by_answers(work, at, own, *asked);
        return nullptr;
    }

    /// Most misses differ from a known node only in uses that make no difference, or in items and
    /// goals of its operands that none of its patterns has.
    static record_key simplify_key(Workspace& work, node at, state& own) {
        ordinary::simplify_uses(work, at, own);
        record_key key = key_of(work.linked_cells(), own);
        const std::size_t count = tables::operations[own.operation].operand_count;
        if (count != 0) key.first = 0;
        for (std::size_t i = 0; i != count; ++i) {
            const view_id whole = work.linked_cells()[own.link_to(i)].summary.view;
            const view_id seen =
                views<Workspace>::projected(work, whole, user_set::user(own.operation, i));
            key.first |= std::uint64_t{seen} << 16U * i;
        }
        return key;
    }

    static const label* recall(const record_table& records, record_key key, state& own) {
        const auto* const known = records.find<transition>(key);
        if (known == nullptr) return nullptr;
        static_cast<label&>(own) = known->result;
        return &known->result;
    }

    [[gnu::noinline]] static const label* learn(Workspace& work, node at, state& own,
                                                record_key key, record_key asking) {
        record_table& records = work.cache.records;
        bool is_keyed = !records.is_full();
        for (std::size_t i = 0; i != most_linked_operands; ++i)
            is_keyed &= static_cast<view_id>(key.first >> 16U * i) != unknown_view;
        probing_match<Workspace> probe(work, at, own);
        if (is_keyed) ordinary::try_rules(probe);
        if (!is_keyed || !probe.settle_candidates()) {
            label_unkept(work, at, own);
        } else if (probe.candidates().empty()) {
            ordinary::label(work, at, own, probe.found);
            return keep(work, own, key);
        } else if (const candidate_list* const asked =
                       add_candidates(records, asking, probe.candidates())) {
            label_by_answers(work, at, own, *asked);
        } else {
            label_unkept(work, at, own);
        }
        return nullptr;
    }

    static const candidate_list* add_candidates(record_table& records, record_key asking,
                                                std::span<const candidate> candidates) {
        const candidate* const first = records.append(candidates);
        auto* const added = records.insert<candidate_list>(asking);
        if (added != nullptr) added->candidates = {first, candidates.size()};
        return added;
    }

    static void label_by_answers(Workspace& work, node at, state& own,
                                 const candidate_list& asked) {
        const record_table& records = work.cache.records;
        std::uint64_t answers = 0;
        for (const candidate& each : asked.candidates) {
            match<Workspace> tried(work, at, own);
            tried.at.enter_all(tables::pattern_of(each.rule));
            const question_list& questions = *records.at<question_list>(each.questions);
            bool holds = true;
            for (std::size_t i = 0; holds && i != questions.count; ++i)
                holds = tried.passes(questions.first[i], tables::chunk_with(each.rule));
            answers = answers << 1U | (holds ? 1U : 0U);
        }
        const record_key key = make_key(record_kind::answers, records.offset_of(&asked), answers);
        if (recall(records, key, own) != nullptr) return;
        ordinary::label(work, at, own);
        keep(work, own, key);
    }

    /// An error must be found again the next time, so nothing is kept after one.
    static const label* keep(Workspace& work, state& own, record_key key) {
        own.summary.view = views<Workspace>::of(work, own);
        describe_choices(work, own);
        auto* const added =
            work.outcome ? work.cache.records.template insert<transition>(key) : nullptr;
        if (added == nullptr) return nullptr;
        added->result = own;
        return &added->result;
    }

    /// The node still gets its view, so that its users can be looked up.
    [[gnu::noinline]] static void label_unkept(Workspace& work, node at, state& own) {
        ordinary::label(work, at, own);
        for (std::size_t i = 0; i != work.result_count(at); ++i) {
            state& result = work.state_of(at, i);
            result.summary = {views<Workspace>::of(work, result), 0, 0};
        }
        if (work.result_count(at) <= 1) return describe_choices(work, own);
        // No tile gives several results, and any of them may be demanded.
        own.choices = 0;
        own.summary.open_needs = state::needs_of(must_emit | is_irregular, ~0U);
    }

    /// A value that nothing demands is put in its cheapest register, so that is a choice too.
    static void describe_choices(Workspace& work, state& own) {
        const std::size_t cheapest = cheapest_register<tables>(own);
        cover_words<tables, state> words(work.linked_cells());
        words.add(own.operation | std::uint32_t{own.type} << 16U |
                  (own.has(has_effect) ? 1U << 24U : 0U));
        words.add(static_cast<std::uint32_t>(cheapest));
        if (!tables::operations[own.operation].is_one_value) words.add_rule(own.rule, own, true);
        for (std::size_t slot = 0; own.type != 0 && slot != tables::slot_count; ++slot)
            if (has_slot(tables::types[own.type].register_slots, slot))
                words.add_rule(rule_of(own.slots[slot]), own, true);
        interned* const known = words.intern(work.cache.records, choice_words);
        if (known != nullptr && known->number == 0)
            known->number = tile_index<tables::slot_count>::add_choices(work.cache.records, *known);
        own.choices = known == nullptr ? 0 : known->number;
        own.summary.open_needs = state::needs_of(must_emit, ~ready_slots(own));
        if (own.type == 0 || reducer<Workspace, tree_matcher>::is_kept_by_its_effect(own)) {
            own.summary.root_needs = must_emit;
        } else {
            own.summary.root_needs = cheapest == not_found ? 0 : state::needs_of(0, 1U << cheapest);
        }
    }

    /// Use analysis has put a reserved register in every slot, and that is right for those which
    /// need no instruction. A phi that comes earlier needs a copy all the same.
    static std::uint32_t ready_slots(const state& own) {
        if (own.operation != machine_register_leaf || own.demanded != 0 ||
            !tables::operations[machine_register_leaf].is_given)
            return 0;
        std::uint32_t ready = 0;
        for (std::size_t slot = 0; slot != tables::slot_count; ++slot) {
            rule_id rule = rule_of(own.slots[slot]);
            while (tables::chain_of(rule).is_free)
                rule = rule_of(own.slots[tables::chain_of(rule).from]);
            if (rule == given_rule) ready |= 1U << slot;
        }
        return ready;
    }
};

} // namespace ctisel::inline v1::detail
