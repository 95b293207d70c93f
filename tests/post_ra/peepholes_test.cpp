// When short forms and peepholes apply, and how wrong ones are found.
#include "post_ra/machine.hpp"

namespace post_ra_test::peepholes_test {

using code = listing<>;

TEST_CASE("a short form needs its registers and its immediate") {
    const auto sum = [](std::uint32_t result, std::int64_t addend) {
        code list;
        list.add<ADDI>(code::def(result), code::use(1), code::number(addend));
        list.add<RET>();
        return list.text();
    };
    CHECK(sum(0, 7) == "adds r0, r1, 7|ret|");
    CHECK(sum(0, 8) == "add r0, r1, 8|ret|");
    CHECK(sum(2, 7) == "add r2, r1, 7|ret|");
}

TEST_CASE("a short form leaves a live flag alone") {
    code list;
    list.add<TEST>(code::use(0));
    list.add<ADDI>(code::def(0), code::use(1), code::number(1));
    list.add<BZ>(code::block(0));
    list.add<RET>();
    CHECK_THAT(list.text(), Catch::Matchers::EndsWith("test r0|add r0, r1, 1|bz .L0|ret|"));
}

TEST_CASE("a peephole matches equal variables, and never spans a label that is used") {
    const auto text = [](std::uint32_t tested, bool has_label) {
        code list;
        list.add<SUB>(code::def(2), code::use(0), code::use(1));
        if (has_label) list.begin_block(1);
        list.add<TEST>(code::use(tested));
        list.add<BZ>(code::block(has_label ? 1 : 0));
        list.add<RET>();
        return list.text();
    };
    CHECK_THAT(text(2, false), Catch::Matchers::EndsWith("subs r2, r0, r1|bz .L0|ret|"));
    CHECK_THAT(text(3, false), Catch::Matchers::EndsWith("sub r2, r0, r1|test r3|bz .L0|ret|"));
    CHECK(text(2, true) == "sub r2, r0, r1|.L1:|test r2|bz .L1|ret|");
}

TEST_CASE("a register that the replacement no longer writes must be dead, in later blocks too") {
    const auto text = [](std::uint32_t read_later, ctisel::objective goal) {
        code list;
        list.add<SUB>(code::def(2), code::use(0), code::use(1));
        list.add<MOV>(code::def(3), code::use(2));
        list.add<B>(code::block(1));
        list.begin_block(1);
        list.add<MOV>(code::def(0), code::use(read_later));
        list.add<RET>();
        return list.text(goal);
    };
    CHECK(text(3, ctisel::objective::size).starts_with("sub r3, r0, r1|b "));
    CHECK(text(2, ctisel::objective::size).starts_with("sub r2, r0, r1|mov r3, r2|"));
    CHECK(text(3, ctisel::objective::speed).starts_with("sub r2, r0, r1|mov r3, r2|"));
}

struct without_short_sum : target<extends<chip>, removes<ADDS>> {};

TEST_CASE("removing an instruction removes the rows that have it") {
    using shorter = listing<without_short_sum>;
    shorter list;
    list.add<ADDI>(shorter::def(0), shorter::use(1), shorter::number(1));
    list.add<RET>();
    CHECK(list.text() == "add r0, r1, 1|ret|");
}

TEST_CASE("code that is not allocated is refused, and so is a small arena") {
    code list;
    list.add<MOV>(code::def(0), code::use(1));
    ctisel::instruction_list<> finished;
    CHECK(ctisel::finalize<chip>(list, finished, ctisel::arena(std::span<std::byte>())).error ==
          ctisel::finalize_error::out_of_memory);

    list.add<TEST>(ctisel::operand{.kind = ctisel::operand_kind::virtual_register});
    std::vector<std::byte> memory(4096);
    const ctisel::finalized done = ctisel::finalize<chip>(list, finished, ctisel::arena(memory));
    CHECK(done.error == ctisel::finalize_error::malformed_code);
    CHECK(done.instruction == 1);
    CHECK(finished.size() == 0);
}

// clang-format off
struct swapped      : peephole<replaces<emit<SUB, d, a, b>, emit<TEST, d>>, emit<SUBS, d, b, a>> {};
struct tests_source : peephole<replaces<emit<SUB, d, a, b>, emit<TEST, in<"c", ALL>>>, emit<SUBS, d, a, b>> {};
struct wrong : target<base, test_of_difference, swapped, tests_source> {};
// clang-format on

TEST_CASE("the checker of rules refutes a wrong peephole") {
    static_assert(ctisel::verify_semantics<chip>());
    std::vector<std::string> failed;
    ctisel::test_rules<wrong>({}, [&](const ctisel::rule_test& outcome) {
        if (outcome.failed()) failed.emplace_back(outcome.rule.view());
    });
    CHECK(failed == std::vector<std::string>{"swapped", "tests_source"});
}

} // namespace post_ra_test::peepholes_test
