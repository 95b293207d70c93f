// Prints allocated code into an arena, with the user's names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/compile/compile_options.hpp>
#include <ctisel/emit/object_format_of.hpp>
#include <ctisel/emit/printer.hpp>
#include <ctisel/support/text_buffer.hpp>
#include <string_view>

namespace ctisel::inline v1::detail {

class checked_names {
public:
    static constexpr std::size_t longest_prefix = 100;

    checked_names(const assembly_names& given, const object_format& format)
        : given_(given), format_(format) {}

    /// An assembler would read any other name as more than a name.
    bool are_plain() const {
        return are_plain_ && is_plain(given_.label_prefix) &&
               given_.label_prefix.size() <= longest_prefix;
    }

    std::string_view label(std::uint32_t id) const { return numbered(given_.label_prefix, id); }
    std::string_view symbol(std::uint32_t id) const {
        if (!format_.routine_name(id).empty()) return format_.routine_name(id);
        if (id >= given_.symbols.size() || given_.symbols[id].empty()) return numbered("sym", id);
        are_plain_ &= is_plain(given_.symbols[id]);
        return given_.symbols[id];
    }

private:
    static bool is_plain(std::string_view name) {
        for (const char letter : name)
            if (!is_word_character(letter) && letter != '.' && letter != '$') return false;
        return !name.empty() && !is_digit(name.front());
    }

    /// It lasts until the next name is asked for.
    std::string_view numbered(std::string_view prefix, std::uint32_t id) const {
        latest_ = {};
        return (latest_ << prefix << std::int64_t{id}).view();
    }

    const assembly_names& given_;
    const object_format& format_;
    mutable text_buffer<longest_prefix + 10> latest_;
    mutable bool are_plain_ = true;
};

struct listing {
    bounded_list<char> text;
    bool is_sound;
};

template <class Target>
listing print_listing(const arena_list& code, const assembly_names& given, arena memory) {
    bounded_list<char> text = list_in(memory.rest<char>());
    const checked_names names(given, routine_symbols_of<Target>);
    const auto write = [&](std::string_view piece) {
        for (const char letter : piece) text.push(letter);
    };
    const bool is_sound = print<Target>(code, write, names) && names.are_plain();
    return {text, is_sound};
}

} // namespace ctisel::inline v1::detail
