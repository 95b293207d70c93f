// What the tests must know of an architecture and of Linux on it, from sources other than ctisel.
#pragma once

#include <array>
#include <string_view>

namespace harness {

struct flag_bit {
    std::string_view name{};
    unsigned bit = 0;
};

struct architecture {
    std::string_view triple;
    std::string_view emulator;
    unsigned register_bits = 64;
    /// The first register of each bank; the others follow it in the order of their numbers.
    std::string_view first_general;
    std::string_view first_float;
    unsigned bank_size = 32;
    std::string_view stack_pointer;
    std::string_view link_register{}; ///< Empty if calls push their return address.
    std::array<flag_bit, 5> flags{};
    bool boxes_floats = false; ///< An `f32` must have ones above it.
    /// The ABI extends a narrow argument or result to the whole register, and does not leave the
    /// bits above it open.
    bool extends_arguments = false;
    /// The assembler may choose other bytes, so the two are compared as it disassembles them.
    bool has_several_encodings = false;
    std::string_view assembly_preamble{};
    unsigned float_bank_size = bank_size;
    unsigned float_bits = 64;
    unsigned code_address_bits = 0; ///< They are set in the address that a call goes to.
    /// For a system without Linux: what tells `arm-none-eabi-gcc` and Clang the processor and ABI.
    std::string_view bare_options{};

    constexpr bool is_bare() const { return !bare_options.empty(); }
};

inline constexpr architecture x86_64{
    .triple = "x86_64",
    .emulator = "qemu-x86_64 -cpu max",
    .first_general = "rax",
    .first_float = "xmm0",
    .bank_size = 16,
    .stack_pointer = "rsp",
    .flags = {{{"CF", 0}, {"PF", 2}, {"ZF", 6}, {"SF", 7}, {"OF", 11}}},
    .has_several_encodings = true,
    .assembly_preamble = ".intel_syntax noprefix\n"};

inline constexpr architecture aarch64{.triple = "aarch64",
                                      .emulator = "qemu-aarch64 -cpu cortex-a53",
                                      .first_general = "x0",
                                      .first_float = "d0",
                                      .stack_pointer = "sp",
                                      .link_register = "x30",
                                      .flags = {{{"NF", 31}, {"ZF", 30}, {"CF", 29}, {"VF", 28}}}};

inline constexpr architecture riscv32{.triple = "riscv32",
                                      .emulator = "qemu-riscv32 -cpu rv32,zba=true,zbb=true",
                                      .register_bits = 32,
                                      .first_general = "zero",
                                      .first_float = "ft0",
                                      .stack_pointer = "sp",
                                      .link_register = "ra",
                                      .boxes_floats = true,
                                      .extends_arguments = true};

inline constexpr architecture riscv64{.triple = "riscv64",
                                      .emulator = "qemu-riscv64 -cpu rv64,zba=true,zbb=true",
                                      .first_general = "zero",
                                      .first_float = "ft0",
                                      .stack_pointer = "sp",
                                      .link_register = "ra",
                                      .boxes_floats = true,
                                      .extends_arguments = true};

/// The emulator gives no signals to a Cortex-M, so Thumb code runs on a larger processor. The
/// assembler vouches that it has only the instructions of its own architecture.
constexpr architecture thumb(std::string_view triple, std::string_view options) {
    return {.triple = triple,
            .emulator = "qemu-arm -cpu max",
            .register_bits = 32,
            .first_general = "r0",
            .first_float = "s0",
            .bank_size = 15,
            .stack_pointer = "sp",
            .link_register = "lr",
            .flags = {{{"NF", 31}, {"ZF", 30}, {"CF", 29}, {"VF", 28}}},
            .extends_arguments = true,
            .float_bank_size = 32,
            .float_bits = 32,
            .code_address_bits = 1,
            .bare_options = options};
}

} // namespace harness
