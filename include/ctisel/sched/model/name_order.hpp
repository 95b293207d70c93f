// Sorts declarations by name, with numbers compared as numbers: P9 before P10.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/term.hpp>
#include <ctisel/support/type_name.hpp>

namespace ctisel::inline v1::detail {

/// A name's first characters with each number's length put before it, so that most comparisons
/// take one step.
struct name_key {
    std::uint64_t words[4];
    const term* declared;
};

constexpr name_key key_of(const term& declared) {
    name_key key{{}, &declared};
    const char* name = declared.name.data;
    const std::size_t size = declared.name.size;
    std::size_t number_end = 0;
    for (std::size_t i = 0, at = 0; i < size && at < 32; ++at) {
        std::uint64_t next = static_cast<unsigned char>(name[i]);
        if (i < number_end || next < '0' || next > '9') {
            ++i;
        } else {
            for (number_end = i; number_end < size && is_digit(name[number_end]);) ++number_end;
            next = '0' + (number_end - i < 9 ? number_end - i : 9);
        }
        key.words[at / 8] |= next << (56 - at % 8 * 8);
    }
    return key;
}

constexpr bool has_earlier_name(const name_key* a, const name_key* b) {
    return a->words[0] != b->words[0]   ? a->words[0] < b->words[0]
           : a->words[1] != b->words[1] ? a->words[1] < b->words[1]
           : a->words[2] != b->words[2] ? a->words[2] < b->words[2]
           : a->words[3] != b->words[3] ? a->words[3] < b->words[3]
                                        : a->declared->name.view() < b->declared->name.view();
}

template <std::size_t Capacity>
constexpr bounded_list<name_key, Capacity + 1> keys_of(list<const term*> declared) {
    bounded_list<name_key, Capacity + 1> keys{};
    for (const term* each : declared) keys.items[keys.size++] = key_of(*each);
    return keys;
}

template <std::size_t Capacity>
constexpr bounded_list<const term*, Capacity + 1> in_name_order(list<name_key> keys) {
    const name_key* order[Capacity + 1]{};
    const name_key* spare[Capacity + 1]{};
    for (std::size_t i = 0; i < keys.size; ++i) order[i] = &keys.items[i];
    merge_sort(order, spare, keys.size, has_earlier_name);
    bounded_list<const term*, Capacity + 1> sorted{};
    for (std::size_t i = 0; i < keys.size; ++i) sorted.items[sorted.size++] = order[i]->declared;
    return sorted;
}

} // namespace ctisel::inline v1::detail
