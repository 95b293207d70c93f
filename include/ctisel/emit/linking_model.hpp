// Lowers a target's `linking::facts`, and finds the first mistake in them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/dsl/linking.hpp>
#include <ctisel/emit/encoding_outline.hpp>
#include <ctisel/emit/object_format.hpp>
#include <ctisel/model/convention_tables.hpp>
#include <ctisel/model/target.hpp>
#include <span>
#include <utility>

namespace ctisel::inline v1::detail {

/// A kind still lacks its patch, which only a template can make of its unit.
struct declared_kind {
    relocation_kind kind;
    const term* unit;
    text owner;
};

struct linking_model : declaration_model {
    object_format settings;
    bounded_list<declared_kind, 128> kinds;
    bounded_list<std::uint16_t, max_numbered_units> dwarf_numbers;
    bounded_list<named_feature, max_features> features;
    list<const term*> routines;
    fixed_bits jump_stub;
};

class linking_reader {
public:
    constexpr linking_reader(const target_model& target, linking_model& model)
        : target_(target), model_(model), format_(model.settings) {}

    constexpr void read(const term& words, const convention_tables& calls) {
        for_each_attribute(words, [this](const term& each) { read_word(each); });
        if (format_.pointer_bytes == 0) fail(text_of<"lack an elf_machine">);
        if (model_.problem) return;
        if (model_.jump_stub.length % format_.pointer_bytes != 0)
            fail(text_of<"have a jump_stub that leaves its address unaligned">);
        for (const instruction_model* each : target_.members.instructions) cover(*each);
        for (const instruction_model* each : target_.members.forms) cover(*each);
        if (model_.kinds.overflowed || references_.overflowed)
            model_.fail(tag::limit_exceeded, text_of<"128 relocation types">);
        if (model_.dwarf_numbers.size != 0) describe_calls(calls);
        list_features();
    }

private:
    /// A `call`, an `address` or a `through_slot`, with the fingerprint of its owner's encoding.
    struct reference {
        const term* word;
        std::uint64_t encoding;
        bool is_used;
    };

    static constexpr linking_word which(const term& part) {
        return static_cast<linking_word>(part.which);
    }

    constexpr void fail(const text& what, const text& name = {}) {
        model_.fail(tag::invalid_linking, what, name);
    }

    constexpr void read_word(const term& part) {
        if (part.kind != word::linking_part)
            return model_.fail(tag::misplaced_attribute,
                               part.name.empty() ? make_text(production_of(part.kind).spelling)
                                                 : part.name,
                               text_of<"linking::facts">);
        const auto number = static_cast<std::uint32_t>(part.value);
        switch (which(part)) {
        case linking_word::elf_machine: return read_machine(part);
        case linking_word::pointer_relocation: format_.pointer_relocation = number; break;
        case linking_word::offset_relocation: format_.offset_relocation = number; break;
        case linking_word::call:
        case linking_word::address:
        case linking_word::through_slot: return read_reference(part);
        case linking_word::dwarf_numbers: return read_numbers(number, *part.children[0]);
        case linking_word::return_address_column: return_column_ = number; break;
        case linking_word::code_alignment:
            if (!std::has_single_bit(number) || number > 4096)
                fail(text_of<"have a code_alignment that is no power of two up to 4096">);
            format_.code_alignment = number;
            break;
        case linking_word::padding: format_.padding = static_cast<std::byte>(number); break;
        case linking_word::routines:
            format_.first_routine = number;
            model_.routines = part.children[0]->children;
            break;
        case linking_word::implicit_addends: format_.has_implicit_addends = true; break;
        case linking_word::function_address_bits:
            format_.function_address_bits = static_cast<std::uint8_t>(number);
            break;
        case linking_word::extra_section: {
            const list<const term*> texts = part.children[0]->children;
            format_.extra_section = {texts[0]->name.view(), number, texts[1]->name.view()};
            break;
        }
        case linking_word::jump_stub: return read_stub(part);
        case linking_word::far_data: return read_far_data(*part.children[0]);
        }
    }

    constexpr void read_machine(const term& part) {
        const std::int64_t bits = part.children[0]->value;
        if (bits != 32 && bits != 64) fail(text_of<"have an ELF class other than 32 or 64">);
        format_.elf_machine = static_cast<std::uint16_t>(part.value);
        format_.pointer_bytes = static_cast<std::uint8_t>(bits / 8);
        format_.elf_flags = static_cast<std::uint32_t>(part.children[1]->value);
    }

