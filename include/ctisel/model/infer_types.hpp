// Infers the type of every node of a rule, by unification over finite sets of types. Each node has
// a type variable, which starts with every type, and shares it with the nodes that a signature or a
// repeated name says are alike. Signatures, classes and the emitted instructions remove types from
// the sets. Relations of width are propagated until nothing changes.
//
// A type is removed only if no solution can have it. So an empty set proves a contradiction, and a
// set with several types left means that the pattern is ambiguous, unless it serves them all.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/model/flatten_source.hpp>
#include <ctisel/model/integer_operations.hpp>
#include <ctisel/model/rule.hpp>
#include <ctisel/model/tablegen.hpp>

namespace ctisel::inline v1::detail {

/// The places that have a type are the nodes, and after them the further results of the root.
class type_inference {
    static constexpr std::size_t max_places = max_pattern_nodes + max_results;

    rule_model& rule_;
    std::size_t narrowing_;
    bool has_own_types_;
    bool has_width_relations_ = false;
    bounded_list<const type_model*, 48> own_types_{};
    std::size_t variables_[max_places]{}; ///< For each place. A variable has the number of a place.
    type_set ruled_out_[max_places]{};    ///< For each variable.

public:
    /// `narrowing` counts the rule's `narrower_types`, from the widest.
    constexpr explicit type_inference(rule_model& rule, std::size_t narrowing = 0)
        : rule_(rule), narrowing_(narrowing),
          has_own_types_((rule.syntax->summary & has_own_types) != 0) {}

    constexpr void run(const stated_types& stated) {
        if (has_own_types_) learn_types(*rule_.syntax);
        const std::size_t count = rule_.nodes.size;
        for (std::size_t node = 0; node < count; ++node) {
            const term& source = *rule_.nodes.items[node].source;
            if (source.kind == word::operation) {
                constrain_operation(node, *source.operation);
            } else if (source.kind == word::lit) {
                constrain_literal(node, source);
            } else {
                declare(node, has_own_types_ ? types_of_leaf(numbering(), *source.operand)
                                             : source.operand->standard_types);
                if (rule_.repeats_a_name)
                    merge(node, rule_.captures.items[rule_.nodes.items[node].capture].node);
            }
        }
        for (std::size_t i = 0; i < stated.size; ++i)
            restrict(result_place(stated.items[i].node, stated.items[i].result),
                     numbering().set_of(*stated.items[i].type));
        const bool like_tablegen = (rule_.syntax->summary & has_tablegen_words) != 0 &&
                                   has_tablegen_word(*rule_.syntax, tablegen_word::typing);
        if (!like_tablegen && rule_.changes_class) constrain_steps();
        for (std::size_t i = 0; i < rule_.results.size; ++i) {
            const rule_result& result = rule_.results.items[i];
            restrict(i == 0 ? 0 : count + i,
                     set_of(*result.value_class) &
                         (result.type->id == type_id::none ? all_types
                                                           : numbering().set_of(*result.type)));
        }
        if (like_tablegen) keep_legal_types();
        while (has_width_relations_ && rule_.problem.tag == tag::none && apply_width_relations()) {
        }
        if (like_tablegen) check_against_result();

        for (std::size_t node = count; --node != 0;) rule_.nodes.items[node].type = resolve(node);
        if (has_value(0)) rule_.results.items[0].type = rule_.nodes.items[0].type = resolve(0);
        for (std::size_t i = 1; i < rule_.results.size; ++i)
            rule_.results.items[i].type = resolve(count + i);
    }

private:
    constexpr type_numbering numbering() const { return {{own_types_.items, own_types_.size}}; }

    constexpr void learn_types(const term& within) {
        if ((within.summary & has_own_types) == 0) return;
        if (within.kind == word::value_type && numbering().set_of(*within.type) == 0)
            own_types_.push(within.type);
        if (within.kind == word::operation || within.kind == word::fragment)
            for (const term* attribute : within.definition->children) learn_types(*attribute);
        for (const term* child : within.children) learn_types(*child);
    }

