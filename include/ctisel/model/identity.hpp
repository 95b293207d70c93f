// The numbers by which an IR refers to operations and value types.
#pragma once

#include <cstddef>
#include <ctisel/model/lower.hpp>
#include <type_traits>

namespace ctisel::inline v1 {

template <template <class...> class Operation>
inline constexpr operation_id operation_id_of = detail::operation_model_of<Operation<>>.id;

template <class Type>
inline constexpr type_id type_id_of = detail::type_model_of<Type>.id;

namespace detail {

/// Where a result's type comes from: an operand if `like_operand` is found, or else `type`.
struct result_typing {
    std::size_t like_operand = not_found;
    type_id type = type_id::none;
};

struct result_typings {
    result_typing each[max_results];
    unsigned count = 0;
    bool is_complete = true;
};

constexpr result_typings type_results(const operation_model& operation, type_id stated) {
    result_typings results{{}, operation.result_count};
    for (std::size_t i = 0; i < operation.result_count; ++i) {
        result_typing& result = results.each[i];
        if (operation.signature[i]->kind == word::value_type)
            result.type = operation.signature[i]->type->id;
        if (stated != type_id::none && operation.same_as[i] == 0) result.type = stated;
        if (result.type != type_id::none) continue;
        for (std::size_t operand = operation.operand_count; operand-- > 0;)
            if (operation.same_as[operation.result_count + operand] == operation.same_as[i])
                result.like_operand = operand;
        results.is_complete &= result.like_operand != not_found;
    }
    if (operation.has(gives_any_results)) results.each[0].type = stated;
    return results;
}

template <template <class...> class Operation, class Stated>
constexpr result_typings typings_of() {
    if constexpr (std::is_void_v<Stated>) {
        constexpr result_typings results =
            type_results(operation_model_of<Operation<>>, type_id::none);
        static_assert(results.is_complete, "ctisel[type-ambiguous]: the operands do not settle the "
                                           "result's type; state it, as in make<op::load, i32>(p)");
        return results;
    } else {
        return type_results(operation_model_of<Operation<>>, type_id_of<Stated>);
    }
}

} // namespace detail
} // namespace ctisel::inline v1
