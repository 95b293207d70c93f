// What the allocator makes of particular functions: code quality, scale and errors.
#include "harness/catch.hpp"
#include "regalloc/checker/check_allocation.hpp"
#include "regalloc/toy_function.hpp"
#include <array>
#include <ctisel/regalloc/describe.hpp>
#include <string>
#include <vector>

namespace allocation_test {
namespace {

using namespace toy;

std::string checked_text(const machine& on, const function& f) {
    const allocated out = allocate(on, f);
    REQUIRE(describe(out.result.error) == "no error");
    REQUIRE(checker::check_allocation(on.tables, on.convention, f.info(), f.body, out.body) == "");
    return text_of(out.body);
}

std::size_t count(const std::string& text, const std::string& word) {
    std::size_t found = 0;
    for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1))
        ++found;
    return found;
}

/// From one label up to the next one named.
std::string between(const std::string& text, const std::string& first, const std::string& end) {
    const std::size_t from = text.find(first);
    return text.substr(from, text.find(end, from) - from);
}

function started() {
    function f;
    f.body.begin_block(0);
    return f;
}

void branch_on(function& f, operand tested, std::uint32_t taken, std::uint32_t otherwise) {
    f.emit(compare, {tested, tested});
    f.emit(branch, {label(taken)});
    f.emit(jump, {label(otherwise)});
}

std::vector<operand> derive(function& f, operand from, unsigned how_many) {
    std::vector<operand> values(how_many);
    for (operand& each : values) each = f.define(sum, {from, from});
    return values;
}

operand total_of(function& f, const std::vector<operand>& values) {
    operand total = values[0];
    for (const operand& each : values) total = f.define(add, {total, each});
    return total;
}

} // namespace

TEST_CASE("a loop's phi, tie, copy and result share one register") {
    function f = started();
    const operand step = f.parameter();
    const operand start = f.define(sum, {step, step});
    f.emit(jump, {label(1)});
    f.body.begin_block(1);
    const operand next = f.fresh();
    const operand counter = f.define(phi, {label(0), start, label(1), next});
    f.emit(add, {written(next), step, f.define(copy, {counter})});
    branch_on(f, next, 1, 2);
    f.body.begin_block(2);
    f.emit(ret, {next});

    CHECK(checked_text(machine(), f) == "L0:\n  sum r0 r1 r1\n"
                                        "L1:\n  add r0 r0 r1\n  compare r0 r0\n  branch L1\n"
                                        "L2:\n  ret\n");
}

TEST_CASE("a call on a cold path costs the hot path of a loop nothing") {
    function f = started();
    const operand x = f.parameter();
    const std::vector<operand> invariants = derive(f, x, 3);
    f.emit(jump, {label(1)});
    f.body.begin_block(1);
    const operand total = total_of(f, invariants);
    branch_on(f, total, 4, 2);
    f.body.begin_block(2);
    branch_on(f, total, 1, 3);
    f.body.begin_block(3);
    f.emit(ret);
    f.body.begin_block(4);
    f.emit(call, {x});
    f.emit(jump, {label(2)});

    const std::string hot = between(checked_text(machine({.callee_saved = 0}), f), "L1:", "L3:");
    CHECK(count(hot, "spill") + count(hot, "reload") == 0);
}

TEST_CASE("values that a loop does not use are spilled outside it, once") {
    function f = started();
    const operand x = f.parameter();
    const std::vector<operand> outside = derive(f, x, 6);
    f.emit(jump, {label(1)});
    f.body.begin_block(1);
    branch_on(f, total_of(f, derive(f, x, 6)), 1, 2);
    f.body.begin_block(2);
    f.emit(ret, {total_of(f, outside)});

    const std::string text = checked_text(machine(), f);
    const std::string loop = between(text, "L1:", "L2:");
    CHECK(count(loop, "spill") + count(loop, "reload") == 0);
    CHECK(count(text, "spill") == count(text, "reload"));
}

