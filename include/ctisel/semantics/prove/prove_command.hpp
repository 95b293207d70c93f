// The `main` of the programs that `ctisel_add_proof` makes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/semantics/prove/options.hpp>
#include <ctisel/semantics/prove/prove.hpp>
#include <ctisel/support/version.hpp>
#include <iostream>
#include <string>
#include <string_view>

namespace ctisel::inline v1 {
namespace detail::semantics {

/// A family member's name without scopes, and with `_` for each DSL word among its arguments.
inline std::string short_name(std::string_view spelling) {
    if (spelling.find('<') == std::string_view::npos) return std::string(spelling);
    constexpr std::string_view dsl_word = "syntax<";
    std::string name(spelling);
    for (std::size_t start = 0; (start = name.find(dsl_word, start)) != std::string::npos;) {
        std::size_t end = start + dsl_word.size();
        for (int depth = 1; depth != 0 && end < name.size(); ++end)
            depth += name[end] == '<' ? 1 : name[end] == '>' ? -1 : 0;
        name.replace(start, end - start, "_");
    }
    const auto plain = normalise<200>(name);
    return {plain.items, plain.size};
}

/// Starts a line about a `rule_test` or a `rule_proof`.
inline std::ostream& start_line(std::ostream& out, const auto& outcome) {
    if (outcome.where.line != 0)
        out << on_one_line(outcome.where.file) << ':' << outcome.where.line << ": ";
    out << on_one_line(short_name(outcome.rule.view()));
    if (outcome.alternative != 0) out << " (alternative " << outcome.alternative + 1 << ')';
    return out << ": ";
}

template <class Target>
int run_proofs(const prove_options& options, std::size_t total, std::ostream& out,
               std::ostream& errors) {
    const solver z3(std::string(options.z3), options.seconds);
    if (const std::string failure = z3.failure(); !failure.empty()) {
        errors << failure << '\n';
        return 2;
    }
    constexpr std::string_view titles[] = {"proved", "refuted", "timed out", "unchecked",
                                           "unchecked, since the solver failed"};
    std::size_t counts[5]{};
    std::size_t done = 0;
    std::size_t identities = 0;
    const auto note = [&](const rule_proof& proof) {
        const auto status = static_cast<std::size_t>(proof.status);
        ++counts[status];
        if (proof.status != proof_status::proved) {
            start_line(out, proof) << titles[status] << (proof.reason.empty() ? "" : ": ")
                                   << on_one_line(proof.reason) << '\n';
        } else if (proof.is_identity) {
            ++identities;
        }
        if (++done % 50 == 0) out << '[' << done << '/' << total << "]\n";
        out.flush();
    };
    prove_rules<Target>(z3, note, options.filter);
    out << "both sides are the same formula in " << identities << " of those proved\n"
        << counts[0] << " proved, " << counts[1] << " refuted, " << counts[2] << " timed out, "
        << counts[3] + counts[4] << " unchecked\n";
    return counts[1] != 0 ? 1 : counts[4] != 0 ? 2 : 0;
}

template <class Target>
int run_tests(const prove_options& options, std::ostream& out) {
    std::size_t passed = 0;
    std::size_t failed = 0;
    std::size_t unchecked = 0;
    std::uint64_t inputs = 0;
    for_each_subject<Target>(options.filter, [&](const auto& rule) {
        const rule_test test = test_rule(facts_of<Target>, rule, options.inputs);
        inputs += test.inputs_tried;
        ++(test.failed() ? failed : test.obstacle != obstacle::none ? unchecked : passed);
        if (test.obstacle != obstacle::none) {
            start_line(out, test) << describe(test.obstacle) << ' '
                                  << on_one_line(test.culprit.view()) << '\n';
        } else if (test.failed()) {
            start_line(out, test) << on_one_line(describe(test.difference).view()) << '\n';
        }
    });
    out << passed << " passed, " << failed << " failed, " << unchecked << " unchecked, on "
        << inputs << " inputs\n";
    return failed != 0 ? 1 : 0;
}

template <class Target>
int run_command(const prove_options& options, std::ostream& out, std::ostream& errors) {
    if (!options.mistake.empty()) {
        errors << options.mistake << "; --help lists the options\n";
        return 2;
    }
    if (options.shows_help || options.shows_version) {
        if (options.shows_help) {
            out << prove_usage;
        } else {
            out << "ctisel " << release_version << '\n';
        }
        return 0;
    }
    std::size_t total = 0;
    for_each_subject<Target>(options.filter, [&](const auto& /*rule*/) { ++total; });
    if (total == 0) {
        errors << "no rule's name contains \"" << on_one_line(options.filter) << "\"\n";
        return 2;
    }
    if (options.inputs != 0) return run_tests<Target>(options, out);
    if (!options.prints) return run_proofs<Target>(options, total, out, errors);
    write_smt_lib<Target>(out, options.filter);
    return 0;
}

} // namespace detail::semantics

/// A whole `main`. Returns 1 if a rule is refuted, and 2 for a bad option, a failing solver or
/// output that cannot be written. Complaints go to `out` too, unless that is the standard output.
template <class Target>
int prove_command(int argc, const char* const* argv, std::ostream& out = std::cout) {
    using namespace detail::semantics;
    int status = 0;
    if constexpr (!structure_verdict<Target>::diagnose())
        status = run_command<Target>(parse_options(argc, argv), out,
                                     &out == &std::cout ? std::cerr : out);
    if (out.flush()) return status;
    std::cerr << "cannot write the output\n";
    return 2;
}

} // namespace ctisel::inline v1
