// Compiles encodings to the compact encoder's byte-code. Each part is remembered by its
// structure, so most of a family's fields and checks are compiled only once.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/emit/encoding_node_writer.hpp>
#include <ctisel/emit/encoding_parts.hpp>
#include <ctisel/model/machine_tables.hpp>
#include <ctisel/model/target.hpp>

namespace ctisel::inline v1::detail {

/// A chunk is given up once it has taken this many terms and bytes, with those that were taken
/// back. That is before a compiler would stop the evaluation.
inline constexpr std::size_t encoding_work_limit = 24000;

class encoding_compiler : encoding_node_writer {
public:
    constexpr encoding_compiler(const target_model& target, encoding_chunk& chunk)
        : encoding_node_writer(chunk), target_(target) {}

    constexpr void add(const instruction_model& instruction) {
        const bool has_encoding = instruction.encoding->kind == word::encoding;
        chunk_.bodies.push(has_encoding ? checked_body(instruction, *instruction.encoding, false)
                                        : share(start(encoding_node::no_encoding)));
        chunk_.size = size_;
        chunk_.is_too_large |= size_ > encoding_capacity || chunk_.relocated_units.overflowed ||
                               chunk_.nodes.overflowed || work_ > encoding_work_limit;
    }

private:
    using enum encoding_node;

    /// A part that requires the immediate to admit `self`.
    constexpr offset guard(const operand_model& immediate) {
        using id = operation_id;
        const offset subject = variable(self_variable);
        children all{};
        const auto demand = [&](offset test) { all.push(share(start(require), test)); };
        const std::uint64_t extent = raw(immediate.highest) - raw(immediate.lowest);
        const bool is_signed = immediate.lowest == ~immediate.highest;
        if (immediate.lowest > immediate.highest) {
            demand(zero);
        } else if (extent == 0 || (extent & (extent + 1)) != 0 ||
                   (!is_signed && immediate.lowest != 0)) {
            demand(apply(id::ule,
                         apply(id::add, subject, constant(signed_of(0 - raw(immediate.lowest)))),
                         constant(signed_of(extent))));
        } else if (extent != UINT64_MAX) {
            const auto width = static_cast<unsigned>(std::popcount(extent));
            all.push(share(start(field, 0, width | (is_signed ? signed_width : 0)), subject));
        }
        if (const std::int64_t factor = immediate.multiple; factor != 1) {
            const offset rest = (factor & (factor - 1)) == 0
                                    ? apply(id::bit_and, subject, constant(factor - 1))
                                    : apply(id::srem, subject, constant(factor));
            demand(apply(id::eq, rest, zero));
        }
        for (const term* each : immediate.predicates) {
            if (each->kind == word::where) demand(value(*each->children[0]));
            if (each->kind != word::one_of) continue;
            offset any = zero;
            for (const term* member : each->children)
                any = apply(id::bit_or, any, apply(id::eq, subject, constant(member->value)));
            demand(any);
        }
        return in_sequence(all);
    }

    /// Writes a table of register numbers: the lowest unit, a count, and then two bytes for each
    /// unit. They hold its number plus one, or zero if the operand cannot be that unit.
    constexpr offset numbers(const operand_model& of) {
        const std::uint64_t key = mix(of.value_class->name.hash, of.fixed.hash);
        if (const std::size_t found = chunk_.nodes.find(key); found != not_found)
            return chunk_.nodes.items[found];
        offset by_unit[max_numbered_units]{};
        unsigned lowest = max_numbered_units;
        unsigned end = 0;
        for (const term* name : of.value_class->registers) {
            const register_model& each = target_.registers.named(name->name);
            if (!of.fixed.empty() && each.unit != target_.registers.named(of.fixed).unit) continue;
            by_unit[each.unit] = static_cast<offset>(each.number + 1);
            if (each.unit < lowest) lowest = each.unit;
            if (each.unit >= end) end = each.unit + 1U;
        }
        const offset at = start();
        put(lowest);
        put(end > lowest ? end - lowest : 0);
        for (unsigned each = lowest; each < end; ++each) put_child(by_unit[each]);
        const offset shared = share(at);
        chunk_.nodes.add(key, shared);
        return shared;
    }

