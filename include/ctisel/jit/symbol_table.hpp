// The JIT's symbols, by number. The number of one that is removed is given out again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <ctisel/compile/link_error.hpp>
#include <ctisel/jit/slab_heap.hpp>

namespace ctisel::inline v1::detail {

struct jit_symbol {
    enum class kind : std::uint8_t { unused, declared, function, data, host };

    kind state;
    std::uint32_t next_unused;
    const void* host_address;
    heap_cell* body;
    /// A function that is used before it is defined gets a stub, which is its address for good.
    heap_cell* stub;
};

class symbol_table {
public:
    symbol_table() = default;
    symbol_table(const symbol_table&) = delete;
    symbol_table& operator=(const symbol_table&) = delete;
    ~symbol_table() { std::free(symbols_); }

    /// It is `no_symbol` if there is no memory. Earlier pointers into the table become invalid.
    std::uint32_t add(jit_symbol::kind state, const void* address = nullptr) {
        std::uint32_t number = first_unused_;
        if (number != no_symbol) {
            first_unused_ = symbols_[number].next_unused;
        } else {
            if (size_ == capacity_ && !grow()) return no_symbol;
            number = size_++;
        }
        symbols_[number] = {state, no_symbol, address, nullptr, nullptr};
        return number;
    }

    /// Null if there is no such symbol.
    jit_symbol* find(std::uint32_t number) const {
        return number < size_ && symbols_[number].state != jit_symbol::kind::unused
                   ? &symbols_[number]
                   : nullptr;
    }

    void remove(std::uint32_t number) {
        symbols_[number].state = jit_symbol::kind::unused;
        symbols_[number].next_unused = first_unused_;
        first_unused_ = number;
    }

private:
    bool grow() {
        if (capacity_ == 1U << 30U) return false;
        const std::uint32_t wanted = capacity_ == 0 ? 256 : 2 * capacity_;
        void* const moved = std::realloc(symbols_, wanted * sizeof(jit_symbol));
        if (moved == nullptr) return false;
        symbols_ = static_cast<jit_symbol*>(moved);
        capacity_ = wanted;
        return true;
    }

    jit_symbol* symbols_ = nullptr;
    std::uint32_t size_ = 0;
    std::uint32_t capacity_ = 0;
    std::uint32_t first_unused_ = no_symbol;
};

} // namespace ctisel::inline v1::detail
