// Infers the type of every node of a rule, by unification over finite sets of types. Each node has
// a type variable, which starts with every type. Signatures, classes and the emitted instructions
// remove types from the sets, and variables that must be equal are merged by union-find. Relations
// of width are propagated until nothing changes.
//
// A type is removed only if no solution can have it. So an empty set proves a contradiction, and a
// set with several types left means that the pattern is ambiguous.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/flatten_source.hpp>
#include <ctisel/model/rule.hpp>
#include <ctisel/model/tablegen.hpp>

namespace ctisel::inline v1::detail {

/// Each node has a type variable, and so has each further result of the root.
class type_inference {
public:
    constexpr explicit type_inference(rule_model& rule) : rule_(rule) {}

    constexpr void run(const stated_types& stated) {
        if ((rule_.syntax->summary & has_own_types) != 0) learn_types(*rule_.syntax);
        for (std::size_t i = 0; i < rule_.nodes.size + max_results; ++i)
            variables_[i] = {all_types, i};
        for (const stated_type& each : stated)
            restrict(result_variable(each.node, each.result), set_of(*each.type));
        for (std::size_t node = rule_.nodes.size; node-- > 0;) constrain_node(node);
        const bool like_tablegen = has_tablegen_word(*rule_.syntax, tablegen_word::typing);
        if (!like_tablegen) constrain_steps();
        for (std::size_t i = 0; i < rule_.results.size; ++i) {
            const rule_result& result = rule_.results.items[i];
            restrict(result_variable(0, i), set_of(*result.value_class) & set_or_all(*result.type));
        }
        if (like_tablegen) keep_legal_types();
        while (has_width_relations_ && rule_.problem.tag == tag::none && apply_width_relations()) {
        }
        if (like_tablegen) check_against_result();

        for (std::size_t node = rule_.nodes.size; node-- > 0;)
            if (has_value(node)) rule_.nodes.items[node].type = resolve(node);
        for (std::size_t i = 0; i < rule_.results.size; ++i)
            rule_.results.items[i].type = resolve(result_variable(0, i));
    }

private:
    /// One bit for each standard type, then for each of the user's types that the rule mentions.
    using type_set = std::uint64_t;
    static constexpr type_set all_types = ~type_set{0};

    struct variable {
        type_set types;
        std::size_t representative;
    };

    constexpr void learn_types(const term& within) {
        if ((within.summary & has_own_types) == 0) return;
        if (within.kind == word::value_type && set_of(*within.type) == 0)
            own_types_.push(within.type);
        if (within.kind == word::operation || within.kind == word::fragment)
            for (const term* attribute : within.definition->children) learn_types(*attribute);
        for (const term* child : within.children) learn_types(*child);
    }

    constexpr const type_model& type_at(std::size_t bit) const {
        return bit < standard_type_count ? standard_types[bit]
                                         : *own_types_[bit - standard_type_count];
    }

    constexpr type_set set_of(const type_model& type) const {
        if (type.is_standard()) return type_set{1} << static_cast<unsigned>(type.id);
        for (std::size_t i = 0; i < own_types_.size; ++i)
            if (own_types_[i]->id == type.id) return type_set{1} << (standard_type_count + i);
        return 0;
    }
    constexpr type_set set_or_all(const type_model& type) const {
        return type.id == type_id::none ? all_types : set_of(type);
    }
    constexpr type_set set_of(const class_model& value_class) const {
        type_set types = 0;
        for (std::size_t i = 0; i < value_class.holds.size; ++i)
            types |= set_of(*value_class.holds.items[i].type);
        return types;
    }
    constexpr type_set set_of(const operand_model& operand) const {
        return set_or_all(*operand.type) &
               (operand.kind == word::in ? set_of(*operand.value_class) : all_types);
    }
    constexpr type_set set_of_kinds(std::int64_t kinds) const {
        constexpr auto bit = [](type_id id) { return type_set{1} << static_cast<unsigned>(id); };
        constexpr type_set booleans = bit(type_id::i1);
        constexpr type_set integers =
            bit(type_id::i8) | bit(type_id::i16) | bit(type_id::i32) | bit(type_id::i64);
        constexpr type_set floats = bit(type_id::f32) | bit(type_id::f64);
        type_set types = ((kinds & static_cast<int>(type_kind::boolean)) != 0 ? booleans : 0) |
                         ((kinds & static_cast<int>(type_kind::integer)) != 0 ? integers : 0) |
                         ((kinds & static_cast<int>(type_kind::floating)) != 0 ? floats : 0);
        for (std::size_t i = 0; i < own_types_.size; ++i)
            if ((kinds & static_cast<int>(own_types_[i]->kind)) != 0)
                types |= set_of(*own_types_[i]);
        return types;
    }
    /// The types that a place in a signature allows.
    constexpr type_set set_of(const term& place) const {
        if (place.kind == word::value_type) return set_of(*place.type);
        type_set types = set_of_kinds(place.which);
        for (std::size_t i = 0; i < place.children.size; ++i)
            types |= set_of(*place.children[i]->type);
        return types;
    }

