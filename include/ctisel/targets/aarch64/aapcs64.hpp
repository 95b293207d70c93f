// The standard calling convention, and the code that the register allocator adds on AArch64.
#pragma once

#include <ctisel/convention.hpp>
#include <ctisel/targets/aarch64/control.hpp>
#include <ctisel/targets/aarch64/floats.hpp>
#include <ctisel/targets/aarch64/memory.hpp>

namespace ctisel::inline v1::aarch64 {

using scratch = reg<"x16">;

template <class W>
using near_slot = emit<at_offset<size_of<W>>, stack_top, arg<1>>;
template <class W>
using far_slot = emit<at_offset<size_of<W>>, scratch, low_twelve<arg<1>>>;
using go_far = emit<ADDSUBri<ADD, w64, 12>, scratch, stack_top, high_twelve<arg<1>>>;

using far_offsets = range<0, 0xFFFFFF>;

// clang-format off
template <class W, class Class, class Near = range<0, (4095 << size_of<W>)>>
using spilled_as = group<to_spill<Class, Near, emit<STR<W>, near_slot<W>, arg<0>>>,
                         to_spill<Class, far_offsets, go_far, emit<STR<W>, far_slot<W>, arg<0>>>,
                         to_reload<Class, Near, emit<LDR<W>, arg<0>, near_slot<W>>>,
                         to_reload<Class, far_offsets, go_far, emit<LDR<W>, arg<0>, far_slot<W>>>>;

template <class W, class Copy, class Class = typename W::or_zero>
using moved_with = group<to_copy<Class, emit<Copy, arg<0>, arg<1>>>, spilled_as<W, Class>>;

template <template <class...> class Recipe, class Row, class Low = ADDSUBsp<Row, 0>, class High = ADDSUBsp<Row, 12>>
using adjusted_with = group<Recipe<range<0, 4095>, emit<Low, arg<0>>>,
                            Recipe<range<4096, 4096>, emit<High, arg<0>>>,
                            Recipe<far_offsets, emit<High, high_twelve<arg<0>>>, emit<Low, low_twelve<arg<0>>>>,
                            Recipe<range<0x1000000, 0x1000000>, emit<High, lit<0x800000>>, emit<High, lit<0x800000>>>>;

using opposite_branches = group<nzcv::opposite_codes,
    opposites<CBZ<w32>, CBNZ<w32>>, opposites<CBZ<w64>, CBNZ<w64>>, opposites<TBZ, TBNZ>>;

template <class Base, class Offset> using add_to_result = emit<ADDSUBri<ADD, w64>, arg<0>, Base, Offset>;

/// Any convention on AArch64 needs these.
using stack_and_moves = group<
    stack_pointer<"sp">, stack_alignment<16>, stack_word<8>, link_register<GPR64, "x30">, stack_guard_bytes<4096>,
    moved_with<w64, MOVrr<w64>>,    moved_with<w32, MOVrr<w32>>,
    moved_with<fp64, FMOVrr<fp64>>, moved_with<fp32, FMOVrr<fp32>>,
    to_copy<GPR64_SP, add_to_result<arg<1>, lit<0>>>, spilled_as<w64, GPR64_SP>,
    to_reach_slot<ADDslot, range<4096, 0xFFFFFF>, go_far, add_to_result<scratch, low_twelve<arg<1>>>>,
    to_jump<emit<B, arg<0>>>, opposite_branches,
    frame_pointer<GPR64, "x29", 16>, to_set_frame_pointer<emit<ADDSUBri<ADD, w64>, reg<"x29">, stack_top, lit<0>>>,
    adjusted_with<to_grow_stack, SUB>, adjusted_with<to_shrink_stack, ADD>,
    to_probe_stack<emit<STR<w64>, emit<at_base<3>, stack_top>, reg<"xzr">>>>;

struct aapcs64 : convention<stack_and_moves,
    arguments_in<GPR64, "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7">,
    arguments_in<FPR64, "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7">,
    results_in<GPR64, "x0", "x1">,
    results_in<FPR64, "d0", "d1", "d2", "d3">,
    callee_saved<GPR64, "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29">,
    callee_saved<FPR64, "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15">> {};
// clang-format on

} // namespace ctisel::inline v1::aarch64
