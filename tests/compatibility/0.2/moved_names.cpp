// The names that the targets of release 0.1 defined themselves, and that they now share.
#include <ctisel/targets/aarch64.hpp>
#include <ctisel/targets/riscv.hpp>
#include <ctisel/targets/x86_64.hpp>
#include <type_traits>

template <class... Declaration>
constexpr bool are_declared = (std::is_class_v<Declaration> && ...);

// clang-format off
namespace x86 {
using namespace ctisel::x86_64;
static_assert(std::is_same_v<type_of<integer_of<sd>>, i64> && std::is_same_v<truth, in<"p", BOOL>>);
static_assert(are_declared<truth_from_flags, flags_from_truth, test_falsehood, constant_truth, negate_truth,
    select_truth, load_truth, store_truth, combine_truths<AND>, truth_from_integer<w32>, zext_truth<w64>,
    as_truth<truth>, lowest_bit<truth>, compare_truths<op::eq, CC_E>, power_of_two<w32>, any_constant<w32>,
    widened<w64, truth>, modulo_width<w32, self>, result_of<ADD, truth, other_truth>>);
} // namespace x86

namespace arm {
using namespace ctisel::aarch64;
static_assert(std::is_same_v<type_of<integer_of<fp64>>, i64> && std::is_same_v<truth, in<"p", BOOL>>);
static_assert(are_declared<truth_from_flags, flags_from_truth, test_falsehood, constant_truth, negate_truth,
    select_truth, load_truth, store_truth, combine_truths<AND>, truth_from_integer<w32>, zext_truth<w64>,
    as_truth<truth>, lowest_bit<truth>, compare_truths<op::eq, EQ>, power_of_two<w32, 1>, any_constant<w32>,
    widened<w64, truth>, modulo_width<w32, self>, result_of<ADD, truth, other_truth>>);
} // namespace arm

namespace rv {
using namespace ctisel::riscv;
using X = rv64gc;
static_assert(std::is_same_v<type_of<X>, i64> && std::is_same_v<type_of<integer_of<float32<X>>>, i32>);
static_assert(kind<narrow<X>>::bits == 32 && capitals<"a">.chars[0] == 'A');
static_assert(are_declared<truth<X>, power_of_two<X>, tested<truth<X>, is_zero<X, truth<X>>>, integer_operations<X>,
    float_operations<X, f32>, operations_on<X, types<i32>>>);
} // namespace rv

static_assert(are_declared<ctisel::bundled::standard_coverage<ctisel::dsl::i64>,
    ctisel::bundled::byte_swaps<x86::ra<x86::w32>, x86::BSWAPr<x86::w32>>>);
// clang-format on

int main() {}
