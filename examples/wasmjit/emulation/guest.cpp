#include "emulation/guest.hpp"

#include "runtime/traps.hpp"

#include <csignal>
#include <fcntl.h>
#include <map>
#include <sys/mman.h>
#include <sys/resource.h>

namespace wasmjit {
namespace {

// The numbers of flags and signals are the same on every architecture that wasmjit knows.
constexpr int anonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
constexpr std::uint64_t signal_set_bytes = 8;
/// Sizes are rounded up to this, so that a spare range is likely to fit.
constexpr std::uint64_t granule = 1 << 20;
constexpr std::uint64_t beyond_any_address = std::uint64_t{1} << 56;

} // namespace

guest::guest(architecture isa) : emulator(isa) {
    // The file is sparse, but exceeding a limit would still be a fatal signal.
    if (rlimit size{}; getrlimit(RLIMIT_FSIZE, &size) == 0 && size.rlim_cur < beyond_any_address)
        throw std::system_error(std::make_error_code(std::errc::file_too_large),
                                "emulation needs `ulimit -f unlimited`");
    cross::succeeded(ftruncate(shared_file(), beyond_any_address),
                     "share memory with the emulator");
    system_call(system().calls.sigaltstack, "catch signals", {guest_layout::signal_stack});
    for (const unsigned number : std::array<unsigned, 4>{SIGSEGV, SIGBUS, SIGILL, SIGTRAP})
        system_call(system().calls.rt_sigaction, "catch signals",
                    {number, guest_layout::signal_action, 0, signal_set_bytes});

    stack_guard = {reserve(stack_guard_bytes + stack_bytes).start, stack_guard_bytes};
    const range stack{stack_guard.start + stack_guard_bytes, stack_bytes};
    map(stack, PROT_READ | PROT_WRITE, anonymous | MAP_FIXED);
    ask({guest_layout::resume, {stack.start + stack.size, program().serve}});
}

std::shared_ptr<guest> guest::of_this_thread(architecture isa) {
    thread_local std::map<architecture, std::shared_ptr<guest>> started;
    std::shared_ptr<guest>& found = started[isa];
    if (!found || !found->is_running()) found = std::make_shared<guest>(isa);
    return found;
}

std::uint64_t guest::map(range pages, int access, int flags) {
    const std::lock_guard lock(turn);
    return system_call(system().calls.mmap, "map memory",
                       {pages.start, pages.size, static_cast<unsigned>(access),
                        static_cast<unsigned>(flags), static_cast<unsigned>(shared_file()),
                        pages.start / system().mmap_unit});
}

guest::range guest::reserve(std::uint64_t size) {
    const std::lock_guard lock(turn);
    size = (size / granule + 1) * granule;
    if (size == spare_.size) return std::exchange(spare_, {});
    return {map({0, size}, PROT_NONE, anonymous), size};
}

void guest::share(range pages, page_access access) {
    // Mapping afresh also makes qemu forget the code that it has translated from there.
    map(pages, PROT_READ | (access == page_access::read_write ? PROT_WRITE : PROT_EXEC),
        MAP_SHARED | MAP_FIXED);
}

void guest::release(range reserved, std::uint64_t shared_bytes) noexcept {
    const std::lock_guard lock(turn);
    fallocate(shared_file(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(reserved.start), static_cast<off_t>(reserved.size));
    try {
        if (shared_bytes != 0)
            map({reserved.start, shared_bytes}, PROT_NONE, anonymous | MAP_FIXED);
        if (reserved.size > spare_.size) std::swap(reserved, spare_);
        if (reserved.size != 0)
            system_call(system().calls.munmap, "unmap memory", {reserved.start, reserved.size});
    } catch (const std::exception&) {
        return; // The emulator has ended, and its memory with it.
    }
}

guest_mapping::guest_mapping(guest& owner, std::uint64_t size)
    : owner_(owner), reserved_(owner.reserve(size)) {}

mapping guest_mapping::view() const {
    return mapping::of_file(owner_.shared_file(), reserved_.start, reserved_.size);
}

void guest_mapping::allow(std::uint64_t offset, std::uint64_t size, page_access access) {
    if (size == 0) return;
    owner_.share({reserved_.start + offset, size}, access);
    shared_bytes_ = std::max(shared_bytes_, offset + size);
}

} // namespace wasmjit
