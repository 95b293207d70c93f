// Finding a rule that computes the wrong value, and fixing it.
#include <ctisel/ctisel.hpp>
#include <ctisel/semantics.hpp>
#include <iostream>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3">> {};

using rd = out<"rd", GPR>;
using x = in<"x", GPR>;
using y = in<"y", GPR>;
using count = imm<"count", range<0, 31>>;

// clang-format off
struct ADD  : instruction<pattern<set<rd, op::add<x, y>>>> {};
struct SRAI : instruction<pattern<set<rd, op::ashr<x, count>>>> {};
struct SRLI : instruction<pattern<set<rd, op::lshr<x, count>>>> {};
struct RET  : instruction<operands<variable_operands>, pattern<op::ret<>>> {};
// clang-format on

// 1. Halving by a shift looks right, and passes every check of its form.
using halved = op::sdiv<x, lit<2>>;
struct halve_by_shift : rule<halved, emit<SRAI, x, lit<1>>> {};
struct first_try : target<edition<2>, ADD, SRAI, SRLI, RET, halve_by_shift> {};
static_assert(ctisel::verify<first_try>());

// 2. With the next line, the compiler stops with the counterexample that `main` prints.
// static_assert(ctisel::verify_semantics<first_try>());

// 3. The shift rounds down, but division rounds towards zero. Adding the sign bit first mends that.
struct halve_towards_zero : rule<halved, emit<SRAI, emit<ADD, x, emit<SRLI, x, lit<31>>>, lit<1>>> {
};
struct corrected : target<edition<2>, ADD, SRAI, SRLI, RET, halve_towards_zero> {};
static_assert(ctisel::verify_semantics<corrected>());

/// Tests each rule, then runs a whole selection for `-7 / 2` with no hardware.
template <class Target>
bool examine(const char* name) {
    std::cout << name << ":\n";
    ctisel::test_rules<Target>({.inputs = 100000}, [](const ctisel::rule_test& test) {
        if (test.failed())
            std::cout << "  " << test.rule.view() << ": " << describe(test.difference).view()
                      << '\n';
    });

    ctisel::dag ir;
    const auto dividend = ir.argument<i32>(0);
    ir.make<op::ret>(ir.make<op::sdiv>(dividend, ir.constant<i32>(2)));
    ctisel::instruction_list code;
    if (!ctisel::select<Target>(ir, code)) return false;

    const ctisel::environment world{.arguments = {{ctisel::type_id::i32, 0xfffffff9}},
                                    .result_types = {ctisel::type_id::i32}};
    const ctisel::run_result expected = ctisel::interpret_ir<Target>(ir, world);
    const ctisel::run_result actual = ctisel::interpret_code<Target>(code, world);
    std::cout << "  -7 / 2 is " << static_cast<int>(expected.returned.at(0))
              << ", and the selected code gives " << static_cast<int>(actual.returned.at(0))
              << '\n';
    return expected.is_matched_by(actual);
}

int main() { return !examine<first_try>("first_try") && examine<corrected>("corrected") ? 0 : 1; }
