// The byte-code of the compact encoder, and the compiler from encodings to it.
//
// A node is a kind and a few bytes, and names its children by two-byte offsets. Nodes are
// hash-consed, so that equal ones exist once and most of a family's fields and checks are shared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/emit/encoding_parts.hpp>
#include <ctisel/model/machine_tables.hpp>
#include <ctisel/model/target.hpp>

namespace ctisel::inline v1::detail {

/// The comments say what follows each kind in the byte-code. A list is a count and that many
/// children.
enum class encoding_node : std::uint8_t {
    // Values.
    literal,         ///< A width, and that many bytes, signed.
    register_number, ///< An operand's position, and its class's `numbers`.
    number,          ///< An operand's position.
    label,           ///< An operand's position.
    argument,        ///< Its position.
    self,
    here,
    next_instruction,
    each_label,
    each_entry,
    checked, ///< The value, and a guard on `self`.
    field,   ///< Its lowest bit, its width with `signed_width`, and the value.
    slice, ///< The same for a field that takes some bits of a value, and then the lowest of those.
    piece, ///< An operand's position, a list of arguments, and its choices.
    // Parts.
    unit,     ///< A size, and a list of values to combine.
    relocate, ///< An operand's position, a size, the number of a patch, and the unit.
    only_if,  ///< The condition, and a part.
    sequence, ///< A list, as are the next two.
    first_fit,
    relaxed,
    label_table, ///< The position of the first variadic operand, and a part.
    no_encoding,
    // Checks. An instruction or a piece is a `body`.
    body,           ///< A list of a check for each operand, and the part or value.
    is_register,    ///< The position of a tie or `absent`, and the `numbers` of those allowed.
    is_of_kind,     ///< An `operand_kind`.
    is_immediate,   ///< A guard on `self`.
    first_operation ///< Plus an `operation_id`. Its operands follow.
};
static_assert(static_cast<unsigned>(encoding_node::first_operation) + standard_operation_count <=
              256);

inline constexpr unsigned signed_width = 0x80;
/// Each chunk is compiled in one constant evaluation, whose steps are limited.
inline constexpr std::size_t instructions_per_encoding_chunk = 64;
/// A chunk is given up once this many bytes have been written, counting those that were taken back.
/// That is well before a compiler would stop the evaluation.
inline constexpr std::size_t encoding_work_limit = 24000;

struct encoding_chunk {
    bounded_list<std::uint8_t, 0xffff> bytes;
    bounded_list<std::uint16_t, instructions_per_encoding_chunk> bodies;
    keyed_list<const term*, 255> relocated_units;
    operator_set operators;
    std::size_t work;
    bool is_too_large;
};

class encoding_compiler {
public:
    constexpr encoding_compiler(const target_model& target, encoding_chunk& chunk)
        : target_(target), chunk_(chunk) {}

    constexpr void add(const instruction_model& instruction) {
        const bool has_encoding = instruction.encoding->kind == word::encoding;
        chunk_.bodies.push(has_encoding ? checked_body(instruction, *instruction.encoding, false)
                                        : share(start(encoding_node::no_encoding)));
        chunk_.is_too_large |= chunk_.bytes.overflowed || chunk_.relocated_units.overflowed ||
                               known_.overflowed || chunk_.work > encoding_work_limit;
    }

private:
    using offset = std::uint16_t;
    using children = bounded_list<offset, 255>;
    using enum encoding_node;

    // A node is written after its children, and taken back if it exists already.

    constexpr void put(std::uint64_t byte) {
        chunk_.bytes.push(static_cast<std::uint8_t>(byte));
        key_ = (key_ ^ (byte & 0xffU)) * 0x100000001b3U;
    }
    constexpr void put_child(offset child) {
        put(child);
        put(child >> 8U);
    }
    constexpr void put_list(const children& all) {
        chunk_.is_too_large |= all.overflowed;
        put(all.size);
        for (const offset each : all) put_child(each);
    }
    constexpr offset start() {
        key_ = 0xcbf29ce484222325U;
        return static_cast<offset>(chunk_.bytes.size);
    }
    constexpr offset start(encoding_node kind, auto... bytes) {
        const offset at = start();
        put(static_cast<std::uint64_t>(kind));
        (put(static_cast<std::uint64_t>(bytes)), ...);
        return at;
    }
    constexpr offset share(offset at, std::same_as<offset> auto... last_children) {
        (put_child(last_children), ...);
        chunk_.work += chunk_.bytes.size - at;
        const std::size_t position = known_.add(mix(0, key_), at);
        const offset first = known_.items[position];
        if (first != at) chunk_.bytes.size = at;
        return first;
    }
    constexpr offset with_list(offset at, const children& all) {
        put_list(all);
        return share(at);
    }

