// Selects with no heap, exceptions or C library, with and without a cache.
#include "../select/toy.hpp"

#include <ctisel/cache.hpp>

bool select_load(ctisel::selection_cache* cache, std::int32_t constant,
                 ctisel::instruction_list<8>& code) {
    using namespace ctisel::dsl;
    ctisel::dag<8> ir;
    const auto base = ir.argument<i32>(0);
    ir.make<op::ret>(ir.make<op::load, i32>(ir.make<op::add>(base, ir.constant<i32>(constant))));
    if (cache == nullptr) return static_cast<bool>(ctisel::select<toy::machine>(ir, code));
    ctisel::cached_scratch_cell<toy::machine, ctisel::dag<8>> scratch[8];
    return static_cast<bool>(ctisel::select<toy::machine>(ir, code, scratch, *cache));
}
