// The small readers: LEB128 and values.
#include "cli/values.hpp"
#include "harness/catch.hpp"

namespace text_test {

using namespace wasmjit;
using bytes = std::vector<std::uint8_t>;

TEST_CASE("LEB128 numbers are read up to the edges of their width") {
    CHECK(reader(bytes{0xff, 0xff, 0xff, 0xff, 0x0f}).unsigned_leb() == UINT32_MAX);
    CHECK(reader(bytes{0x80, 0x80, 0x00}).unsigned_leb() == 0);
    CHECK(reader(bytes{0x40}).signed_leb(32) == -64);
    CHECK(reader(bytes{0x80, 0x80, 0x80, 0x80, 0x78}).signed_leb(32) == INT32_MIN);
    bytes lowest(9, 0x80);
    lowest.push_back(0x7f);
    CHECK(reader(lowest).signed_leb(64) == INT64_MIN);

    lowest.back() = 0x01;
    CHECK_THROWS_WITH(reader(lowest).signed_leb(64), "integer too large at offset 0");
    CHECK_THROWS_WITH(reader(lowest).unsigned_leb(), "integer representation too long at offset 0");
    CHECK_THROWS_WITH(reader(bytes{0x80, 0x80}).unsigned_leb(), "unexpected end at offset 2");
    CHECK_THROWS_AS(reader(bytes{0x80, 0x80, 0x80, 0x80, 0x10}).unsigned_leb(), module_error);
    CHECK_THROWS_AS(reader(bytes{0x80, 0x80, 0x80, 0x80, 0x08}).signed_leb(32), module_error);
}

TEST_CASE("values are parsed whole and in range") {
    CHECK(parse_value(type_id::i32, "-2147483648").bits == 0x80000000);
    CHECK(to_string(parse_value(type_id::i32, "4294967295")) == "-1");
    CHECK(to_string(parse_value(type_id::i64, "-0x10")) == "-16");
    CHECK(parse_value(type_id::f32, "-0").bits == 0x80000000);
    CHECK(to_string(parse_value(type_id::f64, "1e300")) == "1e+300");
    for (const char* bad : {"", "-", "--1", "1x", "0x", "1.0", "-2147483649", "4294967296"})
        CHECK_THROWS_AS(parse_value(type_id::i32, bad), std::invalid_argument);
    CHECK_THROWS_AS(parse_value(type_id::f32, "1e300"), std::invalid_argument);
}

} // namespace text_test
