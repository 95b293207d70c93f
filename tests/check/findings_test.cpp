// Findings as values, their sentences, and the names in them.
#include "check/said.hpp"
#include "harness/catch.hpp"

#include <ctisel/ctisel.hpp>
#include <iterator>
#include <sstream>
#include <utility>

namespace findings_test {
namespace {

using namespace ctisel::dsl;

// clang-format off
struct GPR : register_class<holds<i32>, registers<"a0", "a1">> {};
using rd = out<"rd", GPR>;
using rs = in<"rs", GPR>;
using rt = in<"rt", GPR>;

namespace inner { struct X : instruction<pattern<set<rd, op::neg<rs>>>> {}; }
template <class Type, unsigned Number, fixed_string Suffix> struct Y : instruction<no_effects> {};
struct named : target<inner::X, Y<i32, 4, "w">> {};

struct ST_INC : instruction<operands<rd, rs, rt>, has_side_effects<>> {};
struct store_and_advance : rule<op::store_post_increment<rs, rt>, emit<ST_INC, rs, rt>> {};
struct with_store : target<ST_INC, store_and_advance> {};

struct LD64 : instruction<pseudo, in_order<set<out<"lo", GPR, early_clobber>, op::load<rs>>,
                                           set<out<"hi", GPR>, op::load<op::add<rs, lit<4>>>>>> {};
struct with_pair : target<LD64> {};

struct FIRST : instruction<early_clobber> {};
struct SECOND : instruction<waive<"nothing">> {};
struct misspelt : target<FIRST, SECOND> {};

struct from_zero : rule<op::sub<lit<0>, rs>, emit<inner::X, rs>> {};
struct repeating : target<inner::X, from_zero, from_zero> {};

struct GUARDED : instruction<no_effects, operands<imm<"k", where<rs>>>> {};
struct badly_guarded : target<GUARDED> {};

struct FENCE : instruction<> {};
struct lenient : target<FENCE, waive<"cannot-infer-may-load", "cannot-infer-may-store">> {};

template <std::size_t Number> struct NOP : instruction<name<"NOP", decimal<Number>>> {};
template <std::size_t... Number> auto nops(std::index_sequence<Number...>) -> group<NOP<Number>...>;
struct hopeless : target<decltype(nops(std::make_index_sequence<22>()))> {};
// clang-format on

} // namespace

TEST_CASE("a declaration's name is the same on every compiler") {
    STATIC_REQUIRE(ctisel::info<named, inner::X>.name == "X");
    STATIC_REQUIRE(ctisel::info<named, Y<i32, 4, "w">>.name == R"(Y<i32,4,"w">)");
}

TEST_CASE("a store without a pattern is inferred from its rule") {
    STATIC_REQUIRE(ctisel::findings<with_store>.empty());
    STATIC_REQUIRE(ctisel::every_check_ran<with_store>);
    STATIC_REQUIRE(ctisel::info<with_store, ST_INC>.may_store);
}

TEST_CASE("an allocator sees the early clobber of a pseudo's first output") {
    STATIC_REQUIRE(ctisel::findings<with_pair>.empty());
    STATIC_REQUIRE(ctisel::info<with_pair, LD64>.operands[0].early_clobber);
    STATIC_REQUIRE(!ctisel::info<with_pair, LD64>.operands[1].early_clobber);
}

TEST_CASE("every malformed declaration is found at once") {
    CHECK(said_of<misspelt>("FIRST") ==
          "misplaced-attribute: early_clobber cannot stand in instruction");
    CHECK(said_of<misspelt>("SECOND") ==
          "unknown-tag: it waives nothing, but no check has that tag");
    CHECK(!ctisel::every_check_ran<misspelt>);
}

TEST_CASE("a guard is checked even where no pattern has it") {
    CHECK(said_of<badly_guarded>("GUARDED") == "misplaced-attribute: rs cannot stand in a guard");
}

TEST_CASE("an adaptor is told which member it lacks") {
    struct empty {};
    struct untyped : ctisel::dag<4> {
        static int type(node /*of*/) { return 0; }
    };
    struct uncounted : ctisel::dag<4> {
        static void node_count() {}
    };
    using ctisel::detail::missing_member;
    CHECK(missing_member<empty>().view() == "a member type named node");
    CHECK(missing_member<untyped>().view() == "type(node) const, giving type_id");
    CHECK(missing_member<uncounted>().view().starts_with("node_count()"));
    CHECK(missing_member<ctisel::dag<4>>().empty());
}

TEST_CASE("a rule is listed once") {
    CHECK(said_of<repeating>("from_zero").starts_with("duplicate-name"));
}

TEST_CASE("a target's waiver covers its own tags and no others") {
    REQUIRE(ctisel::findings<lenient>.size() == 1);
    CHECK(ctisel::findings<lenient>[0].tag == ctisel::tag::cannot_infer_has_side_effects);
}

TEST_CASE("a list that was cut says so") {
    std::ostringstream out;
    CHECK(ctisel::print_findings<hopeless>(out) == 64);
    CHECK(ctisel::findings_are_cut<hopeless>);
    CHECK(out.str().find("more findings") != std::string::npos);
}

TEST_CASE("every tag has a sentence and a remedy") {
    std::uint8_t number = 1;
    for (; const auto row = ctisel::detail::diagnostic_for(ctisel::tag{number}); ++number) {
        INFO(row.slug);
        CHECK(row.sentence.find("; ") != std::string_view::npos);
    }
    CHECK(ctisel::tag{number} > ctisel::tag::recipe_flags);
}

TEST_CASE("a sentence shows the extreme numbers") {
    ctisel::finding gap{ctisel::tag::field_gap, ctisel::detail::text_of<"A">, {"x/a.cpp", 7}, {}};
    CHECK(ctisel::explain(gap.showing(INT64_MIN, INT64_MAX)).view() ==
          "ctisel[field-gap]: A (a.cpp:7): no field covers bit -9223372036854775808 of a unit of "
          "9223372036854775807 bits; add one");
}

} // namespace findings_test
