#include "harness/catch.hpp"
#include "sched/order_checker.hpp"

#include <random>

namespace pipeline_test {
namespace {

using namespace pipeline;
using ctisel::schedule_error;

class random_code {
public:
    code made;
    std::uint32_t registers = 0;

    random_code(unsigned seed, std::uint32_t blocks, unsigned longest) : random_(seed) {
        for (std::uint32_t block = 0; block < blocks; ++block) {
            made.begin_block(7 * block);
            for (int i = 0; i < 2; ++i) {
                if (block == 0) put(ctisel::opcode::argument, {def(registers), number(i)});
                if (block != 0)
                    put(ctisel::opcode::phi, {def(registers), {operand_kind::label}, input()});
            }
            for (unsigned count = below(longest); count != 0; --count) add_one();
            if (block + 1 != blocks) put(id<BR>, {written_as<if_zero>(2), {operand_kind::label}});
            if (block + 1 == blocks || below(2) == 0) put(id<RET>, {input()});
        }
    }

private:
    unsigned below(unsigned bound) { return static_cast<unsigned>(random_() % bound); }
    operand input() { return use(registers - 1 - below(std::min(registers, 9U))); }

    void put(ctisel::opcode opcode, std::vector<operand> operands) {
        if (!operands.empty() && operands[0] == def(registers)) ++registers;
        operands.push_back(number(static_cast<std::int64_t>(made.size()) + 1));
        made.emit(opcode, operands);
    }

    void add_one() {
        const operand result = def(registers);
        switch (below(22)) {
        case 0: return put(id<ADC>, {result, input(), input()});
        case 1: return put(id<CMP>, {input(), input()});
        case 2: return put(id<CSEL>, {result, written_as<if_zero>(3), input()});
        case 3: return put(id<DIV>, {result, input(), input()});
        case 4: return put(id<PEEK>, {result});
        case 5: return put(id<ST>, {written_as<based>(2), input(), input()});
        case 6: return below(3) == 0 ? put(id<CALL>, {result, input()}) : put(id<FENCE>, {});
        case 7: return put(ctisel::opcode::copy, {physical(below(3), true), input()});
        case 8: return put(ctisel::opcode::copy, {result, physical(below(3))});
        case 9: return put(id<ADDM>, {result, written_as<based>(3), input(), input()});
        case 10:
        case 11: return put(id<LD>, {result, written_as<based>(2), input()});
        case 12:
        case 13:
        case 14: return put(id<MUL>, {result, input(), input()});
        case 15:
        case 16: return put(id<LI>, {result, number(1)});
        default: return put(id<ADD>, {result, input(), input()});
        }
    }

