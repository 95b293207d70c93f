// Runs the program in a rule's record, which emits its result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/detail/label.hpp>
#include <ctisel/select/detail/output.hpp>
#include <ctisel/select/detail/run_hooks.hpp>
#include <ctisel/select/detail/site.hpp>

namespace ctisel::detail {

inline constexpr std::uint32_t no_register = ~physical_bit;

/// A register, the two halves of a pair, or a form's place in the pool.
struct produced {
    std::uint32_t value;
    std::uint32_t high;
};

// Locals are written before they are read; clearing them would cost more than most rules.
// NOLINTBEGIN(*-member-init)
template <class Emitter>
class record_run {
    using workspace_type = typename Emitter::workspace_type;
    using tables = typename workspace_type::tables;
    using node = typename workspace_type::node;
    using state = typename workspace_type::state;
    static constexpr const machine_tables& machine = machine_data<typename tables::target>::tables;

public:
    /// `for_itself` is false where a user has the root folded into it.
    constexpr record_run(Emitter& emitter, rule_id rule, node root, state& root_state,
                         bool for_itself)
        : emitter_(emitter), at_(emitter.work), chunk_(tables::chunk_with(rule)),
          code_(tables::record_of(rule)), header_(read_header(code_)), for_itself_(for_itself),
          takes_extras_(for_itself && rule < tables::first_chain &&
                        (tables::roots[root_state.operation].properties &
                         (takes_any_operands | gives_any_results)) != 0) {
        at_.start(root, root_state);
        at_.enter_all(header_);
        if constexpr (rule_sink<decltype(emitter.out.sink)>)
            emitter.out.sink.rule_applied(applied_rule{emitter.work.ir.index(root), rule,
                                                       emitter.work.cost_of_rule(rule, header_)});
    }

    /// Calls `deliver(position, goal, produced)` for each result. If an instruction writes the
    /// first result, and `wanted` is a register, it writes that one.
    template <class Deliver>
    constexpr void run(std::uint32_t wanted, Deliver deliver) {
        const std::size_t result_count = code_.byte();
        byte_reader results = code_;
        for (std::size_t i = 0; i < result_count; ++i) {
            const bool is_pair = tables::goals[code_.byte()].kind == goal_kind::register_pair;
            const std::size_t first = code_.index();
            if (is_pair) code_.number();
            if (i == 0 && !is_pair && wanted != no_register &&
                source_in(first) == source_code::local)
                wanted_local_ = first >> 3U;
        }
        wanted_ = wanted;
        for (std::size_t next = code_.index(); next != last_step; next = code_.index())
            run_step(next);
        for (std::size_t i = 0; i < result_count; ++i) {
            const goal& given = tables::goals[results.byte()];
            const std::uint32_t value = held(results.index());
            deliver(i, given,
                    produced{value, given.kind == goal_kind::register_pair ? held(results.index())
                                                                           : value});
        }
    }

    constexpr const site<workspace_type>& where() const { return at_; }

    /// A form is made on first use, so that what it emits comes directly before its user.
    constexpr std::uint32_t leaf(std::size_t number, bool high = false) {
        const edge to_leaf = header_.leaves[2 * number];
        const goal& wanted = tables::goals[header_.leaves[2 * number + 1]];
        const state& found = at_.state_at(to_leaf);
        if (wanted.kind != goal_kind::form) return found.held(wanted.slot + (high ? 1U : 0U));
        const bool is_own = for_itself_ && to_leaf == root_edge;
        if (((made_forms_ >> number) & 1U) == 0)
            make_leaf_form(number, form_rule(found, wanted.slot, is_own), is_own);
        return forms_[number];
    }
    constexpr const goal& goal_of_leaf(std::size_t number) const {
        return tables::goals[header_.leaves[2 * number + 1]];
    }

private:
    struct form_receiver {
        std::uint32_t& place;
        constexpr void operator()(std::size_t /*position*/, const goal& /*goal*/,
                                  produced form) const {
            place = form.value;
        }
    };

    static constexpr source_code source_in(std::size_t argument) {
        return static_cast<source_code>(argument & 7U);
    }

    [[gnu::noinline]] constexpr void make_leaf_form(std::size_t number, rule_id rule, bool is_own) {
        const edge to_leaf = header_.leaves[2 * number];
        made_forms_ |= 1U << number;
        record_run(emitter_, rule, at_.node_at(to_leaf), at_.state_at(to_leaf), is_own)
            .run(no_register, form_receiver{forms_[number]});
    }

