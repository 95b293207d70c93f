// The names of operations and types at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/operation.hpp>
#include <ctisel/support/text_buffer.hpp>
#include <ctisel/support/type_name.hpp>

namespace ctisel::inline v1::detail {

using short_name = text_buffer<32>;

/// The names are copied, since each spelling lies within a long string.
template <class... Words>
constexpr auto names_of(const operation_table::table<Words...>& table) {
    bounded_list<char, 12 * standard_operation_count> letters{};
    const text spellings[] = {make_text("unknown"), spelling_of<Words>...};
    for (unsigned id = 0; id != standard_operation_count; ++id) {
        std::size_t row = 0;
        while (table.rows[row].id != operation_id{id}) ++row;
        for (const char letter : spellings[row].view()) letters.push(letter);
        letters.push(' ');
    }
    return letters;
}

/// By `operation_id`, each ending with a space. Only a unit that uses it computes it.
template <const auto& Table = operation_table::all>
inline constexpr auto operation_names = names_of(Table);

/// A user's own has no name at run time, so it gets its number.
template <const auto& Table = operation_table::all>
constexpr short_name name_of(operation_id operation) {
    static_assert(!operation_names<Table>.overflowed);
    auto left = static_cast<std::uint32_t>(operation);
    short_name name;
    if (left >= standard_operation_count) return (name << "operation_").add_digits(left, 16);
    for (const char& letter : operation_names<Table>) {
        if (letter == ' ' && left-- == 0) break;
        if (letter != ' ' && left == 0) name << std::string_view(&letter, 1);
    }
    return name;
}

constexpr short_name name_of(type_id type) {
    const auto number = static_cast<unsigned>(type);
    short_name name;
    if (number >= standard_type_count) return (name << "type_").add_digits(number, 16);
    return name << standard_types[number].name;
}

} // namespace ctisel::inline v1::detail
