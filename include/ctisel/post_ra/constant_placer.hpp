// Places pooled constants in islands among the code.
//
// Loads look only forwards. Constants wait, with equal ones shared, until the code ends or one of
// them would fall out of reach. An island goes after an instruction that does not fall through if
// one comes in time, and otherwise behind a jump of its own. Every instruction is taken to have its
// longest encoding, so each constant stays within reach however the encoder relaxes the branches.
#pragma once

#include <ctisel/code/code_view.hpp>
#include <ctisel/emit/longest_encoding.hpp>
#include <ctisel/model/constant_pool.hpp>

namespace ctisel::inline v1::detail::post_ra {

inline constexpr std::size_t max_island_entries = 32;

struct pool_tables {
    std::span<const pooled_constant> constants;
    std::span<const longest_encoding> sizes; ///< By opcode.
    opcode padding;
    opcode jump;

    constexpr const pooled_constant* find(opcode wanted) const {
        for (const pooled_constant& each : constants)
            if (each.wanted == wanted) return &each;
        return nullptr;
    }

    constexpr std::int64_t bytes_of(opcode code) const {
        return sizes[static_cast<std::size_t>(code)].bytes;
    }
};

template <class Target>
struct pool_data {
    static constexpr const pool_model& model = pool_model_of<Target>;
    static constexpr auto constants = trim<model.constants.size>(model.constants.items);
    static constexpr auto sizes = [] {
        std::array<longest_encoding, generic_opcode_count + opcodes_of<Target>.size> all{};
        for (std::size_t i = 0; i < opcodes_of<Target>.size; ++i)
            all[generic_opcode_count + i] = longest_of(members_of<Target>, *opcodes_of<Target>[i]);
        return all;
    }();
    static constexpr pool_tables tables{constants, sizes, model.padding, model.jump};
};

template <const pool_tables& Pool, const machine_tables& Machine, class Sink>
class constant_placer {
public:
    // NOLINTNEXTLINE(*-member-init): only the entries that wait are read.
    constant_placer(Sink& out, std::uint32_t first_label) : out_(out), next_label_(first_label) {}

    void emit(opcode code, operand_span operands) {
        const pooled_constant* const pooled = Pool.find(code);
        const std::int64_t bytes = size_of(pooled != nullptr ? pooled->load : code, operands);
        if (must_end_before(bytes, pooled)) place_behind_jump();
        if (pooled != nullptr) {
            load(*pooled, operands);
        } else {
            out_.emit(code, operands);
        }
        room_ -= bytes;
        falls_through_ = !Machine[code].is_terminator || Machine[code].falls_through;
        // An island here takes no jump, but a later one might share more.
        if (!falls_through_ && (room_ < half_reach_ || count_ > max_island_entries / 2)) place();
    }

    void finish() { falls_through_ ? place_behind_jump() : place(); }

private:
    struct entry {
        std::int64_t value;
        std::uint32_t id;
        std::uint32_t label;
        opcode code;
        operand_kind kind;
    };

    static std::int64_t size_of(opcode code, operand_span operands) {
        const longest_encoding longest = Pool.sizes[static_cast<std::size_t>(code)];
        return longest.bytes + longest.entry_bytes * static_cast<std::int64_t>(operands.size());
    }

    /// Whether the island must come before an instruction of this size.
    bool must_end_before(std::int64_t bytes, const pooled_constant* pooled) const {
        if (count_ == 0) return false;
        std::int64_t needed =
            bytes + Pool.bytes_of(Pool.jump) + Pool.bytes_of(Pool.padding) + island_bytes_;
        if (pooled == nullptr) return needed > room_;
        needed += Pool.bytes_of(pooled->entry);
        return needed > room_ || needed > pooled->reach || count_ == max_island_entries;
    }

    std::uint32_t label_of(opcode code, const operand& value) {
        for (const entry& each : std::span(entries_, count_))
            if (each.code == code && each.value == value.value && each.id == value.id)
                return each.label;
        // The largest come first, so that all are aligned if the island is.
        std::size_t at = count_++;
        for (; at != 0 && Pool.bytes_of(entries_[at - 1].code) < Pool.bytes_of(code); --at)
            entries_[at] = entries_[at - 1];
        entries_[at] = {value.value, value.id, next_label_, code, value.kind};
        island_bytes_ += Pool.bytes_of(code);
        return next_label_++;
    }

    void load(const pooled_constant& pooled, operand_span given) {
        if (count_ == 0 || pooled.reach < room_) half_reach_ = (room_ = pooled.reach) / 2;
        const operand label{.kind = operand_kind::label,
                            .id = label_of(pooled.entry, given[pooled.value])};
        operand operands[max_pooled_operands];
        for (std::size_t i = 0; i < pooled.load_operand_count; ++i)
            operands[i] =
                pooled.load_operands[i] == absent ? label : given[pooled.load_operands[i]];
        out_.emit(pooled.load, operand_span(operands, pooled.load_operand_count));
    }

    void place() {
        if (count_ != 0 && Pool.padding != opcode::phi) out_.emit(Pool.padding, operand_span());
        for (const entry& each : std::span(entries_, count_)) {
            const operand value{.kind = each.kind, .id = each.id, .value = each.value};
            out_.begin_block(each.label);
            out_.emit(each.code, operand_span(&value, 1));
        }
        count_ = 0;
        island_bytes_ = 0;
    }

    void place_behind_jump() {
        if (count_ == 0) return;
        const operand beyond{.kind = operand_kind::label, .id = next_label_++};
        out_.emit(Pool.jump, operand_span(&beyond, 1));
        place();
        out_.begin_block(beyond.id);
    }

    Sink& out_;
    std::uint32_t next_label_;
    entry entries_[max_island_entries];
    std::size_t count_ = 0;
    std::int64_t island_bytes_ = 0;
    std::int64_t room_ = 0; ///< The island must end within this many bytes.
    std::int64_t half_reach_ = 0;
    bool falls_through_ = true;
};

} // namespace ctisel::inline v1::detail::post_ra