    constexpr std::size_t result_variable(std::size_t node, std::size_t result) const {
        return result == 0 ? node : rule_.nodes.size + result;
    }
    constexpr variable& find(std::size_t index) {
        while (variables_[index].representative != index) index = variables_[index].representative;
        return variables_[index];
    }

    constexpr text name_of(std::size_t index) const {
        const term& source = *rule_.nodes[index < rule_.nodes.size ? index : 0].source;
        return source.kind == word::lit ? text_of<"lit"> : source.name;
    }
    /// Names a set by its widest member, as an example of it.
    constexpr text example_of(type_set types) const {
        const type_set known =
            types & ((type_set{1} << (standard_type_count + own_types_.size)) - 1);
        return type_at(known == 0 ? 0 : static_cast<std::size_t>(std::bit_width(known)) - 1).name;
    }

    constexpr void restrict(std::size_t index, type_set allowed) {
        variable& representative = find(index);
        if ((representative.types & allowed) == 0)
            return rule_.fail(tag::type_contradiction, name_of(index),
                              example_of(representative.types), example_of(allowed));
        representative.types &= allowed;
    }
    constexpr void merge(std::size_t index, std::size_t with) {
        const variable& other = find(with);
        restrict(index, other.types);
        const std::size_t representative = find(index).representative;
        variables_[other.representative].representative = representative;
    }

    constexpr void constrain_node(std::size_t node) {
        const term& source = *rule_.nodes.items[node].source;
        if (source.kind == word::operation) return constrain_operation(node, *source.operation);
        for (const term* attribute : source.children)
            if (attribute->kind == word::type_variable) restrict(node, set_of(*attribute));
        if (source.kind == word::lit) return;
        type_set allowed = has_tablegen_word(source, tablegen_word::borrowed)
                               ? all_types
                               : set_of(*source.operand);
        if (source.kind == word::label)
            allowed = type_set{1} << static_cast<unsigned>(type_id::label);
        if (source.kind == word::symbol || source.kind == word::slot)
            allowed &= set_of_kinds(static_cast<int>(type_kind::integer));
        restrict(node, allowed);
        const std::size_t first = rule_.captures.items[rule_.nodes.items[node].capture].node;
        if (first != node) merge(node, first);
    }

    constexpr void constrain_operation(std::size_t node, const operation_model& operation) {
        std::size_t places[max_results + max_operands]{};
        std::size_t operand = node + 1;
        for (std::size_t i = 0; i < operation.signature.size; ++i) {
            places[i] = i < operation.result_count ? result_variable(node, i) : operand;
            if (i >= operation.result_count) operand += rule_.nodes.items[operand].extent;
            if (operation.same_as[i] == i) {
                restrict(places[i], set_of(*operation.signature.items[i]));
            } else {
                merge(places[i], places[operation.same_as[i]]);
            }
        }
        has_width_relations_ |= operation.width != width_relation::unrelated;
    }

