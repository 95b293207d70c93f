// The allocator against the independent checker, and the checker against corrupted allocations.
#include "harness/catch.hpp"
#include "harness/effort.hpp"
#include "regalloc/checker/check_allocation.hpp"
#include "regalloc/random_function.hpp"

#include <array>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace allocation_property_test {
namespace {

using namespace toy;

constexpr std::array<shape, 7> shapes{{
    {.integers = 3, .reals = 2, .callee_saved = 0, .argument_registers = 1},
    {.integers = 4,
     .reals = 2,
     .callee_saved = 1,
     .argument_registers = 2,
     .has_link_register = true},
    {.integers = 5, .reals = 3, .callee_saved = 2, .argument_registers = 2},
    {.integers = 8, .reals = 4, .callee_saved = 3, .argument_registers = 3},
    {.integers = 14,
     .reals = 6,
     .callee_saved = 6,
     .argument_registers = 6,
     .has_link_register = true},
    {.integers = 6, .reals = 2, .callee_saved = 1, .argument_registers = 3, .is_like_riscv = true},
    {.integers = 12,
     .reals = 4,
     .callee_saved = 5,
     .argument_registers = 4,
     .has_link_register = true,
     .is_like_riscv = true},
}};

std::string complaint(const machine& on, const function& source, const code& output) {
    return checker::check_allocation(on.tables, on.convention, source.info(), source.body, output);
}

using harness::effort, harness::with_effort;

template <class Allocator>
constexpr bool is_quick = std::is_same_v<Allocator, allocator::quick>;

template <class Allocator>
void check_random_functions(unsigned count, unsigned most_blocks, unsigned block_length) {
    for (const shape& size : shapes) {
        // The quick allocator keeps an instruction's operands further apart than it has to.
        if (is_quick<Allocator> && size.integers < 5) continue;
        const machine on(size);
        for (unsigned seed = 0; seed < with_effort(count); ++seed) {
            const function source =
                function_generator(on, seed * 16 + size.integers, is_quick<Allocator>)
                    .generate(most_blocks - seed % most_blocks, block_length);
            const allocated out = allocate<Allocator>(on, source);
            CAPTURE(size.integers, seed);
            REQUIRE(describe(out.result.error) == "no error");
            REQUIRE(complaint(on, source, out.body) == "");
        }
    }
}

/// A random function without its block for traps, so that it may be malformed.
function one_block(const machine& on, unsigned seed, unsigned length) {
    function source = function_generator(on, seed, true).generate(1, length);
    code first_block;
    first_block.begin_block(0);
    for (std::size_t at = 0; at < source.body.blocks()[1].first; ++at)
        first_block.emit(source.body[at].code, source.body[at].operands);
    source.body = first_block;
    return source;
}

/// A short chain of computations, as the selector leaves them: every result is used.
function expression(unsigned seed) {
    std::mt19937 random(seed);
    function f;
    f.body.begin_block(0);
    std::vector<operand> known{f.parameter()};
    if (random() % 2 == 0) known.push_back(f.parameter());
    for (auto left = random() % 6; left != 0; --left) {
        const operand latest = known.back();
        const operand other =
            random() % 3 == 0 ? f.define(constant, {number(seed)}) : known[random() % known.size()];
        switch (random() % 5) {
        case 0: known.push_back(f.define(subtract, {latest, other})); break;
        case 1: known.push_back(f.define(subtract, {other, latest})); break;
        case 2:
            f.emit(compare, {latest, other});
            known.push_back(f.define(choose, {other, latest}));
            break;
        default: known.push_back(f.define(sum, {latest, other}));
        }
    }
    f.emit(ret, {known.back()});
    return f;
}

/// A copy of the code in which `change(opcode, operands)` has altered one instruction. It is
/// dropped if that returns false.
code altered(const code& original, std::size_t position, auto change) {
    code copied;
    std::size_t block = 0;
    for (std::size_t at = 0; at < original.size(); ++at) {
        for (; block < original.blocks().size() && original.blocks()[block].first == at; ++block)
            copied.begin_block(original.blocks()[block].label);
        opcode id = original[at].code;
        std::vector<operand> operands(original[at].operands.begin(), original[at].operands.end());
        if (at != position || change(id, operands)) copied.emit(id, operands);
    }
    return copied;
}

/// A loop with a call, a swap of phis, spills and a compare whose user needs a constant.
function busy_loop() {
    function f;
    f.body.begin_block(0);
    const operand first = f.parameter();
    const operand second = f.parameter();
    const operand seven = f.define(constant, {number(7)});
    f.emit(jump, {label(1)});

    f.body.begin_block(1);
    const operand a = f.fresh();
    const operand b = f.fresh();
    const operand total = f.fresh();
    const operand next = f.fresh();
    f.emit(phi, {written(a), label(0), first, label(1), b});
    f.emit(phi, {written(b), label(0), second, label(1), a});
    f.emit(phi, {written(total), label(0), seven, label(1), next});
    const operand called = f.fresh();
    f.emit(call, {a, written(called), b, total, seven});
    const operand shifted = f.define(shift, {total, called});
    f.emit(subtract, {written(next), shifted, first});
    f.emit(compare, {next, b});
    f.emit(branch, {label(1)});
    f.emit(jump, {label(2)});

    f.body.begin_block(2);
    f.emit(ret, {f.define(early, {next, a}), second});
    return f;
}

} // namespace

