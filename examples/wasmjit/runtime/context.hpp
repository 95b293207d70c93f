// What generated code and the host agree on. An instance's context lies directly below its linear
// memory, so one pinned register reaches both:
//
//     table | exchange area | globals | fields | linear memory ...
//                                              ^ the base register
//
// Every slot is 8 little-endian bytes, whatever the width of a pointer.
#pragma once

#include "decode/module.hpp"

#include <algorithm>

namespace wasmjit {

enum class trap_kind : std::uint8_t {
    none,
    unreachable,
    divide_by_zero,
    integer_overflow,
    invalid_conversion,
    memory_access,
    table_access,
    undefined_element,
    uninitialized_element,
    indirect_call_type,
    stack_exhausted,
};
inline constexpr std::size_t trap_kind_count = 11;

/// The fixed slots, as offsets from the base. Each host routine takes the base first.
enum class field : std::int32_t {
    memory_bytes = -8,
    trap = -16,        ///< A stub stores a `trap_kind` here, then executes the target's `trap`.
    instance = -24,    ///< For the host's own use.
    memory_grow = -32, ///< `(pages) -> old pages or -1`
    memory_copy = -40, ///< `(to, from, size)`
    memory_fill = -48, ///< `(to, byte, size)`
    call_import = -56, ///< `(function)`, with arguments and results in the exchange area.
};

constexpr std::int64_t offset_of(field which) { return static_cast<std::int64_t>(which); }

class context_layout {
public:
    static constexpr std::int64_t slot_bytes = 8;
    /// A table entry is a code address, then one more than its canonical type, or 0 if empty.
    static constexpr std::int64_t table_entry_bytes = 2 * slot_bytes;

    explicit context_layout(const wasm_module& module) {
        std::int64_t arity = 0;
        for (const signature& each : module.types)
            arity = std::max({arity, std::ssize(each.parameters), std::ssize(each.results)});
        globals_ = offset_of(field::call_import) - slot_bytes * std::ssize(module.globals);
        exchange_ = globals_ - slot_bytes * arity;
        table_ = exchange_ - table_entry_bytes * (module.table ? module.table->minimum : 0);
    }

    std::int64_t global(std::uint32_t index) const { return globals_ + slot_bytes * index; }
    /// Values cross to and from the host here, and so does each result after a function's first.
    std::int64_t exchange(std::size_t position) const {
        return exchange_ + slot_bytes * static_cast<std::int64_t>(position);
    }
    std::int64_t table_code(std::uint32_t index) const {
        return table_ + table_entry_bytes * index;
    }
    std::int64_t table_type(std::uint32_t index) const { return table_code(index) + slot_bytes; }
    std::size_t size() const { return static_cast<std::size_t>(-table_); }

private:
    std::int64_t globals_ = 0;
    std::int64_t exchange_ = 0;
    std::int64_t table_ = 0;
};

enum class bounds_checks : std::uint8_t {
    /// Any index plus any offset lands in reserved address space, and a fault there is a trap.
    guard_pages,
    /// Each access is compared with the memory's size.
    explicit_checks,
};

} // namespace wasmjit