    /// A hash of all that a part can learn from its instruction or form.
    static constexpr std::uint64_t scope_of(const instruction_model& owner) {
        std::uint64_t scope = 0;
        for (std::size_t i = 0; i < owner.operands.size; ++i) {
            const operand_model& each = *owner.operands.items[i];
            scope = mix(scope, each.name.hash + (each.kind == word::symbol ? 1 : 0));
        }
        return scope;
    }

    constexpr offset remember(std::uint64_t key, offset compiled) {
        chunk_.compiled.add(key, compiled);
        return compiled;
    }

    constexpr offset check(const operand_model& declared) {
        const std::uint64_t key = declared.structure + (declared.tied_to.size == 0 ? 0 : scope_);
        const std::size_t known = chunk_.compiled.find(key);
        return known != not_found ? chunk_.compiled.items[known]
                                  : remember(key, new_check(declared));
    }

    constexpr offset new_check(const operand_model& declared) {
        const operand_kind kind = kind_of(declared);
        if (kind == operand_kind::immediate) {
            const offset test = guard(declared);
            return share(start(is_immediate), test);
        }
        if (kind != operand_kind::virtual_register) return share(start(is_of_kind, kind));
        const offset allowed = numbers(declared);
        const std::size_t tie =
            declared.tied_to.empty() ? absent : owner_->find_operand(declared.tied_to);
        return share(start(is_register, tie), allowed);
    }

    constexpr offset checked_body(const instruction_model& owner, const term& contents,
                                  bool is_value) {
        const instruction_model* const outer = owner_;
        const std::uint64_t outer_scope = scope_;
        owner_ = &owner;
        scope_ = scope_of(owner);
        chunk_.is_too_large |= owner.operands.size > max_interpreted_operands;
        children checks{};
        for (const operand_model* each : owner.operands) checks.push(check(*each));
        const offset inner = is_value ? value(*contents.children[0]) : part(contents);
        owner_ = outer;
        scope_ = outer_scope;
        const offset at = start(encoding_node::body);
        put_list(checks);
        return share(at, inner);
    }

    /// Writes a `piece` node, whose choices are pairs of a form's number and a body.
    constexpr offset use_piece(const term& use, bool is_value) {
        children arguments{};
        for (std::size_t i = 1; i < use.children.size; ++i) arguments.push(value(*use.children[i]));
        const text& nonterminal = use.children[0]->operand->value_class->name;
        const std::uint64_t key = mix(mix(nonterminal.hash, use.name.hash), is_value ? 2 : 1);
        if (chunk_.nodes.find(key) == not_found) {
            children choices{};
            for (std::size_t id = 0; id < target_.members.forms.size; ++id) {
                const instruction_model& form = *target_.members.forms[id];
                if (form.produces->name != nonterminal) continue;
                const term& found = *find_piece(form, use.name.hash);
                choices.push(static_cast<offset>(id));
                choices.push(found.kind == word::encoding_part ? checked_body(form, found, is_value)
                                                               : share(start(no_encoding)));
            }
            chunk_.nodes.add(key, with_list(start(), choices));
        }
        const offset choices = chunk_.nodes.items[chunk_.nodes.find(key) % max_encoding_nodes];
        const offset at = start(piece, owner_->find_operand(use.children[0]->name));
        put_list(arguments);
        return share(at, choices);
    }

    constexpr offset value(const term& it) {
        if (++work_ > encoding_work_limit) return zero;
        if (it.kind == word::lit) return constant(it.value);
        if (it.kind == word::arg) return variable(static_cast<std::size_t>(it.value));
        if (it.kind == word::self) return variable(self_variable);
        if (it.kind == word::operation) return operation(it);
        if (it.kind == word::encoding_part) return special_value(it);
        const std::size_t position = owner_->find_operand(it.name);
        if (it.kind == word::label) return share(start(label, position));
        return variable(first_operand_variable + position);
    }