TEMPLATE_TEST_CASE("small random functions are allocated correctly", "", allocator::thorough,
                   allocator::quick) {
    check_random_functions<TestType>(150, 5, 5);
}

TEMPLATE_TEST_CASE("random functions with tangled control flow are allocated correctly", "",
                   allocator::thorough, allocator::quick) {
    check_random_functions<TestType>(20, 30, 8);
}

TEMPLATE_TEST_CASE("long random blocks are allocated correctly", "", allocator::thorough,
                   allocator::quick) {
    check_random_functions<TestType>(10, 2, 300);
}

TEST_CASE("allocation is still correct once liveness is only approximate") {
    namespace passes = detail::regalloc;
    std::vector<std::byte> bytes(1U << 22U);
    for (unsigned seed = 0; seed < with_effort(150); ++seed) {
        const machine on(shapes[seed % shapes.size()]);
        const function source = function_generator(on, seed).generate(3 + seed % 10, 4);
        arena memory(bytes);
        const passes::runtime_machine described(on.tables, on.convention, memory);
        code out;
        CAPTURE(seed);
        REQUIRE(passes::thorough::allocate(described, source.body, source.info(), out, memory, 0));
        REQUIRE(complaint(on, source, out) == "");
    }
}

TEST_CASE("the quick allocator refuses what is beyond it") {
    const machine on(shapes[3]);
    const auto outcome = [&](auto write) {
        function f;
        f.body.begin_block(0);
        write(f, f.parameter());
        const allocated out = allocate<allocator::quick>(on, f);
        CHECK((out.result ? complaint(on, f, out.body) : text_of(out.body)) == "");
        return out.result.error;
    };
    constexpr allocation_error refused = allocation_error::unsupported_code;
    CHECK(outcome([](function& f, operand x) {
              f.emit(ret, {f.define(split, {f.define(join, {x, x}, toy::joined)})});
          }) == refused);
    CHECK(outcome([](function& f, operand x) {
              f.emit(name_register, {x});
              f.emit(ret, {f.define(read_named, {x})});
          }) == refused);
    CHECK(outcome([](function& f, operand) { f.emit(jump, {label(0)}); }) == refused);
    CHECK(outcome([](function& f, operand x) {
              f.emit(jump, {label(2)});
              f.body.begin_block(1);
              f.emit(ret, {x});
              f.body.begin_block(2);
              f.emit(jump, {label(1)});
          }) == refused);
    CHECK(outcome([](function& f, operand x) {
              const operand left = f.define(count_down, {x, label(1)});
              f.body.begin_block(1);
              f.emit(ret, {left});
          }) == refused);
    // Phis in memory that rotate, and a block that is empty.
    const auto rotation = [](function& f, operand x) {
        std::vector<operand> ring(20);
        std::vector<operand> starts;
        for (operand& each : ring) {
            each = f.fresh();
            starts.push_back(f.define(sum, {x, x}));
        }
        f.body.begin_block(1);
        for (std::size_t i = 0; i < ring.size(); ++i)
            f.emit(phi,
                   {written(ring[i]), label(0), starts[i], label(1), ring[(i + 1) % ring.size()]});
        f.emit(compare, {ring[0], x});
        f.emit(branch, {label(1)});
        f.body.begin_block(2);
        f.body.begin_block(3);
        f.emit(ret, {ring[7]});
    };
    CHECK(outcome(rotation) == allocation_error::none);
}

