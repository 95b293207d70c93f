// Tests the library's expansions, and that the checks notice wrong ones. `tools/prove expansions`
// proves the library.
#include "harness/catch.hpp"

#include <ctisel/legalize.hpp>
#include <ctisel/semantics.hpp>
#include <map>
#include <set>
#include <string>

namespace library_test {
namespace {

using namespace ctisel::dsl;
using namespace expand;

using expansions::library;

TEST_CASE("every expansion of the library passes its test at every type") {
    std::set<std::string> names;
    std::size_t claims = 0;
    ctisel::test_rules<library>({.inputs = 1000}, [&](const ctisel::rule_test& each) {
        const std::string name(each.rule.view());
        INFO(name << ": " << describe(each.difference).view());
        CHECK((!each.failed() && each.obstacle == ctisel::obstacle::none));
        names.insert(name.substr(0, name.find(':')));
        ++claims;
    });
    CHECK(names.size() == ctisel::detail::legalizing::expansions_of<library>.size);
    CHECK(claims > 1000);
}

// clang-format off
struct no_carry : expansion<op::add<x, y>,
    from_halves<op::add<lower_half<x>, lower_half<y>>, op::add<upper_half<x>, upper_half<y>>>> {};
struct junk_above : expansion<op::ult<x, y>, op::ult<any_extend<wider_type, x>, any_extend<wider_type, y>>> {};
struct shifts_too_far : expansion<op::rotl<x, y>, op::bit_or<op::masked_shl<x, y>, op::lshr<x, op::sub<width, y>>>> {};
struct loses_trap : expansion<op::trapping_udiv<x, y>, op::udiv<x, y>> {};
struct adds_trap : expansion<op::shl<x, y>, trap_unless<op::ult<y, width>>, op::masked_shl<x, y>> {};
struct loads_more : expansion<op::load<i8, x>, op::trunc<op::load<i32, x>>> {};
struct stores_less : expansion<op::store<x, y>, op::store<x, lower_half<y>>> {};
struct lacks_guard : expansion<op::udiv<x, k>, op::lshr<x, op::ctz<k>>> {};
struct wrong_flag : expansion<op::uadd_overflow<x, y>, op::add<x, y>, op::ule<op::add<x, y>, x>> {};
struct wrong_repetition : expansion<op::ashr<x, k>, one_at_a_time<op::lshr<x, k>>> {};
struct right_below_64 : expansion<op::sext32<x>, x> {};
// clang-format on

struct mistaken : target<no_carry, junk_above, shifts_too_far, loses_trap, adds_trap, loads_more,
                         stores_less, lacks_guard, wrong_flag, wrong_repetition, right_below_64> {};

TEST_CASE("the test finds a wrong expansion at just the types where it is wrong") {
    std::map<std::string, std::string> differences;
    ctisel::test_rules<mistaken>({.inputs = 2000}, [&](const ctisel::rule_test& each) {
        const std::string name(each.rule.view());
        differences[name] = each.difference.what.view();
        INFO(name);
        CHECK(each.failed() == (!name.starts_with("right_below_64") || name.ends_with(":i64")));
    });
    CHECK(differences.at("no_carry:i16") == "result");
    CHECK(differences.at("junk_above:i8:i64") == "result");
    CHECK(differences.at("loses_trap:i32") == "trap");
    CHECK(differences.at("adds_trap:i32") == "risk of a trap");
    CHECK(differences.at("loads_more:i8:i8") == "bytes loaded");
    CHECK(differences.at("stores_less:i64:i8") == "bytes stored");
}

TEST_CASE("z3 proves and refutes expansions", "[.][solver]") {
    const ctisel::solver z3;
    const auto count = []<class Target>(const ctisel::solver& with, Target, std::string_view filter,
                                        ctisel::proof_status wanted) {
        int found = 0;
        ctisel::prove_rules<Target>(
            with, [&](const ctisel::rule_proof& each) { found += each.status == wanted; }, filter);
        return found;
    };
    CHECK(count(z3, library(), "add_by_halves", ctisel::proof_status::proved) == 3);
    CHECK(count(z3, library(), "div_by_reciprocal:6 bits", ctisel::proof_status::proved) == 2);
    CHECK(count(z3, mistaken(), "no_carry", ctisel::proof_status::refuted) == 3);
}

/// Each of these has one mistake of form.
template <class Expansion>
std::string mistake_in() {
    const ctisel::finding& found =
        ctisel::detail::legalizing::expansion_model_of<&ctisel::detail::term_of<Expansion>>.problem;
    return std::string(slug(found.tag)) + " " + std::string(found.details[0].view());
}

// clang-format off
struct of_control   : expansion<op::jump<x>, op::trap<>> {};
struct nested       : expansion<op::add<op::neg<x>, y>, op::sub<y, x>> {};
struct repeats      : expansion<op::add<x, x>, op::shl<x, lit<1>>> {};
struct strange_name : expansion<op::neg<x>, op::sub<lit<0>, y>> {};
struct too_few      : expansion<op::neg<x>, op::sub<x>> {};
struct no_result    : expansion<op::sdivrem<x, y>, op::sdiv<x, y>> {};
struct mixed_types  : expansion<op::neg<x>, op::sub<lower_half<x>, x>> {};
struct wrong_result : expansion<op::eq<x, y>, op::bit_xor<x, y>, types<i32>> {};
struct loose_guard  : expansion<op::mul<x, k>, x, where<op::eq<x, k>>> {};
struct never_typed  : expansion<op::neg<x>, op::fneg<x>> {};
struct skips_load   : expansion<op::add<x, k>, op::select<op::eq<k, lit<0>>, x, op::load<lit<0>>>> {};
// clang-format on

TEST_CASE("a malformed expansion is refused for its own mistake") {
    CHECK(mistake_in<of_control>().starts_with("invalid-expansion its source must compute"));
    CHECK(mistake_in<nested>().starts_with("invalid-expansion its source takes values"));
    CHECK(mistake_in<repeats>() == "invalid-expansion its source repeats");
    CHECK(mistake_in<strange_name>() == "result-operand-not-in-source y");
    CHECK(mistake_in<too_few>() == "node-operand-count sub");
    CHECK(mistake_in<no_result>() == "result-count sdivrem");
    CHECK(mistake_in<mixed_types>() == "type-contradiction sub");
    CHECK(mistake_in<wrong_result>() == "type-contradiction eq");
    CHECK(mistake_in<loose_guard>().starts_with("invalid-expansion its where must"));
    CHECK(mistake_in<never_typed>() == "invalid-expansion no type suits both its sides");
    CHECK(mistake_in<skips_load>().starts_with("invalid-expansion a select on a constant"));
}

} // namespace
} // namespace library_test
