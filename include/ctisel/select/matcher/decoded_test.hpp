// A tree's tests, decoded for those who read a whole tree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/select/matcher/bytecode.hpp>

namespace ctisel::inline v1::detail {

/// The argument of an `enter` or an `or_else` is its edge, and that of an `accept` its rule.
struct decoded_test : guard {
    std::size_t shape;   ///< `no_shape` for a guard or an `accept`.
    std::size_t subtree; ///< The offset of its size.
    bool takes_volatile = false;
};

/// Leaves `code` after the test's subtree.
constexpr decoded_test read_test(const std::uint8_t* chunk, byte_reader& code) {
    const std::uint8_t first = code.byte();
    if (is_at_least(first, test_kind::accept))
        return {{test_kind::accept, 0, first % rules_per_chunk}, no_shape, 0};
    decoded_test test{};
    if (test_kind{first} == test_kind::enter_volatile) {
        test = {{test_kind::enter_volatile, code.byte(), code.byte()}, code.two_bytes(), 0, true};
    } else if (is_at_least(first, test_kind::range)) {
        test = {read_guard(first, code), no_shape, 0};
    } else if (is_at_least(first, test_kind::or_else)) {
        test = {{test_kind::or_else, first & position_mask, 0}, code.two_bytes(), 0};
    } else {
        test = {{test_kind::enter, first, code.byte()}, code.two_bytes(), 0};
    }
    test.subtree = static_cast<std::size_t>(code.where() - chunk);
    code.skip(code.number());
    return test;
}

/// Visits the tests at the top of a subtree. Each `enter` is followed by its further cases.
constexpr void for_each_test_at(const std::uint8_t* chunk, std::size_t subtree, const auto& visit) {
    byte_reader code(chunk + subtree);
    const std::size_t size = code.number();
    decoded_test before{};
    for (const std::uint8_t* const end = code.where() + size; code.where() != end;) {
        decoded_test test = read_test(chunk, code);
        if (test.kind == test_kind::or_else) {
            test.argument = before.argument;
            test.takes_volatile = before.takes_volatile;
        }
        visit(before = test);
    }
}

} // namespace ctisel::inline v1::detail
