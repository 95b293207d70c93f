// More rules than Clang's 256 terms in a fold, one chunk of the matcher, or one evaluation of the
// conflict check holds. benchmarks/build_cost.py goes on to the limit.
#include "harness/catch.hpp"
#include "select/listing.hpp"
#include "small_core.hpp"

#include <string>
#include <utility>

namespace large_target_test {
namespace {

inline constexpr int rule_count = 260;

struct ADDI : instruction<assembly<"addi $rd, $ra, $k">, meaning<set<rd, op::add<ra, imm<"k">>>>> {
};

template <int Number>
struct subtracts : rule<op::sub<ra, lit<Number>>, emit<ADDI, ra, lit<-Number>>> {};

template <int... Number>
auto list_rules(std::integer_sequence<int, Number...>) -> group<subtracts<Number>...>;

using any_of_them = imm<"k", range<0, rule_count - 1>>;
struct subtracts_any : rule<op::sub<ra, any_of_them>, emit<ADDI, ra, op::neg<any_of_them>>> {};

struct large : target<ADDI, decltype(list_rules(std::make_integer_sequence<int, rule_count>()))> {};
struct larger : target<extends<large>, subtracts_any> {};

template <int Number>
struct own_type : value_type<128> {};
template <int First, int... Number>
auto hold_types(std::integer_sequence<int, Number...>) -> holds<own_type<First + Number>...>;
template <int First>
struct VEC : register_class<decltype(hold_types<First>(std::make_integer_sequence<int, 16>())),
                            registers<"v0">> {};
using last_type = own_type<47>;
struct VLOAD : instruction<pattern<set<out<"d", VEC<32>>, op::load<last_type, ra>>>> {};
struct many_types
    : target<VEC<0>, VEC<16>, VLOAD, legal<operations<op::load>, takes<i32>, results<last_type>>> {
};

} // namespace

TEST_CASE("coverage is proved for the last of a target's 48 types") {
    STATIC_REQUIRE(ctisel::verify<many_types>());
}

TEST_CASE("every rule of a large target is found") {
    for (int number = 0; number < rule_count; ++number) {
        test_dag ir;
        const auto value = ir.argument<i32>(0);
        ir.keep(ir.make<op::sub>(value, ir.constant<i32>(number)));
        REQUIRE(selected<large>(ir) == "addi %1, %0, " + std::to_string(-number));
    }
}

TEST_CASE("hundreds of rules together can hide one") {
    constexpr auto found = ctisel::detail::check_conflicts<larger>();
    STATIC_REQUIRE(found.size == 1);
    STATIC_REQUIRE(found[0].tag == ctisel::tag::shadowed_rule);
    STATIC_REQUIRE(found[0].subject == "subtracts_any");
}

} // namespace large_target_test
