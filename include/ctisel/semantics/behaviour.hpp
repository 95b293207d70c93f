// The meanings of the standard operations: the values, memory accesses, traps and changes of
// control that a sequence of them gives. The operations that only compute are in
// `model/pure_operations.hpp`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/operation.hpp>
#include <ctisel/semantics/formula.hpp>
#include <ctisel/semantics/memory.hpp>

namespace ctisel::inline v1::detail::semantics {

inline constexpr unsigned label_bits = 32;

constexpr unsigned bits_of(const type_model& type) {
    return type.id == type_id::label ? label_bits : type.bits;
}

/// One use of an operation.
struct application {
    const operation_model* operation;
    node_id operands[max_operands];
    unsigned result_bits[max_results];
    bool gives_float;
    node_id results[max_results];
};

/// Code has no addresses here, so a label's is a number that stands for it, and is not null.
inline constexpr std::uint64_t first_label_address = 1;

/// A call, a return or a computed jump. Two behaviours agree if they have the same ones.
struct transfer {
    const operation_model* operation;
    node_id operand;
    node_id named_count; ///< Of a variadic call.
};

/// Formulas describe one thread, in which an atomic operation computes what plain ones would. So
/// two behaviours must also have as many of each kind, by its `loads` and `stores` bits.
struct atomic_counts {
    std::uint8_t of_kind[(loads | stores) + 1];
};

class behaviour {
public:
    formula& terms;
    node_id in_domain = yes;   ///< No relevant operation is outside its domain.
    node_id is_relevant = yes; ///< It is false in an operand that `select` passes over.
    node_id trapped = no;
    node_id may_trap = no; ///< A division is outside its domain, where the machine is free to trap.
    node_id branched = no;
    node_id destination = no; ///< The label, where it has branched.
    access_list reads{};
    access_list writes{};
    bounded_list<transfer, 4> transfers{};
    atomic_counts atomics{};

    /// Only a rule's source may assume that its operations are within their domains. Outside its
    /// own domain, an emitted instruction gives an unspecified value.
    constexpr behaviour(formula& into, initial_memory& memory, bool is_source)
        : terms(into), memory_(memory), is_source_(is_source) {}

    /// Later loads see the stores made so far.
    constexpr void commit_stores() {
        visible_writes_ = writes.size;
        latest_atomic_.id = operation_id::unknown;
    }

    /// Fills in the results of a standard operation.
    constexpr void perform(application& use) {
        using enum operation_id;
        const operation_id operation = use.operation->id;
        const node_id a = use.operands[0];
        const node_id b = use.operands[1];
        const unsigned bits = use.result_bits[0];
        node_id& result = use.results[0];
        const operation_kind kind = row_of(operation).kind;
        if (kind == operation_kind::control && operation != label_address)
            return change_control(use);
        if (kind == operation_kind::atomic) return access_atomically(use);
        // The selector turns these into copies, which the convention's claims cover.
        if (kind == operation_kind::pinned)
            return static_cast<void>(terms.give_up(obstacle::no_meaning, use.operation->name));
        if (kind == operation_kind::memory) return access_memory(use);
        if (bits == 0 || bits > max_formula_bits)
            return static_cast<void>(
                terms.give_up(obstacle::unsupported_type, use.operation->name));
        switch (operation) {
        case undefined:
            result = terms.anything(use.operation->name, bits);
            in_domain = terms.both(in_domain, terms.inverse(is_relevant));
            break;
        case select: result = terms.choose(a, b, use.operands[2]); break;
        case sdivrem:
        case udivrem:
            result = partial(operation == sdivrem ? sdiv : udiv, bits, a, b);
            use.results[1] = partial(operation == sdivrem ? srem : urem, bits, a, b);
            break;
        case sadd_overflow:
        case uadd_overflow: return with_overflow(use, add);
        case ssub_overflow:
        case usub_overflow: return with_overflow(use, sub);
        case smul_overflow:
        case umul_overflow: return with_overflow(use, mul);
        case label_address:
            result =
                terms.apply(add, terms.resize(a, bits), terms.number(first_label_address, bits));
            break;
        case trapping_sdiv: result = trapping(sdiv, bits, a, b); break;
        case trapping_udiv: result = trapping(udiv, bits, a, b); break;
        case trapping_srem: result = trapping(srem, bits, a, b); break;
        case trapping_urem: result = trapping(urem, bits, a, b); break;
        default:
            // The key keeps a leaf apart from an operand that has its name.
            result =
                kind == operation_kind::constant || kind == operation_kind::incoming
                    ? terms.input({origin::operand, use.operation->name, 1, use.gives_float}, bits)
                    : partial(operation, bits, a, b);
        }
    }

    constexpr void trap_if(node_id condition) {
        trapped = terms.either(trapped, terms.both(terms.inverse(branched), condition));
    }

