// Lowers an expansion to byte-code. Types are inferred from the operands upwards, and a literal
// takes the type of its place. Equal expressions become one node, so a result can share a value
// just by repeating its type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/key.hpp>
#include <ctisel/model/flatten_source.hpp>

namespace ctisel::inline v1::detail::legalizing {

inline constexpr type_set value_types = (only_type(type_id::f64) << 1U) - only_type(type_id::i1);

struct expansion_code : declaration_model {
    const term* syntax;
    const operation_model* source;
    action what;
    second_operand second;
    type_set own_types;
    type_set operand_types; ///< It has only `none` unless the source is a conversion.
    program_header header;
    keyed_list<node_code, max_expansion_nodes> nodes;
    const operation_model* operations[max_expansion_nodes]; ///< Of the planned actions.
    text operand_names[max_node_operands];
    text routine; ///< It is empty unless it calls one.
};

template <template <class...> class Word>
constexpr bool applies(const term& at) {
    return at.kind == word::operation && at.operation->id == operation_id_of<Word>;
}

/// It is the action of `unknown` for an operation that no expansion may use.
constexpr action planned_action(const term& at) {
    if (applies<dsl::expand::any_extend>(at)) return action::any_extend;
    if (applies<dsl::expand::trap_unless>(at)) return action::trap_unless;
    const action what = action_of(at.operation->id);
    return !is_standard(what) || is_among(operation_sets::expandable, what) ? what : action{};
}

/// The place in a signature that has the own type.
constexpr std::size_t own_place(action what, const operation_model& operation) {
    const std::size_t first = operation.result_count;
    return operation.same_as[own_type_among<std::size_t>(what, 0, first, first + 1)];
}

/// Whether its second operand can be a constant of the source.
constexpr bool may_take_constant(action what, const operation_model& operation) {
    return operation.operand_count == 2 && !is_conversion(what) &&
           !is_among(operation_sets::accessing, what);
}

/// The types of a declaration's `types` or `takes`, or all if it has none.
constexpr type_set listed_types(const term& owner, word kind) {
    const term& listed = find_attribute(owner, kind);
    type_set types = listed.kind == kind ? 0 : value_types;
    for (const term* each : listed.children) types |= standard_numbering.set_of(*each);
    return types;
}

class expansion_lowering {
public:
    constexpr explicit expansion_lowering(expansion_code& code) : code_(code) {}

    constexpr void run() {
        const list<const term*> parts = code_.syntax->children;
        code_.header = {0, 0, absent, {absent, absent}, {absent, absent}};
        read_source(*parts[0]);
        for (std::size_t i = 1; i < parts.size && !code_.problem; ++i) {
            if (parts[i]->kind == word::where) add_guard(add(*parts[i]->children[0], truth));
            if (expression_words.contains(parts[i]->kind)) add_result(*parts[i]);
        }
        if (result_count_ != code_.source->result_count || result_count_ + statement_count_ == 0)
            code_.fail(tag::result_count, parts[0]->name);
        if (code_.nodes.overflowed) code_.fail(tag::limit_exceeded, text_of<"128 nodes">);
        code_.header.node_count = static_cast<std::uint8_t>(code_.nodes.size);
    }

private:
    using node = std::uint8_t;
    using roles = type_role[max_results + max_operands]; ///< By place in a signature.

    static constexpr type_role truth = role_of(type_id::i1);

    constexpr node refuse(const text& mistake, const text& culprit = {}) {
        code_.fail(tag::invalid_expansion, mistake, culprit);
        return 0;
    }

    constexpr void read_source(const term& source) {
        code_.source = term_of<dsl::op::add<>>.operation;
        if (source.kind == word::operation) code_.what = planned_action(source);
        if (code_.what == action{} || code_.what == action::trap_unless)
            return void(
                refuse(text_of<"its source must compute or access memory, unlike">, source.name));
        const operation_model& operation = *(code_.source = source.operation);
        const list<const term*> operands = operands_of(source);
        if (operands.size != operation.operand_count)
            return code_.fail(tag::node_operand_count, source.name);
        read_types(source);
        code_.header.operand_count = operation.operand_count;
        for (node i = 0; i < operation.operand_count; ++i) {
            const word kind = operands[i]->kind;
            const bool is_constant = kind == word::imm || kind == word::lit;
            if (is_constant ? !may_be_constant(*operands[i], i)
                            : kind != word::temp && kind != word::in)
                refuse(text_of<"its source takes values, and as its second a lit or an imm without "
                               "guards">);
            if (kind != word::lit && find_operand(operands[i]->name) != absent)
                refuse(text_of<"its source repeats">, operands[i]->name);
            code_.operand_names[i] = operands[i]->name;
            const type_role type = source_roles_[operation.same_as[operation.result_count + i]];
            intern({action::operand, type, is_constant, {i, absent, absent}});
            if (is_constant) code_.second = second_operand::constant;
        }
        if (code_.second == second_operand::constant && operands[1]->kind == word::lit)
            demand_value(operands[1]->value);
    }

