// The state that both encoders read and write while they encode one instruction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code/code_view.hpp>
#include <ctisel/emit/encoded.hpp>
#include <ctisel/emit/relocation.hpp>
#include <ctisel/support/bits.hpp>
#include <span>

namespace ctisel::inline v1::detail {

inline constexpr std::uint32_t no_address = UINT32_MAX;

/// An instruction whose bytes depend on addresses within the code.
struct fixup {
    std::uint32_t instruction;
    std::uint32_t first_start; ///< These two are from the first pass, before any branch grew.
    std::uint32_t first_size;
    std::uint32_t start;
    std::uint32_t size;
    std::uint32_t code_size; ///< Its size without its table of labels.
    std::uint8_t alternative;
    std::uint8_t last_alternative;
};

/// Bytes and relocations that find no room are still counted, so that the caller learns how much is
/// needed.
struct encoding_state {
    struct mark {
        std::size_t size;
        std::size_t relocation_count;
    };

    std::span<std::byte> code;
    std::size_t size = 0;
    std::span<relocation> relocations;
    std::size_t relocation_count = 0;
    /// This is empty while the labels are not known yet. Each of them is then at address 0.
    std::span<const std::uint32_t> label_addresses;

    std::span<const operand> operands;
    fixup current_fixup{};
    std::size_t table_size = 0;
    std::uint32_t table_label = 0;
    std::uint32_t table_entry = 0; ///< That label's offset within the table.
    encode_error error = encode_error::none;
    bool fits = true;
    bool uses_addresses = false;
    /// Set along with any fault, address or relocation, so that most instructions take one test.
    bool is_special = false;

    constexpr bool fail(encode_error reason) {
        error = reason;
        is_special = true;
        return false;
    }
    constexpr void require(bool condition) {
        if (!condition) [[unlikely]] {
            fits = false;
            is_special = true;
        }
    }
    constexpr void depend_on_addresses() { uses_addresses = is_special = true; }

    constexpr mark position() const { return {size, relocation_count}; }
    constexpr void go_back(mark to) {
        size = to.size;
        relocation_count = to.relocation_count;
        fits = true;
    }

    constexpr void put(std::uint64_t bits, std::size_t count) {
        for (; count != 0; --count, ++size, bits >>= 8U)
            if (size < code.size()) code[size] = static_cast<std::byte>(bits);
    }

    constexpr void add_relocation(const operand& symbol, std::uint32_t unit_size,
                                  decltype(relocation::patch) patch) {
        if (relocation_count < relocations.size())
            relocations[relocation_count] = {
                symbol.id, symbol.value, static_cast<std::uint32_t>(size), 0, 0, unit_size, patch};
        ++relocation_count;
        is_special = true;
    }

    constexpr void add_to_addend(std::size_t number, std::int64_t amount) const {
        if (number < relocations.size())
            relocations[number].addend = signed_of(raw(relocations[number].addend) + raw(amount));
    }

    constexpr std::int64_t address_within(std::uint32_t offset) {
        depend_on_addresses();
        return std::int64_t{current_fixup.start} + offset;
    }

    constexpr std::int64_t address_of_label(std::uint32_t label) {
        depend_on_addresses();
        if (label < label_addresses.size() && label_addresses[label] != no_address)
            return label_addresses[label];
        if (!label_addresses.empty()) fail(encode_error::unknown_label);
        return 0;
    }

    /// Calls `write_entry()` for each label among the operands from position `first` on.
    constexpr void write_label_table(std::size_t first, auto write_entry) {
        const std::size_t start = size;
        for (const operand& each : operands.subspan(first)) {
            if (each.kind != operand_kind::label) continue;
            table_label = each.id;
            table_entry = static_cast<std::uint32_t>(size - start);
            write_entry();
        }
        table_size = size - start;
    }
};

using instruction_writer = void (*)(encoding_state&);

} // namespace ctisel::inline v1::detail
