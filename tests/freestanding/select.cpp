// Selects with no heap, exceptions or C library, in both forms of the matcher.
#include "../select/toy.hpp"

template <class Form>
static bool select_with(std::int32_t constant, ctisel::instruction_list<8>& code) {
    using namespace ctisel::dsl;
    ctisel::dag<8> ir;
    const auto base = ir.argument<i32>(0);
    ir.make<op::ret>(ir.make<op::load, i32>(ir.make<op::add>(base, ir.constant<i32>(constant))));
    return static_cast<bool>(ctisel::select<toy::machine, Form>(ir, code));
}

bool select_load(bool fast, std::int32_t constant, ctisel::instruction_list<8>& code) {
    return fast ? select_with<ctisel::matcher::fast>(constant, code)
                : select_with<ctisel::matcher::compact>(constant, code);
}
