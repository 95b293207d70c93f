// C++ hooks, with and without a cache.
#include "harness/catch.hpp"
#include "select/listing.hpp"

#include <boost/hana/size.hpp>

namespace hooks_test {

using namespace ctisel::dsl;

namespace {

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1", "r2">> {};
struct LOW : register_class<holds<i32>, registers<"r0">> {};
struct address : nonterminal<holds<i32>> {};
using d = out<"d", GPR>;
using a = in<"a", GPR>;
using k = imm<"k">;
using p = in<"p", address>;

struct based : form<address, assembly<"[$a + $k]">, pattern<op::add<a, k>>> {};
struct LI  : instruction<assembly<"li $d, $k">, pattern<set<d, k>>> {};
struct LD  : instruction<assembly<"ld $d, $p">, pattern<set<d, op::load<p>>>> {};
struct OUT : instruction<operands<p, in<"a", LOW>>, assembly<"out $p, $a">, may_store<>, may_load<false>, has_side_effects<false>> {};
// clang-format on

/// Argument 0 is known to be aligned, so `or` adds a small constant to it.
struct is_aligned_base {
    bool operator()(const auto& captures, const test_dag& ir) const {
        static_assert(decltype(boost::hana::size(captures))::value == 2);
        return ir.operation(captures["a"_key]) == ctisel::operation_id::argument &&
               ir.constant(captures["a"_key]) == 0;
    }
};
struct is_small {
    bool operator()(const auto& captures) const {
        return captures["k"_key] >= 0 && captures["k"_key] < 16;
    }
};
template <int Added>
struct offset_plus {
    std::int64_t operator()(const auto& captures) const { return captures["k"_key] + Added; }
};
struct or_as_address : rule<op::bit_or<a, k>, when<is_aligned_base>, when<is_small>,
                            compute<"unused", offset_plus<1>>, compute<"offset", offset_plus<0>>,
                            emit<based, a, temp<"offset">>> {};

struct store_through_port {
    void operator()(const auto& captures, auto& emitter) const {
        emitter.template emit<OUT>(captures["p"_key], captures["a"_key]);
    }
};
struct store_rule : rule<op::store<p, a>, emit_with<store_through_port, may_store<>>> {};

struct machine : target<based, LI, LD, OUT, or_as_address, store_rule> {};

} // namespace

TEMPLATE_TEST_CASE("hooks", "", without_cache, with_cache) {
    test_dag ir;
    test_list code;
    const auto aligned = ir.argument<i32>(0);
    const auto other = ir.argument<i32>(1);

    SECTION("guards and a transform make a complex operand, commuted too") {
        ir.keep(ir.make<op::load, i32>(ir.make<op::bit_or>(ir.constant<i32>(12), aligned)));
        REQUIRE(select_into<machine, TestType>(ir, code));
        REQUIRE(listing_of<machine>(code) == "ld %1, [%0 + 12]");
    }
    SECTION("each guard can refuse") {
        const bool is_too_large = GENERATE(false, true);
        ir.keep(ir.make<op::load, i32>(ir.make<op::bit_or>(
            is_too_large ? aligned : other, ir.constant<i32>(is_too_large ? 16 : 12))));
        REQUIRE(select_into<machine, TestType>(ir, code).error ==
                ctisel::select_error::cannot_select);
    }
    SECTION("a guard is asked at every node, although the nodes look alike") {
        for (const auto base : {aligned, other})
            ir.keep(ir.make<op::load, i32>(ir.make<op::bit_or>(base, ir.constant<i32>(8))));
        const ctisel::selection result = select_into<machine, TestType>(ir, code);
        REQUIRE(result.error == ctisel::select_error::cannot_select);
        REQUIRE(result.node > 4);
    }
    SECTION("an emitter passes forms on, and copies into the class that is needed") {
        ir.make<op::store>(ir.make<op::add>(aligned, ir.constant<i32>(4)), other);
        REQUIRE(select_into<machine, TestType>(ir, code));
        REQUIRE(listing_of<machine>(code) == "copy %2, %1; out [%0 + 4], %2");
    }
}

TEMPLATE_TEST_CASE("a sink can learn which rules cover which nodes", "", without_cache,
                   with_cache) {
    struct : test_list {
        std::string heard;

        void rule_applied(const ctisel::applied_rule& applied) {
            const ctisel::rule_info& rule = ctisel::rule_infos<machine>[applied.rule];
            heard.append(std::to_string(applied.node)).append(" ").append(rule.goal);
            heard.append(" ").append(std::to_string(applied.cost)).append("; ");
            names.push_back(rule.name);
        }
        std::vector<std::string_view> names;
    } code;
    test_dag ir;
    const auto base = ir.constant<i32>(100);
    ir.keep(ir.make<op::load, i32>(ir.make<op::add>(base, ir.constant<i32>(4))));

    REQUIRE(select_into<machine, TestType>(ir, code).cost == 2);
    REQUIRE(code.heard == "0 GPR 1; 3 GPR 1; 2 address 0; ");
    REQUIRE(code.names == std::vector<std::string_view>{"LI", "LD", "based"});
}

} // namespace hooks_test
