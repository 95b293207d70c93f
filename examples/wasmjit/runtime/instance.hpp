// A compiled module with a memory, a table and globals of its own.
#pragma once

#include "runtime/executor.hpp"

namespace wasmjit {

/// A value's bits. Those of an i32 or f32 are zero-extended.
struct typed_value {
    type_id type{};
    std::uint64_t bits = 0;

    friend bool operator==(const typed_value&, const typed_value&) = default;
};
using value_list = std::vector<typed_value>;

class instance;

struct host_function {
    std::string module_name;
    std::string name;
    signature type;
    /// May call back into the instance. What it throws comes out of `invoke`.
    std::function<value_list(instance&, const value_list&)> run;
};

/// An import is missing, or has the wrong type.
class link_error : public module_error {
    using module_error::module_error;
};

class instance {
public:
    /// Runs the start function. `code` must outlive the instance. Throws `link_error` or `trap`,
    /// and `std::system_error` if the code needs an emulator that is missing.
    instance(const compiled_module& code, std::span<const host_function> host);
    instance(const instance&) = delete;
    instance& operator=(const instance&) = delete;

    // These throw `std::invalid_argument` for an unknown export or the wrong arguments.
    /// Throws `trap`, after which the instance can still be used.
    value_list invoke(std::string_view function, const value_list& arguments);
    typed_value global(std::string_view name) const;

    std::span<std::uint8_t> memory() const {
        return {base_, static_cast<std::size_t>(slot(offset_of(field::memory_bytes)))};
    }

private:
    void link(std::span<const host_function> host);
    void lay_out_context();
    void apply_segments();
    bool add_pages(std::uint32_t pages);
    value_list call(std::uint32_t function, const value_list& arguments);

    std::uint64_t& slot(std::int64_t offset) const {
        return *reinterpret_cast<std::uint64_t*>(base_ + offset);
    }
    typed_value read_slot(std::int64_t offset, type_id type) const;
    value_list read_exchange(type_span types) const;
    void write_exchange(const value_list& values, type_span types, std::string_view what);

    // What generated code asks for.
    std::int32_t grow_memory(std::uint32_t pages);
    void call_import(std::uint32_t function);

    const compiled_module& code_;
    const wasm_module& module_;
    context_layout layout_;
    std::vector<host_function> imports_;
    std::unique_ptr<executor> executor_;
    std::uint8_t* base_ = nullptr;
    std::uint32_t most_pages_ = 0;
};

} // namespace wasmjit
