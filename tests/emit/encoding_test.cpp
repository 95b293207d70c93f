// The expected words are what llvm-mc gives for the same RISC-V and AArch64 instructions.
#include "encoded_machine.hpp"
#include "harness/catch.hpp"

#include <algorithm>
#include <ctisel/emit/encode.hpp>
#include <ctisel/emit/encoding_sink.hpp>
#include <random>
#include <tuple>

namespace encoded_machine::encoding_test {
namespace {

using ctisel::encode_error;

struct room {
    std::size_t bytes = 1 << 21;
    std::size_t relocations = 8;
    std::size_t memory = 1 << 16;
};

struct output : ctisel::encoded {
    std::vector<std::byte> buffer;
    std::vector<ctisel::relocation> references;
    std::vector<std::uint32_t> blocks;

    explicit output(const code& list, room given = {})
        : buffer(given.bytes), references(given.relocations), blocks(list.blocks().size()) {
        std::vector<std::byte> memory(given.memory);
        static_cast<encoded&>(*this) = ctisel::encode<machine, ctisel::encoder::fast>(
            list, buffer, references, ctisel::arena(memory), blocks);
        require_same_from([&](std::span<std::byte> bytes, std::span<ctisel::relocation> found) {
            return ctisel::encode<machine>(list, bytes, found, ctisel::arena(memory));
        });
        if (error == encode_error::out_of_memory) return;
        for (const bool in_place : {false, true})
            require_same_from([&](std::span<std::byte> bytes, std::span<ctisel::relocation> found) {
                return stream(list, in_place, bytes, found);
            });
    }

    /// Sends the list through an `encoding_sink`.
    encoded stream(const code& list, bool in_place, std::span<std::byte> bytes,
                   std::span<ctisel::relocation> found) const {
        std::vector<std::byte> memory(256 * (list.size() + blocks.size()) + (1 << 16));
        ctisel::encoding_sink<machine> sink(bytes, found, ctisel::arena(memory));
        auto block = list.blocks().begin();
        for (std::size_t at = 0; at <= list.size(); ++at) {
            for (; block != list.blocks().end() && block->first == at; ++block)
                sink.begin_block(block->label);
            if (at == list.size()) break;
            const auto [number, operands] = list[at];
            if (in_place) {
                std::ranges::copy(operands, sink.begin_instruction(operands.size()));
                sink.end_instruction(number, operands.size());
                continue;
            }
            sink.emit(number, operands.first(operands.size() / 2));
            for (const operand& each : operands.subspan(operands.size() / 2)) sink.extend(each);
        }
        std::vector<std::uint32_t> offsets(blocks.size());
        const encoded outcome = sink.finish(offsets);
        if (outcome) REQUIRE(offsets == blocks);
        return outcome;
    }

    void require_same_from(const auto& other_way) const {
        std::vector<std::byte> own(buffer.size());
        std::vector<ctisel::relocation> own_references(references.size());
        const ctisel::encoded other = other_way(own, own_references);
        REQUIRE(std::tuple(other.error, other.instruction) == std::tuple(error, instruction));
        if (error > encode_error::too_many_relocations) return;
        REQUIRE(std::tuple(other.size, other.relocation_count) ==
                std::tuple(size, relocation_count));
        if (!other) return;
        std::vector<std::byte> expected(buffer.data(), buffer.data() + size);
        for (std::size_t i = 0; i < relocation_count; ++i) {
            REQUIRE(ctisel::apply_relocation(own_references[i], own, 0x1000, 0x23458) ==
                    ctisel::apply_relocation(references[i], expected, 0x1000, 0x23458));
        }
        REQUIRE(std::equal(expected.begin(), expected.end(), own.begin()));
    }

