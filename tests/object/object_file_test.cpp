// Objects for a target of a user's own, and the errors. The bundled targets' are tested with them.
#include "harness/catch.hpp"
#include "targets/common/work_folder.hpp"
#include <ctisel/backend.hpp>
#include <ctisel/linking.hpp>
#include <ctisel/object.hpp>

namespace object_test {
namespace {

using namespace ctisel::dsl;
using ctisel::data_section, ctisel::link_error, ctisel::linkage, ctisel::object_file;

// A few instructions of the i386, whose fields count from three different origins.
// clang-format off
struct GR : register_class<holds<i32>, registers<"eax", "ecx">> {};
using rd = out<"rd", GR>;
using target_symbol = symbol<"s", i32>;
using offset = imm<"k", i32, signed_bits<16>>;
template <unsigned Byte> using octet = unit<8, field<7, 0, lit<Byte>>>;
template <class Value> using word = unit<32, signed_field<31, 0, Value>>;
using move_to_rd = unit<8, field<7, 3, lit<0x17>>, field<2, 0, rd>>;

struct MOV : instruction<pattern<set<rd, target_symbol>>, encoding<move_to_rd, word<target_symbol>>> {};
struct MOVsum : instruction<pattern<set<rd, op::add<target_symbol, offset>>>, alias_of<MOV>,
    encoding<move_to_rd, word<op::add<offset, target_symbol>>>> {};
struct CALL : instruction<operands<target_symbol>, is_call, no_effects,
    encoding<octet<0xE8>, word<op::sub<target_symbol, next_instruction>>>> {};
struct PUSHdistance : instruction<operands<target_symbol>, has_side_effects<>, may_load<false>, may_store<false>,
    encoding<only_if<lit<1>, octet<0x68>>, word<op::sub<target_symbol, here>>>> {};

struct base_facts : linking::facts<linking::elf_machine<3, 32>, linking::code_alignment<4>,
                                   linking::address<MOV, 1>, linking::call<CALL, 4>> {};
struct base : target<MOV, MOVsum, CALL, base_facts> {};
struct more_facts : linking::facts<linking::address<PUSHdistance, 2>, linking::code_alignment<8>> {};
struct extended : target<group<more_facts>, extends<base>, PUSHdistance> {};
struct restricted : target<extends<extended>, restricted_to<operations<op::symbol>>> {};
// clang-format on

constexpr const ctisel::object_format& format = ctisel::object_format_of<extended>;
static_assert(format.elf_machine == 3 && format.code_alignment == 8);
static_assert(ctisel::object_format_of<restricted>.elf_machine == 3);
static_assert(ctisel::object_format_of<restricted>.relocation_kinds.size() == 1);

/// Each instruction once, on symbol 1.
template <class Encoder = ctisel::encoder::compact>
struct sample_code : ctisel::compiled {
    std::byte bytes[20]{};
    ctisel::relocation references[4];

