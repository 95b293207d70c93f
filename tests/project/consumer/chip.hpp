#pragma once

#include <ctisel/dsl.hpp>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"r0", "r1">> {};
using a = in<"a", GPR>;

struct ADD : instruction<pattern<set<out<"d", GPR>, op::add<a, in<"b", GPR>>>>> {};
struct double_by_adding : rule<op::shl<a, lit<1>>, emit<ADD, a, a>> {};

struct chip : target<ADD, double_by_adding> {};
