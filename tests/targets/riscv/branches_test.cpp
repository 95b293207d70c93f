// Jumps and branches at the ends of each reach, against sequences written out for the assembler.
#include "harness/catch.hpp"
#include "targets/common/probe.hpp"
#include "targets/riscv/configuration.hpp"

namespace riscv_test::branches_test {
namespace {

using ctisel::operation_id;
using ctisel::type_id;

/// A jump, or a branch if the first argument is zero, as the allocator leaves it.
harness::code transfer(const configuration& tested, bool is_conditional) {
    harness::graph ir;
    ir.begin_block(0);
    const auto value = ir.leaf(operation_id::argument, tested.pointer(), 0);
    ir.add(operation_id::jump, type_id::none, std::array{ir.label(1)});
    ir.begin_block(1);
    const auto zero = ir.leaf(operation_id::constant, tested.pointer(), 0);
    const auto is_zero = ir.add(operation_id::eq, type_id::i1, std::array{value, zero});
    if (is_conditional) {
        ir.add(operation_id::branch, type_id::none, std::array{is_zero, ir.label(1)});
        ir.add(operation_id::trap, type_id::none, {});
    } else {
        ir.add(operation_id::jump, type_id::none, std::array{ir.label(1)});
    }
    return tested.compile(ir, std::array{tested.pointer()}, 0);
}

/// The bytes of that transfer when so many bytes lie between it and its label.
std::string encode_across(const configuration& tested, bool is_conditional, std::int64_t gap) {
    const harness::code with_trap = transfer(tested, true);
    const harness::code plain = transfer(tested, is_conditional);
    const std::size_t filler_size = tested.is_compressed() ? 2 : 4;
    const auto length = static_cast<std::size_t>(std::abs(gap));
    harness::code list;
    const auto fill = [&] {
        for (std::size_t i = 0; i < length; i += filler_size) list.emit(with_trap[1].code, {});
    };
    list.begin_block(gap < 0 ? 1 : 0);
    if (gap < 0) fill();
    list.emit(plain[0].code, plain[0].operands);
    if (gap >= 0) fill();
    list.begin_block(gap < 0 ? 0 : 1);

    const harness::binary encoded = tested.subject.encode(list);
    REQUIRE(encoded.outcome);
    return {reinterpret_cast<const char*>(encoded.bytes.data()) + (gap < 0 ? length : 0),
            encoded.bytes.size() - length};
}

std::string assemble_across(const configuration& tested, const std::string& text,
                            std::int64_t gap) {
    const auto length = static_cast<std::size_t>(std::abs(gap));
    const std::string space = ".zero " + std::to_string(length) + '\n';
    const harness::work_folder folder;
    folder.write("text.s", gap < 0 ? "to:\n" + space + text + '\n' : text + '\n' + space + "to:\n");
    folder.run("llvm-mc-19 -filetype=obj -triple=" + std::string(tested.subject.isa.triple) + ' ' +
               std::string(tested.subject.assembler_options) + " text.s -o text.o");
    folder.run("ld.lld-19 --no-relax --oformat=binary -e 0 text.o -o image");
    const std::string image = folder.read("image");
    return image.substr(gap < 0 ? length : 0, image.size() - length);
}

TEST_CASE("each jump and branch is the shortest that reaches", "[.assembler]") {
    constexpr std::int64_t megabyte = 1 << 20;
    const std::string far_branch = ".option norvc; bnez a0, 1f; jump to, t6; 1:";
    struct reach {
        bool is_conditional;
        std::int64_t gap;
        std::string text;
    };
    std::vector<reach> reaches{{false, -megabyte, "j to"},
                               {false, megabyte, "jump to, t6"},
                               {true, -megabyte - 4, far_branch}};
    for (const std::int64_t gap : {-2052, -2048, 2044, 2048})
        reaches.push_back({false, gap, "j to"});
    for (const std::int64_t gap : {-4100, -4096, -260, -256, 252, 256, 4088, 4092})
        reaches.push_back({true, gap, "beqz a0, to"});

    for (const configuration& tested : configurations()) {
        for (const reach& each : reaches) {
            INFO(tested.subject.name << ": " << each.text << " across " << each.gap);
            CHECK(encode_across(tested, each.is_conditional, each.gap) ==
                  assemble_across(tested, each.text, each.gap));
        }
    }
}

TEST_CASE("a jump table reaches every case, however far", "[.processor]") {
    for (const configuration& tested : configurations()) {
        // The function returns its index plus 10. Its second case is 1 MiB of traps further on.
        harness::graph ir;
        const auto index = ir.leaf(operation_id::argument, tested.pointer(), 0);
        ir.add(operation_id::jump_table, type_id::none,
               std::array{index, ir.label(1), ir.label(2), ir.label(3)});
        for (const std::uint32_t block : {1U, 3U, 2U}) {
            ir.begin_block(block);
            ir.add(operation_id::ret, type_id::none,
                   std::array{ir.leaf(operation_id::constant, tested.pointer(), block + 9)});
        }
        const harness::code compact = tested.compile(ir, std::array{tested.pointer()}, 0);
        const ctisel::opcode trap = transfer(tested, true)[1].code;
        harness::code spread;
        auto block = compact.blocks().begin();
        for (std::size_t i = 0; i < compact.size(); ++i) {
            for (; block != compact.blocks().end() && block->first == i; ++block) {
                for (std::size_t n = 0; block->label == 2 && n < 1U << 19U; ++n)
                    spread.emit(trap, {});
                spread.begin_block(block->label);
            }
            spread.emit(compact[i].code, compact[i].operands);
        }
        const harness::binary encoded = tested.subject.encode(spread);
        REQUIRE(encoded.outcome);
        // Four instructions come before the table, and only a far one has two in each entry.
        CHECK(tested.subject.encode(compact).block_offsets[1] == 16 + 3 * 4);
        CHECK(encoded.block_offsets[1] == 16 + 3 * 8);

        const harness::work_folder folder;
        folder.write("code",
                     {reinterpret_cast<const char*>(encoded.bytes.data()), encoded.bytes.size()});
        folder.write("code.s", ".globl f\n.balign 4\nf: .incbin \"code\"\n");
        folder.write("main.c", "word f(word); void _start(void) { require(0, f(0) != 10 || f(1) != "
                               "11 || f(2) != 12); }");
        harness::build_bare_program(folder, tested.subject.isa, "program",
                                    "-include '" BARE_LINUX_HEADER "' code.s main.c");
        CHECK_NOTHROW(folder.run(harness::command_for(tested.subject.isa, "program")));
    }
}

} // namespace
} // namespace riscv_test::branches_test