    constexpr bool may_be_constant(const term& operand, std::size_t position) const {
        return position == 1 && operand.children.size == 0 &&
               may_take_constant(code_.what, *code_.source);
    }

    constexpr void demand_value(std::int64_t wanted) {
        if (wanted == 1) return void(code_.second = second_operand::one);
        const node given = literal(wanted, code_.nodes[1].type);
        add_guard(combine(term_of<dsl::op::eq<>>, 1, given));
    }

    /// A role that can have only one type is replaced by that, so that both spellings agree.
    static constexpr type_role narrowest_role(type_role role, type_set types) {
        return std::has_single_bit(types) ? static_cast<type_role>(lowest_bit(types)) : role;
    }

    constexpr void read_types(const term& source) {
        const operation_model& operation = *source.operation;
        const std::size_t own = own_place(code_.what, operation);
        code_.own_types = operation.allowed[own] & listed_types(*code_.syntax, word::types);
        if (source.children.size != 0 && source.children[0]->kind == word::value_type && own == 0)
            code_.own_types &= standard_numbering.set_of(*source.children[0]);
        code_.operand_types = is_conversion(code_.what)
                                  ? operation.allowed[1] & listed_types(*code_.syntax, word::takes)
                                  : only_type(type_id::none);
        own_ = narrowest_role(type_role::own, code_.own_types);
        operand_ = narrowest_role(type_role::operand, code_.operand_types);
        fix_roles(operation, code_.what, source_roles_);
        source_roles_[own] = own_;
        if (is_conversion(code_.what)) source_roles_[1] = operand_;
    }

    /// Fills in the places whose types do not vary.
    static constexpr void fix_roles(const operation_model& operation, action what, roles& types) {
        for (std::size_t place = 0; place < operation.signature.size; ++place)
            if (const term& declared = *operation.signature.items[place];
                declared.kind == word::value_type)
                types[place] = role_of(declared.type->id);
        if (is_among(operation_sets::accessing, what))
            types[operation.same_as[operation.result_count]] = type_role::pointer;
    }

    constexpr type_role halved(type_role whole) {
        if (whole >= type_role::halved) refuse(text_of<"it takes a half of a half">);
        if (whole < type_role::own) return role_of(half_of(static_cast<type_id>(whole)));
        return static_cast<type_role>(static_cast<unsigned>(whole) |
                                      static_cast<unsigned>(type_role::halved));
    }

    constexpr type_role role_named(const term& type) {
        const auto id = static_cast<unsigned>(type.type->id);
        if (type.type->is_standard()) return role_of(type.type->id);
        if (id - first_role_id > static_cast<unsigned>(type_role::half))
            return refuse(text_of<"it can use only the standard types, and not">, type.name), own_;
        const auto role = static_cast<type_role>(id - first_role_id);
        if (role == type_role::half) return halved(own_);
        return role == type_role::own ? own_ : role == type_role::operand ? operand_ : role;
    }

    /// It is `none` if the term states no type.
    constexpr type_role stated_role(const term& at) {
        const bool is_stated =
            at.children.size != 0 && at.children.items[0]->kind == word::value_type;
        return is_stated ? role_named(*at.children.items[0]) : type_role::none;
    }

    constexpr void add_guard(node condition) {
        if (code_.second == second_operand::any || !code_.nodes[condition].is_constant)
            refuse(
                text_of<"its where must be about a constant of its source, and no other operand">);
        if (code_.nodes[condition].type != truth)
            code_.fail(tag::type_contradiction, text_of<"where">);
        node& guard = code_.header.guard;
        guard =
            guard == absent ? condition : combine(term_of<dsl::op::bit_and<>>, guard, condition);
    }

