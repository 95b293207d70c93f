// All that the JIT asks of Linux, of the C library and of the processor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <span>
#include <string_view>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace ctisel::inline v1::detail::host {

// The labels keep these apart from other declarations of libgcc's functions.
void register_frames(void* table) __asm__("__register_frame");
void deregister_frames(void* table) __asm__("__deregister_frame");

#if defined(__x86_64__)

inline constexpr std::uint16_t elf_machine = 62;
inline constexpr std::uint32_t elf_flags = 0;

/// Whether the processor has the feature of this name in the host's bundled target.
inline bool has_feature(std::string_view name) {
    struct feature_bit {
        char name[7];
        std::uint8_t bit; ///< Of ecx and then ebx.
        std::uint32_t leaf;
    };
    static constexpr feature_bit known[] = {{"SSE41", 19, 1},
                                            {"POPCNT", 23, 1},
                                            {"LZCNT", 5, 0x80000001},
                                            {"BMI1", 32 + 3, 7},
                                            {"BMI2", 32 + 8, 7}};
    for (const feature_bit& each : known) {
        unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
        if (name == each.name && __get_cpuid_count(each.leaf, 0, &eax, &ebx, &ecx, &edx) != 0)
            return ((std::uint64_t{ebx} << 32U | ecx) >> each.bit & 1U) != 0;
    }
    return false;
}

#elif defined(__riscv) && __riscv_xlen == 64

inline constexpr std::uint16_t elf_machine = 243;
inline constexpr std::uint32_t elf_flags = 5; ///< Compressed code, and doubles in registers.

inline bool has_feature(std::string_view name) {
    constexpr long riscv_hwprobe = 258;
    constexpr std::uint64_t extensions_key = 4;
    // An older kernel leaves the value zero.
    std::uint64_t pair[] = {extensions_key, 0};
    syscall(riscv_hwprobe, pair, 1L, 0L, nullptr, 0L);
    return name == "M" || // Linux needs it.
           (name == "Zba" && (pair[1] >> 3U & 1U) != 0) ||
           (name == "Zbb" && (pair[1] >> 4U & 1U) != 0);
}

#else

#ifdef __aarch64__
inline constexpr std::uint16_t elf_machine = 183;
#else
inline constexpr std::uint16_t elf_machine = 0;
#endif
inline constexpr std::uint32_t elf_flags = 0;

inline bool has_feature(std::string_view /*name*/) { return false; }

#endif

/// After this, any thread that learns of the code may run it.
inline void flush_instructions(std::byte* start, std::size_t size) {
    __builtin___clear_cache(reinterpret_cast<char*>(start), reinterpret_cast<char*>(start + size));
#ifdef __aarch64__
    // That leaves in other cores' pipelines what they have fetched. These are membarrier's
    // commands.
    constexpr int synchronise_cores = 1 << 5, register_for_that = 1 << 6;
    [[maybe_unused]] static const long registered =
        syscall(SYS_membarrier, register_for_that, 0, 0);
    syscall(SYS_membarrier, synchronise_cores, 0, 0);
#endif
}

/// A function of the program or of a library that it has loaded, or null.
inline void* find_routine(std::string_view name) {
    char terminated[256]{};
    name.copy(terminated, sizeof(terminated) - 1);
    return dlsym(RTLD_DEFAULT, terminated);
}

[[noreturn]] inline void stop_at_undefined_function() {
    std::fputs("ctisel: a function was called that the JIT has declared but not defined\n", stderr);
    std::abort();
}

/// Opens a file to add to it, or returns null. The default is the one that perf looks for.
inline std::FILE* open_perf_map(const char* path) {
    char usual[32];
    std::snprintf(usual, sizeof(usual), "/tmp/perf-%d.map", getpid());
    // Anyone may have put a link at that name.
    const int file = open(path != nullptr ? path : usual,
                          O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0600);
    std::FILE* const stream = file < 0 ? nullptr : fdopen(file, "a");
    if (file >= 0 && stream == nullptr) close(file);
    return stream;
}

/// Guards what all JITs of the process share. `fork` holds it too, so no child finds it taken.
class process_lock {
public:
    [[gnu::always_inline]] process_lock() {
        pthread_once(&once_, [] { pthread_atfork(begin_fork, unlock, unlock); });
        pthread_mutex_lock(&mutex_);
    }
    process_lock(const process_lock&) = delete;
    process_lock& operator=(const process_lock&) = delete;
    ~process_lock() { unlock(); }

    /// It changes whenever the process forks. It is never zero.
    static std::uint64_t generation() { return __atomic_load_n(&generation_, __ATOMIC_RELAXED); }

private:
    static void begin_fork() {
        pthread_mutex_lock(&mutex_);
        __atomic_fetch_add(&generation_, 1, __ATOMIC_RELAXED);
    }
    static void unlock() { pthread_mutex_unlock(&mutex_); }

