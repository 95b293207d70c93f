// Collects what all of a target's scheduling models share: its processors and global aliases, the
// writes and reads that some model owns, and those that an instruction can reach.
#pragma once

#include <cstddef>
#include <ctisel/check/syntax.hpp>
#include <ctisel/model/findings.hpp>
#include <ctisel/sched/model/grammar.hpp>

namespace ctisel::inline v1::detail {

inline constexpr std::size_t max_models = 64;
inline constexpr std::size_t max_accesses = 16384; ///< Writes and reads.

using term_set = keyed_list<const term*, max_accesses>;

constexpr finding blame_term(const term& culprit, tag kind, text a = {}, text b = {}, text c = {}) {
    return {kind, culprit.name, culprit.where, {a, b, c}};
}

constexpr finding blame_non_member(const term& culprit, const term& named) {
    return blame_term(culprit, tag::misplaced_attribute, named.name,
                      text_of<"the model of a target that lacks it">);
}

constexpr text describe_sched(const term& what) {
    if (sched_kind(what) == sched_word::none) return describe(what);
    return what.where.line != 0 ? what.name
                                : make_text(sched_production_of(sched_kind(what)).spelling);
}

/// Whether a write or read carries its own costs, as LLVM's `SchedWriteRes` and `SchedReadAdvance`
/// do.
constexpr bool describes_itself(const term& access) {
    return access.children.size != 0 && is_given(find_sched(access, sched_sets::descriptions));
}

/// Adds a declaration. Two under one name would silently stand for each other.
template <class Set>
constexpr bool add_term(Set& known, const term& declared, reporter& out) {
    const std::size_t count = known.size;
    const std::size_t position = known.add(declared.name.hash, &declared);
    if (position == count || known.overflowed) return position == count;
    if (known.items[position]->where.line != declared.where.line)
        out.report_unwaivable(blame_term(declared, tag::duplicate_name, declared.name));
    return false;
}

/// `owner` is the innermost named declaration around `at`.
constexpr finding trace_sched_syntax_error(const term& at, const term& owner) {
    const term& blamed = at.where.line != 0 ? at : owner;
    for (const term* child : at.children)
        if ((child->summary & has_sched_syntax_error) != 0)
            return trace_sched_syntax_error(*child, blamed);
    const sched_production rules = sched_production_of(sched_kind(at));
    const syntax_error found = find_sched_syntax_error(rules, at);
    if (found.kind == tag::missing_attribute)
        return blame_term(blamed, found.kind,
                          describe_sched(is_given(*found.culprit) ? *found.culprit : at));
    return blame_term(blamed, found.kind, describe_sched(*found.culprit),
                      make_text(rules.spelling));
}

/// The scheduling words among a declaration's attributes must be `allowed`, once each.
constexpr void check_sched_attributes(const term& syntax, sched_set allowed, reporter& out) {
    sched_set seen;
    for_each_attribute(syntax, [&](const term& attribute) {
        if (attribute.kind != word::scheduling) return;
        if (!allowed.has(attribute) || seen.has(attribute))
            out.report_unwaivable(blame_term(
                syntax, seen.has(attribute) ? tag::duplicate_attribute : tag::misplaced_attribute,
                describe_sched(attribute), make_text(production_of(syntax.kind).spelling)));
        seen |= sched_set::of(sched_kind(attribute));
    });
}

constexpr finding_list check_sched_syntax(const target_model& target, const term& syntax) {
    reporter out{target};
    if ((syntax.summary & has_sched_syntax_error) != 0)
        out.report_unwaivable(trace_sched_syntax_error(syntax, syntax));
    for (const instruction_model* each : target.members.instructions)
        check_sched_attributes(*each->syntax, sched_sets::of_instructions, out);
    for (const instruction_model* each : target.members.forms)
        check_sched_attributes(*each->syntax, {}, out);
    for (const rule_model* each : target.members.rules)
        if (!each->is_own_pattern) check_sched_attributes(*each->syntax, {}, out);
    return out.found;
}

/// The target's own scheduling attributes, and what its models list.
struct sched_declarations {
    keyed_list<const term*, max_models> processors;
    keyed_list<const term*, max_models> models; ///< Those that a processor uses.
    bounded_list<const term*, 1024> aliases;    ///< Those that hold for all models.
    term_set owned;                             ///< Writes, reads and variants.
    finding_list findings;
};

constexpr const term& model_in(const term& processor) {
    const term& named = find_sched(processor, sched_word::model);
    return is_given(named) ? named : processor;
}

constexpr void check_unowned(const sched_declarations& declared, const term& attribute,
                             reporter& out) {
    const sched_word kind = sched_kind(attribute);
    const target_members& target = out.target.members;
    if (kind == sched_word::model) {
        if (declared.models.find(attribute.name.hash) == not_found &&
            is_given(find_sched(attribute, sched_sets::mappings | sched_sets::accesses |
                                               sched_sets::resources |
                                               sched_set{sched_word::alias})))
            out.report(attribute, blame_term(attribute, tag::undefined_model));
    } else if (sched_sets::mappings.has(attribute) ||
               (kind == sched_word::write && describes_itself(attribute) &&
                declared.owned.find(attribute.name.hash) == not_found)) {
        out.report_unwaivable(target.blame(tag::missing_sched_model, describe_sched(attribute)));
    } else if (kind > sched_word::itinerary && kind != sched_word::alias) {
        out.report_unwaivable(
            target.blame(tag::misplaced_attribute, describe_sched(attribute), text_of<"target">));
    }
}

constexpr sched_declarations collect_sched_declarations(const target_model& target) {
    sched_declarations declared{};
    reporter out{target};
    for (const term* attribute : target.members.attributes) {
        if (sched_kind(*attribute) == sched_word::alias) declared.aliases.push(attribute);
        if (sched_kind(*attribute) == sched_word::processor &&
            add_term(declared.processors, *attribute, out))
            add_term(declared.models, model_in(*attribute), out);
    }
    for (const term* model : declared.models)
        for_each_attribute(*model, [&](const term& member) {
            if (sched_sets::accesses.has(member)) add_term(declared.owned, member, out);
        });
    for (const term* attribute : target.members.attributes)
        check_unowned(declared, *attribute, out);
    if (declared.processors.overflowed)
        out.report_unwaivable(target.members.blame(tag::limit_exceeded, text_of<"64 processors">));
    declared.findings = out.found;
    return declared;
}

/// The writes, reads and predicates that instructions, overrides and aliases reach on any model.
struct sched_usage {
    term_set accesses;
    keyed_list<const term*, 1024> predicates;
    keyed_list<const term*, 4096> writers; ///< The valid writes of all read advances.
    finding_list findings;
};

class usage_collector {
public:
    constexpr usage_collector(const target_model& target, const sched_declarations& declared,
                              sched_usage& usage)
        : declared_(declared), usage_(usage), out_{target} {}

