// Gives each opcode its scheduling class on one model. Where expansion meets a predicate, it runs
// again once for each answer, so the opcode gets a binary decision tree with classes as its leaves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/sched/model/class_builder.hpp>

namespace ctisel::inline v1::detail {

/// Opcodes are resolved in batches, each within the compilers' step limits.
inline constexpr std::size_t opcodes_per_batch = 32;
using batch_pool = class_pool<1024>;

inline constexpr instruction_model copy_instruction = [] {
    instruction_model copy{};
    copy.name = text_of<"COPY">;
    copy.syntax = &no_term;
    return copy;
}();

class timing_resolver {
public:
    constexpr timing_resolver(const model_context& context, batch_pool& pool)
        : context_(context), index_(context.index), pool_(pool), out_{context.target} {}

    constexpr void run(std::size_t first, std::size_t end) {
        pool_.add_fixed_classes();
        const opcode_table& instructions = context_.target.instructions;
        for (std::size_t code = first; code < end; ++code) {
            if (code >= generic_opcode_count) {
                pool_.roots.push(resolve(code, *instructions.items[code - generic_opcode_count]));
            } else {
                pool_.roots.push(code == copy_opcode ? resolve(code, copy_instruction)
                                                     : timing_node{free_class});
            }
        }
        if (pool_.overflowed())
            out_.report_unwaivable(
                blame_term(*index_.model, tag::limit_exceeded,
                           text_of<"1024 outcomes of variants in 32 instructions">));
        pool_.findings = out_.found;
    }

private:
    /// An override beats the instruction's own timing, which beats its itinerary's. An overridden
    /// timing is still resolved, and then dropped, because llvm-tblgen reports its errors too.
    constexpr timing_node resolve(std::size_t code, const instruction_model& instruction) {
        const term& own = find_sched(*instruction.syntax, sched_word::timing);
        const term& mapped = itinerary_timing(instruction);
        const std::size_t covering = context_.overrides.covering[code];
        if (covering == 0) check_completeness(instruction, own);
        if (!index_.describes_writes) return undescribed_class;

        is_kept_ = covering == 0;
        const timing_node root = resolve_timing(instruction, own, mapped);
        if (covering == 0) return root;
        is_kept_ = true;
        return resolve_timing(
            instruction, find_sched(*index_.overrides[covering - 1], sched_word::timing), mapped);
    }

    constexpr const term& itinerary_timing(const instruction_model& instruction) {
        if (index_.itineraries.size == 0) return no_term;
        const term& itinerary = find_sched(*instruction.syntax, sched_word::itinerary);
        const std::size_t found = index_.itineraries.find(itinerary.name.hash);
        if (found == not_found) return no_term;
        if (index_.itineraries[found].is_repeated)
            out_.report_unwaivable(
                blame_term(*index_.model, tag::duplicate_itinerary_class, itinerary.name));
        return *index_.itineraries[found].first;
    }

    /// An itinerary is not enough. An empty `timing<>` says that there is nothing to describe.
    constexpr void check_completeness(const instruction_model& instruction, const term& own) {
        if (!index_.is_complete) return;
        const term& syntax = *instruction.syntax;
        bool is_excused = is_given(find_sched(syntax, sched_word::no_timing)) ||
                          (is_given(own) && own.children.size == 0 &&
                           !is_given(find_sched(syntax, sched_word::itinerary)));
        for_each_attribute(own, [&](const term& entry) {
            is_excused |= sched_sets::writes.has(
                sched_kind(entry) == sched_word::on ? *entry.children[0] : entry);
        });
        if (is_excused) return;
        for_each_attribute(syntax, [&](const term& attribute) {
            if (attribute.kind != word::needs) return;
            for (const term* feature : attribute.children)
                is_excused |= index_.unsupported_features.find(feature->name.hash) != not_found;
        });
        if (!is_excused)
            out_.report(syntax, instruction.blame(tag::incomplete_model, index_.model->name));
    }

    constexpr timing_node resolve_timing(const instruction_model& instruction, const term& timing,
                                         const term& fallback) {
        if (!is_given(timing) && !is_given(fallback)) return undescribed_class;
        bound_timing bound{};
        bind_timing(bound, instruction, timing);
        if (bound.writes.size == 0) bind_timing(bound, instruction, fallback);
        out_.report_unwaivable(bound.problem);
        return bound.problem ? timing_node{undescribed_class}
                             : decide(instruction, bound, no_assumption);
    }

