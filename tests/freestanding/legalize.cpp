// The legaliser, with no heap.
#include "../compile/toy.hpp"

#include <ctisel/legalize.hpp>

using namespace ctisel::dsl;

struct widening
    : target<extends<toy::machine>, expansions::add_by_widening, expansions::mul_by_call> {};

std::size_t legalize_in(const ctisel::dag<>& ir, ctisel::arena& memory) {
    const ctisel::function_type type = ctisel::signature<i8(i8)>;
    return ctisel::needs_legalizing<widening>(ir, type)
               ? ctisel::legalize<widening>(ir, type, memory).size()
               : 0;
}
