// Symbols of every kind, at any distance, and the errors.
#include "harness/catch.hpp"
#include "jit/host.hpp"
#include <algorithm>

namespace jit_test::linking_test {
namespace {

int triple(int x) { return 3 * x; }
int host_numbers[] = {10, 20, 30};

/// Beyond the reach of every target's references.
bool are_far_apart(auto* a, auto* b) {
    return std::max(number_of(a), number_of(b)) - std::min(number_of(a), number_of(b)) > 1ULL
                                                                                             << 32U;
}

function giving_address(std::uint32_t symbol, int offset = 0) {
    function f(signature<i64()>);
    f.ret(f.make<op::add>(f.symbol(symbol), f.constant<i64>(offset)));
    return f;
}

/// It adds one to the second `int` at the symbol, and returns the sum.
function counting_in(std::uint32_t symbol) {
    function f(signature<i32()>);
    const auto place = [&] { return f.make<op::add>(f.symbol(symbol), f.constant<i64>(4)); };
    const auto sum = f.make<op::add>(f.make<op::load, i32>(place()), f.constant<i32>(1));
    f.make<op::store>(place(), sum);
    f.ret(sum);
    return f;
}

TEST_CASE("the C++ type must be the function's") {
    ctisel::built_jit jit(host_compiler);
    enum class colour : unsigned { red };
    CHECK(jit.add<unsigned(colour) noexcept>(adding(1)));
    CHECK(jit.add<long(int)>(adding(1)).error.linking == link_error::wrong_signature);
    CHECK(jit.add<int(float)>(adding(1)).error.linking == link_error::wrong_signature);
    CHECK(jit.add<int(int, int)>(adding(1)).error.linking == link_error::wrong_signature);
    CHECK(*jit.add<void(int)>(adding(1)) == nullptr);
    CHECK((*jit.add<int(int)>(calling(jit.add(adding(1)).symbol)))(2) == 5);

    function f(signature<i1(i64, f64, f32)>);
    f.ret(f.make<op::flt>(f.make<op::load, f64>(f.parameter(0)), f.parameter(1)));
    const auto is_less = jit.add<bool(const double&, double, float)>(f);
    REQUIRE(is_less);
    CHECK((*is_less)(1.5, 2.0, 0));
    CHECK(!(*is_less)(2.5, 2.0, 0));
}

TEST_CASE("a failure names its stage and its symbol, and changes nothing") {
    ctisel::built_jit jit(host_compiler);
    function unfinished(signature<i32(i32)>);
    const std::uint32_t symbol = jit.declare();
    const auto failed = jit.define<int(int)>(symbol, unfinished);
    CHECK(failed.error.stage == ctisel::compile_stage::building);
    CHECK(failed.error.symbol == symbol);

    const auto lost = jit.define<int(int)>(symbol, calling(77));
    CHECK(describe(lost.error).view() == "linking: symbol 77: the symbol was never declared");
    CHECK(jit.define<int(int)>(78, adding(1)).error.linking == link_error::unknown_symbol);
    CHECK(jit.define<int(int)>(symbol, adding(1), {"a\0b", 3}).error.linking ==
          link_error::invalid_name);
    CHECK((*jit.define<int(int)>(symbol, adding(1)))(1) == 2);
    CHECK(jit.define<int(int)>(symbol, adding(2)).error.linking ==
          link_error::duplicate_definition);
    CHECK(jit.declare() == symbol + 1);
}

TEST_CASE("code for another machine is refused") {
    ctisel::object_format other = *host_compiler.format;
    other.elf_machine = 40;
    CHECK(
        ctisel::jit_runtime(other).add<int(int)>(compile(host_compiler, adding(1))).error.linking ==
        link_error::foreign_target);
}

TEST_CASE("functions call each other before they are defined") {
    ctisel::built_jit jit(host_compiler);
    const std::uint32_t even = jit.declare(), odd = jit.declare();
    const auto early_address = jit.add<void*()>(giving_address(odd));
    const auto is_even = jit.define<int(int)>(even, parity(true, odd));
    const auto is_odd = jit.define<int(int)>(odd, parity(false, even));
    REQUIRE((early_address && is_even && is_odd));
    CHECK((*is_even)(10) == 1);
    CHECK((*is_odd)(10) == 0);
    CHECK((*jit.add<int(int)>(calling(odd)))(7) == 8);

    // A function has one address, whenever that is taken.
    CHECK(number_of((*early_address)()) == number_of(*is_odd));
    CHECK(number_of((*jit.add<void*()>(giving_address(odd)))()) == number_of(*is_odd));
    CHECK(number_of(jit.address_of(odd)) == number_of(*is_odd));

    const std::uint32_t self = jit.declare();
    CHECK((*jit.define<int(int)>(self, parity(true, self)))(5) == 1);
}

TEST_CASE("the program's functions and data may be at any distance") {
    ctisel::built_jit jit(host_compiler);
    const std::uint32_t callee = jit.add_host(&triple), numbers = jit.add_host(host_numbers);
    const auto quadruple = jit.add<int(int)>(calling(callee));
    REQUIRE(quadruple);
    REQUIRE(are_far_apart(*quadruple, &triple));
    CHECK((*quadruple)(5) == 20);
    function jumping(signature<i32(i32)>);
    jumping.tail_call(jumping.symbol(callee), jumping.parameter(0));
    CHECK((*jit.add<int(int)>(jumping))(5) == 15);
    CHECK(number_of((*jit.add<void*()>(giving_address(callee)))()) == number_of(&triple));
    CHECK((*jit.add<int*()>(giving_address(numbers, 8)))() == &host_numbers[2]);
    CHECK((*jit.add<int()>(counting_in(numbers)))() == 21);
    CHECK(host_numbers[1] == 21);
    CHECK((*jit.add<void*()>(giving_address(jit.add_host<void>(nullptr))))() == nullptr);
}

TEST_CASE("a function may need more veneers than it has code") {
    static int many[500];
    ctisel::built_jit jit(host_compiler);
    function f(signature<i32(i32)>);
    auto sum = f.parameter(0);
    const std::uint32_t callee = jit.add_host(&triple);
    for (int& each : many) {
        each = 2;
        sum = f.make<op::add>(sum, f.make<op::load, i32>(f.symbol(jit.add_host(&each))));
        sum = f.make<op::add>(sum, f.call<i32>(f.symbol(callee), f.constant<i32>(1)));
    }
    f.ret(sum);
    CHECK((*jit.add<int(int)>(f))(1) == 1 + 500 * 5);
}

TEST_CASE("code that is already compiled needs far_data to use far data") {
    ctisel::jit_runtime jit(*host_compiler.format);
    int numbers[2] = {0, 4};
    const std::uint32_t symbol = jit.add_host(host_numbers);
    if (host_compiler.format->far_data != ctisel::feature_set{}) {
        const auto refused = jit.add<int()>(compile(host_compiler, counting_in(symbol)));
        CHECK(refused.error.linking == link_error::out_of_reach);
        CHECK(refused.error.symbol == symbol);
    }
    const auto count = jit.add<int()>(compile(host_compiler, counting_in(jit.add_host(numbers)),
                                              {.features = host_compiler.format->far_data}));
    REQUIRE(count);
    CHECK((*count)() == 5);
}

TEST_CASE("data is copied, aligned and writable") {
    ctisel::built_jit jit(host_compiler);
    const int initial[] = {1, 2};
    const auto data = jit.add_data(std::as_bytes(std::span(initial)));
    REQUIRE(data);
    CHECK((*jit.add<int()>(counting_in(data.symbol)))() == 3);
    CHECK(reinterpret_cast<int*>(*data)[1] == 3);
    for (std::size_t alignment = 1; alignment <= 4096; alignment *= 2)
        for (const std::size_t size : {0U, 1U, 130U, 5000U})
            CHECK(number_of(*jit.add_data(size, alignment)) % alignment == 0);
    CHECK(jit.add_data(8, 3).error.linking == link_error::invalid_data);
    CHECK(jit.add_data(SIZE_MAX).error.linking == link_error::out_of_memory);
}

TEST_CASE("a module links numbered functions once all are there") {
    ctisel::code_module module(*host_compiler.format);
    CHECK(module.define(1, compile(host_compiler, parity(true, 0))));
    CHECK(module.next_undefined() == 0);
    CHECK(module.link().linking == link_error::undefined_symbol);
    const ctisel::owned_code filler = compile(host_compiler, calling(1));
    for (std::uint32_t symbol = 2; symbol < 10000; ++symbol) module.define(symbol, filler);
    CHECK(module.define(0, compile(host_compiler, parity(false, 1))));
    CHECK(module.next_undefined() == ctisel::no_symbol);
    REQUIRE(module.link().stage == ctisel::compile_stage::none);

    const ctisel::code_module moved = std::move(module);
    const auto entry = [&](std::uint32_t symbol) {
        return reinterpret_cast<int (*)(int)>(number_of(&moved.code()[moved.offset_of(symbol)]));
    };
    CHECK(entry(0)(7) == 1);
    CHECK(entry(1)(7) == 0);
    CHECK(entry(9999)(8) == 9);
    CHECK(moved.offset_of(10000) == ctisel::code_module::no_offset);

    ctisel::code_module twice(*host_compiler.format);
    twice.define(1, filler);
    CHECK(!twice.define(1, filler));
    CHECK(twice.link().linking == link_error::duplicate_definition);
}

} // namespace
} // namespace jit_test::linking_test
