// Collects what the checks find, except for what is waived.
#pragma once

#include <cstddef>
#include <ctisel/model/finding.hpp>
#include <ctisel/model/target.hpp>

namespace ctisel::inline v1::detail {

inline constexpr std::size_t max_findings = 64;
inline constexpr std::size_t max_doubts = 256;

/// A question that a check's quick search left open. `check/doubts.hpp` takes it up.
struct doubt {
    tag check;
    const declaration_model* subject;
    const declaration_model* other; ///< It is the subject again if there is no other.
};

struct finding_list : bounded_list<finding, max_findings> {
    bounded_list<doubt, max_doubts> doubts;
};

template <class Element, std::size_t Capacity, std::size_t Other>
constexpr void append(bounded_list<Element, Capacity>& to,
                      const bounded_list<Element, Other>& more) {
    for (std::size_t i = 0; i < more.size; ++i) to.push(more.items[i]);
    to.overflowed |= more.overflowed;
}

constexpr void append(finding_list& to, const finding_list& more) {
    append<finding>(to, more);
    if (more.doubts.size != 0) append(to.doubts, more.doubts);
}

constexpr bool waives(const term& attribute, tag kind) {
    if (attribute.kind == word::tablegen)
        return is_tablegen_word(attribute, tablegen_word::checks_only) &&
               !diagnostic_for(kind).is_tablegen_check;
    if (attribute.kind != word::waive) return false;
    for (const term* waived : attribute.children)
        if (waived->name == slug(kind)) return true;
    return false;
}

/// Whether a declaration, whose attributes `syntax` holds, waives a check for itself.
constexpr bool waives_on(const term& syntax, tag kind) {
    bool found = false;
    for_each_attribute(syntax, [&](const term& attribute) { found |= waives(attribute, kind); });
    return found;
}

constexpr bool waives_throughout(const target_members& target, tag kind) {
    for (const term* attribute : target.attributes)
        if (waives(*attribute, kind)) return true;
    return false;
}

constexpr bool says_the_same(const finding& a, const finding& b) {
    return a.tag == b.tag && a.subject == b.subject && a.where.line == b.where.line &&
           a.details[0] == b.details[0] && a.details[1] == b.details[1] &&
           a.details[2] == b.details[2] && a.values[0] == b.values[0] && a.values[1] == b.values[1];
}

/// Receives the findings of one check.
struct reporter {
    const target_model& target;
    finding_list found{};
    keyed_list<tag, 16> waived_tags{};

    /// Reports a mistake that leaves the model unusable, and so cannot be waived.
    constexpr void report_unwaivable(const finding& mistake) {
        if (mistake.tag != tag::none) add(mistake);
    }

    constexpr bool is_waived(const term& syntax, tag kind) const {
        return waives_on(syntax, kind) || waives_throughout(target.members, kind);
    }

    constexpr void report(const term& syntax, const finding& mistake) {
        if (!is_waived(syntax, mistake.tag)) add(mistake);
    }

    /// Notes that a check has found no mistake, but has not shown that there is none.
    constexpr void report_doubt(const term& syntax, const doubt& open) {
        if (!is_waived(syntax, open.check)) found.doubts.push(open);
    }

    /// The search for a tag is long, and many declarations waive the same few.
    constexpr tag waived_tag(const text& name) {
        const std::size_t known = waived_tags.find(name.hash);
        if (known != not_found) return waived_tags[known];
        const tag named = tag_named(name.view());
        waived_tags.add(name.hash, named);
        return named;
    }

private:
    /// The alternatives of one pattern tend to repeat a mistake.
    constexpr void add(const finding& mistake) {
        if (found.size == 0 || !says_the_same(found[found.size - 1], mistake)) found.push(mistake);
    }
};

} // namespace ctisel::inline v1::detail