    constexpr void run() {
        for (const instruction_model* each : out_.target.declared.instructions)
            use_parts(find_sched(*each->syntax, sched_word::timing));
        for (const term* alias : declared_.aliases) add_alias(*alias);
        for (const term* model : declared_.models)
            for_each_attribute(*model, [&](const term& member) { add_member(member); });
        for (const term* alias : aliases_) check_alias(*alias);
        for (const term* writer : usage_.writers)
            if (usage_.accesses.find(writer->name.hash) == not_found)
                out_.report(*writer, blame_term(*writer, tag::unused_valid_write));
        if (usage_.accesses.overflowed || declared_.owned.overflowed || aliases_.overflowed ||
            usage_.predicates.overflowed || usage_.writers.overflowed)
            out_.report_unwaivable(out_.target.members.blame(
                tag::limit_exceeded,
                text_of<"16384 writes and reads, 4096 valid writes, or 1024 predicates">));
        usage_.findings = out_.found;
    }

private:
    constexpr void add_member(const term& member) {
        switch (sched_kind(member)) {
        case sched_word::alias: return add_alias(member);
        case sched_word::instruction_timing:
        case sched_word::itinerary_timing: return use_parts(find_sched(member, sched_word::timing));
        case sched_word::read:
        case sched_word::read_advance: return add_writers(member);
        default: return;
        }
    }

    constexpr void add_writers(const term& advance) {
        for_each_attribute(find_sched(advance, sched_word::valid_writes),
                           [&](const term& writer) { add_term(usage_.writers, writer, out_); });
    }

    constexpr void add_alias(const term& alias) {
        aliases_.push(&alias);
        matched_.add(alias.children[0]->name.hash, alias.children[0]);
        use_parts(alias);
    }

    constexpr void check_alias(const term& alias) {
        const term& match = *alias.children[0];
        const term& replacement = *alias.children[1];
        if (sched_sets::writes.has(match) != sched_sets::writes.has(replacement))
            out_.report_unwaivable(blame_term(match, tag::alias_kind_mismatch, replacement.name));
        else if (matched_.find(replacement.name.hash) != not_found)
            out_.report_unwaivable(blame_term(match, tag::alias_of_alias, replacement.name));
    }

    constexpr void use_parts(const term& owner) {
        for (std::size_t i = 0; i < owner.children.size; ++i) {
            const term& part = *owner.children.items[i];
            if (sched_sets::accesses.has(part)) {
                use(part);
            } else if (sched_kind(part) == sched_word::predicate) {
                add_term(usage_.predicates, part, out_);
            } else {
                use_parts(part);
            }
        }
    }

    constexpr void use(const term& access) {
        if (!add_term(usage_.accesses, access, out_) || access.children.size == 0) return;
        if (sched_kind(access) == sched_word::read) return add_writers(access);
        if (sched_kind(access) != sched_word::write) return use_parts(access);
        if (describes_itself(access) && declared_.owned.find(access.name.hash) == not_found)
            out_.report_unwaivable(blame_term(access, tag::missing_sched_model, access.name));
    }

    const sched_declarations& declared_;
    sched_usage& usage_;
    reporter out_;
    bounded_list<const term*, max_accesses> aliases_{};
    term_set matched_{};
};

constexpr sched_usage collect_usage(const target_model& target,
                                    const sched_declarations& declared) {
    sched_usage usage{};
    usage_collector(target, declared, usage).run();
    return usage;
}

template <class Target>
inline constexpr sched_declarations sched_declarations_of =
    collect_sched_declarations(model_of<Target>);

template <class Target>
inline constexpr sched_usage sched_usage_of =
    collect_usage(model_of<Target>, sched_declarations_of<Target>);

} // namespace ctisel::inline v1::detail
