#include "harness/catch.hpp"
#include "sched/models.hpp"

#include <array>

namespace model_test {
namespace {

using namespace models;
using namespace ctisel::dsl::sched;
using ctisel::operand;
using ctisel::operand_kind;

namespace resources {

struct Issue : resource<units<4>> {};
struct Memory : resource<units<2>, super<Issue>> {};
struct Store : resource<super<Memory>, buffer<0>> {};
struct P2 : resource<> {};
struct P9 : resource<> {};
struct P10 : resource<units<2>> {};
struct Pair : resource_group<P2, P9> {};
struct Station : resource_group<P2, P9, P10, buffer<32>> {};
struct Alu : resource_kind<> {};
struct Wide : resource<of_kind<Alu>, units<3>> {};
struct Narrow : resource<of_kind<Alu>> {};

struct W10 : sched::write<> {};
struct W9 : sched::write<> {};
struct WStore : sched::write<> {};
struct WSteps : sequence<W9, repeat<3>> {};
struct WAll : sequence<WSteps, W10, repeat<2>> {};
struct ADD : timed<W9> {};
struct MIX : timed<W10> {};
struct ST : timed<WStore> {};
struct LONG : timed<WAll, W9> {};

struct big : processor<issue_width<4>, buffer<64>, Pair, Station, Wide,
                       write_res<W10, uses<P9, Pair, P10>, release_at<1, 2, 4>, latency<5>>,
                       write_res<W9, uses<Alu>, latency<2>>,
                       write_res<WStore, uses<Store>, acquire_at<1>, release_at<3>, micro_ops<2>>> {
};
struct little_model
    : model<Narrow, write_res<W9, uses<Alu>>, write_res<W10, unsupported>, write_res<WStore>> {};
struct little : processor<little_model> {};
struct lesser : processor<little_model> {};
struct chip : target<instructions<ADD, MIX, ST, LONG>, big, little, lesser> {};
static_assert(ctisel::verify<chip>());

constexpr const ctisel::processor_model& cpu = ctisel::processor_of<chip, big>;
static_assert(cpu.issue_width == 4 && cpu.buffer == 64);
static_assert(cpu.reciprocal_throughput(ctisel::timing_of<chip, big, ADD>) == ctisel::ratio{1, 3});
static_assert(cpu.reciprocal_throughput(ctisel::timing_of<chip, big, ST>) == ctisel::ratio{2});
static_assert(ctisel::timing_of<chip, big, MIX>.cycles_on(cpu.find_resource("Station")) == 7);

TEST_CASE("a resource's supers and groups are used with it") {
    CHECK(summary<chip, big, MIX>() == "1; 5; P9:1 P10:4 Pair:3 Station:7");
    CHECK(summary<chip, big, ST>() == "2; 1; Issue:1-3 Memory:1-3 Store:1-3");
}

TEST_CASE("each model resolves a kind to its own units") {
    CHECK(summary<chip, big, ADD>() == "1; 2; Wide:1");
    CHECK(summary<chip, little, ADD>() == "1; 1; Narrow:1");
}

TEST_CASE("sequences add up, and an unsupported part anywhere leaves the whole undescribed") {
    CHECK(summary<chip, big, LONG>() == "9; 22 2; P9:2 P10:8 Pair:6 Station:14 Wide:7");
    CHECK(summary<chip, little, LONG>() == "undescribed");
}

TEST_CASE("resources and writes are listed by name, with numbers compared as numbers") {
    std::string names;
    for (const auto& each : cpu.resources) names.append(each.name).append(" ");
    CHECK(names == "Issue Memory P2 P9 P10 Pair Station Store Wide ");
    CHECK(spaced(cpu.writes) == "W9 W10 WStore");
    const auto& station = cpu.resources[cpu.find_resource("Station")];
    CHECK(station.units == 4);
    CHECK(station.buffer == 32);
    CHECK(station.members.size() == 3);
    CHECK(cpu.resources[cpu.find_resource("Store")].super == cpu.find_resource("Memory"));
}

TEST_CASE("processors are listed, and may share a model") {
    REQUIRE(ctisel::processors<chip>.size() == 3);
    CHECK(ctisel::processors<chip>[2].name == "lesser");
    CHECK(ctisel::processors<chip>[2].model_name == "little_model");
    CHECK(summary<chip, little_model, ADD>() == summary<chip, lesser, ADD>());
}

} // namespace resources

namespace mappings {

template <unsigned Cycles>
struct W : sched::write<latency<Cycles>> {};
struct WOwn : sched::write<> {};
struct WWide : sched::write<> {};
struct WTwice : sequence<WOwn, WOwn> {};
struct RIn : sched::read<> {};
struct RLate : sched::read<advance<2>> {};
struct Shifts : itinerary<> {};
struct vectors : feature<> {};

struct OWN : binary<timing<WOwn, RIn>, Shifts> {};
struct SHL : binary<Shifts> {};
struct WIDE : timed<WWide> {};
struct LD8 : timed<WOwn> {};
struct LD16 : timed<WOwn> {};
struct LDX : timed<WOwn> {};
struct MUL : timed<WOwn> {};
struct MULH : timed<WOwn> {};
struct MARK : binary<no_timing, pseudo> {};
struct VADD : binary<needs<vectors>> {};

struct first : processor<W<3>, W<7>, write_res<WOwn, latency<2>>, alias<RIn, RLate>,
                         itinerary_timing<timing<W<7>>, Shifts>,
                         instruction_timing<timing<W<3>>, matching<"MUL$", "LD(8|16)">, LD8>> {};
struct second : processor<complete, unsupported_features<vectors>, write_res<WOwn>,
                          read_advance<RIn, advance<-1>>,
                          instruction_timing<timing<WTwice>, SHL, sched::copy, MUL>> {};
struct chip : target<instructions<OWN, SHL, WIDE, LD8, LD16, LDX, MUL, MULH, MARK, VADD>,
                     alias<WWide, WTwice>, first, second> {};
static_assert(ctisel::verify<chip>());

TEST_CASE("an override beats an instruction's own timing, which beats its itinerary") {
    CHECK(summary<chip, first, SHL>() == "1; 7;");
    CHECK(summary<chip, first, OWN>() == "1; 2;; 0+2");
    CHECK(summary<chip, first, MUL>() == "1; 3;");
    CHECK(summary<chip, second, MUL>() == "2; 2;");
    CHECK(summary<chip, first, MARK>() == "undescribed");
}

TEST_CASE("name patterns are anchored at the start only") {
    CHECK(summary<chip, first, LD16>() == "1; 3;");
    CHECK(summary<chip, first, LDX>() == "1; 2;");
    CHECK(summary<chip, first, MULH>() == "1; 2;");
}

TEST_CASE("an alias holds for its model, or for all") {
    CHECK(summary<chip, second, OWN>() == "1; 1;; 0-1");
    CHECK(summary<chip, first, WIDE>() == "2; 4;");
    CHECK(summary<chip, second, WIDE>() == "2; 2;");
}

TEST_CASE("equal timings share a class") {
    constexpr const ctisel::processor_model& cpu = ctisel::processor_of<chip, second>;
    CHECK(cpu.class_of(ctisel::opcode::copy) == cpu.class_of(ctisel::opcode_of<chip, WIDE>));
    CHECK(cpu.class_count() == 3 + 3);
    CHECK(cpu.timing(ctisel::opcode::phi).micro_ops == 0);
}

} // namespace mappings

namespace variants {

struct is_first_register {
    constexpr bool operator()(ctisel::opcode /*code*/, std::span<const operand> operands) const {
        return operands.size() > 1 && operands[1].id == 0;
    }
};

struct address : nonterminal<holds<i32>> {};
struct based : form<address, operands<a>, assembly<"($a)">, meaning<a>> {};
struct indexed : form<address, operands<a, b>, assembly<"($a, $b)">, meaning<op::add<a, b>>> {};

struct Same : predicate<same_register<"a", "b">> {};
struct Small : predicate<immediate_in<"k", -8, 7>> {};
struct First : predicate<test<is_first_register>> {};
struct Indexed : predicate<has_form<"p", indexed>> {};
template <unsigned Cycles>
struct W : sched::write<latency<Cycles>> {};
struct RLate : sched::read<advance<3>> {};
struct WInner : write_variant<sched::when<First, W<0>>, otherwise<W<1>>> {};
struct WOuter : write_variant<sched::when<Same, WInner>, otherwise<W<2>, W<4>>> {};
struct WSpread : write_variant<sched::variadic, sched::when<Small, W<1>, W<2>>> {};
struct WLoad : write_variant<sched::when<Indexed, W<4>>, otherwise<W<2>>> {};
struct ROnSame : read_variant<sched::when<Same, RLate>, otherwise<read_default>> {};
struct WSameFirst : write_variant<sched::when<Same, W<1>>, sched::when<First, W<2>>> {};
struct WFirstSame : write_variant<sched::when<First, W<1>>, sched::when<Same, W<2>>> {};

struct XOR : timed<WOuter, ROnSame> {};
struct BOTH : timed<WSameFirst, WFirstSame> {};
struct LI : instruction<operands<d, imm<"k">>, assembly<"li $d, $k">, no_effects, timing<WSpread>> {
};
struct LEA : instruction<operands<d, in<"p", address>>, assembly<"lea $d, $p">, no_effects,
                         timing<WLoad>> {};
struct core : processor<W<0>, W<1>, W<2>, W<4>> {};
struct chip : target<instructions<XOR, BOTH, LI, LEA>, forms<based, indexed>, core> {};

constexpr std::array<operand, 3> on_registers(std::uint32_t first, std::uint32_t second) {
    return {{{operand_kind::virtual_register, 0, true, 9},
             {operand_kind::virtual_register, 0, false, first},
             {operand_kind::virtual_register, 0, false, second}}};
}
constexpr std::array<operand, 2> on_one(operand_kind kind, std::uint32_t id, std::int64_t value) {
    return {{on_registers(0, 0)[0], {kind, ctisel::absent, false, id, value}}};
}

static_assert(
    ctisel::processor_of<chip, core>.timing(ctisel::opcode_of<chip, XOR>, on_registers(0, 0)).latency() ==
    0);

TEST_CASE("nested variants are resolved on the actual instruction") {
    CHECK(summary<chip, core, XOR>(on_registers(0, 0)) == "1; 0;; 0+3");
    CHECK(summary<chip, core, XOR>(on_registers(1, 1)) == "1; 1;; 0+3");
    CHECK(summary<chip, core, XOR>(on_registers(0, 1)) == "2; 6;");
    CHECK(summary<chip, core, LEA>(
              on_one(operand_kind::form, ctisel::form_id_of<chip, indexed>, 2)) == "1; 4;");
    CHECK(summary<chip, core, LEA>(
              on_one(operand_kind::form, ctisel::form_id_of<chip, based>, 2)) == "1; 2;");
}

TEST_CASE("a variadic variant gives several results, and one without a default may give none") {
    CHECK(summary<chip, core, LI>(on_one(operand_kind::immediate, 0, -8)) == "2; 1 2;");
    CHECK(summary<chip, core, LI>(on_one(operand_kind::immediate, 0, 8)) == "unresolved");
}

TEST_CASE("each variant takes its own first match when two predicates hold") {
    CHECK(summary<chip, core, BOTH>(on_registers(0, 0)) == "2; 1 1;");
}

} // namespace variants

namespace named_operands {

struct WLoad : sched::write<latency<3>> {};
struct WAlu : sched::write<latency<1>> {};
struct WMul : sched::write<latency<4>> {};
struct RAcc : sched::read<advance<2>, valid_writes<WMul>> {};
using next = out<"next", GPR>;
using by_name = timing<on<"d", WLoad>, on<"next", WAlu>>;

struct LD_INC
    : instruction<operands<next, d, a>, assembly<"ld $d, ($a)+, $next">, no_effects, by_name> {};
struct LD_DEC
    : instruction<operands<d, next, a>, assembly<"ld $d, -($a), $next">, no_effects, by_name> {};
struct MAC : instruction<operands<d, a, imm<"k">, b>, assembly<"mac $d, $a, $k, $b">, no_effects,
                         timing<on<"b", RAcc>, WMul>> {};
struct core : processor<WLoad, WAlu, WMul> {};
struct chip : target<instructions<LD_INC, LD_DEC, MAC>, core> {};

template <class Writer, ctisel::fixed_string Output, ctisel::fixed_string Input>
constexpr unsigned into_mac = ctisel::latency_between<chip, core, Writer, Output, MAC, Input>;

TEST_CASE("timing follows an operand's name, whatever its position") {
    CHECK(into_mac<LD_INC, "next", "a"> == 1);
    CHECK(into_mac<LD_DEC, "next", "a"> == 1);
    CHECK(into_mac<LD_INC, "d", "a"> == 3);
    CHECK(into_mac<LD_DEC, "d", "a"> == 3);
}

TEST_CASE("a bypass holds for its own operand and its own writes") {
    CHECK(into_mac<MAC, "d", "b"> == 2);
    CHECK(into_mac<MAC, "d", "a"> == 4);
    CHECK(into_mac<LD_INC, "d", "b"> == 3);
}

} // namespace named_operands

namespace mistakes {

struct W : sched::write<> {};
struct R : sched::read<> {};
struct WSpread : write_variant<sched::variadic, otherwise<W, W>> {};
struct WLoop : sequence<W, W> {};
struct WOfReads : write_variant<otherwise<R>> {};
struct Small : predicate<immediate_in<"k", 0>> {};
struct WSmall : write_variant<sched::when<Small, W>, otherwise<W>> {};
struct Kind : resource_kind<> {};
struct Cyclic : resource<of_kind<Kind>, super<Kind>> {};
struct STRANGER : timed<W> {};

template <class Timing, class... Members>
struct tried {
    struct OP : binary<Timing, name<"OP">> {};
    struct core : processor<name<"core">, Members...> {};
    struct chip : target<name<"chip">, OP, core> {};
    static std::string tag() {
        return std::string(ctisel::findings<chip>.empty() ? "none"
                                                          : slug(ctisel::findings<chip>[0].tag));
    }
};
using described = group<write_res<W>, read_advance<R>>;

TEST_CASE("a name that does not suit the instruction is a finding") {
    CHECK(tried<timing<on<"d", W>, on<"b", R>>, described>::tag() == "none");
    CHECK(tried<timing<on<"a", W>>, described>::tag() == "operand-class-mismatch");
    CHECK(tried<timing<on<"d", W>, on<"d", W>>, described>::tag() == "duplicate-name");
    CHECK(tried<timing<on<"d", WSpread>>, described>::tag() == "misplaced-attribute");
    CHECK(tried<timing<WSmall>, described>::tag() == "unknown-operand");
}

TEST_CASE("a word out of place is a finding") {
    CHECK(tried<timing<WOfReads>, described>::tag() == "misplaced-attribute");
    CHECK(tried<latency<2>, described>::tag() == "misplaced-attribute");
    CHECK(tried<timing<W>, write_res<W, latency<1>, latency<2>>>::tag() == "duplicate-attribute");
    CHECK(tried<timing<W>, write_res<latency<1>>>::tag() == "missing-attribute");
    CHECK(tried<timing<W>, described, instruction_timing<timing<W>, STRANGER>>::tag() ==
          "misplaced-attribute");
}

TEST_CASE("a cycle is a finding") {
    CHECK(tried<timing<W>, described, alias<W, WLoop>>::tag() == "limit-exceeded");
    CHECK(tried<timing<W>, write_res<W, uses<Cyclic>>>::tag() == "limit-exceeded");
}

} // namespace mistakes

} // namespace
} // namespace model_test
