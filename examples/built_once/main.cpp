// Compiles `3 * x + 1` with a target that another unit has built, so this unit builds in a moment.
#include "calculator.hpp"

#include <cstdio>

using namespace ctisel::dsl;

int main() {
    ctisel::dag<> ir;
    const auto x = ir.argument<i32>(0);
    const auto thrice = ir.make<op::mul>(x, ir.constant<i32>(3));
    ir.make<op::ret>(ir.make<op::add>(thrice, ir.constant<i32>(1)));

    std::byte memory[16384];
    const ctisel::arena scratch(memory);
    ctisel::instruction_list<> selected;
    const ctisel::selection chosen = calculator.select(ir, selected, scratch);
    if (!chosen) return 1;

    const std::uint8_t parameters[] = {calculator.parameter_class(ctisel::type_id::i32)};
    const ctisel::function_info function{.register_count = chosen.register_count,
                                         .parameters = parameters};
    ctisel::instruction_list<> allocated;
    if (!calculator.allocate(selected, function, allocated, scratch)) return 1;

    std::byte code[64];
    const ctisel::encoded result = calculator.encode(allocated, code, {}, scratch);
    if (!result) return 1;
    calculator.print(
        allocated, [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); });
    std::printf("%zu bytes\n", result.size);
}