    sample_code() {
        using ctisel::opcode_of, ctisel::operand_kind;
        const ctisel::operand ecx{operand_kind::physical_register, 0, true, 1};
        const ctisel::operand one{operand_kind::symbol, ctisel::absent, false, 1, 100};
        const ctisel::operand amount{operand_kind::immediate, ctisel::absent, false, 0, -30};
        ctisel::instruction_list<> list;
        list.emit(opcode_of<extended, MOV>, std::array{ecx, one});
        list.emit(opcode_of<extended, MOVsum>, std::array{ecx, one, amount});
        list.emit(opcode_of<extended, CALL>, std::array{one});
        list.emit(opcode_of<extended, PUSHdistance>, std::array{one});
        std::byte memory[256];
        REQUIRE(ctisel::encode<extended, Encoder>(list, bytes, references, ctisel::arena(memory)));
        code = bytes;
        relocations = references;
    }
};

link_error error_of(const object_file& object) { return object.write().error.linking; }

TEMPLATE_TEST_CASE("an immediate that is added to a symbol becomes the addend", "",
                   ctisel::encoder::compact, ctisel::encoder::fast) {
    sample_code<TestType> sample;
    CHECK(sample.references[0].addend == 100);
    CHECK(sample.references[1].addend == 70);
    CHECK(apply_relocation(sample.references[1], sample.bytes, 0, 0x1000));
    CHECK(sample.bytes[6] == std::byte{70});
    CHECK(sample.bytes[7] == std::byte{0x10});
}

TEST_CASE("a linker gives a user's target the bytes that apply_relocation does", "[.linkers]") {
    sample_code sample;
    object_file object(format);
    object.define(object.declare("a name, with \"text\"\n"), sample);
    object.declare("there");
    const ctisel::object_bytes written = object.write();
    REQUIRE(written);
    const harness::work_folder folder;
    folder.write("ours.o",
                 {reinterpret_cast<const char*>(written.bytes.data()), written.bytes.size()});
    folder.write("script", "SECTIONS { .text 0x10000 : { *(.text) } } there = 0x345678;");
    folder.run("ld.lld-19 --fatal-warnings --oformat=binary -e 0 -T script ours.o -o image");
    for (const ctisel::relocation& each : sample.references)
        CHECK(apply_relocation(each, sample.bytes, 0x10000, 0x345678));
    CHECK(folder.read("image") == std::string(reinterpret_cast<const char*>(sample.bytes), 20));
    folder.run("llvm-nm-19 ours.o > names");
    CHECK(folder.read("names").find("T a name, with \"text\"\n") != std::string::npos);
}

TEST_CASE("names are numbered in order, and checked") {
    object_file object(format);
    CHECK(object.declare("a") == 0);
    CHECK(object.declare("", linkage::local) == 1);
    CHECK(object.declare("", linkage::local) == 2);
    CHECK(object.declare("a") == 0);
    CHECK(object.name_of(0) == "a");
    CHECK(object.write());
    object.declare("a", linkage::hidden);
    CHECK(error_of(object) == link_error::conflicting_linkage);

    using namespace std::literals;
    for (const std::string_view name : {""sv, "a\0b"sv, "a@b"sv}) {
        object_file other(format);
        other.declare(name);
        CHECK(error_of(other) == link_error::invalid_name);
    }
}

TEST_CASE("an object keeps its first error, with the symbol") {
    const sample_code sample;
    object_file object(format);
    const std::uint32_t symbol = object.declare("f");
    REQUIRE(object.define(symbol, sample));

    SECTION("a reference to no symbol") {
        CHECK(error_of(object) == link_error::unknown_symbol);
        CHECK(object.write().error.symbol == 1);
    }
    SECTION("a local symbol without a definition") {
        const std::uint32_t local = object.declare("g", linkage::local);
        CHECK(error_of(object) == link_error::undefined_symbol);
        object.define(local, sample);
        CHECK(object.write());
    }
    SECTION("a second definition") {
        CHECK(!object.define(symbol, {.size = 4}));
        CHECK(!object.define(9, sample));
        CHECK(describe(object.write().error).view() ==
              "linking: symbol 0: the symbol is defined twice");
    }
    SECTION("a function that did not compile") {
        object.define(object.declare("g"), ctisel::compiled{{ctisel::compile_stage::selection}});
        CHECK(object.write().error.stage == ctisel::compile_stage::selection);
        CHECK(object.write().error.symbol == 1);
    }
}

TEST_CASE("code from a target with other references is refused") {
    object_file object(ctisel::object_format_of<base>);
    CHECK(!object.define(object.declare("f"), sample_code()));
    CHECK(error_of(object) == link_error::unknown_relocation);
}

TEST_CASE("data is checked") {
    const auto error_for = [](const ctisel::data_definition& data) {
        object_file object(format);
        object.define(object.declare("data"), data);
        return error_of(object);
    };
    const std::byte four[4]{};
    const ctisel::data_pointer at_start[] = {{0, 0}}, at_end[] = {{1, 0}};
    CHECK(error_for({.bytes = four, .size = 100}) == link_error::none);
    CHECK(error_for({.bytes = four, .alignment = 3}) == link_error::invalid_data);
    CHECK(error_for({.section = data_section::zeroed, .bytes = four}) == link_error::invalid_data);
    CHECK(error_for({.bytes = four, .pointers = at_end}) == link_error::invalid_data);
    CHECK(error_for({.bytes = four, .pointers = at_start}) == link_error::unknown_relocation);
    CHECK(error_for({.section = data_section::zeroed, .size = UINT64_MAX}) ==
          link_error::too_large);
}

} // namespace
} // namespace object_test
