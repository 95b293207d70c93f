// An expansion as the plan sees it: the operations that it needs, and the types that it serves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/library/supplement.hpp>
#include <ctisel/legalize/lower_expansion.hpp>
#include <ctisel/model/target.hpp>
#include <utility>

namespace ctisel::inline v1::detail::legalizing {

/// How often a step runs, in sixteenths. The arms of a `select` on a constant count half each,
/// unless the first is just an operand.
inline constexpr unsigned once = 16;

/// An operation that an expansion makes, however often it does.
struct expansion_step {
    const operation_model* operation;
    action what;
    type_role own;
    type_role operand; ///< For a conversion.
    second_operand second;
    bool is_repeated; ///< It is a shift by one that runs as often as a constant says.
    bool is_constant; ///< It costs nothing, but must still be well typed.
    type_set when;    ///< It is made at these own types of the expansion.
    unsigned weight;
};

constexpr bool is_standard_expansion(const term& declared) {
    return declared.which == static_cast<unsigned>(expansion_word::standard);
}

struct expansion_model : expansion_code {
    bounded_list<expansion_step, max_expansion_nodes> steps;
    type_set live[max_expansion_nodes]; ///< The own types at which a node may be evaluated.
    std::uint32_t roles;                ///< A bit for each role that it uses.

    constexpr bool uses(type_role role) const {
        return (roles >> static_cast<unsigned>(role) & 1U) != 0;
    }
    constexpr bool is_standard() const { return is_standard_expansion(*syntax); }
};

/// Walks from the results down, to find when and how often each node is made.
class step_finder {
public:
    constexpr explicit step_finder(expansion_model& model)
        : model_(model), nodes_(model.nodes.items) {}

    constexpr void run() {
        const program_header& header = model_.header;
        for (const std::uint8_t root : {header.results[0], header.results[1], header.statements[0],
                                        header.statements[1], header.guard})
            reach(root, model_.own_types, once, true);
        for (std::size_t at = header.node_count; at-- > 0;)
            if (model_.live[at] != 0) visit(at);
    }

private:
    constexpr void reach(std::uint8_t at, type_set when, unsigned weight, bool is_certain = false) {
        if (at == absent) return;
        model_.live[at] |= when;
        weights_[at] = weights_[at] + weight < once ? weights_[at] + weight : once;
        is_certain_[at] |= is_certain;
    }

    constexpr void use(type_role role) {
        model_.roles |=
            1U << static_cast<unsigned>(role) % static_cast<unsigned>(type_role::halved);
    }

    constexpr void visit(std::size_t at) {
        const node_code& node = nodes_[at];
        const std::uint8_t* given = node.operands;
        const type_set when = model_.live[at];
        const unsigned weight = weights_[at];
        use(node.type);
        switch (node.what) {
        case action::operand:
        case action::literal: return;
        case action::width: return use(type_role{given[0]});
        case action::if_wider: return visit_choice(at);
        case action::one_at_a_time: return visit_repetition(given[0], when, weight);
        // Only the checks read a routine's meaning, so nothing in it is a step.
        case action::routine: return reach(given[0], when, 0);
        case action::second_result: return reach(given[0], when, weight, is_certain_[at]);
        default: break;
        }
        const bool chooses =
            node.what == action_of(operation_id::select) && nodes_[given[0]].is_constant;
        const bool shares = chooses && nodes_[given[1]].what != action::operand;
        for (std::size_t i = 0; i < max_node_operands; ++i)
            reach(given[i], when, shares ? (weight + 1) / 2 : weight, is_certain_[at] && !chooses);
        if (has_effect(node.what) && !is_certain_[at] && weight != 0)
            model_.fail(tag::invalid_expansion, text_of<"a select on a constant may skip its">,
                        model_.operations[at]->name);
        if (!chooses) add(step_at(at, when, weight));
    }

    constexpr void visit_choice(std::size_t at) {
        type_set wide = 0;
        for (const type_model& type : standard_types)
            if (type.bits > nodes_[at].operands[0]) wide |= only_type(type.id);
        reach(nodes_[at].operands[1], model_.live[at] & wide, weights_[at], is_certain_[at]);
        reach(nodes_[at].operands[2], model_.live[at] & ~wide, weights_[at], is_certain_[at]);
    }

