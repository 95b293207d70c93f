// Finds what is wrong with a call of `select`, down to the member that an adaptor lacks.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/check/verify.hpp>
#include <ctisel/code/sink.hpp>
#include <ctisel/ir/adaptor.hpp>
#include <ctisel/select/selection.hpp>
#include <type_traits>

namespace ctisel::inline v1 {

/// As an option of `select`: another translation unit has `static_assert(verify<Target>())`, so
/// this one runs only the checks that the matcher depends on.
struct verified_elsewhere {};

namespace detail {

template <class Result, class Wanted>
concept gives = std::convertible_to<Result, Wanted>;

/// Mirrors `ir_adaptor`, and notices half of an `ordered_ir`, which would silently fold nothing.
template <class Ir, class Node>
constexpr text missing_function() {
    using std::size_t;
    // clang-format off
    if (!requires(const Ir& ir) { { ir.size() } -> gives<size_t>; })
        return text_of<"size() const, giving size_t">;
    if (!requires(const Ir& ir, Node n) { { ir.index(n) } -> gives<size_t>; })
        return text_of<"index(node) const, giving size_t">;
    if (!requires(const Ir& ir) { ir.roots(); })
        return text_of<"roots() const, giving a range of nodes">;
    if (!requires(const Ir& ir, Node n) { { ir.operation(n) } -> std::same_as<operation_id>; })
        return text_of<"operation(node) const, giving operation_id">;
    if (!requires(const Ir& ir, Node n) { { ir.type(n) } -> std::same_as<type_id>; })
        return text_of<"type(node) const, giving type_id">;
    if (!requires(const Ir& ir, Node n) { { ir.operand_count(n) } -> gives<size_t>; })
        return text_of<"operand_count(node) const, giving size_t">;
    if (!requires(const Ir& ir, Node n, size_t i) { ir.operand(n, i); })
        return text_of<"operand(node, position) const">;
    if (!requires(const Ir& ir, Node n) { { ir.constant(n) } -> gives<std::int64_t>; })
        return text_of<"constant(node) const, giving int64_t">;
    if (!ordered_ir<Ir> && requires(const Ir& ir, size_t i) { ir.node_at(i); })
        return text_of<"node_count() const, giving size_t, or a node_at that gives a node">;
    // clang-format on
    return ir_adaptor<Ir> ? text{} : text_of<"a member of ctisel::ir_adaptor">;
}

template <class Ir>
constexpr text missing_member() {
    if constexpr (requires { typename Ir::node; }) {
        return missing_function<Ir, typename Ir::node>();
    } else {
        return text_of<"a member type named node">;
    }
}

template <class Option>
inline constexpr bool is_select_option =
    is_one_of<Option, matcher::compact, matcher::fast, verified_elsewhere>;

template <class Ir, class Sink, class... Options>
inline constexpr finding call_finding = []() -> finding {
    if (const text member = missing_member<Ir>(); !member.empty())
        return {tag::invalid_adaptor, spelling_of<Ir>, {}, {member}};
    if (!sink<Sink>)
        return {tag::invalid_sink, spelling_of<Sink>, {}, {text_of<"emit(opcode, operands)">}};
    for (const text& wrong :
         {text{}, (is_select_option<Options> ? text{} : spelling_of<Options>)...})
        if (!wrong.empty()) return {tag::invalid_option, wrong, {}, {}};
    return {};
}();

constexpr bool is_already_verified(const term& target) {
    return find_attribute(target, word::already_verified).kind == word::already_verified;
}

template <class Target, class... Options>
inline constexpr stage stages_of_select =
    is_one_of<verified_elsewhere, Options...> || is_already_verified(term_of<Target>)
        ? essential_stages
        : last_stage;

template <class Target, class Ir, class Sink, class... Options>
using select_verdict = std::conditional_t<call_finding<Ir, Sink, Options...>.tag != tag::none,
                                          verdict_on<call_finding<Ir, Sink, Options...>>,
                                          verdict<Target, stages_of_select<Target, Options...>>>;

} // namespace detail
} // namespace ctisel::inline v1
