// Which way the plan takes, what it says of a hole, and what it keeps.
#include "legalize/campaigns.hpp"
#include "legalize/small_machines.hpp"

#include <ctisel/inspect.hpp>
#include <string>

namespace plan_test {
namespace {

using namespace ctisel::dsl;
using namespace small_machines::wordwise;
using ctisel::objective, ctisel::operation_id, ctisel::type_id;
using expand::x, expand::y;

struct multiplier : feature<> {};
struct counter : feature<> {};

// clang-format off
struct MUL : instruction<pattern<set<d, op::mul<a, b>>>, cycles<3>, bytes<2>, needs<multiplier>> {};
struct DIV : instruction<pattern<set<d, op::udiv<a, b>>>, cycles<300>, bytes<2>> {};
struct NEG : instruction<pattern<set<d, op::neg<a>>>, cycles<3>, bytes<3>> {};
struct ADD_QUICKLY : instruction<pattern<set<d, op::add<a, b>>>, bytes<1>, needs<counter>> {};
struct or_by_xor : expansion<op::bit_or<x, y>, op::bit_xor<op::bit_xor<x, y>, op::bit_and<x, y>>> {};
// clang-format on

using few_expansions = group<expansions::arithmetic, expansions::multiplication,
                             expansions::division, expansions::shifts>;

struct planned
    : target<edition<2>, extends<rules_only>, MUL, DIV, NEG, ADD_QUICKLY, few_expansions> {};
struct customised : target<edition<2>, extends<planned>, removes<expansions::or_by_and>, or_by_xor,
                           renames_routine<"__mulhi3", "multiply">, disables<multiplier>> {};
static_assert(ctisel::verify_semantics<customised>());

template <class Target>
std::string entry(std::string_view name, const ctisel::legalize_options& options = {}) {
    const std::string plan = "\n" + ctisel::print_plan<Target>(options);
    const std::size_t start = plan.find("\n" + std::string(name) + ": ");
    if (start == std::string::npos) return "none";
    const std::size_t first = start + name.size() + 3;
    return plan.substr(first, plan.find('\n', first) - first);
}

constexpr ctisel::feature_set with_multiplier = ctisel::features_of<planned, multiplier>;

TEST_CASE("each set of features that decides anything has its own plan") {
    CHECK(ctisel::detail::legalizing::planning<planned>::deciding == with_multiplier);
    CHECK(entry<planned>("mul:i16") == "mul_by_call of __mulhi3, 68 cycles");
    CHECK(entry<planned>("mul:i16", {.features = with_multiplier}) == "kept, 3 cycles");
    CHECK(ctisel::print_plan<customised>({.features = with_multiplier}) ==
          "the target rules out this set of features\n");
}

TEST_CASE("the costs of the objective choose the way") {
    CHECK(entry<planned>("udiv:i16 by a constant", {.features = with_multiplier})
              .starts_with("udiv_by_reciprocal"));
    CHECK(entry<planned>("udiv:i16 by a constant", {objective::size, with_multiplier}) == "none");
    // A rule gives way to an expansion at under half its cost, and never to a call.
    CHECK(entry<planned>("neg:i16") == "neg_by_sub, 1 cycle");
    CHECK(entry<planned>("neg:i16", {objective::size}) == "kept, 3 bytes");
    CHECK(entry<planned>("udiv:i16") == "kept, 300 cycles");
}

TEST_CASE("a target can replace an expansion and rename a routine") {
    CHECK(entry<planned>("bit_or:i16") == "or_by_and, 3 cycles");
    CHECK(entry<customised>("bit_or:i16") == "or_by_xor, 3 cycles");
    CHECK(entry<customised>("mul:i16").starts_with("mul_by_call of multiply"));
    CHECK(ctisel::library_routines<customised>[0].name == "multiply");
    CHECK(ctisel::library_routines<customised>[0].operation == operation_id::mul);
}

TEST_CASE("an entry is explained down to the rules, with the ways that lost") {
    CHECK(ctisel::explain_plan<planned>({operation_id::neg, type_id::i16}) ==
          "neg:i16: neg_by_sub, 1 cycle\n"
          "  sub:i16: kept, 1 cycle\n"
          "not neg_by_not, which costs 2 cycles\n"
          "not neg_by_widening, which needs neg:i32\n");
    CHECK(ctisel::explain_plan<planned>({operation_id::udiv, type_id::i16})
              .find("not udiv_by_call of __udivhi3, which never replaces a rule\n") !=
          std::string::npos);
    CHECK(ctisel::explain_plan<planned>({operation_id::fadd, type_id::f32}) ==
          "fadd:f32: no way\n");
    CHECK(ctisel::explain_plan<planned>({operation_id::unknown, type_id::i16})
              .starts_with("the plan has only"));
}

struct holed : target<extends<rules_only>, removes<CALL, SAR>, MUL, few_expansions,
                      legal<types<i16>, operations<op::mul, op::sdiv, op::popcount, op::rotl>>,
                      legal<takes<i16>, types<i32>, operations<op::atomic_add>>> {};

TEST_CASE("a hole says what would fill it") {
    std::string said;
    for (const ctisel::finding& each : ctisel::findings<holed>) {
        const std::string sentence(explain(each).view());
        const std::size_t start = sentence.find("): ") + 3;
        said += sentence.substr(start, sentence.find(';') - start) + "\n";
    }
    CHECK(said == "mul:i16 without multiplier needs a call, or a rule of its own\n"
                  "sdiv:i16 needs a call, or a rule of its own\n"
                  "popcount:i16 needs a rule of its own\n"
                  "rotl:i16 needs lshr:i16, or a rule of its own\n"
                  "atomic_add:i32 needs a register class for i32\n");
}

template <template <class...> class Compare>
struct COMPARE : instruction<name<"COMPARE">, pattern<set<out<"d", BOOL>, Compare<a, b>>>> {};
using every_comparison = operations<op::eq, op::ne, op::slt, op::sle, op::sgt, op::sge, op::ult,
                                    op::ule, op::ugt, op::uge>;
using for_comparisons =
    group<expansions::comparisons, expansions::add_by_neg, expansions::neg_by_sub,
          expansions::or_by_and, expansions::xor_by_or, expansions::not_by_xor,
          expansions::not_of_truth_value, expansions::xor_of_truth_values>;
template <template <class...> class Compare>
struct with_only : target<name<"with_only">, LI, SUB, AND, COMPARE<Compare>, truth_constant,
                          truth_as_number, for_comparisons, legal<every_comparison, types<i16>>> {};

template <template <class...> class... Compare>
constexpr bool each_gives_all = (ctisel::verify<with_only<Compare>>() && ...);
// The other four are the mirrors of some of these.
static_assert(each_gives_all<op::eq, op::ne, op::slt, op::sle, op::ugt, op::uge>);

struct rotator : target<edition<2>, extends<machine>,
                        restricted_to<operations<op::rotl, op::ret>, types<i32>>> {};

TEST_CASE("a restricted target keeps only what its expansions reach") {
    using ctisel::detail::legalizing::tables_of;
    CHECK(ctisel::library_routines<rotator>.empty());
    CHECK(tables_of<rotator>::programs.size() * 4 < tables_of<machine>::programs.size());
    CHECK(ctisel::tables<rotator>.instructions.size() <
          ctisel::tables<machine>.instructions.size() - 8);

    harness::graph ir;
    ir.make<op::ret>(ir.make<op::rotl>(ir.argument<i32>(0), ir.argument<i32>(1)));
    const harness::interpreted_target& target = harness::interpreted<rotator>;
    const harness::code code =
        target.compile(ir, ctisel::signature<i32(i32, i32)>, objective::speed);
    constexpr type_id word = type_id::i16;
    const ctisel::environment world{
        .arguments = {{word, 0x5678}, {word, 0x1234}, {word, 20}, {word, 0}},
        .result_types = {word, word}};
    CHECK(target.run(code, world).returned == std::vector<std::uint64_t>{0x2345, 0x6781});
}

} // namespace
} // namespace plan_test
