// The command line of a proof program.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <ctisel/semantics/prove/escaping.hpp>
#include <string>
#include <string_view>

namespace ctisel::inline v1::detail::semantics {

inline constexpr std::string_view prove_usage =
    "Proves that a ctisel target computes the right things.\n"
    "\n"
    "options:\n"
    "  --rule TEXT        only the rules whose names contain TEXT\n"
    "  --timeout SECONDS  for each call of the solver (default 20)\n"
    "  --z3 PROGRAM       the solver (default z3)\n"
    "  --smt-lib          print the problems instead of solving them\n"
    "  --test INPUTS      try that many inputs on each rule instead of proving it\n"
    "  --help, --version  print this text, or the version\n"
    "\n"
    "A value may also follow an equals sign, as in --timeout=5.\n"
    "The exit status is 1 if something is refuted, and 2 for any other failure.\n";

struct prove_options {
    std::string_view filter;
    std::string_view z3 = "z3";
    unsigned seconds = 20;
    std::uint64_t inputs = 0;
    bool prints = false;
    bool shows_help = false;
    bool shows_version = false;
    std::string mistake; ///< What is wrong with the command line, if anything is.

    /// The member that an option without a value sets, or null.
    bool* switch_for(std::string_view option) {
        return option == "--smt-lib"   ? &prints
               : option == "--help"    ? &shows_help
               : option == "--version" ? &shows_version
                                       : nullptr;
    }

    static bool takes_value(std::string_view option) {
        return option == "--rule" || option == "--z3" || option == "--timeout" ||
               option == "--test";
    }

    void set(std::string_view option, std::string_view value) {
        if (option == "--rule") filter = value;
        if (option == "--z3") z3 = value;
        if (option == "--timeout") set_positive(seconds, option, value);
        if (option == "--test") set_positive(inputs, option, value);
    }

private:
    template <class Number>
    void set_positive(Number& number, std::string_view option, std::string_view digits) {
        const char* start = digits.data();
        const char* end = start + digits.size();
        const auto [stop, error] = std::from_chars(start, end, number);
        if (error != std::errc{} || stop != end || number == 0)
            mistake = std::string(option) + " takes a positive whole number, not \"" +
                      on_one_line(digits) + "\"";
    }
};

inline prove_options parse_options(int count, const char* const* words) {
    prove_options options;
    for (int i = 1; i < count && options.mistake.empty(); ++i) {
        const std::string_view word = words[i];
        const std::string_view option = word.substr(0, word.find('='));
        const bool has_value = option.size() != word.size();
        if (bool* const is_on = options.switch_for(option)) {
            *is_on = true;
            if (has_value) options.mistake = std::string(option) + " takes no value";
        } else if (!prove_options::takes_value(option)) {
            options.mistake = "unknown option \"" + on_one_line(word) + "\"";
        } else if (has_value) {
            options.set(option, word.substr(option.size() + 1));
        } else if (++i < count) {
            options.set(option, words[i]);
        } else {
            options.mistake = std::string(option) + " needs a value";
        }
    }
    return options;
}

} // namespace ctisel::inline v1::detail::semantics
