// Finds the members that a restricted target keeps. A rule stays if the restriction allows all its
// nodes, some rule that stays gives each of its nonterminals, and something wants its result. An
// instruction or a form stays if such a rule or a recipe emits it. So whatever the allowed IR could
// match is still there, and it selects to the same code.
//
// A declaration with a mistake stays too, so that the checks report it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/catalog.hpp>
#include <ctisel/model/convention_words.hpp>
#include <ctisel/model/register_file.hpp>

namespace ctisel::inline v1::detail {

inline constexpr std::size_t rules_in_batch = 256;
using rule_batch = bounded_list<const rule_model*, rules_in_batch>;

constexpr rule_batch allowed_rules(const target_members& declared, std::size_t first,
                                   std::size_t end) {
    rule_batch allowed{};
    for (std::size_t i = first; i < end; ++i)
        if (const rule_model* rule = declared.rules.items[i];
            rule->problem || declared.restriction.allows(*rule))
            allowed.push(rule);
    return allowed;
}

class reachability {
public:
    constexpr reachability(const target_members& declared, const target_catalog& catalog,
                           const register_file& registers, target_members& kept)
        : declared_(declared), catalog_(catalog), registers_(registers), kept_(kept) {}

    constexpr void run(const term& convention, list<const rule_batch*> allowed) {
        keep_rules(allowed);
        for_each_attribute(declared_.restriction.last(), [this](const term& listed) {
            if (listed.kind == word::instruction || listed.kind == word::form)
                keep(*listed.instruction);
        });
        find_unused_classes();
        keep_recipes(convention);
        keep_post_ra();

        // A processor's predicates are hooks, which may ask about any form.
        const bool keeps_every_form = has_emit_hook_ || declared_.has_attribute(word::scheduling);
        for (const instruction_model* each : declared_.instructions) {
            if (has_emit_hook_ || each->problem.tag != tag::none || is_kept(*each)) {
                kept_.instructions.push(each);
            } else {
                kept_.dropped.add(each->name.hash, true);
            }
        }
        for (const instruction_model* each : declared_.forms)
            if (keeps_every_form || each->problem || is_kept(*each))
                kept_.forms.add(each->name.hash, each);
    }

private:
    /// For each class, a bit for each type.
    struct goal_set {
        std::uint32_t types[max_classes];
    };

    constexpr bool has(const goal_set& goals, const class_model& of, const type_model& type) const {
        return ((goals.types[catalog_.number_of(of)] >> catalog_.number_of(type)) & 1U) != 0;
    }
    /// Returns whether it is new.
    constexpr bool add(goal_set& goals, const class_model& of, const type_model& type) const {
        const bool is_new = !has(goals, of, type);
        goals.types[catalog_.number_of(of)] |= 1U << catalog_.number_of(type);
        return is_new;
    }

    constexpr bool can_match(const rule_model& rule) const {
        for (const capture& leaf : rule.captures)
            if (leaf.operand->is_nonterminal() &&
                !has(produced_, *leaf.operand->value_class, *rule.nodes[leaf.node].type))
                return false;
        return true;
    }
    constexpr bool is_useful(const rule_model& rule) const {
        return can_match(rule) &&
               (!produces_form(rule) ||
                has(wanted_, *rule.results[0].value_class, *rule.results[0].type));
    }
    /// Returns whether any of them is new.
    constexpr bool want_leaves(const rule_model& rule) {
        bool grows = false;
        for (const capture& leaf : rule.captures)
            if (leaf.operand->is_nonterminal())
                grows |= add(wanted_, *leaf.operand->value_class, *rule.nodes[leaf.node].type);
        return grows;
    }

    /// Any other rule is useful if it is allowed.
    static constexpr bool depends_on_forms(const rule_model& rule) {
        return (rule.syntax->summary & has_nonterminals) != 0 && rule.problem.tag == tag::none;
    }

    constexpr void keep_rules(list<const rule_batch*> allowed) {
        bounded_list<const rule_model*, max_rules> of_forms{};
        bounded_list<const rule_model*, max_rules> users{};
        for (const rule_batch* batch : allowed)
            for (const rule_model* rule : *batch)
                if (depends_on_forms(*rule)) (produces_form(*rule) ? of_forms : users).push(rule);
        for (bool grows = true; grows;) {
            grows = false;
            for (const rule_model* rule : of_forms)
                grows |= can_match(*rule) &&
                         add(produced_, *rule->results[0].value_class, *rule->results[0].type);
        }
        for (const rule_model* rule : users)
            if (can_match(*rule)) want_leaves(*rule);
        for (bool grows = true; grows;) {
            grows = false;
            for (const rule_model* rule : of_forms) grows |= is_useful(*rule) && want_leaves(*rule);
        }
        for (const rule_batch* batch : allowed)
            for (const rule_model* rule : *batch)
                if (!depends_on_forms(*rule) || is_useful(*rule)) keep(*rule);
    }

    constexpr void keep(const rule_model& rule) {
        kept_.rules.push(&rule);
        has_emit_hook_ |= rule.emits_with_hook;
        for (std::size_t i = 0; i < rule.steps.size; ++i) keep(*rule.steps.items[i].instruction);
    }

