// What `verify` finds in a convention from edition 2 on.
#include "check/convention_chip.hpp"
#include "harness/catch.hpp"
#include <ctisel/check/explain.hpp>
#include <string>

namespace convention_chip::convention_test {
namespace {

namespace detail = ctisel::detail;

/// Each finding's tag, details and first value.
template <class Target = chip>
std::string said_of(const detail::convention_model& model) {
    const detail::convention_demands demands{detail::model_of<Target>, model};
    detail::finding_list found = detail::conventions::check_form(demands);
    append(found, detail::conventions::check_completeness(
                      demands, detail::encodings::class_numbers_of<Target>));
    std::string all;
    for (const ctisel::finding& each : found) {
        all += (all.empty() ? "" : " | ") + std::string(slug(each.tag));
        for (const ctisel::text& detail : each.details)
            if (!detail.empty()) all += ' ' + std::string(detail.view());
        if (each.values[0] != 0) all += ' ' + std::to_string(each.values[0]);
    }
    return all;
}

template <class... Parts>
std::string said() {
    return said_of(*lowered<chip, Parts...>());
}

using frames = group<stack, grows, shrinks, far_slots>;
using but_integers = group<frames, jumps, float_moves>;
using complete = group<but_integers, integer_moves>;

} // namespace

TEST_CASE("a complete convention has no finding") {
    CHECK(said<complete>().empty());
    CHECK(said<complete, word_moves, callee_saved<ALL, "r8">, pushes, pops, stack_guard_bytes<4096>,
               probes>()
              .empty());
}

TEST_CASE("a missing recipe is named with a register that needs it") {
    CHECK(said<frames, jumps, integer_moves>() == "missing-recipe to_copy FPR f0");
    CHECK(said<but_integers, copies<ALL, MOV>, spills<ALL, ST>>() ==
          "missing-recipe to_reload ALL r0");
    CHECK(said<but_integers, copies<ALL, MOV>, spills<LOW, ST>, reloads<LOW, LD>>() ==
          "missing-recipe to_spill ALL r8");
    CHECK(said<complete, pushes>() == "missing-recipe to_pop ALL lr");
    CHECK(said<complete, word_moves, callee_saved<W, "w8">>() ==
          "missing-recipe callee_saved ALL r8");
    CHECK(said<frames, integer_moves, float_moves>() == "missing-recipe to_jump");
    CHECK(said<complete, stack_guard_bytes<4096>>() == "missing-recipe to_probe_stack");
    CHECK(said<stack, far_slots, jumps, integer_moves, float_moves>() ==
          "missing-recipe to_grow_stack | missing-recipe to_shrink_stack");
    CHECK(said<frames, jumps, integer_moves, waive<"missing-recipe">>().empty());
}

TEST_CASE("a frame pointer needs its recipe and a register of its own") {
    using sets_r8 = to_set_frame_pointer<emit<MOV, reg<"r8">, sp>>;
    CHECK(said<complete, frame_pointer<ALL, "r8", 16>, sets_r8>().empty());
    CHECK(said<complete, frame_pointer<ALL, "r8", 16>>() == "missing-recipe to_set_frame_pointer");
    CHECK(said<complete, to_set_frame_pointer<emit<MOV, at, sp>>>() ==
          "missing-recipe frame_pointer");
    CHECK(said<complete, frame_pointer<ALL, "r2", 16>, sets_r8>().starts_with("recipe-scratch"));
    CHECK(said<complete, frame_pointer<ALL, "lr", 16>, sets_r8>().starts_with(
        "register-conflict frame_pointer link_register lr"));
    CHECK(said<complete, frame_pointer<FPR, "f0", 16>, sets_r8>().starts_with(
        "unknown-register lr FPR"));
}

TEST_CASE("recipes must serve every offset and size up to the limit") {
    using short_spills = group<but_integers, copies<ALL, MOV>, reloads<ALL, LD>,
                               to_spill<ALL, range<0, 2040>, emit<ST, arg<0>, sp, arg<1>>>>;
    CHECK(said<short_spills>() == "recipe-range to_spill ALL r0 2048");
    CHECK(said<short_spills, frame_limit<2048>>().empty());
    CHECK(said<short_spills, frame_limit<2064>>() == "recipe-range to_spill ALL r0 2048");

    using moves = group<stack, jumps, integer_moves, float_moves, shrinks>;
    using short_steps = to_grow_stack<range<0, 2048>, emit<ADDI, sp, sp, op::neg<arg<0>>>>;
    CHECK(said<moves, far_slots, short_steps>() == "recipe-range to_grow_stack 2064");
    CHECK(said<moves, far_slots, short_steps, stack_guard_bytes<2048>, probes>().empty());
    CHECK(said<moves, grows>() == "recipe-range to_reach_slot SLOT 16777200");
    CHECK(said<moves, grows, frame_limit<4096>>().empty());
}

TEST_CASE("a class that no value can be in needs no recipe") {
    struct EITHER : register_class<holds<i64>, registers<"r0", "f0">> {};
    struct unused : target<extends<chip>, EITHER> {};
    CHECK(said_of<unused>(*lowered<unused, complete>()).empty());
    struct CAST : instruction<pattern<set<d, op::neg<in<"e", EITHER>>>>> {};
    struct copied_into : target<extends<chip>, CAST> {};
    CHECK(said_of<copied_into>(*lowered<copied_into, complete>()) ==
          "missing-recipe to_copy EITHER r0");
}

TEST_CASE("a recipe may write only reserved registers that have no role") {
    using through_r0 = to_grow_stack<emit<LI, r0, arg<0>>, emit<SUB, sp, sp, r0>>;
    CHECK(said<complete, through_r0>() == "recipe-scratch to_grow_stack r0");
    CHECK(said<complete, to_probe_stack<emit<SPOIL>>>() == "recipe-scratch to_probe_stack r0");
    CHECK(said<complete, to_probe_stack<emit<LD, reg<"lr">, sp, lit<0>>>>() ==
          "recipe-scratch to_probe_stack lr");
    CHECK(said<complete, to_probe_stack<waive<"recipe-scratch">, emit<SPOIL>>>().empty());
}

TEST_CASE("a recipe keeps to its instructions' classes and ties") {
    CHECK(said<complete, copies<ALL, MOVL>>() == "recipe-register d MOVL r8");
    CHECK(said<complete, to_grow_stack<emit<SUB, sp, at, sp>>>() == "recipe-register d SUB");
    CHECK(said<complete, to_grow_stack<emit<SUB, sp, sp, arg<0>>>>() == "recipe-register b SUB");
}

TEST_CASE("roles and words that cannot work are refused") {
    CHECK(said<complete, arguments_in<FPR, "r0">>() == "unknown-register r0 FPR");
    CHECK(said<complete, results_in<ALL, "r8">, callee_saved<ALL, "r8">>() ==
          "register-conflict results_in callee_saved r8");
    CHECK(said<complete, to_jump<short_offsets, emit<J, arg<0>>>>().starts_with(
        "misplaced-attribute"));
    CHECK(said<complete, short_offsets>().starts_with("misplaced-attribute"));
    CHECK(said<copies<ALL, MOVS>>() == "recipe-flags MOVS");
}

} // namespace convention_chip::convention_test
