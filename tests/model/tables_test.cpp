// What the tables tell an allocator, and how opcodes are numbered.
#include "harness/catch.hpp"

#include <ctisel/ctisel.hpp>

namespace tables_test {

using namespace ctisel::dsl;
using ctisel::info;
using ctisel::opcode_of;
using ctisel::register_set;
using ctisel::unit_of;

// clang-format off
namespace {

struct LOW   : register_class<holds<i16>, registers<"c", "b">> {};
struct WORD  : register_class<holds<i16>, registers<"a", "b", "c", "d">, reserved<"d">> {};
struct BYTE  : register_class<holds<i8>, registers<"al", "bl", "cl">, parts_of<WORD>> {};
struct DWORD : register_class<holds<i32>, registers<"ab", "cd">, joins<WORD>> {};
struct condition : nonterminal<holds<i1>> {};
struct ZERO  : flag<> {};
struct CARRY : flag<> {};

using x = in<"x", WORD>;
using y = in<"y", WORD>;
using r = out<"r", WORD, tied_to<"x">>;

template <fixed_string Name, template <class...> class Operation>
struct alu : instruction<name<Name, decimal<16>>, pattern<set<r, Operation<x, y>>>, meaning<set<ZERO, op::eq<Operation<x, y>, lit<0>>>>> {};
using ADD = alu<"ADD", op::add>;
using SUB = alu<"SUB", op::sub>;

struct if_zero : form<condition, meaning<ZERO>> {};
struct SHIFT : instruction<operands<r, x, in<"n", BYTE, fixed<"cl">>>, no_effects, clobbers<CARRY, reg<"ab">>, implicit_uses<reg<"d">>> {};
struct WIDEN : instruction<operands<out<"r", DWORD, early_clobber>, in<"x", LOW>>, no_effects, pseudo> {};
struct jump_if : instruction<pattern<op::branch<in<"when", condition>, label<"to">>>> {};
struct DIVIDE : instruction<pattern<set<r, op::trapping_udiv<x, y>>>> {};
struct machine : target<instructions<jump_if, SUB, group<ADD, SHIFT>, WIDEN, DIVIDE>, forms<if_zero>> {};

} // namespace
// clang-format on

TEST_CASE("generic opcodes come first, then pseudos, then the rest bytewise by name") {
    std::string names;
    for (std::size_t code = ctisel::generic_opcode_count;
         code < ctisel::tables<machine>.instructions.size(); ++code)
        (names += ctisel::info_of<machine>(static_cast<ctisel::opcode>(code)).name) += ' ';
    REQUIRE(names == "WIDEN ADD16 DIVIDE SHIFT SUB16 jump_if ");
    REQUIRE(static_cast<unsigned>(opcode_of<machine, WIDEN>) ==
            static_cast<unsigned>(ctisel::opcode::argument) + 1);
}

TEST_CASE("parts, joins and subsets share units") {
    constexpr auto classes = ctisel::tables<machine>.classes;
    STATIC_REQUIRE(unit_of<machine, "cl"> == unit_of<machine, "c">);
    STATIC_REQUIRE(unit_of<machine, "cd"> == unit_of<machine, "c">);
    STATIC_REQUIRE(classes[ctisel::class_id_of<machine, DWORD>].span == 2);
    STATIC_REQUIRE(classes[ctisel::class_id_of<machine, LOW>].units ==
                   (register_set::of(1) | register_set::of(2)));
    STATIC_REQUIRE(ctisel::tables<machine>.reserved == register_set::of(unit_of<machine, "d">));
}

TEST_CASE("operands carry their constraints") {
    STATIC_REQUIRE(info<machine, SHIFT>.operands[0].tied_to == 1);
    STATIC_REQUIRE(info<machine, SHIFT>.operands[1].tied_to == 0);
    STATIC_REQUIRE(info<machine, SHIFT>.operands[2].fixed == unit_of<machine, "c">);
    STATIC_REQUIRE(info<machine, WIDEN>.operands[0].early_clobber);
    STATIC_REQUIRE(info<machine, ADD>.is_commutable);
    STATIC_REQUIRE(!info<machine, SUB>.is_commutable);
}

TEST_CASE("implicit operands follow from meanings, forms and declarations") {
    STATIC_REQUIRE(info<machine, SHIFT>.implicit.defs ==
                   (register_set::of(0) | register_set::of(1)));
    STATIC_REQUIRE(info<machine, SHIFT>.implicit.uses == register_set::of(3));
    STATIC_REQUIRE(info<machine, ADD>.implicit.flags_read == 0);
    STATIC_REQUIRE(info<machine, ADD>.implicit.flags_written != 0);
    STATIC_REQUIRE(info<machine, jump_if>.implicit.flags_read ==
                   info<machine, ADD>.implicit.flags_written);
    STATIC_REQUIRE((info<machine, SHIFT>.implicit.flags_written &
                    info<machine, ADD>.implicit.flags_written) == 0);
}

TEST_CASE("control flow and traps are inferred too") {
    STATIC_REQUIRE(info<machine, jump_if>.is_terminator);
    STATIC_REQUIRE(info<machine, jump_if>.falls_through);
    STATIC_REQUIRE(info<machine, DIVIDE>.may_trap);
    STATIC_REQUIRE(!info<machine, DIVIDE>.has_side_effects);
}

} // namespace tables_test