    constexpr offset constant(std::int64_t value) {
        unsigned width = 1;
        while (sign_extend(value, 8 * width) != value) ++width;
        const offset at = start(literal, width);
        for (unsigned i = 0; i < width; ++i) put(static_cast<std::uint64_t>(value) >> (8 * i));
        return share(at);
    }

    constexpr offset start_operation(operation_id id) {
        chunk_.operators |= operator_set::of(id);
        return start(static_cast<encoding_node>(static_cast<unsigned>(first_operation) +
                                                static_cast<unsigned>(id)));
    }
    constexpr offset apply(operation_id id, offset left, offset right) {
        return share(start_operation(id), left, right);
    }

    /// An expression in `self` that is not zero if the immediate admits it.
    constexpr offset guard(const operand_model& immediate) {
        using id = operation_id;
        const offset subject = share(start(self));
        const offset always = constant(1);
        offset all = always;
        const auto demand = [&](offset test) {
            all = all == always ? test : apply(id::bit_and, all, test);
        };
        if (immediate.lowest != INT64_MIN)
            demand(apply(id::sle, constant(immediate.lowest), subject));
        if (immediate.highest != INT64_MAX)
            demand(apply(id::sle, subject, constant(immediate.highest)));
        if (const std::int64_t factor = immediate.multiple; factor != 1) {
            const offset rest = (factor & (factor - 1)) == 0
                                    ? apply(id::bit_and, subject, constant(factor - 1))
                                    : apply(id::srem, subject, constant(factor));
            demand(apply(id::eq, rest, constant(0)));
        }
        for (const term* each : immediate.predicates) {
            if (each->kind == word::where)
                demand(apply(id::ne, value(*each->children[0]), constant(0)));
            if (each->kind != word::one_of) continue;
            offset any = constant(0);
            for (const term* member : each->children)
                any = apply(id::bit_or, any, apply(id::eq, subject, constant(member->value)));
            demand(any);
        }
        return all;
    }

    /// Writes a table of register numbers: the lowest unit, a count, and then two bytes for each
    /// unit. They hold its number plus one, or zero if the operand cannot be that unit.
    constexpr offset numbers(const operand_model& of) {
        const std::uint64_t key = mix(of.value_class->name.hash, of.fixed.hash);
        if (const std::size_t found = known_.find(key); found != not_found)
            return known_.items[found];
        offset by_unit[max_register_units]{};
        unsigned lowest = max_register_units;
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
        known_.add(key, shared);
        return shared;
    }

    constexpr offset check(const operand_model& declared) {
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
        owner_ = &owner;
        children checks{};
        for (const operand_model* each : owner.operands) checks.push(check(*each));
        const offset inner = is_value ? value(*contents.children[0]) : part(contents);
        owner_ = outer;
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
        if (known_.find(key) == not_found) {
            children choices{};
            for (std::size_t id = 0; id < target_.members.forms.size; ++id) {
                const instruction_model& form = *target_.members.forms[id];
                if (form.produces->name != nonterminal) continue;
                const term& found = *find_piece(form, use.name.hash);
                choices.push(static_cast<offset>(id));
                choices.push(found.kind == word::encoding_part ? checked_body(form, found, is_value)
                                                               : share(start(no_encoding)));
            }
            known_.add(key, with_list(start(), choices));
        }
        const offset choices = known_.items[known_.find(key) % known_capacity];
        const offset at = start(piece, owner_->find_operand(use.children[0]->name));
        put_list(arguments);
        return share(at, choices);
    }

