// Features as bit masks, with what they imply and exclude.
#pragma once

#include <ctisel/model/diagnostics.hpp> // First, since an error lists the way to it.

#include <cstddef>
#include <cstdint>
#include <ctisel/model/catalog.hpp>

namespace ctisel::inline v1 {

/// Some of one target's features: see `features_of`.
struct feature_set {
    std::uint64_t bits = 0;

    constexpr bool includes(feature_set other) const { return (other.bits & ~bits) == 0; }
    friend constexpr feature_set operator|(feature_set a, feature_set b) {
        return {a.bits | b.bits};
    }
    constexpr feature_set& operator|=(feature_set other) { return *this = *this | other; }
    friend constexpr bool operator==(feature_set, feature_set) = default;
};

namespace detail {

/// When a rule or an instruction applies.
struct feature_condition {
    std::uint64_t needs;
    std::uint64_t lacks;

    constexpr bool holds(std::uint64_t present) const {
        return (needs & ~present) == 0 && (lacks & present) == 0;
    }
};

struct feature_model : declaration_model {
    std::size_t count;
    std::uint64_t implied[max_features];  ///< This is reflexive and transitive.
    std::uint64_t excluded[max_features]; ///< As declared, in both directions.
    std::uint64_t enabled;                ///< These are known at compile time to be present.
    std::uint64_t disabled;               ///< These are known at compile time to be absent.

    constexpr std::uint64_t with_implied(std::uint64_t features) const {
        for (std::size_t i = 0; i < count; ++i)
            if (((features >> i) & 1U) != 0) features |= implied[i];
        return features;
    }
    /// Whether no feature implies or excludes another.
    constexpr bool are_unrelated() const {
        for (std::size_t i = 0; i < count; ++i)
            if (implied[i] != std::uint64_t{1} << i || excluded[i] != 0) return false;
        return true;
    }
    constexpr bool is_consistent(std::uint64_t features) const {
        features = with_implied(features);
        for (std::size_t i = 0; i < count; ++i)
            if (((features >> i) & 1U) != 0 && (features & excluded[i]) != 0) return false;
        return true;
    }
    /// Whether some feature set meets the condition, whatever the target enables and disables.
    constexpr bool admits(feature_condition condition) const {
        return (with_implied(condition.needs) & condition.lacks) == 0 &&
               is_consistent(condition.needs);
    }
    /// Whether some feature set that the target allows meets the condition.
    constexpr bool is_possible(feature_condition condition) const {
        if ((condition.needs | condition.lacks) == 0) return true;
        const std::uint64_t least = with_implied(condition.needs | enabled);
        return (least & (condition.lacks | disabled)) == 0 && is_consistent(least);
    }
};

constexpr std::uint64_t mask_of(const target_catalog& catalog, list<const term*> features) {
    std::uint64_t mask = 0;
    for (const term* feature : features)
        mask |= std::uint64_t{1} << catalog.features.find(feature->name.hash);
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
    model.implied[number] |= std::uint64_t{1} << number;
    for (const term* attribute : catalog.features[number]->children) {
        if (attribute->kind == word::implies)
            model.implied[number] |= mask_of(catalog, attribute->children);
        if (attribute->kind != word::excludes) continue;
        model.excluded[number] |= mask_of(catalog, attribute->children);
        for (const term* other : attribute->children)
            model.excluded[catalog.features.find(other->name.hash)] |= std::uint64_t{1} << number;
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
            if (((model.implied[i] >> through) & 1U) != 0)
                model.implied[i] |= model.implied[through];

    // A later attribute overrides an earlier one, so that a target can change what it inherits.
    for (const term* attribute : members.attributes) {
        if (attribute->kind != word::enables && attribute->kind != word::disables) continue;
        const std::uint64_t mask = mask_of(catalog, attribute->children);
        (attribute->kind == word::enables ? model.enabled : model.disabled) |= mask;
        (attribute->kind == word::enables ? model.disabled : model.enabled) &= ~mask;
    }
    const std::uint64_t declared = model.enabled;
    model.enabled = model.with_implied(declared);
    std::uint64_t ruled_out = 0;
    for (std::size_t i = 0; i < model.count; ++i) {
        if (model.is_possible({std::uint64_t{1} << i, 0})) continue;
        ruled_out |= std::uint64_t{1} << i;
        if (((declared >> i) & 1U) != 0)
            model.fail(tag::feature_conflict, catalog.features[i]->name);
    }
    model.disabled = ruled_out;
    return model;
}

} // namespace detail
} // namespace ctisel::inline v1
