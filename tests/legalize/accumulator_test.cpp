// A machine like the 6502, on which every move goes through the accumulator and changes a flag. Its
// code is interpreted after allocation, with an i32 in four registers and an i64 in eight.
#include "harness/catch.hpp"
#include "targets/common/luck.hpp"

#include <array>
#include <ctisel/legalize.hpp>
#include <ctisel/semantics.hpp>
#include <vector>

namespace accumulator_test {
namespace {

using namespace ctisel::dsl;
using ctisel::allocation_error, ctisel::operation_id, ctisel::type_id;

// clang-format off
using page = registers<"z0", "z1", "z2", "z3", "z4", "z5", "z6", "z7", "z8", "z9", "saved_a", "saved_z", "sp">;
struct A    : register_class<holds<i8>, registers<"a">> {};
struct ZP   : register_class<holds<i8>, page, reserved<"saved_a", "saved_z", "sp">, default_class> {};
struct BOOL : register_class<holds<zero_extended<i1>>, page> {};
struct Z    : flag<> {};

using a = in<"a", A>;
using y = in<"y", ZP>;
using z = in<"z", ZP>;
using k = imm<"k", i8>;
using to_a = out<"d", A>;
using in_a = out<"d", A, tied_to<"a">>;
using to_z = out<"d", ZP>;
using truth = in<"truth", BOOL>;
using to = label<"to">;
using on_stack = op::add<reg<"sp">, imm<"offset", range<0, 127>>>;

template <class Result, class Value> using computes = instruction<pattern<set<Result, Value>>, clobbers<Z>>;

struct LDA : computes<to_a, z> {};
struct LDI : computes<to_a, k> {};
struct LDP : computes<to_a, op::load<i8, z>> {};
struct ADD : computes<in_a, op::add<a, z>> {};
struct SUB : computes<in_a, op::sub<a, z>> {};
struct AND : computes<in_a, op::bit_and<a, z>> {};
struct LSR : computes<in_a, op::lshr<a, lit<1>>> {};
struct STA : instruction<pattern<set<to_z, a>>> {};
struct STP : instruction<pattern<op::store<z, a>>> {};
struct SLT : instruction<pattern<set<out<"d", BOOL>, op::ult<a, z>>>> {};
struct TST : instruction<meaning<set<Z, op::bit_not<truth>>>> {};
struct SEL : instruction<operands<out<"d", ZP, tied_to<"y">>, y, z>,
                         meaning<set<out<"d", ZP, tied_to<"y">>, op::select<Z, z, y>>>> {};
struct BNE : instruction<meaning<op::branch<op::bit_not<Z>, to>>> {};
struct JMP : instruction<pattern<op::jump<to>>> {};
struct RTS : instruction<operands<variable_operands>, pattern<op::ret<>>> {};
struct TAA : instruction<meaning<set<to_a, a>>> {};
struct LDS : instruction<meaning<set<to_a, op::load<i8, on_stack>>>, clobbers<Z>> {};
struct STS : instruction<meaning<op::store<on_stack, a>>> {};
struct ASP : instruction<meaning<set<reg<"sp">, op::add<reg<"sp">, k>>>> {};
struct STZ : instruction<meaning<set<to_z, op::zext<i8, Z>>>> {};
struct LDZ : instruction<meaning<set<Z, op::trunc<i1, z>>>> {};

struct truth_constant  : rule<imm<"bit", i1>, yield<BOOL, emit<STA, emit<LDI, imm<"bit", i1>>>>> {};
struct truth_as_number : rule<op::zext<i8, truth>, yield<ZP, truth>> {};
struct choose : rule<op::select<truth, y, z>, emit<TST, truth>, emit<SEL, y, z>> {};
struct branch : rule<op::branch<truth, to>, emit<TST, truth>, emit<BNE, to>> {};

struct core : target<edition<2>,
    instructions<LDA, LDI, LDP, ADD, SUB, AND, LSR, STA, STP, SLT, TST, SEL, BNE, JMP, RTS, TAA, LDS, STS, ASP, STZ, LDZ>,
    rules<truth_constant, truth_as_number, choose, branch>,
    expansions::arithmetic, expansions::comparisons, expansions::extensions, expansions::accesses> {};

using acc = reg<"a">;
template <class... Steps> using keeping_z = group<emit<STZ, reg<"saved_z">>, Steps..., emit<LDZ, reg<"saved_z">>>;
template <class... Steps>
using keeping_both = group<waive<"recipe-scratch">,
                           keeping_z<emit<STA, reg<"saved_a">, acc>, Steps..., emit<LDA, acc, reg<"saved_a">>>>;

using copy   = group<emit<LDA, acc, arg<1>>, emit<STA, arg<0>, acc>>;
using spill  = group<emit<LDA, acc, arg<0>>, emit<STS, arg<1>, acc>>;
using reload = group<emit<LDS, acc, arg<1>>, emit<STA, arg<0>, acc>>;

using short_moves = group<stack_pointer<"sp">, stack_alignment<1>, stack_word<1>, frame_limit<128>,
    to_grow_stack<emit<ASP, op::neg<arg<0>>>>, to_shrink_stack<range<0, 127>, emit<ASP, arg<0>>>,
    to_shrink_stack<emit<ASP, lit<-128>>>, to_jump<emit<JMP, arg<0>>>,
    to_copy<A, emit<TAA, arg<0>, arg<1>>>, to_spill<A, emit<STS, arg<1>, arg<0>>>,
    to_reload<A, clobbers<Z>, emit<LDS, arg<0>, arg<1>>>,
    to_copy<ZP, clobbers<acc, Z>, copy>, to_spill<ZP, clobbers<acc, Z>, spill>, to_reload<ZP, clobbers<acc, Z>, reload>>;

struct careless_calls : convention<short_moves> {};
struct calls : convention<short_moves, to_reload<A, keeping_z<emit<LDS, arg<0>, arg<1>>>>,
    to_copy<ZP, keeping_both<copy>>, to_spill<ZP, keeping_both<spill>>, to_reload<ZP, keeping_both<reload>>> {};
// clang-format on

struct machine : target<edition<2>, extends<core>, calls> {};
static_assert(ctisel::verify<machine>() && ctisel::verify_semantics<machine>());

using code = ctisel::basic_instruction_list<ctisel::heap_storage>;

/// A loop over three variables, which start in memory and end there.
ctisel::function random_function(type_id type, harness::luck& random) {
    using enum operation_id;
    ctisel::function f;
    const auto place = [&](std::size_t number) { return f.constant<i8>(8 * number); };
    std::vector<ctisel::ir_variable> variables;
    for (std::size_t i = 0; i != 3; ++i)
        variables.push_back(f.variable(f.make(load, type, place(i))));
    const auto any = [&] { return f.get(variables[random.below(3)]); };
    const auto left = f.variable(f.constant<i8>(2));
    const auto again = f.place(f.new_label());
    for (int step = 0; step != 3; ++step) {
        const ctisel::ir_value first = any();
        const ctisel::ir_value second = any();
        const ctisel::ir_value made =
            f.make(std::array{add, sub, bit_and, ult}[random.below(4)], {}, first, second);
        f.set(variables[random.below(3)],
              f.type(made) == type ? made : f.make(select, {}, made, second, any()));
    }
    f.set(left, f.make(sub, {}, f.get(left), f.constant<i8>(1)));
    f.branch(f.make(ult, {}, f.constant<i8>(0), f.get(left)), again);
    for (std::size_t i = 0; i != 3; ++i) f.make(store, {}, place(i), f.get(variables[i]));
    f.ret();
    return f;
}

struct compiler {
    std::vector<std::byte> bytes = std::vector<std::byte>(1 << 22);
    code selected;
    ctisel::function_info facts{};

