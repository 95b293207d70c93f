// Features as bit masks, with what they imply and exclude.
#pragma once

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <cstddef>
#include <cstdint>
#include <ctisel/model/catalog.hpp>
#include <ctisel/support/bit_set.hpp>

namespace ctisel::inline v1 {

/// Some of one target's features: see `features_of`.
struct feature_set {
    std::uint64_t bits = 0;
    std::uint64_t more_bits = 0; ///< For the features after a target's first 64.

    constexpr bool empty() const { return (bits | more_bits) == 0; }
    constexpr bool includes(feature_set other) const {
        return ((other.bits & ~bits) | (other.more_bits & ~more_bits)) == 0;
    }
    friend constexpr feature_set operator|(feature_set a, feature_set b) {
        return {a.bits | b.bits, a.more_bits | b.more_bits};
    }
    friend constexpr feature_set operator&(feature_set a, feature_set b) {
        return {a.bits & b.bits, a.more_bits & b.more_bits};
    }
    friend constexpr feature_set operator-(feature_set a, feature_set b) {
        return {a.bits & ~b.bits, a.more_bits & ~b.more_bits};
    }
    constexpr feature_set& operator|=(feature_set other) { return *this = *this | other; }
    friend constexpr bool operator==(feature_set, feature_set) = default;
};

namespace detail {

constexpr feature_set only_feature(std::size_t number) {
    return number < 64 ? feature_set{std::uint64_t{1} << number, 0}
                       : feature_set{0, std::uint64_t{1} << (number - 64)};
}
constexpr bool has_feature(feature_set set, std::size_t number) {
    return (((number < 64 ? set.bits : set.more_bits) >> (number % 64)) & 1U) != 0;
}
constexpr bool share_feature(feature_set a, feature_set b) {
    return ((a.bits & b.bits) | (a.more_bits & b.more_bits)) != 0;
}
/// The features' numbers, to count or to loop over.
constexpr bit_set<unsigned, max_features> numbers_in(feature_set set) {
    return {set.bits, set.more_bits};
}

/// When a rule or an instruction applies.
struct feature_condition {
    feature_set needs;
    feature_set lacks;

    constexpr bool always_holds() const {
        return (needs.bits | needs.more_bits | lacks.bits | lacks.more_bits) == 0;
    }
    constexpr bool holds(feature_set present) const {
        return present.includes(needs) && !share_feature(lacks, present);
    }
    /// Both must hold.
    friend constexpr feature_condition operator&(const feature_condition& a,
                                                 const feature_condition& b) {
        return {a.needs | b.needs, a.lacks | b.lacks};
    }
};

struct feature_model : declaration_model {
    std::size_t count;
    feature_set implied[max_features];  ///< This is reflexive and transitive.
    feature_set excluded[max_features]; ///< As declared, in both directions.
    feature_set enabled;                ///< These are known at compile time to be present.
    feature_set disabled;               ///< These are known at compile time to be absent.

    constexpr feature_set all() const {
        feature_set features;
        for (std::size_t i = 0; i < count; ++i) features |= only_feature(i);
        return features;
    }
    constexpr feature_set with_implied(feature_set features) const {
        for (const unsigned each : numbers_in(features)) features |= implied[each];
        return features;
    }
    /// Whether no feature implies or excludes another.
    constexpr bool are_unrelated() const {
        for (std::size_t i = 0; i < count; ++i)
            if (implied[i] != only_feature(i) || !excluded[i].empty()) return false;
        return true;
    }
    /// The features must include all that they imply.
    constexpr bool is_consistent(feature_set features) const {
        for (const unsigned each : numbers_in(features))
            if (share_feature(features, excluded[each])) return false;
        return true;
    }
    /// Whether some feature set meets the condition, whatever the target enables and disables.
    constexpr bool admits(const feature_condition& condition) const {
        const feature_set least = with_implied(condition.needs);
        return !share_feature(least, condition.lacks) && is_consistent(least);
    }
    /// Whether some feature set that the target allows meets the condition.
    constexpr bool is_possible(const feature_condition& condition) const {
        return condition.always_holds() || admits(condition & feature_condition{enabled, disabled});
    }
    /// What is left of a condition to decide at run time.
    constexpr feature_condition open_part(const feature_condition& condition) const {
        return {condition.needs - enabled, condition.lacks - disabled};
    }
};

constexpr feature_set mask_of(const target_catalog& catalog, list<const term*> features) {
    feature_set mask;
    for (const term* feature : features)
        mask |= only_feature(catalog.features.find(feature->name.hash));
    return mask;
}

/// The `needs` and `lacks` among a declaration's attributes.
constexpr feature_condition condition_of(const target_catalog& catalog, const term& syntax) {
    feature_condition condition{};
    if ((syntax.summary & has_features) == 0) return condition;
    for_each_attribute(syntax, [&](const term& attribute) {
        if (attribute.kind == word::needs) condition.needs |= mask_of(catalog, attribute.children);
        if (attribute.kind == word::lacks) condition.lacks |= mask_of(catalog, attribute.children);
    });
    return condition;
}

constexpr void relate_feature(feature_model& model, const target_catalog& catalog,
                              std::size_t number) {
    model.implied[number] |= only_feature(number);
    for (const term* attribute : catalog.features[number]->children) {
        if (attribute->kind == word::implies)
            model.implied[number] |= mask_of(catalog, attribute->children);
        if (attribute->kind != word::excludes) continue;
        model.excluded[number] |= mask_of(catalog, attribute->children);
        for (const term* other : attribute->children)
            model.excluded[catalog.features.find(other->name.hash)] |= only_feature(number);
    }
}

constexpr feature_model make_feature_model(const target_members& members,
                                           const target_catalog& catalog) {
    feature_model model{};
    model.name = members.name;
    model.where = members.where;
    if (catalog.problem) return model;
    model.count = catalog.features.size;
    for (std::size_t i = 0; i < model.count; ++i) relate_feature(model, catalog, i);
    for (std::size_t through = 0; through < model.count; ++through)
        for (std::size_t i = 0; i < model.count; ++i)
            if (has_feature(model.implied[i], through)) model.implied[i] |= model.implied[through];

    // A later attribute overrides an earlier one, so that a target can change what it inherits.
    for (const term* attribute : members.attributes) {
        if (attribute->kind != word::enables && attribute->kind != word::disables) continue;
        const feature_set mask = mask_of(catalog, attribute->children);
        (attribute->kind == word::enables ? model.enabled : model.disabled) |= mask;
        feature_set& opposite = attribute->kind == word::enables ? model.disabled : model.enabled;
        opposite = opposite - mask;
    }
    const feature_set declared = model.enabled;
    model.enabled = model.with_implied(declared);
    feature_set ruled_out;
    for (std::size_t i = 0; i < model.count; ++i) {
        if (model.is_possible({only_feature(i), {}})) continue;
        ruled_out |= only_feature(i);
        if (has_feature(declared, i)) model.fail(tag::feature_conflict, catalog.features[i]->name);
    }
    model.disabled = ruled_out;
    return model;
}

} // namespace detail
} // namespace ctisel::inline v1