    std::uint32_t word(std::size_t offset, std::size_t width = 4) const {
        REQUIRE(error == encode_error::none);
        REQUIRE(offset + width <= size);
        std::uint32_t value = 0;
        while (width-- != 0)
            value = value << 8U | static_cast<std::uint32_t>(buffer[offset + width]);
        return value;
    }
};

constexpr operand a0 = physical<"a0">;
constexpr operand a1 = physical<"a1">;
constexpr operand ra = physical<"ra">;

TEST_CASE("fields take register numbers and immediates") {
    CHECK(output(code().add<ADDI>({a0, a1, number(-2048)})).word(0) == 0x80058513);
}

TEST_CASE("the first alternative that fits is taken") {
    const output both(code().add<LI>({a0, number(-32)}).add<LI>({a0, number(32)}));
    CHECK(both.size == 6);
    CHECK(both.word(0, 2) == 0x5501);
    CHECK(both.word(2) == 0x02000513);
}

TEST_CASE("a form contributes fields to its instruction") {
    CHECK(output(code().add<ORR>({a0, a1, form_at<lsl>(3), ra, number(5)})).word(0) == 0x2a01156a);
    CHECK(output(code().add<ORR>({a0, a1, form_at<plain>(3), ra})).word(0) == 0x2a01016a);
}

TEST_CASE("a branch is short up to the edge of its range") {
    CHECK(output(code().branch(1).pad(4090).place(1)).word(0) == 0x7eb50fe3);
    CHECK(output(code().place(1).pad(4096).branch(1)).word(4096) == 0x80b50063);

    const output forward(code().branch(1).pad(4092).place(1));
    CHECK(forward.word(0) == 0x00b51463);
    CHECK(forward.word(4) == 0x0000106f);
    CHECK(forward.word(8) == 0xeeeeeeee);
    CHECK(forward.blocks[0] == 4100);
    CHECK(output(code().place(1).pad(4098).branch(1)).word(4102) == 0xffbfe06f);
}

/// Each branch only just reaches over the next, and the last one does not reach at all.
code chain_of_branches(std::uint32_t count) {
    code list;
    for (std::uint32_t i = 0; i < count; ++i) {
        list.branch(i);
        if (i != 0) list.place(i - 1);
        list.pad(i + 1 == count ? 4092 : 4086);
    }
    return list.place(count - 1).place(count).branch(count);
}

TEST_CASE("a branch that grows pushes others out of range") {
    CHECK(output(chain_of_branches(5)).size == 5 * (8 + 4086) + 6 + 4);
    // Beyond the limit on rounds, even the last branch, to itself, is long.
    CHECK(output(chain_of_branches(40)).size == 40 * (8 + 4086) + 6 + 8);
}

std::int64_t gather(std::uint32_t word, std::initializer_list<std::array<unsigned, 3>> pieces,
                    unsigned sign_bit) {
    std::int64_t value = (word >> 31U) != 0 ? -(std::int64_t{1} << sign_bit) : 0;
    for (const auto& [from, width, place] : pieces)
        value |= ((word >> from) & ((1U << width) - 1)) << place;
    return value;
}

TEST_CASE("random branches arrive, and are long only if they must be") {
    std::mt19937 random(GENERATE(1U, 2U, 3U, 4U));
    constexpr std::uint32_t count = 200;
    code list;
    std::vector<std::uint32_t> goals;
    for (std::uint32_t i = 0; i < count; ++i) {
        goals.push_back(static_cast<std::uint32_t>((i + count - 30 + random() % 60) % count));
        list.place(i).branch(goals.back()).pad(2 * (random() % 200));
    }
    const output out(list);
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::int64_t wanted = std::int64_t{out.blocks[goals[i]]} - out.blocks[i];
        const std::uint32_t first = out.word(out.blocks[i]);
        if (first == 0x00b51463) {
            CHECK(4 + gather(out.word(out.blocks[i] + 4), {{21, 10, 1}, {20, 1, 11}, {12, 8, 12}},
                             20) ==
                  wanted);
            CHECK((wanted < -4096 || wanted - 4 > 4094));
        } else {
            CHECK(gather(first, {{25, 6, 5}, {8, 4, 1}, {7, 1, 11}}, 12) == wanted);
        }
    }
}

TEST_CASE("a table of labels follows its instruction") {
    const output out(
        code().place(7).pad(2).add<TABLE>({a0, block(3), block(7), block(3)}).pad(1).place(3));
    CHECK(out.word(2) == 0x04fd040a);
}

TEST_CASE("relocations move with the code, and can be applied again") {
    output out(code().branch(1).add<CALL>({named(9, 0x800)}).pad(4092).place(1));
    REQUIRE(out.relocation_count == 2);
    out.references.resize(2);
    CHECK(out.references[1].symbol == 9);
    CHECK(out.references[1].offset == 12);
    CHECK(out.references[1].instruction_end == 16);
    for (const std::uint64_t address : {0xfffU, 0x12346008U})
        for (const ctisel::relocation& each : out.references)
            CHECK(ctisel::apply_relocation(each, out.buffer, 0x1000, address));
    CHECK(!ctisel::apply_relocation(out.references[0], out.buffer, 0, 0x80000000));
    CHECK(!ctisel::apply_relocation(out.references[0], std::span(out.buffer).first(11), 0, 0));
    CHECK(out.word(8) == 0x12346097);
    CHECK(out.word(12) == 0x800080e7);
}

encode_error error_of(const code& list) { return output(list).error; }

TEST_CASE("a value that does not fit is an error") {
    const output out(code().pad(3).add<ADDI>({a0, a1, number(2048)}));
    CHECK(out.error == encode_error::out_of_range);
    CHECK(out.instruction == 3);
    CHECK(error_of(code().add<LI>({a0, number(-2049)})) == encode_error::out_of_range);
    CHECK(error_of(code().add<ORR>({a0, a1, form_at<lsl>(3), ra, number(32)})) ==
          encode_error::out_of_range);
    CHECK(error_of(code().branch(1).pad(1).place(1)) == encode_error::out_of_range);
    CHECK(error_of(code().branch(1).pad(1 << 20).place(1)) == encode_error::out_of_range);
    CHECK(error_of(code().add<TABLE>({a0, block(1)}).pad(126).place(1)) == encode_error::none);
    CHECK(error_of(code().add<TABLE>({a0, block(1)}).pad(127).place(1)) ==
          encode_error::out_of_range);
}

TEST_CASE("malformed code is refused") {
    const operand unallocated{.kind = operand_kind::virtual_register};
    const operand foreign{.kind = operand_kind::physical_register, .id = 4};
    const operand unknown_form{.kind = operand_kind::form, .id = 2, .value = 3};
    for (const code& list :
         {code().add<ADDI>({a0, a1}), code().add<ADDI>({a0, a1, a1}),
          code().add<LI>({unallocated, number(0)}), code().add<LI>({foreign, number(0)}),
          code().add<NEG>({a0, a1}), code().add<ORR>({a0, a1, unknown_form, ra}),
          code().add<ORR>({a0, a1, form_at<lsl>(3), ra}),
          code().add<ORR>({a0, a1, form_at<plain>(-1), ra})})
        CHECK(error_of(list) == encode_error::malformed_operands);

    for (const ctisel::opcode opcode :
         {ctisel::opcode::copy, ctisel::opcode_of<machine, SUB>, ctisel::opcode{999}}) {
        code list;
        list.emit(opcode, std::array{a0, a0, a0});
        CHECK(error_of(list) == encode_error::no_encoding);
    }
    CHECK(error_of(code().place(2).branch(1)) == encode_error::unknown_label);
    CHECK(error_of(code().place(2).branch(3)) == encode_error::unknown_label);
    CHECK(error_of(code().place(2).pad(1).place(2)) == encode_error::repeated_label);
}

TEST_CASE("a block may start at the end of the code, but not past it") {
    const auto error_with_start = [](std::uint32_t start) {
        std::array<std::byte, 64> bytes{};
        std::array<std::byte, 256> memory{};
        return ctisel::encode<machine>(two_blocks(start), bytes, {}, ctisel::arena(memory)).error;
    };
    CHECK(error_with_start(1) == encode_error::none);
    CHECK(error_with_start(2) == encode_error::unknown_label);
}

TEST_CASE("too little room is reported with what is needed") {
    const code list = code().branch(1).add<CALL>({named(0)}).pad(4092).place(1);
    for (const std::size_t capacity : {0U, 5U, 4104U, 4107U}) {
        const output out(list, {.bytes = capacity});
        CHECK(out.error == encode_error::buffer_too_small);
        CHECK(out.size == 4108);
    }
    const output out(list, {.relocations = 1});
    CHECK(out.error == encode_error::too_many_relocations);
    CHECK(out.relocation_count == 2);
    CHECK(output(list, {.memory = 2 * 4 + 8 + 27}).error == encode_error::out_of_memory);
    CHECK(output(list, {4108, 2, 2 * 4 + 8 + 28}).error == encode_error::none);
    CHECK(output(code(), {0, 0, 4}).size == 0);
}

} // namespace
} // namespace encoded_machine::encoding_test
