// A calling convention and its recipes as plain data: see `ctisel::convention_of`.
#pragma once

#include <bit>
#include <cstdint>
#include <ctisel/dsl/convention_kinds.hpp>
#include <ctisel/model/machine.hpp>
#include <span>
#include <string_view>

namespace ctisel::inline v1 {

/// A larger frame is `unsupported_frame`.
inline constexpr std::uint32_t max_frame_bytes = 1U << 24U;

/// The word that declares such a recipe.
constexpr std::string_view describe(recipe_kind kind) {
    constexpr std::string_view words[] = {"to_copy",
                                          "to_spill",
                                          "to_reload",
                                          "to_push",
                                          "to_pop",
                                          "to_jump",
                                          "to_grow_stack",
                                          "to_shrink_stack",
                                          "to_probe_stack",
                                          "to_reach_slot",
                                          "to_set_frame_pointer",
                                          "to_push_list",
                                          "to_pop_list",
                                          "to_pop_and_return"};
    return words[static_cast<unsigned>(kind)];
}

} // namespace ctisel::inline v1

namespace ctisel::inline v1::detail {

/// An operand of a recipe. Its number becomes the `id` of a register or a label, and the `value`
/// of anything else.
struct recipe_operand {
    enum class source : std::uint8_t { shape, first_argument, second_argument, computed };

    operand_kind kind = operand_kind::immediate;
    std::uint8_t register_class = absent;
    bool is_output = false;
    source number = source::shape;
    std::uint16_t id = 0;       ///< Of a named register, or of a form.
    std::uint16_t position = 0; ///< Of a form's operands.
    std::int64_t (*compute)(std::int64_t first, std::int64_t second) = nullptr;

    constexpr operand filled_in(std::uint32_t first, std::uint32_t second) const {
        if (number == source::shape) return {kind, register_class, is_output, id, position};
        if (number == source::computed)
            return {kind, register_class, is_output, 0, compute(first, second)};
        const std::uint32_t given = number == source::first_argument ? first : second;
        if (kind == operand_kind::physical_register || kind == operand_kind::label)
            return {kind, register_class, is_output, given, 0};
        return {kind, register_class, is_output, 0, given};
    }
};

inline constexpr unsigned recipe_kind_count =
    static_cast<unsigned>(recipe_kind::pop_and_return) + 1;
inline constexpr unsigned max_recipe_operands = 12;

/// Whether a recipe's first word is the class of the registers that it moves.
constexpr bool is_for_a_class(recipe_kind kind) {
    using enum recipe_kind;
    return kind == copy || kind == spill || kind == reload || kind == push || kind == pop ||
           kind == push_list || kind == pop_list;
}

/// Whether a recipe's first argument is a register list.
constexpr bool takes_list(recipe_kind kind) { return kind >= recipe_kind::push_list; }

/// Whether a recipe's first word names the instruction that it replaces.
constexpr bool replaces_instruction(recipe_kind kind) {
    return kind == recipe_kind::reach_slot || kind == recipe_kind::pop_and_return;
}

/// Whether a recipe's first argument is a number of bytes by which the stack pointer moves.
constexpr bool takes_size(recipe_kind kind) {
    return kind == recipe_kind::grow_stack || kind == recipe_kind::shrink_stack;
}

/// Whether a recipe's second argument is an offset from the stack pointer.
constexpr bool takes_offset(recipe_kind kind) {
    using enum recipe_kind;
    return kind == spill || kind == reload || kind == reach_slot;
}

constexpr bool is_move(recipe_kind kind) { return kind <= recipe_kind::reload; }

/// Whether the allocator may put a recipe between a comparison and what reads its flags.
constexpr bool must_keep_flags(recipe_kind kind) {
    using enum recipe_kind;
    return kind == copy || kind == spill || kind == reload || kind == reach_slot;
}

struct recipe_step {
    opcode code{};
    // In a copy, spill or reload: it overwrites what may be live, and no later step restores that.
    bool loses_registers = false;
    bool loses_flags = false;
    std::span<const recipe_operand> operands{};

