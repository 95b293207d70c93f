// What an `object_file` has been given, and how its references become ELF relocations.
//
// A shared library may find a global symbol in another module, at any distance. A call gets there
// through the linker's PLT. An address is loaded from a private slot, which the dynamic linker
// fills. Unlike an entry of the GOT, such a slot can include an addend.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctisel/compile/compile_error.hpp>
#include <ctisel/object/elf_writer.hpp>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace ctisel::inline v1::detail {

struct object_contents {
    /// Positions in `sections`.
    enum section_id : std::uint8_t { text, rodata, relro, data, bss, eh_frame, stack_note };

    struct code_reference {
        std::uint64_t function = 0; ///< The offset that the relocation's own count from.
        relocation reference;
        const relocation_kind* kind = nullptr;
    };

    const object_format* format;
    std::array<elf::section, 7> sections{{
        {".text", elf::section_type::progbits, elf::allocated | elf::executable},
        {".rodata", elf::section_type::progbits, elf::allocated},
        {".data.rel.ro", elf::section_type::progbits, elf::allocated | elf::writable},
        {".data", elf::section_type::progbits, elf::allocated | elf::writable},
        {".bss", elf::section_type::nobits, elf::allocated | elf::writable},
        {".eh_frame", elf::section_type::progbits, elf::allocated},
        // Without it, a linker makes the stack executable.
        {".note.GNU-stack", elf::section_type::progbits, 0, 1, true},
    }};
    std::vector<elf::symbol> symbols{};
    std::unordered_map<std::string, std::uint32_t> numbers{}; ///< Of the symbols that have names.
    std::vector<code_reference> references{};

    std::uint32_t add_symbol(std::string name, const elf::symbol_entry& entry) {
        symbols.push_back({std::move(name), entry});
        return static_cast<std::uint32_t>(symbols.size() - 1);
    }
};

/// Completes the contents, so that `elf::writer` can write them.
class reference_resolver {
public:
    reference_resolver(object_contents& contents, bool is_position_independent)
        : it_(contents), format_(*contents.format), declared_(contents.symbols.size()),
          uses_slots_(is_position_independent) {}

    compile_error run() {
        using enum object_contents::section_id;
        for (const auto id : {relro, data})
            for (elf::relocation_entry& each : it_.sections[id].relocations)
                if (!use(each.symbol)) return error_;
        for (object_contents::code_reference& each : it_.references) {
            if (!use(each.reference.symbol)) return error_;
            if (!add_relocation(each))
                return link_failure(link_error::out_of_reach, each.reference.symbol);
        }
        if (it_.sections[eh_frame].is_used) {
            const std::uint32_t start = add_local({}, text, 0, elf::symbol_type::section);
            for (elf::relocation_entry& each : it_.sections[eh_frame].relocations)
                each.symbol = start;
        }
        if (format_.has_implicit_addends) {
            write_addends(it_.sections[relro], format_.pointer_bytes);
            write_addends(it_.sections[data], format_.pointer_bytes);
            write_addends(it_.sections[eh_frame], 4);
        }
        return {};
    }

private:
    /// Turns a routine's number into a position among the symbols, as the other numbers are.
    bool use(std::uint32_t& symbol) {
        if (const std::string name(format_.routine_name(symbol)); !name.empty()) {
            const auto [known, is_new] = it_.numbers.try_emplace(name);
            if (is_new) known->second = it_.add_symbol(name, {.binding = elf::binding::global});
            symbol = known->second;
        } else if (symbol >= declared_) {
            error_ = link_failure(link_error::unknown_symbol, symbol);
            return false;
        }
        elf::symbol& used = it_.symbols[symbol];
        used.is_used = true;
        if (used.entry.section != 0 || used.entry.binding != elf::binding::local) return true;
        error_ = link_failure(link_error::undefined_symbol, symbol);
        return false;
    }

    std::uint32_t add_local(std::string name, object_contents::section_id section,
                            std::uint64_t offset, elf::symbol_type type = elf::symbol_type::none) {
        return it_.add_symbol(
            std::move(name),
            {.type = type, .section = static_cast<std::uint16_t>(section + 1), .value = offset});
    }

    static void write_addends(elf::section& holder, std::size_t bytes) {
        for (const elf::relocation_entry& each : holder.relocations)
            byte_cursor{holder.bytes}.put_at(static_cast<std::size_t>(each.offset),
                                             raw(each.addend), bytes);
    }

    bool may_be_elsewhere(std::uint32_t symbol) const {
        const elf::symbol_entry& entry = it_.symbols[symbol].entry;
        return entry.binding != elf::binding::local && entry.visibility != elf::visibility::hidden;
    }

    /// The symbol of a slot that holds an address.
    std::uint32_t slot_for(std::uint32_t symbol, std::int64_t addend) {
        const auto [known, is_new] = slots_.try_emplace({symbol, addend});
        if (is_new) {
            elf::section& holder = it_.sections[object_contents::relro];
            const std::uint64_t offset = holder.begin_item(format_.pointer_bytes);
            holder.bytes.resize(holder.bytes.size() + format_.pointer_bytes);
            holder.relocations.push_back({offset, symbol, format_.pointer_relocation, addend});
            known->second = add_local(".Lslot", object_contents::relro, offset);
        }
        return known->second;
    }

    /// False if an implicit addend does not fit.
    bool add_relocation(const object_contents::code_reference& placed) {
        elf::section& code = it_.sections[object_contents::text];
        relocation reference = placed.reference;
        const relocation_kind* kind = placed.kind;
        if (uses_slots_ && kind->slot_load != absent && may_be_elsewhere(reference.symbol)) {
            kind = &format_.relocation_kinds[kind->slot_load];
            reference.symbol = slot_for(reference.symbol, reference.addend);
            turn_into_load(
                *kind, reference,
                std::span(code.bytes).subspan(static_cast<std::size_t>(placed.function)));
        }
        if (kind->type == 0) return true;
        // The linker counts from the unit itself.
        std::uint64_t addend = raw(reference.addend);
        switch (kind->origin) {
        case relocation_origin::zero: break;
        case relocation_origin::here:
            addend += reference.offset - reference.instruction_start;
            break;
        case relocation_origin::next_instruction:
            addend -= reference.instruction_end - reference.offset;
            break;
        case relocation_origin::paired:
            reference.symbol = add_local(".Lpaired", object_contents::text,
                                         placed.function + reference.instruction_start);
            addend = 0;
        }
        code.relocations.push_back(
            {placed.function + reference.offset, reference.symbol, kind->type, signed_of(addend)});
        // The addend is what the unit holds if both it and the symbol lie at address 0.
        return !format_.has_implicit_addends ||
               apply_relocation(
                   reference,
                   std::span(code.bytes).subspan(static_cast<std::size_t>(placed.function)),
                   0 - std::uint64_t{reference.offset}, 0);
    }

    object_contents& it_;
    const object_format& format_;
    std::size_t declared_;
    bool uses_slots_;
    std::map<std::pair<std::uint32_t, std::int64_t>, std::uint32_t> slots_;
    compile_error error_{};
};

} // namespace ctisel::inline v1::detail