    static constexpr bool has_effect(action what) {
        return is_among(operation_sets::effectful | operation_sets::accessing, what) ||
               what == action::trap_unless;
    }

    constexpr void visit_repetition(std::uint8_t shift, type_set when, unsigned weight) {
        reach(shift, when, 0);
        reach(nodes_[shift].operands[0], when, weight);
        expansion_step step = step_at(shift, when, weight);
        step.second = second_operand::one;
        step.is_repeated = true;
        add(step);
    }

    constexpr second_operand second_of(const node_code& node) const {
        const std::uint8_t* given = node.operands;
        if (given[1] == absent || given[2] != absent || is_conversion(node.what) ||
            is_among(operation_sets::accessing, node.what))
            return second_operand::any;
        const bool swaps =
            is_among(operation_sets::commuting, node.what) && nodes_[given[0]].is_constant;
        const std::uint8_t second = given[swaps ? 0 : 1];
        if (!nodes_[second].is_constant) return second_operand::any;
        const bool is_one =
            nodes_[second].what == action::literal && literal_at(nodes_, second) == 1;
        return is_one ? second_operand::one : second_operand::constant;
    }

    constexpr expansion_step step_at(std::size_t at, type_set when, unsigned weight) const {
        const node_code& node = nodes_[at];
        const type_role first = nodes_[node.operands[0]].type;
        const type_role second = node.operands[1] == absent ? first : nodes_[node.operands[1]].type;
        return {model_.operations[at],
                node.what,
                own_type_among(node.what, node.type, first, second),
                is_conversion(node.what) ? first : type_role::none,
                second_of(node),
                false,
                node.is_constant || weight == 0,
                when,
                weight};
    }

    constexpr void add(const expansion_step& step) {
        for (std::size_t i = 0; i < model_.steps.size; ++i) {
            expansion_step& known = model_.steps.items[i];
            if (known.what == step.what && known.own == step.own && known.operand == step.operand &&
                known.second == step.second && known.is_repeated == step.is_repeated &&
                known.is_constant == step.is_constant && known.when == step.when)
                return void(known.weight += step.weight);
        }
        model_.steps.push(step);
    }

