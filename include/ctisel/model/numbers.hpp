// The numbers that a target gives to its declarations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/target.hpp>

namespace ctisel::inline v1 {
namespace detail {

/// `Wanted` is a parameter so that the error names it.
template <class Target, class Wanted, std::size_t Number>
constexpr std::size_t required_number() {
    static_assert(Number != not_found || !is_well_formed<Target>,
                  "ctisel[not-in-target]: the target has no such member; add it to the target");
    return Number == not_found ? 0 : Number;
}

template <class Target, class Member>
inline constexpr std::size_t member_number =
    required_number<Target, Member, model_of<Target>.number_of(instruction_model_of<Member>)>();

template <class Target, class Feature>
inline constexpr std::size_t feature_number =
    required_number<Target, Feature,
                    catalog_of<Target>.features.find(term_of<Feature>.name.hash)>();

} // namespace detail

template <class Target, class Instruction>
inline constexpr opcode opcode_of =
    static_cast<opcode>(generic_opcode_count + detail::member_number<Target, Instruction>);

/// The `id` of an operand of this form.
template <class Target, class Form>
inline constexpr auto form_id_of = static_cast<std::uint32_t>(detail::member_number<Target, Form>);

template <class Target, class Class>
inline constexpr auto class_id_of = static_cast<std::uint8_t>(
    detail::required_number<Target, Class,
                            detail::catalog_of<Target>.number_of(detail::class_model_of<Class>)>());

template <class Target, fixed_string Name>
inline constexpr register_unit unit_of =
    detail::registers_of<Target>
        .registers[detail::required_number<Target, dsl::reg<Name>,
                                           detail::registers_of<Target>.registers.find(detail::text_of<Name>.hash)>()]
        .unit;

/// The features and all that they imply.
template <class Target, class... Features>
inline constexpr feature_set features_of = detail::feature_model_of<Target>.with_implied(
    (feature_set{} | ... | detail::only_feature(detail::feature_number<Target, Features>)));

} // namespace ctisel::inline v1
