// Selecting in place from a user's own IR, into a user's own sink.
#include "harness/catch.hpp"
#include "select/listing.hpp"

#include <deque>
#include <vector>

namespace adaptor_test {

using namespace ctisel::dsl;
using ctisel::operation_id;
using ctisel::select_error;
using ctisel::type_id;

namespace {

struct v4 : value_type<128> {};
template <class...>
struct splat : operation<results<v4>, takes<i32>> {};
template <class...>
struct sum_lanes : operation<results<i32>, takes<v4>> {};
template <class...>
struct any_zero : operation<results<i1>, takes<i32>, variadic> {};

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1">> {};
struct VEC : register_class<holds<v4>, registers<"v0", "v1">> {};
using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;
struct LI    : instruction<assembly<"li $d, $k">,        pattern<set<d, imm<"k">>>> {};
struct LD    : instruction<assembly<"ld $d, [$a]">,      pattern<set<d, op::load<a>>>> {};
struct ADD   : instruction<assembly<"add $d, $a, $b">,   pattern<set<d, op::add<a, b>>>> {};
struct ADDM  : instruction<assembly<"add $d, $a, [$b]">, pattern<set<d, op::add<a, op::load<b>>>>> {};
struct SPLAT : instruction<assembly<"splat $d, $a">,     pattern<set<out<"d", VEC>, splat<a>>>> {};
struct HSUM  : instruction<assembly<"hsum $d, $v">,      pattern<set<d, sum_lanes<in<"v", VEC>>>>> {};
struct RET   : instruction<operands<variable_operands>, assembly<"ret">, pattern<op::ret<>>> {};
struct machine : target<instructions<LI, LD, ADD, ADDM, SPLAT, HSUM, RET>> {};

struct BOOL : register_class<holds<i1>, registers<"r0", "r1">> {};
struct ZERO : flag<> {};
struct condition : nonterminal<holds<i1>> {};
using cc = in<"cc", condition>;
using truth = in<"truth", BOOL>;
struct if_zero : form<condition, assembly<"z">, meaning<ZERO>> {};
struct ANY  : instruction<operands<a, variable_operands>, assembly<"any $a">, meaning<set<ZERO, any_zero<a>>>> {};
struct TEST : instruction<assembly<"test $truth">,    meaning<set<ZERO, truth>>> {};
struct SET  : instruction<assembly<"set$cc $d">,      pattern<set<out<"d", BOOL>, cc>>> {};
struct SEL  : instruction<assembly<"sel$cc $d, $a, $b">, pattern<set<d, op::select<cc, a, b>>>> {};
struct test_all     : rule<any_zero<a>, emit<ANY, a>, emit<if_zero>> {};
struct test_boolean : rule<truth, emit<TEST, truth>, emit<if_zero>> {};
struct with_conditions : target<forms<if_zero>, instructions<ANY, TEST, SET, SEL>, rules<test_all, test_boolean>> {};
// clang-format on

struct expression {
    std::size_t number;
    operation_id operation;
    type_id type;
    std::vector<const expression*> children;
    std::int64_t literal;
};

/// Only the required members.
struct tree {
    using node = const expression*;

    std::deque<expression> expressions;
    std::vector<node> wanted;

    expression* add(operation_id operation, std::vector<node> children, std::int64_t literal = 0,
                    type_id type = type_id::i32) {
        return &expressions.emplace_back(
            expression{expressions.size(), operation, type, std::move(children), literal});
    }

    std::size_t size() const { return expressions.size(); }
    const std::vector<node>& roots() const { return wanted; }
    static std::size_t index(node of) { return of->number; }
    static operation_id operation(node of) { return of->operation; }
    static type_id type(node of) { return of->type; }
    static std::size_t operand_count(node of) { return of->children.size(); }
    static node operand(node of, std::size_t position) { return of->children[position]; }
    static std::int64_t constant(node of) { return of->literal; }
};

struct ordered_tree : tree {
    std::size_t node_count() const { return size(); }
    node node_at(std::size_t position) const { return &expressions[position]; }
};

/// Every operand names the result `wanted_result` of its node.
struct numbering_tree : ordered_tree {
    struct value {
        node owner;
        std::size_t number;
    };

    std::size_t wanted_result = 0;

    value operand(node of, std::size_t position) const {
        return {of->children[position], wanted_result};
    }
    static std::size_t result_count(node /*of*/) { return 1; }
    static type_id result_type(node of, std::size_t /*position*/) { return of->type; }
    static node definition(value of) { return of.owner; }
    static std::size_t result_number(value of) { return of.number; }
};

struct counting_sink {
    std::size_t instructions = 0;
    std::vector<std::uint32_t> results;

