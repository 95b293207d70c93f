// Runs the operations that involve memory, several results or control flow.
#if defined(__x86_64__) && defined(__linux__)

#include "harness/catch.hpp"
#include "native.hpp"

#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace x86_test::programs_test {
namespace {

using id = operation_id;
using enum type_id;

constexpr std::uint64_t pattern = 0xf1e2d3c4b5a69788;

ctisel::select_options each_setting() { return GENERATE(from_range(all_settings())); }

TEST_CASE("select takes one of two values of any type") {
    const auto options = each_setting();
    for (const type_id type : {i1, i32, i64, f32, f64}) {
        function_builder ir;
        const value is_small = ir.apply(id::ult, i1, {ir.parameter(2, i64), ir.number(i64, 10)});
        ir.give(
            ir.apply(id::select, type, {is_small, ir.parameter(0, type), ir.parameter(1, type)}));
        const native_function function(ir, options);
        CHECK(function(pattern, ~pattern, 9, nullptr) == (pattern & mask_of(type)));
        CHECK(function(pattern, ~pattern, 10, nullptr) == (~pattern & mask_of(type)));
    }
}

TEST_CASE("narrow loads extend, and narrow stores leave their neighbours alone") {
    const auto options = each_setting();
    const auto [bits, signed_load, unsigned_load, store] =
        GENERATE(std::tuple(8, id::sload8, id::zload8, id::store8),
                 std::tuple(16, id::sload16, id::zload16, id::store16),
                 std::tuple(32, id::sload32, id::zload32, id::store32));
    const std::uint64_t low = (std::uint64_t{1} << bits) - 1;
    for (const type_id type : {i32, i64}) {
        for (const bool is_variant : {false, true}) {
            std::uint64_t cell = pattern;
            function_builder loading;
            loading.give(
                loading.apply(is_variant ? signed_load : unsigned_load, type, {loading.pointer()}));
            CHECK(native_function(loading, options)(0, 0, 0, &cell) ==
                  (is_variant ? (pattern | ~low) & mask_of(type) : pattern & low));

            function_builder storing;
            const value stored =
                is_variant ? storing.number(type, ~pattern) : storing.parameter(1, type);
            storing.apply(store, none, {storing.pointer(), stored});
            storing.give(stored);
            native_function(storing, options)(0, ~pattern, 0, &cell);
            CHECK(cell == (pattern ^ low));
        }
    }
}

TEST_CASE("read-modify-write changes memory in place") {
    const auto options = each_setting();
    for (const type_id type : {i32, i64}) {
        for (const id operation : {id::add, id::sub, id::bit_and, id::bit_or, id::bit_xor}) {
            for (const std::uint64_t amount : {0U, 100U, 100000U}) {
                function_builder ir;
                const value right = amount == 0 ? ir.parameter(0, type) : ir.number(type, amount);
                const value at = ir.cell(1);
                ir.apply(id::store, none,
                         {at, ir.apply(operation, type, {ir.apply(id::load, type, {at}), right})});
                ir.give(ir.number(i64, 0));
                std::uint64_t cells[] = {0, pattern};
                native_function(ir, options)(77, 0, 0, cells);
                const outcome low =
                    evaluate(operation, type, type, pattern, amount == 0 ? 77 : amount);
                CHECK(cells[1] == (low.value_or(0) | (pattern & ~mask_of(type))));
            }
        }
    }
}

TEST_CASE("a byte is updated in place") {
    const auto options = each_setting();
    for (const id operation : {id::add, id::bit_and, id::bit_or}) {
        function_builder ir;
        const value old = ir.apply(id::zload8, i32, {ir.pointer()});
        ir.apply(id::store8, none,
                 {ir.pointer(), ir.apply(operation, i32, {old, ir.number(i32, 0x1f1)})});
        ir.give(ir.number(i64, 0));
        const native_function function(ir, options);
        std::uint64_t cell = pattern;
        function(0, 0, 0, &cell);
        CHECK(cell == ((pattern >> 8U << 8U) |
                       (evaluate(operation, i32, i32, 0x88, 0xf1).value_or(0) & 0xffU)));
        CHECK(function.listing().find("movzx") == std::string::npos);
    }
}

TEST_CASE("a byte swap is recognised in its expansions") {
    const auto options = each_setting();
    function_builder ir;
    const value x = ir.parameter(0, i32);
    const auto with = [&](id operation, value a, std::uint64_t b) {
        return ir.apply(operation, i32, {a, ir.number(i32, b)});
    };
    const auto join = [&](value a, value b) { return ir.apply(id::bit_or, i32, {a, b}); };
    if (GENERATE(false, true)) {
        ir.give(join(with(id::bit_and, with(id::rotl, x, 8), 0xff00ff),
                     with(id::rotr, with(id::bit_and, x, 0xff00ff), 8)));
    } else {
        ir.give(join(join(with(id::masked_shl, x, 24),
                          with(id::masked_shl, with(id::bit_and, x, 0xff00), 8)),
                     join(with(id::masked_lshr, x, 24),
                          with(id::bit_and, with(id::masked_lshr, x, 8), 0xff00))));
    }
    const native_function function(ir, options);
    CHECK(function(pattern, 0, 0, nullptr) == 0x8897a6b5);
    CHECK(function.listing().find("bswap") != std::string::npos);
}

TEST_CASE("sums of a base, a scaled index and a displacement wrap at their own width") {
    const auto options = each_setting();
    for (const type_id type : {i32, i64}) {
        for (std::uint64_t count = 0; count < 5; ++count) {
            for (const std::int64_t offset : {-129LL, -128LL, 127LL, 0x7fffffffLL, 0x80000000LL}) {
                const auto disp = static_cast<std::uint64_t>(offset);
                for (std::size_t last = 0; last < 3; ++last) {
                    function_builder ir;
                    value index = ir.parameter(1, type);
                    if (count != 0)
                        index = ir.apply(id::shl, type, {index, ir.number(type, count)});
                    const value terms[] = {ir.parameter(0, type), index, ir.number(type, disp)};
                    const value two =
                        ir.apply(id::add, type, {terms[(last + 1) % 3], terms[(last + 2) % 3]});
                    ir.give(ir.apply(id::add, type, {two, terms[last]}));
                    CHECK(native_function(ir, options)(pattern, ~pattern, 0, nullptr) ==
                          ((pattern + (~pattern << count) + disp) & mask_of(type)));
                }
            }
        }
    }
}

TEST_CASE("a division gives its quotient and its remainder at once") {
    const auto options = each_setting();
    for (const type_id type : {i32, i64}) {
        for (const id operation : {id::sdivrem, id::udivrem}) {
            function_builder ir;
            const value quotient =
                ir.apply(operation, type, {ir.parameter(0, type), ir.parameter(1, type)});
            const value remainder = ir.add_result(type);
            ir.apply(id::store, none, {ir.pointer(), remainder});
            ir.give(quotient);
            std::uint64_t cell = 0;
            const bool is_signed = operation == id::sdivrem;
            CHECK(native_function(ir, options)(pattern, 1000, 0, &cell) ==
                  evaluate(is_signed ? id::sdiv : id::udiv, type, type, pattern, 1000));
            CHECK(cell == evaluate(is_signed ? id::srem : id::urem, type, type, pattern, 1000));
        }
    }
}

TEST_CASE("post-increment steps over what it accessed") {
    const auto options = each_setting();
    for (const type_id type : {i32, i64, f32, f64}) {
        function_builder ir;
        const value loaded = ir.apply(id::load_post_increment, type, {ir.pointer()});
        const value next = ir.add_result(i64);
        const value end = ir.apply(id::store_post_increment, i64, {next, loaded});
        ir.give(ir.apply(id::sub, i64, {end, ir.pointer()}));
        std::uint64_t cells[] = {pattern, 0};
        const bool is_wide = mask_of(type) == UINT64_MAX;
        CHECK(native_function(ir, options)(0, 0, 0, cells) == (is_wide ? 16 : 8));
        CHECK(cells[is_wide ? 1 : 0] == (is_wide ? pattern : 0xb5a69788b5a69788));
    }
}

TEST_CASE("a jump table reaches each of its blocks") {
    const auto options = each_setting();
    for (const type_id type : {i32, i64}) {
        function_builder ir;
        std::vector<value> operands{ir.parameter(0, type)};
        for (int i = 0; i < 40; ++i) operands.push_back(ir.label(ir.new_block()));
        ir.add(id::jump_table, none, operands);
        for (std::uint32_t block = 1; block <= 40; ++block) {
            ir.begin_block(block);
            ir.give(ir.number(i64, std::uint64_t{block} * 11));
        }
        const native_function function(ir, options);
        for (std::uint64_t i = 0; i < 40; ++i)
            CHECK(function(i | (pattern & ~mask_of(type)), 0, 0, nullptr) == (i + 1) * 11);
    }
}

TEST_CASE("a recursive function keeps a value in its frame") {
    function_builder ir;
    const value n = ir.parameter(0, i64);
    const std::uint32_t recurse = ir.new_block();
    const std::uint32_t stop = ir.new_block();
    ir.apply(id::branch, none, {ir.apply(id::eq, i1, {n, ir.number(i64, 0)}), ir.label(stop)});
    ir.apply(id::jump, none, {ir.label(recurse)});
    ir.begin_block(recurse);
    const value kept =
        ir.apply(id::add, i64, {ir.leaf(id::frame_slot, i64, 0), ir.number(i64, 200)});
    ir.apply(id::store, none, {kept, n});
    const value smaller = ir.apply(id::sub, i64, {n, ir.number(i64, 1)});
    const value product = ir.apply(id::call, i64, {ir.leaf(id::symbol, i64, 0), smaller});
    ir.give(ir.apply(id::mul, i64, {product, ir.apply(id::load, i64, {kept})}));
    ir.begin_block(stop);
    ir.give(ir.number(i64, 1));
    CHECK(native_function(ir, each_setting())(15, 0, 0, nullptr) == 1307674368000);
}

TEST_CASE("a call through a register or memory reaches a C++ function") {
    const auto options = each_setting();
    double (*callee)(int, double) = [](int a, double b) { return a * b; };
    for (const bool is_loaded : {false, true}) {
        function_builder ir;
        const value a = ir.parameter(0, i32);
        const value b = ir.parameter(1, f64);
        ir.give(ir.apply(
            id::call, f64,
            {is_loaded ? ir.apply(id::load, i64, {ir.pointer()}) : ir.parameter(2, i64), a, b}));
        CHECK(native_function(ir, options)(3, bits_of(1.5),
                                           reinterpret_cast<std::uintptr_t>(callee),
                                           static_cast<void*>(&callee)) == bits_of(4.5));
    }
}

/// The signal that ends a child process which runs the function; 0 if it returns.
int signal_from(const graph& ir, std::uint64_t a, std::uint64_t b) {
    const native_function function(ir, {});
    const pid_t child = fork();
    if (child == 0) {
        const rlimit no_core{0, 0};
        setrlimit(RLIMIT_CORE, &no_core);
        for (const int each : {SIGFPE, SIGILL}) std::signal(each, SIG_DFL);
        function(a, b, 0, nullptr);
        _exit(0);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

TEST_CASE("trapping operations trap outside their domain, even when unused") {
    for (const type_id type : {i32, i64}) {
        for (const id operation :
             {id::trapping_sdiv, id::trapping_srem, id::trapping_udiv, id::trapping_urem}) {
            function_builder ir;
            ir.apply(operation, type, {ir.parameter(0, type), ir.parameter(1, type)});
            ir.give(ir.number(i64, 0));
            const bool is_signed = operation == id::trapping_sdiv || operation == id::trapping_srem;
            CHECK(signal_from(ir, 1, 0) == SIGFPE);
            CHECK(signal_from(ir, mask_of(type) / 2 + 1, UINT64_MAX) == (is_signed ? SIGFPE : 0));
        }
    }
    function_builder ir;
    ir.apply(id::trap, none, {});
    CHECK(signal_from(ir, 0, 0) == SIGILL);
}

} // namespace
} // namespace x86_test::programs_test

#endif
