// Right and wrong recipes and opposites, as the test and the solver judge them.
#include "check/convention_chip.hpp"
#include "harness/catch.hpp"
#include <ctisel/semantics/prove/prove.hpp>
#include <sstream>
#include <string>
#include <vector>

namespace convention_test {
namespace {

using namespace convention_chip;
namespace semantics = ctisel::detail::semantics;

/// The chip with a class whose upper bits are copies of the sign, and a branch on two conditions.
struct BBOTH : instruction<pattern<op::branch<op::bit_and<cc, op::eq<a, b>>, to>>> {};
struct extended : target<extends<chip>, WS, BBOTH> {};

/// The chip with registers of 128 bits.
struct i128 : value_type<128, type_kind::integer> {};
struct VEC : register_class<holds<i128>, registers<"v0", "v1">> {};
using v = in<"v", VEC>;
using vd = out<"d", VEC>;
struct VMOV : instruction<meaning<set<vd, v>>> {};
struct VMOVQ : instruction<meaning<set<vd, op::zext<i128, op::trunc<i64, v>>>>> {};
struct VLD : instruction<pattern<set<vd, op::load<place>>>> {};
struct VST : instruction<operands<v, b, k>, pattern<op::store<place, v>>> {};
struct vectors : target<extends<chip>, VMOV, VMOVQ, VLD, VST> {};

struct sample {
    const semantics::target_facts* facts;
    std::shared_ptr<const ctisel::detail::convention_model> model;
    std::string verdict; ///< The first claim that does not pass, and why. It is empty if all do.
};

template <class Target, class... Parts>
sample on(std::string verdict) {
    return {&semantics::facts_of<Target>, lowered<Target, stack, Parts...>(), std::move(verdict)};
}
template <class... Parts>
sample with(std::string verdict) {
    return on<chip, Parts...>(std::move(verdict));
}

template <class Emit>
using spill_by = to_spill<ALL, short_offsets, Emit>;
template <class Emit>
using reload_by = to_reload<ALL, short_offsets, Emit>;
using after_push = op::add<arg<1>, lit<8>>;
template <class Class>
using through_r0 = to_reload<Class, range<0, 2000>, emit<PUSH, r0>, emit<LD, r0, sp, after_push>,
                             emit<MOV, arg<0>, r0>, emit<POP, r0>>;

std::vector<sample> samples() {
    // clang-format off
    return {
        with<integer_moves, word_moves, float_moves, jumps, grows, shrinks, far_slots, pushes, pops, probes>(""),
        with<opposites<BLT, BGE>, opposites<FBLT, FBNLT>, opposites<if_above, if_not_above>>(""),

        with<copies<ALL, MOVT>>("to_copy<ALL>: register arg<0>"),
        with<to_copy<ALL, emit<MOV, arg<1>, arg<0>>>>("to_copy<ALL>: register arg<0>"),
        with<to_copy<ALL, emit<MOV, arg<0>, arg<1>>, emit<LI, arg<1>, lit<0>>>>("to_copy<ALL>: register arg<1>"),
        with<to_copy<FPR, emit<FMAX, arg<0>, arg<1>, arg<1>>>>("to_copy<FPR>: register arg<0>"),
        on<vectors, copies<VEC, VMOV>, spills<VEC, VST>, reloads<VEC, VLD>>(""),
        on<vectors, copies<VEC, VMOVQ>>("to_copy<VEC>: register arg<0>"),
        with<copies<ALL, MOVS>>("to_copy<ALL>: flag ZERO"),
        with<copies<ALL, MOVL>>("to_copy<ALL>: register unit of an operand d"),
        on<extended, copies<W, MOVW>>("to_copy<W>: upper bits arg<0>"),

        with<to_spill<ALL, emit<ST, arg<0>, sp, arg<1>>>>("to_spill<ALL>: immediate k"),
        with<to_spill<ALL, emit<ST, arg<0>, sp, arg<1>>>, frame_limit<2048>>(""),
        with<spill_by<emit<ST32, arg<0>, sp, arg<1>>>>("to_spill<ALL>: stored value"),
        with<spill_by<emit<ST, arg<0>, sp, op::neg<arg<1>>>>>("to_spill<ALL>: store address"),
        with<spill_by<emit<ST, r0, sp, arg<1>>>>("to_spill<ALL>: stored value"),
        with<to_spill<W, short_offsets, emit<ST, arg<0>, sp, arg<1>>>>("to_spill<W>: bytes stored"),
        with<reload_by<emit<LDW, at, sp, arg<1>>>>("to_reload<ALL>: register unit of an operand d"),
        with<reload_by<emit<LD, arg<0>, sp, op::bit_and<arg<1>, lit<1023>>>>>("to_reload<ALL>: load address"),
        with<reload_by<emit<LD, at, sp, arg<1>>>>("to_reload<ALL>: register arg<0>"),
        // A register can be borrowed by a push and a pop, unless it may be the destination.
        with<through_r0<LOW>>("to_reload<LOW>: register arg<0>"),
        with<to_probe_stack<emit<PUSH, r0>, emit<LD, r0, sp, lit<8>>, emit<POP, r0>>>(""),

        with<to_push<ALL, emit<ST, arg<0>, sp, lit<-8>>>>("to_push<ALL>: register sp"),
        with<to_push<ALL, emit<ST, arg<0>, sp, lit<0>>, emit<ADDI, sp, sp, lit<-8>>>>("to_push<ALL>: store address"),
        with<to_pop<ALL, emit<LD, arg<0>, sp, lit<0>>, emit<ADDI, sp, sp, lit<16>>>>("to_pop<ALL>: register sp"),
        with<to_jump<emit<BLT, r0, at, arg<0>>>>("to_jump: branch taken"),
        with<to_jump<emit<J, lit<0>>>>("to_jump: branch target"),

        with<to_grow_stack<short_offsets, emit<ADDI, sp, sp, arg<0>>>>("to_grow_stack: register sp"),
        with<to_grow_stack<emit<LI, r0, arg<0>>, emit<SUB, sp, sp, r0>>>("to_grow_stack: register r0"),
        with<to_grow_stack<emit<LI, reg<"lr">, arg<0>>, emit<SUB, sp, sp, reg<"lr">>>>("to_grow_stack: register lr"),
        with<to_shrink_stack<range<0, 2048>, emit<ADDI, sp, sp, arg<0>>>>("to_shrink_stack: immediate k"),
        with<to_probe_stack<emit<MOV, at, sp>>>("to_probe_stack: count of accesses at the stack pointer"),
        with<to_probe_stack<emit<ST, r0, sp, lit<16>>>>("to_probe_stack: store address"),
        with<to_reach_slot<SLOT, emit<LI, arg<0>, arg<1>>>>("to_reach_slot<SLOT>: register arg<0>"),

        with<frame_pointer<ALL, "r8", 0>, to_set_frame_pointer<emit<ADDI, reg<"r8">, sp, lit<16>>>>(""),
        with<frame_pointer<ALL, "r8", 16>, to_set_frame_pointer<emit<ADDI, reg<"r8">, sp, lit<16>>>>("to_set_frame_pointer: register r8"),
        with<to_grow_stack<short_offsets, emit<MAGIC, arg<0>>>>("to_grow_stack: no meaning is stated"),
        with<to_grow_stack<emit<MAGIC, arg<0>>>>("to_grow_stack: immediate k"),
        with<to_probe_stack<emit<SPOIL>>>("to_probe_stack: unit of an overwritten register r0"),
        with<to_jump<waive<"wrong-value">, emit<J, lit<0>>>>("to_jump: the check is waived"),
        with<to_jump<emit<J>>>(": the convention has a mistake of form"),

        with<opposites<BGE, BLE>>("opposites<BGE, BLE>: branch taken"),
        with<opposites<FBLT, FBGE>>("opposites<FBLT, FBGE>: branch taken"),
        with<opposites<BLT, BGEL>>("opposites<BLT, BGEL>: position of an unlike operand a"),
        with<opposites<BNEI, BEQI>>("opposites<BEQI, BNEI>: immediate k"),
        with<opposites<BLT, J>>("opposites<BLT, J>: count of operands"),
        with<opposites<if_above, if_below>>("opposites<if_above, if_below>: opposite condition"),
        on<extended, opposites<if_above, if_not_above>>("opposites in BBOTH: branch taken"),
    };
    // clang-format on
}

std::string words_for(const ctisel::rule_test& test) {
    if (test.obstacle != ctisel::obstacle::none) return std::string(describe(test.obstacle));
    const ctisel::counterexample& found = test.difference;
    return std::string(found.what.view()) + (found.about.empty() ? "" : " ") +
           std::string(found.about.view());
}

} // namespace

TEST_CASE("the compiler's inputs tell right recipes and opposites from wrong ones") {
    for (const sample& each : samples()) {
        std::string verdict;
        std::size_t claims = 0;
        const auto judge = [&](const semantics::convention_claim& claim) {
            ++claims;
            const std::string words = words_for(test_rule(*each.facts, claim));
            if (verdict.empty() && !words.empty())
                verdict = std::string(name_of(claim).view()) + ": " + words;
        };
        semantics::claim_finder(*each.facts, *each.model, judge).run();
        CHECK(claims != 0);
        CHECK(verdict == each.verdict);
    }
}

TEST_CASE("z3 agrees with the test on each claim of a convention") {
    using enum ctisel::proof_status;
    const ctisel::solver z3;
    REQUIRE(z3.works());
    for (const sample& each : samples()) {
        const auto judge = [&](const semantics::convention_claim& claim) {
            const ctisel::rule_test test = test_rule(*each.facts, claim, 500);
            const ctisel::rule_proof proof = prove_rule(*each.facts, claim, z3);
            INFO(name_of(claim).view() << ": " << proof.reason);
            CHECK(proof.status == (test.failed()                             ? refuted
                                   : test.obstacle == ctisel::obstacle::none ? proved
                                                                             : unchecked));
        };
        semantics::claim_finder(*each.facts, *each.model, judge).run();
    }
}

TEST_CASE("the claims of a convention are visited after the rules") {
    struct calls : convention<stack, spills<ALL, ST>, opposites<BGE, BLE>> {};
    struct tiny : target<ALL, LI, ADD, ST, BGE, BLE, calls> {};
    std::string visited;
    const auto note = [&](const ctisel::rule_test& test) {
        visited += std::string(test.rule.view()) + std::string(test.alternative, '\'') +
                   (test.failed() ? "! " : " ");
    };
    CHECK(ctisel::test_rules<tiny>({.inputs = 100}, note) == 2);
    CHECK(visited == "LI ADD ST BGE BLE to_spill<ALL> to_spill<ALL>' opposites<BGE, BLE>! "
                     "opposites<BLE, BGE>! ");

    std::size_t refuted = 0;
    const auto count = [&](const ctisel::rule_proof& proof) {
        if (proof.status == ctisel::proof_status::refuted) ++refuted;
    };
    ctisel::prove_rules<tiny>(ctisel::solver(), count, "opposites");
    CHECK(refuted == 2);
    std::ostringstream problems;
    ctisel::write_smt_lib<tiny>(problems, "to_spill");
    CHECK(problems.str().starts_with("; to_spill<ALL>\n"));
}

} // namespace convention_test