    std::mt19937 random_;
};

TEST_CASE("a schedule keeps every dependence") {
    std::size_t moved = 0;
    for (unsigned seed = 0; seed < 120; ++seed) {
        CAPTURE(seed);
        const random_code given(seed, 1 + seed % 4, seed % 10 == 0 ? 300 : 30);
        const ctisel::schedule_options options{given.registers, {}, seed % 2 == 1};
        code ordered;
        const ctisel::scheduled result = seed % 3 == 0
                                             ? schedule<wide>(given.made, ordered, options)
                                             : schedule<scalar>(given.made, ordered, options);
        REQUIRE(result);
        REQUIRE(ordered.size() == given.made.size());
        REQUIRE(places_in(ordered) == places_in(given.made));
        REQUIRE(observe(ordered, options.reorders_loads) ==
                observe(given.made, options.reorders_loads));
        moved += result.moved;
    }
    CHECK(moved > 2000);
}

TEST_CASE("the order checker sees a write between a flag and its reader") {
    code given;
    code broken;
    add<CMP>(given, {use(0), use(0), number(1)});
    add<CMP>(broken, {use(0), use(0), number(1)});
    add<ADD>(broken, {def(2), use(0), use(0), number(3)});
    for (code* each : {&given, &broken})
        add<CSEL>(*each, {def(1), written_as<if_zero>(3), use(0), number(2)});
    add<ADD>(given, {def(2), use(0), use(0), number(3)});
    CHECK(observe(given, false) != observe(broken, false));
}

TEST_CASE("a schedule saves cycles, and never overdraws the registers by more than its input") {
    std::uint64_t before = 0;
    std::uint64_t after = 0;
    for (unsigned seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        const random_code given(seed, 1, 60);
        const std::size_t limit = 8 - seed % 5;
        const ctisel::register_set reserved{0xffU << limit, 0};
        code ordered;
        REQUIRE(schedule<scalar>(given.made, ordered, {given.registers, reserved}));
        REQUIRE(peak_pressure(ordered) <= std::max(limit, peak_pressure(given.made)));
        before += estimate<scalar>(given.made).cycles;
        after += estimate<scalar>(ordered).cycles;
    }
    CHECK(after < before * 95 / 100);
}

/// Each load is followed at once by the addition that needs it.
code sum_of_loads(std::uint32_t count) {
    code made;
    made.emit(ctisel::opcode::argument, std::vector{def(0), number(0)});
    for (std::uint32_t i = 0; i < count; ++i) {
        add<LD>(made, {def(2 * i + 1), written_as<based>(2), use(0)});
        add<ADD>(made, {def(2 * i + 2), use(2 * i), use(2 * i + 1)});
    }
    add<RET>(made, {use(2 * count)});
    return made;
}

TEST_CASE("loads are hoisted into stalls, as far as the registers allow") {
    const code given = sum_of_loads(20);
    code ordered;
    REQUIRE(schedule<scalar>(given, ordered, {41}));
    CHECK(estimate<scalar>(given).cycles == 81);
    CHECK(estimate<scalar>(ordered).cycles == 41);
    CHECK(peak_pressure(ordered) <= 6);
}

TEST_CASE("a write to a pinned register keeps its place among the effects") {
    const auto stays_last = [](std::int64_t kind) {
        operand written = physical(0, true);
        written.value = kind;
        code given;
        given.begin_block(0);
        given.emit(ctisel::opcode::argument, std::vector{def(0), number(0)});
        given.emit(id<LD>, std::vector{def(1), written_as<based>(2), use(0)});
        given.emit(id<ST>, std::vector{written_as<based>(2), use(1), use(1)});
        given.emit(ctisel::opcode::copy, std::vector{written, use(0)});
        code ordered;
        REQUIRE(schedule<scalar>(given, ordered, {2}));
        return ordered[3].code == ctisel::opcode::copy;
    };
    CHECK_FALSE(stays_last(0));
    CHECK(stays_last(ctisel::current_contents));
}

TEST_CASE("a huge block is scheduled all the way through") {
    const code given = sum_of_loads(20000);
    code ordered;
    const ctisel::scheduled result = schedule<scalar>(given, ordered, {40001});
    CHECK(result.moved > 30000);
    CHECK(ordered.size() == given.size());
}

TEST_CASE("bad input to the scheduler and the estimate is an error, and nothing is emitted") {
    code out;
    const auto error_for = [&](ctisel::opcode opcode, const std::vector<operand>& operands) {
        code given = sum_of_loads(1);
        given.emit(opcode, operands);
        const ctisel::scheduled result = schedule<wide>(given, out, {4});
        CHECK(result.instruction == 4);
        return result.error;
    };
    CHECK(error_for(ctisel::opcode{999}, {}) == schedule_error::malformed_instruction);
    CHECK(error_for(id<ADD>, {def(3)}) == schedule_error::malformed_instruction);
    CHECK(error_for(id<RET>, {use(4)}) == schedule_error::malformed_instruction);
    CHECK(error_for(id<RET>, {physical(128)}) == schedule_error::malformed_instruction);
    CHECK(error_for(id<LD>, {def(3), written_as<based>(2)}) ==
          schedule_error::malformed_instruction);
    CHECK(error_for(id<PEEK>, {def(1)}) == schedule_error::not_ssa);

    const code given = sum_of_loads(3);
    const ctisel::processor_model& processor = ctisel::processor_of<chip, wide>;
    std::vector<std::byte> little(999);
    const ctisel::arena memory(little);
    CHECK(ctisel::schedule(machine, processor, given, {7}, out, memory).error ==
          schedule_error::out_of_memory);
    CHECK(ctisel::schedule(machine, {}, given, {7}, out, memory).error ==
          schedule_error::foreign_processor);
    CHECK(ctisel::estimate_cycles(machine, processor, given, {}, memory).error ==
          schedule_error::out_of_memory);
    CHECK(out.size() == 0);

    add<ADD>(out, {});
    CHECK(estimate<wide>(out).error == schedule_error::malformed_instruction);
}

TEST_CASE("an estimate is bounded by latency, resources, width and the buffer") {
    const auto cycles_for_100 = [](ctisel::opcode opcode, const std::vector<operand>& operands) {
        code loop;
        loop.emit(opcode, operands);
        return estimate<wide>(loop, {.iterations = 100}).cycles;
    };
    const operand r2 = physical(2, true);
    CHECK(cycles_for_100(id<MUL>, {r2, physical(2), physical(3)}) == 400);
    CHECK(cycles_for_100(id<MUL>, {r2, physical(3), physical(3)}) == 99 + 4);
    CHECK(cycles_for_100(id<LI>, {r2, number(1)}) == 50);
    CHECK(cycles_for_100(id<FENCE>, {}) == 25);
    CHECK(cycles_for_100(id<DIV>, {physical(0, true), physical(2), physical(3)}) == 99 * 8 + 9);
    CHECK(cycles_for_100(id<ADC>, {r2, physical(3), physical(3)}) == 100);
    // Eight loads are in flight for three cycles.
    CHECK(cycles_for_100(id<LD>, {r2, written_as<based>(2), physical(3)}) == 12 * 3 + 3);
    // The read advance belongs to b, and not to the register inside the address.
    CHECK(cycles_for_100(id<ADDM>, {r2, written_as<based>(3), physical(2), physical(3)}) == 99 + 3);
    CHECK(cycles_for_100(id<ADDM>, {r2, written_as<based>(3), physical(3), physical(2)}) == 300);
}

TEST_CASE("a write that retires in order waits for the last such one, and no other does") {
    const operand r2 = physical(2, true);
    code given;
    add<MUL>(given, {r2, physical(3), physical(3)});
    add<LD>(given, {physical(4, true), written_as<based>(2), physical(3)});
    add<LI>(given, {physical(5, true), number(1)});
    ctisel::instruction_cycles trace[3];
    REQUIRE(estimate<orderly>(given, {.trace = trace}));
    CHECK(trace[1].started == 1);
    CHECK(trace[2].started == 3);
}

TEST_CASE("a timeline shows waiting and work") {
    const code given = sum_of_loads(2);
    ctisel::instruction_cycles trace[5];
    const ctisel::cycle_estimate result = estimate<wide>(given, {.trace = trace});
    std::string text;
    ctisel::print_timeline(
        result.trace, [&](std::string_view piece) { text += piece; },
        [](std::uint32_t position) { return std::to_string(position); });
    CHECK(result.cycles == 6);
    CHECK(text == "01234\n"
                  "|....  0\n"
                  "###..  1\n"
                  "===#.  2\n"
                  "###..  3\n"
                  "====#  4\n");
}

constexpr ctisel::selection select_triple(const ctisel::select_options& options) {
    ctisel::dag<8> ir;
    const auto x = ir.argument<i32>(0);
    ir.keep(ir.make<op::mul>(x, ir.constant<i32>(3)));
    ctisel::instruction_list<8> out;
    return ctisel::select<bare>(ir, out, options);
}

TEST_CASE("the speed objective takes its costs from the chosen processor") {
    constexpr auto slow = ctisel::rule_cycles<bare, scalar, chip>;
    constexpr auto fast = ctisel::rule_cycles<bare, fast_multiplier, chip>;
    // LI and MUL, against two ADDs and the cycle that their rule adds.
    static_assert(select_triple({.cycles = slow}).cost == 3);
    CHECK(select_triple({.cycles = fast}).cost == 2);
    CHECK(select_triple({}).cost == 2);
    CHECK(select_triple({.goal = ctisel::objective::size, .cycles = slow}).cost == 1);
    CHECK(select_triple({.cycles = slow.first(1)}).error == ctisel::select_error::invalid_cycles);
}

} // namespace
} // namespace pipeline_test
