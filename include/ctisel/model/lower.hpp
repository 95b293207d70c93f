// Lowers DSL types to terms. Each type is lowered once, into a variable template that points to
// those of its children. So each has a constant evaluation of its own, which stays far below the
// compilers' step limits, and a word that many declarations share costs nothing more.
#pragma once

#include <boost/mp11/list.hpp>
#include <cstddef>
#include <ctisel/model/grammar.hpp>
#include <ctisel/model/instruction.hpp>
#include <ctisel/model/lower_rule.hpp>
#include <ctisel/support/type_name.hpp>
#include <type_traits>
#include <utility>

namespace ctisel::inline v1::detail {

template <class Type>
constexpr term lower();

/// For all but plain words and applied operations, whose classes it would instantiate.
template <class Type>
inline constexpr term declared_term_of = lower<Type>();

template <class Type>
inline constexpr const term& term_of = declared_term_of<Type>;

template <class... Children>
inline constexpr const term* children_of[] = {&term_of<Children>..., &no_term};

template <class Payload>
inline constexpr payload payload_of{};

template <std::int64_t Which, std::int64_t Value>
inline constexpr payload payload_of<numbers<Which, Value>>{{}, Which, Value};

template <fixed_string... Parts>
inline constexpr payload payload_of<letters<Parts...>>{
    make_text(joined<Parts...>.chars, (0 + ... + (sizeof(Parts.chars) - 1))), 0, 0};

template <fixed_string Only>
inline constexpr payload payload_of<letters<Only>>{make_text(Only.chars, sizeof(Only.chars) - 1), 0,
                                                   0};

template <class Letters, std::int64_t Which, std::int64_t Value>
inline constexpr payload payload_of<letters_and_numbers<Letters, numbers<Which, Value>>>{
    payload_of<Letters>.name, Which, Value};

/// Takes a `syntax` apart, without instantiating it.
template <class Syntax>
struct syntax_traits;

template <word Kind, class Payload, class... Children>
struct syntax_traits<syntax<Kind, Payload, Children...>> {
    static constexpr word kind = Kind;
    using children = boost::mp11::mp_list<Children...>;
};

template <word Kind, class Payload, class... Attributes>
inline constexpr operand_model operand_model_of = lower_operand(
    Kind, payload_of<Payload>.name, {children_of<Attributes...>, sizeof...(Attributes)});

template <word Kind>
inline constexpr bool is_operand_word = operand_words.contains(Kind);

template <word Kind, class Payload, class... Children>
inline constexpr term term_of<syntax<Kind, Payload, Children...>> = make_term(
    word_traits_of<Kind>, payload_of<Payload>, children_of<Children...>, sizeof...(Children));

constexpr term make_operand_term(const operand_model& operand, const word_traits& traits) {
    term made =
        make_term(traits, {operand.name, 0, 0}, operand.attributes.items, operand.attributes.size);
    made.operand = &operand;
    return made;
}

template <word Kind, class Payload, class... Children>
    requires is_operand_word<Kind>
inline constexpr term term_of<syntax<Kind, Payload, Children...>> =
    make_operand_term(operand_model_of<Kind, Payload, Children...>, word_traits_of<Kind>);

template <class Type>
concept dsl_type = requires { typename Type::ctisel_syntax; };

/// The kind of a DSL type, and its arguments as a `boost::mp11::mp_list`.
template <dsl_type Type>
using traits_of = syntax_traits<typename Type::ctisel_syntax>;

template <class Type, word... Kinds>
concept declares = dsl_type<Type> && ((traits_of<Type>::kind == Kinds) || ...);

constexpr term name_term(const term& plain, const text& name, const location& where) {
    term named = plain;
    named.name = name;
    named.where = where;
    named.structure += name.hash;
    named.definition = &plain;
    if (where.line == 0) named.summary |= malformed;
    return named;
}

constexpr bool states_name(const term& plain) {
    return find_attribute(plain, word::name).kind == word::name;
}

constexpr text declared_name(const term& plain, list<char> signature) {
    return states_name(plain) ? find_attribute(plain, word::name).name : unqualified(signature);
}

/// No numbering depends on a rule's name, so compilers may spell that differently.
constexpr bool needs_portable_name(const term& plain, list<char> signature) {
    return plain.kind != word::rule && !states_name(plain) &&
           has_template_arguments(unqualified(signature));
}

/// A declaration's term, before its model is attached. `Type{}` would give this line as the place.
template <class Type>
inline constexpr term named_term_of =
    name_term(term_of<typename Type::ctisel_syntax>,
              declared_name(term_of<typename Type::ctisel_syntax>, function_signature<Type>()),
              Type().ctisel_place);

template <class Type>
    requires(needs_portable_name(term_of<typename Type::ctisel_syntax>, function_signature<Type>()))
inline constexpr term named_term_of<Type> =
    name_term(term_of<typename Type::ctisel_syntax>, portable_name<Type>(), Type().ctisel_place);

/// An alias has no name and no place of its own.
template <class Syntax>
inline constexpr term named_term_of<declaration<Syntax>> =
    name_term(term_of<Syntax>, text_of<"an alias">, {"", 0});

template <class Type>
inline constexpr type_model type_model_of = lower_type(named_term_of<Type>);

template <class Type>
inline constexpr operation_model operation_model_of = lower_operation(named_term_of<Type>);

template <class Type>
inline constexpr class_model class_model_of = lower_class(named_term_of<Type>);

template <class Type>
inline constexpr instruction_model instruction_model_of = lower_instruction(named_term_of<Type>);

template <>
inline constexpr instruction_model instruction_model_of<void> = no_instruction;

/// `Owner` is the instruction or form whose pattern this is, or else `void`.
template <class Type, class Owner>
inline constexpr rule_model rule_model_of =
    lower_rule(named_term_of<Type>, instruction_model_of<Owner>, 0);

template <class Type, class Owner, std::size_t Choices, std::size_t... Alternative>
inline constexpr rule_model rule_models_of[] = {
    lower_rule(named_term_of<Type>, instruction_model_of<Owner>, Alternative, Choices)...};

constexpr term with_rules(const term& named, const instruction_model& own, const rule_model* rules,
                          std::size_t count) {
    term lowered = named;
    lowered.instruction = &own;
    lowered.rules = {rules, count};
    return lowered;
}

template <class Type, class Owner, std::size_t Choices, std::size_t... Alternative>
constexpr term lower_alternatives(std::index_sequence<Alternative...> /*alternatives*/) {
    constexpr const rule_model* rules = rule_models_of<Type, Owner, Choices, Alternative...>;
    constexpr std::size_t count = Choices * (1 + std::size_t{rules->narrower_types});
    if constexpr (count > sizeof...(Alternative)) {
        return lower_alternatives<Type, Owner, Choices>(std::make_index_sequence<count>());
    } else {
        return with_rules(named_term_of<Type>, instruction_model_of<Owner>, rules, count);
    }
}

/// Defined by `joined_registers.hpp`.
template <class Joined>
struct half_moves;

/// Defined by <ctisel/expansions.hpp>.
template <class Target>
struct adopting_target;

template <class Type>
constexpr term lower_declaration() {
    constexpr word kind = named_term_of<Type>.kind;
    term lowered = named_term_of<Type>;
    if constexpr (kind == word::value_type) {
        lowered.type = &type_model_of<Type>;
        if (!lowered.type->is_standard()) lowered.summary |= has_own_types;
    } else if constexpr (kind == word::register_class || kind == word::nonterminal) {
        lowered.value_class = &class_model_of<Type>;
        lowered.summary |= lowered.value_class->effects;
        if constexpr (class_model_of<Type>.relation == word::joins)
            lowered.definition = &term_of<typename half_moves<Type>::all>;
    } else if constexpr (kind == word::operation) {
        lowered.operation = &operation_model_of<Type>;
        lowered.summary =
            (lowered.summary & (malformed | has_own_types)) | lowered.operation->properties;
        lowered.children = {};
        lowered.lacks_low = lowered.lacks_high = 0;
    } else if constexpr (kind == word::fragment) {
        if (lowered.children.size > 1) lowered.summary |= has_choices;
        lowered.children = {};
        lowered.lacks_low = lowered.lacks_high = 0;
    } else if constexpr (kind == word::target) {
        if constexpr (find_attribute(named_term_of<Type>, word::adopts).kind == word::adopts)
            lowered = adopting_target<Type>::lower();
    }
    return lowered;
}

template <class Type>
constexpr term lower_unnamed() {
    if constexpr (dsl_type<Type>) {
        return term_of<typename Type::ctisel_syntax>;
    } else {
        term foreign{};
        foreign.name = spelling_of<Type>;
        foreign.structure = foreign.name.hash;
        return foreign;
    }
}

constexpr bool may_have_rules(const term& named) {
    return named.kind == word::rule || named.kind == word::instruction || named.kind == word::form;
}

template <class Type>
concept named_declaration = requires { &Type::ctisel_place; };

template <class Type>
constexpr term lower() {
    if constexpr (!named_declaration<Type>) {
        return lower_unnamed<Type>();
    } else if constexpr (!may_have_rules(named_term_of<Type>)) {
        return lower_declaration<Type>();
    } else {
        using owner = std::conditional_t<named_term_of<Type>.kind == word::rule, void, Type>;
        constexpr std::size_t choices = rule_count(named_term_of<Type>);
        if constexpr (choices == 0) {
            return with_rules(named_term_of<Type>, instruction_model_of<owner>, nullptr, 0);
        } else {
            return lower_alternatives<Type, owner, choices>(std::make_index_sequence<choices>());
        }
    }
}

// Targets have thousands of instructions and rules. A function template costs GCC several times
// what a variable does, so the usual ones are lowered without any.

constexpr bool has_rules(const term& named, word kind, std::size_t count) {
    return named.kind == kind && rule_count(named) == count;
}

template <named_declaration Type>
    requires(has_rules(named_term_of<Type>, word::instruction, 0))
inline constexpr term declared_term_of<Type> =
    with_rules(named_term_of<Type>, instruction_model_of<Type>, nullptr, 0);

template <named_declaration Type>
    requires(has_rules(named_term_of<Type>, word::instruction, 1)) &&
                (rule_model_of<Type, Type>.narrower_types == 0)
inline constexpr term declared_term_of<Type> = with_rules(named_term_of<Type>,
                                                          instruction_model_of<Type>,
                                                          &rule_model_of<Type, Type>, 1);

template <named_declaration Type>
    requires(has_rules(named_term_of<Type>, word::rule, 1)) &&
                (rule_model_of<Type, void>.narrower_types == 0)
inline constexpr term declared_term_of<Type> = with_rules(named_term_of<Type>, no_instruction,
                                                          &rule_model_of<Type, void>, 1);

constexpr term apply(const term& declared, const term* const* arguments, std::size_t count) {
    term applied = declared;
    applied.children = {arguments, count};
    std::uint64_t structure = declared.structure;
    for (std::size_t i = 0; i < count; ++i) {
        const term& argument = *arguments[i];
        applied.summary |= argument.summary;
        structure = (structure + argument.structure) * structure_factor;
        if (argument.kind != word::operation && argument.kind != word::in &&
            !application.rest.contains(argument.kind))
            applied.summary |= malformed;
    }
    applied.structure = structure ^ structure >> 32U;
    return applied;
}

/// As a variable, it is worked out once and not at each application.
template <class Type>
inline constexpr bool is_applicable = declares<Type, word::operation, word::fragment>;

/// An operation or a fragment, applied. Only `Applied<>` is ever instantiated.
template <template <class...> class Applied, class First, class... Rest>
    requires is_applicable<Applied<>>
inline constexpr term term_of<Applied<First, Rest...>> =
    apply(term_of<Applied<>>, children_of<First, Rest...>, 1 + sizeof...(Rest));

} // namespace ctisel::inline v1::detail
