#include "runtime/executor.hpp"
#include "runtime/mapping.hpp"
#include "runtime/traps.hpp"

#include <cstring>

namespace wasmjit {
namespace {

class native_executor final : public executor {
public:
    explicit native_executor(const executor_setup& setup)
        : setup_(setup), pages_(setup.context_bytes + setup.memory_bytes) {
        pages_.allow(0, setup.context_bytes, page_access::read_write);
        slot(field::instance) = reinterpret_cast<std::uintptr_t>(this);
        slot(field::memory_grow) = reinterpret_cast<std::uintptr_t>(&grow_memory);
        slot(field::memory_copy) = reinterpret_cast<std::uintptr_t>(&copy_memory);
        slot(field::memory_fill) = reinterpret_cast<std::uintptr_t>(&fill_memory);
        slot(field::call_import) = reinterpret_cast<std::uintptr_t>(&call_import);
    }

    std::uint8_t* base() const override { return pages_.data() + setup_.context_bytes; }

    void allow(std::size_t offset, std::size_t size) override {
        pages_.allow(setup_.context_bytes + offset, size, page_access::read_write);
    }

    std::uint64_t address_of(std::uint32_t symbol) const override {
        return reinterpret_cast<std::uintptr_t>(setup_.code.address_of(symbol));
    }

    void call(std::uint32_t function) override {
        const generated_call entered{
            reinterpret_cast<entry_stub>(address_of(setup_.code.entry_for(function))), base(),
            setup_.code.address_of(function), setup_.memory_bytes};
        on_guarded_stack([&] { run_generated(entered); });
    }

private:
    // What generated code calls: see `field`.

    static native_executor& owner_of(std::uint8_t* base) {
        return **reinterpret_cast<native_executor**>(base + offset_of(field::instance));
    }

    static void check_range(std::uint8_t* base, std::uint64_t start, std::uint64_t size) {
        if (start + size > owner_of(base).slot(field::memory_bytes))
            raise_trap(trap_kind::memory_access);
    }

    static std::int32_t grow_memory(std::uint8_t* base, std::uint32_t pages) {
        require_host_stack();
        return owner_of(base).setup_.grow_memory(pages);
    }

    static void copy_memory(std::uint8_t* base, std::uint32_t to, std::uint32_t from,
                            std::uint32_t size) {
        check_range(base, std::max(to, from), size);
        std::memmove(base + to, base + from, size);
    }

    static void fill_memory(std::uint8_t* base, std::uint32_t to, std::uint32_t byte,
                            std::uint32_t size) {
        check_range(base, to, size);
        std::memset(base + to, static_cast<std::uint8_t>(byte), size);
    }

    static void call_import(std::uint8_t* base, std::uint32_t function) {
        run_host_code([&] { owner_of(base).setup_.call_import(function); });
    }

    executor_setup setup_;
    mapping pages_;
};

} // namespace

std::unique_ptr<executor> make_native_executor(const executor_setup& setup) {
    return std::make_unique<native_executor>(setup);
}

} // namespace wasmjit
