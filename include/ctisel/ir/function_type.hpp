// What a function takes, gives and keeps in its frame.
#pragma once

#include <array>
#include <cstdint>
#include <ctisel/model/identity.hpp>
#include <span>

namespace ctisel::inline v1 {

/// It refers to lists that its maker keeps.
struct function_type {
    std::span<const type_id> parameters{};
    std::span<const type_id> results{};
};

namespace detail {

template <class... Types>
inline constexpr std::array<type_id, sizeof...(Types)> type_ids_of{type_id_of<Types>...};

template <class Result>
inline constexpr std::span<const type_id> result_ids_of = type_ids_of<Result>;
template <>
inline constexpr std::span<const type_id> result_ids_of<void>{};
template <class... Types>
inline constexpr std::span<const type_id> result_ids_of<dsl::results<Types...>> =
    type_ids_of<Types...>;

template <class Result, class... Parameters>
constexpr function_type function_type_of(Result (* /*function*/)(Parameters...)) {
    return {type_ids_of<Parameters...>, result_ids_of<Result>};
}

} // namespace detail

/// `signature<i32(i64, f64)>`, `signature<void()>` or `signature<results<i32, i32>(i32)>`
template <class Function>
inline constexpr function_type signature =
    detail::function_type_of(static_cast<Function*>(nullptr));

} // namespace ctisel::inline v1
