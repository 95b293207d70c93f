// What `--cpu` and `--features` choose.
#pragma once

#include <ctisel/backend.hpp>
#include <ctisel/code.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace wasmjit {

using cycle_table = std::span<const std::uint16_t>;

struct tuning {
    ctisel::processor_model model;
    cycle_table rule_cycles;
};

/// Null for an empty name. Throws `std::invalid_argument`.
inline const tuning* find_tuning(std::span<const tuning> processors, std::string_view name) {
    if (name.empty()) return nullptr;
    std::string known;
    for (const tuning& each : processors) {
        if (each.model.name == name) return &each;
        known.append(known.empty() ? "" : ", ").append(each.model.name);
    }
    throw std::invalid_argument("the target has no processor \"" + std::string(name) +
                                "\"; there is " + (known.empty() ? "none" : known));
}

struct extension {
    std::string_view name;
    ctisel::feature_set features;
};

/// `names` has commas between them. Throws `std::invalid_argument`.
inline ctisel::feature_set find_extensions(std::span<const extension> known,
                                           std::string_view names) {
    if (names.empty()) return {};
    const std::string_view name = names.substr(0, names.find(','));
    names.remove_prefix(std::min(name.size() + 1, names.size()));
    std::string listed;
    for (const extension& each : known) {
        if (each.name == name) return each.features | find_extensions(known, names);
        listed.append(listed.empty() ? "" : ", ").append(each.name);
    }
    throw std::invalid_argument("the target has no feature \"" + std::string(name) +
                                "\"; there is " + (listed.empty() ? "none" : listed));
}

/// A comment for each block of allocated code, with the cycles that it takes as a loop.
template <class Code, class Name>
std::string list_estimates(const ctisel::machine_tables& machine,
                           const ctisel::processor_model& processor, const Code& code, Name name) {
    std::vector<std::byte> memory((32 + 4 * processor.resources.size()) << 10);
    std::string text;
    const auto blocks = code.blocks();
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        const std::size_t end = i + 1 < blocks.size() ? blocks[i + 1].first : code.size();
        const ctisel::cycle_estimate estimate = ctisel::estimate_cycles(
            machine, processor, code, {.first = blocks[i].first, .end = end, .iterations = 100},
            ctisel::arena(memory));
        text.append("# ").append(name(blocks[i].label)).append(": ");
        if (estimate)
            text.append(std::to_string(estimate.cycles)).append(" cycles for 100 rounds\n");
        else
            text.append(describe(estimate.error)).append("\n");
    }
    return text;
}

} // namespace wasmjit
