// Puts findings into whole sentences, and lists the rules that the checks cannot see into.
#pragma once

#include <cstddef>
#include <ctisel/check/stages.hpp>
#include <ctisel/check/undecided.hpp>
#include <ctisel/support/text_buffer.hpp>
#include <string_view>

namespace ctisel::inline v1 {

/// The words of one finding. What does not fit is dropped.
struct explanation : detail::text_buffer<768> {};

/// A rule, instruction or form with a `when`, `compute` or `emit_with` hook.
struct unchecked_rule {
    text name;
    location where;
};

namespace detail {

template <class Target>
inline constexpr auto unchecked_in = [] {
    bounded_list<unchecked_rule, max_rules> rules{};
    for (const rule_model* rule : members_of<Target>.rules)
        if (rule->has_hooks && rule->alternative == 0) rules.push({rule->name, rule->where});
    return rules;
}();

/// The file's base name and the line, in parentheses.
constexpr void add_place(explanation& to, const location& place) {
    if (place.line == 0) return;
    std::size_t start = 0;
    for (std::size_t i = 0; place.file[i] != '\0'; ++i)
        if (place.file[i] == '/' || place.file[i] == '\\') start = i + 1;
    to << " (" << place.file + start << ":" << place.line << ")";
}

/// A member of a family of rules is named by all of its template arguments, which can run to pages.
constexpr void add_name(explanation& to, std::string_view name) {
    constexpr std::size_t longest = 100;
    bool has_arguments = false;
    for (const char letter : name.substr(0, longest)) has_arguments |= letter == '<';
    to << (has_arguments ? name.substr(0, longest) : name);
    if (has_arguments && name.size() > longest) to << "...";
}

constexpr bool starts_with_slot(std::string_view format) {
    return format.size() >= 3 && format[0] == '{' && format[2] == '}';
}

/// Whether the bracket that `format` starts with mentions an empty detail.
constexpr bool lacks_detail(std::string_view format, const finding& mistake) {
    for (; format[0] != ']'; format.remove_prefix(1))
        if (starts_with_slot(format) && is_digit(format[1]) &&
            mistake.details[format[1] - '0'].empty())
            return true;
    return false;
}

constexpr void add_slot(explanation& to, char slot, const finding& mistake) {
    if (slot == '@') {
        add_place(to, mistake.other);
    } else if (is_digit(slot)) {
        add_name(to, mistake.details[slot - '0'].view());
    } else {
        to << mistake.values[slot - 'a'];
    }
}

/// Fills in `format` as `diagnostic::sentence` describes.
constexpr void add_format(explanation& to, std::string_view format, const finding& mistake) {
    for (; !format.empty(); format.remove_prefix(1)) {
        if (starts_with_slot(format)) {
            add_slot(to, format[1], mistake);
            format.remove_prefix(2);
        } else if (format[0] == '[' && lacks_detail(format, mistake)) {
            while (format[0] != ']') format.remove_prefix(1);
        } else if (format[0] != '[' && format[0] != ']') {
            to << format.substr(0, 1);
        }
    }
}

/// The subject, its place, and then `format`.
constexpr void add_sentence(explanation& to, std::string_view format, const finding& mistake) {
    add_name(to, mistake.subject.view());
    add_place(to, mistake.where);
    to << ": ";
    add_format(to, format, mistake);
}

/// Without the tag and the remedy.
constexpr explanation explain_briefly(const finding& mistake) {
    const std::string_view format = diagnostic_for(mistake.tag).sentence;
    explanation words;
    add_sentence(words, format.substr(0, format.rfind(';')), mistake);
    return words;
}

} // namespace detail

/// No check knows what these rules' hooks accept, compute or emit.
template <class Target>
inline constexpr auto unchecked_rules =
    detail::trim<detail::unchecked_in<Target>.size>(detail::unchecked_in<Target>.items);

/// `ctisel[tag]: NAME (file:line): what is wrong; what to do`
constexpr explanation explain(const finding& mistake) {
    explanation words;
    words << "ctisel[" << slug(mistake.tag) << "]: ";
    detail::add_sentence(words, detail::diagnostic_for(mistake.tag).sentence, mistake);
    return words;
}

namespace detail {

/// Says which check is undecided on which declarations, or what a later edition would refuse.
constexpr explanation explain_undecided(const undecided_check& open) {
    explanation words;
    if (open.is_mistake) {
        words << "edition<2> would refuse this: " << explain(open).view();
    } else {
        add_sentence(words, "the search for ", open);
        words << slug(open.tag) << " gave up";
        add_format(words, "[ on it and {0}{@}], so that check is undecided", open);
    }
    return words;
}

} // namespace detail

/// Writes a line for each finding, undecided check and rule with hooks to anything that takes a
/// `std::string_view` with `<<`. Returns the number of findings. It compiles for a wrong target.
template <class Target, class Stream>
constexpr std::size_t print_findings(Stream& out) {
    using line = std::string_view;
    for (const finding& each : findings<Target>) out << explain(each).view() << line("\n");
    if (findings_are_cut<Target>) out << line("There are more findings than the list holds.\n");
    if (detail::all_findings_of<Target>.skipped_a_stage)
        out << line("Some checks wait until these are corrected.\n");
    for (const undecided_check& each : undecided_checks<Target>)
        if (!detail::is_unproven(each.tag))
            out << detail::explain_undecided(each).view() << line("\n");
    if constexpr (detail::can_run<Target, detail::stage::collisions>) {
        if (const std::size_t count = detail::encodings::count_sampled<Target>(); count != 0) {
            explanation words;
            words << "Encodings that duplicate-encoding compares by one sample only: " << count
                  << "\n";
            out << words.view();
        }
    }
    for (const unchecked_rule& each : unchecked_rules<Target>) {
        explanation words;
        detail::add_sentence(words, "what its hooks do is unchecked",
                             {tag::none, each.name, each.where, {}});
        out << words.view() << line("\n");
    }
    return findings<Target>.size();
}

} // namespace ctisel::inline v1
