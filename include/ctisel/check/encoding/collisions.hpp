// Finds two instructions that can have the same bytes. Those with equal samples certainly can.
// Encodings of a fixed length are also split into groups by the bits that they all fix, as a
// decoder would split them. Members of different groups differ in a fixed bit or in length, so only
// those of one group need to be compared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/encoding/bit_pattern.hpp>
#include <ctisel/check/encoding/sample.hpp>
#include <ctisel/check/encoding/shape.hpp>
#include <utility>

namespace ctisel::inline v1::detail::encodings {

struct signature {
    std::uint64_t sample = 0; ///< Zero if there is none.
    std::uint64_t length = 0; ///< Zero unless it is a `bit_pattern`.
    known_bits fixed;
};

constexpr signature signature_of(const class_numbers& numbers,
                                 const instruction_model& instruction) {
    if (instruction.is_form || instruction.is_pseudo) return {};
    sample bytes;
    sampler(numbers, instruction, bytes).write(*instruction.encoding);
    const bit_pattern pattern(instruction);
    return {bytes.is_valid ? bytes.hash : 0, pattern.is_valid ? raw(pattern.length) : 0,
            pattern.fixed};
}

template <class Target>
constexpr auto find_signatures(std::size_t first, std::size_t end) {
    bounded_list<signature, encodings_in_batch> batch{};
    for (std::size_t i = first; i < end; ++i)
        batch.push(signature_of(class_numbers_of<Target>, *encoded_of<Target>[i]));
    return batch;
}

/// One for each instruction, in the order of `encoded_of`.
template <std::size_t Count, class Element>
struct per_encoding {
    Element of[Count + 1];
};

template <class Target>
inline constexpr auto signatures_of = [] {
    constexpr std::size_t count = encoded_of<Target>.size;
    per_encoding<count, signature> all{};
    std::size_t next = 0;
    for (const auto* batch : in_batches<find_signatures<Target>, count, encodings_in_batch>)
        for (const signature& each : *batch) all.of[next++] = each;
    return all;
}();

/// Instructions with one key form a group. Zero is the key of those that are in none.
template <std::size_t Count>
using group_keys = per_encoding<Count, std::uint64_t>;

template <std::size_t Count>
constexpr group_keys<Count> keys_from(const per_encoding<Count, signature>& signatures,
                                      std::uint64_t signature::* member) {
    group_keys<Count> keys{};
    for (std::size_t i = 0; i < Count; ++i) keys.of[i] = signatures.of[i].*member;
    return keys;
}

/// Splits each group by the bits that all of its members fix, as a decoder would.
template <std::size_t Count>
constexpr group_keys<Count> split_groups(const per_encoding<Count, signature>& signatures,
                                         group_keys<Count> keys) {
    keyed_list<std::uint64_t, Count + 1> common{};
    per_encoding<Count, std::size_t> groups{};
    for (std::size_t i = 0; i < Count; ++i) {
        if (keys.of[i] == 0) continue;
        groups.of[i] = common.add(keys.of[i], ~std::uint64_t{0});
        common.items[groups.of[i]] &= signatures.of[i].fixed.mask;
    }
    for (std::size_t i = 0; i < Count; ++i)
        if (keys.of[i] != 0)
            keys.of[i] =
                mix(mix(0, keys.of[i]), signatures.of[i].fixed.value & common.items[groups.of[i]]);
    return keys;
}

template <class Target, int Splits>
inline constexpr auto pattern_keys =
    split_groups(signatures_of<Target>, pattern_keys<Target, Splits - 1>);

template <class Target>
inline constexpr auto pattern_keys<Target, 0> =
    keys_from(signatures_of<Target>, &signature::length);

/// For each instruction, the position plus one of the one before it in its group; else zero.
template <std::size_t Count>
constexpr per_encoding<Count, std::size_t> link_groups(const group_keys<Count>& keys) {
    keyed_list<std::size_t, Count + 1> latest{};
    per_encoding<Count, std::size_t> links{};
    for (std::size_t i = 0; i < Count; ++i)
        if (keys.of[i] != 0)
            links.of[i] = std::exchange(latest.items[latest.add(keys.of[i], 0)], i + 1);
    return links;
}

template <class Target>
inline constexpr auto sample_links =
    link_groups(keys_from(signatures_of<Target>, &signature::sample));

template <class Target>
inline constexpr auto pattern_links = link_groups(pattern_keys<Target, 4>);

constexpr const text& original_of(const instruction_model& instruction) {
    const term& alias = find_attribute(*instruction.syntax, word::alias_of);
    return alias.kind == word::alias_of ? original_of(*alias.children[0]->instruction)
                                        : instruction.name;
}

constexpr bool must_differ(const reporter& out, const instruction_model& a,
                           const instruction_model& b) {
    const feature_condition x = condition_of(out.target.catalog, *a.syntax);
    const feature_condition y = condition_of(out.target.catalog, *b.syntax);
    return !out.is_waived(*a.syntax, tag::duplicate_encoding) &&
           !out.is_waived(*b.syntax, tag::duplicate_encoding) && original_of(a) != original_of(b) &&
           out.target.features.is_possible(x & y);
}

template <class Target>
constexpr const instruction_model& earlier_duplicate(reporter& out, std::size_t position) {
    const auto& all = encoded_of<Target>;
    const instruction_model& own = *all[position];
    for (std::size_t link = sample_links<Target>.of[position]; link != 0;
         link = sample_links<Target>.of[link - 1])
        if (must_differ(out, own, *all[link - 1])) return *all[link - 1];
    const known_bits& fixed = signatures_of<Target>.of[position].fixed;
    for (std::size_t link = pattern_links<Target>.of[position]; link != 0;
         link = pattern_links<Target>.of[link - 1]) {
        const instruction_model& other = *all.items[link - 1];
        if (!fixed.agrees_with(signatures_of<Target>.of[link - 1].fixed) ||
            !must_differ(out, own, other))
            continue;
        const search_result collision =
            collision_search(out.target, bit_pattern(own), bit_pattern(other)).run();
        if (collision == search_result::found) return other;
        if (collision == search_result::unknown)
            out.report_doubt(*own.syntax, {tag::duplicate_encoding, &own, &other});
    }
    return no_instruction;
}

template <class Target>
constexpr finding_list find_collisions(std::size_t first, std::size_t end) {
    reporter out{model_of<Target>};
    for (std::size_t i = first; i < end; ++i) {
        const instruction_model& own = *encoded_of<Target>.items[i];
        const instruction_model& other = earlier_duplicate<Target>(out, i);
        if (!other.name.empty())
            out.report(*own.syntax,
                       own.blame(tag::duplicate_encoding, other.name).with(other.where));
    }
    return out.found;
}

template <class Target>
constexpr finding_list check_collisions() {
    return join(in_batches<find_collisions<Target>, encoded_of<Target>.size, encodings_in_batch>);
}

/// The number of instructions that are no `bit_pattern`, and so are compared by their samples
/// alone.
template <class Target>
constexpr std::size_t count_sampled() {
    std::size_t count = 0;
    for (std::size_t i = 0; i < encoded_of<Target>.size; ++i) {
        const instruction_model& each = *encoded_of<Target>.items[i];
        if (!each.is_form && !each.is_pseudo && signatures_of<Target>.of[i].length == 0) ++count;
    }
    return count;
}

} // namespace ctisel::inline v1::detail::encodings
