// Prints a program for a person to read.
#pragma once

#include "targets/random_programs/program.hpp"
#include <ostream>

namespace harness::random_programs {

inline std::string_view register_name(const target_model& target, register_unit unit) {
    for (const class_model* each : target.catalog.classes)
        for (const term* name : each->registers)
            if (target.registers.named(name->name).unit == unit) return name->name.view();
    return "?";
}

class listing {
public:
    listing(const target_model& target, std::ostream& out) : target_(target), out_(out) {}

    void print(const program& whole) {
        out_ << "features:";
        for (std::size_t i = 0; i < target_.features.count; ++i)
            if (((whole.features.bits >> i) & 1U) != 0)
                out_ << ' ' << target_.catalog.features[i]->name.view();
        out_ << "\nreserved:";
        for (const register_unit unit : whole.reserved) out_ << ' ' << register_name(target_, unit);
        out_ << "\nsym" << data_symbol << " is the data, and sym" << scrambler_symbol
             << " changes what a call may change.\n";
        for (std::size_t i = 0; i < whole.functions.size(); ++i)
            if (!whole.functions[i].blocks.empty()) print(whole.functions[i], i);
    }

private:
    static std::string_view name_of(type_id type) { return model_of_type(type).name.view(); }

    void print_types(const std::vector<type_id>& types) {
        out_ << '(';
        for (std::size_t i = 0; i < types.size(); ++i)
            out_ << (i == 0 ? "" : ", ") << name_of(types[i]);
        out_ << ')';
    }

    void print(const function& shown, std::size_t number) {
        out_ << "\nsym" << number + first_function_symbol;
        print_types(shown.parameters);
        out_ << " -> ";
        print_types(shown.results);
        out_ << (shown.keeps_frame_pointer ? ", with a frame pointer\n" : "\n");
        for (std::size_t i = 0; i < shown.slots.size(); ++i)
            out_ << "  slot " << i << " has " << shown.slots[i].size << " bytes, aligned to "
                 << shown.slots[i].alignment << '\n';
        for (const block& each_block : shown.blocks) {
            out_ << ".L" << each_block.label << ":\n";
            for (const node& each : each_block.nodes) print(shown, each);
        }
    }

    void print(const function& owner, const node& shown) {
        out_ << "  ";
        for (std::size_t i = 0; i < shown.results.size(); ++i)
            out_ << 'v' << shown.results[i] << ':' << name_of(owner.types[shown.results[i]])
                 << (i + 1 == shown.results.size() ? " = " : ", ");
        if (shown.access != access_mode::plain)
            out_ << (shown.access == access_mode::trapping ? "trapping " : "volatile ");
        out_ << target_.catalog.operations[target_.catalog.number_of(shown.operation)]->name.view();
        for (const value each : shown.operands) out_ << " v" << each;
        for (const std::uint32_t each : shown.labels) out_ << " .L" << each;
        if (shown.operation == op::constant) {
            const std::uint64_t bits = static_cast<std::uint64_t>(shown.payload) &
                                       low_mask(bits_in(owner.types[shown.results[0]]));
            out_ << " 0x" << std::hex << bits << std::dec;
        } else if (shown.operation == op::machine_register) {
            out_ << ' ' << register_name(target_, static_cast<register_unit>(shown.payload));
        } else if (row_of(shown.operation).has(operation_row::takes_payload)) {
            out_ << ' ' << shown.payload;
        }
        out_ << '\n';
    }

    const target_model& target_;
    std::ostream& out_;
};

} // namespace harness::random_programs
