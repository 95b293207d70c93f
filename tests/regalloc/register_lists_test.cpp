// Frames as on a Cortex-M0: one push and one pop, and high registers that move through low ones.
#include "harness/catch.hpp"

#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>
#include <ctisel/verify_semantics.hpp>
#include <string>
#include <vector>

namespace register_lists_test {
namespace {

using namespace ctisel::dsl;

// clang-format off
struct ALL : register_class<holds<i32>, registers<"r0", "r1", "r4", "r5", "r8", "ip", "sp", "lr">, reserved<"ip", "sp">, default_class> {};
struct LOW : register_class<holds<i32>, registers<"r0", "r1", "r4", "r5">> {};
struct PUSHED : register_class<holds<i32>, registers<"r0", "r1", "r4", "r5", "lr">> {};

using d = out<"d", ALL>;
using a = in<"a", ALL>;
using b = in<"b", ALL>;
using k = imm<"k", range<0, 1020>, multiple_of<4>>;
using list = imm<"list", range<1, 31>>;
using sp = reg<"sp">;

struct MOV : instruction<assembly<"mov $d, $a">, meaning<set<d, a>>> {};
struct ADD : instruction<assembly<"add $d, $a, $b">, pattern<set<d, op::add<a, b>>>> {};
struct LDR : instruction<assembly<"ldr $d, [sp, $k]">, meaning<set<out<"d", LOW>, op::load<op::add<sp, k>>>>> {};
struct STR : instruction<assembly<"str $a, [sp, $k]">, operands<in<"a", LOW>, k>, meaning<op::store<op::add<sp, k>, in<"a", LOW>>>> {};
struct SUBSP : instruction<assembly<"sub sp, $k">, meaning<set<sp, op::sub<sp, k>>>> {};
struct ADDSP : instruction<assembly<"add sp, $k">, meaning<set<sp, op::add<sp, k>>>> {};
struct PUSH : instruction<assembly<"push {${list:PUSHED*}}">, operands<list>, may_store<>, may_load<false>, has_side_effects<>> {};
struct POP : instruction<assembly<"pop {${list:PUSHED*}}">, operands<list>, may_load<>, may_store<false>, has_side_effects<>> {};
struct POPRET : instruction<assembly<"popret {${list:PUSHED*}}">, operands<list>, may_load<>, may_store<false>, has_side_effects<>> {};
struct BL : instruction<assembly<"bl $f">, operands<symbol<"f", i32>, variable_operands>, pattern<op::call<symbol<"f", i32>>>> {};
struct TAIL : instruction<assembly<"b $f">, operands<symbol<"f", i32>, variable_operands>, pattern<op::tail_call<symbol<"f", i32>>>> {};
struct RET : instruction<assembly<"bx lr">, operands<variable_operands>, pattern<op::ret<>>> {};
struct B : instruction<assembly<"b $to">, pattern<op::jump<label<"to">>>> {};

using ip = reg<"ip">;
using r0 = reg<"r0">;
using untested = waive<"untested-rule">;
template <class... Steps>
using borrowing_r0 = group<waive<"recipe-scratch">, emit<MOV, ip, r0>, Steps..., emit<MOV, r0, ip>>;

template <class... More>
struct calls : convention<stack_pointer<"sp">, stack_alignment<8>, stack_word<4>, frame_limit<1016>, link_register<ALL, "lr">,
    arguments_in<ALL, "r0", "r1">, results_in<ALL, "r0">, callee_saved<ALL, "r4", "r5", "r8">,
    to_copy<ALL, emit<MOV, arg<0>, arg<1>>>, to_jump<emit<B, arg<0>>>,
    to_spill<ALL, only_for<LOW>, emit<STR, arg<0>, arg<1>>>,
    to_spill<ALL, borrowing_r0<emit<MOV, r0, arg<0>>, emit<STR, r0, arg<1>>>>,
    to_reload<ALL, only_for<LOW>, emit<LDR, arg<0>, arg<1>>>,
    to_reload<ALL, borrowing_r0<emit<LDR, r0, arg<1>>, emit<MOV, arg<0>, r0>>>,
    to_grow_stack<emit<SUBSP, arg<0>>>, to_shrink_stack<emit<ADDSP, arg<0>>>,
    to_push_list<PUSHED, untested, emit<PUSH, arg<0>>>, More...> {};
template <class... More>
struct machine : target<edition<2>, MOV, ADD, LDR, STR, SUBSP, ADDSP, PUSH, POP, POPRET, BL, TAIL, RET, B, PUSHED, calls<More...>> {};
using pops = to_pop_list<PUSHED, untested, emit<POP, arg<0>>>;
using chip = machine<pops, to_pop_and_return<RET, untested, emit<POPRET, arg<0>>>>;
// clang-format on

struct code_with_events : ctisel::instruction_list<> {
    std::vector<ctisel::frame_event> events;

