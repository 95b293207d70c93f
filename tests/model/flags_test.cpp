// Where inferred flags come from. tests/conformance compares the rules themselves with TableGen's.
#include "harness/catch.hpp"

#include <ctisel/ctisel.hpp>

namespace flags_test {

using namespace ctisel::dsl;
using ctisel::flag_origin;
using ctisel::info;

// clang-format off
namespace {

struct GPR : register_class<holds<i32>, registers<"r0", "r1">> {};
struct source : nonterminal<holds<i32>> {};
using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;

template <memory_level Level>
struct at_level {
    template <class...> struct call : intrinsic<Level, name<"call", decimal<static_cast<unsigned>(Level)>>, results<i32>, takes<i32>> {};
    struct CALL : instruction<name<"CALL", decimal<static_cast<unsigned>(Level)>>, pattern<set<d, call<a>>>> {};
};
using PURE = at_level<memory_level::none>::CALL;
using READS = at_level<memory_level::reads>::CALL;
using WRITES = at_level<memory_level::writes>::CALL;
using UPDATES = at_level<memory_level::reads_and_writes_arguments>::CALL;
using ANYTHING = at_level<memory_level::anything>::CALL;

struct in_memory : form<source, pattern<op::load<a>>> {};
struct NEG  : instruction<pattern<set<d, op::neg<in<"s", source>>>>> {};
struct PUT  : instruction<meaning<op::store<a, b>>> {};
struct GET  : instruction<operands<d, a>> {};
struct NOP  : instruction<no_effects> {};
struct WAIT : instruction<may_load<>> {};
struct get_by_load : rule<op::load<a>, emit<GET, a>> {};
struct get_by_count : rule<op::popcount<a>, emit<GET, a>> {};

struct strict : target<PURE, READS, WRITES, UPDATES, ANYTHING, in_memory, NEG, PUT, GET, NOP, WAIT, get_by_load, get_by_count> {};
struct guessing : target<extends<strict>, guess_flags> {};

template <class Instruction>
std::string flags() {
    constexpr auto found = info<guessing, Instruction>;
    return std::string(found.may_load ? "L" : "") + (found.may_store ? "S" : "") + (found.has_side_effects ? "E" : "");
}

} // namespace
// clang-format on

TEST_CASE("an intrinsic's memory level gives the flags") {
    REQUIRE(flags<PURE>().empty());
    REQUIRE(flags<READS>() == "L");
    REQUIRE(flags<WRITES>() == "S");
    REQUIRE(flags<UPDATES>() == "LS");
    REQUIRE(flags<ANYTHING>() == "LSE");
}

TEST_CASE("each instruction records where its flags came from") {
    REQUIRE(flags<NEG>() == "L");
    STATIC_REQUIRE(info<guessing, NEG>.flags_from == flag_origin::pattern);
    REQUIRE(flags<PUT>() == "S");
    STATIC_REQUIRE(info<guessing, PUT>.flags_from == flag_origin::meaning);
    REQUIRE(flags<GET>() == "L");
    STATIC_REQUIRE(info<guessing, GET>.flags_from == flag_origin::rule);
    STATIC_REQUIRE(info<guessing, GET>.flags_source == "get_by_load");
    STATIC_REQUIRE(info<guessing, NOP>.flags_from == flag_origin::declared);
    REQUIRE(flags<WAIT>() == "LE");
    STATIC_REQUIRE(info<guessing, WAIT>.flags_from == flag_origin::guessed);
}

TEST_CASE("without guessing, each unset flag is a finding") {
    constexpr auto found = ctisel::findings<strict>;
    STATIC_REQUIRE(found.size() == 2);
    STATIC_REQUIRE(slug(found[0].tag) == "cannot-infer-has-side-effects");
    STATIC_REQUIRE(slug(found[1].tag) == "cannot-infer-may-store");
    STATIC_REQUIRE(found[1].subject == "WAIT");
    STATIC_REQUIRE(found[1].where.line == info<guessing, WAIT>.where.line);
}

} // namespace flags_test
