// Conditional branches at the ends of their reach.
#include "harness/catch.hpp"
#include "targets/common/random_operands.hpp"

namespace harness::branches_test {

TEST_CASE("beyond its reach, a conditional branch is its opposite over a B") {
    const auto [name, opposite, reach] = GENERATE(table<const char*, const char*, std::uint32_t>(
        {{"TBZ", "TBNZ", 1U << 13U}, {"CBNZ32", "CBZ32", 1U << 18U}, {"Bcc", "Bcc", 1U << 18U}}));
    const subject& tested = subjects().front();
    const target_model& model = tested.facts.target;
    const auto number = [&](const char* of) { return model.instructions.find(make_text(of).hash); };
    const opcode trap = trap_of(tested);
    luck random(1);
    std::vector<operand> operands =
        operand_source(tested, random, {.first_label = 1}).draw(number(name));
    const bool has_code = operands[0].kind == operand_kind::form;
    const auto form = [&](const char* of) {
        return static_cast<std::uint32_t>(model.members.forms.find(make_text(of).hash));
    };

    // The label comes after `gap` traps.
    const auto bytes_of = [&](code list, std::uint32_t gap, std::uint32_t label) {
        for (std::uint32_t i = 0; i < gap; ++i) list.emit(trap, {});
        list.begin_block(label);
        const binary encoded = tested.encode(list);
        REQUIRE(encoded.outcome);
        return encoded.bytes;
    };
    code branch;
    branch.begin_block(0);
    if (has_code) operands[0].id = form("HI");
    branch.emit(opcode_at(number(name)), operands);

    code detour;
    detour.begin_block(0);
    if (has_code) operands[0].id = form("LS");
    detour.emit(opcode_at(number(opposite)), operands);
    detour.emit(opcode_at(number("B")), std::array{operand{.kind = operand_kind::label, .id = 2}});
    detour.begin_block(1);

    CHECK(bytes_of(branch, reach - 2, 1).size() == 4 * (reach - 1));
    const auto printed = [&](std::uint32_t gap) {
        code list = branch;
        for (std::uint32_t i = 0; i < gap; ++i) list.emit(trap, {});
        list.begin_block(1);
        return tested.print(list, ".L").substr(0, 60);
    };
    CHECK(printed(reach - 2).find("\nb .L1\n") == std::string::npos);
    CHECK(printed(reach - 1).find("\nb .L1\n") != std::string::npos);
    CHECK((bytes_of(branch, reach - 1, 1) == bytes_of(detour, reach - 1, 2)));
}

} // namespace harness::branches_test
