// The right side of an adoption, as a DAG of typed operations. An operation that the target adopts
// too is expanded in its place, so that what is known of its operands can simplify it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/adoption/adoption.hpp>
#include <ctisel/legalize/constants.hpp>
#include <ctisel/model/identities.hpp>
#include <utility>

namespace ctisel::inline v1::detail::legalizing {

inline constexpr std::size_t max_dag_nodes = 255;
inline constexpr unsigned max_adoption_depth = 16;

/// A constant is `slope * k + offset`, where `k` is the source's and the slope is -1, 0 or 1. So
/// the ends of its range tell all about it.
struct dag_node {
    action what; ///< A leaf is an `operand` or a `literal`.
    type_id type;
    std::uint8_t operands[max_node_operands];
    std::int64_t slope;
    std::int64_t offset; ///< For an `operand` it is the position, and for a `routine` the adoption.

    constexpr bool is_constant() const { return what == action::literal; }
    constexpr bool is_known() const { return what == action::literal && slope == 0; }
};

struct constant_range {
    std::int64_t lowest;
    std::int64_t highest;
};

class expanded_dag {
public:
    using node = std::uint8_t;

    /// Node 0 has no type, and stands for an absent operand.
    keyed_list<dag_node, max_dag_nodes> nodes{};
    node operands[max_node_operands]{};
    node results[2]{};
    bounded_list<node, 16> statements{};
    text mistake{};

    constexpr expanded_dag(const adoption_context& context, const adoption& adopted)
        : context_(context), adopted_(adopted), known_(context.known_for(adopted)) {
        nodes.size = 1;
        const expansion_model& expansion = *adopted.expansion;
        const type_binding types(adopted.own, adopted.operand, context.layout);
        for (node i = 0; i != expansion.header.operand_count; ++i) {
            const type_id type = types[expansion.nodes.items[i].type];
            operands[i] = i != 1 || !adopted.has_constant ? add({action::operand, type, {}, 0, i})
                          : adopted.lowest == adopted.highest ? number(type, adopted.lowest)
                                                              : number(type, 0, 1);
        }
        if (adopted.has_constant ? !may_take_constant(expansion.what, *expansion.source)
                                 : expansion.second != second_operand::any) {
            mistake = adopted.has_constant ? text_of<"its source has no constant for a range">
                                           : text_of<"its constant needs a range">;
            return;
        }
        const outcome made = expand(adopted, operands[0], operands[1], operands[2]);
        results[0] = made.first;
        results[1] = made.second;
        if (nodes.overflowed || statements.overflowed) refuse(text_of<"it has too many nodes">);
    }

    constexpr constant_range range_of(const dag_node& of) const {
        if (of.slope == 0) return {of.offset, of.offset};
        if (of.slope > 0) return {of.offset + adopted_.lowest, of.offset + adopted_.highest};
        return {of.offset - adopted_.highest, of.offset - adopted_.lowest};
    }

    /// Whether it only takes a pair of registers apart, or puts one together.
    constexpr bool regroups(action what, type_id type, type_id operand) const {
        if (what == action::from_halves) return context_.is_paired(type);
        return (what == action::upper_half || what == action_of(operation_id::trunc)) &&
               type == half_of(operand) && context_.is_paired(operand);
    }

    constexpr const term& emit_of(const dag_node& routine) const {
        return find_attribute(
            *context_.adoptions[static_cast<std::size_t>(routine.offset)].attribute, word::emit);
    }

private:
    struct outcome {
        node first = 0;
        node second = 0;
    };

    /// An expansion that is being run.
    struct frame {
        const node_code* code;
        const adoption& taken;
        type_binding types;
        node firsts[max_expansion_nodes]; ///< The results of its nodes.
        node seconds[max_expansion_nodes];
    };

    constexpr node refuse(const text& why) {
        if (mistake.size == 0) mistake = why;
        return 0;
    }

    /// Equal nodes become one, unless they have an effect.
    constexpr node add(const dag_node& made, bool has_effect = false) {
        const std::uint64_t shape =
            static_cast<std::uint64_t>(made.what) << 48U |
            static_cast<std::uint64_t>(made.type) << 40U | raw(made.slope + 1) << 32U |
            (has_effect ? nodes.size : 0) << 24U | std::uint64_t{made.operands[0]} << 16U |
            std::uint64_t{made.operands[1]} << 8U | made.operands[2];
        return static_cast<node>(nodes.add(mix(shape, raw(made.offset)), made));
    }

    constexpr node number(type_id type, std::int64_t offset, std::int64_t slope = 0) {
        if (slope == 0) offset = canonical_constant(offset, width_of(type));
        return add({action::literal, type, {}, slope, offset});
    }

