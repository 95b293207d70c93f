// Arithmetic that also says whether it overflowed.
#pragma once

#include <ctisel/targets/aarch64/bit_fields.hpp>
#include <ctisel/targets/aarch64/conditions.hpp>
#include <ctisel/targets/aarch64/multiplication.hpp>

namespace ctisel::inline v1::aarch64 {

// clang-format off
/// CMN and CMP are ADDS and SUBS without a destination.
template <class Row, fixed_string Mnemonic, class W, class Flags>
using setting_flags = instruction<shared::addition<"FLAGS", capitals<Mnemonic>, W::suffix>,
    assembly<Mnemonic, " $rd, $rn, $op2">,
    meaning<set<rd<W>, result_of<Row, rn<W>, shifted<W>>>>, Flags, encoding<add_shifted<Row, W, rn<W>, rd<W>>>>;

template <class W> struct flagged_add : setting_flags<CMN, "adds", W, sum_flags<rn<W>, shifted<W>>> {};
template <class W> struct flagged_sub : setting_flags<CMP, "subs", W, difference_flags<rn<W>, shifted<W>>> {};

/// The steps call the wrapped result "r", and set the flags.
template <class Source, class Class, class Code, class... Steps>
struct flags_overflow : rule<Source, Steps..., yield<Class, temp<"r">, BOOL, emit<CSET, emit<Code>>>> {};

template <template <class...> class Operation, template <class> class Instruction, class Code, class W>
using sum_overflow = flags_overflow<Operation<rn<W>, shifted<W>>, typename W::written, Code,
                                    emit<Instruction<W>, into<"r">, rn<W>, shifted<W>>>;

template <template <class...> class Operation, class Multiply, class W, class Test>
using product_overflow = flags_overflow<Operation<rn<W>, rm<W>>, typename W::read, NE,
    emit<Multiply, into<"r">, rn<W>, rm<W>>, Test>;

template <class W>
using sum_overflows_at = group<flagged_add<W>, flagged_sub<W>,
    sum_overflow<op::sadd_overflow, flagged_add, VS, W>, sum_overflow<op::uadd_overflow, flagged_add, HS, W>,
    sum_overflow<op::ssub_overflow, flagged_sub, VS, W>, sum_overflow<op::usub_overflow, flagged_sub, LO, W>>;

using overflow_arithmetic = group<sum_overflows_at<w32>, sum_overflows_at<w64>,
    product_overflow<op::smul_overflow, SMULL, w32,
                     emit<CMPrs<w64>, temp<"r">, emit<unshifted<w64>, emit<SXTW, temp<"r">>>>>,
    product_overflow<op::umul_overflow, UMULL, w32, emit<TSTri<w64>, temp<"r">, lit<-0x100000000>>>,
    product_overflow<op::smul_overflow, MUL<w64>, w64,
                     emit<CMPrs<w64>, emit<SMULH, rn<w64>, rm<w64>>, emit<by_asr<w64>, temp<"r">, lit<63>>>>,
    product_overflow<op::umul_overflow, MUL<w64>, w64, emit<CMPri<w64>, emit<UMULH, rn<w64>, rm<w64>>, lit<0>>>>;
// clang-format on

} // namespace ctisel::inline v1::aarch64
