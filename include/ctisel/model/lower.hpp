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

template <class Type>
inline constexpr term term_of = lower<Type>();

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

/// No numbering depends on a rule's name, so compilers may spell that differently.
constexpr bool is_portable(const term& plain, const text& spelling) {
    return plain.kind == word::rule || !has_template_arguments(spelling);
}

/// This and `lower` are instantiated for every declaration, so they leave all that they can to
/// plain functions. Clang resolves an overload for each `==` of enumerators in them. `Type{}` would
/// give this line as the place.
template <class Type>
constexpr term name_declaration() {
    constexpr const term& plain = term_of<typename Type::ctisel_syntax>;
    if constexpr (states_name(plain)) {
        return name_term(plain, find_attribute(plain, word::name).name, Type().ctisel_place);
    } else if constexpr (constexpr text spelling = unqualified(function_signature<Type>());
                         is_portable(plain, spelling)) {
        return name_term(plain, spelling, Type().ctisel_place);
    } else {
        return name_term(plain, portable_name<Type>(), Type().ctisel_place);
    }
}

/// A declaration's term, before its model is attached.
template <class Type>
inline constexpr term named_term_of = name_declaration<Type>();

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

/// How `lower` takes a declaration. Any but an instruction, a form or a rule has none of these.
struct declared_sort {
    bool is_rule;
    bool has_no_rule;
    bool has_one_rule;
    bool has_choices;
};

constexpr declared_sort sort_of(const term& named) {
    if (named.kind != word::rule && named.kind != word::instruction && named.kind != word::form)
        return {};
    const std::size_t count = rule_count(named);
    return {named.kind == word::rule, count == 0, count == 1, count > 1};
}

/// Targets have thousands of instructions and rules, so the usual ones are lowered here, with the
/// fewest instantiations.
template <class Type>
constexpr term lower() {
    if constexpr (!requires { &Type::ctisel_place; }) {
        return lower_unnamed<Type>();
    } else if constexpr (constexpr declared_sort sort = sort_of(named_term_of<Type>);
                         sort.has_one_rule) {
        using owner = std::conditional_t<sort.is_rule, void, Type>;
        if constexpr (rule_model_of<Type, owner>.narrower_types == 0) {
            return with_rules(named_term_of<Type>, instruction_model_of<owner>,
                              &rule_model_of<Type, owner>, 1);
        } else {
            return lower_alternatives<Type, owner, 1>(std::index_sequence<0>());
        }
    } else if constexpr (sort.has_no_rule) {
        return with_rules(named_term_of<Type>,
                          instruction_model_of<std::conditional_t<sort.is_rule, void, Type>>,
                          nullptr, 0);
    } else if constexpr (sort.has_choices) {
        constexpr std::size_t choices = rule_count(named_term_of<Type>);
        return lower_alternatives<Type, std::conditional_t<sort.is_rule, void, Type>, choices>(
            std::make_index_sequence<choices>());
    } else {
        return lower_declaration<Type>();
    }
}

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
