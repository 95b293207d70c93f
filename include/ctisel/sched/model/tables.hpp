// Trims a resolved model to the arrays that reach the program.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/machine_tables.hpp>
#include <ctisel/sched/model/resolve.hpp>
#include <string_view>

namespace ctisel::inline v1::detail {

using model_pool = class_pool<16384>;

template <class Target, std::size_t Model>
inline constexpr model_pool model_pool_of = [] {
    model_pool merged{};
    for (const batch_pool* batch : batch_pools_of<Target, Model>) merged.append(*batch);
    return merged;
}();

template <std::size_t Count>
constexpr std::array<std::string_view, Count> names_of(const term* const* declared) {
    std::array<std::string_view, Count> names{};
    std::string_view* next = names.data();
    for (std::size_t i = 0; i != Count; ++i)
        *next++ = {declared[i]->name.data, declared[i]->name.size};
    return names;
}

template <class Target, std::size_t Model, bool OfWrites>
struct described_names {
    static constexpr list<const term*> described = OfWrites
                                                       ? model_index_of<Target, Model>.writes.view()
                                                       : model_index_of<Target, Model>.reads.view();
    static constexpr auto keys = keys_of<described.size>(described);
    static constexpr auto sorted = in_name_order<described.size>(keys.view());
    static constexpr auto names = names_of<described.size>(sorted.items);
};

template <class Target>
inline constexpr auto writer_names =
    names_of<sched_usage_of<Target>.writers.size>(sched_usage_of<Target>.writers.items);

template <class Target>
inline constexpr auto predicate_names =
    names_of<sched_usage_of<Target>.predicates.size>(sched_usage_of<Target>.predicates.items);

constexpr auto list_group_members(const resource_table& table) {
    bounded_list<std::uint16_t, max_resources * max_resources> members{};
    for (const resource_model& group : table.resources)
        for (const register_unit member : group.members) members.push(member);
    return members;
}

template <std::size_t Count>
constexpr std::array<processor_resource, Count>
list_resources(const resource_table& table, std::span<const std::uint16_t> members) {
    std::array<processor_resource, Count> listed{};
    for (std::size_t i = 0; i != Count; ++i) {
        const resource_model& each = table.resources[i];
        const auto count = static_cast<std::size_t>(each.members.size());
        listed[i] = {
            each.declared->name.view(), each.units,
            static_cast<std::int16_t>(sched_setting(*each.declared, sched_word::buffer, -1)),
            each.super, members.first(count)};
        members = members.subspan(count);
    }
    return listed;
}

template <class Target, std::size_t Model>
struct processor_data {
    static constexpr const model_pool& pool = model_pool_of<Target, Model>;
    static constexpr const resource_table& table = resource_table_of<Target, Model>;

    static constexpr auto roots = trim<pool.roots.size>(pool.roots.items);
    static constexpr auto decisions = trim<pool.decisions.size>(pool.decisions.items);
    static constexpr auto classes = trim<pool.classes.size>(pool.classes.items);
    static constexpr auto writes = trim<pool.writes.size>(pool.writes.items);
    static constexpr auto uses = trim<pool.uses.size>(pool.uses.items);
    static constexpr auto advances = trim<pool.advances.size>(pool.advances.items);
    static constexpr auto members =
        trim<list_group_members(table).size>(list_group_members(table).items);
    static constexpr auto resources = list_resources<table.resources.size>(table, members);

    static constexpr processor_model named(const term& processor) {
        static_assert(!pool.overflowed(), "ctisel[limit-exceeded]: over 16384 scheduling classes "
                                          "in a model; use fewer variants");
        const term& model = *model_index_of<Target, Model>.model;
        const std::int64_t buffer = sched_setting(model, sched_word::buffer, 0);
        return {processor.name.view(),
                model.name.view(),
                static_cast<unsigned>(sched_setting(model, sched_word::issue_width, 1)),
                static_cast<unsigned>(buffer < 0 ? 0 : buffer),
                model_index_of<Target, Model>.is_complete,
                resources,
                described_names<Target, Model, true>::names,
                described_names<Target, Model, false>::names,
                writer_names<Target>,
                predicate_names<Target>,
                {roots, decisions, classes, writes, uses, advances}};
    }
};

} // namespace ctisel::inline v1::detail
