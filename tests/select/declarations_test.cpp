// What a real target needs to say, on a 16-bit machine. These select in constant evaluation, which
// also rules out undefined behaviour on their paths.
#include "harness/catch.hpp"

#include <ctisel/ctisel.hpp>
#include <ctisel/emit/printer.hpp>

namespace declarations_test {

using namespace ctisel::dsl;

// clang-format off
namespace mcu {

struct R    : register_class<holds<i16>, registers<"zero", "r1", "r2", "r3">, reserved<"zero">> {};
struct WIDE : register_class<holds<i32>, pairs_of<R>> {};
struct CARRY : flag<> {};
struct barrel_shifter : feature<> {};
struct tiny_core : feature<excludes<barrel_shifter>> {};

using d = out<"d", R>;
using e = out<"e", R>;
using a = in<"a", R>;
using b = in<"b", R>;
using x = in<"x", WIDE>;
using y = in<"y", WIDE>;
using k = imm<"k">;
using n = imm<"n">;

template <class...> struct twice : fragment<op::add<arg<0>, arg<0>>, op::shl<arg<0>, lit<1>>> {};

struct LI   : instruction<assembly<"li $d, $k">, pattern<set<d, k>>> {};
struct LA   : instruction<assembly<"la $d, $s">, pattern<set<d, symbol<"s">>>> {};
struct LF   : instruction<assembly<"lf $d, $f">, pattern<set<d, op::load<slot<"f", i16>>>>> {};
struct ADD  : instruction<assembly<"add $d, $a, $b">, pattern<set<d, op::add<a, b>>>, meaning<set<CARRY, op::ult<op::add<a, b>, a>>>> {};
struct ADC  : instruction<assembly<"adc $d, $a, $b">, meaning<set<d, op::add<op::add<a, b>, op::zext<i16, CARRY>>>>, clobbers<CARRY>> {};
struct DBL  : instruction<assembly<"dbl $d, $a">, pattern<set<d, twice<a>>>> {};
struct SHL  : instruction<assembly<"shl $d, $a, $k">, pattern<set<d, op::shl<a, imm<"k", one_of<2, 4, 8>>>>>, needs<barrel_shifter>> {};
struct SWAP : instruction<assembly<"swap $d, $a">, pattern<set<d, op::byte_swap<a>>>> {};
struct DIV  : instruction<assembly<"div $d, $e, $a, $b">, pattern<set<d, e, op::udivrem<a, b>>>> {};
struct LDI  : instruction<assembly<"ld $d, [$a]+, $e">, pattern<set<d, e, op::load_post_increment<a>>>> {};
struct BEQ  : instruction<assembly<"beq $a, $b, $to">, pattern<op::branch<op::eq<a, b>, label<"to">>>> {};
struct ADDV : instruction<assembly<"addv $d, $a, [$b]">, pattern<set<d, op::add<a, op::load<b>>>>, folds_volatile> {};
struct RET  : instruction<operands<variable_operands>, assembly<"ret">, pattern<op::ret<>>> {};

struct zero_register : rule<lit<0, i16>, yield<R, reg<"zero">>> {};
struct large_constant : rule<imm<"k", i32>, yield<WIDE, emit<LI, op::sext16<k>>, emit<LI, op::ashr<k, lit<16>>>>> {};
struct add_wide : rule<op::add<x, y>,
                       emit<ADD, low<x>, low<y>, into<"low">>, emit<ADC, high<x>, high<y>, into<"high">>,
                       yield<WIDE, temp<"low">, temp<"high">>> {};
struct truncate : rule<op::trunc<x>, yield<low<x>>> {};
struct remainder : rule<op::urem<a, b>, emit<DIV, a, b, into<"q", "r">>, yield<temp<"r">>> {};
struct swap_halves : rule<op::bit_or<op::shl<a, k>, op::lshr<a, n>>,
                          where<op::bit_and<op::eq<k, lit<8>>, op::eq<n, k>>>, emit<SWAP, a>> {};
struct slow_quadruple : rule<op::shl<a, lit<2>>, lacks<barrel_shifter>, emit<DBL, emit<DBL, a>>> {};

struct base : target<instructions<LI, LA, LF, ADD, ADC, DBL, SHL, SWAP, DIV, LDI, BEQ, ADDV, RET>, tiny_core,
                     rules<zero_register, large_constant, add_wide, truncate, remainder, swap_halves, slow_quadruple>> {};

namespace revised {
struct DBL : instruction<assembly<"lsl $d, $a">, pattern<set<d, twice<a>>>> {};
struct PREFERRED : instruction<assembly<"preferred $d, $k">, pattern<set<d, k>>, priority<1>, bytes<6>> {};
struct core : target<extends<base>, removes<mcu::DBL>, instructions<DBL, PREFERRED>, enables<tiny_core>> {};
} // namespace revised

} // namespace mcu
// clang-format on

namespace {

using ir_type = ctisel::dag<16>;

template <class Target>
constexpr bool selects_by(const ir_type& ir, std::string_view expected,
                          const ctisel::select_options& options) {
    ctisel::instruction_list<16> code;
    const ctisel::selection result = ctisel::select<Target>(ir, code, options);
    return result ? ctisel::assembly_of<Target>(code).view().ends_with(expected)
                  : describe(result.error) == expected;
}

/// Whether the listing ends as expected, after the arguments.
template <class Target = mcu::base>
constexpr bool selects(void (*build)(ir_type&), std::string_view expected,
                       ctisel::select_options options = {}) {
    ir_type ir;
    build(ir);
    return selects_by<Target>(ir, expected, options);
}

constexpr void quadruple(ir_type& ir) {
    const auto value = ir.argument<i16>(0);
    ir.keep(ir.make<op::shl>(value, ir.constant<i16>(2)));
}

template <int Left, int Right>
constexpr void rotate(ir_type& ir) {
    const auto value = ir.argument<i16>(0);
    const auto right = ir.make<op::lshr>(value, ir.constant<i16>(Right));
    ir.keep(ir.make<op::bit_or>(right, ir.make<op::shl>(value, ir.constant<i16>(Left))));
}

} // namespace

TEST_CASE("wide values live in pairs of registers") {
    constexpr auto build = [](ir_type& ir) {
        const auto wide = ir.argument<i32>(0);
        const auto sum = ir.make<op::add>(wide, ir.constant<i32>(0x1234ffff));
        ir.make<op::ret>(sum, ir.make<op::trunc, i16>(sum));
    };
    STATIC_REQUIRE(selects(
        build, "li %2, -1\nli %3, 4660\nadd %4, %0, %2\nadc %5, %1, %3\nret <- %4, %5, %4\n"));
}

TEST_CASE("a phi of pairs is two phis") {
    constexpr auto build = [](ir_type& ir) {
        const auto start = ir.argument<i32>(0);
        const auto entry = ir.label(0);
        const auto loop = ir.label(ir.new_block());
        ir.begin_block(1);
        const auto phi = ir.make<op::phi, i32>(entry, start, loop, start);
        ir.set_operand(phi, 3, ir.make<op::add>(phi, start));
    };
    STATIC_REQUIRE(selects(build, "phi %2, .L0, %0, .L1, %4\nphi %3, .L0, %1, .L1, %5\n"
                                  "add %4, %2, %0\nadc %5, %3, %1\n"));
}

TEST_CASE("operations may have several results") {
    constexpr auto build = [](ir_type& ir) {
        const auto loaded = ir.make<op::load_post_increment, i16>(ir.argument<i16>(0));
        const auto divided = ir.make<op::udivrem>(loaded, ir.result(loaded, 1));
        ir.make<op::ret>(ir.make<op::urem>(ir.result(divided, 1), divided));
    };
    STATIC_REQUIRE(
        selects(build, "ld %1, [%0]+, %2\ndiv %3, %4, %1, %2\ndiv %5, %6, %4, %3\nret <- %6\n"));
}

TEST_CASE("leaves are symbols, frame slots, labels and particular registers") {
    constexpr auto build = [](ir_type& ir) {
        const auto local = ir.make<op::load, i16>(ir.frame_slot<i16>(3));
        const auto sum = ir.make<op::add>(local, ir.symbol<i16>(5));
        ir.make<op::branch>(ir.make<op::eq>(sum, ir.constant<i16>(0)), ir.label(9));
    };
    STATIC_REQUIRE(selects(build, "la %1, sym5\nadd %2, %0, %1\nbeq %2, zero, .L9\n"));
}

TEST_CASE("a fragment matches each of its alternatives") {
    constexpr auto build = [](ir_type& ir) {
        const auto value = ir.argument<i16>(0);
        ir.keep(ir.make<op::shl>(ir.make<op::add>(value, value), ir.constant<i16>(1)));
    };
    STATIC_REQUIRE(selects(build, "dbl %1, %0\ndbl %2, %1\n"));
}

TEST_CASE("a condition relates several immediates") {
    STATIC_REQUIRE(selects(rotate<8, 8>, "swap %1, %0\n"));
    STATIC_REQUIRE(selects(rotate<8, 7>, describe(ctisel::select_error::cannot_select)));
}

TEST_CASE("a rule may opt into folding a volatile load") {
    constexpr auto build = [](ir_type& ir) {
        const auto address = ir.argument<i16>(0);
        ir.keep(ir.make<op::add>(
            ir.set_access(ir.make<op::load, i16>(address), ctisel::access_mode::is_volatile),
            address));
    };
    STATIC_REQUIRE(selects(build, "addv %1, %0, [%0]\n"));
}

TEST_CASE("features are chosen at run time, unless the target fixes them") {
    using mcu::revised::core;
    constexpr std::string_view invalid = describe(ctisel::select_error::invalid_features);
    STATIC_REQUIRE(selects(quadruple, "dbl %1, %0\ndbl %2, %1\n"));
    STATIC_REQUIRE(selects(quadruple, "shl %1, %0, 2\n",
                           {.features = ctisel::features_of<mcu::base, mcu::barrel_shifter>}));
    STATIC_REQUIRE(
        selects(quadruple, invalid,
                {.features = ctisel::features_of<mcu::base, mcu::barrel_shifter, mcu::tiny_core>}));
    STATIC_REQUIRE(selects<core>(quadruple, invalid,
                                 {.features = ctisel::features_of<core, mcu::barrel_shifter>}));
    // It gains PREFERRED, and carries no table for SHL.
    STATIC_REQUIRE(ctisel::detail::plan_of<core>.variants.size ==
                   ctisel::detail::plan_of<mcu::base>.variants.size);
}

TEST_CASE("a target extends another, and inherited rules use its replacements") {
    STATIC_REQUIRE(selects<mcu::revised::core>(quadruple, "lsl %1, %0\nlsl %2, %1\n"));
}

TEST_CASE("priority decides only among equal costs") {
    constexpr auto build = [](ir_type& ir) { ir.keep(ir.constant<i16>(7)); };
    STATIC_REQUIRE(selects<mcu::revised::core>(build, "preferred %0, 7\n"));
    STATIC_REQUIRE(selects<mcu::revised::core>(build, "li %0, 7\n", {ctisel::objective::size}));
}

namespace chained {

struct R : register_class<holds<i16>, registers<"r0">, default_class> {};
using a = in<"a", R>;
using mcu::CARRY;
struct ADD : instruction<assembly<"add $d, $a, $b">,
                         pattern<set<out<"d", R>, op::add<a, in<"b", R>>>>, clobbers<CARRY>> {};
struct SPECIAL : register_class<holds<i16>, registers<"s0">> {};
struct CLC : instruction<assembly<"clc">, meaning<set<CARRY, lit<0>>>> {};
struct MOVC : instruction<assembly<"movc $s, $a">,
                          meaning<set<out<"s", SPECIAL>, op::add<a, op::zext<i16, CARRY>>>>> {};
struct OUT : instruction<assembly<"out $s, $to">,
                         pattern<op::store<symbol<"to", i16>, in<"s", SPECIAL>>>> {};
struct to_special : rule<a, emit<CLC>, emit<MOVC, a>> {};
struct machine : target<SPECIAL, ADD, CLC, MOVC, OUT, to_special> {};

} // namespace chained

TEST_CASE("a chain rule's instructions follow those of the value that it converts") {
    constexpr auto build = [](ir_type& ir) {
        const auto address = ir.symbol<i16>(0);
        const auto value = ir.make<op::undefined, i16>();
        ir.make<op::store>(address, ir.make<op::add>(value, value));
    };
    STATIC_REQUIRE(
        selects<chained::machine>(build, "add %1, %0, %0\nclc\nmovc %2, %1\nout %2, sym0\n"));
}

} // namespace declarations_test
