// Lowers a declared convention to `convention_tables`.
#pragma once

#include <array>
#include <bit>
#include <boost/mp11/algorithm.hpp>
#include <boost/mp11/list.hpp>
#include <cstddef>
#include <cstdint>
#include <ctisel/backend/convention_tables.hpp>
#include <ctisel/backend/regalloc/recipe_lowering.hpp>
#include <ctisel/dsl/convention.hpp>
#include <type_traits>

namespace ctisel::inline v1::detail::conventions {

template <fixed_string Name>
struct is_named {
    template <class Word>
    using fn =
        mp::mp_bool<parts<Word>::kind == word::extension && parts<Word>::text() == Name.chars>;
};

template <class Declaration, fixed_string Name>
using words_named = mp::mp_copy_if_q<flattened<children<Declaration>>, is_named<Name>>;

/// A list of the target's own conventions, followed by those that it inherits.
template <class Target>
struct declared_by {
    template <class Base>
    using inherited = typename declared_by<Base>::type;
    using bases = mp::mp_apply<mp::mp_append,
                               mp::mp_transform<children, children_of_kind<Target, word::extends>>>;
    using type = mp::mp_apply<mp::mp_append, mp::mp_push_front<mp::mp_transform<inherited, bases>,
                                                               words_named<Target, "convention">>>;
};

template <class Target>
struct convention_in {
    using found = typename declared_by<Target>::type;
    static_assert(!mp::mp_empty<found>::value,
                  "ctisel[no-convention]: Target has no calling convention; add a convention<...> "
                  "to its attributes");
    using type = mp::mp_front<mp::mp_push_back<found, dsl::convention<>>>;
};

template <class Target, class Role, class Registers = mp::mp_pop_front<children<Role>>>
struct lowered_role;
template <class Target, class Role, class... Registers>
struct lowered_role<Target, Role, mp::mp_list<Registers...>> {
    static constexpr std::array<register_unit, sizeof...(Registers)> units{
        unit_of<Target, parts<Registers>::name>...};
    static constexpr register_sequence sequence{class_id_of<Target, mp::mp_front<children<Role>>>,
                                                units};
};

template <class Target, class One, class Other>
constexpr opposite_branches lower_opposites(mp::mp_list<One, Other> /*pair*/) {
    if constexpr (parts<One>::kind == word::form) {
        return {static_cast<std::uint16_t>(form_id_of<Target, One>),
                static_cast<std::uint16_t>(form_id_of<Target, Other>), true};
    } else {
        return {static_cast<std::uint16_t>(opcode_of<Target, One>),
                static_cast<std::uint16_t>(opcode_of<Target, Other>), false};
    }
}

template <class Target, class Convention>
struct lowered {
    template <fixed_string Name>
    static constexpr std::uint32_t number(std::uint32_t otherwise) {
        using given = words_named<Convention, Name>;
        if constexpr (mp::mp_empty<given>::value) {
            return otherwise;
        } else {
            return static_cast<std::uint32_t>(parts<mp::mp_back<given>>::first);
        }
    }

    template <register_role... Wanted>
    struct has_role {
        template <class Role>
        using fn = mp::mp_bool<((parts<Role>::first == static_cast<int>(Wanted)) || ...)>;
    };

    template <register_role... Wanted>
    static constexpr auto sequences = []<class... Roles>(mp::mp_list<Roles...>) {
        return std::array<register_sequence, sizeof...(Roles)>{
            lowered_role<Target, Roles>::sequence...};
    }(mp::mp_copy_if_q<words_named<Convention, "role">, has_role<Wanted...>>{});

    static constexpr auto recipes = []<class... Recipes>(mp::mp_list<Recipes...>) {
        return std::array<recipe, sizeof...(Recipes)>{lowered_recipe<Target, Recipes>::value...};
    }(words_named<Convention, "recipe">{});

