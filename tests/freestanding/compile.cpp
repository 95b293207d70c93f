// The builder and `compile`, with no heap.
#include "../compile/toy.hpp"

using namespace ctisel::dsl;

std::size_t count_down(std::span<std::byte> memory) {
    ctisel::basic_function<ctisel::fixed_storage<16>> f(ctisel::signature<i32(i32)>);
    const ctisel::ir_variable left = f.variable(f.parameter(0));
    const ctisel::ir_label loop = f.place(f.new_label());
    f.set(left, f.make<op::add>(f.get(left), f.constant<i32>(-1)));
    f.branch(f.make<op::ne>(f.get(left), f.constant<i32>(0)), loop);
    f.ret(f.get(left));
#ifdef WITH_TEXT
    const ctisel::compiled made =
        ctisel::compile<toy::machine, ctisel::with_printer>(f, ctisel::arena(memory));
    return made ? made.code.size() : describe(made.error).size();
#else
    return ctisel::compile<toy::machine>(f, ctisel::arena(memory)).code.size();
#endif
}