TEMPLATE_TEST_CASE("any arena either suffices or is reported before anything is emitted", "",
                   allocator::thorough, allocator::quick) {
    const machine on(shapes[2]);
    const function source = function_generator(on, 5, is_quick<TestType>).generate(8, 10);
    const std::string expected = text_of(allocate<TestType>(on, source).body);
    std::set<allocation_error> outcomes;
    for (std::size_t bytes = 0; bytes < 100'000; bytes += 122) {
        // Exactly this much memory, so that a sanitizer sees any overrun.
        std::vector<std::byte> memory(bytes);
        code out;
        const allocation result = ctisel::allocate<TestType>(on.tables, on.convention, source.body,
                                                             source.info(), out, arena(memory));
        outcomes.insert(result.error);
        REQUIRE(text_of(out) == (result ? expected : ""));
    }
    CHECK(outcomes == std::set{allocation_error::none, allocation_error::out_of_memory});
}

void damage(function& source, std::mt19937& random) {
    source.body = altered(source.body, random() % source.body.size(),
                          [&](opcode& id, std::vector<operand>& operands) {
                              const auto pick = [&](unsigned limit) {
                                  return static_cast<std::uint8_t>(random() % limit);
                              };
                              operand& victim = operands.empty()
                                                    ? operands.emplace_back()
                                                    : operands[random() % operands.size()];
                              switch (pick(8)) {
                              case 0: id = static_cast<opcode>(pick(instruction_count + 2)); break;
                              case 1: victim.kind = static_cast<operand_kind>(pick(7)); break;
                              case 2: victim.register_class = pick(8); break;
                              case 3: victim.is_output = !victim.is_output; break;
                              case 4:
                                  victim.id = pick(2) == 0 ? pick(source.register_count + 2) : ~0U;
                                  break;
                              case 5: victim.value = pick(12) - 2; break;
                              case 6: operands.pop_back(); break;
                              default: return false;
                              }
                              return true;
                          });
}

TEMPLATE_TEST_CASE("damaged input gives an error or a result, never a crash", "",
                   allocator::thorough, allocator::quick) {
    const machine on(shapes[2]);
    std::mt19937 random(1);
    std::set<allocation_error> outcomes;
    for (unsigned seed = 0; seed < 3000; ++seed) {
        function source = function_generator(on, seed / 20, is_quick<TestType>).generate(4, 4);
        damage(source, random);
        outcomes.insert(allocate<TestType>(on, source).result.error);
    }
    CHECK(outcomes.contains(allocation_error::malformed_instruction));
    CHECK(outcomes.contains(allocation_error::malformed_control_flow));
    CHECK(outcomes.contains(allocation_error::not_ssa));
}

TEST_CASE("the checker rejects a corrupted allocation") {
    const machine on(shapes[2]);
    const function source = busy_loop();
    const code good = allocate(on, source).body;
    INFO(text_of(good));
    REQUIRE(complaint(on, source, good) == "");

    SECTION("without any one of its instructions") {
        for (std::size_t at = 0; at < good.size(); ++at) {
            CAPTURE(at);
            CHECK(complaint(on, source, altered(good, at, [](auto&, auto&) { return false; })) !=
                  "");
        }
    }
    SECTION("with any one result in another register") {
        for (std::size_t at = 0; at < good.size(); ++at) {
            if (good[at].operands.empty() || !good[at].operands[0].is_output) continue;
            const code bad = altered(good, at, [&](opcode&, std::vector<operand>& operands) {
                operands[0].id = (operands[0].id + 1) % on.size.integers;
                return true;
            });
            CAPTURE(at);
            CHECK(complaint(on, source, bad) != "");
        }
    }
    SECTION("with any one spill or reload moved or narrowed") {
        for (std::size_t at = 0; at < good.size(); ++at) {
            const auto id = static_cast<unsigned>(good[at].code);
            if (id != spill && id != reload) continue;
            const auto shift_offset = [](opcode&, std::vector<operand>& operands) {
                operands.back().value += 8;
                return true;
            };
            const auto halve = [&](opcode& changed, std::vector<operand>& operands) {
                changed = static_cast<opcode>(id + narrow);
                operands[0].register_class = narrow;
                return true;
            };
            CAPTURE(at);
            CHECK(complaint(on, source, altered(good, at, shift_offset)) != "");
            CHECK(complaint(on, source, altered(good, at, halve)) != "");
        }
    }
}

