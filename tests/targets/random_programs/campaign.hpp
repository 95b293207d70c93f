// Tests a target's whole back end on random programs. tests/README.md describes the parts.
#pragma once

#include "targets/common/subject.hpp"
#include <iosfwd>
#include <optional>

namespace harness::random_programs {

struct shrunk_failure {
    std::uint64_t seed;
    std::size_t nodes_before;
    std::size_t nodes;
    std::string report; ///< What went wrong, the small program, and its assembly.
};

struct campaign_result {
    std::size_t programs = 0;
    std::size_t trapping_programs = 0;
    std::size_t functions = 0;
    std::size_t irreducible_functions = 0;
    std::size_t nodes = 0;
    std::size_t interpreted_nodes = 0;
    std::size_t legal_operations = 0; ///< Each counts once for each of its signatures.
    std::size_t generated_operations = 0;
    std::size_t applied_rules = 0;
    std::uint32_t largest_frame = 0;
    std::optional<shrunk_failure> failure;
};

std::ostream& operator<<(std::ostream& out, const campaign_result& result);

/// Runs the programs of successive seeds, until they have had so many functions or one has failed.
campaign_result run_campaign(const subject& tested, std::size_t functions,
                             std::uint64_t first_seed = 1);

} // namespace harness::random_programs
