// Indexes one model's members by the write, read or itinerary that each describes.
#pragma once

#include <cstddef>
#include <ctisel/sched/model/declarations.hpp>

namespace ctisel::inline v1::detail {

inline constexpr std::size_t max_overrides = 8192;

/// What a model puts in the place of a write, a read or an itinerary. A second one is an error
/// only where something needs it.
struct replacement {
    const term* first;
    bool is_repeated;
};

struct replacement_map : keyed_list<replacement, max_accesses> {
    constexpr void note(const term& key, const term& value) {
        const std::size_t count = size;
        const std::size_t position = add(key.name.hash, {&value, false});
        items[position].is_repeated = position != count;
    }
};

struct name_pattern_use {
    text pattern;
    std::size_t override_number;
};

struct model_index {
    const term* model;
    /// False if it describes no write at all. Every instruction is then undescribed.
    bool describes_writes;
    bool is_complete;
    term_set listed;       ///< Its own writes, reads and variants.
    term_set descriptions; ///< Each `write_res` and `read_advance`, by its subject.
    bounded_list<const term*, max_accesses> writes; ///< The writes that it describes.
    bounded_list<const term*, max_accesses> reads;
    replacement_map aliases;
    replacement_map itineraries; ///< Maps each itinerary to its `timing`.
    bounded_list<const term*, max_overrides> overrides;
    bounded_list<name_pattern_use, max_overrides> patterns;
    keyed_list<bool, 64> unsupported_features;
    finding_list findings;
};

class model_indexer {
public:
    constexpr model_indexer(const target_model& target, model_index& index)
        : index_(index), out_{target} {}

    constexpr void run(const sched_declarations& declared) {
        for (const term* alias : declared.aliases) add(*alias);
        for_each_attribute(*index_.model, [&](const term& member) { add(member); });
        if (index_.descriptions.overflowed || index_.overrides.overflowed ||
            index_.patterns.overflowed || index_.itineraries.overflowed ||
            index_.unsupported_features.overflowed)
            out_.report_unwaivable(
                blame_term(*index_.model, tag::limit_exceeded,
                           text_of<"16384 descriptions, 8192 overrides or 64 features">));
        index_.findings = out_.found;
    }

private:
    constexpr void add(const term& member) {
        switch (sched_kind(member)) {
        case sched_word::write_res:
        case sched_word::read_advance: return add_description(member);
        case sched_word::alias:
            return index_.aliases.note(*member.children[0], *member.children[1]);
        case sched_word::instruction_timing: return add_override(member);
        case sched_word::complete: index_.is_complete = true; return;
        case sched_word::itinerary_timing: return add_itineraries(member);
        case sched_word::unsupported_features:
            return for_each_attribute(member, [&](const term& feature) {
                index_.unsupported_features.add(feature.name.hash, true);
            });
        default: break;
        }
        if (sched_sets::accesses.has(member) && add_term(index_.listed, member, out_) &&
            describes_itself(member))
            note_described(member);
    }

    constexpr void note_described(const term& access) {
        const bool is_write = sched_sets::writes.has(access);
        (is_write ? index_.writes : index_.reads).push(&access);
        index_.describes_writes |= is_write;
    }

    constexpr void add_description(const term& description) {
        const term& subject = find_sched(description, sched_sets::accesses);
        const std::size_t count = index_.descriptions.size;
        if (index_.descriptions.add(subject.name.hash, &description) == count &&
            !describes_itself(subject))
            return note_described(subject);
        if (!index_.descriptions.overflowed)
            out_.report_unwaivable(
                blame_term(*index_.model, tag::duplicate_writeres, subject.name));
    }

    constexpr void add_override(const term& mapping) {
        const std::size_t number = index_.overrides.push(&mapping);
        for_each_attribute(mapping, [&](const term& part) {
            if (sched_kind(part) != sched_word::matching) return;
            for (const term* pattern : part.children) index_.patterns.push({pattern->name, number});
        });
        if (index_.describes_writes) return;
        for_each_attribute(find_sched(mapping, sched_word::timing), [&](const term& entry) {
            const term& access = sched_kind(entry) == sched_word::on ? *entry.children[0] : entry;
            index_.describes_writes |= sched_sets::writes.has(access) && describes_itself(access);
        });
    }

    constexpr void add_itineraries(const term& mapping) {
        index_.describes_writes = true;
        const term& timing = find_sched(mapping, sched_word::timing);
        for_each_attribute(mapping, [&](const term& part) {
            if (sched_kind(part) == sched_word::itinerary) index_.itineraries.note(part, timing);
        });
    }

    model_index& index_;
    reporter out_;
};

constexpr model_index index_model(const target_model& target, const sched_declarations& declared,
                                  std::size_t number) {
    model_index index{};
    index.model = declared.models[number];
    model_indexer(target, index).run(declared);
    return index;
}

template <class Target, std::size_t Model>
inline constexpr model_index model_index_of =
    index_model(model_of<Target>, sched_declarations_of<Target>, Model);

} // namespace ctisel::inline v1::detail
