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

/// Takes a `syntax` apart, without instantiating it.
template <class Syntax>
struct syntax_traits;

template <word Kind, auto Text, std::int64_t Which, std::int64_t Value, class... Children>
struct syntax_traits<syntax<Kind, Text, Which, Value, Children...>> {
    static constexpr word kind = Kind;
    using children = boost::mp11::mp_list<Children...>;
};

template <word Kind, auto Text, class... Attributes>
inline constexpr operand_model operand_model_of =
    lower_operand(Kind, make_text(Text.chars, sizeof(Text.chars) - 1),
                  {children_of<Attributes...>, sizeof...(Attributes)});

template <word Kind>
inline constexpr bool is_operand_word = operand_words.contains(Kind);

template <word Kind, auto Text, std::int64_t Which, std::int64_t Value, class... Children>
inline constexpr term term_of<syntax<Kind, Text, Which, Value, Children...>> =
    make_term(Kind, production_for<Kind>, make_text(Text.chars, sizeof(Text.chars) - 1), Which,
              Value, {children_of<Children...>, sizeof...(Children)});

constexpr term make_operand_term(const operand_model& operand, const production& rules) {
    term made = make_term(operand.kind, rules, operand.name, 0, 0, operand.attributes);
    made.operand = &operand;
    return made;
}

template <word Kind, auto Text, std::int64_t Which, std::int64_t Value, class... Children>
    requires is_operand_word<Kind>
inline constexpr term term_of<syntax<Kind, Text, Which, Value, Children...>> =
    make_operand_term(operand_model_of<Kind, Text, Children...>, production_for<Kind>);

template <class Type>
concept dsl_type = requires { typename Type::ctisel_syntax; };

/// The kind of a DSL type, and its arguments as a `boost::mp11::mp_list`.
template <dsl_type Type>
using traits_of = syntax_traits<typename Type::ctisel_syntax>;

template <class Type, word... Kinds>
concept declares = dsl_type<Type> && ((traits_of<Type>::kind == Kinds) || ...);

constexpr term name_term(const term& plain, const text& name, const char* file, int line) {
    term named = plain;
    named.name = name;
    named.where = {file, line};
    named.definition = &plain;
    if (line == 0) named.summary |= malformed;
    return named;
}

template <class Type>
constexpr term name_declaration() {
    constexpr const term& plain = term_of<typename Type::ctisel_syntax>;
    const Type object = Type(); // With braces, the place would be this line.
    if constexpr (find_attribute(plain, word::name).kind == word::name) {
        return name_term(plain, find_attribute(plain, word::name).name, object.ctisel_file,
                         object.ctisel_line);
    } else if constexpr (constexpr text spelling = unqualified(function_signature<Type>());
                         plain.kind == word::rule || !has_template_arguments(spelling)) {
        // No numbering depends on a rule's name, so compilers may spell it differently.
        return name_term(plain, spelling, object.ctisel_file, object.ctisel_line);
    } else {
        return name_term(plain, portable_name<Type>(), object.ctisel_file, object.ctisel_line);
    }
}

/// A declaration's term, before its model is attached.
template <class Type>
inline constexpr term named_term_of = name_declaration<Type>();

/// An alias has no name and no place of its own.
template <class Syntax>
inline constexpr term named_term_of<declaration<Syntax>> =
    name_term(term_of<Syntax>, text_of<"an alias">, "", 0);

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

template <class Type, class Owner, std::size_t... Alternative>
inline constexpr rule_model rule_models_of[] = {
    lower_rule(named_term_of<Type>, instruction_model_of<Owner>, Alternative)...};

template <class Type, class Owner, std::size_t... Alternative>
constexpr list<rule_model> list_rules(std::index_sequence<Alternative...> /*alternatives*/) {
    return {rule_models_of<Type, Owner, Alternative...>, sizeof...(Alternative)};
}

constexpr term with_rules(const term& named, const instruction_model& own, list<rule_model> rules) {
    term lowered = named;
    lowered.instruction = &own;
    lowered.rules = rules;
    return lowered;
}

template <class Type>
constexpr term lower_declaration() {
    constexpr word kind = traits_of<Type>::kind;
    term lowered = named_term_of<Type>;
    if constexpr (kind == word::value_type) {
        lowered.type = &type_model_of<Type>;
        if (!lowered.type->is_standard()) lowered.summary |= has_own_types;
    } else if constexpr (kind == word::register_class || kind == word::nonterminal) {
        lowered.value_class = &class_model_of<Type>;
        lowered.summary |= lowered.value_class->effects;
    } else if constexpr (kind == word::operation) {
        lowered.operation = &operation_model_of<Type>;
        lowered.summary =
            (lowered.summary & (malformed | has_own_types)) | lowered.operation->properties;
        lowered.children = {};
    } else if constexpr (kind == word::fragment) {
        if (lowered.children.size > 1) lowered.summary |= has_choices;
        lowered.children = {};
    }
    return lowered;
}

/// Targets have thousands of instructions and rules, so those two are lowered here, with the fewest
/// instantiations.
template <class Type>
constexpr term lower() {
    if constexpr (!requires { typename Type::ctisel_syntax; }) {
        term foreign{};
        foreign.name = spelling_of<Type>;
        return foreign;
    } else if constexpr (!requires { &Type::ctisel_line; }) {
        return term_of<typename Type::ctisel_syntax>;
    } else if constexpr (constexpr const term& named = named_term_of<Type>;
                         named.kind != word::instruction && named.kind != word::form &&
                         named.kind != word::rule) {
        return lower_declaration<Type>();
    } else {
        using owner = std::conditional_t<named.kind == word::rule, void, Type>;
        constexpr const instruction_model& own = instruction_model_of<owner>;
        if constexpr (constexpr std::size_t count = rule_count(named); count == 0) {
            return with_rules(named, own, {});
        } else if constexpr (count == 1) {
            return with_rules(named, own, {&rule_model_of<Type, owner>, 1});
        } else {
            return with_rules(named, own,
                              list_rules<Type, owner>(std::make_index_sequence<count>()));
        }
    }
}

constexpr term apply(const term& declared, list<const term*> arguments) {
    term applied = declared;
    applied.children = arguments;
    for (std::size_t i = 0; i < arguments.size; ++i)
        applied.summary |=
            arguments.items[i]->summary |
            (application.rest.contains(arguments.items[i]->kind) ? 0U : std::uint32_t{malformed});
    return applied;
}

/// An operation or a fragment, applied. Only `Applied<>` is ever instantiated.
template <template <class...> class Applied, class First, class... Rest>
    requires declares<Applied<>, word::operation, word::fragment>
inline constexpr term term_of<Applied<First, Rest...>> =
    apply(term_of<Applied<>>, {children_of<First, Rest...>, 1 + sizeof...(Rest)});

} // namespace ctisel::inline v1::detail