    constexpr void add_result(const term& given) {
        const operation_model& source = *code_.source;
        const type_role wanted = source_roles_[source.same_as[result_count_]];
        const node made = add(given, wanted);
        if (code_.nodes[made].type == type_role::none) {
            if (statement_count_ == 2)
                return code_.fail(tag::limit_exceeded, text_of<"2 statements">);
            code_.header.statements[statement_count_++] = made;
        } else if (result_count_ == source.result_count) {
            code_.fail(tag::result_count, source.name);
        } else {
            if (code_.nodes[made].type != wanted) code_.fail(tag::type_contradiction, source.name);
            code_.header.results[result_count_++] = made;
        }
    }

    constexpr node intern(const node_code& made) {
        const std::uint64_t identity = static_cast<std::uint64_t>(made.what) << 32U |
                                       static_cast<std::uint64_t>(made.type) << 24U |
                                       std::uint64_t{made.operands[0]} << 16U |
                                       std::uint64_t{made.operands[1]} << 8U | made.operands[2];
        return static_cast<node>(code_.nodes.add(mix(0, identity), made));
    }

    constexpr node literal(std::int64_t value, type_role type) {
        const node rest = value == sign_extend(value, 16) ? absent : literal(value >> 16, type);
        return intern({action::literal,
                       type,
                       true,
                       {static_cast<node>(value), static_cast<node>(value >> 8), rest}});
    }

    constexpr node operation_node(action what, const operation_model& operation, type_role type,
                                  node a, node b = absent, node c = absent) {
        const node_code* known = code_.nodes.items;
        const bool is_constant = is_foldable(what) && known[a].is_constant &&
                                 (b == absent || known[b].is_constant) &&
                                 (c == absent || known[c].is_constant);
        if (what == action::scaled_quotient && !is_constant)
            refuse(text_of<"it needs constants for">, operation.name);
        const node made = intern({what, type, is_constant, {a, b, c}});
        code_.operations[made] = &operation;
        return made;
    }

    /// For a part of the guard.
    constexpr node combine(const term& word, node a, node b) {
        return operation_node(planned_action(word), *word.operation, truth, a, b);
    }

    constexpr node find_operand(const text& name) const {
        for (node i = 0; i < max_node_operands; ++i)
            if (code_.operand_names[i] == name) return i;
        return absent;
    }

    /// Whether an expression takes its type from its place.
    static constexpr bool is_open(const term& at) {
        const list<const term*> operands = operands_of(at);
        if (at.kind != word::operation) return at.kind == word::lit && at.children.size == 0;
        if (applies<width_of_type>(at)) return true;
        if (operands.size != at.children.size || applies<dsl::expand::upper_half>(at)) return false;
        if (applies<choice_by_width>(at)) return is_open(*operands[1]) && is_open(*operands[2]);
        const operation_model& operation = *at.operation;
        if (operation.result_count == 0 || operation.signature.items[0]->kind == word::value_type ||
            operands.size != operation.operand_count)
            return false;
        for (std::size_t i = 0; i < operands.size; ++i)
            if (operation.same_as[operation.result_count + i] == 0 && !is_open(*operands.items[i]))
                return false;
        return true;
    }

    /// `wanted` is the type that its place demands, or `none`.
    constexpr node add(const term& at, type_role wanted = type_role::none) {
        if (code_.problem.tag != tag::none) return 0;
        if (at.kind == word::temp || at.kind == word::in || at.kind == word::imm) {
            if (const node found = find_operand(at.name); found != absent) return found;
            return code_.fail(tag::result_operand_not_in_source, at.name), 0;
        }
        if (wanted == type_role::none) wanted = own_;
        if (at.kind == word::lit)
            return literal(at.value, at.children.size != 0 ? stated_role(at) : wanted);
        if (at.kind != word::operation)
            return refuse(text_of<"it cannot use">, make_text(production_of(at.kind).spelling));
        const std::uint64_t identity = at.structure + static_cast<unsigned>(wanted);
        if (const std::size_t known = lowered_.find(identity); known != not_found)
            return lowered_.items[known];
        const action what = applies<dsl::expand::scaled_quotient>(at) ? action::scaled_quotient
                                                                      : planned_action(at);
        const node made = what == action{} ? add_word(at, wanted) : add_operation(at, what, wanted);
        lowered_.add(identity, made);
        return made;
    }

