// Arithmetic that also says whether it overflowed.
#pragma once

#include <ctisel/targets/x86_64/conditions.hpp>
#include <ctisel/targets/x86_64/multiplication.hpp>

namespace ctisel::inline v1::x86_64 {

// clang-format off
struct on_overflow : form<condition, name<"CC.O">, assembly<"o">, meaning<OF>, encoding<piece<"code", lit<0>>>> {};

/// `Names` calls the wrapped result "r".
template <template <class...> class Operation, class Instruction, class Code, class W, class Names = into<"r">>
struct flags_overflow : rule<Operation<ra<W>, rb<W>>, emit<Instruction, Names, ra<W>, rb<W>>,
                             yield<temp<"r">, BOOL, emit<MOVZX32rr8, emit<SETCC, emit<Code>>>>> {};

template <class W>
using overflows_at = rules<flags_overflow<op::sadd_overflow, ALUrr<ADD, W>, on_overflow, W>,
                           flags_overflow<op::uadd_overflow, ALUrr<ADD, W>, CC_B,        W>,
                           flags_overflow<op::ssub_overflow, ALUrr<SUB, W>, on_overflow, W>,
                           flags_overflow<op::usub_overflow, ALUrr<SUB, W>, CC_B,        W>,
                           flags_overflow<op::smul_overflow, IMULrr<W>,     on_overflow, W>,
                           flags_overflow<op::umul_overflow, MULr<W>,       on_overflow, W, into<"high", "r">>>;
// clang-format on

using overflow_arithmetic = group<on_overflow, overflows_at<w32>, overflows_at<w64>>;

} // namespace ctisel::inline v1::x86_64
