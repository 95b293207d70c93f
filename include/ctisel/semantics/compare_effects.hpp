// Adds the obligations that a rule's result traps, accesses memory and branches as its source does.
// Nothing is compared after a trap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/semantics/behaviour.hpp>
#include <ctisel/semantics/obligations.hpp>
#include <initializer_list>

namespace ctisel::inline v1::detail::semantics {

class effect_comparison {
public:
    constexpr effect_comparison(obligation_list& obligations, const behaviour& expected,
                                const behaviour& actual)
        : terms_(expected.terms), obligations_(obligations), expected_(expected), actual_(actual),
          completes_(terms_.inverse(expected.trapped)) {}

    constexpr void run() {
        obligations_.require_equal(text_of<"trap">, yes, expected_.trapped, actual_.trapped);
        if (actual_.may_trap != no) forbid_added_trap(actual_.may_trap);
        compare_loads();
        forbid_speculation();
        compare_stores();
        compare_atomics();
        obligations_.require_equal(text_of<"branch taken">, completes_, expected_.branched,
                                   actual_.branched);
        if (expected_.branched != no && actual_.branched != no)
            obligations_.require_equal(text_of<"branch target">, expected_.branched,
                                       expected_.destination, actual_.destination);
        compare_transfers();
    }

    /// Outside its domain, a source that cannot trap gives any value, which a `select` may then
    /// pass over. `guards_hold` is the premise without that domain.
    constexpr void forbid_traps_outside_domain(node_id guards_hold) {
        if (expected_.in_domain == yes || expected_.trapped != no || expected_.may_trap != no ||
            (actual_.trapped == no && actual_.may_trap == no))
            return;
        obligations_.weaken_premise(guards_hold);
        forbid_added_trap(terms_.either(actual_.trapped, actual_.may_trap));
    }

    constexpr void forbid_added_trap(node_id traps_here) {
        const node_id is_allowed = terms_.either(expected_.trapped, expected_.may_trap);
        obligations_.require({text_of<"risk of a trap">,
                              {},
                              terms_.implies(traps_here, is_allowed),
                              no,
                              traps_here});
    }

private:
    constexpr void require_count(const text& what, std::size_t expected, std::size_t actual) {
        obligations_.require_equal(what, completes_, terms_.number(expected, max_bits),
                                   terms_.number(actual, max_bits));
    }

    /// A load may be narrowed or split, but neither widened nor dropped.
    constexpr void compare_loads() {
        const access_list& wanted = expected_.reads;
        const access_list& made = actual_.reads;
        if (wanted.size == 0 || made.size == 0)
            return require_count(text_of<"count of loads">, wanted.size, made.size);
        if (wanted.size == 1 && made.size == 1 && wanted[0].bytes <= made[0].bytes) {
            require_count(text_of<"bytes loaded">, wanted[0].bytes, made[0].bytes);
            return obligations_.require_equal(text_of<"load address">, completes_,
                                              wanted[0].address, made[0].address);
        }
        for (const access& read : made) {
            node_id is_covered = no;
            for (const access& allowed : wanted)
                is_covered = terms_.either(is_covered, contains(terms_, allowed, read));
            obligations_.require({text_of<"extra load">,
                                  {},
                                  terms_.implies(completes_, is_covered),
                                  read.address,
                                  read.address});
        }
        for (const access& needed : wanted) {
            node_id is_made = no;
            for (const access& read : made)
                is_made = terms_.either(is_made, contains(terms_, needed, read));
            obligations_.require({text_of<"missing load">,
                                  {},
                                  terms_.implies(completes_, is_made),
                                  needed.address,
                                  needed.address});
        }
    }

