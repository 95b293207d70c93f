#include "selection/small_risc.hpp"

#include "selection/subject.hpp"

static_assert(ctisel::verify<small_risc::machine>());

bench::subject bench::small_risc_subject() { return subject_of<small_risc::machine>("small RISC"); }
