// Text that is built up without a heap, at compile time or at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/support/bits.hpp>
#include <ctisel/support/containers.hpp>
#include <ctisel/support/text.hpp>
#include <string_view>

namespace ctisel::inline v1::detail {

/// What does not fit is dropped.
template <std::size_t Capacity>
class text_buffer {
public:
    constexpr std::size_t size() const { return letters_.size; }
    constexpr const char* data() const { return letters_.items; }
    constexpr std::string_view view() const { return {data(), size()}; }
    /// True if the end was cut off.
    constexpr bool overflowed() const { return letters_.overflowed; }

    constexpr text_buffer& operator<<(std::string_view part) {
        for (const char letter : part) letters_.push(letter);
        return *this;
    }
    constexpr text_buffer& operator<<(const text& part) { return *this << part.view(); }
    constexpr text_buffer& operator<<(std::int64_t number) {
        if (number < 0) letters_.push('-');
        return add_digits(magnitude(number), 10);
    }

    constexpr text_buffer& add_digits(std::uint64_t number, unsigned base) {
        if (number >= base) add_digits(number / base, base);
        letters_.push("0123456789abcdef"[number % base]);
        return *this;
    }

private:
    bounded_list<char, Capacity> letters_{};
};

/// Always two digits.
constexpr text_buffer<2> hex_byte(char byte) {
    const unsigned value = static_cast<unsigned char>(byte);
    return text_buffer<2>().add_digits(value / 16, 16).add_digits(value % 16, 16);
}

} // namespace ctisel::inline v1::detail
