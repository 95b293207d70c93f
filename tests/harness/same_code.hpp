// Compares two instruction lists.
#pragma once

#include <algorithm>
#include <cstddef>
#include <ctisel/code/instruction_list.hpp>
#include <utility>

/// Whether they have the same instructions, operands and blocks.
template <class Storage>
bool is_same_code(const ctisel::basic_instruction_list<Storage>& one,
                  const ctisel::basic_instruction_list<Storage>& other) {
    const auto start = [](ctisel::block_start each) { return std::pair(each.label, each.first); };
    bool is_same = one.size() == other.size() &&
                   std::ranges::equal(one.blocks(), other.blocks(), {}, start, start);
    for (std::size_t i = 0; is_same && i < one.size(); ++i)
        is_same =
            one[i].code == other[i].code && std::ranges::equal(one[i].operands, other[i].operands);
    return is_same;
}
