// An expansion makes one claim for each binding of its types. Its byte-code is run symbolically on
// the same variables as its source, and the condition is then tested or proved as a rule's is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/legalize/planning.hpp>
#include <ctisel/semantics/compare_effects.hpp>
#include <ctisel/semantics/verify_semantics.hpp>
#include <ctisel/support/text_buffer.hpp>

namespace ctisel::inline v1::detail::legalizing {

/// Its name is the expansion's, with the types that vary, as in `shl_by_widening:i8:i32`.
struct expansion_claim : declaration_model {
    static constexpr unsigned alternative = 0;

    const term* syntax;
    const expansion_model* model;
    type_binding types;
    /// Its integers have three eighths of their bits, so that an `i16` has six. A solver cannot
    /// compare products at much more than that.
    bool is_shrunk;
};

class expansion_condition {
    using node_id = semantics::node_id;
    using behaviour = semantics::behaviour;

public:
    constexpr expansion_condition(semantics::formula& terms,
                                  semantics::obligation_list& obligations,
                                  const expansion_claim& claim)
        : terms_(terms), obligations_(obligations), model_(*claim.model), types_(claim.types),
          is_shrunk_(claim.is_shrunk), source_(terms, memory_, true),
          result_(terms, memory_, false) {}

    constexpr void write() {
        const program_header& header = model_.header;
        for (std::uint8_t at = 0; at < header.node_count; ++at)
            if (at < header.operand_count || (model_.live[at] & only_type(own())) != 0)
                values_[at] = evaluate(at);
        if (header.guard != absent) obligations_.assume(values_[header.guard].first);
        const node_id guard_holds = obligations_.premise;
        const std::uint8_t result = header.results[0];
        const results expected =
            perform(source_, model_.what, result == absent ? type_id::none : type_at(result),
                    {values_[0].first, header.operand_count > 1 ? values_[1].first : semantics::no,
                     header.operand_count > 2 ? values_[2].first : semantics::no});
        if (terms_.obstacle != obstacle::none) return;
        obligations_.assume(source_.in_domain);

        semantics::effect_comparison effects(obligations_, source_, result_);
        effects.run();
        compare(header.results[0], expected.first);
        compare(header.results[1], expected.second);
        effects.forbid_traps_outside_domain(guard_holds);
    }

private:
    struct results {
        node_id first;
        node_id second = semantics::no;
    };

    constexpr unsigned bits_in(type_id type) const {
        return is_shrunk_ && is_integer(type) ? width_of(type) / 8 * 3 : width_of(type);
    }
    constexpr type_id own() const { return types_[type_role::own]; }
    constexpr type_id type_at(std::uint8_t at) const { return types_[model_.nodes[at].type]; }
    constexpr node_id value_at(std::uint8_t at) const {
        return at == absent ? semantics::no : values_[at].first;
    }

    constexpr void compare(std::uint8_t result, node_id expected) {
        if (result == absent) return;
        const unsigned bits =
            terms_.bits(model_.what == action::any_extend ? value_at(0) : expected);
        obligations_.require_value(text_of<"result">, terms_.inverse(source_.trapped),
                                   terms_.resize(expected, bits),
                                   terms_.resize(value_at(result), bits));
    }

    constexpr results evaluate(std::uint8_t at) {
        const node_code& node = model_.nodes[at];
        const std::uint8_t* given = node.operands;
        const unsigned bits = bits_in(type_at(at));
        switch (node.what) {
        case action::operand:
            if (at == 1 && model_.second == second_operand::one) return {terms_.number(1, bits)};
            return {terms_.input(
                {semantics::origin::operand, model_.operand_names[at], at, is_float(type_at(at))},
                bits)};
        case action::literal:
            return {terms_.signed_number(literal_at(model_.nodes.items, at), bits)};
        case action::width: return {terms_.number(bits_in(types_[type_role{given[0]}]), bits)};
        case action::if_wider: return values_[arm_for(node, own())];
        case action::second_result: return {values_[given[0]].second};
        case action::one_at_a_time: return {repeat(model_.nodes[given[0]], type_at(at))};
        case action::routine: return values_[given[0]];
        default:
            return perform(result_, node.what, type_at(at),
                           {value_at(given[0]), value_at(given[1]), value_at(given[2])});
        }
    }

    /// The pass takes the count modulo the width.
    constexpr node_id repeat(const node_code& shift, type_id type) {
        const node_id count = semantics::modulo_width(terms_, value_at(shift.operands[1]));
        node_id moved = value_at(shift.operands[0]);
        node_id chosen = moved;
        for (unsigned done = 1; done < bits_in(type); ++done) {
            moved = perform(result_, shift.what, type, {moved, terms_.number_like(moved, 1)}).first;
            chosen =
                terms_.choose(terms_.equal(count, terms_.number_like(count, done)), moved, chosen);
        }
        return chosen;
    }

    constexpr results perform(behaviour& side, action what, type_id type,
                              const node_id (&given)[max_node_operands]) {
        if (terms_.obstacle != obstacle::none) return {semantics::no};
        if (!is_standard(what)) return {perform_own(side, what, bits_in(type), given[0], given[1])};
        const type_id second = second_result_type(what, type, types_[type_role::pointer]);
        const operation_model operation =
            semantics::standard_model(standard_operation(what), second == type_id::none ? 1 : 2);
        semantics::application use{&operation,
                                   {given[0], given[1], given[2]},
                                   {bits_in(type), bits_in(second)},
                                   is_float(type),
                                   {}};
        side.perform(use);
        side.commit_stores();
        return {use.results[0], use.results[1]};
    }

