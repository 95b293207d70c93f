// Builds functions of the shape `i64 (i64, i64, i64, void*)`, and runs them on this processor.
#pragma once

#include "reference.hpp"
#include "toolchain.hpp"

#include <cstring>
#include <initializer_list>
#include <sys/mman.h>

namespace x86_test {

using value = graph::value;

class function_builder : public graph {
public:
    value apply(operation_id operation, type_id type, std::initializer_list<value> operands) {
        return add(operation, type, {operands.begin(), operands.size()});
    }
    value number(type_id type, std::uint64_t bits) {
        const auto wide = static_cast<std::int64_t>(bits);
        return leaf(operation_id::constant, type,
                    type == type_id::i32 ? static_cast<std::int32_t>(wide) : wide);
    }
    value pointer() const { return arguments_[3]; }
    value cell(std::uint64_t position) {
        return apply(operation_id::add, type_id::i64,
                     {pointer(), number(type_id::i64, 8 * position)});
    }

    /// The low bits of an argument, as a type.
    value parameter(std::size_t position, type_id type) {
        value bits = arguments_[position];
        if (mask_of(type) != UINT64_MAX)
            bits = apply(operation_id::trunc, integer_like(type), {bits});
        return is_float(type) ? apply(operation_id::bitcast, type, {bits}) : bits;
    }

    /// Returns the value's bits, zero-extended.
    void give(value result) {
        const type_id given = result_type(definition(result), result_number(result));
        if (is_float(given)) result = apply(operation_id::bitcast, integer_like(given), {result});
        if (mask_of(given) != UINT64_MAX)
            result = apply(operation_id::zext, type_id::i64, {result});
        apply(operation_id::ret, type_id::none, {result});
    }

private:
    static type_id integer_like(type_id type) {
        return type == type_id::f32 ? type_id::i32 : type == type_id::f64 ? type_id::i64 : type;
    }

    value arguments_[4] = {argument<ctisel::dsl::i64>(0), argument<ctisel::dsl::i64>(1),
                           argument<ctisel::dsl::i64>(2), argument<ctisel::dsl::i64>(3)};
};

/// Every symbol stands for the function itself.
class native_function {
public:
    native_function(const graph& ir, const ctisel::select_options& options)
        : list_(compile(ir, options)) {
        binary made = encode(list_);
        if (!made.outcome) throw std::runtime_error(std::string(describe(made.outcome.error)));
        for (const ctisel::relocation& reference : made.relocations)
            if (!ctisel::apply_relocation(reference, made.bytes, 0, 0))
                throw std::runtime_error("out of reach");
        size_ = made.bytes.size();
        start_ = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start_ == MAP_FAILED) throw std::runtime_error("no memory for code");
        std::memcpy(start_, made.bytes.data(), size_);
        if (mprotect(start_, size_, PROT_READ | PROT_EXEC) != 0)
            throw std::runtime_error("no executable memory");
    }
    native_function(const native_function&) = delete;
    native_function& operator=(const native_function&) = delete;
    ~native_function() { munmap(start_, size_); }

    // Clang's check of indirect calls reads the bytes before the function.
    __attribute__((no_sanitize("undefined"))) std::uint64_t
    operator()(std::uint64_t a, std::uint64_t b, std::uint64_t c, void* memory) const {
        using signature = std::uint64_t(std::uint64_t, std::uint64_t, std::uint64_t, void*);
        return reinterpret_cast<signature*>(start_)(a, b, c, memory);
    }

    std::string listing() const { return print(list_); }

private:
    code list_;
    void* start_ = nullptr;
    std::size_t size_ = 0;
};

/// Both objectives, each on the baseline and with all that this processor has.
inline std::vector<ctisel::select_options> all_settings() {
    std::vector<ctisel::select_options> settings;
    for (const ctisel::objective goal : {ctisel::objective::speed, ctisel::objective::size})
        for (const ctisel::feature_set features : {ctisel::feature_set{}, host_features()})
            settings.push_back({.goal = goal, .features = features});
    return settings;
}

} // namespace x86_test