    constexpr offset value(const term& it) {
        if (chunk_.work > encoding_work_limit) return 0;
        if (it.kind == word::lit) return constant(it.value);
        if (it.kind == word::arg) return share(start(argument, it.value));
        if (it.kind == word::self) return share(start(self));
        if (it.kind == word::operation) {
            offset operands[3]{};
            for (std::size_t i = 0; i < it.children.size; ++i)
                operands[i] = value(*it.children.items[i]);
            const offset at = start_operation(it.operation->id);
            for (std::size_t i = 0; i < it.children.size; ++i) put_child(operands[i]);
            return share(at);
        }
        if (it.kind == word::encoding_part) return special_value(it);
        const std::size_t position = owner_->find_operand(it.name);
        const operand_model& declared = *owner_->operands[position];
        if (!declared.is_register())
            return share(start(it.kind == word::label ? label : number, position));
        const offset table = numbers(declared);
        return share(start(register_number, position), table);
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

    /// A hash of what a term says, which tells whether two units can share a patch.
    static constexpr std::uint64_t fingerprint(const term& it) {
        std::uint64_t key = mix(mix(mix(it.name.hash, static_cast<std::uint64_t>(it.kind)),
                                    static_cast<std::uint64_t>(it.which)),
                                static_cast<std::uint64_t>(it.value));
        if (it.kind == word::operation)
            key = mix(key, static_cast<std::uint64_t>(it.operation->id));
        for (const term* child : it.children) key = mix(key, fingerprint(*child));
        return key;
    }

    static constexpr bool is_operation_with_literal(const term& it, operation_id id) {
        return it.kind == word::operation && it.operation->id == id &&
               it.children[1]->kind == word::lit;
    }

    constexpr offset placed(const term& contents, field_span place) {
        if (!place.is_signed && is_operation_with_literal(contents, operation_id::bit_and) &&
            contents.children[1]->value == static_cast<std::int64_t>(place.mask() >> place.low) &&
            is_operation_with_literal(*contents.children[0], operation_id::lshr)) {
            const term& shifted = *contents.children[0];
            const offset whole = value(*shifted.children[0]);
            const offset at = start(slice, place.low, place.width());
            put_child(whole);
            put(static_cast<std::uint64_t>(shifted.children[1]->value) % 64);
            return share(at);
        }
        const offset inner = value(contents);
        return share(start(field, place.low, place.width() | (place.is_signed ? signed_width : 0)),
                     inner);
    }

    constexpr offset whole_unit(const term& it) {
        const std::int64_t size = it.value / 8;
        children fields{};
        std::uint64_t fixed_bits = 0;
        std::uint64_t patch_key = 0;
        for_each_attribute(it, [&](const term& each) {
            const field_span place(each);
            const term& contents = *each.children[0];
            if (contents.kind == word::lit && place.fits(contents.value)) {
                fixed_bits |= place.holding(contents.value);
            } else if (has_symbol() && mentions(each, word::symbol)) {
                patch_key = mix(patch_key, fingerprint(each));
            } else {
                fields.push(placed(contents, place));
            }
        });
        if (fixed_bits != 0) fields.push(constant(static_cast<std::int64_t>(fixed_bits)));
        const offset bits = with_list(start(unit, size), fields);
        if (patch_key == 0) return bits;
        const std::size_t patch = chunk_.relocated_units.add(patch_key, &it);
        return share(start(relocate, owner_->find_operand(first_symbol(it).name), size, patch),
                     bits);
    }

    constexpr bool has_symbol() const {
        for (const operand_model* each : owner_->operands)
            if (each->kind == word::symbol) return true;
        return false;
    }

    constexpr offset parts(encoding_node kind, const term& parent, std::size_t first = 0) {
        children all{};
        for (std::size_t i = first; i < parent.children.size; ++i)
            all.push(part(*parent.children.items[i]));
        return kind == sequence && all.size == 1 ? all[0] : with_list(start(kind), all);
    }

    constexpr offset part(const term& it) {
        if (chunk_.work > encoding_work_limit) return 0;
        if (it.kind != word::encoding_part) return parts(sequence, it);
        switch (static_cast<encoding_word>(it.which)) {
        case encoding_word::unit: return whole_unit(it);
        case encoding_word::first_fit: return parts(first_fit, it);
        case encoding_word::relaxed: return parts(relaxed, it);
        case encoding_word::piece_of: return use_piece(it, false);
        case encoding_word::only_if: {
            const offset condition = value(*it.children[0]);
            const offset rest = parts(sequence, it, 1);
            return share(start(only_if), condition, rest);
        }
        case encoding_word::label_table: {
            const offset entry = parts(sequence, it);
            return share(start(label_table, owner_->operands.size), entry);
        }
        default: return parts(sequence, it);
        }
    }

    static constexpr std::size_t known_capacity = 4096;

    const target_model& target_;
    encoding_chunk& chunk_;
    const instruction_model* owner_ = &no_instruction;
    std::uint64_t key_ = 0;
    keyed_list<offset, known_capacity> known_{};
};

template <class Target, std::size_t Chunk>
inline constexpr encoding_chunk encoding_chunk_of = [] {
    encoding_chunk chunk{};
    encoding_compiler compiler(model_of<Target>, chunk);
    for (std::size_t number = Chunk * instructions_per_encoding_chunk;
         number < opcodes_of<Target>.size && chunk.bodies.size < instructions_per_encoding_chunk &&
         !chunk.is_too_large;
         ++number)
        compiler.add(*opcodes_of<Target>[number]);
    return chunk;
}();

} // namespace ctisel::inline v1::detail