TEST_CASE("moves on a back edge fall into the loop's header") {
    function f = started();
    const operand x = f.parameter();
    const operand y = f.parameter();
    f.emit(jump, {label(1)});
    f.body.begin_block(1);
    const operand b = f.fresh();
    const operand a = f.define(phi, {label(0), x, label(1), b});
    f.emit(phi, {written(b), label(0), y, label(1), a});
    branch_on(f, a, 1, 2);
    f.body.begin_block(2);
    f.emit(ret);

    CHECK(checked_text(machine(), f) == "L0:\n  jump L1\n"
                                        "L3:\n  move r0 r2\n  move r2 r1\n  move r1 r0\n"
                                        "L1:\n  compare r1 r1\n  branch L3\n"
                                        "L2:\n  ret\n");
}

TEST_CASE("constants are made where they are wanted, and never spilled") {
    function f = started();
    const operand target = f.parameter();
    const operand five = f.define(constant, {number(5)});
    f.emit(call, {target, five});
    f.emit(ret, {five});

    const std::string text = checked_text(machine(), f);
    CHECK(count(text, "constant r1 5") == 1);
    CHECK(count(text, "constant r0 5") == 1);
    CHECK(count(text, "spill") + count(text, "push") == 0);
}

TEST_CASE("only the callee-saved registers in use are saved") {
    function f = started();
    const operand x = f.parameter();
    f.emit(call, {x});
    f.emit(ret, {x});

    CHECK(allocate(machine(), f).result.saved.size() == 1);
    CHECK(allocate(machine({.has_link_register = true}), f).result.saved.size() == 2);
}

TEST_CASE("a function's calls can follow another convention") {
    const machine on;
    const std::array<register_unit, 1> last{7};
    const std::array<register_sequence, 1> arguments{{{wide, last}}};
    const convention_tables callees{.arguments = arguments};
    function f = started();
    const operand x = f.parameter();
    f.emit(call, {x, x});
    f.emit(ret);
    function_info info = f.info();
    info.callees = &callees;

    std::vector<std::byte> memory(1U << 16U);
    code out;
    const allocation result =
        ctisel::allocate(on.tables, on.convention, f.body, info, out, arena(memory));
    REQUIRE(result);
    CHECK(checker::check_allocation(on.tables, on.convention, info, f.body, out) == "");
    CHECK(result.saved.size() == 5); // These callees preserve nothing.
}

TEST_CASE("the halves of a pair are consecutive arguments") {
    function f = started();
    f.parameters = {as_pair | wide, wide};
    const operand high = f.define(argument, {{operand_kind::immediate, absent, false, 1, 0}});
    const operand after = f.define(argument, {number(1)});
    f.emit(ret, {f.define(sum, {high, after})});

    CHECK(checked_text(machine(), f) == "L0:\n  sum r0 r2 r3\n  ret\n");
}

TEST_CASE("an argument may follow instructions that would overwrite its register") {
    function f = started();
    const operand first = f.parameter();
    const operand shifted = f.define(shift, {first, f.define(destroy, {first})});
    f.emit(ret, {f.define(sum, {shifted, f.parameter()})});
    CHECK(count(checked_text(machine(), f), "sum") == 1);

    f.body.clear();
    f.emit(sum);
    f.parameter();
    f.emit(ret);
    CHECK(allocate(machine(), f).result.error == allocation_error::malformed_instruction);
    CHECK(allocate(machine(), f).result.instruction == 0);
}

TEST_CASE("spill slots are reused") {
    const auto frame_after = [](unsigned bursts) {
        function f = started();
        operand x = f.parameter();
        for (unsigned i = 0; i < bursts; ++i) x = total_of(f, derive(f, x, 20));
        f.emit(ret, {x});
        return allocate(machine(), f).result.frame_bytes;
    };
    CHECK(frame_after(1) > 80);
    CHECK(frame_after(50) == frame_after(1));
}

