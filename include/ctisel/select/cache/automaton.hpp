// Labels by a tree automaton that is built on demand (Ertl, Casey and Gregg, PLDI 2006). A node's
// label follows from its key: what use analysis found out about it, and the views of its operands.
// So labelling is one look-up. A miss runs the ordinary labeller, and keeps the result.
//
// If a rule that has questions could win, the key leads to a list of such rules instead. Their
// questions are asked, and the answers are the key of the label.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/cache/cached_workspace.hpp>
#include <ctisel/select/cache/items.hpp>
#include <ctisel/select/cache/tile.hpp>
#include <ctisel/select/label.hpp>
#include <ctisel/select/matcher/tree_matcher.hpp>

namespace ctisel::inline v1::detail {

/// A rule that matches a node if its questions are answered with yes.
struct candidate {
    rule_id rule;
    record_offset questions;
};

/// Each answer is a bit of a key.
inline constexpr std::size_t most_candidates = 64;

struct candidate_list : record {
    const candidate* first;
    std::size_t count;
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

    void offer(rule_id rule, std::size_t slot, std::size_t last_position, std::ptrdiff_t leaves) {
        const choice offered = this->price(rule, last_position, leaves);
        if (offered >= this->found.best[slot]) return;
        if (!set_aside(rule, offered)) this->found.best[slot] = offered;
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
        const record_finder records = work.cache.records;
        work.for_each_state([&work, records](state& own, std::size_t place) {
            if (const auto* const known = records.find<transition>(key_of(own))) [[likely]] {
                static_cast<label&>(own) = known->result;
            } else {
                label_unknown(work, place, own);
            }
            return true;
        });
        return static_cast<bool>(work.outcome);
    }

private:
    /// Compilers read the first word in one load. Only phis have demanded anything yet, and they
    /// all demand the same slot.
    [[gnu::always_inline]] static record_key key_of(state& own) {
        using bits = std::uint64_t;
        const bits demanded = sizeof(own.demanded) == 1 ? own.demanded : own.demanded != 0;
        return {bits{own.operation} | bits{own.type} << 16U | bits{own.marks} << 24U |
                    demanded << 32U | bits{own.effect} << 40U | bits{own.rule} << record_kind_shift,
                bits{own.uses.count} | bits{own.uses.crossing} << 8U |
                    bits{own.operand(0).view} << 16U | bits{own.operand(1).view} << 32U |
                    bits{own.operand(2).view} << 48U};
    }

    [[gnu::noinline]] static void label_unknown(Workspace& work, std::size_t place, state& own) {
        if (own.is_further_result()) return;
        const node at = work.node_at(place);
        record_table& records = work.cache.records;
        const bool is_phi = own.operation == phi_leaf && own.rule == no_rule;
        const bool has_key = is_phi ? ordinary::is_sound_phi(work, at, own) : own.rule != no_rule;
        own.rule = 0;
        if (!has_key) return label_unkept(work, at, own);
        const record_key exact = key_of(own);
        if (is_phi && recall(records, exact, own)) return;
        // Most misses differ from a known node only in uses that make no difference.
        ordinary::simplify_uses(work, at, own);
        const record_key key = key_of(own);
        if (key != exact && recall(records, key, own)) return remember(records, exact, own);
        const record_key asking = make_key(record_kind::questions, key.first, key.second);
        if (const auto* const asked = records.find<candidate_list>(asking))
            return label_by_answers(work, at, own, *asked);
        learn(work, at, own, key, asking);
    }

    static bool recall(const record_table& records, record_key key, state& own) {
        const auto* const known = records.find<transition>(key);
        if (known != nullptr) static_cast<label&>(own) = known->result;
        return known != nullptr;
    }

    [[gnu::noinline]] static void learn(Workspace& work, node at, state& own, record_key key,
                                        record_key asking) {
        record_table& records = work.cache.records;
        for (std::size_t i = 0; i != most_linked_operands; ++i)
            if (records.is_full() || own.operand(i).view == unknown_view)
                return label_unkept(work, at, own);
        probing_match<Workspace> probe(work, at, own);
        ordinary::try_rules(probe);
        if (!probe.settle_candidates()) return label_unkept(work, at, own);
        if (probe.candidates().empty()) {
            ordinary::label(work, at, own, probe.found);
            return keep(work, at, own, key);
        }
        const candidate* const first = records.append(probe.candidates());
        auto* const asked = records.insert<candidate_list>(asking);
        if (asked == nullptr) return label_unkept(work, at, own);
        asked->first = first;
        asked->count = probe.candidates().size();
        label_by_answers(work, at, own, *asked);
    }

