#include "harness/catch.hpp"
#include "ir/builder_harness.hpp"

namespace folding_test {
namespace {

using namespace harness;
using ctisel::function;
using ctisel::ir_value;
using ctisel::operation_id;
using ctisel::signature;
using ctisel::type_id;

/// As a constant expression, it also shows that the folder's few nodes are enough.
template <template <class...> class Operation, class From, class To = void>
constexpr std::optional<std::int64_t> folded(auto... operands) {
    function f;
    const ir_value made = f.make<Operation, To>(f.constant<From>(operands)...);
    return f.is_constant(made) ? std::optional(f.bits(made)) : std::nullopt;
}

static_assert(folded<op::add, i8>(127, 1) == -128);
static_assert(folded<op::lshr, i32>(-1, 28) == 15);
static_assert(folded<op::rotl, i16>(0x8001, 17) == 3);
static_assert(folded<op::clz, i32>(1) == 31);
static_assert(folded<op::umul_high, i32>(-1, -1) == -2);
static_assert(folded<op::srem, i64>(-7, 2) == -1);
static_assert(folded<op::sext, i1, i32>(1) == -1);
static_assert(folded<op::ugt, i32>(-1, 1) == 1);
static_assert(folded<op::fadd, f32>(1.5, 0.25) == 0x3fe00000);
static_assert(folded<op::fmin, f64>(0.0, -0.0) == INT64_MIN);
static_assert(folded<op::fcopysign, f32>(0.0, -1.0) == INT32_MIN);
static_assert(folded<op::float_to_sint, f64, i32>(-2.9) == -2);
// Outside an operation's domain, the machine decides.
static_assert(!folded<op::sdiv, i32>(INT32_MIN, -1) && !folded<op::udiv, i32>(1, 0));
static_assert(!folded<op::shl, i32>(1, 32) && !folded<op::float_to_uint, f32, i32>(-1.0));

constexpr type_id all_types[] = {type_id::i1,  type_id::i8,  type_id::i32,
                                 type_id::i64, type_id::f32, type_id::f64};

/// Each operand is its number if its bit in `known` is set, and otherwise a parameter.
void build(function& f, operation_id operation, std::size_t arity, unsigned known,
           std::array<std::int64_t, 2> numbers) {
    const type_id type = f.signature().parameters[0];
    std::vector<ir_value> operands;
    for (std::size_t i = 0; i != arity; ++i)
        operands.push_back((known >> i & 1U) != 0 ? f.constant(type, numbers[i])
                                                  : f.parameter(numbers[0] == numbers[1] ? 0 : i));
    f.ret(f.make(operation, f.signature().results[0], operands));
}

/// Returns how many of the functions were simplified.
std::size_t compare_with_unfolded(operation_id operation, std::size_t arity, type_id from,
                                  type_id to) {
    const std::array parameters{from, from};
    std::size_t simplified = 0;
    function plain({}, {.folds = false});
    function folding;
    for (const std::int64_t a : {0L, -1L, 0x40490fdb4049fL}) {
        for (const std::int64_t b : {0L, 1L, -1L}) {
            if (arity == 1 && b != 0) continue;
            const std::vector arguments{static_cast<std::uint64_t>(a),
                                        static_cast<std::uint64_t>(b)};
            plain.reset({parameters, {&to, 1}});
            build(plain, operation, arity, 3, {a, b});
            if (!plain.finish()) return 0;
            REQUIRE(count_of(plain.finish(), operation) == 1);
            const ctisel::run_result wanted = run(plain.finish(), arguments);
            for (unsigned known = 0; known != 1U << arity; ++known) {
                folding.reset({parameters, {&to, 1}});
                build(folding, operation, arity, known, {a, b});
                if (count_of(folding.finish(), operation) != 0) continue;
                ++simplified;
                CAPTURE(text_of(plain.finish()), text_of(folding.finish()));
                REQUIRE(wanted.is_matched_by(run(folding.finish(), arguments)));
            }
        }
    }
    return simplified;
}

TEST_CASE("whatever is folded keeps its value") {
    std::size_t operations = 0;
    for (const auto& shape : ctisel::detail::builder::standard_shapes<void>.items) {
        if (!shape.can_fold || shape.id == operation_id::select) continue;
        std::size_t simplified = 0;
        for (const type_id from : all_types)
            for (const type_id to : all_types)
                simplified += compare_with_unfolded(shape.id, shape.operand_count, from, to);
        CHECK(simplified != 0);
        ++operations;
    }
    CHECK(operations > 60);
}

TEST_CASE("identities give back what is there") {
    function f(signature<void(i32, i32)>);
    const ir_value x = f.parameter(0);
    const ir_value y = f.parameter(1);
    const ir_value zero = f.constant<i32>(0);
    CHECK(f.make<op::add>(zero, x) == x);
    CHECK(f.make<op::sub>(zero, x) != x);
    CHECK(f.make<op::bit_and>(x, f.constant<i32>(0xffffffff)) == x);
    CHECK(f.make<op::select>(f.constant<i1>(0), x, y) == y);
    CHECK(f.make<op::trunc, i32>(f.make<op::sext, i64>(x)) == x);
    const ir_value less = f.make<op::slt>(x, y);
    CHECK(f.make<op::select>(less, x, x) == x);
    CHECK(f.make<op::ne>(f.make<op::zext, i32>(less), zero) == less);
}

TEST_CASE("a negated comparison is its opposite, but not between floats") {
    function f(signature<results<i1, i1>(i32, f32)>);
    const ir_value less = f.make<op::ult>(f.parameter(0), f.constant<i32>(5));
    const ir_value opposite = f.make<op::eq>(f.make<op::zext, i32>(less), f.constant<i32>(0));
    f.ret(opposite, f.make<op::bit_not>(f.make<op::flt>(f.parameter(1), f.parameter(1))));
    CHECK(count_of(f.finish(), operation_id::uge) == 1);
    CHECK(count_of(f.finish(), operation_id::ult) == 0);
    CHECK(run(f.finish(), {5, 0x7fc00000}).returned == std::vector<std::uint64_t>{1, 1});
}

} // namespace
} // namespace folding_test