    constexpr void read_reference(const term& part) {
        const term& owner = *part.children[0];
        if (owner.kind != word::instruction && owner.kind != word::form)
            return fail(text_of<"give types to what is no instruction or form:">, owner.name);
        references_.push({&part, fingerprint(*owner.instruction->encoding), false});
    }

    constexpr void read_numbers(std::uint32_t next, const term& listed) {
        if (listed.kind != word::registers && listed.kind != word::register_class)
            return fail(text_of<"have dwarf_numbers without registers or a class">);
        while (model_.dwarf_numbers.size < target_.registers.unit_count)
            model_.dwarf_numbers.push(no_dwarf_number);
        for (const term* each :
             listed.kind == word::registers ? listed.children : listed.value_class->registers) {
            if (!target_.registers.has(each->name))
                return model_.fail(tag::unknown_register, each->name, text_of<"dwarf_numbers">);
            model_.dwarf_numbers[target_.registers.named(each->name).unit] =
                static_cast<std::uint16_t>(next++);
        }
    }

    constexpr void read_stub(const term& part) {
        const fixed_bits& stub = model_.jump_stub = encoding_outline(part).fixed;
        bool is_fixed = stub.length != 0;
        for (std::size_t i = 0; i < stub.length; ++i) is_fixed &= stub.mask[i] == 0xff;
        if (!is_fixed) fail(text_of<"have a jump_stub that is not 1 to 16 fixed bytes">);
    }

    constexpr void read_far_data(const term& feature) {
        if (feature.kind != word::feature)
            return fail(text_of<"have a far_data without a feature">);
        const std::size_t number = target_.catalog.features.find(feature.name.hash);
        if (number != not_found && is_optional(number))
            format_.far_data = target_.features.implied[number];
    }

    constexpr bool is_optional(std::size_t feature) const {
        return !has_feature(target_.features.enabled | target_.features.disabled, feature);
    }

    /// A restriction may leave no rule that asks for a feature.
    constexpr void list_features() {
        feature_set asked;
        for (std::size_t i = 0; i < target_.members.rules.size; ++i) {
            if (target_.members.rules.items[i]->feature_count == 0) continue;
            const feature_condition condition = condition_of(target_, *target_.members.rules[i]);
            asked |= condition.needs | condition.lacks;
        }
        for (std::size_t i = 0; i < target_.features.count; ++i)
            if (is_optional(i) && share_feature(target_.features.implied[i], asked))
                model_.features.push(
                    {target_.catalog.features[i]->name.view(), target_.features.implied[i]});
    }

    constexpr std::size_t find_reference(std::uint64_t encoding, bool is_slot) const {
        for (std::size_t i = references_.size; i-- > 0;)
            if (references_[i].encoding == encoding &&
                (which(*references_[i].word) == linking_word::through_slot) == is_slot)
                return i;
        return not_found;
    }

    /// Only the encodings that the target has kept get kinds.
    constexpr void cover(const instruction_model& owner) {
        bool has_symbol = false;
        for (std::size_t i = 0; i < owner.operands.size; ++i)
            has_symbol |= owner.operands.items[i]->kind == word::symbol;
        if (!has_symbol || !mentions(*owner.encoding, word::symbol)) return;
        const std::uint64_t encoding = fingerprint(*owner.encoding);
        const std::size_t found = find_reference(encoding, false);
        if (found == not_found) return model_.fail(owner.blame(tag::missing_relocation));
        if (std::exchange(references_[found].is_used, true)) return;

        const term& declared = *references_[found].word;
        const encoding_outline outline(*owner.encoding);
        const std::size_t first = model_.kinds.size;
        add_kinds(declared, outline,
                  which(declared) == linking_word::call ? relocation_role::call
                                                        : relocation_role::address);
        if (const std::size_t slot = find_reference(encoding, true); slot != not_found)
            add_slot_load(*references_[slot].word, outline, first);
    }

