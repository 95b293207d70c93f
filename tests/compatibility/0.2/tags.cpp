// The tags and public headers that came after release 0.1.
#include <ctisel/code.hpp>
#include <ctisel/convention.hpp>
#include <ctisel/ir.hpp>
#include <ctisel/verify_semantics.hpp>

using enum ctisel::tag;

static_assert(slug(not_in_target) == "not-in-target");
static_assert(slug(no_convention) == "no-convention");
static_assert(slug(convention_alignment) == "convention-alignment");
static_assert(slug(recipe_operands) == "recipe-operands");
static_assert(slug(recipe_flags) == "recipe-flags");
static_assert(slug(missing_recipe) == "missing-recipe");
static_assert(slug(recipe_range) == "recipe-range");
static_assert(slug(recipe_register) == "recipe-register");
static_assert(slug(recipe_scratch) == "recipe-scratch");
static_assert(slug(untested_rule) == "untested-rule");
static_assert(slug(coverage_unproven) == "coverage-unproven");
static_assert(slug(ineffective_attribute) == "ineffective-attribute");
static_assert(slug(missing_relocation) == "missing-relocation");
static_assert(slug(invalid_linking) == "invalid-linking");
static_assert(slug(invalid_expansion) == "invalid-expansion");
static_assert(slug(invalid_peephole) == "invalid-peephole");
static_assert(slug(invalid_pool) == "invalid-pool");
static_assert(slug(no_expansion) == "no-expansion");

int main() {}
