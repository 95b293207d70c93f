// What the exported grammar's code is compiled against: its trees, and how its actions emit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code/instruction_list.hpp>
#include <ctisel/model/integer_operations.hpp>
#include <span>
#include <vector>

namespace bench::iburg {

using ctisel::operand;
using ctisel::operand_kind;
using sink = ctisel::basic_instruction_list<ctisel::growing_storage<std::vector>>;

struct node {
    int terminal;
    node* kids[2];
    void* state;
    std::int64_t payload;
};

/// Labels, reduces and emits the trees. Returns their total cost. `memory` is for the states.
using entry_point = std::uint64_t (*)(std::span<node* const> roots, std::byte* memory, sink& out);
/// No state is larger.
inline constexpr std::size_t state_bytes = 1024;

inline constexpr std::uint32_t physical_bit = 1U << 31U;

struct form {
    std::uint32_t id;
    std::uint32_t count;
    /// Left as they are until the form is made.
    union {
        operand operands[4];
    };

    form() {} // NOLINT(modernize-use-equals-default)

    void make(std::uint32_t number, auto... parts) {
        static_assert(sizeof...(parts) <= 4);
        id = number;
        count = 0;
        ((operands[count++] = parts), ...);
    }
};

inline operand input(std::uint32_t held, std::uint8_t register_class) {
    return {held >= physical_bit ? operand_kind::physical_register : operand_kind::virtual_register,
            register_class, false, held & ~physical_bit};
}
inline operand output(std::uint32_t fresh, std::uint8_t register_class) {
    return {operand_kind::virtual_register, register_class, true, fresh};
}
inline operand number(int kind, std::int64_t value) {
    if (operand_kind(kind) == operand_kind::immediate) return {.value = value};
    return {.kind = operand_kind(kind), .id = static_cast<std::uint32_t>(value)};
}
inline std::int64_t apply(unsigned operation, std::int64_t a, std::int64_t b = 0,
                          std::int64_t c = 0) {
    return ctisel::detail::apply_to_immediates(ctisel::operation_id{operation}, a, b, c);
}

inline void place(operand* all, std::size_t position, std::size_t& /*count*/, const operand& part) {
    all[position] = part;
}
inline void place(operand* all, std::size_t position, std::size_t& count, const form& part) {
    all[position] = {operand_kind::form, ctisel::absent, false, part.id,
                     static_cast<std::int64_t>(count)};
    for (std::uint32_t i = 0; i != part.count; ++i) all[count++] = part.operands[i];
}

/// Each part is an operand or a form.
inline void emit(sink& out, std::uint16_t opcode, const auto&... parts) {
    static operand all[5 * sizeof...(parts) + 1];
    std::size_t count = sizeof...(parts);
    [[maybe_unused]] std::size_t position = 0;
    (place(all, position++, count, parts), ...);
    out.emit(ctisel::opcode{opcode}, {all, count});
}

} // namespace bench::iburg
