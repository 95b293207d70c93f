// Gathers a target's `linking::facts`, and trims their model to the tables that reach the program.
#pragma once

#include <array>
#include <boost/mp11/algorithm.hpp>
#include <cstddef>
#include <ctisel/check/convention_of.hpp>
#include <ctisel/dsl/target.hpp>
#include <ctisel/emit/linking_model.hpp>
#include <string_view>
#include <utility>

namespace ctisel::inline v1 {

namespace detail {

template <const auto& Names, std::size_t Position>
inline constexpr term listed_name =
    make_term(word_traits_of<word::string>, {make_text(Names[Position]), 0, 0}, nullptr, 0);

template <const auto& Names, std::size_t... Position>
inline constexpr const term* listed_names[] = {&listed_name<Names, Position>..., &no_term};

template <const auto& Names>
inline constexpr term term_of<names_in<Names>> =
    []<std::size_t... Position>(std::index_sequence<Position...>) {
        return make_term(word_traits_of<word::group>, {}, listed_names<Names, Position...>,
                         sizeof...(Position));
    }(std::make_index_sequence<std::size(Names)>());

template <class... Words>
dsl::group<Words...> deferred_words(syntax<word::linking, deferred<Words...>>);

/// The words below a member, as nested groups: those behind an `extends`, or those in `facts`.
template <class Member, word Wanted>
constexpr auto gather_linking();

template <word Wanted, class... Members>
auto gather_each(boost::mp11::mp_list<Members...>)
    -> dsl::group<decltype(gather_linking<Members, Wanted>())...>;

template <class Owner, word Wanted>
using gathered_below = decltype(gather_each<Wanted>(typename traits_of<Owner>::children()));

template <class Member, word Wanted>
constexpr auto gather_linking() {
    constexpr const term& at = term_of<Member>;
    if constexpr (at.kind == word::target) {
        return dsl::group<gathered_below<Member, word::extends>,
                          gathered_below<Member, word::linking>>();
    } else if constexpr (at.kind == word::linking && Wanted == word::linking) {
        return decltype(deferred_words(typename Member::ctisel_syntax()))();
    } else if constexpr (at.kind == Wanted || (at.kind == word::group && at.may_have(Wanted))) {
        return gathered_below<Member, Wanted>();
    } else {
        return dsl::group<>();
    }
}

template <class Target>
constexpr convention_tables calls_of() {
    if constexpr (has_convention<Target>) {
        return convention_of<Target>;
    } else {
        return {};
    }
}

template <class Target>
inline constexpr linking_model linking_model_of =
    read_linking(model_of<Target>, term_of<decltype(gather_linking<Target, word::linking>())>,
                 calls_of<Target>());

template <const term* Unit>
constexpr relocation_kind with_patch(relocation_kind kind) {
    kind.patch = &patch_unit<Unit>;
    kind.formula = formula_of(kind.patch, static_cast<std::uint32_t>(Unit->value / 8));
    return kind;
}

/// Defined by <ctisel/compile.hpp> and <ctisel/legalize.hpp>.
template <class Target>
struct planned_routines;

template <class Target>
constexpr list<const term*> listed_routines() {
    if constexpr (members_of<Target>.has_attribute(word::linking)) {
        return linking_model_of<Target>.routines;
    } else {
        return {};
    }
}

/// The routines that the linking facts list, and then those that expansions call.
template <class Target>
inline constexpr auto routine_names_of = [] {
    constexpr std::size_t planned = [] {
        if constexpr (has_expansions<Target>) return planned_routines<Target>::all.size();
        return std::size_t{0};
    }();
    std::array<std::string_view, listed_routines<Target>().size + planned> names{};
    std::size_t next = 0;
    for (const term* each : listed_routines<Target>()) names[next++] = each->name.view();
    if constexpr (has_expansions<Target>)
        for (const auto& each : planned_routines<Target>::all) names[next++] = each.name;
    return names;
}();

/// It has only the routines, which a target without linking facts may have too.
template <class Target>
inline constexpr object_format routine_symbols_of = [] {
    object_format made{.routine_names = routine_names_of<Target>};
    if (has_expansions<Target>) made.first_routine = default_first_routine;
    if constexpr (listed_routines<Target>().size != 0)
        made.first_routine = linking_model_of<Target>.settings.first_routine;
    return made;
}();

template <class Target>
struct linking_data {
    static constexpr const linking_model& model = linking_model_of<Target>;
    static constexpr std::size_t kind_count = model.problem ? 0 : model.kinds.size;

    static constexpr auto kinds = []<std::size_t... Kind>(std::index_sequence<Kind...>) {
        return std::array<relocation_kind, sizeof...(Kind)>{
            with_patch<model.kinds[Kind].unit>(model.kinds[Kind].kind)...};
    }(std::make_index_sequence<kind_count>());
    static constexpr auto numbers = trim<model.dwarf_numbers.size>(model.dwarf_numbers.items);
    static constexpr auto stub = trim<model.jump_stub.length>(model.jump_stub.bits);
    static constexpr auto features = trim<model.features.size>(model.features.items);

    static constexpr object_format format() {
        object_format made = model.settings;
        made.relocation_kinds = kinds;
        made.unwind.numbers = numbers;
        made.first_routine = routine_symbols_of<Target>.first_routine;
        made.routine_names = routine_symbols_of<Target>.routine_names;
        made.jump_stub = stub;
        made.optional_features = features;
        return made;
    }
};

template <class Target>
inline constexpr finding linking_finding =
    linking_model_of<Target>.problem
        ? linking_model_of<Target>.problem
        : find_ambiguous_kinds(linking_model_of<Target>, linking_data<Target>::kinds);

template <class Target>
constexpr object_format checked_format() {
    if constexpr (!verdict<Target, stage::encoding_shapes>::diagnose()) {
        if constexpr (!verdict_on<linking_finding<Target>>::diagnose())
            return linking_data<Target>::format();
    }
    return {};
}

} // namespace detail

/// What `object_file` and the JIT need to know of a target. A mistake in its facts is an error
/// here.
template <class Target>
inline constexpr object_format object_format_of = detail::checked_format<Target>();

namespace detail {

template <class Target>
constexpr const object_format* format_if_any() {
    if constexpr (members_of<Target>.has_attribute(word::linking)) {
        return &object_format_of<Target>;
    } else {
        return nullptr;
    }
}

} // namespace detail

} // namespace ctisel::inline v1
