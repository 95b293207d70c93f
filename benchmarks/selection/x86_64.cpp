#include "selection/subject.hpp"

#include <ctisel/targets/x86_64.hpp>

bench::subject bench::x86_64_subject() { return subject_of<ctisel::x86_64::machine>("x86-64"); }
