#include "cross/target.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace cross {
namespace {

/// `missing` says what is not there, if nothing has the name.
const auto& find_named(const auto& all, std::string_view name, const auto& name_of,
                       const std::string& missing) {
    std::string known;
    for (const auto& each : all) {
        if (name_of(each) == name) return each;
        known.append(known.empty() ? "" : ", ").append(name_of(each));
    }
    throw std::invalid_argument(missing + "; there is " + (known.empty() ? "none" : known));
}

std::string in_quotes(std::string_view name) { return '"' + std::string(name) + '"'; }

} // namespace

const ctisel::tuning* target::find_processor(std::string_view name) const {
    if (name.empty()) return nullptr;
    return &find_named(
        processors, name, [](const ctisel::tuning& it) { return it.model.name; },
        "the target has no processor " + in_quotes(name));
}

ctisel::feature_set target::find_features(std::string_view names) const {
    ctisel::feature_set found;
    while (!names.empty()) {
        const std::string_view name = names.substr(0, names.find(','));
        names.remove_prefix(std::min(name.size() + 1, names.size()));
        found |= find_named(
                     extensions, name, [](const extension& it) { return it.name; },
                     "the target has no feature " + in_quotes(name))
                     .features;
    }
    return found;
}

const target& find_target(std::string_view name) {
    static constexpr std::array all{CROSS_TARGETS};
    const std::string_view host = host_architecture ? target_name(*host_architecture) : "";
    return *find_named(
        all, name.empty() ? host : name, [](const target* it) { return target_name(it->isa); },
        "no target for " + (name.empty() ? "this host" : in_quotes(name)));
}

} // namespace cross
