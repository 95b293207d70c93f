// The extensions, and a configuration of them. All else is a template on a configuration `X`.
#pragma once

#include <ctisel/dsl.hpp>
#include <ctisel/targets/shared/words.hpp>
#include <type_traits>

namespace ctisel::inline v1::riscv {

using namespace dsl;

struct M : feature<> {};
struct A : feature<> {};
struct F : feature<> {};
struct D : feature<implies<F>> {};
struct C : feature<> {};
struct Zba : feature<> {};
struct Zbb : feature<> {};

/// Calls a library for the float types that have no registers. Without it they are not legal.
struct soft_float : feature<> {};
/// Every callee lies within 1 MiB, so a call is one `jal`.
struct near_calls : feature<> {};

/// A feature that is chosen for each call of `select`.
template <class Feature>
struct optional {};

/// A configuration, such as `struct rv32imc : isa<32, M, C> {};`. The target has no instructions or
/// rules for a feature that is not listed.
template <unsigned Xlen, class... Features>
struct isa {
    using type = std::conditional_t<Xlen == 32, i32, i64>;
    static constexpr unsigned xlen = Xlen, bits = Xlen;

    template <class Feature>
    static constexpr bool lists = (std::is_same_v<Feature, Features> || ...);

    static_assert(Xlen == 32 || Xlen == 64, "ctisel[feature-conflict]: XLEN is 32 or 64");
    static_assert(lists<F> || !lists<D>, "ctisel[feature-conflict]: D needs F; list both");
    static_assert(!lists<optional<A>> && !lists<optional<F>> && !lists<optional<D>> &&
                      !lists<optional<C>> && !lists<optional<soft_float>>,
                  "ctisel[feature-conflict]: F, D, C and soft_float decide register classes and "
                  "encodings, and A decides between instructions and calls, so they cannot be "
                  "optional; declare two configurations");
};

template <class X, class Feature>
inline constexpr bool has = X::template lists<Feature>;
template <class X, class Feature>
inline constexpr bool may_have = has<X, Feature> || has<X, optional<Feature>>;

using shared::provided;

template <class X, class Feature, class... Members>
using with = provided<may_have<X, Feature>, Members...>;
template <class X, class Feature, class... Members>
using without = provided<!has<X, Feature>, Members...>;
template <class X, class... Members>
using on_rv32 = provided<X::xlen == 32, Members...>;
template <class X, class... Members>
using on_rv64 = provided<X::xlen == 64, Members...>;

template <class X, class... Feature>
using settled = group<group<provided<has<X, Feature>, enables<Feature>>,
                            provided<!may_have<X, Feature>, disables<Feature>>>...>;

template <class X>
using features = settled<X, M, F, D, C, Zba, Zbb, soft_float, near_calls>;

} // namespace ctisel::inline v1::riscv
