// Runs one allocator or the other.
#pragma once

#include <ctisel/regalloc/quick/passes.hpp>
#include <ctisel/regalloc/thorough/passes.hpp>
#include <type_traits>

namespace ctisel::inline v1::detail::regalloc {

template <class Allocator>
concept is_allocator =
    std::is_same_v<Allocator, allocator::thorough> || std::is_same_v<Allocator, allocator::quick>;

template <class Allocator, class Machine, class Code, class Sink>
allocation allocate_for(const Machine& machine, const Code& code, const function_info& info,
                        Sink& out, arena& memory) {
    if (memory.exhausted()) return {allocation_error::out_of_memory};
    if (!Machine::may_overflow && info.callees != nullptr && !info.callees->overflows.empty())
        return {allocation_error::missing_recipe};
    allocation result;
    if constexpr (std::is_same_v<Allocator, allocator::quick>) {
        result = quick::allocate(machine, code, info, out, memory);
    } else {
        result = thorough::allocate(machine, code, info, out, memory);
    }
    if constexpr (requires { out.overflowed(); }) {
        if (result && out.overflowed()) result.error = allocation_error::sink_overflow;
    }
    return result;
}

} // namespace ctisel::inline v1::detail::regalloc
