// Integer copies, constants, loads, stores and changes of width.
#pragma once

#include <cstdint>
#include <ctisel/targets/x86_64/addresses.hpp>
#include <ctisel/targets/x86_64/flags.hpp>
#include <type_traits>

namespace ctisel::inline v1::x86_64 {

// clang-format off
template <class W> struct MOVrr : rr_format<"mov", W, "$rd, $a", sized<W, 0x89>, ra<W>, rd<W>, copies<W>> {};
template <class W> struct MOVrm : rm_format<"mov", W, "$rd", sized<W, 0x8B>, rd<W>, computes<W, loaded<W>>> {};
template <class W> struct MOVmr : mr_format<"mov", W, "$a", sized<W, 0x88 + W::wide>, ra<W>, stores<ra<W>>> {};
template <class W, class Imm>
struct MOVmi : mi_format<"mov", W, Imm, "", sized<W, 0xC6 + W::wide>, 0, stores<immediate<W, Imm>>> {};

struct MOV32r0 : instruction<assembly<"xor $rd, $rd">, bytes<2>, computes<w32, lit<0>>, logic_flags<lit<0, i32>>,
    encoding<direct<sized<w32, 0x31>, rd<w32>, rd<w32>>>> {};

struct MOV32ri : instruction<assembly<"mov $rd, $k">, bytes<5>, computes<w32, immediate<w32, id>>,
    encoding<plus_register<0, rd<w32>, 0xB8>, signed_unit<32, immediate<w32, id>>>> {};

struct MOV64ri32 : ri_format<"mov", w64, id, "32", "$rd", sized<w64, 0xC7>, 0, rd<w64>,
    computes<w64, immediate<w64, id>>> {};

struct MOV64ri : instruction<assembly<"movabs $rd, $k">, bytes<10>, computes<w64, imm<"k", i64>>,
    encoding<plus_register<1, rd<w64>, 0xB8>, signed_unit<64, imm<"k", i64>>>> {};

using stack_top = reg<"rsp">;

struct PUSH64r : instruction<assembly<"push $a">, bytes<1>, encoding<plus_register<0, ra<w64>, 0x50>>,
    meaning<op::store<op::sub<stack_top, lit<8, i64>>, ra<w64>>, set<stack_top, op::sub<stack_top, lit<8, i64>>>>> {};

struct POP64r : instruction<assembly<"pop $rd">, bytes<1>, encoding<plus_register<0, rd<w64>, 0x58>>,
    meaning<set<rd<w64>, op::load<i64, stack_top>>, set<stack_top, op::add<stack_top, lit<8, i64>>>>> {};

/// MOVSX and MOVZX from a register. The same opcodes take memory below.
template <fixed_string Name, fixed_string Text, template <class...> class Extend, class W, class From, unsigned... Code>
using extending_move = instruction<name<Name, W::suffix, "rr", From::suffix>, assembly<Text, " $rd, $a">,
    bytes<1 + W::extra + sizeof...(Code)>, meaning<set<rd<W>, Extend<ra<From>>>>,
    encoding<direct<sized<W, Code...>, rd<W>, ra<From>, forces_rex<From, ra<From>>>>>;

template <fixed_string Name, fixed_string Text, template <class...> class Load, class W, class From, unsigned... Code>
using extending_load = instruction<name<Name, W::suffix, "rm", From::suffix>, assembly<Text, " $rd, ", From::memory>,
    bytes<1 + W::extra + sizeof...(Code)>, computes<W, Load<mem>>, encoding<indirect<sized<W, Code...>, rd<W>>>>;

template <class W> struct MOVSXrr8  : extending_move<"MOVSX", "movsx",  op::sext,    W,   w8,  0x0F, 0xBE> {};
template <class W> struct MOVSXrr16 : extending_move<"MOVSX", "movsx",  op::sext,    W,   w16, 0x0F, 0xBF> {};
template <class W> struct MOVSXrm8  : extending_load<"MOVSX", "movsx",  op::sload8,  W,   w8,  0x0F, 0xBE> {};
template <class W> struct MOVSXrm16 : extending_load<"MOVSX", "movsx",  op::sload16, W,   w16, 0x0F, 0xBF> {};
struct MOVSX64rr32                  : extending_move<"MOVSX", "movsxd", op::sext,    w64, w32, 0x63> {};
struct MOVSX64rm32                  : extending_load<"MOVSX", "movsxd", op::sload32, w64, w32, 0x63> {};
struct MOVZX32rr8                   : extending_move<"MOVZX", "movzx",  op::zext,    w32, w8,  0x0F, 0xB6> {};
struct MOVZX32rr16                  : extending_move<"MOVZX", "movzx",  op::zext,    w32, w16, 0x0F, 0xB7> {};
struct MOVZX32rm8                   : extending_load<"MOVZX", "movzx",  op::zload8,  w32, w8,  0x0F, 0xB6> {};
struct MOVZX32rm16                  : extending_load<"MOVZX", "movzx",  op::zload16, w32, w16, 0x0F, 0xB7> {};
// clang-format on

/// Puts any value of the size in a register, and leaves the flags alone.
template <class W, std::int64_t Value>
using constant = emit<std::conditional_t<W::bits == 64, MOV64ri, MOV32ri>, lit<Value>>;

using unsigned_constant = imm<"k", i64, unsigned_bits<32>>;
using zeroed32 = in<"a", GR32Z>;

// clang-format off
struct clear_upper_half : rule<ra<w32>,                    emit<MOVrr<w32>, ra<w32>>> {};
struct zext_for_free    : rule<op::zext<i64, zeroed32>,    yield<GR64, zeroed32>> {};
struct trunc_for_free   : rule<op::trunc<i32, ra<w64>>,    yield<GR32, ra<w64>>> {};
struct sext_doubleword  : rule<op::sext<i64, ra<w32>>,     emit<MOVSX64rr32, ra<w32>>> {};
struct sext_loaded      : rule<op::sext<i64, loaded<w32>>, emit<MOVSX64rm32, mem>> {};
struct sext32_wide      : rule<op::sext32<ra<w64>>,        emit<MOVSX64rr32, ra<w64>>> {};
struct sext32_narrow    : rule<op::sext32<ra<w32>>,        yield<ra<w32>>> {};
struct narrow_load32    : rule<either<op::sload32<i32, mem>, op::zload32<i32, mem>>, emit<MOVrm<w32>, mem>> {};

/// A 32-bit instruction clears the upper half of its register, so it serves for a wider result too.
template <class W, class Source, class... Step> using by_32_bits = rule<Source, widened<W, emit<Step...>>>;

struct wide_zero     : by_32_bits<w64, lit<0, i64>,                           MOV32r0> {};
struct wide_unsigned : by_32_bits<w64, unsigned_constant, MOV32ri, op::sext32<unsigned_constant>> {};
struct wide_zload8   : by_32_bits<w64, op::zload8<i64, mem>,                  MOVZX32rm8, mem> {};
struct wide_zload16  : by_32_bits<w64, op::zload16<i64, mem>,                 MOVZX32rm16, mem> {};
struct wide_zload32  : by_32_bits<w64, op::zload32<i64, mem>,                 MOVrm<w32>, mem> {};
struct keep_low_half : by_32_bits<w64, op::bit_and<ra<w64>, lit<0xFFFFFFFF>>, MOVrr<w32>, ra<w64>> {};

template <class W> struct keep_low_byte   : by_32_bits<W, op::bit_and<ra<W>, lit<0xFF>>,   MOVZX32rr8, ra<W>> {};
template <class W> struct keep_low_word   : by_32_bits<W, op::bit_and<ra<W>, lit<0xFFFF>>, MOVZX32rr16, ra<W>> {};
template <class W> struct sext_byte       : rule<op::sext8<ra<W>>,  emit<MOVSXrr8<W>, ra<W>>> {};
template <class W> struct sext_word       : rule<op::sext16<ra<W>>, emit<MOVSXrr16<W>, ra<W>>> {};
template <class W> struct sext_byte_load  : rule<op::sext8<op::zload8<type_of<W>, mem>>,   emit<MOVSXrm8<W>, mem>> {};
template <class W> struct sext_word_load  : rule<op::sext16<op::zload16<type_of<W>, mem>>, emit<MOVSXrm16<W>, mem>> {};
template <class W> struct store_byte      : rule<op::store8<mem, ra<W>>,  emit<MOVmr<w8>, mem, ra<W>>> {};
template <class W> struct store_word      : rule<op::store16<mem, ra<W>>, emit<MOVmr<w16>, mem, ra<W>>> {};
template <class W> struct store_doubleword : rule<op::store32<mem, ra<W>>, emit<MOVmr<w32>, mem, ra<W>>> {};

/// It stores the low `Part` of a constant, which `Extend` makes an immediate of the size `Imm`.
template <class W, template <class...> class Store, class Part, class Imm, template <class...> class Extend>
using constant_store = rule<Store<mem, any_constant<W>>, emit<MOVmi<Part, Imm>, mem, Extend<any_constant<W>>>>;

template <class W> struct store_constant_byte       : constant_store<W, op::store8,  w8,  ib, op::sext8> {};
template <class W> struct store_constant_word       : constant_store<W, op::store16, w16, iw, op::sext16> {};
template <class W> struct store_constant_doubleword : constant_store<W, op::store32, w32, id, op::sext32> {};
// clang-format on

template <class W>
using advanced = emit<LEA64, emit<at_base_disp, base_register, lit<W::bits / 8>>>;

template <class W, class Load = MOVrm<W>>
struct load_and_advance : rule<op::load_post_increment<type_of<W>, base_register>,
                               yield<emit<Load, emit<at_base, base_register>>, advanced<W>>> {};

template <class W, class Store = MOVmr<W>>
struct store_and_advance : rule<op::store_post_increment<base_register, ra<W>>,
                                emit<Store, emit<at_base, base_register>, ra<W>>, advanced<W>> {};

template <class W>
using moves_at =
    group<MOVrr<W>, MOVrm<W>, MOVmr<W>, MOVmi<W, id>, MOVSXrr8<W>, MOVSXrr16<W>, MOVSXrm8<W>,
          MOVSXrm16<W>, sext_byte<W>, sext_word<W>, sext_byte_load<W>, sext_word_load<W>,
          keep_low_byte<W>, keep_low_word<W>, store_byte<W>, store_word<W>, store_doubleword<W>,
          store_constant_byte<W>, store_constant_word<W>, store_constant_doubleword<W>,
          load_and_advance<W>, store_and_advance<W>>;

// Shorter encodings come first, which settles ties under the speed objective.
using moves = group<MOV32r0, MOV32ri, wide_zero, wide_unsigned, MOV64ri32, MOV64ri, PUSH64r, POP64r,
                    moves_at<w32>, moves_at<w64>, MOVmr<w8>, MOVmr<w16>, MOVmi<w8, ib>,
                    MOVmi<w16, iw>, MOVSX64rr32, MOVSX64rm32, MOVZX32rr8, MOVZX32rr16, MOVZX32rm8,
                    MOVZX32rm16, clear_upper_half, zext_for_free, trunc_for_free, sext_doubleword,
                    sext_loaded, sext32_wide, sext32_narrow, wide_zload8, wide_zload16,
                    wide_zload32, narrow_load32, keep_low_half>;

} // namespace ctisel::inline v1::x86_64
