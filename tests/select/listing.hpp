// Selects, and gives the result as one line that a test can compare.
#pragma once

#include "harness/same_code.hpp"

#include <algorithm>
#include <ctisel/cache.hpp>
#include <ctisel/emit/printer.hpp>
#include <stdexcept>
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

template <class Target, class Ir, class Sink>
ctisel::selection select_cached(const Ir& ir, Sink& code, ctisel::selection_cache& cache,
                                const ctisel::select_options& options = {}) {
    std::vector<ctisel::cached_scratch_cell<Target, Ir>> scratch(ir.size());
    // Scratch memory needs no initialising.
    std::ranges::fill(std::as_writable_bytes(std::span(scratch)), std::byte{0xa5});
    return ctisel::select<Target>(ir, code, scratch, cache, options);
}

template <class Target, class Matcher, class Ir, class Sink>
ctisel::selection select_by(const Ir& ir, Sink& code, const ctisel::select_options& options) {
    std::vector<ctisel::scratch_cell<Target, Ir>> scratch(ir.size());
    return ctisel::detail::run_selection<Target, Matcher>(ir, code, std::span(scratch), options);
}

struct without_cache {};
/// Selects twice: once to fill the cache, and once from it. The tests of a target share a cache.
struct with_cache {};

template <class Target, class Form = without_cache, class Ir, class Sink>
ctisel::selection select_into(const Ir& ir, Sink& code,
                              const ctisel::select_options& options = {}) {
    if constexpr (std::is_same_v<Form, with_cache>) {
        static std::vector<std::byte> memory(1 << 20);
        static ctisel::selection_cache cache(memory);
        Sink first = code;
        const ctisel::selection learnt = select_cached<Target>(ir, first, cache, options);
        const ctisel::selection known = select_cached<Target>(ir, code, cache, options);
        if (learnt != known || !is_same_code(first, code))
            throw std::logic_error("a cache changed the result by being filled");
        return known;
    } else {
        std::vector<ctisel::scratch_cell<Target, Ir>> scratch(ir.size());
        return ctisel::select<Target>(ir, code, scratch, options);
    }
}

/// The listing, or else the error's description.
template <class Target, class Ir>
std::string selected(const Ir& ir, const ctisel::select_options& options = {}) {
    test_list code;
    const ctisel::selection result = select_into<Target>(ir, code, options);
    return result ? listing_of<Target>(code) : std::string(describe(result.error));
}
