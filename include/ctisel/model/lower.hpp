// From DSL types to terms. Every type is lowered once, in a constant evaluation of its own, which
// keeps each evaluation far below the compilers' step limits.
#pragma once

#include <boost/mp11/list.hpp>
#include <cstddef>
#include <ctisel/model/grammar.hpp>
#include <ctisel/model/instruction.hpp>
#include <ctisel/model/lower_rule.hpp>
#include <ctisel/model/type_name.hpp>
#include <type_traits>
#include <utility>

namespace ctisel::detail {

template <class Type>
constexpr term lower();

template <class Type>
inline constexpr term term_of = lower<Type>();

template <class... Children>
inline constexpr const term* children_of[] = {&term_of<Children>..., &no_term};

template <word Kind, fixed_string Text, std::int64_t First, std::int64_t Second, class... Children>
inline constexpr term plain_term_of =
    make_term(Kind, production_for<Kind>, text_of<Text>, First, Second,
              {children_of<Children...>, sizeof...(Children)});

/// Takes a `syntax` apart, without instantiating it.
template <class Syntax>
struct syntax_traits;

template <word Kind, fixed_string Text, std::int64_t First, std::int64_t Second, class... Children>
struct syntax_traits<syntax<Kind, Text, First, Second, Children...>> {
    static constexpr word kind = Kind;
    using children = boost::mp11::mp_list<Children...>;
    static constexpr const term& plain = plain_term_of<Kind, Text, First, Second, Children...>;
};

template <class Type>
concept dsl_type = requires { typename Type::ctisel_syntax; };

/// The kind of a DSL type, and its arguments as a `boost::mp11::mp_list`.
template <dsl_type Type>
using traits_of = syntax_traits<typename Type::ctisel_syntax>;

template <class Type, word... Kinds>
concept declares = dsl_type<Type> && ((traits_of<Type>::kind == Kinds) || ...);

template <class Type>
constexpr location locate() {
    if constexpr (std::is_same_v<Type, declaration<typename Type::ctisel_syntax>>) {
        return {"", 0}; // An alias has no place of its own.
    } else {
        const Type object = Type(); // With braces, the place would be this line.
        return {object.ctisel_file, object.ctisel_line};
    }
}

template <class Type>
constexpr text name_declaration() {
    if constexpr (std::is_same_v<Type, declaration<typename Type::ctisel_syntax>>) {
        return text_of<"an alias">;
    } else if constexpr (constexpr const term& given =
                             find_attribute(traits_of<Type>::plain, word::name);
                         given.kind == word::name) {
        return given.name;
    } else if constexpr (traits_of<Type>::kind == word::rule) {
        return spelling_of<Type>; // Nothing depends on a rule's name, so it need not be portable.
    } else {
        return portable_name<Type>();
    }
}

/// A declaration's term, before its model is attached.
template <class Type>
inline constexpr term named_term_of = [] {
    term named = traits_of<Type>::plain;
    named.name = name_declaration<Type>();
    named.where = locate<Type>();
    named.definition = &traits_of<Type>::plain;
    if (named.where.line == 0) named.summary |= malformed;
    return named;
}();

template <class Type>
inline constexpr type_model type_model_of =
    lower_type(named_term_of<Type>, named_term_of<Type>.name);

template <class Type>
inline constexpr operation_model operation_model_of =
    lower_operation(named_term_of<Type>, named_term_of<Type>.name, named_term_of<Type>.where);

template <class Type>
inline constexpr class_model class_model_of =
    lower_class(named_term_of<Type>, named_term_of<Type>.name, named_term_of<Type>.where);

template <class Syntax>
inline constexpr operand_model operand_model_of = lower_operand(syntax_traits<Syntax>::plain);

template <class Type>
inline constexpr instruction_model instruction_model_of =
    lower_instruction(named_term_of<Type>, named_term_of<Type>.name, named_term_of<Type>.where);

template <class Type>
constexpr const instruction_model& own_instruction() {
    if constexpr (traits_of<Type>::kind == word::rule) {
        return no_instruction;
    } else {
        return instruction_model_of<Type>;
    }
}

template <class Type, std::size_t... Alternative>
inline constexpr rule_model rule_models_of[] = {
    lower_rule(named_term_of<Type>, named_term_of<Type>.name, named_term_of<Type>.where,
               own_instruction<Type>(), Alternative)...};

template <class Type, std::size_t... Alternative>
constexpr list<rule_model> list_rules(std::index_sequence<Alternative...> /*alternatives*/) {
    if constexpr (sizeof...(Alternative) == 0) {
        return {};
    } else {
        return {rule_models_of<Type, Alternative...>, sizeof...(Alternative)};
    }
}

template <class Type>
constexpr term lower_declaration() {
    constexpr word kind = traits_of<Type>::kind;
    term lowered = named_term_of<Type>;
    if constexpr (kind == word::value_type) {
        lowered.type = &type_model_of<Type>;
        if (!lowered.type->is_standard()) lowered.summary |= has_own_types;
    } else if constexpr (kind == word::register_class || kind == word::nonterminal) {
        lowered.holder = &class_model_of<Type>;
        lowered.summary |= lowered.holder->effects;
    } else if constexpr (kind == word::operation) {
        lowered.operation = &operation_model_of<Type>;
        lowered.summary =
            (lowered.summary & (malformed | has_own_types)) | lowered.operation->properties;
        lowered.children = {};
    } else if constexpr (kind == word::fragment) {
        if (lowered.children.size > 1) lowered.summary |= has_choices;
        lowered.children = {};
    } else if constexpr (kind == word::instruction || kind == word::form || kind == word::rule) {
        if constexpr (kind != word::rule) lowered.instruction = &instruction_model_of<Type>;
        lowered.rules =
            list_rules<Type>(std::make_index_sequence<rule_count(named_term_of<Type>)>());
    }
    return lowered;
}

template <class Type>
constexpr term lower() {
    if constexpr (!dsl_type<Type>) {
        term foreign{};
        foreign.name = spelling_of<Type>;
        return foreign;
    } else if constexpr (requires { &Type::ctisel_line; }) {
        return lower_declaration<Type>();
    } else {
        return term_of<typename Type::ctisel_syntax>;
    }
}

template <class Syntax>
constexpr term lower_word() {
    term lowered = syntax_traits<Syntax>::plain;
    if constexpr (operand_words.has(syntax_traits<Syntax>::kind))
        lowered.operand = &operand_model_of<Syntax>;
    return lowered;
}

template <word Kind, fixed_string Text, std::int64_t First, std::int64_t Second, class... Children>
inline constexpr term term_of<syntax<Kind, Text, First, Second, Children...>> =
    lower_word<syntax<Kind, Text, First, Second, Children...>>();

constexpr term apply(const term& declared, list<const term*> arguments) {
    term applied = declared;
    applied.children = arguments;
    for (std::size_t i = 0; i < arguments.size; ++i)
        applied.summary |=
            arguments.items[i]->summary |
            (application.rest.has(arguments.items[i]->kind) ? 0U : std::uint32_t{malformed});
    return applied;
}

/// An operation or a fragment, applied. Only `Applied<>` is ever instantiated.
template <template <class...> class Applied, class First, class... Rest>
    requires declares<Applied<>, word::operation, word::fragment>
inline constexpr term term_of<Applied<First, Rest...>> =
    apply(term_of<Applied<>>, {children_of<First, Rest...>, 1 + sizeof...(Rest)});

} // namespace ctisel::detail