    constexpr offset operation(const term& it) {
        if (const unsigned width = slice_width(it); width != 0) return sliced(it, 0, width);
        offset operands[] = {zero, zero, zero};
        for (std::size_t i = 0; i < it.children.size; ++i)
            operands[i] = value(*it.children.items[i]);
        if (it.operation->id != operation_id::select)
            return apply(it.operation->id, operands[0], operands[1]);
        if (is_constant(operands[0]) && is_constant(operands[1]) && is_constant(operands[2]))
            return operands[operands[0] != zero ? 1 : 2];
        return share(start(select), operands[0], operands[1], operands[2]);
    }

    constexpr offset special_value(const term& it) {
        switch (static_cast<encoding_word>(it.which)) {
        case encoding_word::here: return share(start(here));
        case encoding_word::next_instruction: return share(start(next_instruction));
        case encoding_word::each_label: return share(start(each_label));
        case encoding_word::each_entry: return share(start(each_entry));
        case encoding_word::piece_of: return use_piece(it, true);
        default: break;
        }
        const offset subject = value(*it.children[0]);
        const offset test = guard(*it.children[1]->operand);
        return share(start(checked), subject, test);
    }

    static constexpr bool is_operation_with_literal(const term& it, operation_id id) {
        return it.kind == word::operation && it.operation->id == id &&
               it.children[1]->kind == word::lit;
    }

    /// How many bits a `slice` takes, or zero for any other term.
    static constexpr unsigned slice_width(const term& it) {
        if (!is_operation_with_literal(it, operation_id::bit_and) ||
            !is_operation_with_literal(*it.children[0], operation_id::lshr))
            return 0;
        const std::uint64_t mask = raw(it.children[1]->value);
        return (mask & (mask + 1)) == 0 ? static_cast<unsigned>(std::popcount(mask)) : 0;
    }

    /// A `slice`, moved up to the bit `low`.
    constexpr offset sliced(const term& it, unsigned low, unsigned width) {
        const term& shifted = *it.children[0];
        const offset whole = value(*shifted.children[0]);
        const std::uint64_t shift = raw(shifted.children[1]->value) % 64;
        if (is_constant(whole))
            return constant(signed_of((raw(constant_at(whole)) >> shift & low_mask(width)) << low));
        const offset at = start(slice, low, width);
        put_child(whole);
        put(shift);
        return share(at);
    }

    constexpr offset placed(const term& whole_field, const field_span& place) {
        const std::uint64_t key = whole_field.structure + scope_;
        const std::size_t known = chunk_.compiled.find(key);
        return known != not_found ? chunk_.compiled.items[known]
                                  : remember(key, new_field(*whole_field.children.items[0], place));
    }

    constexpr offset new_field(const term& contents, const field_span& place) {
        if (const unsigned width = slice_width(contents);
            !place.is_signed && width == place.width())
            return sliced(contents, static_cast<unsigned>(place.low), width);
        const offset inner = value(contents);
        if (is_constant(inner) && place.fits(constant_at(inner)))
            return constant(signed_of(place.holding(constant_at(inner))));
        return share(start(field, place.low, place.width() | (place.is_signed ? signed_width : 0)),
                     inner);
    }

