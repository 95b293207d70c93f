#include "compile/toy.hpp"
#include "harness/catch.hpp"

#include <algorithm>
#include <ctisel/build_target.hpp>
#include <string>
#include <vector>

namespace {

using namespace ctisel::dsl;
using ctisel::compile_stage;
using ctisel::frame_change;
using ctisel::function;
using ctisel::ir_label;
using ctisel::ir_value;
using ctisel::signature;

constinit const ctisel::built_compiler<> built =
    ctisel::built_from<toy::machine, ctisel::with_printer>;
constexpr ctisel::build_options narrow{.pointer = ctisel::pointer_type_of<toy::machine>};
constexpr int load_code = 5;
constexpr int folded_load_code = 7;
constexpr int call_code = 12;
constexpr int return_code = 13;

int byte_at(const ctisel::compiled& made, std::size_t offset) {
    return static_cast<int>(made.code[offset]);
}

ir_value load(function& f, ir_value address, int offset) {
    return f.make<op::load, i32>(f.make<op::add>(address, f.constant<i32>(offset)));
}

/// The first branch has to grow, and so moves all that follows.
function with_far_branch() {
    function f(signature<i32(i32, i32)>, narrow);
    const ir_label skip = f.new_label();
    f.branch(f.make<op::ne>(f.parameter(0), f.constant<i32>(0)), skip);
    for (int i = 1; i != 30; ++i)
        f.make<op::store>(f.make<op::add>(f.parameter(1), f.constant<i32>(i)), f.parameter(1));
    f.mark(20);
    const ir_value called = f.call<i32>(f.symbol(7), f.slot(8, 4));
    f.mark(30);
    f.ret(f.make<op::add>(called, f.parameter(1)));
    f.place(skip);
    f.mark(40);
    const ir_value loaded = f.make<op::load, i32>(f.parameter(0));
    f.mark(50);
    f.ret(f.make<op::add>(f.parameter(1), loaded));
    return f;
}

TEST_CASE("compile gives what the passes give one by one") {
    function f = with_far_branch();
    const ctisel::owned_code made = compile(built, f);
    REQUIRE(made);

    const ctisel::function_ir& ir = f.finish();
    ctisel::instruction_list<128> selected;
    ctisel::instruction_list<128> allocated;
    std::vector<std::byte> memory(1 << 16);
    std::vector<std::byte> bytes(1000);
    ctisel::relocation relocations[2];
    const std::uint8_t parameters[] = {0, 0};
    const ctisel::selection chosen = ctisel::select<toy::machine>(ir, selected);
    const ctisel::allocation frame = ctisel::allocate<toy::machine, ctisel::allocator::quick>(
        selected, {chosen.register_count, parameters, ir.slots()}, allocated,
        ctisel::arena(memory));
    bytes.resize(
        ctisel::encode<toy::machine>(allocated, bytes, relocations, ctisel::arena(memory)).size);

    CHECK(std::ranges::equal(made.code, bytes));
    CHECK(made.assembly == ctisel::assembly_of<toy::machine, 2048>(allocated).view());
    CHECK(made.selected_count == selected.size());
    CHECK(made.instructions.size() == allocated.size());
    CHECK((made.frame.bytes == frame.frame_bytes && made.frame.saved == frame.saved));
    REQUIRE(made.relocations.size() == 1);
    CHECK(made.relocations[0].symbol == 7);
    CHECK(made.relocations[0].offset == relocations[0].offset);
}

TEST_CASE("marks and the frame's changes follow the code as branches grow") {
    for (const auto effort :
         {ctisel::allocation_effort::quick, ctisel::allocation_effort::thorough}) {
        const ctisel::owned_code made = compile(built, with_far_branch(), {.effort = effort});
        REQUIRE(made);
        const std::uint32_t call = made.relocations[0].instruction_start;
        CHECK(byte_at(made, call) == call_code);
        CHECK(made.mark_at(0) == 0);
        CHECK(made.mark_at(call) == 20);
        CHECK(made.mark_at(made.relocations[0].instruction_end) == 30);
        CHECK(made.mark_at(made.code.size() - 1) == 50);
        const auto folded = std::ranges::find(made.marks, 40U, &ctisel::code_mark::number);
        REQUIRE(folded != made.marks.end());
        CHECK(byte_at(made, folded->offset) == folded_load_code);

        std::size_t exits = 0;
        for (const ctisel::frame_event& each : made.frame.events) {
            if (each.change == frame_change::stack_moved && each.distance == 0) {
                CHECK(byte_at(made, each.offset) == return_code);
                ++exits;
            }
            if (each.change == frame_change::epilogue_begins)
                CHECK(byte_at(made, each.offset) == load_code);
            if (each.change == frame_change::saved) CHECK(made.frame.saved.contains(each.unit));
        }
        CHECK(exits == 2);
        CHECK(made.frame.events[0] ==
              ctisel::frame_event{frame_change::stack_moved, ctisel::absent, made.frame.bytes, 7});
    }
}

TEST_CASE("a processor reorders the code, and the marks go with it") {
    function f(signature<i32(i32, i32)>, narrow);
    f.mark(1);
    const ir_value first = load(f, f.parameter(0), 4);
    const ir_value doubled = f.make<op::add>(first, first);
    f.mark(2);
    const ir_value second = load(f, f.parameter(1), 8);
    f.mark(3);
    f.ret(f.make<op::add>(doubled, f.make<op::add>(second, second)));
    const auto numbers = [&](const ctisel::tuning* processor) {
        std::vector<std::uint32_t> found;
        const ctisel::owned_code made = compile(built, f, {.processor = processor});
        for (const ctisel::code_mark& each : made.marks) found.push_back(each.number);
        return found;
    };
    CHECK(numbers(nullptr) == std::vector<std::uint32_t>{1, 2, 3});
    CHECK(numbers(&ctisel::tuning_for<toy::machine, toy::slow_loads>) ==
          std::vector<std::uint32_t>{1, 2, 1, 3});
}

TEST_CASE("an arena of any size gives the code, or asks for more") {
    function f = with_far_branch();
    const ctisel::compile_options options{.processor =
                                              &ctisel::tuning_for<toy::machine, toy::slow_loads>};
    for (const ctisel::compile_options& how : {ctisel::compile_options{}, options}) {
        const ctisel::owned_code wanted = compile(built, f, how);
        std::size_t successes = 0;
        for (std::size_t size = 0; size < 100000; size += size / 16 + 1) {
            std::vector<std::byte> memory(size + 1);
            const ctisel::compiled made =
                compile(built, f, ctisel::arena(std::span(memory).subspan(1)), how);
            CAPTURE(size);
            REQUIRE((made ? std::ranges::equal(made.code, wanted.code) &&
                                made.assembly == wanted.assembly
                          : made.error.needs_memory));
            successes += made ? 1U : 0U;
        }
        CHECK(successes != 0);
    }
}

TEST_CASE("a growing arena makes room for a function that needs much") {
    // One node has many operands, so the first guess is too small.
    function f(signature<void(i32)>, narrow);
    const std::vector<ir_value> arguments(5000, f.parameter(0));
    const std::vector types(arguments.size(), ctisel::type_id::i32);
    f.call({types, {}}, f.symbol(0), arguments);
    f.ret();
    ctisel::growing_arena memory;
    const ctisel::compiled made = compile(built, f, memory);
    REQUIRE(made);
    CHECK(made.frame.bytes > 4 * 4998);
}

TEST_CASE("the code can go straight to where it is wanted") {
    std::byte place[400];
    CHECK(compile(built, with_far_branch(), {.code = place}).code.data() == place);
    const ctisel::owned_code cut = compile(built, with_far_branch(), {.code = {place, 10}});
    CHECK(describe(cut.error).view() == "encoding: the code buffer is too small");
}

TEST_CASE("an error names its stage and its node") {
    const auto error_of = [](const auto& make, ctisel::function_type type = signature<i32(i32)>) {
        function f(type, narrow);
        const ir_value doubled = f.make<op::add>(f.parameter(0), f.parameter(0));
        f.mark(9);
        const ir_value made = make(f, doubled);
        f.mark(10);
        f.ret(f.make<op::add>(made, doubled));
        return std::string(describe(compile(built, f).error).view());
    };
    const auto same = [](function& /*f*/, ir_value x) { return x; };
    CHECK(error_of(same) == "no error");
    CHECK(error_of([](function& f, ir_value x) { return f.make<op::fneg>(x); }) ==
          "building: node 3 (fneg), marked 9: a type does not suit the operation, variable or "
          "signature");
    CHECK(error_of([](function& f, ir_value x) { return f.make<op::mul>(x, x); }) ==
          "selection: node 2 (mul:i32), marked 9: the target knows nothing of the node's operation "
          "or type");
    CHECK(error_of(same, signature<i32(i32, f64)>) ==
          "selection: argument:f64: the target knows nothing of the node's operation or type");
    CHECK(error_of([](function& f, ir_value /*x*/) { return f.slot(4, 64); }) ==
          "allocation: the frame is too large or too aligned");
    CHECK(error_of([](function& f, ir_value x) { return f.make<op::neg>(x); }) ==
          "encoding: node 2 (neg:i32), marked 9: the instruction has no encoding");
}

TEST_CASE("the listing has the user's names, if they are plain") {
    std::vector<std::string_view> symbols(8);
    symbols[7] = "callee";
    const auto listed = [&](std::string_view prefix) {
        return compile(built, with_far_branch(), {.names = {prefix, symbols}});
    };
    CHECK(listed(".Lf_").assembly.find("call callee\n") != std::string_view::npos);
    CHECK(listed(".Lf_").assembly.find(".Lf_2:") != std::string_view::npos);
    CHECK(listed("a b").error.stage == compile_stage::printing);
    symbols[7] = "callee\nret";
    CHECK(listed(".L").error.stage == compile_stage::printing);
    CHECK(compile(built, with_far_branch(), {.omits_assembly = true}).assembly.empty());
}

TEST_CASE("the thorough allocator takes over where the quick one declines") {
    ctisel::dag<> ir; // Its first block is a loop.
    const auto x = ir.argument<i32>(0);
    ir.make<op::branch>(ir.make<op::ne>(x, ir.constant<i32>(0)), ir.label(0));
    ir.make<op::ret>(x);
    CHECK(ctisel::compile<toy::machine>(ir, signature<i32(i32)>));
    const ctisel::owned_code declined =
        ctisel::compile<toy::machine, ctisel::allocator::quick>(ir, signature<i32(i32)>);
    CHECK(describe(declined.error).view() ==
          "allocation: node 4 (branch): the code is beyond the quick allocator");
}

TEST_CASE("the leaf allocator alone takes a function only if it needs no frame") {
    ctisel::function f(signature<i32(i32)>);
    f.ret(f.make<op::add>(f.parameter(0), f.constant<i32>(1)));
    const ctisel::owned_code small = ctisel::compile<toy::machine, ctisel::allocator::leaf>(f);
    REQUIRE(small);
    CHECK(std::ranges::equal(small.code, compile(built, f).code));

    const ctisel::owned_code framed =
        ctisel::compile<toy::machine, ctisel::allocator::leaf>(f, {.keeps_frame_pointer = true});
    CHECK(framed.error.allocation == ctisel::allocation_error::unsupported_code);
}

TEST_CASE("the allocator still finds the faults of an IR that the selector lets through") {
    using enum ctisel::allocation_error;
    using graph = ctisel::dag<>;
    using ctisel::dag_value;
    const auto error_of = [](const auto& add) {
        graph ir;
        add(ir, ir.argument<i32>(0));
        const ctisel::compile_error error =
            ctisel::compile<toy::machine, ctisel::allocator::quick>(ir, signature<i32(i32)>).error;
        CHECK(error.stage == compile_stage::allocation);
        return error.allocation;
    };
    const auto returning = [&](ctisel::operation_id leaf, int payload) {
        return error_of([&](graph& ir, dag_value x) {
            ir.make<op::ret>(ir.make<op::add>(x, ir.leaf(leaf, ctisel::type_id::i32, payload)));
        });
    };
    CHECK(returning(ctisel::operation_id::argument, 1) == malformed_instruction);
    CHECK(returning(ctisel::operation_id::frame_slot, 0) == malformed_instruction);
    CHECK(returning(ctisel::operation_id::machine_register, 1) == unsupported_code);

    const auto branch = [](graph& ir, dag_value x, std::uint32_t to) {
        ir.make<op::branch>(ir.make<op::ne>(x, ir.constant<i32>(0)), ir.label(to));
    };
    CHECK(error_of([&](graph& ir, dag_value x) {
              branch(ir, x, 9);
              ir.make<op::ret>(x);
          }) == malformed_control_flow);
    CHECK(error_of([](graph& ir, dag_value x) {
              ir.make<op::ret>(x);
              ir.make<op::ret>(x);
          }) == malformed_control_flow);
    CHECK(error_of([](graph& ir, dag_value x) { // The phi's input is made after the edge.
              const dag_value entry = ir.label(0);
              ir.begin_block(ir.new_block());
              const dag_value phi = ir.make<op::phi, i32>(entry, x);
              const dag_value sum = ir.make<op::add>(phi, x);
              ir.set_operand(phi, 1, sum);
              ir.make<op::ret>(sum);
          }) == not_ssa);
}

namespace picky {
using namespace toy;

/// `verify` accepts a copy that cannot read the stack pointer, since that is reserved.
struct NO_SP : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3", "r4", "lr">> {};
struct MOV : instruction<assembly<"mov $d, $a">, meaning<set<d, in<"a", NO_SP>>>,
                         encoding<head<1, d, in<"a", NO_SP>>>> {};
struct calls : convention<stack_pointer<"sp">, stack_alignment<8>, stack_word<4>,
                          results_in<R, "r0">, to_copy<R, emit<MOV, arg<0>, arg<1>>>> {};
struct machine : target<R, MOV, RET, calls> {};
} // namespace picky

TEST_CASE("the encoder still checks the registers of a recipe that does not take them all") {
    namespace conventions = ctisel::detail::conventions;
    STATIC_REQUIRE(conventions::do_recipes_fit(conventions::demands_of<toy::machine>));
    ctisel::dag<> ir;
    ir.make<op::ret>(ir.leaf(ctisel::operation_id::machine_register, ctisel::type_id::i32,
                             ctisel::unit_of<picky::machine, "sp">));
    CHECK(ctisel::compile<picky::machine, ctisel::allocator::quick>(ir, signature<i32()>)
              .error.encoding == ctisel::encode_error::malformed_operands);
}

TEST_CASE("the allocator learns of the frame pointer, and of results on the stack") {
    ctisel::dag<> ir;
    ir.make<op::tail_call>(ir.argument<i32>(0));
    constexpr ctisel::type_id word = ctisel::type_id::i32;
    constexpr ctisel::type_id words[] = {word, word, word};
    const auto compiled = [&](std::size_t results) {
        return ctisel::compile<toy::machine>(ir, {words, std::span(words).first(results)},
                                             {.keeps_frame_pointer = true});
    };
    CHECK(compiled(1).frame.saved.contains(ctisel::unit_of<toy::machine, "r4">));
    CHECK(compiled(2).error.allocation == ctisel::allocation_error::impossible_tail_call);
}

struct without_branches
    : target<extends<toy::machine>,
             restricted_to<operations<op::add, op::load, op::ret>, types<i32>>> {};

TEST_CASE("a target that cannot branch gives the same code, with or without a frame") {
    for (const int live : {1, 12}) {
        function f(signature<i32(i32)>, narrow);
        std::vector<ir_value> loaded;
        for (int i = 1; i <= live; ++i) loaded.push_back(load(f, f.parameter(0), 4 * i));
        ir_value sum = f.parameter(0);
        for (const ir_value each : loaded) sum = f.make<op::add>(sum, each);
        f.ret(sum);
        for (const bool schedules : {false, true}) {
            CAPTURE(live, schedules);
            const ctisel::owned_code wanted =
                compile(built, f,
                        {.processor = schedules ? &ctisel::tuning_for<toy::machine, toy::slow_loads>
                                                : nullptr});
            const ctisel::owned_code made = ctisel::compile<without_branches, ctisel::with_printer>(
                f, {.processor = schedules ? &ctisel::tuning_for<without_branches, toy::slow_loads>
                                           : nullptr});
            REQUIRE(made);
            CHECK((made.frame.bytes != 0) == (live == 12));
            CHECK(std::ranges::equal(made.code, wanted.code));
            CHECK(made.assembly == wanted.assembly);
        }
    }
}

TEST_CASE("the fast parts give the same code") {
    std::vector<std::byte> bytes(1 << 16);
    ctisel::selection_cache cache(bytes);
    const ctisel::owned_code wanted = compile(built, with_far_branch());
    for (ctisel::selection_cache* given :
         {&cache, &cache, static_cast<decltype(&cache)>(nullptr)}) {
        const ctisel::owned_code made =
            ctisel::compile<toy::machine, ctisel::matcher::fast, ctisel::encoder::fast,
                            ctisel::allocator::quick>(with_far_branch(), {.cache = given});
        CHECK(std::ranges::equal(made.code, wanted.code));
        CHECK(std::ranges::equal(made.marks, wanted.marks));
    }
    CHECK(cache.bytes_used() != 0);
}

} // namespace
