// The routines that a compiler may call in any program.
#include <cstddef>
#include <cstdint>

extern "C" {

void* memmove(void* to, const void* from, std::size_t size) {
    auto* const target = static_cast<volatile unsigned char*>(to);
    const auto* const source = static_cast<const unsigned char*>(from);
    for (std::size_t i = 0; i < size; ++i) {
        const std::size_t at = to < from ? i : size - 1 - i;
        target[at] = source[at];
    }
    return to;
}

void* memcpy(void* to, const void* from, std::size_t size) { return memmove(to, from, size); }

void* memset(void* to, int byte, std::size_t size) {
    while (size != 0)
        static_cast<volatile unsigned char*>(to)[--size] = static_cast<unsigned char>(byte);
    return to;
}

std::size_t strlen(const char* text) {
    std::size_t length = 0;
    while (static_cast<const volatile char*>(text)[length] != 0) ++length;
    return length;
}

int memcmp(const void* left, const void* right, std::size_t size) {
    const auto* const a = static_cast<const unsigned char*>(left);
    const auto* const b = static_cast<const unsigned char*>(right);
    for (std::size_t i = 0; i < size; ++i) {
        if (a[i] != b[i]) return a[i] - b[i];
    }
    return 0;
}
}
