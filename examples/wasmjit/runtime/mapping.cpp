#include "runtime/mapping.hpp"

#include <algorithm>
#include <cerrno>
#include <string>
#include <sys/mman.h>
#include <system_error>
#include <unistd.h>

namespace wasmjit {
namespace {

[[noreturn]] void fail_to_map(const std::string& verb, std::uint64_t size) {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(),
                            "cannot " + verb + " " + std::to_string(size) + " bytes");
}

} // namespace

mapping::mapping(std::uint64_t size) {
    const std::size_t bytes =
        round_to_pages(static_cast<std::size_t>(std::clamp<std::uint64_t>(size, 1, SIZE_MAX / 2)));
    void* const pages =
        mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) fail_to_map("reserve", size);
    pages_ = {static_cast<std::uint8_t*>(pages), unmapper{bytes}};
}

mapping mapping::of_file(int file, std::uint64_t offset, std::uint64_t size) {
    mapping made(size);
    if (mmap(made.data(), made.size(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file,
             static_cast<off_t>(offset)) == MAP_FAILED)
        fail_to_map("share", size);
    return made;
}

std::size_t mapping::round_to_pages(std::size_t size) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    return (size + page - 1) / page * page;
}

void mapping::allow(std::size_t offset, std::size_t size, page_access access) {
    const int flags = PROT_READ | (access == page_access::read_write ? PROT_WRITE : PROT_EXEC);
    if (size != 0 && mprotect(data() + offset, size, flags) != 0) fail_to_map("map", size);
}

void mapping::unmapper::operator()(std::uint8_t* pages) const { munmap(pages, size); }

} // namespace wasmjit
