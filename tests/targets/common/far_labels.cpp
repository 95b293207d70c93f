// Branches and jump tables whose labels lie beyond the reach of their short forms.
#include "harness/catch.hpp"
#include "targets/common/probe.hpp"
#include "targets/common/random_operands.hpp"
#include <algorithm>
#include <ctisel/check/encoding/parts.hpp>

namespace harness::far_labels_test {
namespace {

bool mentions_relaxed(const term& part) {
    return encodings::is(part, encoding_word::relaxed) ||
           std::ranges::any_of(part.children,
                               [](const term* child) { return mentions_relaxed(*child); });
}

/// The instruction goes to label 1, with so many traps between them. A table also has label 2,
/// which is near.
code across(opcode trap, opcode branch, const std::vector<operand>& operands, std::size_t traps,
            bool goes_back) {
    code list;
    list.begin_block(goes_back ? 1 : 0);
    for (std::size_t i = 0; goes_back && i < traps; ++i) list.emit(trap, {});
    list.emit(branch, operands);
    list.begin_block(2);
    for (std::size_t i = 0; !goes_back && i < traps; ++i) list.emit(trap, {});
    list.begin_block(goes_back ? 0 : 1);
    return list;
}

/// Spares the assembler the lines of a long run of traps, which it needs only to skip.
std::string with_run_folded(const std::string& text, const std::string& line, std::size_t count,
                            std::string_view bytes) {
    const std::size_t start = text.find(line);
    std::uint64_t pattern = 0;
    std::memcpy(&pattern, bytes.data(), bytes.size());
    return text.substr(0, start) + ".fill " + std::to_string(count) + ", " +
           std::to_string(bytes.size()) + ", " + std::to_string(pattern) + '\n' +
           text.substr(start + count * line.size());
}

std::string bytes_of(const subject& tested, const code& list) {
    const binary encoded = tested.encode(list);
    REQUIRE(encoded.outcome);
    return {reinterpret_cast<const char*>(encoded.bytes.data()), encoded.bytes.size()};
}

std::string assemble(const subject& tested, const std::string& text) {
    const work_folder folder;
    folder.write("text.s", text);
    folder.run("llvm-mc-19 -filetype=obj -triple=" + std::string(tested.isa.triple) + ' ' +
               std::string(tested.assembler_options) + " text.s -o text.o");
    folder.run("ld.lld-19 --no-relax --oformat=binary -e 0 text.o -o image");
    return folder.read("image");
}

void compare_beyond_reach(const subject& tested, std::size_t number, const term& longer,
                          luck& random) {
    const opcode trap = trap_of(tested);
    code one_trap;
    one_trap.emit(trap, {});
    const std::string trap_bytes = bytes_of(tested, one_trap);

    std::vector<operand> operands;
    do {
        operands =
            operand_source(tested, random, {.first_label = 1, .label_count = 2}).draw(number);
    } while (std::ranges::none_of(operands,
                                  [](const operand& each) {
                                      return each.kind == operand_kind::label && each.id == 1;
                                  }) ||
             !tested.encode(across(trap, opcode_at(number), operands, 0, false)).outcome);

    const bool goes_back = random.one_in(2);
    const std::size_t traps =
        static_cast<std::size_t>(longer.children[1]->value + 32) / trap_bytes.size();
    const code list = across(trap, opcode_at(number), operands, traps, goes_back);
    const std::string text =
        with_run_folded(tested.print(list, ".L"), tested.print(one_trap, ".L"), traps, trap_bytes);
    INFO(text);
    CHECK((assemble(tested, text) == bytes_of(tested, list)));
}

} // namespace

TEST_CASE("the text of a far branch assembles to the encoder's bytes", "[.assembler]") {
    for (const subject& tested : subjects()) {
        INFO(tested.name);
        luck random(1);
        const auto& instructions = tested.facts.target.instructions;
        for (std::size_t number = 0; number < instructions.size; ++number) {
            const instruction_model& each = *instructions[number];
            const bool has_far_text = each.other_assembly->kind == word::far_assembly;
            INFO(each.name.view());
            // An assembler for x86-64 relaxes every branch itself, and one for Arm relaxes some.
            if (!tested.isa.is_bare())
                CHECK(has_far_text ==
                      (mentions_relaxed(*each.encoding) && !tested.isa.has_several_encodings));
            for_each_attribute(*each.syntax, word::far_assembly, [&](const term& longer) {
                compare_beyond_reach(tested, number, longer, random);
            });
        }
    }
}

} // namespace harness::far_labels_test
