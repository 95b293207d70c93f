// An operand as two words, so that a template can be filled in by masking and adding.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/machine.hpp>
#include <ctisel/select/node_state.hpp>

namespace ctisel::inline v1::detail {

/// The bytes of an operand before its `value`.
using operand_head = std::uint64_t;

static_assert(sizeof(operand) == 16 && offsetof(operand, id) == 4 && offsetof(operand, value) == 8);

inline constexpr bool is_little_endian = std::endian::native == std::endian::little;

/// Moves a field of some bytes to its offset in a head.
constexpr unsigned shift_to(std::size_t offset, std::size_t bytes) {
    return static_cast<unsigned>(8 * (is_little_endian ? offset : 8 - offset - bytes));
}
inline constexpr unsigned id_shift = shift_to(offsetof(operand, id), 4);
inline constexpr unsigned kind_shift = shift_to(offsetof(operand, kind), 1);
inline constexpr operand_head id_bits = operand_head{0xffffffff} << id_shift;

constexpr operand_head head_of(const operand& whole) {
    return operand_head{whole.id} << id_shift |
           operand_head{static_cast<std::uint8_t>(whole.kind)} << kind_shift |
           operand_head{whole.register_class} << shift_to(offsetof(operand, register_class), 1) |
           operand_head{whole.is_output} << shift_to(offsetof(operand, is_output), 1);
}

/// For a register that is packed as in a slot. The head has only its kind and its id.
constexpr operand_head head_of_register(std::uint32_t packed) {
    return operand_head{packed & ~physical_bit} << id_shift | operand_head{packed / physical_bit}
                                                                  << kind_shift;
}
constexpr std::uint32_t register_of(operand_head head) {
    return static_cast<std::uint32_t>(head >> id_shift) |
           static_cast<std::uint32_t>(head >> kind_shift) * physical_bit;
}
static_assert(head_of_register(physical_bit) == head_of({operand_kind::physical_register, 0}));

/// Reads from any address.
template <class Word>
[[gnu::always_inline]] inline Word read_word(const std::byte* from) {
    Word word{};
    __builtin_memcpy(&word, from, sizeof word);
    return word;
}

[[gnu::always_inline]] inline void store_operand(operand& made, operand_head head,
                                                 std::uint64_t value) {
    const std::uint64_t words[] = {head, value};
    __builtin_memcpy(static_cast<void*>(&made), words, sizeof made);
}

/// A word that is read this far from a 64-bit number has that number's low half as its id.
inline constexpr int offset_of_id = is_little_endian ? -4 : 0;

} // namespace ctisel::inline v1::detail
