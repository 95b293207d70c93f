// A precompiled header keeps the constants that it has evaluated. This one evaluates those of the
// host's target, which are most of what a small JIT costs to build.
#pragma once

#include <ctisel/jit.hpp>

static_assert(ctisel::verify<ctisel::host_machine>());
static_assert(!ctisel::tables<ctisel::host_machine>.instructions.empty());
static_assert(!ctisel::convention_of<ctisel::host_machine>.recipes.empty());
static_assert(!ctisel::detail::matcher_tables<ctisel::host_machine>::chunks.empty());
static_assert(!ctisel::detail::interpreted_writers<ctisel::host_machine>::kinds.empty());
static_assert(!ctisel::detail::legalizing::tables_of<ctisel::host_machine>::plans.empty());
