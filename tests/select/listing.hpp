// Selects, and gives the result as one line that a test can compare.
#pragma once

#include <ctisel/ctisel.hpp>
#include <ctisel/emit/printer.hpp>
#include <string>
#include <vector>

using test_dag = ctisel::basic_dag<ctisel::growing_storage<std::vector>>;
using test_list = ctisel::basic_instruction_list<ctisel::growing_storage<std::vector>>;

/// The instructions, less the arguments, with "; " between them.
template <class Target>
std::string listing_of(const test_list& code) {
    test_list body;
    for (std::size_t i = 0; i < code.size(); ++i)
        if (code[i].code != ctisel::opcode::argument) body.emit(code[i].code, code[i].operands);
    std::string text;
    ctisel::print<Target>(body, [&](std::string_view piece) { text += piece; });
    if (!text.empty()) text.pop_back();
    for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n'))
        text.replace(at, 1, "; ");
    return text;
}

template <class Target, class Form = ctisel::matcher::compact, class Ir>
ctisel::selection select_into(const Ir& ir, test_list& code,
                              const ctisel::select_options& options = {}) {
    std::vector<ctisel::scratch_cell<Target, Ir>> scratch(ir.size());
    return ctisel::select<Target, Form>(ir, code, scratch, options);
}

/// The listing, or else the error's description.
template <class Target, class Ir>
std::string selected(const Ir& ir, const ctisel::select_options& options = {}) {
    test_list code;
    const ctisel::selection result = select_into<Target>(ir, code, options);
    return result ? listing_of<Target>(code) : std::string(describe(result.error));
}
