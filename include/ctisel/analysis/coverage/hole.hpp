// A DAG that cannot be selected, as text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/analysis/coverage/signatures.hpp>
#include <ctisel/analysis/findings.hpp>
#include <string_view>

namespace ctisel::inline v1::detail {

struct phrase : bounded_list<char, 128> {
    constexpr phrase& operator<<(std::string_view part) {
        for (const char c : part) push(c);
        return *this;
    }
    constexpr phrase& operator<<(const text& part) { return *this << part.view(); }

    constexpr phrase& operator<<(std::int64_t number) {
        if (number < 0) push('-');
        const auto bits = static_cast<std::uint64_t>(number);
        const std::uint64_t size_of_number = number < 0 ? 0 - bits : bits;
        std::uint64_t power = 1;
        while (size_of_number / power >= 10) power *= 10;
        for (; power != 0; power /= 10) push(static_cast<char>('0' + size_of_number / power % 10));
        return *this;
    }

    /// As in `rotl:i8(i8, i8)`.
    constexpr phrase& operator<<(const signature& typed) {
        const operation_model& operation = *typed.operation;
        *this << operation.name;
        for (std::size_t i = 0; i < operation.result_count; ++i)
            *this << ":" << typed.types[i]->name;
        for (std::size_t i = 0; i < operation.operand_count; ++i)
            *this << (i == 0 ? "(" : ", ") << typed.operand(i).name;
        if (operation.has(takes_any_operands))
            return *this << (operation.operand_count == 0 ? "(...)" : ", ...)");
        return *this << (operation.operand_count == 0 ? "" : ")");
    }

    /// As in `with A, B`.
    constexpr void name_features(const target_catalog& catalog, std::string_view lead,
                                 std::uint64_t features) {
        if (features != 0 && size != 0) *this << " and ";
        for (std::size_t i = 0; i < catalog.features.size; ++i) {
            if (((features >> i) & 1U) == 0) continue;
            *this << lead << catalog.features[i]->name;
            lead = ", ";
        }
    }

    constexpr text as_text() const { return make_text(items, size); }
};

struct hole {
    phrase dag;
    phrase circumstances; ///< The features, or what else it takes.
};

using hole_list = bounded_list<hole, max_findings>;

/// The findings refer to the holes' text.
constexpr void report_holes(reporter& out, const hole_list& holes) {
    for (const hole& each : holes) {
        const finding found = out.target.members.blame(tag::uncovered, each.dag.as_text(),
                                                       each.circumstances.as_text());
        bool is_new = true;
        for (const finding& known : out.found) is_new &= !says_the_same(known, found);
        if (is_new) out.report(no_term, found);
    }
    out.found.overflowed |= holes.overflowed && out.found.size != 0;
}

} // namespace ctisel::inline v1::detail
