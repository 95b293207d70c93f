// What becomes of the questions that the quick searches leave open.
#include "harness/catch.hpp"
#include "said.hpp"
#include "small_core.hpp"

#include <sstream>

namespace doubts_test {
namespace {

using ctisel::tag;

template <class Target>
std::string printed() {
    std::ostringstream out;
    ctisel::print_findings<Target>(out);
    return out.str();
}

/// The tag and the subject of each undecided check, with "!" after a real mistake.
template <class Target>
std::string left_open() {
    std::string all;
    for (const ctisel::undecided_check& each : ctisel::undecided_checks<Target>)
        all += std::string(slug(each.tag)) + " " + std::string(each.subject.view()) +
               (each.is_mistake ? "! " : " ");
    return all;
}

// clang-format off
template <class Condition> using loads = pattern<set<rd, imm<"k", where<Condition>>>>;
using constants = legal<operations<op::constant>, types<i32>>;

struct ONES : instruction<loads<op::eq<op::popcount<self>, lit<20>>>> {};
struct EIGHTS : instruction<loads<op::eq<op::ctz<self>, lit<3>>>> {};
struct old_tie : target<ONES, EIGHTS> {};
struct new_tie : target<edition<2>, ONES, EIGHTS> {};

struct FEW : instruction<loads<op::slt<op::popcount<self>, lit<16>>>> {};
struct MANY : instruction<loads<op::sge<op::popcount<self>, lit<16>>>> {};
struct DEAR : instruction<pattern<set<rd, imm<"k">>>, cycles<2>, bytes<8>> {};
struct split : target<edition<2>, FEW, MANY, DEAR, constants> {};

struct NEGATIVE : instruction<loads<op::slt<self, lit<0>>>> {};
struct LOW : instruction<loads<op::ult<self, lit<100000>>>> {};
struct HIGH : instruction<loads<op::sgt<self, lit<100000>>>> {};
struct with_hole : target<NEGATIVE, LOW, HIGH, constants> {};

struct NARROW : instruction<loads<op::eq<self, op::sext16<self>>>> {};
struct WIDER : instruction<loads<op::uge<op::add<self, lit<0x8000>>, lit<0x10000>>>> {};
struct ONE_BIT : instruction<loads<op::sle<op::popcount<self>, lit<1>>>> {};
struct MORE_BITS : instruction<loads<op::bit_and<self, op::sub<self, lit<1>>>>> {};
struct by_width : target<edition<2>, NARROW, WIDER, constants> {};
struct by_bits : target<edition<2>, ONE_BIT, MORE_BITS, constants> {};

/// No square is 2 more than a multiple of 3, but the search cannot show that.
struct NEVER : instruction<loads<op::eq<op::srem<op::mul<self, self>, lit<3>>, lit<2>>>> {};
struct hard : target<edition<2>, LI, NEVER, waive<"shadowed-rule">> {};

struct PLUS : instruction<pattern<set<rd, op::add<ra, rb>>>, waive<"ambiguous-rules">> {};
struct SUM : instruction<pattern<set<rd, op::add<rb, ra>>>> {};
struct excused : target<PLUS, SUM> {};
struct half_excused : target<PLUS, ADD, SUM> {};

template <int Depth> struct sums { using type = op::sub<op::neg<typename sums<Depth - 1>::type>, op::neg<ra>>; };
template <> struct sums<0> { using type = ra; };
struct SUB : instruction<pattern<set<rd, op::sub<ra, rb>>>> {};
struct NEG : instruction<pattern<set<rd, op::neg<ra>>>> {};
struct LONG : instruction<pattern<set<rd, sums<6>::type>>, cycles<30>, bytes<100>> {};
struct many_cuts : target<edition<2>, SUB, NEG, LONG> {};

using odd_range = imm<"k", range<1, 4>>;
struct HALVED : instruction<no_effects, operands<odd_range>, encoding<unit<8, field<7, 0, op::lshr<odd_range, lit<1>>>>>> {};
using tripled = imm<"k", range<0, 40>>;
struct TRIPLED : instruction<no_effects, operands<tripled>, encoding<unit<16, field<15, 8, lit<1>>, field<7, 0, op::mul<tripled, lit<3>>>>>> {};
struct FIXED : instruction<no_effects, encoding<unit<16, field<15, 0, lit<0x100 + 51>>>>> {};
struct APART : instruction<no_effects, encoding<unit<16, field<15, 0, lit<0x100 + 52>>>>> {};
struct encoded : target<HALVED, TRIPLED, FIXED, APART> {};

template <int Depth> struct nested : nonterminal<holds<i32>> {};
template <int Depth> struct twice : form<nested<Depth>, operands<in<"a", nested<Depth - 1>>, in<"b", nested<Depth - 1>>>> {};
struct innermost : form<nested<0>, pattern<ra>> {};
struct USE : instruction<no_effects, operands<rd, in<"a", nested<10>>>> {};
template <int Depth> struct doubled : rule<op::add<in<"a", nested<Depth - 1>>, in<"b", nested<Depth - 1>>>,
                                           emit<twice<Depth>, in<"a", nested<Depth - 1>>, in<"b", nested<Depth - 1>>>> {};
template <int... Depth> using nesting = group<innermost, twice<Depth>..., doubled<Depth>...>;
struct old_forms : target<nesting<1, 2, 3, 4, 5, 6, 7, 8, 9, 10>, USE> {};
struct new_forms : target<edition<2>, extends<old_forms>> {};
// clang-format on

} // namespace

TEST_CASE("a tie that only the solver finds is an error from edition 2 on") {
    CHECK(ctisel::findings<old_tie>.empty());
    CHECK(!ctisel::every_check_ran<old_tie>);
    CHECK(printed<old_tie>().starts_with(
        "edition<2> would refuse this: ctisel[ambiguous-rules]: EIGHTS"));
    CHECK(said_of<new_tie>("EIGHTS") == "ambiguous-rules: it ties with ONES");
    CHECK(ctisel::every_check_ran<new_tie>);
}

TEST_CASE("opposite guards cover every constant, never tie, and shadow a dearer rule") {
    CHECK(ctisel::findings<split>.size() == 1);
    CHECK(said_of<split>("DEAR") == "shadowed-rule: it can never win against FEW and MANY");
    CHECK(ctisel::every_check_ran<split>);
}

TEST_CASE("the idioms for a narrow value and for a power of two are understood") {
    CHECK(printed<by_width>().empty());
    CHECK(printed<by_bits>().empty());
}

TEST_CASE("a gap between guards is shown by a constant that is in it") {
    CHECK(said_of<with_hole>("with_hole") == "uncovered: constant:i32 100000 cannot be selected");
}

TEST_CASE("a search that gives up names its check and its rules, unless that is waived") {
    CHECK(ctisel::findings<hard>.empty());
    CHECK(!ctisel::every_check_ran<hard>);
    CHECK(left_open<hard>() == "ambiguous-rules NEVER ");
    CHECK(printed<hard>().find("the search for ambiguous-rules gave up on it and LI") !=
          std::string::npos);
}

TEST_CASE("a rule that waives its ties does not excuse those of others") {
    CHECK(ctisel::every_check_ran<excused>);
    CHECK(left_open<half_excused>() == "ambiguous-rules SUM! ");
}

TEST_CASE("a pattern with over 64 cuts is still compared with every rule") {
    CHECK(said_of<many_cuts>("LONG").starts_with("shadowed-rule"));
}

TEST_CASE("the solver finds the lost bits and the collisions that sampling misses") {
    CHECK(ctisel::findings<encoded>.empty());
    CHECK(left_open<encoded>() == "operand-not-encoded HALVED! duplicate-encoding FIXED! ");
}

TEST_CASE("forms that the selector has no room for are refused from edition 2 on") {
    CHECK(ctisel::findings<old_forms>.empty());
    REQUIRE(ctisel::findings<new_forms>.size() == 1);
    CHECK(ctisel::findings<new_forms>[0].tag == tag::limit_exceeded);
}

} // namespace doubts_test
