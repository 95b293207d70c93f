// Lowers the `emit`s of a recipe to operands with holes for its arguments.
#pragma once

#include <array>
#include <boost/mp11/algorithm.hpp>
#include <boost/mp11/list.hpp>
#include <cstddef>
#include <cstdint>
#include <ctisel/backend/convention_tables.hpp>
#include <ctisel/ctisel.hpp>
#include <string_view>
#include <type_traits>

namespace ctisel::inline v1::detail::conventions {

namespace mp = boost::mp11;

template <class Syntax>
struct syntax_parts;
template <word Kind, fixed_string Text, std::int64_t First, std::int64_t Second, class... Children>
struct syntax_parts<syntax<Kind, Text, First, Second, Children...>> {
    static constexpr word kind = Kind;
    static constexpr auto name = Text;
    static constexpr std::int64_t first = First;
    static constexpr std::int64_t second = Second;
    using children = mp::mp_list<Children...>;
    static constexpr std::string_view text() { return {name.chars, name.size()}; }
};

template <class Word>
using parts = syntax_parts<typename Word::ctisel_syntax>;
template <class Word>
using children = typename parts<Word>::children;

/// Replaces groups by their members.
template <class Word>
struct members {
    using type = mp::mp_list<Word>;
};
template <class Word>
using members_of = typename members<Word>::type;
template <class List>
using flattened = mp::mp_apply<mp::mp_append, mp::mp_transform<members_of, List>>;
template <class Word>
    requires(parts<Word>::kind == word::group)
struct members<Word> {
    using type = flattened<children<Word>>;
};

template <word Kind>
struct has_kind {
    template <class Word>
    using fn = mp::mp_bool<parts<Word>::kind == Kind>;
};
template <class Word, word Kind>
using children_of_kind = mp::mp_copy_if_q<flattened<children<Word>>, has_kind<Kind>>;

template <class Expression>
struct arithmetic {
    using leaf = parts<Expression>;
    static constexpr bool is_valid =
        leaf::kind == word::lit || (leaf::kind == word::arg && leaf::first < 2);

    static constexpr std::int64_t of(std::int64_t first, std::int64_t second) {
        if (leaf::kind == word::lit) return leaf::first;
        return leaf::first == 0 ? first : second;
    }
};

template <class Left, class Right, auto Combine>
struct combined {
    static constexpr bool is_valid = arithmetic<Left>::is_valid && arithmetic<Right>::is_valid;

    static constexpr std::int64_t of(std::int64_t first, std::int64_t second) {
        return Combine(arithmetic<Left>::of(first, second), arithmetic<Right>::of(first, second));
    }
};
inline constexpr auto sum = [](std::int64_t a, std::int64_t b) { return a + b; };
inline constexpr auto difference = [](std::int64_t a, std::int64_t b) { return a - b; };
inline constexpr auto masked = [](std::int64_t a, std::int64_t b) { return a & b; };
inline constexpr auto shifted_left = [](std::int64_t a, std::int64_t b) { return a << b; };
inline constexpr auto shifted_right = [](std::int64_t a, std::int64_t b) { return a >> b; };

template <class A, class B>
struct arithmetic<dsl::op::add<A, B>> : combined<A, B, sum> {};
template <class A, class B>
struct arithmetic<dsl::op::sub<A, B>> : combined<A, B, difference> {};
template <class A>
struct arithmetic<dsl::op::neg<A>> : combined<dsl::lit<0>, A, difference> {};
template <class A, class B>
struct arithmetic<dsl::op::bit_and<A, B>> : combined<A, B, masked> {};
template <class A, class B>
struct arithmetic<dsl::op::shl<A, B>> : combined<A, B, shifted_left> {};
template <class A, class B>
struct arithmetic<dsl::op::ashr<A, B>> : combined<A, B, shifted_right> {};

/// Builds one step's operands: the declared ones, then those of their forms.
template <class Target>
struct step_builder {
    std::array<recipe_operand, max_recipe_operands> operands{};
    std::size_t count = 0;
    std::uint32_t flags_written = 0;
    bool fits = true;

