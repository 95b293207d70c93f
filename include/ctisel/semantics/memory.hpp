// Loads and stores as formulas. Memory is little-endian.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/semantics/formula.hpp>

namespace ctisel::inline v1::detail::semantics {

struct access {
    node_id address; ///< Extended to 64 bits.
    node_id value;
    unsigned address_bits;
    unsigned bytes;
    node_id happens = yes; ///< A meaning may load in only one arm of a `select`.
};
using access_list = bounded_list<access, 16>;

/// Values in memory are followed eight bytes at a time, so a wider access is cut in two.
constexpr access first_word(access whole) {
    whole.bytes = 8;
    return whole;
}
constexpr access second_word(formula& terms, access whole) {
    const node_id start = terms.resize(whole.address, whole.address_bits);
    whole.address =
        terms.resize(terms.apply(operation_id::add, start, terms.number_like(start, 8)), max_bits);
    whole.bytes -= 8;
    return whole;
}

/// How far `to` lies after `from`. Addresses wrap at their own width.
constexpr node_id distance(formula& terms, const access& from, const access& to) {
    const node_id gap = terms.apply(operation_id::sub, to.address, from.address);
    return terms.resize(terms.resize(gap, to.address_bits), max_bits);
}

/// Whether every byte of `inner` is one of `outer`'s.
constexpr node_id contains(formula& terms, const access& outer, const access& inner) {
    if (inner.bytes > outer.bytes) return no;
    if (inner.address == outer.address) return yes;
    return terms.make(operation_id::ult, 1, distance(terms, outer, inner),
                      terms.number(outer.bytes - inner.bytes + 1, max_bits));
}

/// The value of `read`, with whatever bytes it shares with `known` taken from there.
constexpr node_id forward_bytes(formula& terms, const access& read, const access& known) {
    using enum operation_id;
    if (read.address == known.address && read.bytes <= known.bytes)
        return terms.resize(known.value, 8 * read.bytes);
    const node_id mask = terms.number(low_mask(8 * known.bytes), max_bits);
    const node_id bytes = terms.resize(known.value, max_bits);
    node_id value = terms.resize(read.value, max_bits);
    const auto merge = [&](operation_id shift, node_id gap) {
        const node_id count = terms.apply(shl, gap, terms.number(3, max_bits));
        const node_id kept =
            terms.apply(bit_and, value, terms.inverse(terms.apply(shift, mask, count)));
        value = terms.choose(terms.make(ult, 1, gap, terms.number(8, max_bits)),
                             terms.apply(bit_or, kept, terms.apply(shift, bytes, count)), value);
    };
    merge(lshr, distance(terms, known, read));
    merge(shl, distance(terms, read, known));
    return terms.resize(value, 8 * read.bytes);
}

/// What memory holds at the start: each load gives a variable, which agrees with those before it.
class initial_memory {
public:
    constexpr node_id read(formula& terms, access wanted, bool is_float) {
        for (const access& known : known_)
            if (known.address == wanted.address && known.bytes == wanted.bytes) return known.value;
        wanted.value = terms.input({origin::memory, text_of<"memory">, wanted.address, is_float},
                                   8 * wanted.bytes);
        // Equal widths at different addresses are left unrelated. That keeps the usual formula
        // small, and only adds cases to check.
        for (const access& known : known_)
            wanted.value = known.bytes != wanted.bytes
                               ? forward_bytes(terms, wanted, known)
                               : terms.choose(terms.equal(known.address, wanted.address),
                                              known.value, wanted.value);
        known_.push(wanted);
        return known_.overflowed ? terms.give_up(obstacle::too_large) : wanted.value;
    }

private:
    access_list known_{};
};

} // namespace ctisel::inline v1::detail::semantics
