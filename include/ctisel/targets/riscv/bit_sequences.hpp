// Rotations, bit counts and byte swaps where no one instruction does them.
#pragma once

#include <ctisel/targets/riscv/pairs.hpp>
#include <ctisel/targets/riscv/zbb.hpp>

namespace ctisel::inline v1::riscv {

/// Combines the value `From` with itself shifted, and names that `To`.
template <fixed_string To, class Combine, class Shift, class From, unsigned Count>
using folded = let<To, Combine, From, emit<Shift, From, lit<Count>>>;

// `by_zbb` and `by_masks` are two ways to count bits. A rule emits their `prepare` steps once, and
// each count then names its result `Name`.

template <class X>
struct by_zbb {
    using applies = needs<Zbb>;
    using prepare_counts = group<>;
    using prepare_swaps = group<>;
    template <fixed_string Name, class Value>
    using ones = let<Name, CPOP<X>, Value>;
    template <fixed_string Name, class Value>
    using leading_zeros = let<Name, CLZ<X>, Value>;
    template <fixed_string Name, class Value>
    using trailing_zeros = let<Name, CTZ<X>, Value>;
    template <fixed_string Name, class Value>
    using swapped = let<Name, REV8<X>, Value>;
};

template <class W, class X = isa_of<W>>
struct by_masks {
    using applies = lacks<Zbb>;
    static constexpr bool is_long = bits_of<W> == 64;

    // clang-format off
    template <fixed_string Name, std::int32_t Pattern, auto Half = joined<Name, ".half">>
    using repeated = std::conditional_t<is_long,
        group<let<Half, LI<X>, lit<Pattern>>, folded<Name, OR<X>, SLLI<X>, temp<Half>, 32>>,
        let<Name, LI<X>, lit<Pattern>>>;

    using prepare_counts = group<repeated<"0f", 0x0F0F0F0F>, folded<"33", XOR<X>, SLLI<X>, temp<"0f">, 2>,
                                 folded<"55", XOR<X>, SLLI<X>, temp<"33">, 1>>;
    using prepare_swaps = repeated<"00ff", 0x00FF00FF>;

    template <fixed_string Name, unsigned Step> static constexpr auto step = joined<Name, decimal<Step>>;
    template <class Value, class Mask> using masked = emit<AND<X>, Value, Mask>;
    template <class Value, unsigned Count> using down = emit<SRLI<W>, Value, lit<Count>>;

    /// After step N, each field of N bits holds the count of its own ones.
    template <fixed_string Name, class Value, class Pairs = temp<step<Name, 2>>>
    using ones = group<
        let<step<Name, 2>, SUB<X>, Value, masked<down<Value, 1>, temp<"55">>>,
        let<step<Name, 4>, ADD<X>, masked<Pairs, temp<"33">>, masked<down<Pairs, 2>, temp<"33">>>,
        let<step<Name, 8>, AND<X>, emit<ADD<X>, temp<step<Name, 4>>, down<temp<step<Name, 4>>, 4>>, temp<"0f">>,
        folded<step<Name, 16>, ADD<X>, SRLI<X>, temp<step<Name, 8>>, 8>,
        folded<step<Name, 32>, ADD<X>, SRLI<X>, temp<step<Name, 16>>, 16>,
        provided<is_long, folded<step<Name, 64>, ADD<X>, SRLI<X>, temp<step<Name, 32>>, 32>>,
        let<Name, ANDI<X>, temp<step<Name, bits_of<W>>>, lit<127>>>;

    /// After step N, the highest one has spread over N bits. The zeros that remain are counted.
    template <fixed_string Name, class Value, auto Spread = joined<Name, ".spread">>
    using leading_zeros = group<
        folded<step<Spread, 2>,  OR<X>, SRLI<W>, Value, 1>,
        folded<step<Spread, 4>,  OR<X>, SRLI<W>, temp<step<Spread, 2>>, 2>,
        folded<step<Spread, 8>,  OR<X>, SRLI<W>, temp<step<Spread, 4>>, 4>,
        folded<step<Spread, 16>, OR<X>, SRLI<W>, temp<step<Spread, 8>>, 8>,
        folded<step<Spread, 32>, OR<X>, SRLI<W>, temp<step<Spread, 16>>, 16>,
        provided<is_long, folded<step<Spread, 64>, OR<X>, SRLI<W>, temp<step<Spread, 32>>, 32>>,
        let<Spread, XORI<X>, temp<step<Spread, bits_of<W>>>, lit<-1>>, ones<Name, temp<Spread>>>;

