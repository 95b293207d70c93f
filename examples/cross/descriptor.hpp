#pragma once

#include <cerrno>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace cross {

/// Passes on the result of a system call. Throws `std::system_error` if it failed.
auto succeeded(auto result, const char* purpose) {
    const int cause = errno;
    if (result >= 0) return result;
    throw std::system_error(cause, std::generic_category(), std::string("cannot ") + purpose);
}

/// An open file, owned.
class descriptor {
public:
    explicit descriptor(int number = -1) : number_(number) {}
    descriptor(descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    descriptor& operator=(descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~descriptor() {
        if (number_ >= 0) close(number_);
    }

    operator int() const { return number_; }

private:
    int number_;
};

} // namespace cross
