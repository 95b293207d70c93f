// Collects what the checks find, less what is waived.
#pragma once

#include <cstddef>
#include <ctisel/model/finding.hpp>
#include <ctisel/model/target.hpp>

namespace ctisel::detail {

inline constexpr std::size_t max_findings = 64;
using finding_list = bounded_list<finding, max_findings>;

constexpr bool waives(const term& attribute, tag kind) {
    if (attribute.kind == word::tablegen)
        return is_tablegen_word(attribute, tablegen_word::checks_only) && !is_tablegen_check(kind);
    if (attribute.kind != word::waive) return false;
    for (const term* waived : attribute.children)
        if (waived->name == slug(kind)) return true;
    return false;
}

/// A check's view of its output.
struct reporter {
    const target_model& target;
    finding_list found{};

    /// For a mistake that leaves the model unusable, which no waiver can excuse.
    constexpr void insist(const finding& mistake) {
        if (mistake.tag != tag::none) found.push(mistake);
    }

    /// Unless the declaration, whose attributes `syntax` holds, or the target waives it.
    constexpr void report(const term& syntax, const finding& mistake) {
        bool is_waived = false;
        for_each_attribute(
            syntax, [&](const term& attribute) { is_waived |= waives(attribute, mistake.tag); });
        for (const term* attribute : target.members.attributes)
            is_waived |= waives(*attribute, mistake.tag);
        if (!is_waived) found.push(mistake);
    }
};

} // namespace ctisel::detail