    constexpr outcome expand(const adoption& taken, node a, node b, node c) {
        if (++depth_ > max_adoption_depth) return {refuse(text_of<"adoptions lead back to it">)};
        const program_header& header = taken.expansion->header;
        frame running{taken.expansion->nodes.items,
                      taken,
                      {taken.own, taken.operand, context_.layout},
                      {},
                      {}};
        const node given[] = {a, b, c};
        for (std::size_t i = 0; i != header.operand_count; ++i) running.firsts[i] = given[i];
        const bool wants_one = taken.expansion->second == second_operand::one;
        if ((wants_one && b != number(nodes.items[b].type, 1)) ||
            (header.guard != absent && run(running, header.guard) != number(type_id::i1, 1)))
            return {refuse(text_of<"it does not serve the whole range">)};
        for (const std::uint8_t each : header.statements)
            if (const node made = run(running, each); made != 0) statements.push(made);
        const outcome made{run(running, header.results[0]), run(running, header.results[1])};
        --depth_;
        return made;
    }

    constexpr node run(frame& running, std::uint8_t at) {
        if (at == absent || mistake.size != 0) return 0;
        if (running.firsts[at] == 0) {
            const outcome made = run_node(running, running.code[at]);
            running.firsts[at] = made.first;
            running.seconds[at] = made.second;
        }
        return running.firsts[at];
    }

    constexpr outcome run_node(frame& running, const node_code& code) {
        const std::uint8_t* given = code.operands;
        const type_id type = running.types[code.type];
        switch (code.what) {
        case action::literal:
            return {
                number(type, literal_at(running.code, static_cast<node>(&code - running.code)))};
        case action::width: return {number(type, width_of(running.types[type_role{given[0]}]))};
        case action::if_wider: return {run(running, arm_for(code, running.types[type_role::own]))};
        case action::second_result:
            run(running, given[0]);
            if (running.seconds[given[0]] != 0) return {running.seconds[given[0]]};
            [[fallthrough]];
        case action::one_at_a_time:
            return {refuse(text_of<"only the pass can repeat a shift or take a second result">)};
        case action::routine: return {call(running, type)};
        default: break;
        }
        const node a = run(running, given[0]);
        if (code.what == action_of(operation_id::select) && nodes.items[a].is_known())
            return {run(running, given[nodes.items[a].offset != 0 ? 1 : 2])};
        const node b = run(running, given[1]);
        const node c = run(running, given[2]);
        if (mistake.size != 0) return {};
        return make(code.what == action::any_extend ? action_of(operation_id::zext) : code.what,
                    type, a, b, c);
    }

    constexpr node call(const frame& running, type_id type) {
        if (find_attribute(*running.taken.attribute, word::emit).kind != word::emit)
            return refuse(text_of<"its library call needs an emit">);
        dag_node made{action::routine, type, {}, 0, &running.taken - context_.adoptions.items};
        for (std::size_t i = 0; i != running.taken.expansion->header.operand_count; ++i)
            made.operands[i] = running.firsts[i];
        if (!fits(made)) return refuse(text_of<"its emit does not suit the routine's operands">);
        return add(made);
    }

    /// Whether the instruction has an operand for each of the call's numbers and registers.
    constexpr bool fits(const dag_node& routine) const {
        const auto registers = [this](type_id type) -> std::size_t {
            return type == type_id::none ? 0 : context_.default_class(type).is_pair() ? 2 : 1;
        };
        const term& emit = emit_of(routine);
        const instruction_model& instruction = *emit.children[0]->instruction;
        const std::size_t first = instruction.output_count + emit.children.size - 1;
        std::size_t end = first;
        for (const node each : routine.operands) end += registers(nodes.items[each].type);
        bool is_sound =
            instruction.output_count == registers(routine.type) && end == instruction.operands.size;
        for (std::size_t i = 1; i != emit.children.size; ++i)
            is_sound &= emit.children[i]->kind == word::lit;
        for (std::size_t i = instruction.output_count; is_sound && i != end; ++i)
            is_sound = instruction.operands[i]->is_register() == (i >= first);
        return is_sound;
    }

    constexpr outcome make(action what, type_id type, node a, node b, node c) {
        if (nodes.items[a].is_constant() && is_among(operation_sets::commuting, what) &&
            !nodes.items[b].is_constant())
            std::swap(a, b);
        if (nodes.items[b].is_constant() &&
            is_among(operation_sets::shifting - operation_sets::plain_shifts, what))
            b = simplify(action_of(operation_id::bit_and), type, b,
                         number(type, width_of(type) - 1));
        if (const node simpler = c == 0 ? simplify(what, type, a, b) : 0; simpler != 0)
            return {simpler};
        if (context_.first_adoption[static_cast<std::size_t>(what)] != 0 &&
            !regroups(what, type, nodes.items[a].type))
            if (const std::size_t found = find_adoption(what, type, a, b); found != not_found)
                return expand(context_.adoptions.items[found], a, b, c);
        return {add({what, type, {a, b, c}, 0, 0},
                    type == type_id::none || is_among(operation_sets::accessing, what))};
    }

