// Rules that name the halves of joined registers, as AVR's pointers and wide values need.
#include "harness/catch.hpp"

#include <array>
#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>
#include <ctisel/semantics.hpp>
#include <vector>

namespace joined_halves_test {
namespace {

using namespace ctisel::dsl;

// clang-format off
struct BYTE : register_class<holds<i8>, registers<"r0", "r1", "r2",  "r3",  "r4",  "r5",  "r6",  "r7",
                                                  "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15">> {};
struct WORD : register_class<holds<i16>, joins<BYTE>, registers<"w0", "w1", "w2", "w3", "w4", "w5", "w6", "w7">> {};
struct LONG : register_class<holds<i32>, joins<WORD>, registers<"l0", "l1", "l2", "l3">> {};

using a = in<"a", BYTE>;
using b = in<"b", BYTE>;
using x = in<"x", WORD>;
using y = in<"y", WORD>;
using wide = in<"wide", LONG>;

template <class Class> using move = instruction<meaning<set<out<"d", Class>, in<"s", Class>>>>;

struct MOV  : move<BYTE> {};
struct MOVW : move<WORD> {};
struct MOVL : move<LONG> {};
struct AND  : instruction<pattern<set<out<"d", BYTE, tied_to<"a">>, op::bit_and<a, b>>>> {};
struct RET  : instruction<operands<variable_operands>, pattern<op::ret<>>> {};

struct and_words : rule<op::bit_and<x, y>, yield<WORD, emit<AND, low<x>, low<y>>, emit<AND, high<x>, high<y>>>> {};
struct low_word  : rule<op::trunc<i16, wide>, yield<low<wide>>> {};
struct swap_word : rule<op::byte_swap<x>, yield<WORD, high<x>, low<x>>> {};
struct swap_long : rule<op::byte_swap<wide>,
                        yield<LONG, high<high<wide>>, low<high<wide>>, high<low<wide>>, low<low<wide>>>> {};
struct unswapped : rule<op::byte_swap<x>, yield<WORD, low<x>, high<x>>> {};

struct calls : convention<arguments_in<LONG, "l0">, arguments_in<WORD, "w2">, results_in<WORD, "w0">,
    to_copy<BYTE, emit<MOV, arg<0>, arg<1>>>, to_copy<WORD, emit<MOVW, arg<0>, arg<1>>>,
    to_copy<LONG, emit<MOVL, arg<0>, arg<1>>>> {};
// clang-format on

struct machine
    : target<MOV, MOVW, MOVL, AND, RET, and_words, low_word, swap_word, swap_long, calls> {};
struct wrong : target<unswapped> {};
struct strict : target<edition<2>, AND, and_words, swap_long> {};

static_assert(ctisel::verify<machine>() && ctisel::verify<strict>());
static_assert(ctisel::verify_semantics<strict>());

using register_bytes = std::array<std::uint8_t, 16>;

register_bytes run(const ctisel::instruction_list<>& code, register_bytes bytes) {
    using ctisel::opcode_of;
    for (std::size_t at = 0; code[at].code != opcode_of<machine, RET>; ++at) {
        const std::span<const ctisel::operand> given = code[at].operands;
        if (code[at].code == opcode_of<machine, AND>) {
            bytes[given[0].id] = bytes[given[1].id] & bytes[given[2].id];
            continue;
        }
        REQUIRE(!ctisel::tables<machine>[code[at].code].is_pseudo);
        for (unsigned i = 0; i != ctisel::tables<machine>.classes[given[0].register_class].span;
             ++i)
            bytes[given[0].id + i] = bytes[given[1].id + i];
    }
    return bytes;
}

TEST_CASE("the halves of joined registers become copies") {
    ctisel::dag<> ir;
    const auto first = ir.argument<i32>(0);
    const auto swapped = ir.make<op::trunc, i16>(ir.make<op::byte_swap>(first));
    ir.make<op::ret>(
        ir.make<op::bit_and>(swapped, ir.make<op::byte_swap>(ir.make<op::trunc, i16>(first))));
    ctisel::instruction_list<> selected;
    const ctisel::selection chosen = ctisel::select<machine>(ir, selected);
    REQUIRE(chosen);

    const ctisel::environment world{.arguments = {{ctisel::type_id::i32, 0xF7CE9B3D}},
                                    .result_types = {ctisel::type_id::i16}};
    CHECK(ctisel::interpret_code<machine>(selected, world).returned ==
          std::vector<std::uint64_t>{0xCEF7 & 0x3D9B});

    const std::uint8_t parameters[] = {ctisel::class_id_of<machine, LONG>};
    std::vector<std::byte> memory(1 << 18);
    ctisel::instruction_list<> allocated;
    REQUIRE(ctisel::allocate<machine, ctisel::allocator::thorough>(
        selected, {.register_count = chosen.register_count, .parameters = parameters}, allocated,
        ctisel::arena(memory)));
    const register_bytes after = run(allocated, {0x3D, 0x9B, 0xCE, 0xF7});
    CHECK((after[1] << 8U | after[0]) == (0xCEF7 & 0x3D9B));
}

TEST_CASE("a rule that confuses the halves fails its test") {
    CHECK(ctisel::test_rules<wrong>({}, [](const ctisel::rule_test& /*each*/) {}) == 1);
}

} // namespace
} // namespace joined_halves_test
