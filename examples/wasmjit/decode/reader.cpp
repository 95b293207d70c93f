#include "decode/reader.hpp"

#include <bit>

namespace wasmjit {
namespace {

bool is_utf8(byte_span text) {
    constexpr std::uint32_t smallest_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    while (!text.empty()) {
        const auto length = static_cast<std::size_t>(std::countl_one(text[0]));
        if (length == 0) {
            text = text.subspan(1);
            continue;
        }
        if (length == 1 || length > 4 || length > text.size()) return false;
        std::uint32_t point = text[0] & (0x7fU >> length);
        for (const std::uint8_t next : text.subspan(1, length - 1)) {
            if ((next & 0xc0) != 0x80) return false;
            point = point << 6 | (next & 0x3fU);
        }
        const bool is_surrogate = point >= 0xd800 && point < 0xe000;
        if (point < smallest_of_length[length] || point > 0x10ffff || is_surrogate) return false;
        text = text.subspan(length);
    }
    return true;
}

} // namespace

module_error::module_error(std::string_view cause, std::size_t offset)
    : runtime_error(std::string(cause) + " at offset " + std::to_string(offset)) {}

void refuse(std::string_view cause, std::size_t offset) { throw module_error(cause, offset); }

void refuse_feature(std::string_view feature, std::size_t offset) {
    refuse("unsupported feature: " + std::string(feature), offset);
}

void refuse_excess(std::string_view what, std::uint64_t limit, std::size_t offset) {
    refuse("too many " + std::string(what) + " (the limit is " + std::to_string(limit) + ")",
           offset);
}

void reader::refuse_unknown(std::string_view what, std::uint32_t index, std::size_t offset) {
    refuse("unknown " + std::string(what) + " " + std::to_string(index), offset);
}

std::uint64_t reader::long_leb(unsigned bits, bool is_signed) {
    const std::uint32_t start = offset();
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < bits; shift += 7) {
        const std::uint8_t next = byte();
        number |= std::uint64_t{next & 0x7fU} << shift;
        if (next >= 0x80) continue;

        const bool is_negative = is_signed && (next & 0x40) != 0;
        if (shift + 7 > bits) {
            // What does not fit must be zeros or, with the sign bit, copies of the sign.
            const unsigned free_bits = bits - shift - (is_signed ? 1 : 0);
            if (next >> free_bits != (is_negative ? 0x7f >> free_bits : 0))
                refuse("integer too large", start);
        }
        if (is_negative && shift + 7 < 64) number |= ~std::uint64_t{0} << (shift + 7);
        return number;
    }
    refuse("integer representation too long", start);
}

std::uint64_t reader::little_endian(std::size_t size) {
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < size; ++i) number |= std::uint64_t{byte()} << (8 * i);
    return number;
}

byte_span reader::bytes(std::size_t size) {
    if (size > remaining())
        refuse("unexpected end: " + std::to_string(size) + " bytes expected, " +
                   std::to_string(remaining()) + " left",
               offset());
    const byte_span taken(next_, size);
    next_ += size;
    return taken;
}

std::string_view reader::name() {
    const std::uint32_t start = offset();
    const byte_span text = bytes(unsigned_leb());
    if (!is_utf8(text)) refuse("malformed UTF-8 encoding", start);
    return {reinterpret_cast<const char*>(text.data()), text.size()};
}

std::uint32_t reader::count(std::string_view what, std::uint32_t limit) {
    const std::uint32_t start = offset();
    const std::uint32_t number = unsigned_leb();
    if (number > limit) refuse_excess(what, limit, start);
    if (number > remaining())
        refuse("unexpected end: no room for " + std::to_string(number) + " " + std::string(what),
               start);
    return number;
}

reader reader::sized_part() {
    const byte_span contents = bytes(unsigned_leb());
    reader part = *this;
    part.next_ = contents.data();
    part.end_ = next_;
    return part;
}

} // namespace wasmjit
