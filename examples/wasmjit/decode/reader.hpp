// Reads the binary format's primitives, checking every bound.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace wasmjit {

using byte_span = std::span<const std::uint8_t>;

/// A module is malformed, invalid, unsupported or beyond a limit. `what()` ends with the offset.
class module_error : public std::runtime_error {
public:
    module_error(std::string_view cause, std::size_t offset);
};

[[noreturn, gnu::noinline]] void refuse(std::string_view cause, std::size_t offset);
/// For what a later version of WebAssembly allows, and wasmjit lacks.
[[noreturn, gnu::noinline]] void refuse_feature(std::string_view feature, std::size_t offset);
[[noreturn, gnu::noinline]] void refuse_excess(std::string_view what, std::uint64_t limit,
                                               std::size_t offset);

/// A cursor over a part of a module. Offsets count from the start of the module.
class reader {
public:
    reader() = default;
    explicit reader(byte_span module)
        : origin_(module.data()), next_(origin_), end_(origin_ + module.size()) {}

    const std::uint8_t* position() const { return next_; }
    std::uint32_t offset_of(const std::uint8_t* at) const {
        return static_cast<std::uint32_t>(at - origin_);
    }
    std::uint32_t offset() const { return offset_of(next_); }
    std::size_t remaining() const { return static_cast<std::size_t>(end_ - next_); }
    bool at_end() const { return next_ == end_; }

    [[gnu::always_inline]] std::uint8_t byte() {
        if (at_end()) refuse("unexpected end", offset());
        return *next_++;
    }
    /// Passes the next byte if it is that one.
    bool skip(std::uint8_t expected) {
        if (at_end() || *next_ != expected) return false;
        ++next_;
        return true;
    }
    [[gnu::always_inline]] std::uint32_t unsigned_leb() {
        if (!at_end() && *next_ < 0x80) return *next_++;
        return static_cast<std::uint32_t>(leb(32, false));
    }
    [[gnu::always_inline]] std::int64_t signed_leb(unsigned bits) {
        if (!at_end() && *next_ < 0x80) return (*next_++ ^ 0x40) - 0x40;
        return static_cast<std::int64_t>(leb(bits, true));
    }
    std::uint64_t little_endian(std::size_t size);
    byte_span bytes(std::size_t size);
    /// Checked to be UTF-8.
    std::string_view name();

    /// The length of a vector, whose elements take at least a byte each.
    std::uint32_t count(std::string_view what, std::uint32_t limit);
    /// An index below `bound`.
    [[gnu::always_inline]] std::uint32_t index(std::string_view what, std::size_t bound) {
        const std::uint8_t* const start = next_;
        const std::uint32_t value = unsigned_leb();
        if (value >= bound) refuse_unknown(what, value, offset_of(start));
        return value;
    }
    /// Splits off a part that starts with its size.
    reader sized_part();

private:
    /// Only a copy is passed on, so that the caller's reader can stay in registers.
    [[gnu::always_inline]] std::uint64_t leb(unsigned bits, bool is_signed) {
        if (remaining() >= 2 && next_[1] < 0x80) {
            const std::uint64_t sign = is_signed ? 0x2000 : 0;
            const std::uint64_t number = (next_[0] & 0x7fU) | std::uint64_t{next_[1]} << 7U;
            next_ += 2;
            return (number ^ sign) - sign;
        }
        reader copy = *this;
        const std::uint64_t number = copy.long_leb(bits, is_signed);
        next_ = copy.next_;
        return number;
    }
    [[gnu::noinline]] std::uint64_t long_leb(unsigned bits, bool is_signed);
    [[noreturn, gnu::noinline]] static void refuse_unknown(std::string_view what,
                                                           std::uint32_t index, std::size_t offset);

    const std::uint8_t* origin_ = nullptr;
    const std::uint8_t* next_ = nullptr;
    const std::uint8_t* end_ = nullptr;
};

} // namespace wasmjit