TEST_CASE("a sink hears of the frame record, and of the epilogue before a tail call") {
    struct listener : code {
        std::string heard;

        void frame_changed(const frame_event& event) {
            constexpr const char* words[] = {"depth", "saved", "restored", "begins", "ends"};
            if (event.change <= frame_change::restored)
                heard += name_of((*this)[size() - 1].code) + ':';
            heard += words[static_cast<int>(event.change)];
            if (event.unit != absent) heard += " r" + std::to_string(event.unit);
            if (event.change <= frame_change::saved) heard += ' ' + std::to_string(event.distance);
            heard += ", ";
        }
    };
    function f = started();
    f.keeps_frame_pointer = true;
    f.slots = {{32, 16}};
    const operand x = f.parameter();
    f.emit(compare, {x, x});
    f.emit(branch, {label(1)});
    f.emit(tail_call, {x, x});
    f.body.begin_block(1);
    f.emit(trap);
    const auto heard = [&]<class Allocator>(const machine& on, Allocator) {
        std::vector<std::byte> memory(1U << 16U);
        listener out;
        REQUIRE(ctisel::allocate<Allocator>(on.tables, on.convention, f.body, f.info(), out,
                                            arena(memory)));
        CHECK(checker::check_allocation(on.tables, on.convention, f.info(), f.body, out) == "");
        return out.heard;
    };
    const machine pushing;
    const machine linking({.has_link_register = true});
    CHECK(heard(pushing, allocator::thorough{}) ==
          "push:depth 16, push:saved r7 16, grow:depth 48, begins, shrink:depth 16, "
          "pop:depth 8, pop:restored r7, ends, ");
    CHECK(heard(linking, allocator::thorough{}) ==
          "grow:depth 16, spill:saved r22 8, spill:saved r7 16, grow:depth 48, begins, "
          "shrink:depth 16, reload:restored r22, reload:restored r7, shrink:depth 0, "
          "ends, ");
    CHECK(heard(pushing, allocator::quick{}) == heard(pushing, allocator::thorough{}));
    CHECK(heard(linking, allocator::quick{}) == heard(linking, allocator::thorough{}));

    CHECK(allocate(machine({.callee_saved = 0}), f).result.missing.kind ==
          recipe_kind::set_frame_pointer);
}

TEST_CASE("a tail call cannot move the results that go on the stack") {
    const machine on;
    function f = started();
    const operand x = f.parameter();
    f.parameters.resize(5, wide);
    f.emit(tail_call, {x, x});
    const auto outcome = [&](std::size_t result_count) {
        const std::vector<std::uint8_t> results(result_count, wide);
        function_info info = f.info();
        info.results = results;
        std::vector<std::byte> memory(1U << 16U);
        code out;
        return ctisel::allocate(on.tables, on.convention, f.body, info, out, arena(memory)).error;
    };
    CHECK(outcome(2) == allocation_error::none);
    CHECK(outcome(3) == allocation_error::impossible_tail_call);
}

TEST_CASE("a large frame is probed step by step") {
    function f = started();
    f.slots = {{3 * guard_bytes, 16}};
    f.emit(call, {f.define(slot_address, {{operand_kind::frame_slot}})});
    f.emit(ret);

    CHECK(count(checked_text(machine(), f), "grow 256\n  probe") == 3);
}

TEST_CASE("without a pushed return address, a caller leaves little of its frame untouched") {
    const auto text = [](std::uint32_t bytes, bool makes_call) {
        function f = started();
        f.slots = {{bytes, 16}};
        if (makes_call) f.emit(call, {f.parameter()});
        f.emit(ret);
        return checked_text(machine({.has_link_register = true}), f);
    };
    CHECK(count(text(guard_bytes / 4, true), "probe") == 0);
    CHECK(count(text(guard_bytes / 2, true), "probe") == 1);
    CHECK(count(text(guard_bytes / 2, false), "probe") == 0);
    CHECK(count(text(guard_bytes, false), "grow 192\n  probe") == 1);
    for (std::uint32_t bytes = 16; bytes < 3 * guard_bytes; bytes += 16) text(bytes, true);
}

TEST_CASE("thousands of blocks with thousands of live values take little memory") {
    constexpr std::uint32_t size = 4000;
    function f = started();
    const std::vector<operand> values = derive(f, f.parameter(), size);
    f.emit(jump, {label(1)});
    for (std::uint32_t id = 1; id <= size; ++id) {
        f.body.begin_block(id);
        branch_on(f, values[id - 1], id % 2 == 0 ? 1 : id, id + 1);
    }
    f.body.begin_block(size + 1);
    f.emit(ret, {total_of(f, values)});

    const allocated out = allocate(machine(), f, 12U << 20U);
    REQUIRE(out.result);
    CHECK(out.body.size() < 5 * f.body.size());
}

