// Register allocation for a declared target.
#pragma once

#include <ctisel/check/convention_of.hpp>
#include <ctisel/check/instruction_info.hpp>
#include <ctisel/check/verify.hpp>
#include <ctisel/regalloc/allocator.hpp>
#include <ctisel/regalloc/describe.hpp>

namespace ctisel::inline v1 {

namespace detail::regalloc {
template <class Target>
inline constexpr constexpr_machine<tables<Target>, convention_of<Target>> machine_of{};
} // namespace detail::regalloc

/// Allocates with the target's tables and convention: see the overload that takes them as values.
/// This one is faster and smaller, since the compiler knows the machine.
template <class Target, class Allocator = allocator::automatic, class Code, class Sink>
    requires detail::allocator_part<Allocator> && block_sink<Sink> && variadic_sink<Sink>
allocation allocate(const Code& code, const function_info& function, Sink& out, arena memory) {
    if constexpr (!detail::verdict<Target, detail::essential_stages>::diagnose()) {
        return detail::regalloc::allocate_for<Allocator>(detail::regalloc::machine_of<Target>, code,
                                                         function, out, memory);
    } else {
        return {};
    }
}

} // namespace ctisel::inline v1
