// What the pass makes of whole functions, and how `compile` runs it.
#include "compile/toy.hpp"
#include "legalize/campaigns.hpp"
#include "legalize/small_machines.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace pass_test {
namespace {

using namespace ctisel::dsl;
using ctisel::function, ctisel::operation_id, ctisel::select_error, ctisel::signature,
    ctisel::type_id;
using harness::graph;
using sixteen_bits = small_machines::wordwise::machine;

std::vector<std::byte> bytes(1 << 20);

template <class Ir>
ctisel::legal_ir legalized_ir(const Ir& ir, ctisel::function_type type,
                              std::size_t room = 1 << 20) {
    ctisel::arena memory({bytes.data(), room});
    return ctisel::legalize<sixteen_bits>(ir, type, memory);
}

std::size_t count_of(operation_id wanted, const ctisel::legal_ir& ir) {
    std::size_t count = 0;
    for (std::uint32_t at = 0; at != ir.size(); ++at)
        if (ir.operation(at) == wanted) ++count;
    return count;
}

TEST_CASE("parameters and results become their parts") {
    graph ir;
    ir.make<op::ret>(ir.argument<f32>(2), ir.argument<i8>(1));
    const ctisel::legal_ir legal = legalized_ir(ir, signature<results<f32, i8>(i64, i8, f32)>);
    CHECK(std::ranges::equal(legal.signature().parameters, std::vector(7, type_id::i16)));
    CHECK(std::ranges::equal(legal.signature().results, std::vector(3, type_id::i16)));
    const std::uint32_t ret = legal.node_at(legal.size() - 1);
    REQUIRE(legal.operand_count(ret) == 3);
    CHECK(legal.constant(legal.operand(ret, 0)) == 5);
    CHECK(legal.constant(legal.operand(ret, 1)) == 6);
    CHECK(legal.constant(legal.operand(ret, 2)) == 4);
}

TEST_CASE("a variadic call counts the parts of its named arguments") {
    graph ir;
    const auto wide = ir.constant<i64>(1);
    ir.make<op::variadic_call>(ir.symbol<i16>(0), ir.constant<i32>(2), wide, ir.constant<i8>(2),
                               wide);
    const ctisel::legal_ir legal = legalized_ir(ir, {});
    const std::uint32_t call = legal.node_at(legal.size() - 1);
    CHECK(legal.operand_count(call) == 2 + 4 + 1 + 4);
    CHECK(legal.constant(legal.operand(call, 1)) == 5);
}

TEST_CASE("what nothing needs is dropped, but an access that is not plain stays in all its parts") {
    graph ir;
    const auto address = ir.argument<i16>(0);
    ir.make<op::udiv>(ir.make<op::load, i64>(address), ir.make<op::load, i64>(address));
    CHECK(count_of(operation_id::load, legalized_ir(ir, signature<void(i16)>)) == 0);
    CHECK(count_of(operation_id::call, legalized_ir(ir, signature<void(i16)>)) == 0);
    ir.set_access(ir.make<op::load, i64>(address), ctisel::access_mode::is_volatile);
    const ctisel::legal_ir legal = legalized_ir(ir, signature<void(i16)>);
    CHECK(count_of(operation_id::load, legal) == 4);
    for (std::uint32_t at = 0; at != legal.size(); ++at)
        CHECK((legal.access(at) == ctisel::access_mode::is_volatile) ==
              (legal.operation(at) == operation_id::load));
}

TEST_CASE("only a function with something illegal needs the pass") {
    const auto needs = [](operation_id operation, type_id type, std::int64_t constant) {
        graph ir;
        const auto loaded = ir.add(operation_id::load, type, std::array{ir.constant<i16>(0)});
        ir.add(operation, type,
               std::array{loaded, ir.leaf(operation_id::constant, type, constant)});
        return ctisel::needs_legalizing<sixteen_bits>(ir, {});
    };
    CHECK(!needs(operation_id::add, type_id::i16, 5));
    CHECK(needs(operation_id::add, type_id::i8, 5));
    CHECK(needs(operation_id::add, type_id::i32, 5));
    CHECK(needs(operation_id::bit_or, type_id::i16, 5));
    CHECK(ctisel::needs_legalizing<sixteen_bits>(graph(), signature<void(i8)>));
}

TEST_CASE("the pass is linear, and does not recurse on a long chain") {
    const auto size_for = [](int length) {
        graph ir;
        auto sum = ir.argument<i32>(0);
        for (int i = 0; i != length; ++i) sum = ir.make<op::add>(sum, sum);
        ir.make<op::ret>(sum);
        std::vector<std::byte> room(1 << 26);
        ctisel::arena memory(room);
        const ctisel::legal_ir legal =
            ctisel::legalize<sixteen_bits>(ir, signature<i32(i32)>, memory);
        REQUIRE(legal);
        return legal.size();
    };
    CHECK(size_for(30000) - size_for(0) == 30000 * (size_for(1) - size_for(0)));
}

TEST_CASE("an arena of any size gives the same IR, or says that it is too small") {
    function f(signature<i32(i32)>, {.pointer = type_id::i16});
    const auto left = f.variable(f.parameter(0));
    const auto loop = f.place(f.new_label());
    f.set(left, f.make<op::trapping_udiv>(f.parameter(0), f.get(left)));
    f.branch(f.make<op::ne>(f.get(left), f.constant<i32>(0)), loop);
    f.ret(f.get(left));
    const graph ir(f.finish());
    const std::size_t whole = legalized_ir(ir, f.signature()).size();
    std::size_t room = 0;
    while (legalized_ir(ir, f.signature(), room).error().cause == select_error::scratch_too_small)
        room += 4;
    CHECK(room > 1000);
    CHECK(legalized_ir(ir, f.signature(), room).size() == whole);
}

TEST_CASE("a malformed node is refused by its index") {
    const auto error_in = [](const auto& write) {
        graph ir;
        const auto wide = ir.argument<i32>(0);
        write(ir, wide);
        const ctisel::legalize_failure failure = legalized_ir(ir, signature<void(i32)>).error();
        CHECK(failure.node == ir.index(ir.node_at(ir.size() - 1)));
        return failure.cause;
    };
    using value = ctisel::dag_value;
    constexpr select_error malformed = select_error::malformed_ir;
    const auto add = [](graph& ir, operation_id operation, type_id type, std::vector<value> given) {
        ir.add(operation, type, given);
    };
    CHECK(error_in([&](graph& ir, value a) { add(ir, operation_id::add, type_id::i32, {a}); }) ==
          malformed);
    CHECK(error_in([&](graph& ir, value a) {
              add(ir, operation_id::add, type_id::i32, {a, a, a});
          }) == malformed);
    CHECK(error_in([&](graph& ir, value a) { add(ir, operation_id::add, type_id::i64, {a, a}); }) ==
          malformed);
    CHECK(error_in([&](graph& ir, value a) {
              add(ir, operation_id::add, type_id::i32, {a, value{1}});
          }) == malformed);
    CHECK(error_in([&](graph& ir, value a) { add(ir, operation_id::ult, type_id::i32, {a, a}); }) ==
          malformed);
    CHECK(error_in([&](graph& ir, value a) {
              add(ir, operation_id::udivrem, type_id::i32, {a, a});
          }) == malformed);
    CHECK(error_in([&](graph& ir, value a) { add(ir, operation_id::phi, type_id::i32, {a, a}); }) ==
          malformed);
    CHECK(error_in([](graph& ir, value) { ir.argument<i32>(1); }) == malformed);
    CHECK(error_in([](graph& ir, value) { ir.argument<i64>(0); }) == malformed);
    CHECK(error_in([](graph& ir, value a) { ir.make<op::atomic_load, i32>(a); }) ==
          select_error::cannot_select);
}

TEST_CASE("random nodes never take the pass outside its memory") {
    harness::luck random(1);
    std::size_t accepted = 0;
    for (unsigned round = 0; round != 3000 * harness::effort(); ++round) {
        graph ir;
        const auto any_type = [&] { return static_cast<type_id>(random.below(10)); };
        for (int i = 0; i != 3; ++i) ir.leaf(operation_id::constant, any_type(), random.number());
        std::vector<ctisel::dag_value> given(random.below(4));
        for (ctisel::dag_value& each : given) each = ctisel::dag_value{random.below(3)};
        ir.keep(ir.add(operation_id{random.below(ctisel::detail::standard_operation_count + 1)},
                       any_type(), given));
        if (random.one_in(8)) ir.add_result(any_type());
        ctisel::needs_legalizing<sixteen_bits>(ir, {});
        const ctisel::legal_ir legal = legalized_ir(ir, {});
        if (!legal) continue;
        ++accepted;
        for (std::uint32_t at = 0; at != legal.size(); ++at)
            for (std::size_t i = 0; i != legal.operand_count(at); ++i)
                if (legal.operand(at, i) >= legal.size()) FAIL_CHECK(harness::text_of_ir(ir));
    }
    CHECK(accepted > 100);
}

// The toy machine, which has a whole back end, can add, negate and call.

using expand::x, expand::y;

struct sub_by_adding
    : expansion<op::sub<x, y>, op::add<x, expand::library_call<"negate", op::sub<lit<0>, y>>>> {};
struct expanded_toy
    : target<edition<2>, extends<toy::machine>, sub_by_adding, expansions::add_by_widening,
             expansions::shl_by_doubling, expansions::neg_by_widening> {};

/// An IR of the least that an adaptor needs.
struct tree {
    struct expression {
        std::size_t number;
        operation_id operation;
        type_id type;
        std::vector<const expression*> operands{};
    };
    using node = const expression*;

