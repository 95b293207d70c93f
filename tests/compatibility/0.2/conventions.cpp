// What conventions and the allocator's outcome gained after release 0.1.
#include <ctisel/backend.hpp>
#include <ctisel/verify_semantics.hpp>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"r0", "r1">> {};
struct calls : convention<frame_limit<1024>> {};
struct chip : target<GPR, calls> {};
static_assert(ctisel::verify_semantics<chip>());
static_assert(!describe(ctisel::obstacle::malformed_convention).empty());

static_assert([] {
    using enum ctisel::recipe_kind;
    for (const auto kind :
         {copy, spill, reload, push, pop, jump, grow_stack, shrink_stack, probe_stack, reach_slot})
        if (!describe(kind).starts_with("to_")) return false;
    return true;
}());

constexpr ctisel::recipe_request wanted{.kind = ctisel::recipe_kind::spill,
                                        .register_class = ctisel::class_id_of<chip, GPR>,
                                        .unit = ctisel::unit_of<chip, "r1">,
                                        .amount = 8};
constexpr ctisel::allocation failed{.error = ctisel::allocation_error::missing_recipe,
                                    .missing = wanted};
constexpr ctisel::allocation_report words = ctisel::describe<chip>(failed);
static_assert(words.size() != 0 && describe(failed).size() != 0);

int main() {}