    constexpr type_set set_of(const class_model& value_class) const {
        return has_own_types_ ? types_held(numbering(), value_class) : value_class.standard_types;
    }

    /// Only the root can have a second result.
    constexpr std::size_t result_place(std::size_t node, std::size_t result) {
        if (result == 0) return node;
        const std::size_t place = rule_.nodes.size + result;
        if (result >= source_result_count(rule_)) variables_[place] = place;
        return place;
    }
    constexpr type_set types_at(std::size_t place) const { return ~ruled_out_[variables_[place]]; }

    constexpr text name_of(std::size_t place) const {
        const term& source = *rule_.nodes[place < rule_.nodes.size ? place : 0].source;
        return source.kind == word::lit ? text_of<"lit"> : source.name;
    }
    /// Names a set by its widest member, as an example of it.
    constexpr text example_of(type_set types) const {
        const type_set known =
            types & ((type_set{1} << (standard_type_count + own_types_.size)) - 1);
        return numbering()
            .at(known == 0 ? 0 : static_cast<std::size_t>(std::bit_width(known)) - 1)
            .name;
    }

    constexpr void contradict(std::size_t place, type_set has, type_set needs) {
        rule_.fail(tag::type_contradiction, name_of(place), example_of(has), example_of(needs));
    }
    /// Applies what a place's user allows.
    constexpr void restrict(std::size_t place, type_set allowed) {
        if ((allowed & ~ruled_out_[variables_[place]]) == 0)
            return contradict(place, types_at(place), allowed);
        ruled_out_[variables_[place]] |= ~allowed;
    }
    /// Applies what a place itself can be. That differs from `restrict` only in the error.
    constexpr void declare(std::size_t place, type_set own) {
        const type_set before = ~ruled_out_[variables_[place]];
        if ((own & before) == 0) return contradict(place, own, before);
        if ((before & ~own) != 0) ruled_out_[variables_[place]] = ~(own & before);
    }
    constexpr void merge(std::size_t place, std::size_t with) {
        const std::size_t replaced = variables_[place];
        if (replaced == variables_[with]) return;
        restrict(place, types_at(with));
        ruled_out_[variables_[with]] = ruled_out_[replaced];
        for (std::size_t i = 0; i < rule_.nodes.size + max_results; ++i)
            if (variables_[i] == replaced) variables_[i] = variables_[with];
    }

    constexpr void constrain_literal(std::size_t node, const term& literal) {
        for (std::size_t i = 0; i < literal.children.size; ++i)
            if (literal.children.items[i]->kind == word::type_variable)
                declare(node, numbering().set_of(*literal.children.items[i]));
    }

    /// Gives each of the operation's places a variable. Its first result has one already.
    constexpr void constrain_operation(std::size_t node, const operation_model& operation) {
        std::size_t shared[max_results + max_operands]{};
        std::size_t operand = node + 1;
        for (std::size_t i = 0; i < operation.signature.size; ++i) {
            std::size_t place = operand;
            if (i < operation.result_count) {
                place = i == 0 ? node : rule_.nodes.size + i;
            } else {
                operand += rule_.nodes.items[operand].extent;
            }
            if (operation.same_as[i] != i) {
                variables_[place] = shared[operation.same_as[i]];
                continue;
            }
            if (place != node) variables_[place] = place;
            shared[i] = variables_[place];
            declare(place, has_own_types_ ? numbering().set_of(*operation.signature.items[i])
                                          : operation.allowed[i]);
        }
        if (operation.width != width_relation::unrelated) has_width_relations_ = true;
    }

