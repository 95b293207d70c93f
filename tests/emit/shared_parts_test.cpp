// The compact encoder compiles a part once. These instructions have parts and operands that look
// alike, but must not share their byte-code.
#include "harness/catch.hpp"

#include <array>
#include <ctisel/ctisel.hpp>
#include <ctisel/emit/encode.hpp>
#include <initializer_list>
#include <span>

namespace shared_parts_test {
namespace {

using namespace ctisel::dsl;

struct R : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3">> {};
using a = in<"a", R>;
using b = in<"b", R>;
using tied = out<"d", R, tied_to<"a">>;
using low = imm<"k", range<0, 3>>;
using high = imm<"k", range<4, 7>>;

template <unsigned Opcode, class First, class Second, class... Operands>
using format = instruction<
    operands<Operands...>, no_effects,
    encoding<unit<8, field<7, 0, lit<Opcode>>>, unit<8, field<7, 4, First>, field<3, 0, Second>>>>;

struct AB : format<1, a, b, a, b> {};
struct BA : format<2, a, b, b, a> {};
struct SWAPPED : format<3, b, a, a, b> {};
struct LOW : format<4, a, low, a, low> {};
struct HIGH : format<5, a, high, a, high> {};
struct TIED_FIRST : format<6, a, b, tied, a, b> {};
struct TIED_LAST : format<7, a, b, tied, b, a> {};
struct alike : target<AB, BA, SWAPPED, LOW, HIGH, TIED_FIRST, TIED_LAST> {};

ctisel::operand r(std::uint32_t unit, bool is_output = false) {
    ctisel::operand made{ctisel::operand_kind::physical_register, 0, is_output};
    made.id = unit;
    return made;
}

ctisel::operand k(std::int64_t value) {
    ctisel::operand made{ctisel::operand_kind::immediate};
    made.value = value;
    return made;
}

constexpr int refused = -1;

template <class Instruction>
int second_byte(std::initializer_list<ctisel::operand> given) {
    ctisel::instruction_list<2> code;
    code.emit(ctisel::opcode_of<alike, Instruction>, std::span(given.begin(), given.size()));
    std::array<std::byte, 2> bytes{};
    std::array<std::byte, 64> memory{};
    if (!ctisel::encode<alike>(code, bytes, {}, ctisel::arena(memory))) return refused;
    return std::to_integer<int>(bytes[1]);
}

} // namespace

TEST_CASE("one unit finds its operands wherever each instruction has them") {
    CHECK(second_byte<AB>({r(1), r(2)}) == 0x12);
    CHECK(second_byte<BA>({r(1), r(2)}) == 0x21);
    CHECK(second_byte<SWAPPED>({r(1), r(2)}) == 0x21);
}

TEST_CASE("immediates of one name keep their own guards") {
    CHECK(second_byte<LOW>({r(1), k(3)}) == 0x13);
    CHECK(second_byte<LOW>({r(1), k(4)}) == refused);
    CHECK(second_byte<HIGH>({r(1), k(3)}) == refused);
    CHECK(second_byte<HIGH>({r(1), k(4)}) == 0x14);
}

TEST_CASE("one tied output follows its input to another position") {
    CHECK(second_byte<TIED_FIRST>({r(1, true), r(1), r(2)}) == 0x12);
    CHECK(second_byte<TIED_FIRST>({r(1, true), r(2), r(1)}) == refused);
    CHECK(second_byte<TIED_LAST>({r(1, true), r(2), r(1)}) == 0x12);
    CHECK(second_byte<TIED_LAST>({r(1, true), r(1), r(2)}) == refused);
}

} // namespace shared_parts_test
