#include "harness/catch.hpp"

#include <ctisel/code/code_view.hpp>
#include <vector>

namespace {

using namespace ctisel;
using namespace ctisel::detail;
using operands = std::vector<operand>;

constexpr operand input{operand_kind::virtual_register, 0, false, 1};
constexpr operand result{operand_kind::virtual_register, 0, true, 2};
constexpr operand target{.kind = operand_kind::label};

constexpr operand number(std::int64_t value) { return {.value = value}; }
constexpr operand physical(std::uint32_t unit, std::uint8_t in_class = 0) {
    return {operand_kind::physical_register, in_class, false, unit};
}
constexpr operand form(std::uint32_t id, std::int64_t first) {
    return {.kind = operand_kind::form, .id = id, .value = first};
}

// One instruction with two operands, one form with one, and classes of single and joined registers.
constexpr auto binary = static_cast<opcode>(generic_opcode_count);
constexpr instruction_traits instructions[] = {{}, {}, {}, {}, {.operand_count = 2}};
constexpr instruction_traits forms[] = {{.operand_count = 1}};
constexpr register_class_traits classes[] = {{{}, 1}, {{}, 2}};
constexpr machine_tables machine{instructions, forms, {}, {}, classes, {}};

bool is_known(opcode code, const operands& given) {
    instruction_list<4> list;
    list.emit(code, given);
    return code_view(list).is_known(0, machine);
}

/// Unlike an `instruction_list`, this can hold blocks that are out of order.
struct five_instructions {
    std::vector<block_start> starts;

    static std::size_t size() { return 5; }
    const std::vector<block_start>& blocks() const { return starts; }
};

} // namespace

TEST_CASE("code without blocks counts as one block") {
    const five_instructions code;
    const code_view view(code);
    CHECK(view.block_count() == 1);
    CHECK(view.highest_label() == 0);
    CHECK(view.label_of(0) == 0);
    CHECK(view.instructions_of(0) == index_range{0, 5});
    CHECK(view.is_valid(view.instructions_of(0)));
}

TEST_CASE("a block ends where the next one starts, and may be empty") {
    const five_instructions code{{{7, 0}, {9, 2}, {3, 2}}};
    const code_view view(code);
    REQUIRE(view.block_count() == 3);
    CHECK(view.highest_label() == 9);
    CHECK(view.label_of(2) == 3);
    CHECK(view.instructions_of(0) == index_range{0, 2});
    CHECK(view.instructions_of(1) == index_range{2, 2});
    CHECK(view.instructions_of(2) == index_range{2, 5});
    for (std::uint32_t id = 0; id < 3; ++id) CHECK(view.is_valid(view.instructions_of(id)));
}

TEST_CASE("a block that is out of order or beyond the list is invalid") {
    const five_instructions code{{{0, 0}, {1, 4}, {2, 3}, {3, 6}}};
    const code_view view(code);
    CHECK(view.is_valid(view.instructions_of(0)));
    for (std::uint32_t id = 1; id < 4; ++id) CHECK_FALSE(view.is_valid(view.instructions_of(id)));
}

TEST_CASE("an instruction may name only what the tables know") {
    CHECK(is_known(binary, {result, input}));
    CHECK_FALSE(is_known(static_cast<opcode>(generic_opcode_count + 1), {result, input}));
    CHECK_FALSE(is_known(binary, {result}));

    CHECK(is_known(binary, {result, physical(127)}));
    CHECK_FALSE(is_known(binary, {result, physical(127, 1)}));
    CHECK_FALSE(is_known(binary, {result, physical(UINT32_MAX)}));
    CHECK_FALSE(is_known(binary, {result, physical(0, 2)}));

    CHECK(is_known(binary, {result, form(0, 2), input}));
    CHECK_FALSE(is_known(binary, {result, form(1, 2), input}));
    CHECK_FALSE(is_known(binary, {result, form(0, 3), input}));
    CHECK_FALSE(is_known(binary, {result, form(0, -1), input}));
}

TEST_CASE("each kind of register has its own limit") {
    CHECK(is_valid_register(input, machine.classes, 2U, 1));
    CHECK_FALSE(is_valid_register(input, machine.classes, 1U, 32));
    CHECK(is_valid_register(physical(31), machine.classes, 0U, 32));
    CHECK_FALSE(is_valid_register(physical(32), machine.classes, 100U, 32));
}

TEST_CASE("registers and outputs must stand where they are declared") {
    constexpr operand_constraint declared[] = {{operand_kind::virtual_register, 0, true}, {}};
    CHECK(matches_declaration(operands{result, number(1)}.data(), declared));
    CHECK_FALSE(matches_declaration(operands{input, number(1)}.data(), declared));
    CHECK_FALSE(matches_declaration(operands{result, input}.data(), declared));
}

TEST_CASE("generic instructions have fixed shapes") {
    CHECK(is_valid_generic(opcode::copy, operands{result, physical(3)}, 0));
    CHECK_FALSE(is_valid_generic(opcode::copy, operands{result, result}, 0));
    CHECK_FALSE(is_valid_generic(opcode::copy, operands{result, number(3)}, 0));
    CHECK(is_valid_generic(opcode::implicit_def, operands{result}, 0));
    CHECK_FALSE(is_valid_generic(opcode::implicit_def, operands{result, input}, 0));
    CHECK(is_valid_generic(opcode::argument, operands{result, number(1)}, 2));
    CHECK_FALSE(is_valid_generic(opcode::argument, operands{result, number(2)}, 2));
    CHECK_FALSE(is_valid_generic(opcode::argument, operands{result, number(-1)}, 2));

    CHECK(is_valid_phi(operands{result, target, input, target, physical(0)}));
    CHECK_FALSE(is_valid_phi(operands{}));
    CHECK_FALSE(is_valid_phi(operands{result, target}));
    CHECK_FALSE(is_valid_phi(operands{input, target, input}));
    CHECK(is_valid_phi_input(target, physical(0)));
    CHECK_FALSE(is_valid_phi_input(input, input));
    CHECK_FALSE(is_valid_phi_input(target, number(0)));
}
