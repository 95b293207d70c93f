// For `tools/prove compile-time`. No rule here has the same formula on both sides, so the compiler
// has to try inputs on every one.
#include "../toy_targets.hpp"
#include <ctisel/semantics/verify_semantics.hpp>
#include <utility>

namespace wide {

template <int N, class C = imm<"c", range<2 * N, 2 * N + 1>>>
struct fold
    : rule<op::sub<op::add<a<i64>, b<i64>>, C>, emit<ADDI, emit<ADD, a<i64>, b<i64>>, op::neg<C>>> {
};

template <int... N>
group<fold<N>...> folds(std::integer_sequence<int, N...>);

struct large : target<ADD, ADDI, decltype(folds(std::make_integer_sequence<int, 1000>()))> {};

} // namespace wide

static_assert(!ctisel::detail::semantics::structure_verdict<wide::large>::diagnose());
#ifdef CHECK
static_assert(ctisel::verify_semantics<wide::large>());
#endif
