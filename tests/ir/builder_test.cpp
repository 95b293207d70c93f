#include "harness/catch.hpp"
#include "ir/builder_harness.hpp"

namespace builder_test {
namespace {

using namespace harness;
using ctisel::build_error;
using ctisel::function;
using ctisel::ir_label;
using ctisel::ir_value;
using ctisel::ir_variable;
using ctisel::likelihood;
using ctisel::operation_id;
using ctisel::signature;
using ctisel::type_id;
using numbers = std::vector<std::uint64_t>;

constexpr void build_triangle(auto& f) {
    const ir_variable n = f.variable(f.parameter(0));
    const ir_variable sum = f.variable(f.template constant<i32>(0));
    const ir_label loop = f.place(f.new_label());
    const ir_value before = f.get(sum);
    f.set(sum, f.template make<op::add>(before, f.get(n)));
    f.set(n, f.template make<op::sub>(f.get(n), f.template constant<i32>(1)));
    f.branch(f.template make<op::ne>(f.get(n), f.template constant<i32>(0)), loop);
    f.ret(f.get(sum));
}

template <class Storage>
constexpr std::size_t phis_of_triangle() {
    ctisel::basic_function<Storage> f(signature<i32(i32)>);
    build_triangle(f);
    return f.finish() ? count_of(f.finish(), operation_id::phi) : 0;
}
static_assert(phis_of_triangle<ctisel::heap_storage>() == 2);
static_assert(phis_of_triangle<ctisel::fixed_storage<32>>() == 2);
constexpr auto finished_triangle = [] {
    ctisel::basic_function<ctisel::fixed_storage<32>> f(signature<i32(i32)>);
    build_triangle(f);
    f.finish();
    return f;
}();
static_assert(count_of(std::decay_t<decltype(finished_triangle)>(finished_triangle).finish(),
                       operation_id::phi) == 2);
static_assert(ctisel::sequential_ir<ctisel::function_ir> && ctisel::marked_ir<ctisel::function_ir>);

ir_value is_zero(function& f, ir_value value) {
    return f.make<op::eq>(value, f.constant(f.type(value), 0));
}

TEST_CASE("a loop over variables becomes SSA form, and prints") {
    function f(signature<i32(i32)>);
    build_triangle(f);
    CHECK(run(f.finish(), {10}).returned == numbers{55});
    CHECK(text_of(f.finish()) == R"(block0:
    %0:i32 = argument 0
    %1:i32 = constant 0
block2:
    %3:i32 = phi block2, %5, block0, %1
    %4:i32 = phi block2, %7, block0, %0
    %5:i32 = add %3, %4
    %6:i32 = constant 1
    %7:i32 = sub %4, %6
    %8:i32 = constant 0
    %9:i1 = ne %7, %8
    branch %9, block2
block3:
    ret %5
)");
}

TEST_CASE("several results, floats, accesses and marks print") {
    function f(signature<results<i64, f32>(i64)>, {.pointer = type_id::i64});
    f.mark(7);
    const ir_value loaded = f.make<op::load, i64>(f.parameter(0));
    f.set_access(loaded, ctisel::access_mode::trapping);
    f.mark(0);
    const ir_value called = f.call<i32, i64>(f.symbol(5));
    f.ret(f.result(called, 1), f.constant<f32>(-1.0));
    const ctisel::dag<> copy(f.finish());
    CHECK(copy.operand(copy.node_at(6), 0) == ctisel::dag_value{4});
    CHECK(copy.access(copy.node_at(1)) == ctisel::access_mode::trapping);
    CHECK(text_of(f.finish()) == R"(block0:
    %0:i64 = argument 0
    %1:i64 = load %0 trapping  ; 7
    %2:i64 = symbol 5
    %3:i32, %4:i64 = call %2
    %5:f32 = constant 0xbf800000
    ret %4, %5
)");
}

TEST_CASE("a cycle of phis that nothing needs is dropped, with its arithmetic") {
    function f(signature<i32(i32, i32)>);
    const ir_variable dead = f.variable(f.parameter(1));
    const ir_label loop = f.place(f.new_label());
    f.set(dead, f.make<op::add>(f.get(dead), f.get(dead)));
    const ir_value flag = f.make<op::load, i32>(f.parameter(0));
    f.branch(is_zero(f, f.set_access(flag, ctisel::access_mode::is_volatile)), loop);
    f.ret(f.parameter(0));
    REQUIRE(f.finish());
    CHECK(count_of(f.finish(), operation_id::phi) == 0);
    CHECK(count_of(f.finish(), operation_id::add) == 0);
    CHECK(count_of(f.finish(), operation_id::load) == 1);
}

TEST_CASE("code that cannot be reached is dropped, whatever it reads") {
    function f(signature<i32(i32)>);
    const ir_variable never_set = f.variable(type_id::i32);
    const ir_label end = f.new_label();
    f.jump(end);
    f.make<op::store>(f.parameter(0), f.get(never_set));
    f.place(f.new_label());
    f.make<op::store>(f.parameter(0), f.get(never_set));
    f.place(end);
    f.ret(f.parameter(0));
    f.place(f.new_label());
    CHECK(text_of(f.finish()) == "block0:\n    %0:i32 = argument 0\n    ret %0\n");
}

TEST_CASE("the rare side of a branch goes last") {
    for (const likelihood hint : {likelihood::unlikely, likelihood::likely}) {
        function f(signature<i32(i32)>);
        const ir_label taken = f.new_label();
        f.branch(is_zero(f, f.parameter(0)), taken, hint);
        if (hint == likelihood::unlikely) {
            const ir_label usual = f.new_label();
            f.jump(usual);
            f.place(taken);
            f.ret(f.constant<i32>(1));
            f.place(usual);
            f.ret(f.constant<i32>(2));
        } else {
            f.ret(f.constant<i32>(1));
            f.place(taken);
            f.ret(f.constant<i32>(2));
        }
        const std::string text = text_of(f.finish());
        CHECK(text.find("constant 2") < text.find("constant 1"));
        CHECK(count_of(f.finish(), operation_id::jump) == 0);
        CHECK(f.finish().cold_blocks().size() == 1);
        CHECK(run(f.finish(), {0}).returned == numbers{hint == likelihood::likely ? 2U : 1U});
    }
}

TEST_CASE("a constant is made again after a call and in each block, unless it is shared") {
    for (const bool is_shared : {false, true}) {
        function f(signature<void(i32)>);
        const ir_value k = is_shared ? f.shared_constant(type_id::i32, 9) : f.constant<i32>(9);
        f.call(f.parameter(0), k, k);
        f.call(f.parameter(0), k);
        f.place(f.new_label());
        f.make<op::store>(f.parameter(0), k);
        f.ret();
        CHECK(count_of(f.finish(), operation_id::constant) == (is_shared ? 1 : 3));
    }
}

TEST_CASE("a switch finds every case, at any type and spread") {
    const std::vector<std::vector<std::int64_t>> all_values{
        {},
        {5},
        {0, 1, 2, 3, 4},
        {-3, -1, 0, 2, 3},
        {-128, -127, -126, -124, 124, 125, 126, 127},
        {1, 10, 20, 30, 40, 50, 60, 70, 80, 90}};
    for (const type_id type : {type_id::i8, type_id::i32, type_id::i64}) {
        for (const std::vector<std::int64_t>& values : all_values) {
            const type_id result = type_id::i32;
            function f({{&type, 1}, {&result, 1}});
            std::vector<ctisel::switch_case> cases;
            for (const std::int64_t value : values) cases.push_back({value, f.new_label()});
            const ir_label otherwise = f.new_label();
            f.switch_on(f.parameter(0), cases, otherwise);
            cases.push_back({1000, otherwise});
            for (const auto& [value, label] : cases) {
                f.place(label);
                f.ret(f.constant<i32>(value));
            }
            const ctisel::function_ir& ir = f.finish();
            CHECK((count_of(ir, operation_id::jump_table) != 0) ==
                  (values.size() == 5 || values.size() == 8));
            for (std::int64_t given = -128; given != 128; ++given) {
                const std::int64_t wanted = std::ranges::count(values, given) != 0 ? given : 1000;
                REQUIRE(run(ir, {static_cast<std::uint64_t>(given)}).returned ==
                        numbers{static_cast<std::uint32_t>(wanted)});
            }
        }
    }
}

TEST_CASE("a switch can do without tables, and folds on a constant") {
    for (const bool is_constant : {false, true}) {
        function f(signature<i32(i32)>, {.uses_jump_tables = is_constant});
        const ir_label odd = f.new_label();
        const ir_label even = f.new_label();
        f.switch_on(is_constant ? f.constant<i32>(3) : f.parameter(0),
                    {{0, even}, {1, odd}, {2, even}, {3, odd}, {4, even}}, even);
        for (const ir_label each : {even, odd}) {
            f.place(each);
            f.ret(f.constant<i32>(each == odd ? 1 : 0));
        }
        CHECK(count_of(f.finish(), operation_id::jump_table) == 0);
        CHECK((count_of(f.finish(), operation_id::branch) == 0) == is_constant);
        CHECK(run(f.finish(), {3}).returned == numbers{1});
    }
}

TEST_CASE("an indirect jump has its destinations' phis") {
    function f(signature<i32(i32)>);
    const ir_label labels[] = {f.new_label(), f.new_label()};
    const ir_variable count = f.variable(f.constant<i32>(0));
    f.place(labels[0]);
    f.set(count, f.make<op::add>(f.get(count), f.constant<i32>(2)));
    const ir_value is_done = f.make<op::uge>(f.get(count), f.parameter(0));
    f.indirect_jump(
        f.make<op::select>(is_done, f.label_address(labels[1]), f.label_address(labels[0])),
        labels);
    f.place(labels[1]);
    f.ret(f.get(count));
    CHECK(run(f.finish(), {7}).returned == numbers{8});
}

TEST_CASE("each mistake is an error that names its node") {
    function f;
    const auto fails = [&](build_error cause, operation_id operation, const auto& make) {
        f.reset(signature<i32(i32, i64)>);
        f.mark(12);
        make(f.parameter(0), f.parameter(1));
        f.ret(f.parameter(0));
        const ctisel::build_failure failure = f.finish().failure();
        CAPTURE(describe(cause), describe(failure.cause));
        CHECK((failure.cause == cause && failure.operation == operation && failure.mark == 12));
        CHECK(f.finish().overflowed());
        return failure.node;
    };
    using enum build_error;
    using id = operation_id;
    CHECK(fails(wrong_type, id::add, [&](auto a, auto b) { f.make<op::add>(a, b); }) == 3);
    fails(wrong_type, id::fadd, [&](auto a, auto) { f.make<op::fadd>(a, a); });
    fails(wrong_type, id::zext, [&](auto, auto b) { f.make<op::zext, i32>(b); });
    fails(wrong_type, id::bitcast, [&](auto, auto b) { f.make<op::bitcast, f32>(b); });
    fails(wrong_type, id::add, [&](auto a, auto) { f.make<op::add, i64>(a, a); });
    fails(wrong_type, id::load, [&](auto, auto b) { f.make(id::load, type_id::none, b); });
    fails(wrong_type, id::neg, [&](auto a, auto b) { f.make<op::neg>(f.make<op::store>(b, a)); });
    fails(wrong_type, id::ret, [&](auto, auto b) { f.ret(b); });
    fails(wrong_type, id::branch, [&](auto a, auto) { f.branch(a, f.new_label()); });
    fails(wrong_type, id::unknown, [&](auto a, auto b) { f.set(f.variable(a), b); });
    fails(wrong_type, id::call, [&](auto a, auto b) { f.call(signature<void(i64)>, b, {&a, 1}); });
    fails(wrong_type, id::constant, [&](auto, auto) { f.constant(type_id::label, 0); });
    fails(wrong_operand_count, id::add, [&](auto a, auto) { f.make(id::add, type_id::i32, a); });
    fails(wrong_operand_count, id::ret, [&](auto, auto) { f.ret(); });
    fails(wrong_operand_count, id::jump_table, [&](auto a, auto) { f.jump_table(a, {}); });
    fails(unsuitable_operation, id::phi, [&](auto a, auto) { f.make(id::phi, type_id::i32, a); });
    fails(unsuitable_operation, id{5000}, [&](auto, auto) { f.make(id{5000}, type_id::i32); });
    fails(unknown_handle, id::neg, [&](auto, auto) { f.make<op::neg>(ir_value{}); });
    fails(unknown_handle, id::neg, [&](auto, auto) { f.make<op::neg>(ir_value{900}); });
    fails(unknown_handle, id::argument, [&](auto, auto) { f.parameter(2); });
    fails(unknown_handle, id::jump, [&](auto, auto) { f.jump(ir_label{}); });
    fails(unknown_handle, id::unknown, [&](auto, auto) { f.get(ir_variable{}); });
    fails(unknown_handle, id::unknown, [&](auto a, auto) { f.result(a, 1); });
    fails(label_placed_twice, id::label, [&](auto, auto) { f.place(f.place(f.new_label())); });
    fails(variable_not_set, id::unknown, [&](auto, auto) { f.get(f.variable(type_id::i32)); });
    CHECK(fails(label_not_placed, id::jump, [&](auto, auto) { f.jump(f.new_label()); }) == 3);
    fails(label_not_placed, id::label_address,
          [&](auto, auto b) { f.make<op::store>(b, f.label_address(f.new_label())); });
    fails(repeated_case, id::jump_table, [&](auto a, auto) {
        const ir_label to = f.place(f.new_label());
        f.switch_on(a, {{-1, to}, {0xffffffff, to}}, to);
    });

    ir_value blamed{};
    const auto on_one_path = [&](ir_value a, const auto& inside, const auto& after) {
        const ir_label join = f.new_label();
        f.branch(is_zero(f, a), join);
        const auto made = inside();
        f.place(join);
        blamed = after(made);
    };
    const std::uint32_t read = fails(variable_not_set, id::unknown, [&](auto a, auto) {
        on_one_path(a, [&] { return f.variable(a); }, [&](auto v) { return f.get(v); });
    });
    CHECK(ir_value{read} == blamed);
    const std::uint32_t user = fails(value_not_available, id::store, [&](auto a, auto b) {
        on_one_path(
            a, [&] { return f.make<op::neg>(a); }, [&](auto v) { return f.make<op::store>(b, v); });
    });
    CHECK(ir_value{user} == blamed);
}

TEST_CASE("a function may not run past its end") {
    for (const bool has_label : {false, true}) {
        function f(signature<void()>);
        if (has_label) f.place(f.new_label());
        CHECK(f.finish().failure().cause == build_error::falls_off_the_end);
    }
}

template <std::size_t... Capacity>
void check_capacities(std::index_sequence<Capacity...> /*all*/) {
    const auto cause = []<std::size_t Room>(std::integral_constant<std::size_t, Room>) {
        ctisel::basic_function<ctisel::fixed_storage<Room>> f(signature<i32(i32)>);
        build_triangle(f);
        return f.finish().failure().cause;
    };
    for (const build_error each : {cause(std::integral_constant<std::size_t, Capacity>())...})
        CHECK(each == build_error::too_large);
}

TEST_CASE("a function that outgrows its storage or its limit is too large") {
    check_capacities(std::index_sequence<2, 6, 13, 15>());
    function f(signature<i32(i32)>, {.most_phi_operands = 3});
    build_triangle(f);
    CHECK(f.finish().failure().cause == build_error::too_large);
}

} // namespace
} // namespace builder_test
