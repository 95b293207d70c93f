// Multiplication and division.
#pragma once

#include <ctisel/targets/x86_64/shifts.hpp>

namespace ctisel::inline v1::x86_64 {

template <class W, class A, class B>
using signed_product_flags =
    product_flags<op::ne<op::smul_high<A, B>, op::ashr<op::mul<A, B>, lit<W::bits - 1>>>>;

template <class W>
using in_accumulator = in<"a", typename W::read, fixed<W::accumulator>>;
template <class W, fixed_string Name>
using to_accumulator = out<Name, typename W::written, fixed<W::accumulator>>;
template <class W, fixed_string Name, class... Attributes>
using to_data = out<Name, typename W::written, fixed<W::data>, Attributes...>;

// clang-format off
template <class W>
struct IMULrr : rr_format<"imul", W, "$rd, $b", sized<W, 0x0F, 0xAF>, rd<W>, rb<W>, cycles<3>,
    updates<W, op::mul<ra<W>, rb<W>>>, signed_product_flags<W, ra<W>, rb<W>>> {};
template <class W>
struct IMULrm : rm_format<"imul", W, "$rd", sized<W, 0x0F, 0xAF>, rd<W>, cycles<3>,
    updates<W, op::mul<ra<W>, loaded<W>>>, signed_product_flags<W, ra<W>, loaded<W>>> {};

/// `Text` prints the first factor, `A`, and `Head` encodes all but the immediate.
template <fixed_string Letters, class W, class Imm, fixed_string Text, class A, class Head, class K = immediate<W, Imm>>
using multiply_immediate = instruction<name<"IMUL", W::suffix, Letters, Imm::suffix>, bytes<2 + W::extra + Imm::size>,
    assembly<"imul $rd, ", Text, ", $k">, cycles<3>, computes<W, op::mul<A, K>>, signed_product_flags<W, A, K>,
    encoding<Head, signed_unit<Imm::bits, K>>>;

template <class W, class Imm> using imul_opcode = sized<W, Imm::bits == 8 ? 0x6B : 0x69>;

template <class W, class Imm>
struct IMULrri : multiply_immediate<"rri", W, Imm, "$a", ra<W>, direct<imul_opcode<W, Imm>, rd<W>, ra<W>>> {};
template <class W, class Imm>
struct IMULrmi : multiply_immediate<"rmi", W, Imm, W::memory, loaded<W>, indirect<imul_opcode<W, Imm>, rd<W>>> {};

template <fixed_string Mnemonic, unsigned Digit, template <class...> class High, class W, class Flags>
using full_multiply = instruction<name<capitals<Mnemonic>, W::suffix, "r">, assembly<Mnemonic, " $b">, cycles<4>,
    bytes<2 + W::extra>, pattern<set<to_data<W, "high">, High<in_accumulator<W>, rb<W>>>>,
    meaning<set<to_accumulator<W, "low">, op::mul<in_accumulator<W>, rb<W>>>>, Flags,
    encoding<direct<sized<W, 0xF7>, lit<Digit>, rb<W>>>>;

template <class A, class B> using unsigned_product_flags = product_flags<op::ne<op::umul_high<A, B>, lit<0>>>;

template <class W> struct MULr  : full_multiply<"mul",  4, op::umul_high, W, unsigned_product_flags<ra<W>, rb<W>>> {};
template <class W> struct IMULr : full_multiply<"imul", 5, op::smul_high, W, signed_product_flags<W, ra<W>, rb<W>>> {};

/// A division comes with the instruction that extends its dividend, since no type is wide enough
/// to describe it alone. The processor traps exactly where the trapping operations do.
template <fixed_string Name, fixed_string Assembly, template <class...> class Quotient,
          template <class...> class Remainder, class W, class... Attributes>
using division = instruction<name<Name, W::suffix>, assembly<Assembly>, pseudo, cycles<W::bits == 64 ? 40 : 26>,
    meaning<set<to_accumulator<W, "q">, Quotient<in_accumulator<W>, rb<W>>>,
            set<to_data<W, "r", early_clobber>, Remainder<in_accumulator<W>, rb<W>>>>,
    clobbers_flags, Attributes...>;

template <class W>
struct UDIV : division<"UDIV", "xor edx, edx\ndiv $b", op::trapping_udiv, op::trapping_urem, W, bytes<4 + W::extra>,
    encoding<octets<0x31, 0xD2>, direct<sized<W, 0xF7>, lit<6>, rb<W>>>> {};

template <class W>
struct SDIV : division<"SDIV", W::bits == 64 ? fixed_string("cqo\nidiv $b") : fixed_string("cdq\nidiv $b"),
    op::trapping_sdiv, op::trapping_srem, W, bytes<3 + 2 * W::extra>,
    encoding<only_if<lit<W::rex_w>, octets<0x48>>, octets<0x99>, direct<sized<W, 0xF7>, lit<7>, rb<W>>>> {};
// clang-format on

template <class... Results>
using names_for =
    std::conditional_t<(std::is_same_v<Results, temp<"r">> || ...), into<"q", "r">, into<"q">>;

template <template <class...> class Operation, class Divide, class W, class... Results>
struct divide : rule<Operation<ra<W>, rb<W>>, emit<Divide, names_for<Results...>, ra<W>, rb<W>>,
                     yield<Results...>> {};

template <template <class...> class Operation, class Row, class W>
struct by_power_of_two : rule<Operation<ra<W>, power_of_two<W>>,
                              emit<SHIFTri<Row, W>, ra<W>, op::ctz<power_of_two<W>>>> {};

template <class W, class Q = temp<"q">, class R = temp<"r">>
using multiplication_at =
    group<IMULrr<W>, IMULrm<W>, IMULrri<W, ib>, IMULrri<W, id>, IMULrmi<W, ib>, IMULrmi<W, id>,
          MULr<W>, IMULr<W>, UDIV<W>, SDIV<W>, by_power_of_two<op::mul, SHL, W>,
          by_power_of_two<op::udiv, SHR, W>, divide<op::udiv, UDIV<W>, W, Q>,
          divide<op::urem, UDIV<W>, W, R>, divide<op::udivrem, UDIV<W>, W, Q, R>,
          divide<op::sdiv, SDIV<W>, W, Q>, divide<op::srem, SDIV<W>, W, R>,
          divide<op::sdivrem, SDIV<W>, W, Q, R>, divide<op::trapping_udiv, UDIV<W>, W, Q>,
          divide<op::trapping_urem, UDIV<W>, W, R>, divide<op::trapping_sdiv, SDIV<W>, W, Q>,
          divide<op::trapping_srem, SDIV<W>, W, R>>;

using multiplication = group<multiplication_at<w32>, multiplication_at<w64>>;

} // namespace ctisel::inline v1::x86_64
