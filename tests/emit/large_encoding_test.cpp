// The default encoder on encodings that are too large for its byte-code.
#include "harness/catch.hpp"

#include <array>
#include <ctisel/ctisel.hpp>
#include <ctisel/emit/encode.hpp>

namespace large_encoding_test {
namespace {

using namespace ctisel::dsl;

struct R : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3">> {};
using source = in<"source", R>;

template <class Value>
using twice = op::add<Value, Value>;
template <class Value>
using times_32 = twice<twice<twice<twice<twice<Value>>>>>;

template <unsigned Number>
using wide =
    instruction<operands<source>, no_effects,
                encoding<unit<16, field<15, 0, op::add<times_32<times_32<source>>, lit<Number>>>>>>;
struct A : wide<1> {};
struct B : wide<2> {};
struct C : wide<3> {};
struct D : wide<4> {};
struct E : wide<5> {};
struct F : wide<6> {};
struct G : wide<7> {};
struct H : wide<8> {};
struct heavy : target<A, B, C, D, E, F, G, H> {};

} // namespace

TEST_CASE("the default encoder expands what is too large to interpret") {
    STATIC_REQUIRE(ctisel::detail::encoding_chunk_of<heavy, 0>.is_too_large);
    ctisel::instruction_list<2> code;
    code.emit(ctisel::opcode_of<heavy, H>,
              std::array{ctisel::operand{ctisel::operand_kind::physical_register, 0, false, 3}});
    std::array<std::byte, 2> bytes{};
    std::array<std::byte, 64> memory{};
    REQUIRE(ctisel::encode<heavy>(code, bytes, {}, ctisel::arena(memory)));
    CHECK(bytes == std::array{std::byte{8}, std::byte{3 * 1024 / 256}});
}

} // namespace large_encoding_test
