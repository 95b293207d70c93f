// Counting ones, which only the vector unit can do.
#pragma once

#include <ctisel/targets/aarch64/floats.hpp>

namespace ctisel::inline v1::aarch64 {

using vn = in<"rn", VPR64>;
using vd = out<"rd", VPR64>;
using bd = out<"rd", FPR8, i8>;

/// Adds each lane of this many bits to its neighbour.
template <class Value, int Width, auto Mask>
using add_neighbours =
    op::add<op::bit_and<Value, lit<Mask>>, op::bit_and<op::lshr<Value, lit<Width>>, lit<Mask>>>;

// clang-format off
template <class Value>
using ones_in_each_byte = add_neighbours<add_neighbours<add_neighbours<Value,
    1, 0x5555555555555555>, 2, 0x3333333333333333>, 4, 0x0F0F0F0F0F0F0F0F>;

template <class Value>
using sum_of_bytes = add_neighbours<add_neighbours<add_neighbours<Value,
    8, 0x00FF00FF00FF00FF>, 16, 0x0000FFFF0000FFFF>, 32, 0xFFFFFFFF>;

struct CNT : instruction<assembly<"cnt $rd.8b, $rn.8b">, cycles<2>, meaning<set<vd, ones_in_each_byte<vn>>>,
    encoded_as<binary<"0000111000100000010110">, vn, vd>> {};

struct ADDV : instruction<assembly<"addv $rd, $rn.8b">, cycles<3>, meaning<set<bd, op::trunc<sum_of_bytes<vn>>>>,
    encoded_as<binary<"0000111000110001101110">, vn, bd>> {};

template <class W, class A>
struct count_ones : rule<op::popcount<A>, widened<W, to_bits<fp32, emit<ADDV, emit<CNT, from_bits<fp64, A>>>>>> {};
// clang-format on

using population_count = group<CNT, ADDV, count_ones<w32, zeroed32>, count_ones<w64, rn<w64>>>;

} // namespace ctisel::inline v1::aarch64
