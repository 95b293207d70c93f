// Looks up what the checks say about one declaration of a deliberately wrong target.
#pragma once

#include <ctisel/check/explain.hpp>
#include <string>
#include <string_view>

/// Each finding's tag and sentence, without places and remedies. Empty if there is none.
template <class Target>
std::string said_of(std::string_view subject) {
    std::string all;
    for (const ctisel::finding& each : ctisel::findings<Target>) {
        if (each.subject != subject) continue;
        ctisel::finding placeless = each;
        placeless.where = placeless.other = {};
        const std::string sentence(ctisel::detail::explain_briefly(placeless).view());
        all += (all.empty() ? "" : " | ") + std::string(slug(each.tag)) +
               sentence.substr(subject.size());
    }
    return all;
}
