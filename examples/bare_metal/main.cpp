// Compiles the expression on its command line for its own processor, and runs it for a few values
// of x and y.
#include "board.hpp"
#include "code_generator.hpp"
#include "parser.hpp"
#include "processor.hpp"

namespace bare_metal {
namespace {

void print_number(std::int32_t number) {
    if (number < 0) print("-");
    auto rest = static_cast<std::uint32_t>(number);
    if (number < 0) rest = 0 - rest;
    char digits[10];
    std::size_t first = sizeof(digits);
    do digits[--first] = static_cast<char>('0' + rest % 10);
    while ((rest /= 10) != 0);
    print({digits + first, sizeof(digits) - first});
}

void print_line(auto... pieces) {
    const auto print_piece = [](auto piece) {
        if constexpr (std::is_integral_v<decltype(piece)>) {
            print_number(static_cast<std::int32_t>(piece));
        } else {
            print(piece);
        }
    };
    (print_piece(pieces), ...);
    print("\n");
}

int fail(std::string_view stage, std::string_view cause) {
    print_line("error: ", stage, ": ", cause);
    return 1;
}

/// Returns the exit status. The text borrows the arena, and the parser leaves the stack to what
/// follows.
[[gnu::noinline]] int read_expression(graph& ir) {
    const std::span line(reinterpret_cast<char*>(work.memory), 384);
    std::string_view text = read_command_line(line);
    while (!text.empty() && text.front() != ' ') text.remove_prefix(1);
    if (text.empty()) return fail("usage", "give one short expression over x and y");
    if (parser reader(text, ir); !reader.parse())
        return fail("cannot parse", reader.rest().empty() ? "the end" : reader.rest());
    return 0;
}

} // namespace

int run() {
    if (const int status = read_expression(work.ir); status != 0) return status;

    const ctisel::compiled made = generate();
    if (!made) return fail(describe(made.error.stage), describe_cause(made.error));
    binary_function* const function = make_callable(work.code, made.relocations);
    if (function == nullptr) return fail("linking", "a routine is out of reach");

    for (const std::int32_t x : {7, -1000})
        for (const std::int32_t y : {3, 12345})
            print_line("f(", x, ", ", y, ") = ", function(x, y));
    print_line(made.code.size(), " bytes of code; ", stack_bytes_used(), " bytes of stack used");
    return 0;
}

} // namespace bare_metal