    constexpr std::uint32_t new_local() {
        const std::uint32_t made =
            local_count_ == wanted_local_ ? wanted_ : emitter_.out.next_register++;
        return locals_[local_count_++] = made;
    }

    /// The register or the form's place that an argument names.
    constexpr std::uint32_t held(std::size_t argument) {
        const std::size_t index = argument >> 3U;
        switch (source_in(argument)) {
        case source_code::local: return locals_[index];
        case source_code::unit: return static_cast<std::uint32_t>(index) | physical_bit;
        default: return leaf(index, source_in(argument) == source_code::leaf_high);
        }
    }

    constexpr std::int64_t number(std::size_t argument) {
        const std::size_t index = argument >> 3U;
        if (source_in(argument) == source_code::payload) return at_.payload(index);
        if (source_in(argument) == source_code::expression) return at_.evaluate(chunk_ + index);
        return run_compute_hook(at_, chunk_ + index, code_.index());
    }

    constexpr operand next_operand(const operand_constraint& wanted) {
        const std::size_t argument = code_.index();
        switch (wanted.kind) {
        case operand_kind::virtual_register:
            return register_operand(held(argument), wanted.register_class);
        case operand_kind::form: return emitter_.out[held(argument)];
        case operand_kind::immediate: return {wanted.kind, absent, false, 0, number(argument)};
        default: return {wanted.kind, absent, false, static_cast<std::uint32_t>(number(argument))};
        }
    }

    constexpr void run_step(std::size_t code) {
        auto& out = emitter_.out;
        if (code >= first_emit) {
            const std::size_t member = (code - first_emit) / 2;
            return (code - first_emit) % 2 == 0 ? emit_instruction(static_cast<opcode>(member))
                                                : make_form(static_cast<std::uint32_t>(member));
        }
        if (code == copy_step) {
            const auto to_class = static_cast<std::uint8_t>(code_.index());
            const auto from_class = static_cast<std::uint8_t>(code_.index());
            const operand from = register_operand(held(code_.index()), from_class);
            out.copy(new_local(), to_class, from);
        } else if constexpr (tables::has_hooks) {
            const produced made =
                run_emit_hook<produced>(*this, out, chunk_ + code_.index(), header_.goal);
            locals_[local_count_++] = made.value;
            locals_[local_count_++] = made.high;
        }
    }

    constexpr void make_form(std::uint32_t form) {
        const std::size_t place = emitter_.out.reserve_form(form);
        std::size_t next = place;
        for (const operand_constraint& wanted : machine.operands(machine.forms[form])) {
            const operand made = next_operand(wanted);
            emitter_.out[++next] = made;
        }
        locals_[local_count_++] = static_cast<std::uint32_t>(place);
    }

    constexpr void emit_instruction(opcode code) {
        auto& out = emitter_.out;
        const instruction_traits& traits = machine[code];
        const operand_constraint* wanted = machine.constraints.data() + traits.first_constraint;
        const std::size_t first = out.reserve(traits.operand_count);
        bool has_forms = false;
        for (std::size_t i = traits.output_count; i < traits.operand_count; ++i) {
            const operand made = next_operand(wanted[i]);
            has_forms |= made.kind == operand_kind::form;
            out[first + i] = made;
        }
        for (std::size_t i = 0; i < traits.output_count; ++i)
            out[first + i] = register_operand(new_local(), wanted[i].register_class, true);
        out.emit(code, first, traits.operand_count, has_forms);
        if (traits.is_variadic && takes_extras_) {
            takes_extras_ = false;
            emitter_.emit_extras(at_.nodes[0]);
        }
    }

    Emitter& emitter_;
    site<workspace_type> at_;
    const std::uint8_t* chunk_;
    byte_reader code_;
    rule_header header_;
    bool for_itself_;
    bool takes_extras_;
    std::uint32_t wanted_ = no_register;
    std::size_t wanted_local_ = not_found;
    std::uint32_t made_forms_ = 0;
    std::size_t local_count_ = 0;
    std::uint32_t forms_[max_pattern_nodes];
    std::uint32_t locals_[max_locals];
};
// NOLINTEND(*-member-init)

} // namespace ctisel::detail
