// The command line of the programs that `ctisel_add_proof` makes.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <ctisel/semantics/prove/prove.hpp>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>

namespace ctisel::inline v1 {
namespace detail::semantics {

inline constexpr std::string_view prove_usage =
    "options:\n"
    "  --rule TEXT        only the rules whose names contain TEXT\n"
    "  --timeout SECONDS  for each call of the solver (default 20)\n"
    "  --z3 PROGRAM       the solver (default z3)\n"
    "  --smt-lib          print the problems instead of solving them\n"
    "  --test INPUTS      try that many inputs on each rule instead of proving it\n";

struct prove_options {
    std::string_view filter;
    std::string_view z3 = "z3";
    unsigned seconds = 20;
    std::uint64_t inputs = 0;
    bool prints = false;
};

template <class Number>
bool parse_positive(std::string_view digits, Number& number) {
    const char* start = digits.data();
    const char* end = start + digits.size();
    const auto [stop, error] = std::from_chars(start, end, number);
    return error == std::errc{} && stop == end && number != 0;
}

inline std::optional<prove_options> parse_options(int count, const char* const* words) {
    prove_options options;
    for (int i = 1; i < count; ++i) {
        const std::string_view option = words[i];
        if (option == "--smt-lib") {
            options.prints = true;
        } else if (++i == count) {
            return {};
        } else if (option == "--rule") {
            options.filter = words[i];
        } else if (option == "--z3") {
            options.z3 = words[i];
        } else if (!(option == "--timeout" && parse_positive(words[i], options.seconds)) &&
                   !(option == "--test" && parse_positive(words[i], options.inputs))) {
            return {};
        }
    }
    return options;
}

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
    if (outcome.where.line != 0) out << outcome.where.file << ':' << outcome.where.line << ": ";
    out << short_name(outcome.rule.view());
    if (outcome.alternative != 0) out << " (alternative " << outcome.alternative + 1 << ')';
    return out << ": ";
}

template <class Target>
int run_proofs(const prove_options& options, std::size_t total, std::ostream& out) {
    const solver z3(std::string(options.z3), options.seconds);
    if (!z3.works()) {
        out << "cannot run " << options.z3 << "; install z3, or name it with --z3\n";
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
            start_line(out, proof)
                << titles[status] << (proof.reason.empty() ? "" : ": ") << proof.reason << '\n';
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
    for (const rule_model* rule : members_of<Target>.rules) {
        if (rule->name.view().find(options.filter) == std::string_view::npos) continue;
        const rule_test test = test_rule(facts_of<Target>, *rule, options.inputs);
        inputs += test.inputs_tried;
        ++(test.failed() ? failed : test.obstacle != obstacle::none ? unchecked : passed);
        if (test.obstacle != obstacle::none) {
            start_line(out, test) << describe(test.obstacle) << ' ' << test.culprit.view() << '\n';
        } else if (test.failed()) {
            start_line(out, test) << describe(test.difference).view() << '\n';
        }
    }
    out << passed << " passed, " << failed << " failed, " << unchecked << " unchecked, on "
        << inputs << " inputs\n";
    return failed != 0 ? 1 : 0;
}

} // namespace detail::semantics

/// A whole `main`. Returns 1 if a rule is refuted, and 2 for a bad option or a failing solver.
template <class Target>
int prove_command(int argc, const char* const* argv, std::ostream& out = std::cout) {
    using namespace detail::semantics;
    const std::optional<prove_options> options = parse_options(argc, argv);
    if (!options) {
        out << prove_usage;
        return 2;
    }
    if constexpr (!structure_verdict<Target>::diagnose()) {
        std::size_t total = 0;
        for (const detail::rule_model* rule : detail::members_of<Target>.rules)
            if (rule->name.view().find(options->filter) != std::string_view::npos) ++total;
        if (total == 0) {
            out << "no rule's name contains \"" << options->filter << "\"\n";
            return 2;
        }
        if (options->inputs != 0) return run_tests<Target>(*options, out);
        if (!options->prints) return run_proofs<Target>(*options, total, out);
        write_smt_lib<Target>(out, options->filter);
    }
    return 0;
}

} // namespace ctisel::inline v1