    /// Going by name keeps the instruction that replaces the one that an inherited rule emits.
    constexpr void keep(const instruction_model& instruction) {
        emitted_.add(instruction.name.hash, true);
    }
    constexpr bool is_kept(const instruction_model& instruction) const {
        return emitted_.find(instruction.name.hash) != not_found;
    }
    constexpr void keep_all_within(const term& within) {
        if (within.kind == word::instruction || within.kind == word::form)
            return keep(*within.instruction);
        for (const term* child : within.children) keep_all_within(*child);
    }

    constexpr void use_class(register_set& used, const class_model& value_class) const {
        if (!value_class.is_register_class) return;
        const register_class_traits& traits = registers_.classes[catalog_.number_of(
            value_class.is_pair() ? *value_class.parent : value_class)];
        if (used.includes(traits.units) && traits.span == 1) return;
        for (const register_unit unit : traits.units) used |= units_from(unit, traits.span);
    }
    constexpr void use_named_registers(register_set& used, const term& within) const {
        if ((within.summary & has_machine_state) == 0) return;
        if (within.kind == word::reg && registers_.has(within.name))
            used |= registers_.units_of(within.name);
        for (const term* child : within.children) use_named_registers(used, *child);
    }

    /// Nothing is ever copied, spilled or saved in a class whose registers no code touches.
    constexpr void find_unused_classes() {
        if (has_emit_hook_) return;
        register_set used;
        for (const class_model* each : catalog_.classes)
            for (const held_type& held : each->holds)
                if (declared_.restriction.allows(*held.type)) use_class(used, *each);
        std::uint64_t recent[64]{}; // Nearly every operand's class has come up before.
        for (const auto each_kind : {declared_.instructions.view(), declared_.forms.view()}) {
            for (const instruction_model* each : each_kind) {
                if (!is_kept(*each)) continue;
                for (std::size_t i = 0; i < each->operands.size; ++i)
                    if (const class_model& of = *each->operands.items[i]->value_class;
                        recent[of.key % 64] != of.key) {
                        recent[of.key % 64] = of.key;
                        use_class(used, of);
                    }
                use_named_registers(used, *each->syntax);
            }
        }
        for (unsigned id = 0; id < catalog_.classes.size; ++id) {
            const register_class_traits& traits = registers_.classes[id];
            if ((traits.units & used.overlapped_by(traits.span)).empty())
                kept_.unused_classes |= class_set::of(id);
        }
    }

    constexpr bool names_kept(const term& named) const {
        return (named.kind != word::instruction && named.kind != word::form) ||
               is_kept(*named.instruction);
    }

    /// The allocator may replace an instruction by its `to_reach_slot` or by its opposite, so those
    /// follow once the others are known.
    constexpr void keep_recipes(const term& convention) {
        for_each_attribute(convention, [this](const term& part) {
            if (is_convention_word(part, convention_word::recipe) && !is_replacement(part) &&
                !is_for_unused_class(part, catalog_, kept_) &&
                !is_for_dropped_frame_pointer(part, kept_.restriction))
                keep_all_within(part);
        });
        for (std::size_t known = 0; known != emitted_.size;) {
            known = emitted_.size;
            for_each_attribute(convention, [this](const term& part) {
                if (!is_replacement(part)) return;
                const bool is_pair = is_convention_word(part, convention_word::opposites);
                if (names_kept(*part.children[0]) || (is_pair && names_kept(*part.children[1])))
                    keep_all_within(part);
            });
        }
    }

    /// A short form follows its wide instruction, and a pool the constants that it serves. No
    /// instruction stays for the sake of a peephole.
    constexpr void keep_post_ra() {
        for (const term* each : declared_.attributes)
            if (is_post_ra_word(*each, post_ra_word::short_form) && names_kept(*each->children[0]))
                keep_all_within(*each);
        bool is_pool_used = false;
        for_each_attribute(declared_.constant_pool(), [&](const term& part) {
            if (!is_post_ra_word(part, post_ra_word::pooled) || !names_kept(*part.children[0]))
                return;
            is_pool_used = true;
            keep_all_within(part);
        });
        for_each_attribute(declared_.constant_pool(), [&](const term& part) {
            if (is_pool_used && !is_post_ra_word(part, post_ra_word::pooled)) keep_all_within(part);
        });
    }

    const target_members& declared_;
    const target_catalog& catalog_;
    const register_file& registers_;
    target_members& kept_;
    goal_set produced_{};
    goal_set wanted_{};
    keyed_list<bool, max_instructions + max_forms> emitted_{};
    bool has_emit_hook_ = false;
};

/// A target whose tables are unsound keeps everything, since the checks stop at those.
constexpr target_members keep_reachable(const target_members& declared, const term& target,
                                        const target_catalog& catalog,
                                        const register_file& registers, const auto& allowed) {
    if (declared.problem || catalog.problem || registers.problem) return declared;
    target_members kept{};
    kept.name = declared.name;
    kept.where = declared.where;
    kept.attributes = declared.attributes;
    kept.edition = declared.edition;
    kept.restriction = declared.restriction;
    reachability(declared, catalog, registers, kept)
        .run(find_convention(target), {allowed.data(), allowed.size()});
    return kept;
}

} // namespace ctisel::inline v1::detail
