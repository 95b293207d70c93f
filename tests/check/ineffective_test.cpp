// Words in places where they have no effect.
#include "harness/catch.hpp"
#include "small_core.hpp"

#include <ctisel/convention.hpp>
#include <ctisel/dsl/sched.hpp>
#include <string>

namespace ineffective_test {
namespace {

/// The words that are blamed in one declaration, each with its place.
template <class Target>
std::string blamed_in(std::string_view subject) {
    std::string all;
    for (const ctisel::finding& each : ctisel::findings<Target>) {
        if (each.subject != subject || each.tag != ctisel::tag::ineffective_attribute) continue;
        all += (all.empty() ? "" : "; ") + std::string(each.details[0].view()) + " in " +
               std::string(each.details[1].view());
    }
    return all;
}

// clang-format off
using wired = hardwired<"r0", 0>;
struct never { constexpr int operator()(const auto& /*captures*/) const { return 0; } };

struct BARE : instruction<no_effects, priority<1>, folds_volatile, where<lit<1>>, when<never>> {};
struct LAYERED : instruction<no_effects, wired, stack_word<4>, sched::latency<2>, sched::no_timing> {};
struct FLAGGED : instruction<operands<ra>, may_load<>, no_effects, commutative, variadic> {};
struct OPERANDS : instruction<no_effects, operands<in<"a", GPR, wired>, imm<"k", i8, i32, where<op::eq<self, lit<1, i8>>>>>> {};
struct MENTIONS : instruction<operands<rd, ra>, pattern<set<out<"rd", GPR, tied_to<"ra">>, op::neg<ra>>>, folds_volatile> {};
struct IDLE : instruction<meaning<op::add<ra, rb>>, waive<"uncovered", "field-gap", "shadowed-rule">> {};
struct EXCUSED : instruction<no_effects, priority<1>, waive<"ineffective-attribute">> {};

struct mode : nonterminal<holds<zero_extended<i32>>, commutative, may_load<>> {};
struct direct : form<mode, pattern<ra>, terminator, may_trap, encoding<unit<8, field<7, 0, lit<0>>>>> {};

using small_k = imm<"k", range<0, 9>>;
struct unread : rule<op::bit_not<ra>, emit<direct, ra>, emit<ADD, ra, ra, into<"t">>, compute<"c", never>> {};
struct guarded_late : rule<op::sub<in<"ra", GPR, fixed<"r1">>, imm<"k">>, emit<ADD, ra, emit<LI, small_k>>> {};
struct repeating : rule<op::mul<ra, small_k>, emit<LI, small_k, into<"t">>, emit<ADD, ra, temp<"t">>> {};

struct SECOND : register_class<holds<i32, i32>, registers<"r1">, numbered<5>, reserved<"r1">, reserved<"r2">, default_class, waive<"field-gap">> {};
struct PAIR : register_class<holds<i64>, parts_of<GPR>, pairs_of<GPR>> {};
struct carry : flag<wired> {};
struct extra : feature<waive<"missing-feature">> {};
struct odd : value_type<24, type_kind::opaque, wired> {};
template <class...> struct lone : operation<results<odd>, takes<i32>, commutative, memory_width<8>, widens, narrows> {};
struct CARRY : instruction<no_effects, clobbers<carry>> {};

struct members : target<SECOND, PAIR, LI, ADD, BARE, LAYERED, FLAGGED, OPERANDS, MENTIONS, IDLE, EXCUSED, CARRY, direct, unread,
                        guarded_late, repeating, extra, waive<"uncovered">, legal<operations<lone>, takes<i32>, results<odd>>> {};
struct strict : target<edition<2>, extends<members>> {};

using copying = to_copy<GPR, emit<ADD, arg<0>, arg<1>, reg<"r0">>>;
struct calls : convention<stack_word<4>, stack_word<8>, copying, copying> {};
struct other_calls : convention<> {};
struct base : target<ADD, GPR> {};
struct whole : target<edition<2>, extends<base>, removes<LI, GPR>, calls, other_calls, stack_pointer<"r0">, wired, wired,
                      enables<extra>, disables<extra>, waive<"uncovered", "invalid-tie">,
                      legal<operations<op::add>, takes<i32, i32, i32>, types<f32>>> {};
// clang-format on

} // namespace

TEST_CASE("edition 1 accepts words without an effect") {
    for (const ctisel::finding& each : ctisel::findings<members>)
        CHECK(each.tag != ctisel::tag::ineffective_attribute);
    CHECK(ctisel::every_check_ran<members>);
}

TEST_CASE("an instruction's words must have an effect") {
    CHECK(blamed_in<strict>("BARE") == "priority in instruction; folds_volatile in instruction; "
                                       "where in instruction; when in instruction");
    CHECK(blamed_in<strict>("LAYERED") == "hardwired in instruction; stack_word in instruction; a "
                                          "word of namespace sched in instruction");
    CHECK(blamed_in<strict>("FLAGGED") ==
          "may_load in instruction; commutative in instruction; variadic in instruction");
    CHECK(blamed_in<strict>("OPERANDS") == "hardwired in a; i8 in k; i8 in a lit");
    CHECK(blamed_in<strict>("MENTIONS") == "tied_to in rd; folds_volatile in instruction");
    CHECK(blamed_in<strict>("IDLE") ==
          "add in its meaning; uncovered in its waive; shadowed-rule in its waive");
    CHECK(blamed_in<strict>("direct") == "terminator in form; a part of an encoding in form");
    CHECK(blamed_in<strict>("EXCUSED").empty());
}

TEST_CASE("a rule's words must have an effect") {
    CHECK(blamed_in<strict>("unread") == "direct in rule; t in into; c in compute");
    CHECK(blamed_in<strict>("guarded_late") == "fixed in ra; a guard in k");
    CHECK(blamed_in<strict>("repeating").empty());
}

TEST_CASE("the words of classes, operations and the like must have an effect") {
    CHECK(blamed_in<strict>("SECOND") ==
          "i32 in holds; numbered in register_class; reserved in register_class; default_class in "
          "register_class; field-gap in its waive");
    CHECK(blamed_in<strict>("GPR").empty());
    CHECK(blamed_in<strict>("PAIR") == "parts_of in register_class");
    CHECK(blamed_in<strict>("mode") == "zero_extended in nonterminal; commutative in nonterminal");
    CHECK(blamed_in<strict>("lone") ==
          "commutative in operation; memory_width in operation; narrows in operation");
    CHECK(blamed_in<strict>("carry") == "hardwired in flag");
    CHECK(blamed_in<strict>("extra") == "missing-feature in its waive");
    CHECK(blamed_in<strict>("odd") == "hardwired in value_type");
}

TEST_CASE("the words of a target and of its convention must have an effect") {
    CHECK(blamed_in<whole>("whole") ==
          "stack_pointer in target; r0 in hardwired; invalid-tie in its waive; takes in legal; f32 "
          "in legal; other_calls in target; extra in enables; LI in removes; GPR in removes");
    CHECK(blamed_in<whole>("calls") == "stack_word in convention; to_copy in convention");
}

} // namespace ineffective_test