    static constexpr auto overflows = []<class... Words>(mp::mp_list<Words...>) {
        return std::array<argument_overflow, sizeof...(Words)>{
            argument_overflow{class_id_of<Target, mp::mp_first<children<Words>>>,
                              class_id_of<Target, mp::mp_second<children<Words>>>}...};
    }(words_named<Convention, "overflows_into">{});

    static constexpr auto opposites = []<class... Words>(mp::mp_list<Words...>) {
        return std::array<opposite_branches, sizeof...(Words)>{
            lower_opposites<Target>(children<Words>{})...};
    }(words_named<Convention, "opposites">{});

    static constexpr register_set preferred() {
        register_set units;
        for (const register_sequence& each : sequences<register_role::preferred>) {
            for (const register_unit unit : each.units) units |= register_set::of(unit);
        }
        return units;
    }

    static constexpr register_unit stack_pointer() {
        using given = words_named<Convention, "stack_pointer">;
        if constexpr (mp::mp_empty<given>::value) {
            return absent;
        } else {
            return unit_of<Target, parts<mp::mp_front<children<mp::mp_back<given>>>>::name>;
        }
    }

    static constexpr convention_tables make() {
        constexpr std::uint32_t alignment = number<"stack_alignment">(1);
        constexpr std::uint32_t stack_word = number<"stack_word">(1);
        constexpr std::uint32_t pair_alignment = number<"pair_alignment">(1);
        static_assert(std::has_single_bit(alignment) && std::has_single_bit(stack_word) &&
                          std::has_single_bit(pair_alignment),
                      "ctisel[convention-alignment]: an alignment or the stack_word of Convention "
                      "is not a power of two; correct it");
        register_unit link = absent;
        for (const register_sequence& each : sequences<register_role::link>) link = each.units[0];
        return {stack_pointer(),
                link,
                alignment,
                stack_word,
                number<"return_address_bytes">(0),
                number<"stack_guard_bytes">(0),
                sequences<register_role::argument>,
                sequences<register_role::result>,
                sequences<register_role::callee_saved, register_role::link>,
                recipes,
                pair_alignment,
                overflows,
                opposites,
                preferred(),
                number<"prefers_in_place">(0) != 0};
    }
};

// These are not constexpr, so that compilers report them with a short backtrace.
template <class Instruction>
void report_recipe_operands() {
    static_assert(sizeof(Instruction) == 0,
                  "ctisel[recipe-operands]: a recipe's emit does not match Instruction; give every "
                  "operand in order, outputs first, with a nested emit for each form, "
                  "computing only with add, sub, neg, bit_and, shl and ashr");
}
template <class Instruction>
void report_recipe_flags() {
    static_assert(sizeof(Instruction) == 0,
                  "ctisel[recipe-flags]: Instruction changes a flag, but a copy, spill or reload "
                  "may follow a compare; use one that keeps the flags");
}

template <class Target, class Recipes>
struct faults;
template <class Target, class... Recipes>
struct faults<Target, mp::mp_list<Recipes...>> {
    using misfits = mp::mp_append<typename lowered_recipe<Target, Recipes>::misfits...>;
    using spoilers = mp::mp_append<typename lowered_recipe<Target, Recipes>::spoilers...>;
};

template <class Target, class Convention>
constexpr convention_tables checked() {
    using found = faults<Target, words_named<Convention, "recipe">>;
    if constexpr (!mp::mp_empty<typename found::misfits>::value) {
        static_cast<void>(&report_recipe_operands<mp::mp_front<typename found::misfits>>);
    } else if constexpr (!mp::mp_empty<typename found::spoilers>::value) {
        static_cast<void>(&report_recipe_flags<mp::mp_front<typename found::spoilers>>);
    }
    return lowered<Target, Convention>::make();
}

} // namespace ctisel::inline v1::detail::conventions

namespace ctisel::inline v1 {

/// The tables of the target's convention, or of another one for the same target.
template <class Target,
          class Convention = typename detail::conventions::convention_in<Target>::type>
inline constexpr convention_tables convention_of =
    detail::conventions::checked<Target, Convention>();

} // namespace ctisel::inline v1
