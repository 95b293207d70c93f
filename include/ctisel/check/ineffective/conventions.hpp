// Finds the words of a convention that another one overrides. `check/convention/` finds those that
// do not belong there at all.
#pragma once

#include <cstddef>
#include <ctisel/check/ineffective/report.hpp>

namespace ctisel::inline v1::detail::ineffective {

/// Whether a recipe's first word says which class or instruction it is for.
constexpr bool has_subject(const term& recipe) {
    const auto kind = static_cast<recipe_kind>(recipe.value);
    return is_for_a_class(kind) || replaces_instruction(kind);
}

/// The first recipe that fits is used, so one is of no use after another that fits all that it
/// does.
constexpr bool hides(const term& earlier, const term& later) {
    if (earlier.value != later.value ||
        find_attribute(earlier, word::clobbers).kind == word::clobbers ||
        (has_subject(later) && earlier.children[0]->name != later.children[0]->name))
        return false;
    if (is_convention_word(find_attribute(earlier, word::convention), convention_word::only_for))
        return false;
    const term& outer = find_attribute(earlier, word::range);
    const term& inner = find_attribute(later, word::range);
    return outer.kind != word::range || (inner.kind == word::range && outer.value <= inner.value &&
                                         outer.highest >= inner.highest);
}

constexpr void check_convention_words(reporter& out, const term& convention) {
    using enum convention_word;
    const word_reporter site{out, convention};
    bit_set<convention_word, 32> settings;
    bounded_list<const term*, 256> recipes{};
    for_each_attribute(convention, [&](const term& part) {
        if (part.kind == word::waive) return site.check_waiver(part);
        if (part.kind != word::convention) return;
        switch (const auto which = static_cast<convention_word>(part.which)) {
        case stack_pointer:
        case stack_alignment:
        case stack_word:
        case pair_alignment:
        case return_address_bytes:
        case frame_limit:
        case frame_pointer:
        case stack_guard_bytes:
            if (settings.contains(which)) site.report(part, text_of<"a later word overrides it">);
            settings |= settings.of(which);
            return;
        case convention_word::recipe:
            for (std::size_t i = 0; i < recipes.size; ++i)
                if (recipes.items[i]->value == part.value && hides(*recipes.items[i], part))
                    return site.report(part, text_of<"an earlier recipe serves all that it does">);
            recipes.push(&part);
            return;
        default: return;
        }
    });
}

} // namespace ctisel::inline v1::detail::ineffective
