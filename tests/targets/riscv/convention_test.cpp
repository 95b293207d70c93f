// Calls between our code and Clang's, with random signatures and frames of every reach.
#include "harness/catch.hpp"
#include "targets/common/work_folder.hpp"
#include "targets/riscv/configuration.hpp"
#include <random>

namespace riscv_test {
namespace {

using ctisel::operation_id;
using ctisel::type_id;

struct c_type {
    type_id id;
    std::string name;
    std::string bits; ///< The unsigned type of its size.
};

const c_type c_types[] = {{type_id::i32, "int", "unsigned"},
                          {type_id::i64, "long long", "unsigned long long"},
                          {type_id::f32, "float", "unsigned"},
                          {type_id::f64, "double", "unsigned long long"}};

/// Calls symbol 0 with its arguments reversed, and then again, so that they must survive a call.
/// The last one waits in a frame slot meanwhile. It returns the second call's result.
harness::graph relay(const configuration& tested, const std::vector<type_id>& types) {
    harness::graph ir;
    ir.begin_block(0);
    std::vector<ctisel::dag_value> passed;
    for (const type_id type : types)
        passed.insert(passed.begin(), ir.leaf(operation_id::argument, type, std::ssize(passed)));
    passed.insert(passed.begin(), ir.leaf(operation_id::symbol, tested.pointer(), 0));
    const auto slot = ir.leaf(operation_id::frame_slot, tested.pointer(), 0);
    ir.add(operation_id::store, type_id::none, std::array{slot, passed[1]});
    ir.add(operation_id::call, types[0], passed);
    passed[1] = ir.add(operation_id::load, types.back(), std::array{slot});
    ir.add(operation_id::ret, type_id::none,
           std::array{ir.add(operation_id::call, types[0], passed)});
    return ir;
}

std::string concatenated(const auto&... parts) { return (std::string() + ... + parts); }

std::string replaced(std::string text, std::string_view old, const std::string& with) {
    for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size())
        text.replace(at, old.size(), with);
    return text;
}

struct program {
    std::string assembly;
    std::string declarations;
    std::string calls;

    void add_case(const configuration& tested, unsigned number, std::mt19937_64& random) {
        const std::string suffix = std::to_string(number);
        // Some signatures are mostly floats, which then overflow into the integer registers.
        const std::size_t float_share = random() % 10;
        std::vector<type_id> types;
        std::string own, reversed, values, checks;
        const c_type* first = nullptr;
        std::string first_bits;
        for (std::size_t i = 0, count = 1 + random() % 24; i < count; ++i) {
            const c_type& type = c_types[random() % 2 + (random() % 9 < float_share ? 2 : 0)];
            const std::string name = "p" + std::to_string(i);
            const std::string bits = "(" + type.bits + ")" + std::to_string(random()) + "u";
            if (i == 0) first = &type, first_bits = bits;
            const char* comma = i == 0 ? "" : ", ";
            types.push_back(type.id);
            own += comma + type.name;
            reversed.insert(0, concatenated(type.name, " ", name, comma));
            values += concatenated(comma, "CAST(", type.name, ", ", bits, ")");
            checks += concatenated("CHECK(CAST(", type.bits, ", ", name, ") == ", bits, ");\n");
        }
        declarations += first->name + " relay" + suffix + "(" + own + ");\n" + first->name +
                        " callee" + suffix + "(" + reversed + ") {\n" + checks +
                        "spoil_registers(); return p0; }\n";
        calls += "current = " + suffix + "; CHECK(CAST(" + first->bits + ", relay" + suffix + "(" +
                 values + ")) == " + first_bits + ");\n";

        const std::uint32_t slot_bytes = 8U << random() % 13;
        const harness::code code = tested.compile(relay(tested, types), types, slot_bytes);
        REQUIRE(tested.subject.encode(code).outcome);
        assembly +=
            ".globl relay" + suffix + "\nrelay" + suffix + ":\n" +
            replaced(tested.subject.print(code, ".L" + suffix + "_"), "sym0", "callee" + suffix);
    }

    /// It exits with the number of the first case that fails.
    std::string source() const {
        return R"(
            #define CAST(type, value) __builtin_bit_cast(type, value)
            #define CHECK(condition) if (!(condition)) leave(current)
            static int current;
            static void leave(long status) {
                asm volatile("mv a0, %0; li a7, 93; ecall" : : "r"(status) : "a0", "a7");
            }
            static void spoil_registers() {
                asm volatile(".irp r, a1,a2,a3,a4,a5,a6,a7,t0,t1,t2; li \\r, -1; .endr"
                             : : : "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t0", "t1", "t2");
            }
        )" + declarations +
               "void _start() {\n" + calls + "leave(0); }\n";
    }
};

TEST_CASE("arguments and results pass to and from Clang's code", "[.processor]") {
    for (const configuration& tested : configurations()) {
        INFO(tested.subject.name);
        std::mt19937_64 random(1);
        program text;
        for (unsigned number = 1; number <= 60; ++number) text.add_case(tested, number, random);

        const harness::work_folder folder;
        folder.write("ours.s", text.assembly);
        folder.write("theirs.c", text.source());
        folder.run("clang-19 -O1 -c -mno-relax --target=" + std::string(tested.subject.isa.triple) +
                   ' ' + std::string(tested.clang_options) + " ours.s theirs.c");
        folder.run("ld.lld-19 ours.o theirs.o -o program");
        folder.run("(" + std::string(tested.subject.isa.emulator) + " program; echo $? > status)");
        CHECK(folder.read("status") == "0\n");
    }
}

} // namespace
} // namespace riscv_test