    node root;

    std::size_t size() const { return root->number + 1; }
    std::array<node, 1> roots() const { return {root}; }
    static std::size_t index(node of) { return of->number; }
    static operation_id operation(node of) { return of->operation; }
    static type_id type(node of) { return of->type; }
    static std::size_t operand_count(node of) { return of->operands.size(); }
    static node operand(node of, std::size_t position) { return of->operands[position]; }
    static std::int64_t constant(node /*of*/) { return 0; }
};

template <class Function>
ctisel::owned_code compile_for_toy(Function&& f, auto... type) {
    return ctisel::compile<expanded_toy, ctisel::with_printer, ctisel::allocator::quick>(f,
                                                                                         type...);
}

TEST_CASE("compile legalises an IR that has no order") {
    const tree::expression byte{0, operation_id::argument, type_id::i8};
    const tree::expression sum{1, operation_id::add, type_id::i8, {&byte, &byte}};
    const tree::expression ret{2, operation_id::ret, type_id::none, {&sum}};
    CHECK(compile_for_toy(tree{&ret}, signature<i8(i8)>).assembly == "add r0, r0, r0\nret\n");

    tree::expression cycle{1, operation_id::add, type_id::i8, {&byte}};
    cycle.operands.push_back(&cycle);
    const ctisel::compile_error error = compile_for_toy(tree{&cycle}, signature<i8(i8)>).error;
    CHECK((error.selection == select_error::malformed_ir && error.node == 1));
}

TEST_CASE("compile keeps the marks and the slots, and names the routine") {
    function f(signature<i32(i32)>, {.pointer = type_id::i32});
    f.mark(7);
    const auto difference = f.make<op::sub>(f.slot(64, 4), f.parameter(0));
    f.mark(8);
    f.ret(difference);
    const ctisel::owned_code made = compile_for_toy(f);
    REQUIRE(made.relocations.size() == 1);
    CHECK(made.relocations[0].symbol == ctisel::first_library_routine<expanded_toy>);
    CHECK(made.mark_at(made.relocations[0].offset) == 7);
    CHECK(made.mark_at(made.code.size() - 1) == 8);
    CHECK(made.frame.bytes >= 64);
    CHECK(made.assembly.find("call negate\n") != std::string_view::npos);
}

TEST_CASE("an error after the pass names the node of the input") {
    const auto error_for = [](operation_id operation) {
        function f(signature<i8(i8)>);
        const auto doubled = f.make<op::add>(f.parameter(0), f.parameter(0));
        f.mark(9);
        f.ret(f.make(operation, {}, doubled));
        return std::string(describe(compile_for_toy(f).error).view());
    };
    CHECK(error_for(operation_id::clz) ==
          "selection: node 2 (clz:i8), marked 9: no rule covers the node");
    CHECK(error_for(operation_id::neg).starts_with("encoding: node 2 (neg:i8), marked 9: "));
}

} // namespace
} // namespace pass_test
