// A target as a small value: its tables, and a pointer to each pass.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/code/instruction_list.hpp>
#include <ctisel/compile/parts.hpp>
#include <ctisel/dsl/value_types.hpp>
#include <ctisel/emit/encoded.hpp>
#include <ctisel/emit/relocation.hpp>
#include <ctisel/regalloc/allocation.hpp>
#include <ctisel/select/cache/selection_cache.hpp>
#include <ctisel/select/selection.hpp>
#include <ctisel/support/arena.hpp>
#include <span>
#include <string_view>
#include <type_traits>

namespace ctisel::inline v1 {

namespace detail {

template <class Target, class... Parts>
struct target_builder;

} // namespace detail

/// Selects from an `Ir` into a `Code`, and allocates, encodes and prints that. It has only the
/// `Parts` that are listed. With none listed, it has the default of each pass but the printer.
template <class Ir, class Code, detail::target_part... Parts>
class built_target {
    template <class Part>
    static constexpr bool has =
        sizeof...(Parts) == 0
            ? detail::is_one_of<Part, matcher::compact, allocator::automatic, encoder::compact>
            : detail::is_one_of<Part, Parts...>;
    /// `automatic` comes last.
    template <class Allocator>
    static constexpr std::size_t number_of = detail::allocators::position_of<Allocator>();

    /// The last that it has.
    static constexpr std::size_t usual_allocator() {
        std::size_t number = number_of<allocator::automatic>;
        if (!has<allocator::automatic>)
            detail::allocators::for_each([&]<class Each>(Each) {
                if (has<Each>) number = number_of<Each>;
            });
        return number;
    }

public:
    constexpr const machine_tables& tables() const { return *tables_; }

    /// What `function_info::parameters` needs for an argument of a type, or `absent`.
    std::uint8_t parameter_class(type_id type) const { return parameter_class_(type); }

    /// An arena of this size is enough for `select`, with or without a cache.
    constexpr std::size_t scratch_bytes(const Ir& ir) const {
        return (ir.size() + 1) * cell_bytes_;
    }

    selection select(const Ir& ir, Code& code, arena scratch,
                     const select_options& options = {}) const
        requires has<matcher::compact>
    {
        return select_(ir, code, scratch, options);
    }

    selection select(const Ir& ir, Code& code, arena scratch, selection_cache& cache,
                     const select_options& options = {}) const
        requires has<matcher::fast>
    {
        return select_cached_(ir, code, scratch, cache, options);
    }

    allocation allocate(const Code& code, const function_info& function, Code& out,
                        arena memory) const
        requires(has<allocator::automatic> || (detail::allocator_part<Parts> || ...))
    {
        return allocators_[usual_allocator()](code, function, out, memory);
    }
    template <detail::allocator_part Allocator>
        requires has<Allocator>
    allocation allocate(const Code& code, const function_info& function, Code& out,
                        arena memory) const {
        return allocators_[number_of<Allocator>](code, function, out, memory);
    }

    encoded encode(const Code& code, std::span<std::byte> bytes, std::span<relocation> relocations,
                   arena memory, std::span<std::uint32_t> block_offsets = {}) const
        requires(has<encoder::compact> || has<encoder::fast>)
    {
        return encode_(code, bytes, relocations, memory, block_offsets);
    }

    template <std::invocable<std::string_view> Write>
        requires has<with_printer>
    bool print(const Code& code, Write&& write) const {
        auto pass_on = [&write](std::string_view piece) { write(piece); };
        return print_(code, &pass_on, [](void* to, std::string_view piece) {
            (*static_cast<decltype(pass_on)*>(to))(piece);
        });
    }

private:
    template <class Target, class... CompileParts>
    friend struct detail::target_builder;

    using allocate_function = allocation(const Code&, const function_info&, Code&, arena);

    built_target() = default;

    const machine_tables* tables_ = nullptr;
    std::size_t cell_bytes_ = 0;
    std::uint8_t (*parameter_class_)(type_id) = nullptr;
    selection (*select_)(const Ir&, Code&, arena, const select_options&) = nullptr;
    selection (*select_cached_)(const Ir&, Code&, arena, selection_cache&,
                                const select_options&) = nullptr;
    allocate_function* allocators_[detail::allocators::size + 1]{};
    encoded (*encode_)(const Code&, std::span<std::byte>, std::span<relocation>, arena,
                       std::span<std::uint32_t>) = nullptr;
    bool (*print_)(const Code&, void*, void (*)(void*, std::string_view)) = nullptr;
};

} // namespace ctisel::inline v1
