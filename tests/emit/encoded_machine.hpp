// A few RISC-V and AArch64 instructions, for the encoder's and the printer's tests.
#pragma once

#include <ctisel/ctisel.hpp>
#include <initializer_list>
#include <vector>

namespace encoded_machine {

using namespace ctisel::dsl;

// clang-format off
struct X : register_class<holds<i32>, registers<"zero", "ra", "a0", "a1">, numbered<0, 1, 10, 11>> {};
struct H : register_class<holds<i16>, parts_of<X>, registers<"h0", "h1", "h10", "h11">> {};
struct shifted : nonterminal<holds<i32>> {};

using rd = out<"rd", X>;
using rs = in<"rs", X>;
using rt = in<"rt", X>;
using k = imm<"k", signed_bits<12>>;
using to = label<"to">;
using callee = symbol<"callee", i32>;
using operand2 = in<"op2", shifted>;
using amount = imm<"amount", range<1, 31>>;

template <class Destination, unsigned Bits>
using distance = checked<op::sub<Destination, here>, signed_bits<Bits>, multiple_of<2>>;

template <unsigned Opcode, class Rd, class Rs, class Value>
using i_type = unit<32, signed_field<31, 20, Value>, field<19, 15, Rs>, field<14, 12, lit<0>>, field<11, 7, Rd>, field<6, 0, lit<Opcode>>>;

template <unsigned Function, class D>
using b_type = unit<32, field<31, 31, slice<D, 12>>, field<30, 25, slice<D, 10, 5>>, field<24, 20, rt>, field<19, 15, rs>,
                    field<14, 12, lit<Function>>, field<11, 8, slice<D, 4, 1>>, field<7, 7, slice<D, 11>>, field<6, 0, lit<0x63>>>;

template <class D>
using j_type = unit<32, field<31, 31, slice<D, 20>>, field<30, 21, slice<D, 10, 1>>, field<20, 20, slice<D, 11>>,
                    field<19, 12, slice<D, 19, 12>>, field<11, 0, lit<0x6f>>>;

struct ADDI : instruction<assembly<"addi $rd, $rs, $k">, pattern<set<rd, op::add<rs, k>>>, encoding<i_type<0x13, rd, rs, k>>> {};

/// Compressed where it can be.
struct LI : instruction<assembly<"li $rd, $k">, pattern<set<rd, k>>,
    encoding<first_fit<unit<16, field<15, 13, lit<2>>, field<12, 12, slice<checked<k, signed_bits<6>>, 5>>,
                            field<11, 7, rd>, field<6, 2, slice<k, 4, 0>>, field<1, 0, lit<1>>>,
                       i_type<0x13, rd, lit<0>, k>>>> {};

struct BEQ : instruction<assembly<"beq $rs, $rt, $to">, pattern<op::branch<op::eq<rs, rt>, to>>,
    encoding<relaxed<b_type<0, distance<to, 13>>,
                     group<b_type<1, lit<8>>, j_type<distance<op::sub<to, lit<4>>, 21>>>>>> {};

using far = op::sub<callee, here>;
struct CALL : instruction<operands<callee, variable_operands>, assembly<"call $callee">, pattern<op::call<callee>>,
    encoding<unit<32, signed_field<31, 12, op::ashr<op::add<far, lit<0x800>>, lit<12>>>, field<11, 0, lit<0x97>>>,
             unit<32, field<31, 20, slice<far, 11, 0>>, field<19, 0, lit<0x80e7>>>>> {};

struct TABLE : instruction<operands<rs, variable_operands>, assembly<"table $rs$(, $*$)">, pattern<op::jump_table<rs>>,
    encoding<unit<8, field<7, 0, rs>>, label_table<unit<8, signed_field<7, 0, op::sub<each_label, next_instruction>>>>>> {};

struct PAD : instruction<assembly<"pad $$1">, no_effects, encoding<unit<8, field<7, 0, lit<0xEE>>>>> {};

struct plain : form<shifted, assembly<"$rt">, pattern<rt>, encoding<piece<"register", rt>, piece<"amount", lit<0>>>> {};
struct lsl : form<shifted, assembly<"$rt, lsl $amount">, pattern<op::shl<rt, amount>>,
    encoding<piece<"register", rt>, piece<"amount", amount>>> {};

struct ORR : instruction<assembly<"orr $rd, $rs, $op2">, pattern<set<rd, op::bit_or<rs, operand2>>>,
    encoding<unit<32, field<31, 21, lit<0x150>>, field<20, 16, piece_of<operand2, "register">>,
                  field<15, 10, piece_of<operand2, "amount">>, field<9, 5, rs>, field<4, 0, rd>>>> {};

struct NEG : instruction<assembly<"neg ${rd:H}">, pattern<set<out<"rd", X, tied_to<"rs">>, op::neg<rs>>>, encoding<unit<8, field<7, 0, rd>>>> {};
struct SUB : instruction<pattern<set<rd, op::sub<rs, rt>>>> {};

/// NEG and TABLE are bare register numbers, to keep the expected bytes plain.
struct machine : target<X, H, ADDI, LI, BEQ, CALL, TABLE, PAD, plain, lsl, ORR, NEG, SUB, waive<"duplicate-encoding">> {};
// clang-format on

using ctisel::operand;
using ctisel::operand_kind;

template <fixed_string Name>
inline constexpr operand physical{operand_kind::physical_register, ctisel::class_id_of<machine, X>,
                                  false, ctisel::unit_of<machine, Name>};

constexpr operand number(std::int64_t value) { return {.value = value}; }
constexpr operand block(std::uint32_t id) { return {.kind = operand_kind::label, .id = id}; }
constexpr operand named(std::uint32_t id, std::int64_t addend = 0) {
    return {.kind = operand_kind::symbol, .id = id, .value = addend};
}
template <class Form>
constexpr operand form_at(std::int64_t position) {
    return {.kind = operand_kind::form, .id = ctisel::form_id_of<machine, Form>, .value = position};
}

struct code : ctisel::basic_instruction_list<ctisel::growing_storage<std::vector>> {
    template <class Instruction>
    code& add(std::initializer_list<operand> given = {}) {
        emit(ctisel::opcode_of<machine, Instruction>, {given.begin(), given.size()});
        return *this;
    }
    code& pad(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) add<PAD>();
        return *this;
    }
    code& place(std::uint32_t id) {
        begin_block(id);
        return *this;
    }
    code& branch(std::uint32_t id) { return add<BEQ>({physical<"a0">, physical<"a1">, block(id)}); }
};

/// A list of the user's own, which says where its second block starts.
struct two_blocks : code {
    std::uint32_t second_start;

    explicit two_blocks(std::uint32_t start) : code(code().branch(1)), second_start(start) {}
    std::array<ctisel::block_start, 2> blocks() const { return {{{0, 0}, {1, second_start}}}; }
};

} // namespace encoded_machine
