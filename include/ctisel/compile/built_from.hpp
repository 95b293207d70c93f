// Instantiates the passes of a `built_target`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/compile/built_target.hpp>
#include <ctisel/emit/encode.hpp>
#include <ctisel/emit/printer.hpp>
#include <ctisel/regalloc/allocate.hpp>
#include <ctisel/select/select.hpp>

namespace ctisel::inline v1 {
namespace detail {

template <class Target>
struct target_builder {
    /// The variable's own type says which parts to build.
    template <class Ir, class Code, class... Parts>
    constexpr operator built_target<Ir, Code, Parts...>() const { // NOLINT(*-explicit-*)
        built_target<Ir, Code, Parts...> built;
        if constexpr (!select_verdict<Target, Ir, Code>::diagnose()) {
            built.tables_ = &tables<Target>;
            built.parameter_class_ = &parameter_class;
            add_selectors<Ir, Code>(built);
            add_back_end<Code>(built);
        }
        return built;
    }

private:
    template <class Ir, class Code, class Built>
    static constexpr void add_selectors(Built& built) {
        if constexpr (Built::template has<matcher::compact>) {
            using cell = scratch_cell<Target, Ir>;
            built.cell_bytes_ = sizeof(cell);
            built.select_ = [](const Ir& ir, Code& code, arena scratch, const select_options& how) {
                return select<Target>(ir, code, scratch.rest<cell>(), how);
            };
        }
        if constexpr (Built::template has<matcher::fast>) {
            using cell = cached_scratch_cell<Target, Ir>;
            built.cell_bytes_ = sizeof(cell);
            built.select_cached_ = [](const Ir& ir, Code& code, arena scratch,
                                      selection_cache& cache, const select_options& how) {
                return select<Target>(ir, code, scratch.rest<cell>(), cache, how);
            };
        }
    }

    template <class Allocator, class Code, class Built>
    static constexpr void add_allocator([[maybe_unused]] Built& built) {
        if constexpr (Built::template has<Allocator>)
            built.allocators_[Built::template number_of<Allocator>] =
                &allocate<Target, Allocator, Code, Code>;
    }

    template <class Code, class Built>
    static constexpr void add_back_end(Built& built) {
        add_allocator<allocator::automatic, Code>(built);
        add_allocator<allocator::thorough, Code>(built);
        add_allocator<allocator::quick, Code>(built);
        if constexpr (Built::template has<encoder::fast>) {
            built.encode_ = &encode<Target, encoder::fast, Code>;
        } else if constexpr (Built::template has<encoder::compact>) {
            built.encode_ = &encode<Target, encoder::compact, Code>;
        }
        if constexpr (Built::template has<with_printer>) {
            built.print_ = [](const Code& code, void* to, void (*write)(void*, std::string_view)) {
                return print<Target>(code, [=](std::string_view piece) { write(to, piece); });
            };
        }
    }

    static std::uint8_t parameter_class(type_id type) {
        using known = matcher_tables<Target>;
        const std::uint16_t number = known::number_of(type);
        if (number == unknown_number || known::types[number].for_arrivals == absent) return absent;
        const goal& held_in = known::goals[known::types[number].for_arrivals];
        return held_in.kind == goal_kind::register_pair ? as_pair | held_in.register_class
                                                        : held_in.register_class;
    }
};

} // namespace detail

/// Initialises any `built_target`: `constinit const my_target x86 = built_from<x86_64::machine>;`
template <class Target>
inline constexpr detail::target_builder<Target> built_from{};

} // namespace ctisel::inline v1
