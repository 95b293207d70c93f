// Runs generated code so that whatever goes wrong in it becomes an exception.
#pragma once

#include "decode/limits.hpp"
#include "runtime/context.hpp"

#include <functional>
#include <stdexcept>

namespace wasmjit {

/// `what()` is the specification's wording.
class trap : public std::runtime_error {
public:
    explicit trap(trap_kind cause);

    trap_kind kind;
};

inline constexpr std::size_t stack_bytes = 16 << 20;
/// Beyond the largest frame there is room for the arguments that it passes.
inline constexpr std::size_t stack_guard_bytes = limits::frame_bytes + (1 << 20);

/// Runs `work` on a stack with a guard region larger than any frame, so that generated code needs
/// no stack checks. That takes a thread, unless the caller is on such a stack already: wrap a run
/// of many short calls in this.
void on_guarded_stack(const std::function<void()>& work);

using entry_stub = void (*)(std::uint8_t* base, const void* function);

struct generated_call {
    entry_stub entry = nullptr;
    std::uint8_t* base = nullptr;
    const void* function = nullptr;
    /// A fault this far above the base is an access out of bounds.
    std::uint64_t guarded_bytes = 0;
};

/// Must be on the guarded stack. Throws `trap`, or what a host function threw.
void run_generated(const generated_call& call);

// For routines that generated code calls, which must not throw through it. These three may leave
// by a long jump, so nothing with a destructor may be alive in the caller.

[[noreturn]] void raise_trap(trap_kind kind);
/// Traps unless there is room for ordinary C++, which could not recover from an overflow.
void require_host_stack();
/// Runs `work`, and passes any exception on to the caller of `run_generated`.
void run_host_code(void (*work)(const void*), const void* argument);
template <class Work>
void run_host_code(const Work& work) {
    run_host_code([](const void* erased) { (*static_cast<const Work*>(erased))(); }, &work);
}

} // namespace wasmjit
