// What the JIT keeps about a function that has a name, marks or a frame.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <ctisel/compile/compiled.hpp>
#include <ctisel/jit/debugger.hpp>
#include <span>
#include <string_view>

namespace ctisel::inline v1::detail {

inline constexpr std::string_view unnamed_function = "unnamed_jit_function";

/// It is one block of the C heap, with all that it refers to.
struct function_notes {
    std::span<const code_mark> marks;
    std::string_view name;
    debugger::entry debugging; ///< Its file is null if the debugger was not told.

    /// With `program_bytes` of zero, the debugger is not told. Null if there is no memory.
    [[gnu::always_inline]] static function_notes* make(const object_format& format,
                                                       const compiled& function,
                                                       const std::byte* code, std::string_view name,
                                                       std::size_t program_bytes) {
        const std::size_t mark_bytes = function.marks.size_bytes();
        const std::string_view shown = name.empty() ? unnamed_function : name;
        const std::size_t file_bytes =
            program_bytes == 0 ? 0 : debugger::file_bytes(shown.size(), program_bytes);
        auto* const made = static_cast<function_notes*>(
            std::malloc(sizeof(function_notes) + mark_bytes + file_bytes + name.size()));
        if (made == nullptr) return nullptr;
        auto* const marks = reinterpret_cast<code_mark*>(made + 1);
        auto* const file = reinterpret_cast<std::byte*>(marks) + mark_bytes;
        auto* const letters = reinterpret_cast<char*>(file + file_bytes);
        if (mark_bytes != 0) __builtin_memcpy(marks, function.marks.data(), mark_bytes);
        if (!name.empty()) __builtin_memcpy(letters, name.data(), name.size());
        *made = {{marks, function.marks.size()}, {letters, name.size()}, {}};
        if (file_bytes != 0) {
            made->debugging.file = file;
            made->debugging.file_size =
                debugger::write_file({file, file_bytes}, format, function, code, shown);
            debugger::announce(made->debugging, debugger::action::added);
        }
        return made;
    }

    [[gnu::always_inline]] static void destroy(function_notes* notes) {
        if (notes != nullptr && notes->debugging.file != nullptr)
            debugger::announce(notes->debugging, debugger::action::removed);
        std::free(notes);
    }
};

} // namespace ctisel::inline v1::detail