    template <fixed_string Name, class A, auto Below = joined<Name, ".below">, class Less = emit<ADDI<X>, A, lit<-1>>>
    using trailing_zeros = group<let<Below, AND<X>, Less, inverted<X, A>>, ones<Name, temp<Below>>>;

    template <fixed_string Name, class A, class Mask, unsigned Count>
    using exchanged = let<Name, OR<X>, emit<SLLI<X>, masked<A, Mask>, lit<Count>>, masked<down<A, Count>, Mask>>;

    /// After step N, each field of N bits has its bytes reversed.
    template <fixed_string Name, class Value, class Halves = temp<step<Name, bits_of<W> / 2>>>
    using swapped = group<exchanged<step<Name, 16>, Value, temp<"00ff">, 8>,
        provided<is_long, repeated<"ffff", 0xFFFF>, exchanged<step<Name, 32>, temp<step<Name, 16>>, temp<"ffff">, 16>>,
        let<Name, OR<X>, emit<SLLI<W>, Halves, lit<bits_of<W> / 2>>, down<Halves, bits_of<W> / 2>>>;
    // clang-format on
};

// clang-format off
/// It shifts one way by `Count`, and the other way by the `Rest` of the width.
template <class W, template <class...> class Rotate, class Onward, class Back, class Count, class Rest>
struct rotate_by_shifts : rule<Rotate<rs1<W>, Count>, lacks<Zbb>,
    as<W, emit<OR<isa_of<W>>, emit<Onward, rs1<W>, Count>, emit<Back, rs1<W>, Rest>>>> {};

template <class W, class Source, class... Steps>
using counted_by_masks = lowered<Source, lacks<Zbb>, Steps..., as<W, temp<"n">>>;

template <class W, class By = by_masks<W>, class A = rs1<W>, class K = constant<W, range<1, bits_of<W> - 1>>>
using without_zbb = rules<
    rotate_by_shifts<W, op::rotl, SLL<W>,  SRL<W>,  rs2<W>, negated<W, rs2<W>>>,
    rotate_by_shifts<W, op::rotl, SLLI<W>, SRLI<W>, K,      op::sub<lit<bits_of<W>>, K>>,
    rotate_by_shifts<W, op::rotr, SRL<W>,  SLL<W>,  rs2<W>, negated<W, rs2<W>>>,
    rotate_by_shifts<W, op::rotr, SRLI<W>, SLLI<W>, K,      op::sub<lit<bits_of<W>>, K>>,
    counted_by_masks<W, op::popcount<A>,  typename By::prepare_counts, typename By::template ones<"n", A>>,
    counted_by_masks<W, op::clz<A>,       typename By::prepare_counts, typename By::template leading_zeros<"n", A>>,
    counted_by_masks<W, op::ctz<A>,       typename By::prepare_counts, typename By::template trailing_zeros<"n", A>>,
    counted_by_masks<W, op::byte_swap<A>, typename By::prepare_swaps,  typename By::template swapped<"n", A>>>;

/// It counts in the first half that has a one, and adds 32 if that is the second half.
template <class X, class By, class Source, class First, class Second, class Count>
using zeros_in_pair = paired<X, Source, emit<ADD<X>, temp<"n">, emit<SLLI<X>, seqz<X, First>, lit<5>>>, zero,
    typename By::applies, let<"half", SELECT<X>, is_zero<X, First>, Second, First>, typename By::prepare_counts, Count>;

template <class X, class By, class A = rs1<wide<X>>, class Applies = typename By::applies>
using pair_bits = rules<
    paired<X, op::popcount<A>, emit<ADD<X>, temp<"m">, temp<"n">>, zero, Applies, typename By::prepare_counts,
           typename By::template ones<"m", low<A>>, typename By::template ones<"n", high<A>>>,
    paired<X, op::byte_swap<A>, temp<"n">, temp<"m">, Applies, typename By::prepare_swaps,
           typename By::template swapped<"m", low<A>>, typename By::template swapped<"n", high<A>>>,
    zeros_in_pair<X, By, op::clz<A>, high<A>, low<A>, typename By::template leading_zeros<"n", temp<"half">>>,
    zeros_in_pair<X, By, op::ctz<A>, low<A>, high<A>, typename By::template trailing_zeros<"n", temp<"half">>>>;
// clang-format on

template <class X>
using bit_sequences = rules<without<X, Zbb, without_zbb<X>, on_rv64<X, without_zbb<narrow<X>>>,
                                    on_rv32<X, pair_bits<X, by_masks<X>>>>,
                            with<X, Zbb, on_rv32<X, pair_bits<X, by_zbb<X>>>>>;

} // namespace ctisel::inline v1::riscv
