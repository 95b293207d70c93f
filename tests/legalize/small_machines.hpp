// An 8-bit and a 16-bit machine that get nearly everything from the library of expansions.
#pragma once

#include <ctisel/legalize.hpp>
#include <ctisel/targets/shared.hpp>

namespace small_machines {

using namespace ctisel::dsl;

using to = label<"to">;

template <class Pointer>
using promises =
    group<every_integer_operation<Pointer>,
          legal<types<i8, i16, i32, i64>, operations<op::jump_table>>,
          legal<types<Pointer>,
                operations<op::symbol, op::frame_slot, op::call, op::tail_call, op::jump,
                           op::branch, op::ret, op::trap, op::label_address, op::indirect_jump>>>;

// clang-format off

struct JMP  : instruction<pattern<op::jump<to>>> {};
struct RET  : instruction<operands<variable_operands>, pattern<op::ret<>>> {};
struct TRAP : instruction<pattern<op::trap<>>> {};

/// It shifts by one bit only, multiplies bytes, and keeps a pointer in any two registers.
namespace bytewise {

using names = registers<"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7">;
struct R    : register_class<holds<i8>, names> {};
struct BOOL : register_class<holds<zero_extended<i1>>, names> {};
struct PAIR : register_class<holds<i16>, pairs_of<R>> {};

using d = out<"d", R>;
using a = in<"a", R>;
using b = in<"b", R>;
using c = in<"c", R>;
using p = in<"p", PAIR>;
using truth = in<"truth", BOOL>;
using address = expand::from_halves<i16, a, b>;
using callee = symbol<"callee", i16>;
using wide = imm<"wide", i16>;

template <class Value> using gives = instruction<pattern<set<d, Value>>, bytes<2>>;

struct LDI  : gives<imm<"k", i8>> {};
struct ADD  : gives<op::add<a, b>> {};
struct SUB  : gives<op::sub<a, b>> {};
struct AND  : gives<op::bit_and<a, b>> {};
struct OR   : gives<op::bit_or<a, b>> {};
struct XOR  : gives<op::bit_xor<a, b>> {};
struct LSR  : gives<op::lshr<a, lit<1>>> {};
struct MUL  : gives<op::mul<a, b>> {};
struct MULH : gives<op::umul_high<a, b>> {};
struct SLTU : instruction<pattern<set<out<"d", BOOL>, op::ult<a, b>>>, bytes<2>> {};
struct LD   : instruction<meaning<set<d, op::load<i8, address>>>, bytes<2>> {};
struct ST   : instruction<meaning<op::store<address, c>>, bytes<2>> {};
struct BNZ  : instruction<pattern<op::branch<truth, to>>> {};
struct CALL : instruction<operands<callee, variable_operands>, pattern<op::call<callee>>> {};
struct SWITCH : instruction<operands<a, variable_operands>, pattern<op::jump_table<a>>> {};

template <ctisel::fixed_string Name, template <class...> class Transfer>
struct THROUGH : instruction<name<Name>, operands<a, b, variable_operands>, meaning<Transfer<address>>> {};
template <class Instruction, template <class...> class Transfer>
struct transfer : rule<Transfer<p>, emit<Instruction, low<p>, high<p>>> {};
template <ctisel::fixed_string Name, template <class...> class Transfer>
using through_pair = group<THROUGH<Name, Transfer>, transfer<THROUGH<Name, Transfer>, Transfer>>;

/// One instruction for each half of an address.
template <ctisel::fixed_string Name, class Source, class Operand>
struct in_halves {
    struct LOW  : instruction<name<Name, "_LOW">,  operands<d, Operand>,
                              meaning<set<d, op::trunc<i8, Source>>>, no_effects> {};
    struct HIGH : instruction<name<Name, "_HIGH">, operands<d, Operand>,
                              meaning<set<d, expand::upper_half<i8, Source>>>, no_effects> {};
    struct both : rule<Source, name<Name>, yield<PAIR, emit<LOW, Operand>, emit<HIGH, Operand>>> {};
    using all = group<LOW, HIGH, both>;
};

struct load_byte       : rule<op::load<i8, p>, emit<LD, low<p>, high<p>>> {};
struct store_byte      : rule<op::store<p, c>, emit<ST, low<p>, high<p>, c>> {};
struct wide_constant   : rule<wide, yield<PAIR, emit<LDI, op::sext8<wide>>, emit<LDI, op::ashr<wide, lit<8>>>>> {};
struct truth_constant  : rule<imm<"bit", i1>, yield<BOOL, emit<LDI, imm<"bit", i1>>>> {};
struct truth_as_number : rule<op::zext<i8, truth>, yield<R, truth>> {};
struct lower : rule<op::trunc<i8, p>, yield<R, low<p>>> {};
struct upper : rule<expand::upper_half<i8, p>, yield<R, high<p>>> {};
struct whole : rule<address, yield<PAIR, a, b>> {};

struct machine : target<edition<2>, integer_expansions, promises<i16>,
    instructions<LDI, ADD, SUB, AND, OR, XOR, LSR, MUL, MULH, SLTU, LD, ST, BNZ, JMP, CALL, SWITCH, RET, TRAP>,
    through_pair<"ICALL", op::call>, through_pair<"ITAIL", op::tail_call>, through_pair<"IJMP", op::indirect_jump>,
    in_halves<"SYMBOL", callee, callee>::all, in_halves<"SLOT", slot<"slot", i16>, slot<"slot", i16>>::all,
    in_halves<"LABEL", op::label_address<i16, to>, to>::all,
    rules<load_byte, store_byte, wide_constant, truth_constant, truth_as_number, lower, upper, whole>> {};

} // namespace bytewise

/// It compares into flags, has only signed comparisons and shifts, cannot multiply, and has no floats.
namespace wordwise {

using names = registers<"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7">;
struct R    : register_class<holds<i16>, names> {};
struct BOOL : register_class<holds<zero_extended<i1>>, names> {};
struct LESS : flag<> {};
struct ZERO : flag<> {};
struct condition : nonterminal<holds<i1>> {};

using d = out<"d", R>;
using a = in<"a", R>;
using b = in<"b", R>;
using truth = in<"truth", BOOL>;
using flags = in<"flags", condition>;

template <class Value> using gives = instruction<pattern<set<d, Value>>, bytes<2>>;
template <template <class...> class Transfer>
using through_register = instruction<operands<a, variable_operands>, pattern<Transfer<a>>>;

struct LI   : gives<imm<"k", i16>> {};
struct LA   : gives<symbol<"s", i16>> {};
struct LEA  : gives<slot<"s", i16>> {};
struct LLA  : gives<op::label_address<to>> {};
struct ADD  : gives<op::add<a, b>> {};
struct SUB  : gives<op::sub<a, b>> {};
struct AND  : gives<op::bit_and<a, b>> {};
struct XOR  : gives<op::bit_xor<a, b>> {};
struct SHL  : gives<op::shl<a, b>> {};
struct SAR  : gives<op::ashr<a, b>> {};
struct LW   : gives<op::load<a>> {};
struct LB   : gives<op::sload8<a>> {};
struct SW   : instruction<pattern<op::store<a, b>>> {};
struct SB   : instruction<pattern<op::store8<a, b>>> {};
struct CMP  : instruction<meaning<set<LESS, op::slt<a, b>>, set<ZERO, op::eq<a, b>>>, no_effects> {};
struct TEST : instruction<meaning<set<ZERO, op::bit_not<truth>>>, clobbers<LESS>, no_effects> {};
struct SET  : instruction<pattern<set<out<"d", BOOL>, flags>>> {};
struct JCC  : instruction<pattern<op::branch<flags, to>>> {};
struct CALL   : through_register<op::call> {};
struct TAIL   : through_register<op::tail_call> {};
struct IJMP   : through_register<op::indirect_jump> {};
struct SWITCH : through_register<op::jump_table> {};

struct if_less    : form<condition, meaning<LESS>> {};
struct if_unequal : form<condition, meaning<op::bit_not<ZERO>>> {};

struct less            : rule<op::slt<a, b>, emit<CMP, a, b>, emit<if_less>> {};
struct unequal         : rule<op::ne<a, b>, emit<CMP, a, b>, emit<if_unequal>> {};
struct tested          : rule<truth, emit<TEST, truth>, emit<if_unequal>> {};
struct truth_constant  : rule<imm<"bit", i1>, yield<BOOL, emit<LI, imm<"bit", i1>>>> {};
struct truth_as_number : rule<op::zext<i16, truth>, yield<R, truth>> {};

struct rules_only : target<edition<2>, forms<if_less, if_unequal>,
    instructions<LI, LA, LEA, LLA, ADD, SUB, AND, XOR, SHL, SAR, LW, LB, SW, SB, CMP, TEST, SET, JCC, JMP,
                 CALL, TAIL, IJMP, SWITCH, RET, TRAP>,
    rules<less, unequal, tested, truth_constant, truth_as_number>> {};

struct machine : target<edition<2>, extends<rules_only>, standard_expansions, promises<i16>,
    ctisel::shared::float_coverage<i16, f32, f64>, ctisel::shared::precision_coverage,
    legal<types<i8, i16, f32, f64>,
          operations<op::sint_to_float, op::uint_to_float, op::float_to_sint, op::float_to_uint>>> {};

} // namespace wordwise

// clang-format on

} // namespace small_machines
