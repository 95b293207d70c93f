// The operations and types that a target's `restricted_to` attributes leave it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/rule.hpp>

namespace ctisel::inline v1::detail {

inline constexpr std::size_t max_restricted_operations = 1024;

/// Visits what a `restricted_to` lists in its `operations`, or in its `types`.
template <class Visit>
constexpr void for_each_listed(const term& restricted, word kind, const Visit& visit) {
    for_each_attribute(restricted, [&](const term& part) {
        if (part.kind == kind)
            for (const term* listed : part.children) visit(*listed);
    });
}

/// The selector handles these itself, or no IR can do without them.
constexpr bool needs_no_listing(operation_id id) {
    return id == operation_id::constant || id == operation_id::label || id == operation_id::phi ||
           row_of(id).kind == operation_kind::incoming;
}

class restriction {
public:
    /// A target keeps only what all its restrictions allow, so one that extends it can narrow it.
    constexpr void narrow(const term& restricted) {
        last_ = &restricted;
        operations_.narrow(restricted, word::operations);
        types_.narrow(restricted, word::types);
    }

    /// For what the expansions of the listed operations need.
    constexpr void admit(operation_id id) {
        operations_.ids.add(static_cast<std::uint64_t>(id), true);
    }
    constexpr void admit(type_id type) { types_.ids.add(static_cast<std::uint64_t>(type), true); }

    constexpr bool is_given() const { return last_->kind == word::restricted_to; }
    constexpr const term& last() const { return *last_; }
    constexpr bool overflowed() const { return operations_.ids.overflowed; }

    constexpr bool lists_narrow_integer() const {
        return types_.is_given && (types_.allows(static_cast<std::uint64_t>(type_id::i8)) ||
                                   types_.allows(static_cast<std::uint64_t>(type_id::i16)));
    }

    constexpr bool allows(operation_id id) const {
        return operations_.allows(static_cast<std::uint64_t>(id)) || needs_no_listing(id);
    }
    constexpr bool allows(const type_model& type) const {
        return types_.allows(static_cast<std::uint64_t>(type.id)) || type.id == type_id::none ||
               type.id == type_id::label;
    }
    constexpr bool allows(const rule_model& rule) const {
        for (const pattern_node& node : rule.nodes)
            if ((node.source->kind != word::in && !allows(matched_operation(*node.source))) ||
                !allows(*node.type))
                return false;
        for (const rule_result& result : rule.results)
            if (!allows(*result.type)) return false;
        return true;
    }

private:
    struct filter {
        bool is_given;
        keyed_list<bool, max_restricted_operations> ids;

        constexpr bool allows(std::uint64_t id) const {
            return !is_given || ids.find(id) != not_found;
        }
        constexpr void narrow(const term& restricted, word kind) {
            if (find_attribute(restricted, kind).kind != kind) return;
            filter narrowed{true, {}};
            for_each_listed(restricted, kind, [&](const term& listed) {
                const std::uint64_t id = kind == word::types
                                             ? static_cast<std::uint64_t>(listed.type->id)
                                             : static_cast<std::uint64_t>(listed.operation->id);
                if (allows(id)) narrowed.ids.add(id, true);
            });
            *this = narrowed;
        }
    };

    const term* last_ = &no_term;
    filter operations_{};
    filter types_{};
};

} // namespace ctisel::inline v1::detail
