#pragma once

#include <chrono>
#include <cstdint>

namespace wasmjit {

class stopwatch {
public:
    std::uint64_t elapsed_ns() const {
        return static_cast<std::uint64_t>((clock::now() - start_) / std::chrono::nanoseconds(1));
    }

private:
    using clock = std::chrono::steady_clock;

    clock::time_point start_ = clock::now();
};

} // namespace wasmjit
