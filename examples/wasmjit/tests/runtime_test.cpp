// wasmjit as a library: host functions, traps and page protections.
#include "assemble.hpp"
#include "harness/catch.hpp"
#include "runtime/instance.hpp"
#include "runtime/traps.hpp"

#include <bit>
#include <cstdlib>
#include <fstream>

namespace runtime_test {

using namespace wasmjit;
using enum type_id;

namespace {

compile_options options_under_test() {
    const char* const target = std::getenv("WASMJIT_TARGET");
    compile_options options;
    options.target = target != nullptr ? target : "";
    options.is_emulated = std::getenv("WASMJIT_EMULATE") != nullptr;
    return options;
}

struct program {
    program(const std::string& text, const std::vector<host_function>& host)
        : bytes(assemble(text)), code(compile(bytes, options_under_test())), running(code, host) {}

    std::vector<std::uint8_t> bytes;
    compiled_module code;
    instance running;
};

const std::string calls_back = R"(
    (import "host" "visit" (func $visit (param i32) (result i32)))
    (func (export "f") (param i32) (result i32)
      (i32.add (i32.div_u (i32.const 60) (local.get 0)) (call $visit (local.get 0)))))";

program with_visitor(const decltype(host_function::run)& visit) {
    return {calls_back, {{"host", "visit", {{i32}, {i32}}, visit}}};
}

} // namespace

TEST_CASE("a host function takes and gives several values, and sees the memory", "[runtime]") {
    const auto swap = [](instance& caller, const value_list& given) {
        return value_list{given[1], given[0], {i32, caller.memory()[3]}};
    };
    program loaded(R"((import "host" "swap" (func $swap (param f64 i64) (result i64 f64 i32)))
                      (memory 1) (data (i32.const 3) "\2a") (export "direct" (func $swap))
                      (func (export "f") (result i64 f64 i32)
                        (call $swap (f64.const 1.5) (i64.const -1))))",
                   {{"host", "swap", {{f64, i64}, {i64, f64, i32}}, swap}});
    const value_list expected{
        {i64, UINT64_MAX}, {f64, std::bit_cast<std::uint64_t>(1.5)}, {i32, 42}};
    CHECK(loaded.running.invoke("f", {}) == expected);
    CHECK(loaded.running.invoke("direct", {expected[1], expected[0]}) == expected);
}

TEST_CASE("a host function may call back, and a trap passes out through it", "[runtime]") {
    std::uint64_t stop_at = 1;
    program loaded = with_visitor([&](instance& caller, const value_list& given) {
        if (given[0].bits == stop_at) return value_list{{i32, 0}};
        return caller.invoke("f", {{i32, given[0].bits - 1}});
    });
    CHECK(loaded.running.invoke("f", {{i32, 3}}) == value_list{{i32, 20 + 30 + 60}});
    stop_at = 99;
    CHECK_THROWS_WITH(loaded.running.invoke("f", {{i32, 3}}), "integer divide by zero");
    CHECK(loaded.running.invoke("f", {{i32, 99}}) == value_list{{i32, 0}});
}

TEST_CASE("a host function may catch a trap, and its caller goes on unharmed", "[runtime]") {
    program loaded = with_visitor([](instance& caller, const value_list&) {
        CHECK_THROWS_WITH(caller.invoke("f", {{i32, 0}}), "integer divide by zero");
        return value_list{{i32, 7}};
    });
    CHECK(loaded.running.invoke("f", {{i32, 4}}) == value_list{{i32, 15 + 7}});
}

TEST_CASE("a new instance sees nothing of an old one's memory", "[runtime]") {
    for (int round = 0; round < 3; ++round) {
        program loaded(R"((memory 1)
            (func (export "grow") (result i32) (memory.grow (i32.const 1)))
            (func (export "swap") (result i32)
              (i32.load (i32.const 65536)) (i32.store (i32.const 65536) (i32.const 9))))",
                       {});
        CHECK_THROWS_WITH(loaded.running.invoke("swap", {}), "out of bounds memory access");
        CHECK(loaded.running.invoke("grow", {}) == value_list{{i32, 1}});
        CHECK(loaded.running.invoke("swap", {}) == value_list{{i32, 0}});
        CHECK(loaded.running.memory()[65536] == 9);
    }
}

TEST_CASE("code without bounds checks is not run", "[runtime]") {
    compile_options options = options_under_test();
    options.omits_bounds_checks = true;
    const std::vector<std::uint8_t> bytes = assemble("(memory 1)");
    const compiled_module code = compile(bytes, options);
    CHECK_THROWS_WITH(instance(code, {}), "code without bounds checks cannot run");
}

TEST_CASE("endless recursion through the host is a trap", "[runtime]") {
    program loaded = with_visitor(
        [](instance& caller, const value_list& given) { return caller.invoke("f", given); });
    CHECK_THROWS_WITH(loaded.running.invoke("f", {{i32, 1}}), "call stack exhausted");
}

TEST_CASE("a host function's mistakes come out as exceptions", "[runtime]") {
    program loaded = with_visitor([](instance&, const value_list& given) {
        if (given[0].bits == 1) throw std::logic_error("from the host");
        return value_list{{i64, 0}};
    });
    CHECK_THROWS_WITH(loaded.running.invoke("f", {{i32, 1}}), "from the host");
    CHECK_THROWS_WITH(loaded.running.invoke("f", {{i32, 2}}),
                      "the results of a host function must be (i32)");
    CHECK_THROWS_WITH(loaded.running.invoke("f", {}), "the arguments must be (i32)");
}

TEST_CASE("no page is both writable and executable", "[runtime]") {
    const program loaded("(memory 1) (func (export \"f\"))", {});
    const auto code = reinterpret_cast<std::uintptr_t>(loaded.code.address_of(0));
    std::ifstream maps("/proc/self/maps");
    std::string of_code;
    int shared_with_guest = 0;
    std::uintptr_t start = 0;
    std::uintptr_t end = 0;
    char dash = 0;
    for (std::string access, rest;
         maps >> std::hex >> start >> dash >> end >> access && std::getline(maps, rest);) {
        CHECK(access.find("wx") == std::string::npos);
        if (start <= code && code < end) of_code = access;
        shared_with_guest += rest.find("wasmjit-memory") != std::string::npos;
    }
    CHECK(of_code == "r-xp");
    CHECK(shared_with_guest == (loaded.code.is_emulated ? 1 : 0)); // The memory, but not the code.
}

} // namespace runtime_test