TEST_CASE("the checker names each broken rule") {
    const machine on;
    const auto r = [](register_unit unit) { return physical(unit); };
    const auto judge = [&](auto write_source, auto write_output) {
        function source;
        function output;
        source.body.begin_block(0);
        output.body.begin_block(0);
        write_source(source, source.parameter());
        source.emit(ret);
        write_output(output);
        output.emit(ret);
        const std::string text = complaint(on, source, output.body);
        return text.substr(0, text.find(" in block"));
    };
    const auto one = [](unsigned id) {
        return [id](function& f, operand x) { f.define(id, {x, x}); };
    };
    const auto as = [&](unsigned id, register_unit result) {
        return [=](function& f) { f.emit(id, {written(r(result)), r(1), r(1)}); };
    };

    CHECK(judge(one(sum), as(sum, 1)) == "");
    CHECK(judge(one(early), as(early, 1)) == "an output overlaps another operand");
    CHECK(judge(one(add), as(add, 0)) == "a tie is broken");
    CHECK(judge(one(sum), as(sum, 7)) == "a callee-saved register is not restored");
    CHECK(judge(one(sum), as(sum, pinned)) == "a reserved register is written");
    CHECK(judge(one(sum), as(sum, first_real)) == "a register is outside its class");
    CHECK(judge([](function& f, operand x) { f.emit(call, {x}); },
                [&](function& f) { f.emit(call, {r(1)}); }) == "the stack is misaligned at a call");
    CHECK(judge([](function& f, operand x) { f.emit(call, {x}); },
                [&](function& f) {
                    f.emit(grow, {number(guard_bytes + 8)});
                    f.emit(call, {r(1)});
                }) == "the stack's guard could be skipped");
    CHECK(judge(
              [](function& f, operand x) {
                  f.define(zero, {}, narrow);
                  f.emit(compare, {x, x});
                  f.define(choose, {x, x});
              },
              [&](function& f) {
                  f.emit(compare, {r(1), r(1)});
                  f.emit(zero, {{operand_kind::physical_register, narrow, true, 0}});
                  as(choose, 1)(f);
              }) == "added code changed a live flag");
}

TEST_CASE("a list without blocks gets the same allocation as one block") {
    struct straight_list {
        const code& all;
        std::size_t size() const { return all.size(); }
        instruction_view operator[](std::size_t position) const { return all[position]; }
    };
    const machine on(shapes[6]);
    std::vector<std::byte> memory(1U << 18U);
    unsigned allocated_count = 0;
    for (unsigned seed = 0; seed < 300 * effort(); ++seed) {
        const function source = one_block(on, seed, 20);
        const allocated expected = allocate<allocator::quick>(on, source);
        code body;
        const allocation result =
            ctisel::allocate<allocator::quick>(on.tables, on.convention, straight_list{source.body},
                                               source.info(), body, arena(memory));
        CAPTURE(seed);
        REQUIRE(result.error == expected.result.error);
        REQUIRE(text_of(body) == text_of(expected.body));
        allocated_count += result ? 1U : 0U;
    }
    CHECK(allocated_count >= 30);
}

TEST_CASE("the default's short cut is correct, and never longer than the thorough allocation") {
    unsigned short_cuts = 0;
    for (const shape& size : shapes) {
        const machine on(size);
        for (unsigned seed = 0; seed < 600 * effort(); ++seed) {
            const function source =
                seed % 2 == 0 ? expression(seed) : one_block(on, seed, 1 + seed % 5);
            const allocated thorough = allocate<allocator::thorough>(on, source);
            const allocated out = allocate<allocator::automatic>(on, source);
            CAPTURE(size.integers, seed);
            REQUIRE(out.result.error == thorough.result.error);
            if (!out.result) continue;
            REQUIRE(complaint(on, source, out.body) == "");
            REQUIRE(out.body.size() <= thorough.body.size());
            const allocated leaf = allocate<allocator::leaf>(on, source);
            REQUIRE(text_of(leaf.body) == (leaf.result ? text_of(out.body) : ""));
            short_cuts += leaf.result ? 1U : 0U;
        }
    }
    CHECK(short_cuts >= 200);
}

TEST_CASE("the short cut hides no mistake") {
    const machine on(shapes[2]);
    std::mt19937 random(1);
    unsigned mistakes = 0;
    for (unsigned seed = 0; seed < 600 * effort(); ++seed) {
        const function sound = expression(seed);
        if (!allocate<allocator::leaf>(on, sound).result) continue;
        for (unsigned round = 0; round < 20; ++round) {
            function source = sound;
            damage(source, random);
            const allocation expected = allocate<allocator::thorough>(on, source).result;
            CAPTURE(seed, round);
            REQUIRE(allocate<allocator::automatic>(on, source).result.error == expected.error);
            mistakes += expected ? 0U : 1U;
        }
    }
    CHECK(mistakes >= 100);
}

} // namespace allocation_property_test