    constexpr node add_operation(const term& at, action what, type_role wanted) {
        const operation_model& operation = *at.operation;
        const list<const term*> operands = operands_of(at);
        if (operands.size != operation.operand_count)
            return code_.fail(tag::node_operand_count, at.name), 0;
        roles types{stated_role(at)};
        fix_roles(operation, what, types);
        node given[max_node_operands] = {absent, absent, absent};
        const auto add_operand = [&](std::size_t i) {
            type_role& type = types[operation.same_as[operation.result_count + i]];
            given[i] = add(*operands.items[i], type);
            if (type == type_role::none) type = code_.nodes.items[given[i]].type;
            if (type != code_.nodes.items[given[i]].type || type == type_role::none)
                code_.fail(tag::type_contradiction, at.name);
        };
        for (std::size_t i = 0; i < operands.size; ++i)
            if (!is_open(*operands.items[i])) add_operand(i);
        if (what == action::upper_half) types[0] = halved(types[1]);
        if (types[0] == type_role::none) types[0] = wanted;
        if (what == action::from_halves) types[1] = halved(types[0]);
        for (std::size_t i = 0; i < operands.size; ++i)
            if (given[i] == absent || what == action::from_halves) add_operand(i);
        const type_role result = operation.result_count == 0 ? type_role::none : types[0];
        return operation_node(what, operation, result, given[0], given[1], given[2]);
    }

    /// For the words of expansions that are not operations.
    constexpr node add_word(const term& at, type_role wanted) {
        using namespace dsl::expand;
        const list<const term*> parts = at.children;
        if (applies<width_of_type>(at))
            return intern({action::width,
                           wanted,
                           true,
                           {static_cast<node>(stated_role(at)), absent, absent}});
        if (applies<choice_by_width>(at)) return add_choice(parts, wanted);
        if (applies<call_of_routine>(at)) {
            if (!code_.routine.empty() && code_.routine != parts[0]->name)
                refuse(text_of<"it calls a second routine,">, parts[0]->name);
            code_.routine = parts[0]->name;
            return wrap(action::routine, add(*parts[1], wanted));
        }
        if (!applies<lower_half>(at) && !applies<second_result>(at) && !applies<one_at_a_time>(at))
            return refuse(text_of<"it cannot use">, at.name);
        if (parts.size != 1) return code_.fail(tag::node_operand_count, at.name), 0;
        const node inner = add(*parts[0]);
        const node_code& made = code_.nodes[inner];
        if (applies<lower_half>(at))
            return operation_node(action_of(operation_id::trunc),
                                  *term_of<dsl::op::trunc<>>.operation, halved(made.type), inner);
        if (applies<second_result>(at)) return add_second_result(inner);
        if (!is_among(operation_sets::shifting, made.what) ||
            !code_.nodes[made.operands[1]].is_constant)
            refuse(text_of<"it needs a shift by a constant for">, at.name);
        return wrap(action::one_at_a_time, inner);
    }

    constexpr node wrap(action what, node inner) {
        return intern({what, code_.nodes[inner].type, false, {inner, absent, absent}});
    }

    constexpr node add_second_result(node of) {
        const node_code& made = code_.nodes[of];
        const type_id type = second_result_type(made.what, type_id::i8, type_id::i16);
        if (type == type_id::none) code_.fail(tag::result_count, text_of<"second_result">);
        const type_role role = type == type_id::i8   ? made.type
                               : type == type_id::i1 ? truth
                                                     : type_role::pointer;
        return intern({action::second_result, role, false, {of, absent, absent}});
    }

    constexpr node add_choice(list<const term*> parts, type_role wanted) {
        if (!is_open(*parts[2])) wanted = code_.nodes[add(*parts[2], wanted)].type;
        const node wide = add(*parts[1], wanted);
        const node narrow = add(*parts[2], code_.nodes[wide].type);
        const node_code* known = code_.nodes.items;
        if (known[wide].type != known[narrow].type)
            code_.fail(tag::type_contradiction, text_of<"if_wider">);
        return intern({action::if_wider,
                       known[wide].type,
                       known[wide].is_constant && known[narrow].is_constant,
                       {static_cast<node>(parts[0]->value), wide, narrow}});
    }

    expansion_code& code_;
    type_role own_{};
    type_role operand_{};
    roles source_roles_{};
    std::size_t result_count_ = 0;
    std::size_t statement_count_ = 0;
    keyed_list<node, 4 * max_expansion_nodes> lowered_{};
};

} // namespace ctisel::inline v1::detail::legalizing
