#include "cli/files.hpp"

#include "decode/limits.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace wasmjit {
namespace {

struct file_closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using owned_file = std::unique_ptr<std::FILE, file_closer>;

[[noreturn]] void fail_with_file(std::string_view verb, const std::string& path) {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(),
                            "cannot " + std::string(verb) + " " + path);
}

bool is_standard_output(const std::string& path) { return path.empty() || path == "-"; }

void check_size(std::uintmax_t size) {
    if (size > limits::module_bytes)
        refuse_excess("bytes in a file", limits::module_bytes, limits::module_bytes);
}

} // namespace

std::vector<std::uint8_t> read_file(const std::string& path) {
    const owned_file file(std::fopen(path.c_str(), "rb"));
    if (!file) fail_with_file("open", path);
    std::error_code has_no_size;
    if (const auto size = std::filesystem::file_size(path, has_no_size); !has_no_size)
        check_size(size);

    std::vector<std::uint8_t> bytes;
    std::uint8_t chunk[1 << 14];
    while (const std::size_t size = std::fread(chunk, 1, sizeof chunk, file.get())) {
        check_size(bytes.size() + size);
        bytes.insert(bytes.end(), chunk, chunk + size);
        if (size < sizeof chunk) break;
    }
    if (std::ferror(file.get()) != 0) fail_with_file("read", path);
    return bytes;
}

void write_file(const std::string& path, std::span<const std::byte> bytes) {
    const bool is_standard = is_standard_output(path);
    const owned_file opened(is_standard ? nullptr : std::fopen(path.c_str(), "wb"));
    std::FILE* const file = is_standard ? stdout : opened.get();
    if (file == nullptr) fail_with_file("create", path);
    if (!bytes.empty()) std::fwrite(bytes.data(), 1, bytes.size(), file);
    if (std::fflush(file) != 0 || std::ferror(file) != 0)
        fail_with_file("write", is_standard ? "the output" : path);
}

bool would_overwrite(const std::string& output, const std::string& input) {
    std::error_code is_missing;
    return !is_standard_output(output) && std::filesystem::is_regular_file(input, is_missing) &&
           std::filesystem::equivalent(output, input, is_missing);
}

std::string one_line(std::string text) {
    std::ranges::replace_if(text, [](unsigned char each) { return each < ' '; }, '?');
    return text;
}

module_file::module_file(const std::string& path, const compile_options& options,
                         std::uint32_t repeat)
    : bytes(read_file(path)), compiled(compile(bytes, options)) {
    statistics& best = compiled.counts;
    for (std::uint32_t i = 1; i < repeat; ++i) {
        const statistics again = compile(bytes, options).counts;
        best.select_ns = std::min(best.select_ns, again.select_ns);
        best.compile_ns = std::min(best.compile_ns, again.compile_ns);
    }
}

} // namespace wasmjit
