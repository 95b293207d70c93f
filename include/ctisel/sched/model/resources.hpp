// Collects a model's resources: those that it lists, and the units that its writes use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/sched/model/model_index.hpp>
#include <ctisel/sched/model/name_order.hpp>

namespace ctisel::inline v1::detail {

using resource_set = register_set;
inline constexpr std::size_t max_resources = max_register_units;

struct resource_model {
    const term* declared;
    std::uint16_t units;
    std::uint16_t super;
    resource_set members; ///< Empty unless it is a group.
    /// What using it also uses: its chain of supers, and the groups that contain all of it.
    resource_set implied;
    finding problem; ///< This is reported only if a write uses the resource.
};

struct resource_table {
    bounded_list<resource_model, max_resources> resources; ///< In name order.
    keyed_list<std::uint16_t, 2 * max_resources> numbers;  ///< By name, and by kind.
    finding_list findings;

    constexpr std::uint16_t number_of(const term& resource) const {
        const std::size_t found = numbers.find(resource.name.hash);
        return found == not_found ? no_resource : numbers.items[found];
    }
};

class resource_collector {
public:
    constexpr resource_collector(const target_model& target, const term& model,
                                 resource_table& table)
        : model_(model), table_(table), out_{target} {}

    constexpr void run(const sched_declarations& declared) {
        for_each_attribute(model_, [&](const term& member) {
            if (!sched_sets::resources.has(member)) return;
            if (sched_kind(member) != sched_word::resource_kind) add_term(found_, member, out_);
        });
        follow(model_);
        for (const term* alias : declared.aliases)
            if (!describes_itself(*alias->children[1])) follow(*alias);
        for (std::size_t i = 0; i < found_.size; ++i) follow(*found_[i]);
        if (found_.overflowed || wanted_.overflowed)
            out_.report_unwaivable(
                blame_term(model_, tag::limit_exceeded, text_of<"128 resources">));

        number();
        for (const term* each : wanted_) check_units(*each);
        if (out_.found.size == 0) relate();
        table_.findings = out_.found;
    }

private:
    /// A unit joins the model by being named. A group or a kind must be provided by the model.
    constexpr void follow(const term& owner) {
        constexpr sched_set dead_ends{sched_word::predicate,  sched_word::read,
                                      sched_word::of_kind,    sched_word::read_advance,
                                      sched_word::release_at, sched_word::acquire_at,
                                      sched_word::matching};
        for (std::size_t i = 0; i < owner.children.size; ++i) {
            const term& part = *owner.children.items[i];
            if (!sched_sets::resources.has(part)) {
                if (part.children.size != 0 && part.kind != word::instruction &&
                    !dead_ends.has(part))
                    follow(part);
            } else if (sched_kind(part) == sched_word::resource) {
                add_term(found_, part, out_);
            } else {
                add_term(wanted_, part, out_);
            }
        }
    }

    constexpr void number() {
        const auto keys = keys_of<max_resources>(found_.view());
        for (const term* declared : in_name_order<max_resources>(keys.view())) {
            const auto units =
                static_cast<std::uint16_t>(sched_setting(*declared, sched_word::units, 1));
            const auto number = static_cast<std::uint16_t>(
                table_.resources.push({declared, units, no_resource, {}, {}, {}}));
            table_.numbers.add(declared->name.hash, number);
            const term& kind = find_sched(*declared, sched_word::of_kind);
            if (!is_given(kind)) continue;
            const text& name = kind.children[0]->name;
            if (table_.numbers[table_.numbers.add(name.hash, number)] != number)
                ambiguous_.add(name.hash, declared);
        }
    }

    constexpr void check_units(const term& wanted) {
        if (table_.number_of(wanted) == no_resource)
            out_.report_unwaivable(blame_term(model_, tag::no_units_for_kind, wanted.name));
        if (const std::size_t second = ambiguous_.find(wanted.name.hash); second != not_found)
            out_.report_unwaivable(
                blame_term(model_, tag::multiple_units_for_kind, wanted.name,
                           table_.resources[table_.number_of(wanted)].declared->name,
                           ambiguous_[second]->name));
    }

    constexpr void relate() {
        for (std::size_t i = 0; i < table_.resources.size; ++i) read_links(table_.resources[i]);
        for (unsigned i = 0; i < table_.resources.size; ++i) {
            add_supers(table_.resources[i]);
            add_groups(i);
            for (std::size_t other = 0; other < i; ++other)
                check_overlap(table_.resources[other], table_.resources[i]);
        }
    }

    constexpr void read_links(resource_model& resource) {
        const term& super = find_sched(*resource.declared, sched_word::super);
        if (is_given(super)) resource.super = table_.number_of(*super.children[0]);
        if (sched_kind(*resource.declared) != sched_word::resource_group) return;
        resource.units = 0;
        for_each_attribute(*resource.declared, [&](const term& member) {
            if (!sched_sets::resources.has(member)) return;
            const std::uint16_t number = table_.number_of(member);
            if (resource.members.contains(number))
                out_.report_unwaivable(
                    blame_term(*resource.declared, tag::duplicate_name, member.name));
            resource.members |= resource_set::of(number);
            resource.units += table_.resources[number].units;
        });
    }

    constexpr void add_supers(resource_model& resource) const {
        for (std::uint16_t at = resource.super; at != no_resource && !resource.problem;
             at = table_.resources[at].super) {
            const term& super = *table_.resources[at].declared;
            if (sched_kind(super) == sched_word::resource_group)
                resource.problem = blame_term(*resource.declared, tag::group_as_super, super.name);
            if (resource.implied.contains(at))
                resource.problem = blame_term(*resource.declared, tag::limit_exceeded,
                                              text_of<"128 supers, which form a cycle">);
            resource.implied |= resource_set::of(at);
        }
    }

    constexpr void add_groups(unsigned number) {
        resource_model& resource = table_.resources[number];
        const resource_set own =
            resource.members.empty() ? resource_set::of(number) : resource.members;
        for (unsigned i = 0; i < table_.resources.size; ++i)
            if (i != number && table_.resources[i].members.includes(own))
                resource.implied |= resource_set::of(i);
    }

    constexpr void check_overlap(const resource_model& a, const resource_model& b) {
        if ((a.members & b.members).empty() || a.members.includes(b.members) ||
            b.members.includes(a.members) || !(a.implied & b.implied).empty())
            return;
        out_.report(model_, blame_term(model_, tag::overlapping_groups, a.declared->name,
                                       b.declared->name));
    }

    const term& model_;
    resource_table& table_;
    reporter out_;
    keyed_list<const term*, max_resources> found_{};
    keyed_list<const term*, max_resources> wanted_{};
    keyed_list<const term*, max_resources> ambiguous_{};
};

constexpr resource_table collect_resources(const target_model& target,
                                           const sched_declarations& declared, std::size_t number) {
    resource_table table{};
    resource_collector(target, *declared.models[number], table).run(declared);
    return table;
}

template <class Target, std::size_t Model>
inline constexpr resource_table resource_table_of =
    collect_resources(model_of<Target>, sched_declarations_of<Target>, Model);

} // namespace ctisel::inline v1::detail
