// Checks the names, operand counts and types in an instruction's statements, and lists the memory
// that they access. Types are inferred from the leaves upwards only. Where the operands do not
// decide a type, it stays unknown and is not checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/findings.hpp>

namespace ctisel::inline v1::detail {

struct memory_access {
    bool is_store;
    unsigned bits; ///< Zero if unknown.
    std::uint64_t address;
};
using memory_accesses = bounded_list<memory_access, 32>;

/// Calls and intrinsics touch memory too, but do not say how much.
constexpr bool is_sized_access(const operation_model& operation) {
    return (operation.properties & (loads | stores)) != 0 &&
           (operation.memory_bits != 0 || row_of(operation.id).kind == operation_kind::memory);
}

/// Its `problem` is the first mistake in the statements that it has read.
class statement_reader : public declaration_model {
public:
    memory_accesses accesses{};

    constexpr explicit statement_reader(const instruction_model& owner)
        : declaration_model{owner.name, owner.where, {}}, owner_(owner) {}

    /// Takes a pattern, a meaning or a statement.
    constexpr void read(const term& at) {
        if (at.kind == word::meaning || at.kind == word::pattern) {
            for (std::size_t i = 0; i < at.children.size; ++i) read(*at.children.items[i]);
        } else if (at.kind == word::set) {
            read_assignment(at);
        } else if (at.kind != word::clobbers) {
            value_of(at, {});
        }
    }

private:
    struct value {
        const type_model* type = no_type;
        std::uint64_t identity = 0;
        std::size_t unsized_load = not_found; ///< This load takes its width from this value's type.
    };

    constexpr void read_assignment(const term& set) {
        const std::size_t outputs = set.children.size - 1;
        value result = value_of(*set.children.items[outputs], {});
        for (std::size_t i = 0; i < outputs; ++i) {
            const term& output = *set.children.items[i];
            const value place = value_of(output, {});
            if (i == 0) unify(result, place, output.name);
        }
    }

    constexpr void unify(value& known, const value& other, const text& culprit) {
        if (known.type->id == type_id::none) {
            known.type = other.type;
        } else if (other.type->id != type_id::none && other.type->id != known.type->id) {
            fail(tag::type_contradiction, culprit, other.type->name, known.type->name);
        }
        if (other.unsized_load != not_found) accesses[other.unsized_load].bits = known.type->bits;
        if (known.unsized_load != not_found) {
            accesses[known.unsized_load].bits = known.type->bits;
        } else {
            known.unsized_load = other.unsized_load;
        }
    }

    /// `arguments` are what the `arg`s of the enclosing fragment stand for.
    constexpr value value_of(const term& at, list<value> arguments) {
        switch (at.kind) {
        case word::operation: return result_of(at, arguments);
        case word::fragment: return expand(at, arguments);
        case word::either: return value_of(*at.children.items[0], arguments);
        case word::flag: return {&standard_types[static_cast<int>(type_id::i1)], at.name.hash};
        case word::reg: return {no_type, at.name.hash};
        case word::lit:
            return {operands_of(at).size == at.children.size ? no_type : at.children.items[0]->type,
                    static_cast<std::uint64_t>(at.value)};
        case word::arg:
            if (static_cast<std::size_t>(at.value) < arguments.size)
                return arguments.items[at.value];
            break;
        default:
            if (is_operand(at)) return {type_of(*at.operand), at.name.hash};
        }
        fail(tag::misplaced_attribute, make_text(production_of(at.kind).spelling),
             text_of<"a meaning">);
        return {};
    }

    constexpr const type_model* type_of(const operand_model& used) {
        check_listed(*this, owner_, used);
        return used.value_class->holds.size == 1 ? used.value_class->holds.items[0].type
                                                 : used.type;
    }

    constexpr value expand(const term& applied, list<value> outer) {
        bounded_list<value, 2 * max_operands> arguments{};
        for (const term* each : operands_of(applied)) arguments.push(value_of(*each, outer));
        if (arguments.size != parameter_count(*applied.definition)) {
            fail(tag::fragment_operand_count, applied.name);
            return {};
        }
        value result = value_of(*applied.definition->children.items[0], arguments.view());
        if (arguments.size != applied.children.size)
            unify(result, {applied.children.items[0]->type}, applied.name);
        return result;
    }

    constexpr value result_of(const term& applied, list<value> arguments) {
        const operation_model& operation = *applied.operation;
        const list<const term*> operands = operands_of(applied);
        if (operands.size != operation.operand_count) {
            fail(tag::node_operand_count, operation.name);
            return {};
        }
        value places[max_results + max_operands]; // A type variable uses its first place.
        if (operands.size != applied.children.size)
            places[0].type = applied.children.items[0]->type;
        std::uint64_t identity = operation.name.hash;
        std::uint64_t address = 0;
        for (std::size_t i = 0; i < operands.size; ++i) {
            const std::size_t place = operation.result_count + i;
            const value operand = value_of(*operands.items[i], arguments);
            const text& culprit = operands.items[i]->name;
            unify(places[operation.same_as[place]], operand, culprit);
            const term& wanted = *operation.signature.items[place];
            if (operand.type->id != type_id::none && !allows(wanted, *operand.type))
                fail(tag::type_contradiction, culprit, operand.type->name, wanted.name);
            identity = mix(identity, operand.identity);
            if (i == 0) address = operand.identity;
        }
        value result{no_type, identity};
        if (operation.result_count != 0) {
            const term& signature = *operation.signature.items[0];
            result.type = signature.kind == word::value_type ? signature.type : places[0].type;
            result.unsized_load = places[0].unsized_load;
        }
        if (is_sized_access(operation)) {
            const bool is_store = operation.has(stores);
            const value& moved =
                is_store ? places[operation.same_as[operation.signature.size - 1]] : result;
            const unsigned bits =
                operation.memory_bits != 0 ? operation.memory_bits : moved.type->bits;
            const std::size_t position = accesses.push({is_store, bits, address});
            if (bits == 0 && !is_store) result.unsized_load = position;
        }
        return result;
    }

    const instruction_model& owner_;
};

constexpr void check_meanings(reporter& out, const instruction_model& instruction) {
    if (!instruction.has_meaning) return;
    statement_reader reader(instruction);
    for_each_attribute(*instruction.syntax, [&](const term& attribute) {
        if (attribute.kind == word::meaning) reader.read(attribute);
    });
    if (reader.problem) out.report(*instruction.syntax, reader.problem);
}

} // namespace ctisel::inline v1::detail