    /// Sets `is_relevant` for one operand, given what it is outside the operation.
    constexpr void enter_operand(const application& use, std::size_t position, node_id outside) {
        if (!is_source_ || position == 0 || use.operation->id != operation_id::select) return;
        const node_id condition = use.operands[0];
        is_relevant = terms.both(outside, position == 1 ? condition : terms.inverse(condition));
    }

    /// The divisions and the loads so far, any of which might stop the program.
    struct hazards {
        node_id may_trap;
        std::size_t read_count;
    };

    /// A `select` in a pattern evaluates both arms, as one in an IR does. One in a meaning
    /// describes a single operation, which has only the hazards of the arm that it takes.
    constexpr void confine_to_arm(const hazards& before, node_id condition, bool is_first) {
        if (may_trap == before.may_trap && reads.size == before.read_count) return;
        const node_id is_taken = is_first ? condition : terms.inverse(condition);
        if (may_trap != before.may_trap)
            may_trap = terms.either(before.may_trap, terms.both(is_taken, may_trap));
        for (std::size_t i = before.read_count; i < reads.size; ++i)
            reads[i].happens = terms.both(is_taken, reads[i].happens);
    }

private:
    constexpr node_id within(node_id domain, node_id value) {
        if (domain == yes) return value;
        const variable other{origin::unspecified, text_of<"out of domain">, value};
        return terms.choose(domain, value, terms.input(other, terms.bits(value)));
    }

    constexpr node_id partial(operation_id operation, unsigned bits, node_id a, node_id b) {
        const node_id domain = domain_of(terms, operation, bits, a, b);
        if (is_source_ && domain != yes)
            in_domain = terms.both(in_domain, terms.implies(is_relevant, domain));
        if (domain != yes && row_of(operation).has(operation_row::divides))
            may_trap =
                terms.either(may_trap, terms.both(terms.inverse(branched), terms.inverse(domain)));
        return within(domain, value_of(terms, operation, bits, a, b));
    }

    constexpr node_id trapping(operation_id operation, unsigned bits, node_id a, node_id b) {
        const node_id domain = domain_of(terms, operation, bits, a, b);
        trap_if(terms.inverse(domain));
        return within(domain, value_of(terms, operation, bits, a, b));
    }

    constexpr void with_overflow(application& use, operation_id plain) {
        const node_id a = use.operands[0];
        const node_id b = use.operands[1];
        use.results[0] = terms.apply(plain, a, b);
        use.results[1] = has_overflowed(terms, use.operation->id, a, b, use.results[0]);
    }

    constexpr void branch_if(node_id condition, node_id label) {
        destination = branched == no ? label : terms.choose(branched, destination, label);
        branched = terms.either(branched, condition);
    }

    constexpr void change_control(const application& use) {
        switch (use.operation->id) {
        case operation_id::jump: return branch_if(yes, use.operands[0]);
        case operation_id::branch: return branch_if(use.operands[0], use.operands[1]);
        case operation_id::trap: return trap_if(yes);
        case operation_id::jump_table:
        case operation_id::indirect_jump:
        case operation_id::call:
        case operation_id::variadic_call:
        case operation_id::tail_call:
        case operation_id::ret:
            if (branched != no) terms.give_up(obstacle::effect_after_branch, use.operation->name);
            transfers.push({use.operation, use.operands[0], use.operands[1]});
            if (transfers.overflowed) terms.give_up(obstacle::too_large);
            break;
        default: operation_has_no_meaning();
        }
    }

    constexpr void access_memory(application& use) {
        using enum operation_id;
        const operation_model& operation = *use.operation;
        const bool is_store = operation.has(stores);
        unsigned bits = is_store ? terms.bits(use.operands[1]) : use.result_bits[0];
        if (operation.memory_bits != 0) bits = operation.memory_bits;
        if (bits == 0 || bits > max_formula_bits || terms.bits(use.operands[0]) > max_bits)
            terms.give_up(obstacle::unsupported_type, operation.name);
        if (branched != no) terms.give_up(obstacle::effect_after_branch, operation.name);
        if (terms.obstacle != obstacle::none) return;

        const node_id address = use.operands[0];
        access made{terms.resize(address, max_bits), no, terms.bits(address), (bits + 7) / 8};
        if (is_store) {
            write(made, terms.resize(use.operands[1], 8 * made.bytes));
        } else {
            const bool is_signed = row_of(operation.id).has(operation_row::extends_sign);
            use.results[0] = terms.resize(read(made, use.gives_float), use.result_bits[0],
                                          is_signed ? sext : zext);
        }
        if (row_of(operation.id).has(operation_row::increments))
            use.results[operation.result_count - 1] =
                terms.apply(add, address, terms.number_like(address, made.bytes));
        if (reads.overflowed || writes.overflowed) terms.give_up(obstacle::too_large);
    }

