// The host's compiler, and functions for it.
#pragma once

#include "host_compiler.hpp"
#include <ctisel/jit_runtime.hpp>

namespace jit_test {

using namespace ctisel::dsl;
using ctisel::function;
using ctisel::link_error;
using ctisel::signature;

inline function adding(int amount) {
    function f(signature<i32(i32)>);
    f.ret(f.make<op::add>(f.parameter(0), f.constant<i32>(amount)));
    return f;
}

/// It computes `callee(x) + x`, and so saves a register.
inline function calling(std::uint32_t callee) {
    function f(signature<i32(i32)>);
    f.ret(f.make<op::add>(f.call<i32>(f.symbol(callee), f.parameter(0)), f.parameter(0)));
    return f;
}

/// It says whether its argument is even or odd, by asking the opposite of the number before.
inline function parity(bool of_zero, std::uint32_t opposite) {
    function f(signature<i32(i32)>);
    const auto more = f.new_label();
    f.branch(f.make<op::ne>(f.parameter(0), f.constant<i32>(0)), more);
    f.ret(f.constant<i32>(of_zero ? 1 : 0));
    f.place(more);
    f.ret(f.call<i32>(f.symbol(opposite), f.make<op::sub>(f.parameter(0), f.constant<i32>(1))));
    return f;
}

inline std::uintptr_t number_of(auto* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

} // namespace jit_test
