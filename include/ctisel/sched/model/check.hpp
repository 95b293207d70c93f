// Gathers the findings of all of a target's scheduling models.
#pragma once

#include <cstddef>
#include <ctisel/check/stages.hpp>
#include <ctisel/sched/model/resolve.hpp>
#include <initializer_list>
#include <utility>

namespace ctisel::inline v1::detail {

/// A mistake often causes others, so they are listed as llvm-tblgen would meet them.
constexpr unsigned phase_of(tag kind) {
    switch (kind) {
    case tag::alias_kind_mismatch: return 1;
    case tag::alias_of_alias: return 2;
    case tag::instregex_no_match:
    case tag::overlapping_instrw: return 3;
    case tag::undefined_model: return 4;
    case tag::duplicate_itinerary_class:
    case tag::multiple_variants: return 5;
    case tag::missing_sched_model:
    case tag::no_units_for_kind:
    case tag::multiple_units_for_kind: return 6;
    case tag::unused_valid_write: return 7;
    case tag::overlapping_groups: return 8;
    case tag::incomplete_model: return 9;
    case tag::duplicate_name:
    case tag::limit_exceeded: return 0;
    default: return 10;
    }
}

constexpr finding_list join_by_phase(std::initializer_list<const finding_list*> parts) {
    finding_list all{};
    for (unsigned phase = 0; phase <= phase_of(tag::none) && !all.overflowed; ++phase)
        for (const finding_list* part : parts)
            for (std::size_t i = 0; i < part->size; ++i)
                if (phase_of(part->items[i].tag) == phase) all.push(part->items[i]);
    return all;
}

template <class Target, std::size_t Model>
inline constexpr finding_list model_findings =
    []<std::size_t... Batch>(std::index_sequence<Batch...>) {
        return join_by_phase({&model_index_of<Target, Model>.findings,
                              &override_table_of<Target, Model>.findings,
                              &resource_table_of<Target, Model>.findings,
                              &batch_pools_of<Target, Model>[Batch] -> findings...});
    }(std::make_index_sequence<batch_pools_of<Target, Model>.size()>());

template <class Target, std::size_t... Model>
constexpr finding_list check_models(std::index_sequence<Model...> /*models*/) {
    return join_by_phase({&sched_declarations_of<Target>.findings, &sched_usage_of<Target>.findings,
                          &model_findings<Target, Model>...});
}

template <class Target>
inline constexpr finding_list sched_syntax_findings =
    check_sched_syntax(model_of<Target>, term_of<Target>);

template <class Target>
struct scheduling_check {
    static constexpr finding_list run() {
        if constexpr (sched_syntax_findings<Target>.size != 0) {
            return sched_syntax_findings<Target>;
        } else {
            return check_models<Target>(
                std::make_index_sequence<sched_declarations_of<Target>.models.size>());
        }
    }
};

} // namespace ctisel::inline v1::detail
