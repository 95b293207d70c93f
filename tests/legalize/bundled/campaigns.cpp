// One bundled target with the expansions that `compile` adds to it, in the reference interpreter.
// `LEGALIZED` names it. Listing them has `verify` prove that its plans leave no hole.
#include "legalize/campaigns.hpp"

#include <ctisel/targets/aarch64.hpp>
#include <ctisel/targets/riscv.hpp>
#include <ctisel/targets/x86_64.hpp>

#ifndef LEGALIZED
#define LEGALIZED rv32
#endif

namespace {

using namespace ctisel::dsl;
using ctisel::operation_id;

using x86_64 = ctisel::x86_64::machine;
using aarch64 = ctisel::aarch64::machine;
using rv32 = ctisel::riscv::machine<ctisel::riscv::rv32gc>;
using rv64 = ctisel::riscv::machine<ctisel::riscv::rv64gc>;

using pointer = std::conditional_t<std::is_same_v<LEGALIZED, rv32>, i32, i64>;

struct machine
    : target<edition<2>, extends<LEGALIZED>, expansions::supplement,
             every_integer_operation<pointer>,
             legal<types<i8, i16, i32, i64>, operations<op::jump_table>>,
             legal<types<i8, i16, f32, f64>, operations<op::sint_to_float, op::uint_to_float,
                                                        op::float_to_sint, op::float_to_uint>>> {};

static_assert(ctisel::verify<machine>());

const harness::interpreted_target& tested = harness::interpreted<machine>;

TEST_CASE("it computes every operation at every width") {
    CHECK(harness::campaign(tested).try_each_operation(16) > 370);
}

TEST_CASE("it runs random programs") { CHECK(harness::campaign(tested).try_programs(200) >= 160); }

TEST_CASE("for speed, it neither divides nor calls for an i32 and a constant divisor") {
    using enum operation_id;
    harness::luck random(1);
    std::vector<std::byte> bytes(1 << 16);
    for (const operation_id operation : {sdiv, udiv, srem, urem, sdivrem, udivrem, trapping_sdiv,
                                         trapping_udiv, trapping_srem, trapping_urem}) {
        for (int round = 0; round != 500; ++round) {
            const auto divisor =
                static_cast<std::int32_t>(round < 200 ? round - 100 : random.number());
            if (divisor == 0) continue;
            ctisel::function f(ctisel::signature<i32(i32)>, {.folds = false});
            f.ret(f.make(operation, {}, f.parameter(0), f.constant<i32>(divisor)));
            ctisel::arena memory(bytes);
            const ctisel::legal_ir legal =
                ctisel::legalize<machine>(harness::graph(f.finish()), f.signature(), memory);
            REQUIRE(legal);
            for (std::uint32_t at = 0; at != legal.size(); ++at)
                if (ctisel::detail::row_of(legal.operation(at))
                        .has(ctisel::detail::operation_row::divides) ||
                    legal.operation(at) == call)
                    FAIL_CHECK(harness::text_of_ir(harness::graph(f.finish())));
        }
    }
}

} // namespace