    /// Where the source does not load, its address need not be valid.
    constexpr void forbid_speculation() {
        bool is_conditional = false;
        for (std::size_t i = 0; i < expected_.reads.size; ++i)
            is_conditional |= expected_.reads.items[i].happens != yes;
        if (!is_conditional) return;
        for (const access& read : actual_.reads) {
            node_id is_allowed = no;
            for (const access& allowed : expected_.reads)
                is_allowed = terms_.either(
                    is_allowed, terms_.both(allowed.happens, contains(terms_, allowed, read)));
            obligations_.require({text_of<"speculated load">,
                                  {},
                                  terms_.implies(terms_.both(completes_, read.happens), is_allowed),
                                  read.address,
                                  read.address});
        }
    }

    constexpr void compare_stores() {
        const access_list& wanted = expected_.writes;
        const access_list& made = actual_.writes;
        if (wanted.size == 0 || made.size == 0)
            return require_count(text_of<"count of stores">, wanted.size, made.size);
        if (wanted.size == 1 && made.size == 1) {
            require_count(text_of<"bytes stored">, wanted[0].bytes, made[0].bytes);
            obligations_.require_equal(text_of<"store address">, completes_, wanted[0].address,
                                       made[0].address);
            if (wanted[0].bytes == made[0].bytes)
                obligations_.require_value(text_of<"stored value">, completes_, wanted[0].value,
                                           made[0].value);
            return;
        }
        for (const access& store : wanted) compare_bytes_at(store);
        for (const access& store : made) compare_bytes_at(store);
    }

    /// What the stores leave at a place that held `before`.
    constexpr node_id after(const access_list& stores, access place, std::uint64_t before) {
        place.value = terms_.number(before, 8 * place.bytes);
        for (const access& store : stores) place.value = forward_bytes(terms_, place, store);
        return place.value;
    }

    /// Compares memory that held zeros, and then ones. A byte that only one side writes differs in
    /// at least one of the two.
    constexpr void compare_bytes_at(const access& place) {
        for (const std::uint64_t before : {std::uint64_t{0}, ~std::uint64_t{0}})
            obligations_.require_equal(text_of<"stored value">, completes_,
                                       after(expected_.writes, place, before),
                                       after(actual_.writes, place, before));
    }

    constexpr void compare_atomics() {
        const auto compare = [this](unsigned kind, const text& what) {
            const unsigned wanted = expected_.atomics.of_kind[kind];
            const unsigned made = actual_.atomics.of_kind[kind];
            if (wanted != made) require_count(what, wanted, made);
        };
        compare(0, text_of<"count of fences">);
        compare(loads, text_of<"count of atomic loads">);
        compare(stores, text_of<"count of atomic stores">);
        compare(loads | stores, text_of<"count of atomic updates">);
    }

    constexpr void compare_transfers() {
        require_count(text_of<"count of transfers">, expected_.transfers.size,
                      actual_.transfers.size);
        for (std::size_t i = 0; i < expected_.transfers.size && i < actual_.transfers.size; ++i) {
            const transfer& wanted = expected_.transfers[i];
            const transfer& made = actual_.transfers[i];
            if (wanted.operation->id != made.operation->id)
                obligations_.require({text_of<"transfer">, made.operation->name, no, no, no});
            if (wanted.operation->has(counts_named_arguments) &&
                made.operation->has(counts_named_arguments))
                obligations_.require_equal(text_of<"count of named arguments">, completes_,
                                           wanted.named_count, made.named_count);
            // Addresses and indices are unsigned, so their widths need not be the same.
            const bool is_wide =
                terms_.bits(wanted.operand) > max_bits || terms_.bits(made.operand) > max_bits;
            const unsigned bits = is_wide ? max_formula_bits : max_bits;
            obligations_.require_equal(text_of<"operand">, completes_,
                                       terms_.resize(wanted.operand, bits),
                                       terms_.resize(made.operand, bits), made.operation->name);
        }
    }

    formula& terms_;
    obligation_list& obligations_;
    const behaviour& expected_;
    const behaviour& actual_;
    node_id completes_;
};

} // namespace ctisel::inline v1::detail::semantics