    constexpr timing_node decide(const instruction_model& instruction, const bound_timing& timing,
                                 const assumption& assumed) {
        expansion expanded(context_, assumed);
        expanded.run(instruction, timing);
        out_.report_unwaivable(expanded.problem);
        if (expanded.problem || pool_.classes.overflowed) return undescribed_class;
        if (expanded.is_unresolved) return unresolved_class;
        if (!is_given(*expanded.undecided)) {
            class_builder sum(context_);
            const class_draft draft = sum.run(expanded);
            out_.report_unwaivable(sum.problem);
            return is_kept_ ? pool_.add(draft) : timing_node{undescribed_class};
        }
        timing_decision decision = read_predicate(instruction, *expanded.undecided);
        for (const bool holds : {false, true})
            decision.outcomes[holds ? 1 : 0] =
                decide(instruction, timing,
                       {expanded.undecided->name.hash, holds, assumed.depth + 1, &assumed});
        return pool_.add(decision);
    }

    constexpr timing_decision read_predicate(const instruction_model& instruction,
                                             const term& predicate) {
        timing_decision decision{};
        decision.predicate =
            static_cast<std::uint16_t>(context_.usage.predicates.find(predicate.name.hash));
        const auto position_of = [&](const text& name, word wanted) {
            const std::size_t found = instruction.find_operand(name);
            const word kind =
                found == not_found ? word::foreign : instruction.operands[found]->kind;
            if (kind != wanted && (kind != word::out || wanted != word::in))
                out_.report_unwaivable(instruction.blame(
                    found == not_found ? tag::unknown_operand : tag::operand_class_mismatch, name,
                    predicate.name));
            return static_cast<std::uint8_t>(found);
        };
        const term& test = find_sched(predicate, sched_sets::tests);
        switch (sched_kind(test)) {
        case sched_word::same_register:
            decision.kind = predicate_test::same_register;
            decision.positions[0] = position_of(test.children[0]->name, word::in);
            decision.positions[1] = position_of(test.children[1]->name, word::in);
            break;
        case sched_word::immediate_in:
            decision.kind = predicate_test::immediate_in;
            decision.positions[0] = position_of(test.name, word::imm);
            decision.lowest = test.children[0]->value;
            decision.highest = test.children[1]->value;
            break;
        case sched_word::has_form:
            decision.kind = predicate_test::has_form;
            decision.positions[0] = position_of(test.name, word::in);
            for_each_attribute(test,
                               [&](const term& form) { add_form(decision, predicate, form); });
            break;
        case sched_word::test:
            decision.kind = predicate_test::hook;
            decision.hook = static_cast<const hook_term&>(*test.children[0]->definition).call;
            break;
        default: break;
        }
        return decision;
    }

    constexpr void add_form(timing_decision& decision, const term& predicate, const term& form) {
        const std::size_t id = context_.target.members.forms.find(form.name.hash);
        if (id == not_found) return out_.report(predicate, blame_non_member(predicate, form));
        decision.forms[id / 64] |= std::uint64_t{1} << (id % 64);
    }

    const model_context& context_;
    const model_index& index_;
    batch_pool& pool_;
    reporter out_;
    bool is_kept_ = true;
};

template <class Target, std::size_t Model>
inline constexpr model_context model_context_of{model_of<Target>,
                                                sched_declarations_of<Target>,
                                                sched_usage_of<Target>,
                                                model_index_of<Target, Model>,
                                                resource_table_of<Target, Model>,
                                                override_table_of<Target, Model>};

template <class Target, std::size_t Model>
constexpr batch_pool resolve_batch(std::size_t first, std::size_t end) {
    batch_pool pool{};
    timing_resolver(model_context_of<Target, Model>, pool).run(first, end);
    return pool;
}

template <class Target, std::size_t Model>
inline constexpr const auto& batch_pools_of =
    in_batches<resolve_batch<Target, Model>, opcodes_of<Target>.size + generic_opcode_count,
               opcodes_per_batch>;

} // namespace ctisel::inline v1::detail