    template <class... Arguments>
    constexpr void add(const instruction_traits& traits, mp::mp_list<Arguments...> /*arguments*/) {
        flags_written |= tables<Target>.implicit_of(traits).flags_written;
        fits = fits && sizeof...(Arguments) == traits.operand_count &&
               count + sizeof...(Arguments) <= max_recipe_operands;
        if (!fits) return;
        const std::size_t first = count;
        count += sizeof...(Arguments);
        [[maybe_unused]] std::size_t at = 0;
        ((fill<Arguments>(operands[first + at], tables<Target>.operands(traits)[at]), ++at), ...);
    }

    template <class Argument>
    constexpr void fill(recipe_operand& it, const operand_constraint& declared) {
        using source = recipe_operand::source;
        using given = parts<Argument>;
        const bool is_register = declared.kind == operand_kind::virtual_register;
        it = {is_register ? operand_kind::physical_register : declared.kind,
              declared.register_class, declared.is_output};
        fits = fits && (given::kind == word::emit) == (declared.kind == operand_kind::form);
        if constexpr (given::kind == word::emit) {
            it.id =
                static_cast<std::uint16_t>(form_id_of<Target, mp::mp_front<children<Argument>>>);
            it.position = static_cast<std::uint16_t>(count);
            add(tables<Target>.forms[it.id], mp::mp_pop_front<children<Argument>>{});
        } else if constexpr (given::kind == word::reg) {
            fits = fits && is_register;
            it.id = unit_of<Target, given::name>;
        } else if constexpr (given::kind == word::arg) {
            fits = fits && given::first < 2;
            it.number = given::first == 0 ? source::first_argument : source::second_argument;
        } else {
            fits = fits && !is_register && arithmetic<Argument>::is_valid;
            it.number = source::computed;
            it.compute = &arithmetic<Argument>::of;
        }
    }
};

template <class Target, class Emit, bool MustKeepFlags>
struct lowered_step {
    static constexpr opcode code = opcode_of<Target, mp::mp_front<children<Emit>>>;
    static constexpr step_builder<Target> built = [] {
        step_builder<Target> builder;
        // A faulty target has no tables, and has been reported already.
        if (!tables<Target>.instructions.empty())
            builder.add(tables<Target>[code], mp::mp_pop_front<children<Emit>> {});
        return builder;
    }();
    static constexpr auto operands = trim<built.count>(built.operands.data());
    static constexpr recipe_step value{code, operands};

    /// Each lists the instruction if it has that fault.
    using culprit = mp::mp_take_c<children<Emit>, 1>;
    using misfit = mp::mp_if_c<built.fits, mp::mp_list<>, culprit>;
    using spoiler = mp::mp_if_c<MustKeepFlags && built.flags_written != 0, culprit, mp::mp_list<>>;
};

/// No offset or size is negative, or anywhere near the upper limit.
constexpr std::uint32_t clamped(std::int64_t bound) {
    return static_cast<std::uint32_t>(bound < 0 ? 0 : (bound > UINT32_MAX ? UINT32_MAX : bound));
}

template <class Target, class Recipe, class Emits = children_of_kind<Recipe, word::emit>>
struct lowered_recipe;
template <class Target, class Recipe, class... Emits>
struct lowered_recipe<Target, Recipe, mp::mp_list<Emits...>> {
    static constexpr auto kind = static_cast<recipe_kind>(parts<Recipe>::first);
    template <class Emit>
    using step = lowered_step<Target, Emit,
                              (kind <= recipe_kind::reload || kind == recipe_kind::reach_slot)>;
    using misfits = mp::mp_append<typename step<Emits>::misfit...>;
    using spoilers = mp::mp_append<typename step<Emits>::spoiler...>;

    static constexpr std::array<recipe_step, sizeof...(Emits)> steps{step<Emits>::value...};

    static constexpr recipe value = [] {
        recipe made{kind, absent, steps};
        if constexpr (kind <= recipe_kind::pop)
            made.register_class = class_id_of<Target, mp::mp_front<children<Recipe>>>;
        if constexpr (kind == recipe_kind::reach_slot)
            made.replaced = opcode_of<Target, mp::mp_front<children<Recipe>>>;
        using ranges = children_of_kind<Recipe, word::range>;
        if constexpr (!mp::mp_empty<ranges>::value) {
            made.lowest = clamped(parts<mp::mp_front<ranges>>::first);
            made.highest = clamped(parts<mp::mp_front<ranges>>::second);
        }
        return made;
    }();
};

} // namespace ctisel::inline v1::detail::conventions