    constexpr void access_atomically(application& use) {
        const operation_model& operation = *use.operation;
        const node_id* const given = use.operands;
        const unsigned kind = operation.properties & (loads | stores);
        if (branched != no) terms.give_up(obstacle::effect_after_branch, operation.name);

        // An instruction's statements may each mention its one operation.
        const atomic_use now{operation.id, given[0], given[1], given[2]};
        const bool is_new = now != latest_atomic_;
        latest_atomic_ = now;
        if (is_new) ++atomics.of_kind[kind];
        if (kind == 0) return;

        const unsigned bits = kind == stores ? terms.bits(given[1]) : use.result_bits[0];
        if (bits == 0 || bits % 8 != 0 || terms.bits(given[0]) > max_bits)
            terms.give_up(obstacle::unsupported_type, operation.name);
        if (terms.obstacle != obstacle::none) return;
        const access made{terms.resize(given[0], max_bits), no, terms.bits(given[0]), bits / 8};
        if (is_source_) {
            const node_id excess = terms.apply(operation_id::bit_and, given[0],
                                               terms.number_like(given[0], made.bytes - 1));
            in_domain = terms.both(in_domain, terms.equal(excess, terms.number_like(excess, 0)));
        }
        if (kind != stores) use.results[0] = read(made, false);
        if (kind != loads && is_new) write(made, updated(use));
        if (reads.overflowed || writes.overflowed) terms.give_up(obstacle::too_large);
    }

    /// What an atomic operation stores. Its result is the old value.
    constexpr node_id updated(const application& use) {
        using enum operation_id;
        const node_id old = use.results[0];
        const node_id given = use.operands[1];
        switch (use.operation->id) {
        case atomic_store:
        case atomic_exchange: return given;
        case atomic_compare_exchange:
            return terms.choose(terms.equal(old, given), use.operands[2], old);
        case atomic_add: return terms.apply(add, old, given);
        case atomic_sub: return terms.apply(sub, old, given);
        case atomic_and: return terms.apply(bit_and, old, given);
        case atomic_or: return terms.apply(bit_or, old, given);
        case atomic_xor: return terms.apply(bit_xor, old, given);
        default: operation_has_no_meaning(); return no;
        }
    }

    constexpr void write(access made, node_id value) {
        if (made.bytes > 8) {
            write(first_word(made), terms.resize(value, max_bits));
            return write(second_word(terms, made), terms.high_word(value));
        }
        made.value = value;
        writes.push(made);
    }

    constexpr node_id value_at(access place, bool is_float) {
        if (place.bytes > 8) {
            const node_id low = value_at(first_word(place), false);
            return terms.join(low, value_at(second_word(terms, place), false));
        }
        place.value = memory_.read(terms, place, is_float);
        for (std::size_t i = 0; i < visible_writes_; ++i)
            place.value = forward_bytes(terms, place, writes[i]);
        return place.value;
    }

    constexpr node_id read(access made, bool is_float) {
        made.value = value_at(made, is_float);
        // An instruction's statements may each mention its one load.
        for (std::size_t i = 0; i < reads.size; ++i) {
            if (reads[i].address != made.address || reads[i].bytes != made.bytes) continue;
            reads[i].happens = yes;
            return made.value;
        }
        reads.push(made);
        return made.value;
    }

    struct atomic_use {
        operation_id id;
        node_id address, first, second;

        friend constexpr bool operator==(const atomic_use&, const atomic_use&) = default;
    };

    initial_memory& memory_;
    bool is_source_;
    atomic_use latest_atomic_{};
    std::size_t visible_writes_ = 0;
};

/// As much of a standard operation's model as `behaviour` reads.
constexpr operation_model standard_model(operation_id id, std::size_t result_count) {
    operation_model model{};
    model.id = id;
    model.result_count = static_cast<std::uint8_t>(result_count);
    model.properties = row_of(id).properties;
    model.memory_bits = row_of(id).memory_bits;
    return model;
}

/// Turns every standard operation into a formula, and calls `visit` for each node that is
/// a primitive. Assertions use it to find an operation whose meaning is incomplete.
template <class Visit>
constexpr bool visit_all_meanings(Visit visit) {
    for (const operation_row& row : operation_table::rows) {
        if (row.id == operation_id::unknown) continue;
        if (row.immediate_arity != 0) apply_to_immediates(row.id, 0, 0, 0);
        formula terms;
        initial_memory memory;
        const operation_model model = standard_model(row.id, 1);
        const node_id any = terms.anything({}, 32);
        application use{&model, {any, terms.anything({}, 32), any}, {32}, false, {}};
        behaviour(terms, memory, true).perform(use);
        for (std::size_t i = 0; i < terms.size; ++i)
            if (terms.nodes[i].operation != operation_id::argument &&
                terms.nodes[i].operation != operation_id::constant)
                visit(terms.nodes[i]);
    }
    return true;
}

static_assert(visit_all_meanings([](const formula_node& node) {
    compute(node.operation, node.bits, node.from, 0, 0, 0);
}));

} // namespace ctisel::inline v1::detail::semantics