    void emit(ctisel::opcode /*code*/, std::span<const ctisel::operand> /*operands*/) {
        ++instructions;
    }
    void root_value(tree::node /*root*/, ctisel::operand holder) { results.push_back(holder.id); }
};

template <class Tree>
Tree constant_plus_load() {
    Tree ir;
    const auto* eight = ir.add(operation_id::constant, {}, 8);
    ir.wanted = {ir.add(operation_id::add, {eight, ir.add(operation_id::load, {eight})})};
    return ir;
}

} // namespace

TEST_CASE("a load is folded only if the IR has an order") {
    REQUIRE(selected<machine>(constant_plus_load<tree>()) ==
            "li %0, 8; ld %1, [%0]; add %2, %0, %1");
    REQUIRE(selected<machine>(constant_plus_load<ordered_tree>()) == "li %0, 8; add %1, %0, [%0]");
}

TEST_CASE("users add their own operations and types") {
    tree ir;
    const auto* lanes = ir.add(ctisel::operation_id_of<splat>,
                               {ir.add(operation_id::constant, {}, 3)}, 0, ctisel::type_id_of<v4>);
    ir.wanted = {ir.add(ctisel::operation_id_of<sum_lanes>, {lanes})};
    REQUIRE(selected<machine>(ir) == "li %0, 3; splat %1, %0; hsum %2, %1");
}

TEST_CASE("a variadic operation that gives a condition keeps all of its operands") {
    test_dag ir;
    const auto first = ir.argument<i32>(0);
    const auto second = ir.argument<i32>(1);
    ir.keep(ir.make<op::select>(ir.make<any_zero>(first, second), first, second));
    REQUIRE(selected<with_conditions>(ir) == "any %0 <- %1; setz %2; test %2; selz %3, %0, %1");
}

TEST_CASE("a result that its node does not have is malformed") {
    numbering_tree ir;
    const auto* eight = ir.add(operation_id::constant, {}, 8);
    ir.add(operation_id::constant, {}, 9);
    ir.wanted = {ir.add(operation_id::load, {eight})};
    REQUIRE(selected<machine>(ir) == "li %0, 8; ld %1, [%0]");
    ir.wanted_result = 1;
    REQUIRE(selected<machine>(ir) == describe(select_error::malformed_ir));
}

TEST_CASE("a sink needs one function, and may ask where the roots are") {
    tree ir = constant_plus_load<tree>();
    counting_sink sink;
    SECTION("roots") {
        REQUIRE(ctisel::select<machine>(ir, sink));
        REQUIRE(sink.instructions == 3);
        REQUIRE(sink.results == std::vector<std::uint32_t>{2});
    }
    SECTION("variadic operands need a second") {
        ir.wanted = {ir.add(operation_id::ret, ir.wanted, 0, type_id::none)};
        REQUIRE(ctisel::select<machine>(ir, sink).error == select_error::sink_cannot_extend);
        REQUIRE(sink.instructions == 0);
    }
}

TEST_CASE("a cycle is malformed") {
    tree ir;
    expression* inner = ir.add(operation_id::load, {});
    ir.wanted = {ir.add(operation_id::load, {inner})};
    inner->children = ir.wanted;
    REQUIRE(selected<machine>(ir) == describe(select_error::malformed_ir));
}

TEST_CASE("an unordered chain of a million nodes does not overflow the stack") {
    tree ir;
    tree::node last = ir.add(operation_id::constant, {});
    for (int i = 1; i < 1'000'000; ++i) last = ir.add(operation_id::load, {last});
    ir.wanted = {last};
    counting_sink sink;
    REQUIRE(ctisel::select<machine>(ir, sink).error == select_error::scratch_too_small);
    std::vector<ctisel::scratch_cell<machine, tree>> scratch(ir.size());
    REQUIRE(ctisel::select<machine>(ir, sink, scratch));
    REQUIRE(sink.instructions == 1'000'000);
}

TEST_CASE("containers of fixed size say when they are full") {
    ctisel::dag<3> ir;
    const auto one = ir.constant<i32>(1);
    ir.keep(ir.make<op::add>(one, ir.constant<i32>(2)));
    ctisel::instruction_list<2> code;
    REQUIRE(ctisel::select<machine>(ir, code).error == select_error::sink_overflowed);
    ir.make<op::add>(one, ir.constant<i32>(3));
    REQUIRE(ctisel::select<machine>(ir, code).error == select_error::ir_overflowed);
}

} // namespace adaptor_test