    constexpr node_id perform_own(behaviour& side, action what, unsigned bits, node_id a,
                                  node_id b) {
        using enum operation_id;
        switch (what) {
        case action::upper_half:
            return terms_.resize(terms_.apply(lshr, a, terms_.number_like(a, bits)), bits);
        case action::from_halves: return terms_.join(a, b);
        case action::any_extend: return extend_with_anything(a, bits);
        case action::trap_unless: return side.trap_if(terms_.inverse(a)), semantics::no;
        default: {
            const node_id scaled = terms_.join(terms_.number(0, bits), a);
            return terms_.resize(terms_.apply(udiv, scaled, terms_.resize(b, 2 * bits)), bits);
        }
        }
    }

    constexpr node_id extend_with_anything(node_id low, unsigned bits) {
        if (terms_.bits(low) == bits) return low;
        return terms_.join(low, terms_.anything(text_of<"upper bits">, bits - terms_.bits(low)));
    }

    semantics::formula& terms_;
    semantics::obligation_list& obligations_;
    const expansion_model& model_;
    type_binding types_;
    bool is_shrunk_;
    semantics::initial_memory memory_;
    behaviour source_;
    behaviour result_;
    results values_[max_expansion_nodes]{};
};

constexpr void write_condition(semantics::formula& terms, semantics::obligation_list& obligations,
                               const semantics::target_facts& facts, const expansion_claim& claim) {
    if (facts.waives_check || waives_on(*claim.syntax, tag::wrong_value)) {
        terms.give_up(obstacle::waived);
    } else {
        expansion_condition(terms, obligations, claim).write();
    }
}

constexpr bool is_waived(const expansion_claim& claim, tag kind) {
    return waives_on(*claim.syntax, kind);
}

/// The library's products and quotients are written for any even width.
constexpr bool has_shrunk_claim(const expansion_model& model) {
    using enum operation_id;
    const auto wide_products =
        operator_set::of_each({smul_high, umul_high, smul_overflow, umul_overflow});
    const bool multiplies = is_among(operation_sets::strong | wide_products, model.what);
    return multiplies && model.is_standard() && model.routine.empty();
}

/// Visits the types of each claim, and whether it is shrunk.
constexpr void for_each_claim(const expansion_model& model, const auto& visit) {
    if (model.problem) return;
    for_each_binding(model, [&](const type_binding& types) { visit(types, false); });
    const type_binding shrunk(type_id::i16, type_id::none, type_id::i32, type_id::none,
                              type_id::none);
    if (has_shrunk_claim(model)) visit(shrunk, true);
}

using claim_name = text_buffer<96>;

constexpr claim_name name_claim(const expansion_model& model, const type_binding& types,
                                bool is_shrunk) {
    claim_name name;
    name << model.name.view().substr(0, 72);
    if (is_shrunk) return name << ":6 bits";
    const auto add = [&](type_role role, bool varies) {
        if (varies) name << ":" << standard_types[static_cast<unsigned>(types[role])].name;
    };
    add(type_role::own, true);
    add(type_role::operand, is_conversion(model.what));
    add(type_role::wider, model.uses(type_role::wider));
    add(type_role::wider_operand, model.uses(type_role::wider_operand));
    add(type_role::pointer, model.uses(type_role::pointer) || model.uses(type_role::c_int));
    return name;
}

template <const term* Declared>
struct claims_of_expansion {
    static constexpr const expansion_model& model = expansion_model_of<Declared>;
    static constexpr std::size_t count = [] {
        std::size_t found = 0;
        for_each_claim(model, [&](const type_binding& /*types*/, bool /*is_shrunk*/) { ++found; });
        return found;
    }();
    static constexpr auto names = [] {
        bounded_list<claim_name, count + 1> made{};
        for_each_claim(model, [&](const type_binding& types, bool is_shrunk) {
            made.push(name_claim(model, types, is_shrunk));
        });
        return made;
    }();
    static constexpr auto all = [] {
        bounded_list<expansion_claim, count + 1> made{};
        for_each_claim(model, [&](const type_binding& types, bool is_shrunk) {
            made.push({{make_text(names[made.size].view()), model.where, {}},
                       Declared,
                       &model,
                       types,
                       is_shrunk});
        });
        return made;
    }();
};

} // namespace ctisel::inline v1::detail::legalizing

namespace ctisel::inline v1::detail::semantics {

/// The project's tests check the library, so the compiler spends its time on the user's own.
template <class Target, bool IncludesLibrary>
struct expansion_claims {
    static constexpr auto declared = [] {
        bounded_list<const term*, legalizing::max_expansions> kept{};
        for (const term* each : legalizing::declared_expansions<Target>)
            if (IncludesLibrary || each->which == static_cast<unsigned>(expansion_word::own))
                kept.push(each);
        return kept;
    }();

    static constexpr auto all = []<std::size_t... Number>(std::index_sequence<Number...>) {
        using legalizing::expansion_claim, legalizing::claims_of_expansion;
        constexpr list<expansion_claim> lists[] = {
            claims_of_expansion<declared.items[Number]>::all.view()..., {}};
        constexpr std::size_t count = [&] {
            std::size_t sum = 0;
            for (const list<expansion_claim>& each : lists) sum += each.size;
            return sum;
        }();
        bounded_list<const expansion_claim*, count + 1> made{};
        for (const list<expansion_claim>& each : lists)
            for (const expansion_claim& claim : each) made.push(&claim);
        return made;
    }(std::make_index_sequence<declared.size>());
};

} // namespace ctisel::inline v1::detail::semantics
