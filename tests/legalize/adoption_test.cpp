// Expansions that a target adopts as rules. Plain `select` takes them, with no pass.
#include "harness/catch.hpp"

#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>
#include <ctisel/expansions.hpp>
#include <ctisel/semantics.hpp>
#include <string>

namespace adoption_test {
namespace {

using namespace ctisel::dsl;
using namespace expansions;
using ctisel::tag;

// clang-format off
using names = registers<"r0", "r1", "r2", "r3">;
struct R    : register_class<holds<i32>, names> {};
struct BOOL : register_class<holds<zero_extended<i1>>, names> {};
struct PAIR : register_class<holds<i64>, pairs_of<R>> {};
struct quick_not : feature<> {};

using d = out<"d", R>;
using a = in<"a", R>;
using b = in<"b", R>;
using truth = in<"truth", BOOL>;
using count = imm<"k", range<0, 31>>;

template <ctisel::fixed_string Text, class Value, class... More>
using gives = instruction<assembly<Text>, pattern<set<d, Value>>, More...>;

struct LI   : gives<"li $d, $k",       imm<"k", i32>> {};
struct ADD  : gives<"add $d, $a, $b",  add<a, b>> {};
struct SUB  : gives<"sub $d, $a, $b",  sub<a, b>> {};
struct OR   : gives<"or $d, $a, $b",   bit_or<a, b>> {};
struct NOT  : gives<"not $d, $a",      bit_not<a>, needs<quick_not>> {};
struct SHL  : gives<"shl $d, $a, $k",  shl<a, count>> {};
struct SHR  : gives<"shr $d, $a, $k",  lshr<a, count>> {};
struct SLTU : instruction<assembly<"sltu $d, $a, $b">, pattern<set<out<"d", BOOL>, ult<a, b>>>> {};
struct truth_as_number : rule<zext<i32, truth>, yield<R, truth>> {};

struct base : target<edition<2>, LI, ADD, SUB, OR, NOT, SHL, SHR, SLTU, truth_as_number, PAIR> {};

struct machine : target<edition<2>, extends<base>,
    adopts<types<i64>, add_by_halves, sub_by_halves, neg_by_sub>,
    adopts<types<i64>, range<1, 31>, shl_by_constant_halves>,
    adopts<types<i32>, lacks<quick_not>, neg_by_sub>, adopts<types<i32>, needs<quick_not>, neg_by_not, priority<1>>,
    legal<types<i32, i64>, operations<add, sub, neg>>> {};

struct heir       : target<extends<machine>> {};
struct poorer     : target<extends<machine>, removes<sub_by_halves>, waive<"uncovered">> {};
struct restricted : target<extends<base>, adopts<types<i64>, add_by_halves, sub_by_halves>,
                           restricted_to<operations<add>, types<i64>>> {};

struct off_by_one : expansion<neg<x>, sub<one, x>> {};
struct wrong      : target<extends<base>, adopts<types<i32>, off_by_one>> {};

template <class... Members> struct trying : target<extends<base>, Members...> {};
template <class... Members> constexpr ctisel::finding mistake = ctisel::findings<trying<Members...>>[0];
// clang-format on

static_assert(ctisel::verify<machine>() && ctisel::verify_semantics<machine>());

static_assert(mistake<adopts<types<i64>, and_by_halves>>.details[0] ==
              "no rule selects bit_and:i32");
static_assert(mistake<adopts<types<i64>, shl_by_constant_halves>>.details[0] ==
              "its constant needs a range");
static_assert(mistake<adopts<types<i64>, range<1, 63>, shl_by_constant_halves>>.details[0] ==
              "it is not the same throughout its range");
static_assert(mistake<adopts<types<f32>, neg_by_sub>>.details[0] ==
              "it serves none of those types");
static_assert(mistake<adopts<types<i32>, neg_by_sub, sub_by_neg>>.details[0] ==
              "adoptions lead back to it");
static_assert(mistake<adopts<types<i32>, neg_by_not>>.tag == tag::cannot_adopt);

template <class Target, class Type, template <class...> class Operation>
std::string selected_for(auto make_second, ctisel::feature_set features = {}) {
    ctisel::dag<> ir;
    const auto first = ir.argument<Type>(0);
    if constexpr (std::is_null_pointer_v<decltype(make_second)>) {
        ir.keep(ir.make<Operation>(first));
    } else {
        ir.keep(ir.make<Operation>(first, make_second(ir)));
    }
    ctisel::instruction_list<> code;
    if (!ctisel::select<Target>(ir, code, {.features = features})) return "refused";
    const std::string text(ctisel::assembly_of<Target, 1024>(code).view());
    return text.substr(text.find('\n', text.rfind("argument")) + 1);
}

const auto second_pair = [](ctisel::dag<>& ir) { return ir.argument<i64>(1); };
const auto number = [](int value) {
    return [=](ctisel::dag<>& ir) { return ir.constant<i64>(value); };
};

TEST_CASE("an adopted expansion is selected as one rule") {
    CHECK(selected_for<machine, i64, sub>(second_pair) ==
          "sub %4, %1, %3\nsltu %5, %0, %2\nsub %6, %4, %5\nsub %7, %0, %2\n");
}

TEST_CASE("an adoption uses the others, and shares their constants") {
    CHECK(selected_for<machine, i64, neg>(nullptr) ==
          "li %2, 0\nsub %3, %2, %1\nsltu %4, %2, %0\nsub %5, %3, %4\nsub %6, %2, %0\n");
}

TEST_CASE("a range makes the second operand an immediate") {
    CHECK(selected_for<machine, i64, shl>(number(5)) ==
          "shl %2, %1, 5\nshr %3, %0, 27\nor %4, %2, %3\nshl %5, %0, 5\n");
    CHECK(selected_for<machine, i64, shl>(number(32)) == "refused");
}

TEST_CASE("an adoption uses only the rules that its features allow") {
    CHECK(selected_for<machine, i32, neg>(nullptr).starts_with("li "));
    CHECK(selected_for<machine, i32, neg>(nullptr, ctisel::features_of<machine, quick_not>)
              .starts_with("not "));
}

TEST_CASE("adopted rules are inherited, removed and restricted like any others") {
    const std::string difference = selected_for<machine, i64, sub>(second_pair);
    CHECK(selected_for<heir, i64, sub>(second_pair) == difference);
    CHECK(selected_for<poorer, i64, sub>(second_pair) == "refused");
    CHECK(selected_for<restricted, i64, sub>(second_pair) == "refused");
    CHECK(selected_for<restricted, i64, add>(second_pair) ==
          selected_for<machine, i64, add>(second_pair));
}

TEST_CASE("a wrong expansion makes a rule that fails its test") {
    std::string failed;
    ctisel::test_rules<wrong>({}, [&](const ctisel::rule_test& each) {
        if (each.failed()) failed += each.rule.view();
    });
    CHECK(failed == "off_by_one:i32");
}

} // namespace
} // namespace adoption_test