    expansion_model& model_;
    const node_code* nodes_;
    unsigned weights_[max_expansion_nodes]{};
    bool is_certain_[max_expansion_nodes]{}; ///< No constant can make the pass skip it.
};

/// Whether an operation exists at these types. `operand` is `none` unless it is a conversion.
constexpr bool is_well_typed(action what, const operation_model& operation, type_id own,
                             type_id operand) {
    if (what == action::trap_unless) return true;
    if ((operation.allowed[own_place(what, operation)] & only_type(own)) == 0) return false;
    if (!is_conversion(what)) return operation.memory_bits < width_of(own);
    if ((operation.allowed[1] & only_type(operand)) == 0) return false;
    if (what == action::upper_half) return own == half_of(operand);
    if (what == action::from_halves) return operand == half_of(own);
    if (operation.width == width_relation::same)
        return bits_type_of(own) == bits_type_of(operand) && own != operand;
    return operation.width == width_relation::unrelated ||
           (operation.width == width_relation::wider ? own > operand : own < operand);
}

/// A conversion of a value to its own type is no operation at all.
constexpr bool is_identity(const expansion_step& step, const type_binding& types) {
    return step.operand != type_role::none && types[step.own] == types[step.operand] &&
           types[step.own] != type_id::none;
}

/// Whether all that it makes is well typed.
constexpr bool serves(const expansion_model& model, const type_binding& types) {
    const type_set own = only_type(types[type_role::own]);
    for (std::size_t i = 0; i < model.steps.size; ++i) {
        const expansion_step& step = model.steps.items[i];
        if ((step.when & own) != 0 && !is_identity(step, types) &&
            !is_well_typed(step.what, *step.operation, types[step.own], types[step.operand]))
            return false;
    }
    return true;
}

/// Visits the own type and the operand's type of each well-typed use of its source.
constexpr void for_each_source_typing(const expansion_model& model, const auto& visit) {
    for (type_set owns = model.own_types; owns != 0; owns &= owns - 1) {
        for (type_set operands = model.operand_types; operands != 0; operands &= operands - 1) {
            const auto own = static_cast<type_id>(lowest_bit(owns));
            const auto operand = static_cast<type_id>(lowest_bit(operands));
            if (is_well_typed(model.what, *model.source, own, operand)) visit(own, operand);
        }
    }
}

/// Visits every binding that the expansion may have on any target. The pointer, and a wider type,
/// vary only if it uses them.
constexpr void for_each_binding(const expansion_model& model, const auto& visit) {
    const auto for_each_from = [](bool varies, type_id first, const auto& visit_type) {
        for (type_id each = first; each != type_id::none; each = next_integer(each)) {
            visit_type(each);
            if (!varies) return;
        }
        if (!varies) visit_type(type_id::none);
    };
    const bool uses_pointer = model.uses(type_role::pointer) || model.uses(type_role::c_int);
    for_each_source_typing(model, [&](type_id own, type_id operand) {
        for_each_from(model.uses(type_role::wider), next_integer(own), [&](type_id wider) {
            for_each_from(model.uses(type_role::wider_operand), next_integer(operand),
                          [&](type_id wider_operand) {
                              for_each_from(uses_pointer, type_id::i8, [&](type_id pointer) {
                                  const type_binding types(own, operand, wider, wider_operand,
                                                           pointer);
                                  if (serves(model, types)) visit(types);
                              });
                          });
        });
    });
}

constexpr expansion_model lower_expansion(const term& syntax) {
    expansion_model model{};
    model.name = syntax.name;
    model.where = syntax.where;
    model.syntax = &syntax;
    expansion_lowering(model).run();
    if (!model.problem) step_finder(model).run();
    if (model.problem || model.is_standard()) return model;
    bool has_use = false;
    for_each_binding(model, [&](const type_binding& /*types*/) { has_use = true; });
    if (!has_use) model.fail(tag::invalid_expansion, text_of<"no type suits both its sides">);
    return model;
}

/// Each has a constant evaluation of its own, which all targets share.
template <const term* Declared>
inline constexpr expansion_model expansion_model_of = lower_expansion(*Declared);

inline constexpr std::size_t max_expansions = 1024;

constexpr bool is_renaming(const term& attribute) {
    return attribute.kind == word::expansion &&
           attribute.which == static_cast<unsigned>(expansion_word::renaming);
}

/// The parameter only puts off the lowering until a target needs it.
template <class Target, class Supplement = dsl::expansions::supplement>
inline constexpr const term& supplement_for = term_of<Supplement>;

/// A target that lists some of the library has chosen for itself, and gets no supplement.
constexpr bool takes_supplement(const target_members& members) {
    for (const term* attribute : members.attributes)
        if (attribute->kind == word::expansion && is_standard_expansion(*attribute)) return false;
    return members.has_attribute(word::legalized_by_compile);
}

template <class Target>
inline constexpr auto declared_expansions = [] {
    bounded_list<const term*, max_expansions> found{};
    if constexpr (takes_supplement(members_of<Target>))
        for_each_attribute(supplement_for<Target>, [&](const term& each) { found.push(&each); });
    for (const term* attribute : members_of<Target>.attributes)
        if (attribute->kind == word::expansion && !is_renaming(*attribute)) found.push(attribute);
    return found;
}();

template <class Target, std::size_t... Number>
inline constexpr const expansion_model* expansion_models[] = {
    &expansion_model_of<declared_expansions<Target>.items[Number]>..., nullptr};

/// In the order of their declaration.
template <class Target>
inline constexpr list<const expansion_model*> expansions_of =
    []<std::size_t... Number>(std::index_sequence<Number...>) {
        return list<const expansion_model*>{expansion_models<Target, Number...>, sizeof...(Number)};
    }(std::make_index_sequence<declared_expansions<Target>.size>());

} // namespace ctisel::inline v1::detail::legalizing
