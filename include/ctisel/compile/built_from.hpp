// Instantiates the passes of a `built_target` or a `built_compiler`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/compile/built_compiler.hpp>
#include <ctisel/compile/built_target.hpp>
#include <ctisel/compile/compile.hpp>
#include <ctisel/emit/encode.hpp>
#include <ctisel/emit/object_format_of.hpp>

namespace ctisel::inline v1 {
namespace detail {

template <class Target, class... CompileParts>
struct target_builder {
    template <class Ir>
    constexpr operator built_compiler<Ir>() const { // NOLINT(*-explicit-*)
        if constexpr (!compile_verdict<Target, Ir>::diagnose()) {
            return {driver_for<Target, Ir, CompileParts...>, &tables<Target>,
                    &convention_of<Target>, pointer_type_of<Target>, format_if_any<Target>()};
        } else {
            return {};
        }
    }

    /// The variable's own type says which parts to build.
    template <class Ir, class Code, class... Parts>
        requires(sizeof...(CompileParts) == 0)
    constexpr operator built_target<Ir, Code, Parts...>() const { // NOLINT(*-explicit-*)
        built_target<Ir, Code, Parts...> built;
        if constexpr (!select_verdict<Target, Ir, Code>::diagnose()) {
            built.tables_ = &tables<Target>;
            built.parameter_class_ = &parameter_class<Target>;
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
        allocators::for_each([&]<class Each>(Each) { add_allocator<Each, Code>(built); });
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
};

} // namespace detail

/// `constinit const ctisel::built_compiler<> x86 = built_from<x86_64::machine>;` The parts are
/// those of `compile`. It also initialises any `built_target`, whose own type lists its parts.
template <class Target, detail::target_part... Parts>
inline constexpr detail::target_builder<Target, Parts...> built_from{};

} // namespace ctisel::inline v1
