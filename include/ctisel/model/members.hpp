// A target's members in flat lists, with groups opened and `extends` and `removes` applied.
#pragma once

#include <cstddef>
#include <ctisel/dsl/post_ra_kinds.hpp>
#include <ctisel/model/instruction.hpp>
#include <ctisel/model/restriction.hpp>
#include <ctisel/model/rule.hpp>

namespace ctisel::inline v1::detail {

/// Targets of this size are known to build within the compilers' default limits: see
/// benchmarks/build_cost.py.
inline constexpr std::size_t max_instructions = 10240;
inline constexpr std::size_t max_forms = 256;
inline constexpr std::size_t max_rules = 10240;
inline constexpr std::size_t max_attributes = 1024;
inline constexpr std::int64_t newest_edition = 2;

/// Register classes, by their numbers in the catalog.
using class_set = bit_set<unsigned, 128>;

constexpr bool is_post_ra_word(const term& at, post_ra_word which) {
    return at.kind == word::post_ra && at.which == static_cast<std::uint16_t>(which);
}

/// Everything is in declaration order, with what is inherited first.
struct target_members : declaration_model {
    bounded_list<const instruction_model*, max_instructions> instructions;
    keyed_list<const instruction_model*, max_forms> forms;
    bounded_list<const rule_model*, max_rules> rules;     ///< It includes instructions' patterns.
    bounded_list<const term*, max_attributes> attributes; ///< These are all the other members.
    std::int64_t edition; ///< The target's own, and never an inherited one.
    detail::restriction restriction;
    keyed_list<bool, max_instructions> dropped; ///< The restriction drops these instructions.
    class_set unused_classes; ///< The restriction leaves their registers untouched.

    constexpr bool has_attribute(word kind) const {
        for (const term* attribute : attributes)
            if (attribute->kind == kind) return true;
        return false;
    }

    /// A target's own pool replaces one that it inherits. It is `no_term` if there is none.
    constexpr const term& constant_pool() const {
        for (std::size_t i = attributes.size; i-- > 0;)
            if (is_post_ra_word(*attributes[i], post_ra_word::constant_pool)) return *attributes[i];
        return no_term;
    }

    /// Whether the checks and a restriction depend on the legaliser's plan.
    constexpr bool has_plan() const {
        return has_attribute(word::expansion) ||
               (restriction.lists_narrow_integer() && has_attribute(word::legalized_by_compile));
    }
};

/// The `removes` of the targets that extend the one being read.
struct removals {
    const term* target;
    const removals* outer;
    bool is_empty;

    constexpr bool has(const term& member) const {
        if (is_empty) return false;
        bool found = outer->has(member);
        for_each_attribute(*target, word::removes, [&](const term& attribute) {
            for_each_attribute(attribute, [&](const term& removed) {
                found |= removed.name == member.name && removed.where.line == member.where.line;
            });
        });
        return found;
    }

