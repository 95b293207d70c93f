#include "runtime/traps.hpp"

#include "runtime/mapping.hpp"

#include <cerrno>
#include <csetjmp>
#include <csignal>
#include <exception>
#include <mutex>
#include <pthread.h>
#include <system_error>
#include <utility>

namespace wasmjit {
namespace {

constexpr std::size_t host_stack_bytes = 256 << 10;
constexpr std::size_t signal_stack_bytes = 256 << 10;

const char* message_of(trap_kind kind) {
    switch (kind) {
    case trap_kind::none: break;
    case trap_kind::unreachable: return "unreachable";
    case trap_kind::divide_by_zero: return "integer divide by zero";
    case trap_kind::integer_overflow: return "integer overflow";
    case trap_kind::invalid_conversion: return "invalid conversion to integer";
    case trap_kind::memory_access: return "out of bounds memory access";
    case trap_kind::table_access: return "out of bounds table access";
    case trap_kind::undefined_element: return "undefined element";
    case trap_kind::uninitialized_element: return "uninitialized element";
    case trap_kind::indirect_call_type: return "indirect call type mismatch";
    case trap_kind::stack_exhausted: return "call stack exhausted";
    }
    return "no trap";
}

/// A call of generated code that is under way.
struct activation {
    const generated_call* call = nullptr;
    sigjmp_buf exit{};
    trap_kind cause = trap_kind::none;
    std::exception_ptr host_failure;
};

thread_local activation* running = nullptr; ///< Null while a host function runs.
thread_local const std::uint8_t* stack_guard = nullptr;
struct sigaction previous_handlers[NSIG];

bool lies_in(const void* address, const void* start, std::uint64_t size) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) <
           size;
}

trap_kind explain_signal(int number, const void* address) {
    if (running == nullptr) return trap_kind::none;
    const generated_call& call = *running->call;
    if (number == SIGILL || number == SIGTRAP)
        return static_cast<trap_kind>(std::exchange(call.base[offset_of(field::trap)], 0));
    if (lies_in(address, stack_guard, stack_guard_bytes)) return trap_kind::stack_exhausted;
    if (lies_in(address, call.base, call.guarded_bytes)) return trap_kind::memory_access;
    return trap_kind::none;
}

void on_signal(int number, siginfo_t* details, void* /*context*/) {
    const bool is_fault = details->si_code > 0; // Otherwise a process sent it.
    const trap_kind cause = is_fault ? explain_signal(number, details->si_addr) : trap_kind::none;
    if (cause != trap_kind::none) raise_trap(cause);
    // Not ours. A fault happens again on return, and then goes where it would have gone.
    sigaction(number, &previous_handlers[number], nullptr);
    if (!is_fault || number == SIGTRAP) std::raise(number);
}

/// Someone else may have replaced the handlers since they were last installed.
void install_handlers() {
    static std::mutex installing;
    const std::lock_guard lock(installing);
    struct sigaction ours{};
    ours.sa_sigaction = on_signal;
    // Leaving the signal unblocked spares the long jump a system call.
    ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP}) {
        struct sigaction replaced{};
        sigaction(number, &ours, &replaced);
        if (replaced.sa_sigaction != on_signal) previous_handlers[number] = replaced;
    }
}

/// The mapping holds the guard region, the stack, and then the stack for signal handlers.
struct guarded_thread {
    const std::function<void()>& work;
    mapping memory{stack_guard_bytes + stack_bytes + signal_stack_bytes};
    std::exception_ptr failure{};

    static void* run(void* argument) {
        auto& self = *static_cast<guarded_thread*>(argument);
        stack_guard = self.memory.data();
        stack_t ours{};
        stack_t previous{};
        ours.ss_sp = self.memory.data() + stack_guard_bytes + stack_bytes;
        ours.ss_size = signal_stack_bytes;
        try {
            if (sigaltstack(&ours, &previous) != 0)
                throw std::system_error(errno, std::generic_category(), "cannot catch signals");
            self.work();
        } catch (...) {
            self.failure = std::current_exception();
        }
        sigaltstack(&previous, nullptr);
        return nullptr;
    }
};

/// On its own, so that the long jump can clobber none of its caller's variables.
[[gnu::noinline]] void run_activation(activation& started) {
    if (sigsetjmp(started.exit, 0) == 0)
        started.call->entry(started.call->base, started.call->function);
}

} // namespace

trap::trap(trap_kind cause) : runtime_error(message_of(cause)), kind(cause) {}

void on_guarded_stack(const std::function<void()>& work) {
    if (stack_guard != nullptr) return work();
    install_handlers();
    guarded_thread state{work};
    state.memory.allow(stack_guard_bytes, stack_bytes + signal_stack_bytes,
                       page_access::read_write);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_t thread{};
    int error =
        pthread_attr_setstack(&attributes, state.memory.data() + stack_guard_bytes, stack_bytes);
    if (error == 0) error = pthread_create(&thread, &attributes, guarded_thread::run, &state);
    pthread_attr_destroy(&attributes);
    if (error != 0)
        throw std::system_error(error, std::generic_category(), "cannot start a thread");
    pthread_join(thread, nullptr);
    if (state.failure) std::rethrow_exception(state.failure);
}

void run_generated(const generated_call& call) {
    activation started;
    started.call = &call;
    running = &started;
    run_activation(started);
    running = nullptr;
    if (started.host_failure) std::rethrow_exception(started.host_failure);
    if (started.cause != trap_kind::none) throw trap(started.cause);
}

void raise_trap(trap_kind kind) {
    running->cause = kind;
    siglongjmp(running->exit, 1);
}

void require_host_stack() {
    if (lies_in(__builtin_frame_address(0), stack_guard, stack_guard_bytes + host_stack_bytes))
        raise_trap(trap_kind::stack_exhausted);
}

void run_host_code(void (*work)(const void*), const void* argument) {
    require_host_stack();
    activation* const suspended = std::exchange(running, nullptr);
    try {
        work(argument);
    } catch (...) {
        suspended->host_failure = std::current_exception();
    }
    running = suspended;
    if (running->host_failure) raise_trap(trap_kind::none);
}

} // namespace wasmjit
