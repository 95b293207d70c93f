// The outcome of an allocation in words, with the target's names. None of them reaches a program
// that does not ask.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/target.hpp>
#include <ctisel/regalloc/allocation.hpp>
#include <ctisel/support/text_buffer.hpp>
#include <span>
#include <string_view>
#include <type_traits>

namespace ctisel::inline v1 {

/// Text that needs no heap.
struct allocation_report : detail::text_buffer<160> {};

namespace detail::regalloc {

struct register_name {
    std::uint8_t register_class;
    register_unit unit;
    std::string_view in_class;
    std::string_view own;
};

constexpr std::size_t count_register_names(const target_catalog& catalog) {
    std::size_t count = 0;
    for (const class_model* each : catalog.classes) count += each->registers.size;
    return count;
}

template <class Target>
inline constexpr auto register_names_of = [] {
    std::array<register_name, count_register_names(catalog_of<Target>)> names{};
    register_name* next = names.data();
    for (std::size_t id = 0; id < catalog_of<Target>.classes.size; ++id) {
        const class_model& listing = *catalog_of<Target>.classes[id];
        for (const term* each : listing.registers)
            *next++ = {static_cast<std::uint8_t>(id), registers_of<Target>.named(each->name).unit,
                       listing.name.view(), each->name.view()};
    }
    return names;
}();

constexpr void add_register(allocation_report& words, const recipe_request& wanted,
                            std::span<const register_name> names) {
    const bool has_class = wanted.register_class != absent;
    for (const register_name& each : names) {
        if (each.unit != wanted.unit || (has_class && each.register_class != wanted.register_class))
            continue;
        if (has_class) words << "<" << each.in_class << ">";
        words << " for " << each.own;
        return;
    }
    if (has_class) words << "<class " << std::int64_t{wanted.register_class} << ">";
    words << " for register unit " << std::int64_t{wanted.unit};
}

constexpr allocation_report describe_with(const allocation& outcome,
                                          std::span<const register_name> names) {
    allocation_report words;
    if (outcome.error != allocation_error::missing_recipe) {
        words << describe(outcome.error);
        return words;
    }
    const recipe_request& wanted = outcome.missing;
    // Every other recipe of a class is found through the class's copy.
    const bool lacks_copy = is_for_a_class(wanted.kind) && wanted.register_class == absent;
    const recipe_kind kind = lacks_copy ? recipe_kind::copy : wanted.kind;
    words << "the convention lacks ";
    if (lacks_copy && wanted.unit == absent) {
        words << "overflows_into, which its callees have";
        return words;
    }
    words << describe(kind);
    if (is_for_a_class(kind)) add_register(words, wanted, names);
    if (takes_offset(kind)) words << " at offset " << std::int64_t{wanted.amount};
    if (takes_size(kind)) words << " for " << std::int64_t{wanted.amount} << " bytes";
    return words;
}

} // namespace detail::regalloc

/// "the convention lacks to_spill<GPR> for r8 at offset 4". Without a target, it gives the class
/// and the register by number.
template <class Target = void>
constexpr allocation_report describe(const allocation& outcome) {
    if constexpr (std::is_void_v<Target>) {
        return detail::regalloc::describe_with(outcome, {});
    } else {
        return detail::regalloc::describe_with(outcome,
                                               detail::regalloc::register_names_of<Target>);
    }
}

} // namespace ctisel::inline v1
