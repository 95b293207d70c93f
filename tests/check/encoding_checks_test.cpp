// Fields and collisions, on encodings of fixed and of variable length.
#include "check/said.hpp"
#include "harness/catch.hpp"

#include <ctisel/ctisel.hpp>

namespace encoding_checks_test {
namespace {

using namespace ctisel::dsl;

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7">> {};
struct LOW : register_class<holds<i32>, registers<"r0", "r1", "r2">> {};
struct MID : register_class<holds<i32>, registers<"r2", "r3">> {};
struct TOP : register_class<holds<i32>, registers<"r3", "r4", "r5">> {};
struct small : feature<> {};
struct large : feature<excludes<small>> {};

template <class Class = GPR>
using r = in<"r", Class>;
template <class... Guards>
using k = imm<"k", Guards...>;

template <class Operand, class... Parts>
using taking = group<operands<Operand>, no_effects, encoding<Parts...>>;
template <unsigned Code, class Value>
using coded = unit<8, field<7, 3, lit<Code>>, field<2, 0, Value>>;
template <unsigned Code, class Operand>
using plain = taking<Operand, coded<Code, Operand>>;
template <unsigned Code, unsigned Value>
using constant = group<operands<>, no_effects, encoding<coded<Code, lit<Value>>>>;

struct TOO_HIGH   : instruction<taking<r<>, unit<8, field<8, 3, lit<1>>, field<2, 0, r<>>>>> {};
struct TOO_NARROW : instruction<taking<r<>, unit<8, field<7, 2, lit<4>>, field<1, 0, r<>>>>> {};
struct BIG_CODE   : instruction<plain<32, r<>>> {};
struct OFFSET     : instruction<taking<r<TOP>, coded<3, op::sub<r<TOP>, lit<3>>>>> {};
struct BAD_OFFSET : instruction<taking<r<MID>, coded<4, op::sub<r<MID>, lit<3>>>>> {};
struct SLICED     : instruction<taking<r<>, coded<5, slice<r<>, 1, 0>>>> {};
struct SCALED     : instruction<taking<k<range<-8, 6>, multiple_of<2>>, coded<6, slice<k<>, 3, 1>>>> {};
struct UNALIGNED  : instruction<taking<k<range<-8, 7>>, coded<7, slice<k<>, 3, 1>>>> {};
struct ANY_SIGN   : instruction<taking<k<range<-4, 7>>, coded<8, slice<k<>, 2, 0>>>> {};
struct BOTH_EVEN  : instruction<taking<k<range<-8, 14>, multiple_of<2>>, coded<21, slice<k<>, 3, 1>>>> {};
struct WIDE_EVEN  : instruction<taking<k<range<-8, 16>, multiple_of<2>>, coded<22, slice<k<>, 3, 1>>>> {};
struct TRUNCATED  : instruction<taking<k<signed_bits<4>>, coded<9, slice<k<>, 2, 0>>>> {};
struct STRANGER   : instruction<taking<r<>, coded<10, r<>>, coded<10, k<>>>> {};
struct OPTIONAL   : instruction<taking<k<range<0, 99>>, only_if<op::slt<k<>, lit<8>>, coded<11, k<>>>, unit<8, field<7, 0, k<>>>>> {};
struct SHORTEST   : instruction<taking<k<range<0, 99>>, first_fit<coded<12, k<>>, unit<16, field<15, 0, k<>>>>>> {};

struct FLOATING   : instruction<taking<r<>, coded<13, op::fneg<r<>>>>> {};
struct ODD_SIZE   : instruction<taking<r<>, unit<3, field<2, 0, r<>>>>> {};
struct FAR_FIRST  : instruction<taking<label<"to">, first_fit<coded<14, label<"to">>>>> {};
struct IF_SYMBOL  : instruction<taking<symbol<"s">, only_if<symbol<"s">, coded<15, lit<0>>>>> {};

struct LOW_OP   : instruction<plain<16, r<LOW>>> {};
struct TOP_OP   : instruction<plain<16, r<TOP>>> {};
struct MID_OP   : instruction<plain<16, r<MID>>> {};
struct NONZERO  : instruction<plain<17, k<range<1, 7>>>> {};
struct AT_ZERO  : instruction<constant<17, 0>> {};
struct AT_FIVE  : instruction<constant<17, 5>> {};
struct NICKNAME : instruction<constant<17, 6>, alias_of<NONZERO>> {};
struct PET_NAME : instruction<constant<17, 6>, alias_of<NICKNAME>> {};
struct IF_SMALL : instruction<constant<18, 0>, needs<small>> {};
struct IF_LARGE : instruction<constant<18, 0>, needs<large>> {};
struct ALWAYS   : instruction<constant<18, 0>> {};
struct NEGATIVE : instruction<taking<k<range<-4, -2>>, coded<19, slice<k<>, 2, 0>>>> {};
struct AT_MINUS_3 : instruction<constant<19, 5>> {};
struct AT_MINUS_1 : instruction<constant<19, 7>> {};

struct address : nonterminal<holds<i32>> {};
using m = in<"m", address>;
struct direct : form<address, pattern<r<>>, encoding<piece<"rest", unit<8, field<7, 3, arg<0>>, field<2, 0, r<>>>>>> {};
template <unsigned Digit>
using with_digit = taking<m, coded<20, lit<0>>, piece_of<m, "rest", lit<Digit>>>;
struct DIGIT_1 : instruction<with_digit<1>> {};
struct DIGIT_2 : instruction<with_digit<2>> {};
struct COPIED  : instruction<with_digit<1>> {};

struct faulty : target<small, large, TOO_HIGH, TOO_NARROW, BIG_CODE, OFFSET, BAD_OFFSET, SLICED, SCALED, UNALIGNED, ANY_SIGN, TRUNCATED,
    BOTH_EVEN, WIDE_EVEN, FLOATING, ODD_SIZE, FAR_FIRST, IF_SYMBOL, STRANGER, OPTIONAL, SHORTEST, LOW_OP, TOP_OP, MID_OP, NONZERO, AT_ZERO, AT_FIVE, NICKNAME, PET_NAME, IF_SMALL, IF_LARGE,
    ALWAYS, NEGATIVE, AT_MINUS_3, AT_MINUS_1, direct, DIGIT_1, DIGIT_2, COPIED> {};
// clang-format on

std::string said(std::string_view subject) { return said_of<faulty>(subject); }

} // namespace

TEST_CASE("each value fits its field") {
    CHECK(said("TOO_HIGH") ==
          "invalid-encoding: its encoding has a field outside its unit, or with its low bit first");
    CHECK(said("TOO_NARROW") ==
          "field-overflow: a field of 2 bits cannot hold 7, which comes from r");
    CHECK(said("BIG_CODE") == "field-overflow: a field of 5 bits cannot hold 32");
    CHECK(said("BAD_OFFSET") ==
          "field-overflow: a field of 3 bits cannot hold -1, which comes from r");
    CHECK(said("STRANGER").starts_with("unknown-operand: k"));
    for (const char* name : {"OFFSET", "OPTIONAL", "SHORTEST"}) CHECK(said(name).empty());
}

TEST_CASE("an encoding is made of the right words") {
    const std::string has = "invalid-encoding: its encoding has ";
    CHECK(said("FLOATING") == has + "an operation that it cannot compute: fneg");
    CHECK(said("ODD_SIZE") == has + "a unit that is not 1 to 8 whole bytes");
    CHECK(said("FAR_FIRST").starts_with(has + "a first_fit"));
    CHECK(said("IF_SYMBOL") == has + "a symbol outside a field");
}

TEST_CASE("slices lose no bit that an operand needs") {
    CHECK(said("SLICED") == "operand-not-encoded: its encoding does not tell 0 from 4 in r");
    CHECK(said("UNALIGNED") == "operand-not-encoded: its encoding does not tell 0 from 1 in k");
    CHECK(said("TRUNCATED") == "operand-not-encoded: its encoding does not tell 0 from -8 in k");
    CHECK(said("SCALED").empty());
    CHECK(said("ANY_SIGN").empty());
    CHECK(said("BOTH_EVEN").empty());
    CHECK(said("WIDE_EVEN") == "operand-not-encoded: its encoding does not tell 0 from 16 in k");
}

TEST_CASE("instructions collide only where their operands and features allow the same bytes") {
    const std::string same = "duplicate-encoding: it can have the same bytes as ";
    CHECK(said("MID_OP") == same + "TOP_OP");
    CHECK(said("AT_FIVE") == same + "NONZERO");
    CHECK(said("ALWAYS") == same + "IF_LARGE");
    CHECK(said("AT_MINUS_3") == same + "NEGATIVE");
    CHECK(said("COPIED") == same + "DIGIT_1");
    for (const char* name :
         {"TOP_OP", "AT_ZERO", "NICKNAME", "PET_NAME", "IF_LARGE", "AT_MINUS_1", "DIGIT_2"})
        CHECK(said(name).empty());
}

} // namespace encoding_checks_test