    /// Whether a word of `post_ra` goes, with an instruction or a form that it names.
    constexpr bool has_part_of(const term& user) const {
        if (user.kind == word::instruction || user.kind == word::form) return has(user);
        bool found = false;
        if (user.kind == word::post_ra || user.kind == word::emit || user.kind == word::group)
            for (const term* child : user.children) found = found || has_part_of(*child);
        return found;
    }
};
inline constexpr removals no_removals{&no_term, nullptr, true};

constexpr void add_other_member(target_members& members, const term& member) {
    if (member.kind == word::form) {
        const std::size_t count = members.forms.size;
        const std::size_t first = members.forms.add(member.name.hash, member.instruction);
        if (first < count && !members.forms.overflowed)
            members.fail(member.instruction->blame(tag::duplicate_name, member.name)
                             .with(members.forms[first]->where));
    } else if (member.kind != word::extends && member.kind != word::removes) {
        members.attributes.push(&member);
        if (member.kind == word::restricted_to) members.restriction.narrow(member);
    }
}

/// Nobody lists these, so they come with the rules that use them.
constexpr void add_half_moves(target_members& members, const rule_model& rule) {
    for (const step& each : rule.steps) {
        bool is_new = (each.instruction->declared.values & moves_halves) != 0;
        for (std::size_t i = 0; is_new && i != members.instructions.size; ++i)
            is_new = members.instructions.items[i]->name != each.instruction->name;
        if (is_new) members.instructions.push(each.instruction);
    }
}

/// `owner` is a target or a group.
constexpr void add_members(target_members& members, const term& owner, const removals& removed) {
    for (std::size_t i = 0; i < owner.children.size; ++i) {
        const term& member = *owner.children.items[i];
        if (member.kind == word::group) {
            add_members(members, member, removed);
        } else if (removed.is_empty || !(removed.has(member) || (member.kind == word::post_ra &&
                                                                 removed.has_part_of(member)))) {
            if (member.kind == word::instruction) {
                members.instructions.push(member.instruction);
            } else if (member.kind != word::rule) {
                add_other_member(members, member);
            }
            for (std::size_t k = 0; k < member.rules.size; ++k)
                members.rules.push(member.rules.items + k);
            if (member.kind == word::rule && member.rules.size != 0 &&
                member.rules.items->names_halves)
                add_half_moves(members, member.rules[0]);
        }
    }
}

/// The `which` of a target whose adopted rules are among its members.
inline constexpr std::uint16_t has_adopted = 1;

constexpr void gather_members(target_members& members, const term& target,
                              const removals& removed) {
    const bool removes_more = find_attribute(target, word::removes).kind == word::removes;
    const removals with_own{&target, &removed, false};
    for_each_attribute(target, word::extends, [&](const term& attribute) {
        for (const term* base : attribute.children)
            gather_members(members, *base, removes_more ? with_own : removed);
    });
    add_members(members, target, removed);
    if (target.which == has_adopted) return;
    // These serve while the target adopts. They stay only if it cannot, to be checked.
    for_each_attribute(target, word::adopts, [&](const term& attribute) {
        for_each_attribute(attribute, word::rule, [&](const term& helper) {
            for (const rule_model& each : helper.rules) members.rules.push(&each);
        });
    });
}

/// A row of `short_encodings` has a copy of its instruction, with those in its encoding.
constexpr void use_short_encodings(target_members& members) {
    for (const term* row : members.attributes) {
        if (!is_post_ra_word(*row, post_ra_word::short_encoding)) continue;
        for (std::size_t i = 0; i < members.instructions.size; ++i)
            if (members.instructions.items[i]->name.hash == row->instruction->name.hash)
                members.instructions.items[i] = row->instruction;
    }
}

constexpr target_members gather_members(const term& target) {
    target_members members{};
    members.name = target.name;
    members.where = target.where;
    gather_members(members, target, no_removals);
    use_short_encodings(members);
    const term& edition = find_attribute(target, word::edition);
    members.edition = edition.kind == word::edition ? edition.value : 1;
    if (members.edition < 1 || members.edition > newest_edition) members.fail(tag::unknown_edition);
    if (members.instructions.overflowed)
        members.fail(tag::limit_exceeded, text_of<"10240 instructions">);
    if (members.rules.overflowed)
        members.fail(tag::limit_exceeded, text_of<"10240 rules and patterns">);
    if (members.forms.overflowed) members.fail(tag::limit_exceeded, text_of<"256 forms">);
    if (members.attributes.overflowed)
        members.fail(tag::limit_exceeded, text_of<"1024 attributes">);
    if (members.restriction.overflowed())
        members.fail(tag::limit_exceeded, text_of<"1024 operations in a restriction">);
    // Nothing more is spent on a target that is too large.
    if (members.problem.tag == tag::limit_exceeded)
        members.rules.size = members.instructions.size = 0;
    return members;
}

using instruction_order = bounded_list<const instruction_model*, max_instructions>;

/// Pseudos first, and then bytewise by name, as in LLVM.
constexpr bool precedes(const instruction_model* a, const instruction_model* b) {
    return a->is_pseudo != b->is_pseudo           ? a->is_pseudo
           : a->name_order[0] != b->name_order[0] ? a->name_order[0] < b->name_order[0]
           : a->name_order[1] != b->name_order[1] ? a->name_order[1] < b->name_order[1]
                                                  : a->name.view() < b->name.view();
}

constexpr instruction_order order_instructions(const target_members& members) {
    instruction_order order = members.instructions;
    instruction_order spare{};
    merge_sort(order.items, spare.items, order.size, precedes);
    return order;
}

/// The target's own instructions in opcode order, found by name.
struct opcode_table : keyed_list<const instruction_model*, max_instructions> {
    finding problem;
};

constexpr opcode_table number_instructions(const instruction_order& order) {
    opcode_table table{};
    for (std::size_t i = 0; i < order.size; ++i) {
        const instruction_model* instruction = order.items[i];
        const std::size_t first = table.add(instruction->name.hash, instruction);
        if (first != i && table.problem.tag == tag::none)
            table.problem = instruction->blame(tag::duplicate_name, instruction->name)
                                .with(table[first]->where);
    }
    return table;
}

} // namespace ctisel::inline v1::detail