    void frame_changed(ctisel::frame_event event) { events.push_back(event); }
};

/// Keeps some sums across a call, and then returns their total or passes it on.
template <class Allocator>
code_with_events keeping(unsigned count, bool ends_in_tail_call = false) {
    ctisel::dag<> ir;
    const auto x = ir.argument<i32>(0);
    std::vector kept{ir.make<op::add>(x, x)};
    while (kept.size() != count) kept.push_back(ir.make<op::add>(kept.back(), kept.back()));
    auto total = ir.make<op::call, i32>(ir.symbol<i32>(0));
    for (const ctisel::dag_value each : kept) total = ir.make<op::add>(total, each);
    ends_in_tail_call ? ir.make<op::tail_call>(ir.symbol<i32>(1), total) : ir.make<op::ret>(total);

    ctisel::instruction_list<> selected;
    const ctisel::selection chosen = ctisel::select<chip>(ir, selected);
    REQUIRE(chosen);
    const std::uint8_t parameters[] = {ctisel::class_id_of<chip, ALL>};
    std::vector<std::byte> memory(1 << 16);
    code_with_events allocated;
    REQUIRE(ctisel::allocate<chip, Allocator>(selected, {chosen.register_count, parameters},
                                              allocated, ctisel::arena(memory)));
    return allocated;
}

std::string text_of(const ctisel::instruction_list<>& code) {
    return std::string(ctisel::assembly_of<chip>(code).view());
}

} // namespace

TEMPLATE_TEST_CASE("one push and one pop make a frame, and the pop returns", "",
                   ctisel::allocator::thorough, ctisel::allocator::quick) {
    const code_with_events code = keeping<TestType>(1);
    const std::string text = text_of(code);
    CHECK(text.starts_with("push {r4, lr}\nadd r4, r0, r0\n"));
    CHECK(text.ends_with("add r0, r0, r4\npopret {r4, lr}\n"));

    using enum ctisel::frame_change;
    const std::vector<ctisel::frame_event> events{{stack_moved, ctisel::absent, 8},
                                                  {saved, ctisel::unit_of<chip, "r4">, 8},
                                                  {saved, ctisel::unit_of<chip, "lr">, 4},
                                                  {epilogue_begins}};
    CHECK(code.events == events);
    CHECK(text_of(keeping<TestType>(1, true)).ends_with("pop {r4, lr}\nb sym1\n"));
}

TEMPLATE_TEST_CASE("a high register is saved through a low one", "", ctisel::allocator::thorough,
                   ctisel::allocator::quick) {
    const std::string text = text_of(keeping<TestType>(3));
    CHECK(text.starts_with("push {r4, r5, lr}\nsub sp, 4\n"
                           "mov ip, r0\nmov r0, r8\nstr r0, [sp, 0]\nmov r0, ip\n"));
    CHECK(text.ends_with("mov ip, r0\nldr r0, [sp, 0]\nmov r8, r0\nmov r0, ip\n"
                         "add sp, 4\npopret {r4, r5, lr}\n"));
}

TEST_CASE("a low register is spilled by the recipe that is only for it") {
    const std::string text = text_of(keeping<ctisel::allocator::thorough>(5));
    CHECK_THAT(text, Catch::Matchers::Matches("(.|\n)*str r[145], (.|\n)*"));
}

TEST_CASE("such a convention is checked") {
    static_assert(ctisel::verify<chip>());
    static_assert(ctisel::verify_semantics<chip>());
    constexpr auto& findings = ctisel::findings<machine<>>;
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].tag == ctisel::tag::missing_recipe);
}

} // namespace register_lists_test
