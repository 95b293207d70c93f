// Runs a few bytes of code on this x86-64 Linux machine, from a given state until they raise a
// signal. The kernel loads and saves every register, so nothing here depends on ctisel's encoder.
#pragma once

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <sys/mman.h>
#include <ucontext.h>
#include <vector>

namespace native {

struct state {
    std::array<std::uint64_t, 16> general{}; ///< In the order of their numbers.
    std::array<std::uint64_t, 16> vector{};  ///< The low halves.
    std::uint64_t flags = 0;
    std::uint64_t next_instruction = 0;
    int signal = 0;
};

class cpu {
public:
    static constexpr std::size_t page_size = 4096;

    /// A page of code, then one of data.
    std::uint8_t* const pages =
        static_cast<std::uint8_t*>(mmap(nullptr, 2 * page_size, PROT_READ | PROT_WRITE | PROT_EXEC,
                                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

    cpu() {
        const stack_t own{stack_.data(), 0, stack_.size()};
        sigaltstack(&own, &old_stack_);
    }
    cpu(const cpu&) = delete;
    cpu& operator=(const cpu&) = delete;
    ~cpu() {
        sigaltstack(&old_stack_, nullptr);
        munmap(pages, 2 * page_size);
    }

    /// The handlers stay installed for this call only, so that a crash elsewhere is reported.
    static state run(const state& start) {
        constexpr std::array signals{SIGUSR1, SIGILL, SIGFPE, SIGSEGV, SIGBUS};
        std::array<struct sigaction, signals.size()> before{};
        struct sigaction action{};
        action.sa_flags = SA_SIGINFO | SA_ONSTACK;
        for (std::size_t i = 0; i < signals.size(); ++i) {
            action.sa_sigaction = i == 0 ? enter : leave;
            sigaction(signals[i], &action, &before[i]);
        }
        current_ = start;
        if (sigsetjmp(return_point_, 1) == 0) raise(SIGUSR1);
        for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &before[i], nullptr);
        return current_;
    }

private:
    static constexpr std::array<int, 16> slots{REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                               REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                               REG_R12, REG_R13, REG_R14, REG_R15};
    static constexpr greg_t arithmetic_flags = 0x8d5;

    static void enter(int /*signal*/, siginfo_t* /*info*/, void* context) {
        mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
        for (std::size_t i = 0; i < 16; ++i) {
            machine.gregs[slots[i]] = static_cast<greg_t>(current_.general[i]);
            std::memcpy(&machine.fpregs->_xmm[i], &current_.vector[i], 8);
        }
        machine.gregs[REG_EFL] &= ~arithmetic_flags;
        machine.gregs[REG_EFL] |= static_cast<greg_t>(current_.flags) & arithmetic_flags;
        machine.gregs[REG_RIP] = static_cast<greg_t>(current_.next_instruction);
    }

    static void leave(int signal, siginfo_t* /*info*/, void* context) {
        const mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
        for (std::size_t i = 0; i < 16; ++i) {
            current_.general[i] = static_cast<std::uint64_t>(machine.gregs[slots[i]]);
            std::memcpy(&current_.vector[i], &machine.fpregs->_xmm[i], 8);
        }
        current_.flags = static_cast<std::uint64_t>(machine.gregs[REG_EFL]);
        current_.next_instruction = static_cast<std::uint64_t>(machine.gregs[REG_RIP]);
        current_.signal = signal;
        siglongjmp(return_point_, 1);
    }

    static inline state current_;
    static inline sigjmp_buf return_point_;
    std::vector<std::byte> stack_ = std::vector<std::byte>(1U << 17U);
    stack_t old_stack_{};
};

} // namespace native
