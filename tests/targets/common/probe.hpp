// Builds probe.c for an architecture, and runs it on this machine or under qemu-user.
#pragma once

#include "targets/common/architectures.hpp"
#include "targets/common/work_folder.hpp"
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

namespace harness {

inline constexpr std::uint64_t code_address = 0x20000000;
inline constexpr std::uint64_t data_address = 0x20001000;

struct processor_state {
    std::array<std::uint64_t, 32> general{}; ///< In the order of their numbers.
    std::array<std::uint64_t, 32> floats{};  ///< The low 64 bits.
    std::uint64_t stack_pointer = 0;
    std::uint64_t flags = 0;
    std::uint64_t next_instruction = 0;
    std::uint64_t signal = 0;
    std::array<std::byte, 256> code{};
    std::array<std::uint64_t, 12> data{};
};

/// Whether this machine has every instruction of the architecture's target.
inline bool runs_natively(const architecture& isa) {
#if defined(__x86_64__)
    return isa.triple == "x86_64" && __builtin_cpu_supports("bmi2");
#elif defined(__aarch64__)
    return isa.triple == "aarch64";
#else
    return isa.triple.empty();
#endif
}

/// The command for GCC on a system without Linux.
inline std::string bare_gcc(const architecture& isa) {
    return "arm-none-eabi-gcc -mthumb " + std::string(isa.bare_options);
}

/// That system's own routines, as arguments of a linker.
inline std::string bare_libraries(const architecture& isa) {
    std::string paths;
    if (isa.is_bare())
        for (const char* name : {"libm.a", "libc.a", "libgcc.a"})
            paths += " $(" + bare_gcc(isa) + " -print-file-name=" + name + ")";
    return paths;
}

/// Builds the program `name` in the folder, from sources that need no libc.
inline void build_bare_program(const work_folder& folder, const architecture& isa,
                               const std::string& name, const std::string& arguments) {
    const std::string system =
        isa.is_bare() ? "-none-eabi " + std::string(isa.bare_options) : "-linux-gnu";
    folder.run("clang-19 --target=" + std::string(isa.triple) + system +
               " -O1 -ffreestanding -fno-pic -nostdlib -static --ld-path=ld.lld-19"
               " -Wl,--no-relax " +
               arguments + bare_libraries(isa) + " -o " + name);
}

/// The shell command that runs it.
inline std::string command_for(const architecture& isa, const std::string& name) {
    return std::string(runs_natively(isa) ? "" : isa.emulator) + " ./" + name;
}

/// The state in which each start ends.
inline std::vector<processor_state> run_on_processor(const architecture& isa,
                                                     std::vector<processor_state> states) {
    const std::size_t size = states.size() * sizeof(processor_state);
    const work_folder folder;
    build_bare_program(folder, isa, "probe", "'" PROBE_SOURCE "'");
    folder.write("starts", {reinterpret_cast<const char*>(states.data()), size});
    folder.run(command_for(isa, "probe") + " < starts > ends");
    const std::string ends = folder.read("ends");
    if (ends.size() != size) throw std::runtime_error("the probe stopped early");
    std::memcpy(states.data(), ends.data(), size);
    return states;
}

} // namespace harness