    static void label_by_answers(Workspace& work, node at, state& own,
                                 const candidate_list& asked) {
        const record_table& records = work.cache.records;
        std::uint64_t answers = 0;
        for (const candidate& each : std::span(asked.first, asked.count)) {
            match<Workspace> tried(work, at, own);
            tried.at.enter_all(tables::pattern_of(each.rule));
            const question_list& questions = *records.at<question_list>(each.questions);
            bool holds = true;
            for (std::size_t i = 0; holds && i != questions.count; ++i)
                holds = tried.passes(questions.first[i], tables::chunk_with(each.rule));
            answers = answers << 1U | (holds ? 1U : 0U);
        }
        const record_key key = make_key(record_kind::answers, records.offset_of(&asked), answers);
        if (recall(records, key, own)) return;
        ordinary::label(work, at, own);
        keep(work, at, own, key);
    }

    /// An error must be found again the next time, so nothing is kept after one.
    static void keep(Workspace& work, node at, state& own, record_key key) {
        own.view = view_of(work, at, own);
        describe_choices(work.cache.records, own);
        if (work.outcome) remember(work.cache.records, key, own);
    }

    static void remember(record_table& records, record_key key, const state& own) {
        if (auto* const added = records.insert<transition>(key)) added->result = own;
    }

    /// The node still gets its view, so that its users can be looked up.
    [[gnu::noinline]] static void label_unkept(Workspace& work, node at, state& own) {
        ordinary::label(work, at, own);
        describe_choices(work.cache.records, own);
        for (std::size_t i = 0; i != work.result_count(at); ++i) {
            state& result = work.state_of(at, i);
            result.view = view_of(work, at, result);
            if (i != 0) result.open_needs = 0;
        }
        if (work.result_count(at) <= 1) return;
        // No tile gives several results, and any of them may be demanded.
        own.choices = 0;
        own.open_needs |= is_irregular;
    }

    /// A value that nothing demands is put in its cheapest register, so that is a choice too.
    static void describe_choices(record_table& records, state& own) {
        std::uint32_t words[3 + tables::slot_count] = {
            own.operation | std::uint32_t{own.type} << 16U,
            own.rule | (own.has(has_effect) ? 1U << 16U : 0U),
            static_cast<std::uint32_t>(cheapest_register<tables>(own))};
        for (std::size_t slot = 0; own.type != 0 && slot != tables::slot_count; ++slot)
            words[3 + slot] = rule_of(own.slots[slot]);
        interned* const known = records.intern(choice_words, words);
        if (known != nullptr && known->number == 0)
            known->number = first_stages<tables::slot_count>::add(records, *known);
        own.choices = known == nullptr ? 0 : known->number;
        using needs = typename state::needs;
        own.open_needs =
            static_cast<needs>(needs{must_emit} | ~std::uint64_t{ready_slots(own)} << 8U);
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

    /// The words of a view. A cost takes two where it is wide.
    struct view_writer {
        static constexpr std::size_t cost_words = sizeof(typename state::slot_type) / 4;
        static constexpr std::size_t capacity = 256;

        std::uint32_t words[capacity + cost_words];
        std::size_t size = 0;

        void add(std::uint32_t what, std::int64_t cost) {
            if (size >= capacity) return;
            words[size++] = what;
            for (std::size_t i = 0; i != cost_words; ++i, cost >>= 32U)
                words[size++] = static_cast<std::uint32_t>(cost);
        }
    };

    /// A statement has no users, so it needs no view.
    [[gnu::noinline]] static view_id view_of(Workspace& work, node at, state& own) {
        if (own.type == 0) return 0;
        record_table& records = work.cache.records;
        view_writer view; // NOLINT(*-member-init): its words are written before they are read.
        view.add(own.type, own.effect);
        const type_traits& type = tables::types[own.type];
        for (std::uint32_t slot = 0; slot != tables::slot_count; ++slot)
            if (has_slot(type.register_slots | type.form_slots, slot) &&
                own.slots[slot] != state::no_choice)
                view.add(slot, cost_of(own.slots[slot]));

        match<Workspace> against(work, at, own);
        const auto* const items =
            records.find<item_list>(make_key(record_kind::items, against.shape_of(own, true)));
        for (record_offset next = items == nullptr ? 0 : items->first; next != 0;) {
            const item_list::link listed = *records.at<item_list::link>(next);
            std::ptrdiff_t cost = 0;
            if (match_item<tables>(against, records.at<interned>(listed.item)->words(), cost))
                view.add(listed.item, cost);
            next = listed.next;
        }

        if (view.size >= view.capacity) return unknown_view;
        interned* const known = records.intern(view_words, {view.words, view.size});
        if (known == nullptr) return unknown_view;
        if (known->number == 0) {
            if (work.cache.view_count != unknown_view) ++work.cache.view_count;
            known->number = work.cache.view_count;
        }
        return static_cast<view_id>(known->number);
    }
};

} // namespace ctisel::inline v1::detail