    constexpr void add_kinds(const term& declared, const encoding_outline& outline,
                             relocation_role role) {
        const text& owner = declared.children[0]->name;
        const std::size_t first_type = role == relocation_role::slot_load ? 2 : 1;
        if (declared.children.size - first_type != outline.units.size || outline.units.overflowed)
            return fail(text_of<"need one type for each unit with a symbol in">, owner);
        for (std::size_t i = 0; i < outline.units.size; ++i) {
            const std::int64_t type = declared.children[first_type + i]->value;
            const std::int64_t number = type & ~paired_bit;
            if (number < (i == 0 ? 1 : 0) || number > (format_.pointer_bytes == 4 ? 0xff : 0xffff))
                return fail(text_of<"have a type that ELF cannot hold for">, owner);
            const encoding_outline::symbol_unit& each = outline.units[i];
            model_.kinds.push({{.type = static_cast<std::uint32_t>(number),
                                .role = role,
                                .origin = type != number ? relocation_origin::paired : each.origin,
                                .offset = each.offset,
                                .instruction = outline.fixed},
                               each.unit,
                               owner});
        }
    }

    constexpr void add_slot_load(const term& declared, const encoding_outline& direct,
                                 std::size_t first) {
        const encoding_outline load(*declared.children[1]);
        bool is_alike = direct.fixed.length != 0 && load.fixed.length == direct.fixed.length &&
                        load.units.size == direct.units.size;
        for (std::size_t i = 0; i < direct.fixed.length; ++i)
            is_alike &= load.fixed.mask[i] == direct.fixed.mask[i];
        for (std::size_t i = 0; i < direct.units.size; ++i)
            is_alike &= load.units[i].offset == direct.units[i].offset;
        if (!is_alike)
            fail(text_of<"have a through_slot that is not laid out as">,
                 declared.children[0]->name);
        if (format_.pointer_relocation == 0) fail(text_of<"lack a pointer_relocation">);
        add_kinds(declared, load, relocation_role::slot_load);
        for (std::size_t i = first; i < first + direct.units.size; ++i)
            if (!model_.problem && !model_.kinds.overflowed)
                model_.kinds[i].kind.slot_load = static_cast<std::uint8_t>(i + direct.units.size);
    }

    constexpr std::uint16_t number_of(register_unit unit) {
        if (model_.dwarf_numbers[unit] == no_dwarf_number)
            for (const register_model& each : target_.registers.registers)
                if (each.unit == unit) fail(text_of<"lack a DWARF number for">, each.name);
        return model_.dwarf_numbers[unit];
    }

    constexpr void describe_calls(const convention_tables& calls) {
        if (calls.stack_pointer == absent)
            return fail(text_of<"have dwarf_numbers, but it has no stack_pointer">);
        if (format_.offset_relocation == 0) fail(text_of<"lack an offset_relocation">);
        for (const register_sequence& saved : calls.saved)
            for (const register_unit unit : saved.units) number_of(unit);
        if (return_column_ == no_dwarf_number && calls.link_register != absent)
            return_column_ = number_of(calls.link_register);
        if (return_column_ > 0xff) fail(text_of<"lack a return_address_column">);
        format_.unwind = {{},
                          number_of(calls.stack_pointer),
                          static_cast<std::uint8_t>(return_column_),
                          calls.return_address_bytes};
    }

    const target_model& target_;
    linking_model& model_;
    object_format& format_;
    bounded_list<reference, 128> references_{};
    std::uint32_t return_column_ = no_dwarf_number;
};

constexpr linking_model read_linking(const target_model& target, const term& words,
                                     const convention_tables& calls) {
    linking_model model{};
    model.name = target.members.name;
    model.where = target.members.where;
    linking_reader(target, model).read(words, calls);
    return model;
}

/// Finds two kinds that some bytes would match alike, but that are to be linked differently.
constexpr finding find_ambiguous_kinds(const linking_model& model,
                                       std::span<const relocation_kind> kinds) {
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        for (std::size_t k = 0; k < i; ++k) {
            const relocation_kind& a = kinds[i];
            const relocation_kind& b = kinds[k];
            bool overlap = a.formula == b.formula && a.offset == b.offset &&
                           a.instruction.length == b.instruction.length &&
                           a.role != relocation_role::slot_load &&
                           b.role != relocation_role::slot_load;
            for (std::size_t at = 0; at < a.instruction.length; ++at)
                overlap &= ((a.instruction.bits[at] ^ b.instruction.bits[at]) &
                            a.instruction.mask[at] & b.instruction.mask[at]) == 0;
            if (overlap && (a.type != b.type || a.role != b.role || a.origin != b.origin))
                return model.blame(tag::invalid_linking,
                                   text_of<"give other types to the same bytes as those of">,
                                   model.kinds[i].owner);
        }
    }
    return {};
}

} // namespace ctisel::inline v1::detail
