// Editions, and what the ready-made IR gained after release 0.1.
#include <ctisel/ctisel.hpp>

using namespace ctisel::dsl;

struct JMP : instruction<pattern<op::jump<label<"to">>>> {};
struct chip : target<edition<2>, JMP> {};
static_assert(ctisel::verify<chip>());
static_assert(slug(ctisel::tag::unknown_edition) == "unknown-edition");
static_assert(ctisel::undecided_checks<chip>.empty() && !ctisel::undecided_check{}.is_mistake);

static_assert(ctisel::empty_block_ir<ctisel::dag<>>);
static_assert([] {
    ctisel::dag<> ir;
    ir.make<op::jump>(ir.label(1));
    ir.begin_block(1);
    return ir.empty_block_after(0) == 1 && ir.empty_block_after(1) == ctisel::no_block;
}());
static_assert([] {
    ctisel::dag<> ir;
    return ir.constant(ir.constant<f32>(1.0)) == 0x3f800000;
}());

int main() {}
