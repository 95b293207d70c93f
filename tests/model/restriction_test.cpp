// What a target keeps under `restricted_to`, and that it then makes the same code.
#include "harness/catch.hpp"

#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>
#include <ctisel/sched.hpp>
#include <ctisel/verify_semantics.hpp>
#include <string>

namespace restriction_test {

using namespace ctisel::dsl;

// clang-format off
namespace {

struct GPR : register_class<holds<i1, i32>, registers<"r0", "r1", "r2", "sp">, reserved<"sp">> {};
struct FPR : register_class<holds<f32>, registers<"f0", "f1">> {};
struct address : nonterminal<holds<i32>> {};
struct factor : nonterminal<holds<i32>> {};

using d = out<"d", GPR, i32>;
using a = in<"a", GPR, i32>;
using b = in<"b", GPR, i32>;
using k = imm<"k", i32>;
using m = in<"m", address>;
using x = in<"x", FPR>;
using fd = out<"d", FPR>;
using to = label<"to">;
using sp = reg<"sp">;

struct at_base   : form<address, assembly<"[$a]">, pattern<a>> {};
struct at_offset : form<address, assembly<"[$a + $k]">, pattern<op::add<a, k>>> {};
struct at_index  : form<address, assembly<"[$a + 4 * $b]">, pattern<op::add<a, op::shl<b, lit<2>>>>> {};
struct product   : form<factor, assembly<"$a * $b">, pattern<op::mul<a, b>>> {};

struct LI   : instruction<assembly<"li $d, $k">, pattern<set<d, k>>> {};
struct MOV  : instruction<assembly<"mov $d, $a">, meaning<set<d, a>>> {};
struct ADD  : instruction<assembly<"add $d, $a, $b">, pattern<set<d, op::add<a, b>>>> {};
struct ADDI : instruction<assembly<"addi $d, $a, $k">, pattern<set<d, op::add<a, k>>>> {};
struct SUB  : instruction<assembly<"sub $d, $a, $b">, pattern<set<d, op::sub<a, b>>>> {};
struct MUL  : instruction<assembly<"mul $d, $a, $b">, pattern<set<d, op::mul<a, b>>>> {};
struct MSUB : instruction<assembly<"msub $d, $a, $p">, pattern<set<d, op::sub<a, in<"p", factor>>>>> {};
struct LD   : instruction<assembly<"ld $d, $m">, pattern<set<d, op::load<m>>>> {};
struct ST   : instruction<assembly<"st $m, $a">, pattern<op::store<m, a>>> {};
struct FMOV : instruction<assembly<"fmov $d, $x">, meaning<set<fd, x>>> {};
struct FNEG : instruction<assembly<"fneg $d, $x">, pattern<set<fd, op::fneg<x>>>> {};
struct FLD  : instruction<assembly<"fld $d, $m">, pattern<set<fd, op::load<m>>>> {};
struct FST  : instruction<assembly<"fst $m, $x">, pattern<op::store<m, x>>> {};
struct J    : instruction<assembly<"j $to">, pattern<op::jump<to>>> {};
struct BEQ  : instruction<assembly<"beq $a, $b, $to">, pattern<op::branch<op::eq<a, b>, to>>> {};
struct BNE  : instruction<assembly<"bne $a, $b, $to">, pattern<op::branch<op::ne<a, b>, to>>> {};
struct NOP  : instruction<assembly<"nop">, no_effects> {};
struct RET  : instruction<assembly<"ret">, operands<variable_operands>, pattern<op::ret<>>> {};
struct negate : rule<op::neg<a>, emit<SUB, emit<LI, lit<0>>, a>> {};

template <class Class, class Copy, class Store, class Load>
using moves = group<to_copy<Class, emit<Copy, arg<0>, arg<1>>>,
                    to_spill<Class, emit<Store, emit<at_offset, sp, arg<1>>, arg<0>>>,
                    to_reload<Class, emit<Load, arg<0>, emit<at_offset, sp, arg<1>>>>>;
struct calls : convention<stack_pointer<"sp">, stack_alignment<4>, arguments_in<GPR, "r0", "r1">, results_in<GPR, "r0">,
    callee_saved<GPR, "r2">, callee_saved<FPR, "f1">, moves<GPR, MOV, ST, LD>, moves<FPR, FMOV, FST, FLD>,
    to_jump<emit<J, arg<0>>>, opposites<BEQ, BNE>,
    to_grow_stack<emit<ADDI, sp, sp, op::neg<arg<0>>>>, to_shrink_stack<emit<ADDI, sp, sp, arg<0>>>> {};

struct whole : target<edition<2>, at_base, at_offset, at_index, product, LI, MOV, ADD, ADDI, SUB, MUL, MSUB, LD, ST,
    FMOV, FNEG, FLD, FST, J, BEQ, BNE, NOP, RET, negate, calls,
    legal<operations<op::constant, op::add, op::sub, op::mul, op::neg, op::load, op::store, op::ret>, types<i32>>,
    legal<operations<op::fneg>, types<f32>>> {};

template <class... Kept>
struct only : target<edition<2>, extends<whole>, restricted_to<Kept...>> {};
using arithmetic = only<types<i32>, operations<op::add, op::neg, op::ret>>;
using integers = only<types<i1, i32>>;
using branches = only<types<i1, i32>, operations<op::eq, op::branch, op::load>, NOP>;
struct narrower : target<edition<2>, extends<integers>, restricted_to<operations<op::load, op::add, op::shl>>> {};

struct halting { void operator()(auto /*captures*/, auto& emitter) const { emitter.template emit<NOP>(); } };
struct halt : rule<op::trap<>, emit_with<halting, has_side_effects<>>> {};
struct hooked : target<extends<whole>, halt, restricted_to<operations<op::trap>>> {};

/// It promises a division that it has no rule for.
using division = legal<operations<op::sdiv>, types<i32>>;
struct gap_dropped : target<extends<whole>, division, restricted_to<operations<op::add>>> {};
struct gap_kept : target<extends<whole>, division, restricted_to<types<i32>>> {};

struct quick : sched::write<> {};
struct core : sched::processor<sched::write_res<quick>,
    sched::instruction_timing<sched::timing<quick>, ADD, MUL, sched::matching<"F">>> {};
struct timed : target<extends<arithmetic>, core> {};
// clang-format on

template <class Target>
std::string kept_by() {
    std::string names;
    const ctisel::detail::target_members& kept = ctisel::detail::members_of<Target>;
    for (const auto list : {kept.forms.view(), kept.instructions.view()})
        for (const auto* each : list) (names += names.empty() ? "" : " ") += each->name.view();
    return names;
}

template <class Target>
std::string compiled(const ctisel::dag<>& ir) {
    ctisel::instruction_list<> selected;
    ctisel::instruction_list<> allocated;
    const ctisel::selection chosen = ctisel::select<Target>(ir, selected);
    REQUIRE(chosen);
    std::byte scratch[1 << 14];
    constexpr std::uint8_t parameters[] = {ctisel::class_id_of<Target, GPR>};
    REQUIRE(ctisel::allocate<Target, ctisel::allocator::quick>(
        selected, {.register_count = chosen.register_count, .parameters = parameters}, allocated,
        ctisel::arena(scratch)));
    std::string text;
    ctisel::print<Target>(allocated, [&](std::string_view piece) { text += piece; });
    return text;
}

} // namespace

TEST_CASE("A restriction keeps what its rules and the recipes emit") {
    // SUB's own pattern is gone, but `negate` emits it. The rest after ADDI is for the recipes.
    CHECK(kept_by<arithmetic>() == "at_offset LI MOV ADD ADDI SUB LD ST J RET");
    CHECK(ctisel::detail::members_of<arithmetic>.rules.size == 5);
    CHECK(ctisel::convention_of<arithmetic>.recipes.size() ==
          ctisel::convention_of<whole>.recipes.size() - 3);
    CHECK(ctisel::convention_of<arithmetic>.opposites.empty());
    CHECK(kept_by<integers>() ==
          "at_base at_offset at_index product LI MOV ADD ADDI SUB MUL MSUB LD ST J BEQ BNE RET");
}

TEST_CASE("A restriction keeps opposites, what it lists, and whatever a hook may emit") {
    CHECK(kept_by<branches>() == "at_base at_offset LI MOV ADDI LD ST J BEQ BNE NOP");
    CHECK(kept_by<hooked>() == kept_by<whole>());
}

TEST_CASE("A target that extends a restricted one can narrow it") {
    CHECK(kept_by<narrower>() == "at_base at_offset at_index LI MOV ADD ADDI LD ST J");
}

TEST_CASE("An instruction keeps its flags and its meaning when its pattern is dropped") {
    CHECK(ctisel::tables<arithmetic>[ctisel::opcode_of<arithmetic, LD>].may_load);
    CHECK(ctisel::tables<arithmetic>[ctisel::opcode_of<arithmetic, ST>].may_store);
    static_assert(ctisel::verify_semantics<arithmetic>());
}

TEST_CASE("Coverage is proved for what is kept") {
    CHECK(ctisel::findings<gap_dropped>.empty());
    REQUIRE(ctisel::findings<gap_kept>.size() == 1);
    CHECK(ctisel::findings<gap_kept>[0].details[0] == "sdiv:i32(i32, i32)");
}

TEST_CASE("A processor may describe instructions that are dropped") {
    CHECK(ctisel::findings<timed>.empty());
}

TEST_CASE("A restricted target makes the same code, spills included") {
    ctisel::dag<> ir;
    ctisel::dag<>::value values[5] = {ir.argument<i32>(0)};
    for (int i = 1; i < 5; ++i)
        values[i] = ir.make<op::neg>(ir.make<op::add>(values[i - 1], ir.constant<i32>(i)));
    auto sum = values[4];
    for (int i = 0; i < 4; ++i) sum = ir.make<op::add>(sum, values[i]);
    ir.make<op::ret>(sum);
    const std::string text = compiled<arithmetic>(ir);
    CHECK(text == compiled<whole>(ir));
    CHECK(text.find("st [sp") != std::string::npos);
}

TEST_CASE("What a restriction rules out is an error that names the node") {
    ctisel::dag<> ir;
    const auto one = ir.argument<i32>(0);
    const auto outside = GENERATE(true, false) ? ir.make<op::mul>(one, one) : ir.argument<f32>(1);
    ir.make<op::ret>(outside);
    ctisel::instruction_list<> code;
    const ctisel::selection refused = ctisel::select<arithmetic>(ir, code);
    CHECK_FALSE(refused);
    CHECK(refused.node == 1);
    CHECK(ctisel::select<whole>(ir, code));
}

} // namespace restriction_test
