#include "harness/catch.hpp"
#include "targets/common/random_operands.hpp"
#include <set>

namespace harness::sizes_test {

TEST_CASE("an instruction's cost in bytes is the size of its usual shortest encoding") {
    const subject& x86 = subjects().front();
    luck random(86);
    operand_source source(x86, random, {});
    for (std::size_t number = 0; number < x86.facts.target.instructions.size; ++number) {
        std::size_t shortest = SIZE_MAX;
        for (int tries = 0; tries < 300; ++tries) {
            code list;
            list.begin_block(0);
            list.emit(opcode_at(number), source.draw(number));
            if (const binary encoded = x86.encode(list); encoded.outcome)
                shortest = std::min(shortest, encoded.bytes.size());
        }
        const instruction_model& declared = *x86.facts.target.instructions[number];
        const std::string_view name = declared.name.view();
        const std::set<std::string_view> shifts{"ROL", "ROR", "SHL", "SHR", "SAR"};
        const bool has_form_for_one = shifts.contains(name.substr(0, 3)) && name.substr(5) == "ri";
        const std::size_t table = name == "JMP_TABLE" ? 4 : 0;
        // Code that does not end in a jump or a return has to jump over its pool.
        const std::size_t jump = name.starts_with("POOL.CONSTANT") ? 2 : 0;
        INFO(name);
        CHECK(shortest + (has_form_for_one ? 1 : 0) - table - jump ==
              static_cast<std::size_t>(declared.cost.bytes));
    }
}

} // namespace harness::sizes_test
