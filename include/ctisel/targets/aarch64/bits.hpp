// Shifts by a register, rotations, and counting and reversing bits.
#pragma once

#include <ctisel/targets/aarch64/arithmetic.hpp>
#include <ctisel/targets/aarch64/bit_fields.hpp>
#include <ctisel/targets/shared/byte_swaps.hpp>

namespace ctisel::inline v1::aarch64 {

template <class Value, int Distance, auto Mask>
using swap_neighbours = op::bit_or<op::shl<op::bit_and<Value, lit<Mask>>, lit<Distance>>,
                                   op::bit_and<op::lshr<Value, lit<Distance>>, lit<Mask>>>;

// clang-format off
template <class...> struct swap_nibbles : fragment<swap_neighbours<arg<0>, 4, 0x0F0F0F0F0F0F0F0F>> {};
template <class...> struct swap_pairs   : fragment<swap_neighbours<arg<0>, 2, 0x3333333333333333>> {};
template <class...> struct swap_bits    : fragment<swap_neighbours<arg<0>, 1, 0x5555555555555555>> {};

template <class Row, class W>
using two_sources = layout<sf<W>, binary<"0011010110">, rm<W>, code_of<Row>, rn<W>, rd<W>>;

struct LSLV : row<"LSLV", "lsl", "001000", op::masked_shl> {};
struct LSRV : row<"LSRV", "lsr", "001001", op::masked_lshr> {};
struct ASRV : row<"ASRV", "asr", "001010", op::masked_ashr> {};
struct RORV : row<"RORV", "ror", "001011", op::rotr> {};

template <class Row, class W> struct SHIFTrr : binary_format<Row, W, "", "$rm", rm<W>, two_sources<Row, W>> {};

template <class W, class Low>
using extract = encoded_as<sf<W>, binary<"00100111">, sf<W>, binary<"0">, Low, bits<6, shift_amount<W>>, rn<W>, rd<W>>;

template <class W>
struct EXTR : instruction<name<"EXTR", W::suffix>, assembly<"extr $rd, $rn, $rm, #$amount">,
    operands<rd<W>, rn<W>, rm<W>, shift_amount<W>>, extract<W, rm<W>>,
    meaning<set<rd<W>, op::bit_or<op::shl<rn<W>, to_amount<W>>, op::lshr<rm<W>, shift_amount<W>>>>>> {};

template <class W>
struct RORri : instruction<name<"ROR", W::suffix, "ri">, assembly<"ror $rd, $rn, #$amount">, alias_of<EXTR<W>>,
    computes<W, op::rotr<rn<W>, shift_amount<W>>>, extract<W, rn<W>>> {};

template <fixed_string Mnemonic, int Opcode, class W, class Statement>
using one_source = instruction<name<capitals<Mnemonic>, W::suffix>, assembly<Mnemonic, " $rd, $rn">, Statement,
    encoded_as<sf<W>, binary<"101101011000000">, bits<6, lit<Opcode>>, rn<W>, rd<W>>>;

template <class W> using reversed_bits = swap_bits<swap_pairs<swap_nibbles<op::byte_swap<rn<W>>>>>;

template <class W> struct RBIT : one_source<"rbit", 0, W, meaning<set<rd<W>, reversed_bits<W>>>> {};
template <class W> struct REV  : one_source<"rev",  2 + W::width / 64, W, computes<W, op::byte_swap<rn<W>>>> {};
template <class W> struct CLZ  : one_source<"clz",  4, W, computes<W, op::clz<rn<W>>>> {};

template <class W, class Up = shift_amount<W, "up">>
struct funnel_shift : rule<op::bit_or<lsl<rn<W>, Up>, lsr<rm<W>, shift_amount<W>>>, where<op::eq<Up, to_amount<W>>>,
    emit<EXTR<W>, rn<W>, rm<W>, shift_amount<W>>> {};

template <class W> struct count_trailing : rule<op::ctz<rn<W>>, emit<CLZ<W>, emit<RBIT<W>, rn<W>>>> {};
// clang-format on

template <class W>
using bits_at =
    group<SHIFTrr<LSLV, W>, SHIFTrr<LSRV, W>, SHIFTrr<ASRV, W>, SHIFTrr<RORV, W>, EXTR<W>, RORri<W>,
          RBIT<W>, REV<W>, CLZ<W>, funnel_shift<W>, count_trailing<W>,
          adopts<types<type_of<W>>, range<1, W::top>, library::rotl_by_rotr>,
          adopts<types<type_of<W>>, library::rotl_by_rotr, library::shl_by_masked,
                 library::lshr_by_masked, library::ashr_by_masked>>;

using bit_manipulation = group<bits_at<w32>, bits_at<w64>, shared::byte_swaps<rn<w32>, REV<w32>>>;

} // namespace ctisel::inline v1::aarch64
