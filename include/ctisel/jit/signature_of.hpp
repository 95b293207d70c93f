// The IR's types for a C++ function type.
#pragma once

#include <cstddef>
#include <ctisel/ir/function_type.hpp>
#include <span>
#include <type_traits>

namespace ctisel::inline v1::detail {

/// It is `unknown` for a type that does not travel as one value of the IR.
template <class Type>
constexpr type_id passed_as() {
    using plain = std::remove_cv_t<Type>;
    if constexpr (std::is_void_v<plain>) {
        return type_id::none;
    } else if constexpr (std::is_same_v<plain, bool>) {
        return type_id::i1;
    } else if constexpr (std::is_same_v<plain, float> || std::is_same_v<plain, double>) {
        return sizeof(plain) == 4 ? type_id::f32 : type_id::f64;
    } else if constexpr (std::is_pointer_v<plain> || std::is_reference_v<plain>) {
        return sizeof(void*) == 4 ? type_id::i32 : type_id::i64;
    } else if constexpr (std::is_enum_v<plain>) {
        return passed_as<std::underlying_type_t<plain>>();
    } else if constexpr (std::is_integral_v<plain>) {
        // The ABIs differ on who extends a narrower integer.
        return sizeof(plain) == 4   ? type_id::i32
               : sizeof(plain) == 8 ? type_id::i64
                                    : type_id::unknown;
    } else {
        return type_id::unknown;
    }
}

template <class Signature>
struct signature_of {
    static constexpr bool is_known = false;
};

template <class Result, class... Parameters, bool IsNoexcept>
struct signature_of<Result(Parameters...) noexcept(IsNoexcept)> {
    static constexpr type_id types[] = {passed_as<Parameters>()..., passed_as<Result>()};
    static constexpr bool is_known = ((passed_as<Result>() != type_id::unknown) && ... &&
                                      (passed_as<Parameters>() != type_id::unknown));
    static constexpr function_type type{
        {types, sizeof...(Parameters)},
        {types + sizeof...(Parameters), std::is_void_v<Result> ? 0U : 1U}};
};

/// It takes and returns only `bool`, integers of 32 or 64 bits, `float`, `double`, pointers and
/// references.
template <class Signature>
concept scalar_signature = signature_of<Signature>::is_known;

[[gnu::always_inline]] constexpr bool are_equal(std::span<const type_id> a,
                                                std::span<const type_id> b) {
    if (a.size() != b.size()) return false;
    for (std::size_t i = 0; i < a.size(); ++i)
        if (a[i] != b[i]) return false;
    return true;
}

} // namespace ctisel::inline v1::detail