    /// A register may be read as its own low part, or as the whole that it is part of, whatever
    /// their types. Otherwise the operand's class must hold the argument's type.
    constexpr void constrain_steps() {
        for_each_argument(rule_, [this](const instruction_model&, const operand_model& input,
                                        const argument& given) {
            const class_model& from = rule_.class_of(given);
            const class_model& to = *input.value_class;
            if (from.name.size == 0 || from.whole.hash == to.whole.hash) return;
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
            if (has_value(node) && !std::has_single_bit(types_at(node))) open = node;
        for (std::size_t node = 0; node < rule_.nodes.size; ++node)
            if (rule_.nodes[node].capture != absent)
                restrict(node, types_stated(numbering(), *rule_.nodes[node].source->operand));
        if (rule_.changes_class && !has_tablegen_word(*rule_.syntax, tablegen_word::no_inference))
            constrain_steps();
        if (open != not_found) rule_.fail(tag::type_ambiguous, name_of(open));
    }

    constexpr bool has_value(std::size_t node) const {
        const term& source = *rule_.nodes.items[node].source;
        return source.kind != word::operation || source.operation->result_count != 0;
    }

    constexpr void keep_legal_types() {
        type_set legal = 0;
        for (const term* type : find_tablegen_word(*rule_.syntax, tablegen_word::typing).children)
            legal |= numbering().set_of(*type->type);
        for (std::size_t i = 0; i < rule_.nodes.size + rule_.results.size; ++i)
            if (!std::has_single_bit(types_at(i))) restrict(i, legal);
    }

    /// The members of `candidates` whose width stands in the relation to some member of `others`.
    constexpr type_set related(type_set candidates, width_relation relation,
                               type_set others) const {
        type_set kept = 0;
        for (type_set each = candidates; each != 0; each &= each - 1) {
            const auto bit = static_cast<std::size_t>(std::countr_zero(each));
            for (type_set other = others; other != 0; other &= other - 1) {
                const auto other_bit = static_cast<std::size_t>(std::countr_zero(other));
                const int excess = numbering().at(bit).bits - numbering().at(other_bit).bits;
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
            const type_set result = types_at(node);
            const type_set operand = types_at(node + 1);
            const type_set results_left = related(result, forward, operand);
            if (results_left == 0)
                rule_.fail(tag::type_contradiction, source.name, example_of(result),
                           example_of(operand));
            restrict(node, results_left);
            restrict(node + 1, related(operand, backward, result));
            changed |= types_at(node) != result || types_at(node + 1) != operand;
        }
        return changed;
    }

    constexpr const type_model* resolve(std::size_t place) {
        const type_set types = ~ruled_out_[variables_[place]];
        if ((types & (types - 1)) == 0)
            return has_own_types_ ? &numbering().at(lowest_bit(types))
                                  : &standard_types[__builtin_ctzll(types)];
        if (rule_.narrower_types == 0 && serves_narrow_types(types)) return choose(place, types);
        rule_.fail(tag::type_ambiguous, name_of(place));
        return no_type;
    }

    /// One instruction serves all the integers of a register if the low bits of its result depend
    /// only on those of its operands, and nothing is promised about the others.
    constexpr bool serves_narrow_types(type_set types) const {
        using enum operation_id;
        constexpr operator_set keep_low_bits =
            operator_set::of_each({add, sub, mul, neg, bit_and, bit_or, bit_xor, bit_not, select});
        const auto promises = [types](const class_model& value_class) {
            for (const held_type& held : value_class.holds)
                if (held.upper != upper_bits::unspecified &&
                    (standard_numbering.set_of(*held.type) & types) != 0)
                    return true;
            return false;
        };
        if ((types & ~standard_numbering.set_of_kinds(static_cast<int>(type_kind::integer))) != 0 ||
            (rule_.syntax->summary & has_tablegen_words) != 0 || rule_.results.size != 1 ||
            promises(*rule_.results[0].value_class))
            return false;
        for (const pattern_node& node : rule_.nodes)
            if (const term& source = *node.source;
                source.kind == word::operation &&
                (static_cast<unsigned>(source.operation->id) >= standard_operation_count ||
                 !keep_low_bits.contains(source.operation->id)))
                return false;
        return true;
    }

    constexpr const type_model* choose(std::size_t place, type_set types) {
        rule_.narrower_types = static_cast<std::uint8_t>(std::popcount(types) - 1);
        for (std::size_t i = 0; i != narrowing_ && !std::has_single_bit(types); ++i)
            types -= std::bit_floor(types);
        ruled_out_[variables_[place]] = ~std::bit_floor(types);
        return resolve(place);
    }
};

} // namespace ctisel::inline v1::detail
