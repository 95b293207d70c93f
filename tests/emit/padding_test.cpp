// Padding that depends on an instruction's own address, among branches that grow.
#include "harness/catch.hpp"

#include <cstdint>
#include <ctisel/backend.hpp>
#include <random>
#include <vector>

namespace padding_test {
namespace {

using namespace ctisel::dsl;

template <class Value>
using half = unit<16, field<15, 0, Value>>;
constexpr unsigned filler = 0xf111;
constexpr unsigned padding = 0xbf00;
constexpr unsigned literal = 0xda7a;

// clang-format off
using to = label<"to">;
using distance = op::sub<to, here>;
struct FILL : instruction<no_effects, encoding<half<lit<filler>>>> {};
struct WORD : instruction<no_effects, encoding<only_if<op::bit_and<here, lit<2>>, half<lit<padding>>>,
                                               half<lit<literal>>, half<lit<literal>>>> {};
struct JUMP : instruction<pattern<op::jump<to>>, encoding<relaxed<
    unit<16, field<15, 5, lit<0>>, signed_field<4, 0, distance>>,
    unit<32, signed_field<31, 16, distance>, field<15, 0, lit<0x8000>>>>>> {};
struct ALIGN : instruction<no_effects, encoding<only_if<op::bit_and<here, lit<2>>, half<lit<padding>>>>> {};
using address = symbol<"address", i32>;
struct ADDRESS : instruction<operands<address>, no_effects, encoding<unit<32, field<31, 0, address>>>> {};
struct chip : target<FILL, WORD, JUMP, ALIGN, ADDRESS> {};
// clang-format on

using code = ctisel::instruction_list<64>;
constexpr std::uint32_t block_count = 8;

code random_code(unsigned seed) {
    std::mt19937 random(seed);
    code made;
    for (std::uint32_t block = 0; block != block_count; ++block) {
        made.begin_block(block);
        for (auto left = random() % 5; left != 0; --left) {
            const ctisel::operand target[] = {
                {.kind = ctisel::operand_kind::label,
                 .id = static_cast<std::uint32_t>(random() % block_count)}};
            switch (random() % 3) {
            case 0: made.emit(ctisel::opcode_of<chip, FILL>, {}); break;
            case 1: made.emit(ctisel::opcode_of<chip, WORD>, {}); break;
            default: made.emit(ctisel::opcode_of<chip, JUMP>, target);
            }
        }
    }
    return made;
}

} // namespace

TEMPLATE_TEST_CASE("padding aligns what follows it, however the branches grow", "",
                   ctisel::encoder::compact, ctisel::encoder::fast) {
    unsigned paddings = 0;
    unsigned far_jumps = 0;
    for (unsigned seed = 0; seed != 300; ++seed) {
        CAPTURE(seed);
        const code source = random_code(seed);
        std::uint16_t halves[256]{};
        std::uint32_t blocks[block_count];
        std::byte memory[2048];
        const ctisel::encoded done = ctisel::encode<chip, TestType>(
            source, std::as_writable_bytes(std::span(halves)), {}, ctisel::arena(memory), blocks);
        REQUIRE(done);

        std::size_t at = 0;
        for (std::size_t i = 0; i != source.size(); ++i) {
            if (source[i].code == ctisel::opcode_of<chip, FILL>) {
                REQUIRE(halves[at++] == filler);
            } else if (source[i].code == ctisel::opcode_of<chip, WORD>) {
                if (at % 2 != 0) {
                    REQUIRE(halves[at++] == padding);
                    ++paddings;
                }
                REQUIRE((halves[at] == literal && halves[at + 1] == literal));
                at += 2;
            } else {
                const bool is_far = halves[at] == 0x8000;
                const std::int64_t reach = is_far ? ctisel::detail::sign_extend(halves[at + 1], 16)
                                                  : ctisel::detail::sign_extend(halves[at], 5);
                REQUIRE(static_cast<std::int64_t>(2 * at) + reach ==
                        blocks[source[i].operands[0].id]);
                far_jumps += is_far ? 1 : 0;
                at += is_far ? 2 : 1;
            }
        }
        REQUIRE(2 * at == done.size);
    }
    CHECK(paddings > 100);
    CHECK(far_jumps > 100);
}

TEST_CASE("a relocation moves past padding that was empty before a branch grew") {
    code source;
    const ctisel::operand far[] = {{.kind = ctisel::operand_kind::label, .id = 1}};
    const ctisel::operand named[] = {{.kind = ctisel::operand_kind::symbol}};
    source.begin_block(0);
    source.emit(ctisel::opcode_of<chip, JUMP>, far);
    source.emit(ctisel::opcode_of<chip, FILL>, {});
    source.emit(ctisel::opcode_of<chip, ALIGN>, {});
    source.emit(ctisel::opcode_of<chip, ADDRESS>, named);
    for (int i = 0; i != 8; ++i) source.emit(ctisel::opcode_of<chip, FILL>, {});
    source.begin_block(1);

    std::byte bytes[64];
    ctisel::relocation relocations[1];
    std::byte memory[1024];
    REQUIRE(ctisel::encode<chip>(source, bytes, relocations, ctisel::arena(memory)));
    CHECK(relocations[0].offset == 8);
}

TEST_CASE("a sink for straight-line code pads too") {
    std::uint16_t halves[4]{};
    std::byte memory[1024];
    ctisel::encoding_sink<chip, ctisel::encoder::compact, ctisel::straight_line> out(
        std::as_writable_bytes(std::span(halves)), {}, ctisel::arena(memory));
    out.emit(ctisel::opcode_of<chip, FILL>, {});
    out.emit(ctisel::opcode_of<chip, WORD>, {});
    REQUIRE(out.finish().size == 8);
    CHECK((halves[1] == padding && halves[2] == literal));
}

} // namespace padding_test
