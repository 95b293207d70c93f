// The names that docs/arm.md gives. The target's own tests build and run it.
#include <ctisel/targets/arm_processors.hpp>
#include <type_traits>

namespace arm = ctisel::arm;

template <class Configuration, class... Options>
constexpr bool has_just = std::is_base_of_v<arm::isa<Options...>, Configuration>;

static_assert(has_just<arm::armv6m>);
static_assert(has_just<arm::armv7m, arm::thumb2>);
static_assert(has_just<arm::armv7em, arm::thumb2, arm::dsp>);
static_assert(
    has_just<arm::armv7em_sp, arm::thumb2, arm::dsp, arm::single_precision, arm::hard_float>);
static_assert(has_just<arm::armv7em_dp, arm::thumb2, arm::dsp, arm::single_precision,
                       arm::double_precision, arm::hard_float>);

struct softfp : arm::isa<arm::thumb2, arm::dsp, arm::single_precision> {};

// Naming these does not build them.
static_assert(std::is_class_v<arm::machine<softfp>> && std::is_class_v<arm::aapcs<softfp>>);
static_assert(std::is_class_v<arm::modelled_machine<arm::armv7em_sp>>);
static_assert(std::is_class_v<arm::cortex_m4<arm::armv7em_sp>>);
static_assert(std::is_class_v<arm::aligned_accesses>);

int main() {}