    constexpr offset whole_unit(const term& it) {
        const std::int64_t size = it.value / 8;
        children fields{};
        std::uint64_t fixed_bits = 0;
        std::uint64_t patch_key = 0;
        const bool has_symbol = owner_has_symbol();
        for_each_attribute(it, [&](const term& each) {
            const field_span place(each);
            const term& contents = *each.children[0];
            if (contents.kind == word::lit && place.fits(contents.value)) {
                fixed_bits |= place.holding(contents.value);
            } else if (has_symbol && mentions(each, word::symbol)) {
                patch_key = mix(patch_key, fingerprint(each));
            } else if (const offset bits = placed(each, place); is_constant(bits)) {
                fixed_bits |= raw(constant_at(bits));
            } else {
                fields.push(bits);
            }
        });
        if (fixed_bits != 0) fields.push(constant(static_cast<std::int64_t>(fixed_bits)));
        const offset bits = with_list(start(unit, size), fields);
        if (patch_key == 0) return bits;
        const std::size_t patch = chunk_.relocated_units.add(patch_key, &it);
        const offset relocated =
            share(start(relocate, owner_->find_operand(first_symbol(it).name), size, patch), bits);
        const term& added = find_addend(it);
        if (added.kind != word::imm) return relocated;
        const offset amount = value(added);
        return share(start(addend), amount, relocated);
    }

    constexpr bool owner_has_symbol() const {
        for (std::size_t i = 0; i < owner_->operands.size; ++i)
            if (owner_->operands.items[i]->kind == word::symbol) return true;
        return false;
    }

    constexpr offset parts(encoding_node kind, const term& parent, std::size_t first = 0) {
        children all{};
        for (std::size_t i = first; i < parent.children.size; ++i)
            if (const offset each = part(*parent.children.items[i]);
                each != zero || kind != sequence)
                all.push(each);
        return kind == sequence ? in_sequence(all) : with_list(start(kind), all);
    }

    constexpr offset part(const term& it) {
        if (++work_ > encoding_work_limit) return zero;
        // Few instructions have the same encoding as a whole.
        if (it.kind == word::encoding) return parts(sequence, it);
        const std::uint64_t key = it.structure + scope_;
        const std::size_t known = chunk_.compiled.find(key);
        return known != not_found ? chunk_.compiled.items[known] : remember(key, new_part(it));
    }

    constexpr offset new_part(const term& it) {
        if (it.kind != word::encoding_part) return parts(sequence, it);
        chunk_.has_padding |= is_padding(it);
        switch (static_cast<encoding_word>(it.which)) {
        case encoding_word::unit: return whole_unit(it);
        case encoding_word::first_fit: return parts(first_fit, it);
        case encoding_word::relaxed: return parts(relaxed, it);
        case encoding_word::piece_of: return use_piece(it, false);
        case encoding_word::only_if: {
            const offset condition = value(*it.children[0]);
            if (condition == zero) return zero;
            const offset rest = parts(sequence, it, 1);
            if (is_constant(condition)) return rest;
            return share(start(only_if), condition, rest);
        }
        case encoding_word::label_table: {
            const offset entry = parts(sequence, it);
            return share(start(label_table, owner_->operands.size), entry);
        }
        default: return parts(sequence, it);
        }
    }

    const target_model& target_;
    const instruction_model* owner_ = &no_instruction;
    std::uint64_t scope_ = 0;
};

template <class Target, std::size_t Chunk>
constexpr encoding_chunk start_chunk();

template <class Target, std::size_t Chunk>
inline constexpr encoding_chunk encoding_chunk_of = [] {
    encoding_chunk chunk = start_chunk<Target, Chunk>();
    encoding_compiler compiler(model_of<Target>, chunk);
    for (std::size_t number = Chunk * instructions_per_encoding_chunk;
         number < opcodes_of<Target>.size && chunk.bodies.size < instructions_per_encoding_chunk &&
         !chunk.is_too_large;
         ++number)
        compiler.add(*opcodes_of<Target>[number]);
    return chunk;
}();

template <class Target, std::size_t Chunk>
constexpr encoding_chunk start_chunk() {
    if constexpr (Chunk != 0) {
        const encoding_chunk& before = encoding_chunk_of<Target, Chunk - 1>;
        if (!before.is_too_large && before.nodes.size < max_encoding_nodes / 2 &&
            before.relocated_units.size < 128) {
            encoding_chunk chunk = before;
            chunk.bodies.size = 0;
            chunk.continues = true;
            return chunk;
        }
    }
    return {};
}

} // namespace ctisel::inline v1::detail
