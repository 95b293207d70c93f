// An eBPF program, decoded as RFC 9669 lays it out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace ebpfjit {

inline constexpr std::size_t most_instructions = 1'000'000;

// clang-format off
enum class instruction_class : std::uint8_t { ld, ldx, st, stx, alu, jmp, jmp32, alu64 };
enum class alu_code : std::uint8_t { add, sub, mul, div, bit_or, bit_and, lsh, rsh, neg, mod, bit_xor, mov, arsh, end };
enum class jump_code : std::uint8_t { ja, jeq, jgt, jge, jset, jne, jsgt, jsge, call, exit, jlt, jle, jslt, jsle };
enum class memory_mode : std::uint8_t { mem = 3, memsx = 4, atomic = 6 };
// clang-format on

struct instruction {
    std::uint8_t opcode;
    std::uint8_t dst : 4;
    std::uint8_t src : 4;
    std::int16_t offset;
    std::int32_t imm;

    instruction_class kind() const { return static_cast<instruction_class>(opcode & 7U); }
    unsigned code() const { return opcode >> 4U; }
    bool has_register_source() const { return (opcode & 8U) != 0; }
    memory_mode mode() const { return static_cast<memory_mode>(opcode >> 5U); }
    unsigned size_code() const { return opcode >> 3U & 3U; } ///< For 4, 2, 1 or 8 bytes.
    bool is_wide() const { return opcode == 0x18; }          ///< Its upper half is in the next.
    bool is_local_call() const { return opcode == 0x85 && src == 1; }
};

struct program {
    std::vector<instruction> instructions;
    /// Where each function starts, and last where the program ends. The first is the main one.
    std::vector<std::size_t> bounds;

    std::size_t function_count() const { return bounds.size() - 1; }
};

[[noreturn]] inline void refuse(std::size_t position, const std::string& why) {
    throw std::runtime_error("instruction " + std::to_string(position) + ": " + why);
}

// These throw `std::runtime_error`.

/// White space may stand between the bytes. `what` names the text in an error.
std::vector<std::byte> parse_hexadecimal(std::string_view text, const std::string& what);
program decode(const std::vector<std::byte>& bytes);

} // namespace ebpfjit
