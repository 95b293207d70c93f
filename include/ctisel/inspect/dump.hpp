// Writes everything that a target declares or infers, as text or JSON.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/instruction_info.hpp>
#include <ctisel/inspect/outline.hpp>
#include <ctisel/sched/processors.hpp>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ctisel::inline v1 {
namespace detail::inspection {

template <class Range, class Describe>
outline each_of(const Range& range, Describe describe_one) {
    outline listed = outline::sequence();
    for (const auto& element : range) listed.push(describe_one(element));
    return listed;
}

inline outline outline_class(const class_model* holder) {
    return outline::record()
        .with("name", holder->name)
        .with("holds", each_of(holder->holds, [](held_type held) { return held.type->name; }))
        .with("registers", each_of(holder->registers, [](const term* each) { return each->name; }))
        .with("pairs_of", holder->is_pair() ? holder->parent->name : text{});
}

inline std::string spell_constrained(const operand_model* operand) {
    std::string spelled = (operand->kind == word::out ? "out " : "") + spell_operand(*operand);
    if (!operand->tied_to.empty()) spelled += " tied to " + spell(operand->tied_to);
    if (!operand->fixed.empty()) spelled += " fixed in " + spell(operand->fixed);
    return operand->early_clobber ? spelled + " early clobber" : spelled;
}

inline outline outline_declaration(const instruction_model* declared) {
    return outline::record()
        .with("name", declared->name)
        .with("declared_at", spell_place(declared->where))
        .with("nonterminal", declared->produces->name)
        .with("operands", each_of(declared->operands, spell_constrained))
        .with("assembly", declared->assembly->name)
        .with("bytes", declared->cost.bytes)
        .with("cycles", declared->cost.cycles);
}

inline outline outline_flags(const instruction_traits& of) {
    const std::pair<bool, std::string_view> flags[] = {
        {bool{of.may_load}, "may_load"},
        {bool{of.may_store}, "may_store"},
        {bool{of.has_side_effects}, "has_side_effects"},
        {bool{of.may_trap}, "may_trap"},
        {bool{of.is_bitcast}, "is_bitcast"},
        {bool{of.is_variadic}, "is_variadic"},
        {bool{of.is_pseudo}, "is_pseudo"},
        {bool{of.is_terminator}, "is_terminator"},
        {bool{of.is_call}, "is_call"},
        {bool{of.is_return}, "is_return"},
        {bool{of.is_variadic_call}, "is_variadic_call"},
        {bool{of.is_indirect_jump}, "is_indirect_jump"}};
    outline set = outline::sequence();
    for (const auto& [is_set, name] : flags)
        if (is_set) set.push(name);
    return set;
}

inline outline outline_instruction(const instruction_model* declared,
                                   const instruction_info& info) {
    constexpr std::string_view origins[] = {"declaration", "pattern", "meaning", "rule", "guess"};
    return outline_declaration(declared)
        .with("opcode", static_cast<unsigned>(info.opcode))
        .with("flags", outline_flags(info))
        .with("flags_from", origins[static_cast<std::size_t>(info.flags_from)])
        .with("flags_rule", info.flags_from == flag_origin::rule ? info.flags_source : "");
}

inline outline outline_rule(const target_catalog& catalog, const rule_model& rule) {
    const feature_condition condition = condition_of(catalog, *rule.syntax);
    return outline::record()
        .with("name", rule.name)
        .with("declared_at", spell_place(rule.where))
        .with("source", spell_source(rule))
        .with("where",
              each_of(rule.conditions, [](const term* each) { return spell_expression(*each); }))
        .with("emits",
              each_of(rule.steps, [&](const step& each) { return spell_step(rule, each); }))
        .with("gives",
              each_of(rule.results, [](const rule_result& each) { return each.value_class->name; }))
        .with("needs", spell_features(catalog, condition.needs))
        .with("lacks", spell_features(catalog, condition.lacks))
        .with("bytes", rule.cost.bytes)
        .with("cycles", rule.cost.cycles)
        .with("priority", rule.priority);
}

inline outline outline_timing(const processor_model& processor, const instruction_info& info) {
    const instruction_timing timing = processor.timing(info.opcode);
    outline timed = outline::record().with("name", info.name);
    if (timing.status != timing_status::described) return timed;
    const auto held = [&](const resource_use& use) {
        return outline::record()
            .with("name", processor.resources[use.resource].name)
            .with("acquire", use.acquire)
            .with("release", use.release);
    };
    const auto early = [&](const operand_advance& advance) {
        return outline::record()
            .with("use", advance.use)
            .with("cycles", advance.cycles)
            .with("after", advance.writer == any_writer ? "" : processor.writers[advance.writer]);
    };
    return timed.with("micro_ops", timing.micro_ops)
        .with("latencies", each_of(timing.writes, [](write_timing each) { return each.latency; }))
        .with("resources", each_of(timing.resources, held))
        .with("advances", each_of(timing.advances, early));
}

inline outline outline_processor(const processor_model& processor,
                                 std::span<const instruction_info> instructions) {
    const auto name_at = [&](std::uint16_t at) { return processor.resources[at].name; };
    const auto resource = [&](const processor_resource& each) {
        return outline::record()
            .with("name", each.name)
            .with("units", each.units)
            .with("buffer", each.buffer)
            .with("super", each.super == no_resource ? "" : name_at(each.super))
            .with("members", each_of(each.members, name_at));
    };
    const auto timing = [&](const instruction_info& info) {
        return outline_timing(processor, info);
    };
    return outline::record()
        .with("name", processor.name)
        .with("issue_width", processor.issue_width)
        .with("buffer", processor.buffer)
        .with("resources", each_of(processor.resources, resource))
        .with("timings", each_of(instructions, timing));
}

inline outline outline_model(const target_model& target, instruction_info (*info_for)(opcode),
                             std::span<const processor_model> cores) {
    std::vector<instruction_info> infos;
    const auto instruction = [&](const instruction_model* each) {
        infos.push_back(info_for(static_cast<opcode>(generic_opcode_count + infos.size())));
        return outline_instruction(each, infos.back());
    };
    const auto rule = [&](const rule_model* each) { return outline_rule(target.catalog, *each); };
    const auto core = [&](const processor_model& each) { return outline_processor(each, infos); };
    return outline::record()
        .with("target", target.members.name)
        .with("classes", each_of(target.catalog.classes, outline_class))
        .with("forms", each_of(target.members.forms, outline_declaration))
        .with("instructions", each_of(target.instructions, instruction))
        .with("rules", each_of(target.members.rules, rule))
        .with("processors", each_of(cores, core));
}

template <class Target>
outline outline_target() {
    if constexpr (!verdict<Target, essential_stages>::diagnose()) {
        return outline_model(model_of<Target>, info_of<Target>, processors<Target>);
    } else {
        return outline::record();
    }
}

} // namespace detail::inspection

/// Writes the target's classes, forms, instructions with their inferred flags, rules and
/// scheduling tables.
template <class Target>
void write_text(std::ostream& out) {
    detail::inspection::outline_target<Target>().write_text(out);
}

/// The same as one JSON object. Empty fields are left out.
template <class Target>
void write_json(std::ostream& out) {
    detail::inspection::outline_target<Target>().write_json(out);
    out << '\n';
}

} // namespace ctisel::inline v1