    /// One for the operand's range goes before one for any operand.
    constexpr std::size_t find_adoption(action what, type_id type, node a, node b) const {
        const dag_node& second = nodes.items[b];
        const type_id own = own_type_among(what, type, nodes.items[a].type, second.type);
        const type_id operand = is_conversion(what) ? nodes.items[a].type : type_id::none;
        const constant_range range = range_of(second);
        std::size_t found = not_found;
        for (std::size_t next = context_.first_adoption[static_cast<std::size_t>(what)];
             next != 0;) {
            const std::size_t i = next - 1;
            const adoption& each = context_.adoptions.items[i];
            next = each.next;
            if (each.own != own || each.operand != operand || !follows(each.condition, known_))
                continue;
            if (!each.has_constant && found == not_found) found = i;
            if (each.has_constant && second.is_constant() && range.lowest >= each.lowest &&
                range.highest <= each.highest)
                return i;
        }
        return found;
    }

    /// It is node 0 if the operation is needed.
    constexpr node simplify(action what, type_id type, node a, node b) {
        using enum operation_id;
        const dag_node& first = nodes.items[a];
        const dag_node& second = nodes.items[b];
        if (is_conversion(what) && first.type == type) return a;
        if (first.is_constant() && (b == 0 || second.is_constant()) && is_foldable(what)) {
            if (first.slope != 0 || second.slope != 0)
                return follow_constant(what, type, first, second);
            return number(type, fold(what, width_of(type), width_of(first.type), first.offset,
                                     second.offset));
        }
        if (first.what == action::from_halves && type == half_of(first.type)) {
            if (what == action::upper_half) return first.operands[1];
            if (what == action_of(trunc)) return first.operands[0];
        }
        if (first.is_known() && first.offset == 0 && is_among(operation_sets::shifting, what))
            return a;
        if (what == action_of(bit_not) && first.what == action_of(eq) &&
            find_adoption(action_of(ne), type, first.operands[0], first.operands[1]) == not_found)
            return make(action_of(ne), type, first.operands[0], first.operands[1], 0).first;
        if (a == b && what == action_of(bit_xor)) return number(type, 0);
        if (!second.is_known()) return 0;
        if (what == action_of(ult) && second.offset == 0) return number(type, 0);
        const survivor left = survivor_with_constant(standard_operation(what), second.offset,
                                                     type == type_id::i1 ? 1 : -1);
        return left == survivor::first ? a : left == survivor::second ? b : node{0};
    }

    /// For constants of which one depends on the source's.
    constexpr node follow_constant(action what, type_id type, const dag_node& a,
                                   const dag_node& b) {
        using enum operation_id;
        const constant_range left = range_of(a);
        const auto sloped = [&](std::int64_t slope, std::int64_t offset) -> node {
            const constant_range made = range_of({action::literal, type, {}, slope, offset});
            const bool fits = slope >= -1 && slope <= 1 &&
                              made.lowest == sign_extend(made.lowest, width_of(type)) &&
                              made.highest == sign_extend(made.highest, width_of(type));
            return fits ? number(type, offset, slope) : refuse(text_of<"its range is too wide">);
        };
        const auto at_end = [&](std::int64_t value) {
            return fold(what, width_of(type), width_of(a.type), value, b.offset);
        };
        const bool is_outside = b.offset < left.lowest || b.offset > left.highest;
        switch (what == action::upper_half ? ult : standard_operation(what)) {
        case add: return sloped(a.slope + b.slope, a.offset + b.offset);
        case sub: return sloped(a.slope - b.slope, a.offset - b.offset);
        case neg: return sloped(-a.slope, -a.offset);
        case zext:
            if (left.lowest < 0) break;
            [[fallthrough]];
        case sext:
        case trunc: return sloped(a.slope, a.offset);
        case bit_and: // A mask of low bits subtracts the same from all that lie in one period.
            if (b.slope == 0 && (raw(b.offset) & (raw(b.offset) + 1)) == 0 &&
                (left.lowest & ~b.offset) == (left.highest & ~b.offset))
                return sloped(a.slope, a.offset - (left.lowest & ~b.offset));
            break;
        case eq:
        case ne:
            if (!is_outside) break;
            [[fallthrough]];
        case ult: // These are monotonic on numbers of one sign, so their ends decide.
        case slt:
            if (b.slope == 0 && (left.lowest < 0) == (left.highest < 0) &&
                at_end(left.lowest) == at_end(left.highest))
                return number(type, at_end(left.lowest));
            break;
        default: break;
        }
        return refuse(text_of<"it is not the same throughout its range">);
    }

    const adoption_context& context_;
    const adoption& adopted_;
    feature_condition known_;
    unsigned depth_ = 0;
};

} // namespace ctisel::inline v1::detail::legalizing
