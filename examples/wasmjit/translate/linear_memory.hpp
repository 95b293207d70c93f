// Loads and stores, with the target's kind of bounds check.
#pragma once

#include "decode/opcodes.hpp"
#include "translate/ir_builder.hpp"

namespace wasmjit {

class linear_memory {
public:
    linear_memory(ir_builder& ir, const wasm_module& module)
        : ir_(ir),
          least_bytes_(std::uint64_t{page_bytes} * module.memory.value_or(size_range{}).minimum),
          has_linear_addresses_(ir.target().selects_linear_address &&
                                ir.target().checks == bounds_checks::guard_pages) {}

    void begin_function();

    value load(const operator_info& info, value index, std::uint32_t offset);
    void store(const operator_info& info, value index, std::uint32_t offset, value stored);
    value size_in_pages();
    /// If the sum becomes an index, a constant in it can join the access's offset.
    void note_sum(value sum, value left, value right);

private:
    /// What an access touches. A constant index counts as part of the offset.
    struct place {
        std::uint64_t offset = 0;
        value index{}; ///< The first node is no value, so it stands for none.
        std::uint32_t stretch = ir_builder::no_stretch;
        std::uint32_t log2_bytes = 0;

        bool has_index() const { return index != value{}; }
        friend bool operator==(const place&, const place&) = default;
    };
    struct recent_load {
        place from;
        value address{};
    };

    /// What a stretch of code has already worked out for an index.
    struct known_index {
        value index{};
        value wide{};
        value address{};               ///< With the base added; the base alone until it is needed.
        std::uint64_t checked_end = 0; ///< So many bytes from the index on are in bounds.
        std::uint32_t stretch = ir_builder::no_stretch;
        std::uint32_t calls_before = 0; ///< Before the address was made.
    };

    struct known_sum {
        value sum{};
        value variable{};
        std::int64_t constant = 0;
    };

    struct known_offset {
        std::uint32_t offset = 0;
        std::uint32_t function = 0;
        value constant{};
    };

    known_index& recall(value index);
    [[gnu::always_inline]] inline value offset_constant(std::uint32_t offset);
    [[gnu::always_inline]] inline place place_of(const operator_info& info, value index,
                                                 std::uint32_t offset);
    [[gnu::always_inline]] inline value checked_address(const place& at);
    [[gnu::always_inline]] inline value linear_address(const place& at);
    [[gnu::noinline]] value other_address(const place& at);
    void check_bounds(const place& at);

    ir_builder& ir_;
    std::uint64_t least_bytes_; ///< Memory never shrinks.
    bool has_linear_addresses_; ///< With nothing to check before them.
    std::uint32_t function_count_ = 0;
    std::array<recent_load, 2> recent_{}; ///< The loads take these in turn.
    std::size_t latest_load_ = 0;
    std::array<known_index, 16> indices_{};   ///< A cache, by the index's node.
    std::array<known_sum, 16> sums_{};        ///< Another, by the sum's node.
    std::array<known_offset, 128> offsets_{}; ///< A cache of constants.
};

} // namespace wasmjit
