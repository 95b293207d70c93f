#include "toolchain.hpp"

#include "targets/common/describe.hpp"
#include <ctisel/targets/x86_64.hpp>
#include <stdexcept>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace x86_test {
namespace {

namespace x86 = ctisel::x86_64;
using x86::machine;

template <class Outcome>
void require(const Outcome& outcome) {
    if (!outcome) throw std::runtime_error(std::string(describe(outcome.error)));
}

} // namespace

ctisel::feature_set all_features() {
    return ctisel::features_of<machine, x86::SSE41, x86::POPCNT, x86::LZCNT, x86::BMI1, x86::BMI2>;
}

ctisel::feature_set host_features() {
    ctisel::feature_set found;
#ifdef __x86_64__
    const auto add = [&](ctisel::feature_set feature, unsigned leaf, bool is_in_ebx, unsigned bit) {
        unsigned words[4]{};
        __get_cpuid_count(leaf, 0, &words[0], &words[1], &words[2], &words[3]);
        if (((words[is_in_ebx ? 1 : 2] >> bit) & 1U) != 0) found.bits |= feature.bits;
    };
    add(ctisel::features_of<machine, x86::SSE41>, 1, false, 19);
    add(ctisel::features_of<machine, x86::POPCNT>, 1, false, 23);
    add(ctisel::features_of<machine, x86::LZCNT>, 0x80000001, false, 5);
    add(ctisel::features_of<machine, x86::BMI1>, 7, true, 3);
    add(ctisel::features_of<machine, x86::BMI2>, 7, true, 8);
#endif
    return found;
}

code select(const graph& ir, const ctisel::select_options& options) {
    const harness::selected_code selected = harness::select_with<machine>(ir, options);
    require(selected.outcome);
    return static_cast<const code&>(selected);
}

code compile(const graph& ir, const ctisel::select_options& options) {
    const harness::selected_code selected = harness::select_with<machine>(ir, options);
    require(selected.outcome);
    const std::uint32_t registers = selected.outcome.register_count;
    const std::vector<std::uint8_t> parameters(4, ctisel::class_id_of<machine, x86::GR64>);
    const ctisel::frame_slot_shape slot{256, 8};
    const harness::allocated_code allocated = harness::allocate_with<machine>(
        selected, {.register_count = registers, .parameters = parameters, .slots = {&slot, 1}},
        harness::allocator_kind::thorough);
    require(allocated.outcome);
    return static_cast<const code&>(allocated);
}

binary encode(const code& list) { return harness::encode_with<machine>(list); }

std::string print(const code& list, const std::string& label_prefix) {
    return harness::print_with<machine>(list, label_prefix);
}

} // namespace x86_test

const std::vector<harness::subject>& harness::subjects() {
    static const std::vector all{describe<ctisel::x86_64::machine>("x86-64", x86_64)};
    return all;
}