TEST_CASE("a cycle of thousands of phis needs one temporary") {
    constexpr std::uint32_t size = 5000;
    function f = started();
    const operand x = f.parameter();
    f.emit(jump, {label(1)});
    f.body.begin_block(1);
    std::vector<operand> ring(size);
    for (operand& each : ring) each = f.fresh();
    for (std::uint32_t i = 0; i < size; ++i)
        f.emit(phi, {written(ring[i]), label(0), x, label(1), ring[(i + 1) % size]});
    branch_on(f, ring[0], 1, 2);
    f.body.begin_block(2);
    f.emit(ret);

    const allocated out = allocate(machine(), f, 8U << 20U);
    REQUIRE(out.result);
    CHECK(out.result.frame_bytes <= 8 * size + 64);
    CHECK(out.body.size() < 4 * size);
}

TEST_CASE("bad input is an error that names the instruction") {
    const machine on({.integers = 3, .callee_saved = 0, .argument_registers = 1});
    function f = started();
    const operand x = f.parameter();
    const auto fails = [&](allocation_error error, std::uint32_t at) {
        const allocated out = allocate(on, f);
        CHECK(describe(out.result.error) == describe(error));
        CHECK(out.result.instruction == at);
        CHECK(out.body.size() == 0);
    };

    SECTION("no terminator") {
        f.define(sum, {x, x});
        fails(allocation_error::malformed_control_flow, 1);
    }
    SECTION("an unknown label") {
        f.emit(jump, {label(9)});
        fails(allocation_error::malformed_control_flow, 1);
    }
    SECTION("a phi that lacks a predecessor") {
        f.emit(jump, {label(1)});
        f.body.begin_block(1);
        f.define(phi, {label(0), x});
        f.emit(jump, {label(1)});
        fails(allocation_error::malformed_control_flow, 2);
    }
    SECTION("a missing operand") {
        f.define(sum, {x});
        f.emit(ret);
        fails(allocation_error::malformed_instruction, 1);
    }
    SECTION("a register that is never written") {
        f.emit(ret, {f.fresh()});
        fails(allocation_error::not_ssa, 1);
    }
    SECTION("a register that is written on one path only") {
        f.emit(compare, {x, x});
        f.emit(branch, {label(1)});
        const operand late = f.define(sum, {x, x});
        f.emit(jump, {label(1)});
        f.body.begin_block(1);
        f.emit(ret, {late});
        fails(allocation_error::not_ssa, 5);
    }
    SECTION("a fixed register that is reserved") {
        f.define(shift, {x, x});
        f.emit(ret);
        function_info info = f.info();
        info.reserved = register_set::of(1);
        std::vector<std::byte> memory(1U << 16U);
        code out;
        CHECK(ctisel::allocate(on.tables, on.convention, f.body, info, out, arena(memory)).error ==
              allocation_error::impossible_constraints);
    }
    SECTION("more operands than registers") {
        const std::vector<operand> values = derive(f, x, 3);
        f.emit(name_register, {x});
        f.define(sum_of_three, values);
        f.define(read_named, {x});
        f.emit(ret);
        fails(allocation_error::impossible_constraints, 5);
    }
    SECTION("too large a frame") {
        f.slots = {{0xffff'ffff, 1}, {0xffff'ffff, 1}};
        f.emit(ret);
        fails(allocation_error::unsupported_frame, 0);
    }
}

TEST_CASE("a missing recipe and a full sink are errors") {
    machine on;
    function f = started();
    f.emit(ret, {f.parameter(), f.define(constant, {number(1)})});
    std::vector<std::byte> memory(1U << 16U);
    instruction_list<1> small;
    CHECK(
        ctisel::allocate(on.tables, on.convention, f.body, f.info(), small, arena(memory)).error ==
        allocation_error::sink_overflow);

    on.convention.recipes = {};
    const allocation failed = allocate(on, f).result;
    CHECK(failed.error == allocation_error::missing_recipe);
    CHECK(describe(failed).view().starts_with("the convention lacks to_copy for register unit "));
}

} // namespace allocation_test
