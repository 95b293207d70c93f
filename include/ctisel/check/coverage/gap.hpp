// A coverage gap is a DAG that cannot be selected. This file puts one into words.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/coverage/signatures.hpp>
#include <ctisel/model/findings.hpp>
#include <ctisel/support/text_buffer.hpp>
#include <string_view>

namespace ctisel::inline v1::detail {

using gap_text = text_buffer<128>;

/// As in `rotl:i8(i8, i8)`.
constexpr gap_text& operator<<(gap_text& out, const signature& typed) {
    const operation_model& operation = *typed.operation;
    out << operation.name;
    for (std::size_t i = 0; i < operation.result_count; ++i) out << ":" << typed.types[i]->name;
    for (std::size_t i = 0; i < operation.operand_count; ++i)
        out << (i == 0 ? "(" : ", ") << typed.operand(i).name;
    if (operation.has(takes_any_operands))
        return out << (operation.operand_count == 0 ? "(...)" : ", ...)");
    return out << (operation.operand_count == 0 ? "" : ")");
}

/// As in `with A, B`.
constexpr void name_features(gap_text& out, const target_catalog& catalog, std::string_view lead,
                             feature_set features) {
    if (!features.empty() && out.size() != 0) out << " and ";
    for (const unsigned each : numbers_in(features)) {
        out << lead << catalog.features[each]->name;
        lead = ", ";
    }
}

struct coverage_gap {
    gap_text dag;
    gap_text circumstances; ///< This says when it fails, such as without a feature.
    bool is_undecided;      ///< The proof gave up on it.
};

using gap_list = bounded_list<coverage_gap, max_findings>;

/// The findings refer to the gaps' text.
constexpr void report_gaps(reporter& out, const gap_list& gaps) {
    for (const coverage_gap& each : gaps) {
        const finding found = out.target.members.blame(
            each.is_undecided ? tag::coverage_unproven : tag::uncovered, make_text(each.dag.view()),
            make_text(each.circumstances.view()));
        bool is_new = true;
        for (const finding& known : out.found) is_new &= !says_the_same(known, found);
        if (is_new && !out.is_waived(no_term, tag::uncovered)) out.report(no_term, found);
    }
    out.found.overflowed |= gaps.overflowed && out.found.size != 0;
}

} // namespace ctisel::inline v1::detail