    /// A register may be read as its own low part, or as the whole that it is part of, whatever
    /// their types. Otherwise the operand's class must hold the argument's type.
    constexpr void constrain_steps() {
        if (rule_.is_own_pattern) return;
        for_each_argument(rule_, [this](auto&, const operand_model& input, const argument& given) {
            const class_model& from = rule_.class_of(given);
            const class_model& to = *input.value_class;
            if (from.name.empty() || from.whole == to.whole) return;
            if (given.kind == argument_kind::capture && given.part == whole_value) {
                restrict(rule_.captures[given.index].node, set_of(to));
            } else if ((set_of(from) & set_of(to)) == 0) {
                rule_.fail(tag::type_contradiction, input.name, example_of(set_of(from)),
                           example_of(set_of(to)));
            }
        });
    }

    /// In TableGen, the operands of a result can contradict the source's types, but cannot decide
    /// them.
    constexpr void check_against_result() {
        std::size_t open = not_found;
        for (std::size_t node = 0; node < rule_.nodes.size; ++node)
            if (has_value(node) && !std::has_single_bit(find(node).types)) open = node;
        for (std::size_t node = 0; node < rule_.nodes.size; ++node)
            if (rule_.nodes[node].capture != absent)
                restrict(node, set_of(*rule_.nodes[node].source->operand));
        if (!has_tablegen_word(*rule_.syntax, tablegen_word::no_inference)) constrain_steps();
        if (open != not_found) rule_.fail(tag::type_ambiguous, name_of(open));
    }

    constexpr bool has_value(std::size_t node) const {
        const term& source = *rule_.nodes.items[node].source;
        return source.kind != word::operation || source.operation->result_count != 0;
    }

    constexpr void keep_legal_types() {
        type_set legal = 0;
        for (const term* type : find_tablegen_word(*rule_.syntax, tablegen_word::typing).children)
            legal |= set_of(*type->type);
        for (std::size_t i = 0; i < rule_.nodes.size + max_results; ++i)
            if (!std::has_single_bit(find(i).types)) restrict(i, legal);
    }

    /// The members of `candidates` whose width stands in the relation to some member of `others`.
    constexpr type_set related(type_set candidates, width_relation relation,
                               type_set others) const {
        type_set kept = 0;
        for (type_set each = candidates; each != 0; each &= each - 1) {
            const auto bit = static_cast<std::size_t>(std::countr_zero(each));
            for (type_set other = others; other != 0; other &= other - 1) {
                const auto other_bit = static_cast<std::size_t>(std::countr_zero(other));
                const int excess = type_at(bit).bits - type_at(other_bit).bits;
                const bool holds = relation == width_relation::same
                                       ? excess == 0 && bit != other_bit
                                   : relation == width_relation::wider ? excess > 0
                                                                       : excess < 0;
                if (holds) kept |= type_set{1} << bit;
            }
        }
        return kept;
    }

    /// Returns whether any set shrank.
    constexpr bool apply_width_relations() {
        bool changed = false;
        for (std::size_t node = 0; node < rule_.nodes.size; ++node) {
            const term& source = *rule_.nodes.items[node].source;
            if (source.kind != word::operation ||
                source.operation->width == width_relation::unrelated ||
                source.operation->operand_count == 0 || source.operation->result_count == 0)
                continue;
            const width_relation forward = source.operation->width;
            const width_relation backward = forward == width_relation::same ? forward
                                            : forward == width_relation::wider
                                                ? width_relation::narrower
                                                : width_relation::wider;
            const type_set result = find(node).types;
            const type_set operand = find(node + 1).types;
            const type_set results_left = related(result, forward, operand);
            if (results_left == 0)
                rule_.fail(tag::type_contradiction, source.name, example_of(result),
                           example_of(operand));
            restrict(node, results_left);
            restrict(node + 1, related(operand, backward, result));
            changed |= find(node).types != result || find(node + 1).types != operand;
        }
        return changed;
    }

    constexpr const type_model* resolve(std::size_t index) {
        const type_set types = find(index).types;
        if ((types & (types - 1)) == 0)
            return &type_at(static_cast<std::size_t>(std::countr_zero(types)));
        rule_.fail(tag::type_ambiguous, name_of(index));
        return no_type;
    }

    rule_model& rule_;
    bounded_list<const type_model*, 48> own_types_{};
    variable variables_[max_pattern_nodes + max_results]{};
    bool has_width_relations_ = false;
};

} // namespace ctisel::inline v1::detail
