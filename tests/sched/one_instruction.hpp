// What the compile-fail cases about scheduling share.
#pragma once

#include <ctisel/sched.hpp>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"r0", "r1">> {};
struct WAlu : sched::write<> {};

template <class... Attributes>
using unary = instruction<operands<out<"d", GPR>, in<"a", GPR>>, assembly<"op $d, $a">, no_effects,
                          Attributes...>;
struct NEG : unary<sched::timing<WAlu>> {};