    static inline pthread_once_t once_ = PTHREAD_ONCE_INIT;
    static inline pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
    static inline std::uint64_t generation_ = 1;
};

/// Null on failure.
inline std::byte* map(void* at, std::size_t size, int access, int flags, int file = -1) {
    void* const pages = mmap(at, size, access, flags | MAP_NORESERVE, file, 0);
    return pages == MAP_FAILED ? nullptr : static_cast<std::byte*>(pages);
}

/// No page is larger, on any host.
inline constexpr std::size_t largest_page = 64 << 10;

/// Room for code, followed by room for data. The code's pages are a file in memory, which is mapped
/// once to run and once to write. So adding code takes no system call and disturbs no thread.
///
/// After a `fork`, parent and child share that file. Each moves to a copy before it next writes.
class code_pages {
public:
    /// The sizes are multiples of `largest_page`. Nothing is mapped until it is needed.
    code_pages(std::size_t code_bytes, std::size_t data_bytes)
        : code_bytes_(code_bytes), data_bytes_(data_bytes) {}
    code_pages(const code_pages&) = delete;
    code_pages& operator=(const code_pages&) = delete;
    ~code_pages() {
        if (code_ != nullptr) munmap(code_, code_bytes_ + data_bytes_);
        if (writable_ != nullptr) munmap(writable_, code_bytes_);
    }

    /// Call it before each change, with the bytes of code that are in use. False on failure.
    bool prepare(std::size_t used) {
        return generation_ == process_lock::generation() || move_to_new_file(used);
    }

    std::span<std::byte> code() const { return {code_, code_bytes_}; }
    std::span<std::byte> data() const { return {code_ + code_bytes_, data_bytes_}; }
    std::byte* writable(const std::byte* address) const { return writable_ + (address - code_); }

private:
    [[gnu::noinline]] bool move_to_new_file(std::size_t used) {
        constexpr int read_write = PROT_READ | PROT_WRITE;
        const process_lock lock;
        if (code_ == nullptr)
            code_ =
                map(nullptr, code_bytes_ + data_bytes_, read_write, MAP_PRIVATE | MAP_ANONYMOUS);
        const int file = code_ == nullptr ? -1 : memfd_create("ctisel-jit", MFD_CLOEXEC);
        if (file < 0) return false;
        std::byte* spare = ftruncate(file, static_cast<off_t>(code_bytes_)) == 0
                               ? map(nullptr, code_bytes_, read_write, MAP_SHARED, file)
                               : nullptr;
        if (spare != nullptr) {
            if (writable_ != nullptr) __builtin_memcpy(spare, writable_, used);
            // A thread that runs the code meanwhile finds the same bytes in either file.
            if (map(code_, code_bytes_, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_FIXED, file) !=
                nullptr) {
                std::swap(spare, writable_);
                generation_ = process_lock::generation();
                flush_instructions(code_, used);
            }
        }
        if (spare != nullptr) munmap(spare, code_bytes_);
        close(file);
        return generation_ == process_lock::generation();
    }

    std::size_t code_bytes_;
    std::size_t data_bytes_;
    std::byte* code_ = nullptr;
    std::byte* writable_ = nullptr;
    std::uint64_t generation_ = 0;
};

/// Private pages, which are written first and then sealed. An unused one comes before them, since
/// Clang's -fsanitize=function reads the bytes before each function that is called.
class sealable_pages {
public:
    sealable_pages() = default;
    sealable_pages(sealable_pages&& other) noexcept : pages_(std::exchange(other.pages_, {})) {}
    sealable_pages& operator=(sealable_pages&& other) noexcept {
        std::swap(pages_, other.pages_);
        return *this;
    }
    ~sealable_pages() {
        if (!pages_.empty()) munmap(pages_.data(), pages_.size());
    }

    std::span<std::byte> bytes() const { return pages_.subspan(pages_.empty() ? 0 : largest_page); }

    /// The pages may move, but are not copied. False on failure.
    bool grow(std::size_t size) {
        size += largest_page;
        void* const moved = pages_.empty()
                                ? mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                                : mremap(pages_.data(), pages_.size(), size, MREMAP_MAYMOVE);
        if (moved == MAP_FAILED) return false;
        pages_ = {static_cast<std::byte*>(moved), size};
        return true;
    }

    /// Makes them executable, and no longer writable. False on failure.
    bool seal(std::size_t used) const {
        if (pages_.empty()) return true;
        if (mprotect(pages_.data(), pages_.size(), PROT_READ | PROT_EXEC) != 0) return false;
        flush_instructions(bytes().data(), used);
        return true;
    }

private:
    std::span<std::byte> pages_;
};

} // namespace ctisel::inline v1::detail::host
