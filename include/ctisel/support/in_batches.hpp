// Splits work over several constant evaluations.
#pragma once

#include <array>
#include <cstddef>
#include <utility>

namespace ctisel::inline v1::detail {

template <auto Run, std::size_t Count, std::size_t Size, std::size_t First>
inline constexpr auto batch_result = Run(First, First + Size < Count ? First + Size : Count);

/// Splits the positions below `Count` into batches, and points to `Run(first, end)` for each. Every
/// call is an evaluation of its own, so it has the compilers' whole step limit to itself.
template <auto Run, std::size_t Count, std::size_t Size>
inline constexpr auto in_batches = []<std::size_t... Batch>(std::index_sequence<Batch...>) {
    return std::array<const decltype(Run(0, 0))*, sizeof...(Batch)>{
        &batch_result<Run, Count, Size, Batch * Size>...};
}(std::make_index_sequence<(Count + Size - 1) / Size>());

} // namespace ctisel::inline v1::detail