    constexpr bool is_lossy() const { return loses_registers || loses_flags; }
};

struct recipe {
    recipe_kind kind{};
    std::uint8_t register_class = absent;
    opcode replaced{};                ///< If it `replaces_instruction`.
    std::uint8_t only_class = absent; ///< A class that has all the registers that it serves.
    std::span<const recipe_step> steps{};
    /// The offsets or sizes that it serves.
    std::uint32_t lowest = 0;
    std::uint32_t highest = UINT32_MAX;

    constexpr bool serves(std::uint32_t amount) const {
        return amount >= lowest && amount <= highest;
    }
};

/// The narrowest class with a copy recipe that is wide enough for `wanted` and has its registers.
constexpr std::uint8_t move_class_of(const register_class_traits& wanted,
                                     const register_class_traits* classes, const auto& recipes) {
    std::uint8_t best = absent;
    for (const recipe& each : recipes) {
        if (each.kind != recipe_kind::copy) continue;
        const register_class_traits& offered = classes[each.register_class];
        if (offered.bits >= wanted.bits && offered.span == wanted.span &&
            offered.units.includes(wanted.units) &&
            (best == absent || offered.bits < classes[best].bits)) {
            best = each.register_class;
        }
    }
    return best;
}

/// The room that a register of a class takes on the stack.
constexpr std::uint32_t slot_bytes_of(const register_class_traits& of) {
    return std::bit_ceil((of.bits + 7U) / 8U);
}

/// Arguments that find no register of one class go in those of another.
struct argument_overflow {
    std::uint8_t register_class = absent;
    std::uint8_t carrier = absent;
};

/// Two opcodes, or two forms.
struct opposite_branches {
    std::uint16_t one = 0;
    std::uint16_t other = 0;
    bool are_forms = false;
};

} // namespace ctisel::inline v1::detail

namespace ctisel::inline v1 {

/// Registers with one role, in order.
struct register_sequence {
    std::uint8_t register_class = absent;
    std::span<const register_unit> units{};
};

/// What `convention_of` gives. A copy may be given other `arguments`, `results` and `saved`
/// registers, as a JIT's entry stub needs. The other members may change in any release.
struct convention_tables {
    register_unit stack_pointer = absent;
    register_unit link_register = absent; ///< Also listed in `saved`.
    std::uint32_t stack_alignment = 1;
    std::uint32_t stack_word = 1;
    std::uint32_t return_address_bytes = 0;
    std::uint32_t stack_guard_bytes = 0; ///< Zero if frames are not probed.
    std::span<const register_sequence> arguments{};
    std::span<const register_sequence> results{};
    std::span<const register_sequence> saved{};
    std::span<const detail::recipe> recipes{};
    std::uint32_t pair_alignment = 1;
    std::span<const detail::argument_overflow> overflows{};
    std::span<const detail::opposite_branches> opposites{};
    register_set preferred{};
    bool prefers_in_place = false;
    bool unnamed_arguments_overflow = false;
    bool unnamed_pairs_start_even = false;
    register_unit frame_pointer = absent;
    std::uint8_t frame_pointer_class = absent;
    bool pairs_start_even = false;
    bool stack_closes_registers = false;
    bool only_variadic_calls_overflow = false;
    std::uint16_t slot_alignment = 1;
};

namespace detail {

constexpr register_set stack_and_link(const convention_tables& convention) {
    register_set units;
    for (const register_unit each : {convention.stack_pointer, convention.link_register})
        if (each != absent) units |= register_set::of(each);
    return units;
}

/// The part of a frame record that the prologue stores, where each register takes `word_bytes`.
constexpr std::uint32_t frame_record_bytes(const convention_tables& convention,
                                           std::uint32_t word_bytes, bool is_pushed) {
    const std::uint32_t bytes = convention.link_register != absent ? 2 * word_bytes : word_bytes;
    if (is_pushed || convention.return_address_bytes != 0) return bytes;
    return (bytes + convention.stack_alignment - 1) & (0 - convention.stack_alignment);
}

} // namespace detail

} // namespace ctisel::inline v1
