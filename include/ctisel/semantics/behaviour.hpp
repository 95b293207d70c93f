// What a sequence of standard operations does: values, accesses, traps and changes of control.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/operation.hpp>
#include <ctisel/semantics/memory.hpp>
#include <ctisel/semantics/pure_operations.hpp>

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

/// A call, a return or a jump table. Two behaviours agree if they have the same ones.
struct transfer {
    const operation_model* operation;
    node_id operand;
};

class behaviour {
public:
    formula& terms;
    node_id in_domain = yes; ///< No operation that matters is outside its domain.
    node_id matters = yes;   ///< False within the operand that a `select` passes over.
    node_id trapped = no;
    node_id branched = no;
    node_id destination = no; ///< The label, where it has branched.
    access_list reads{};
    access_list writes{};
    bounded_list<transfer, 4> transfers{};

    /// Only a source has a domain. Outside its own, an instruction gives an unspecified value.
    constexpr behaviour(formula& into, initial_memory& memory, bool is_source)
        : terms(into), memory_(memory), is_source_(is_source) {}

    /// Later loads see the stores made so far.
    constexpr void commit_stores() { visible_writes_ = writes.size; }

    /// Fills in the results of a standard operation.
    constexpr void perform(application& use) {
        using enum operation_id;
        const operation_id operation = use.operation->id;
        const node_id a = use.operands[0];
        const node_id b = use.operands[1];
        const unsigned bits = use.result_bits[0];
        node_id& result = use.results[0];
        if (operation >= jump) return change_control(use);
        if (operation >= load) return access_memory(use);
        if (bits == 0 || bits > max_bits) {
            terms.give_up(obstacle::unsupported_type, use.operation->name);
        } else if (operation == undefined) {
            result = terms.anything(use.operation->name, bits);
            in_domain = terms.both(in_domain, terms.inverse(matters));
        } else if (operation < add) {
            result = terms.input({origin::operand, use.operation->name, 0, use.gives_float}, bits);
        } else if (operation == select) {
            result = terms.choose(a, b, use.operands[2]);
        } else if (operation == sdivrem || operation == udivrem) {
            result = partial(operation == sdivrem ? sdiv : udiv, bits, a, b);
            use.results[1] = partial(operation == sdivrem ? srem : urem, bits, a, b);
        } else if (operation >= trapping_sdiv && operation <= trapping_urem) {
            constexpr operation_id plain[] = {sdiv, udiv, srem, urem};
            const operation_id division =
                plain[static_cast<unsigned>(operation) - static_cast<unsigned>(trapping_sdiv)];
            const node_id domain = domain_of(terms, division, bits, a, b);
            trap_if(terms.inverse(domain));
            result = within(domain, value_of(terms, division, bits, a, b));
        } else {
            result = partial(operation, bits, a, b);
        }
    }

    /// Sets `matters` for one operand, given what it is outside the operation.
    constexpr void enter_operand(const application& use, std::size_t position, node_id outside) {
        if (!is_source_ || position == 0 || use.operation->id != operation_id::select) return;
        const node_id condition = use.operands[0];
        matters = terms.both(outside, position == 1 ? condition : terms.inverse(condition));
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
            in_domain = terms.both(in_domain, terms.implies(matters, domain));
        return within(domain, value_of(terms, operation, bits, a, b));
    }

    constexpr void trap_if(node_id condition) {
        trapped = terms.either(trapped, terms.both(terms.inverse(branched), condition));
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
        default:
            if (branched != no) terms.give_up(obstacle::effect_after_branch, use.operation->name);
            transfers.push({use.operation, use.operands[0]});
            if (transfers.overflowed) terms.give_up(obstacle::too_large);
        }
    }

    constexpr void access_memory(application& use) {
        using enum operation_id;
        const operation_model& operation = *use.operation;
        const bool is_store = operation.has(stores);
        unsigned bits = is_store ? terms.bits(use.operands[1]) : use.result_bits[0];
        if (operation.memory_bits != 0) bits = operation.memory_bits;
        if (bits == 0 || bits > max_bits) terms.give_up(obstacle::unsupported_type, operation.name);
        if (branched != no) terms.give_up(obstacle::effect_after_branch, operation.name);
        if (terms.obstacle != obstacle::none) return;

        const node_id address = use.operands[0];
        access made{terms.resize(address, max_bits), no, terms.bits(address), (bits + 7) / 8};
        if (is_store) {
            made.value = terms.resize(use.operands[1], 8 * made.bytes);
            writes.push(made);
        } else {
            const bool is_signed =
                operation.id == sload8 || operation.id == sload16 || operation.id == sload32;
            use.results[0] = terms.resize(read(made, use.gives_float), use.result_bits[0],
                                          is_signed ? sext : zext);
        }
        if (operation.id == load_post_increment || operation.id == store_post_increment)
            use.results[operation.result_count - 1] =
                terms.apply(add, address, terms.number_like(address, made.bytes));
        if (reads.overflowed || writes.overflowed) terms.give_up(obstacle::too_large);
    }

    constexpr node_id read(access made, bool is_float) {
        made.value = memory_.read(terms, made, is_float);
        for (std::size_t i = 0; i < visible_writes_; ++i)
            made.value = overlay(terms, made, writes[i]);
        // An instruction's statements may each mention its one load.
        for (const access& earlier : reads)
            if (earlier.address == made.address && earlier.bytes == made.bytes) return made.value;
        reads.push(made);
        return made.value;
    }

    initial_memory& memory_;
    bool is_source_;
    std::size_t visible_writes_ = 0;
};

} // namespace ctisel::inline v1::detail::semantics