    explicit compiler(ctisel::function& f) {
        ctisel::arena memory(bytes);
        const ctisel::legal_ir legal = ctisel::legalize<machine>(f.finish(), {}, memory);
        REQUIRE(legal);
        const ctisel::selection chosen = ctisel::select<machine>(
            legal, selected, memory.rest<ctisel::scratch_cell<machine, ctisel::legal_ir>>());
        REQUIRE(chosen);
        facts.register_count = chosen.register_count;
    }

    template <class Convention, class Allocator = ctisel::allocator::thorough>
    allocation_error allocate(code& out) {
        return ctisel::allocate<Allocator>(ctisel::tables<machine>,
                                           ctisel::convention_of<machine, Convention>, selected,
                                           facts, out, ctisel::arena(bytes))
            .error;
    }
};

void check_run(ctisel::function& f, const code& allocated) {
    const ctisel::environment world{.registers = {{ctisel::unit_of<machine, "sp">, 0xF0}}};
    const ctisel::run_result expected = ctisel::interpret_ir<machine>(f.finish(), world);
    const ctisel::run_result actual = ctisel::interpret_code<machine>(allocated, world);
    REQUIRE(expected.end == ctisel::run_end::finished);
    REQUIRE(actual.end == ctisel::run_end::finished);
    for (std::uint64_t address = 0; address != 24; address += 8)
        CHECK(actual.memory.load(address, 8) == expected.memory.load(address, 8));
}

std::size_t count(const code& list, ctisel::opcode wanted) {
    std::size_t found = 0;
    for (std::size_t i = 0; i != list.size(); ++i) found += list[i].code == wanted ? 1U : 0U;
    return found;
}

TEST_CASE("moves through the accumulator keep whatever is live") {
    harness::luck random(1);
    std::size_t careful = 0;
    std::size_t spills = 0;
    for (const type_id type : {type_id::i8, type_id::i16, type_id::i32, type_id::i64}) {
        for (int round = 0; round != 6; ++round) {
            ctisel::function f = random_function(type, random);
            code allocated;
            REQUIRE(compiler(f).allocate<calls>(allocated) == allocation_error::none);
            check_run(f, allocated);
            careful += count(allocated, ctisel::opcode_of<machine, STZ>);
            spills += count(allocated, ctisel::opcode_of<machine, STS>);
        }
    }
    CHECK(careful > 0);
    CHECK(careful < spills);
}

TEST_CASE("without a careful recipe, the allocator refuses where it would need one") {
    harness::luck random(2);
    std::size_t refused = 0;
    for (int round = 0; round != 12; ++round) {
        ctisel::function f = random_function(round % 2 == 0 ? type_id::i8 : type_id::i32, random);
        code allocated;
        const allocation_error error = compiler(f).allocate<careless_calls>(allocated);
        if (error == allocation_error::none) check_run(f, allocated);
        if (error == allocation_error::unsafe_move) ++refused;
        CHECK((error == allocation_error::none || error == allocation_error::unsafe_move));
    }
    CHECK(refused > 0);
    CHECK(refused < 12);
}

TEST_CASE("the quick allocator declines moves that may do harm") {
    harness::luck random(3);
    ctisel::function f = random_function(type_id::i8, random);
    code allocated;
    CHECK(compiler(f).allocate<calls, ctisel::allocator::quick>(allocated) ==
          allocation_error::unsupported_code);
}

// In edition 1 a recipe need not list what it overwrites.
struct unlisted_calls : convention<to_copy<ZP, copy>> {};
static_assert(
    ctisel::detail::regalloc::has_lossy_moves(ctisel::convention_of<machine, unlisted_calls>));

} // namespace
} // namespace accumulator_test
