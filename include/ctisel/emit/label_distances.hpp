// Tells the printer which labels may be beyond an instruction's reach.
//
// Every instruction is taken to have its longest encoding, so no real distance is larger than the
// one found here. The printer has no memory for a table of labels. It therefore searches outwards
// from the instruction, and only in a function that is long enough to need it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/code/code_view.hpp>
#include <ctisel/emit/assembly_tables.hpp>
#include <ctisel/ir/adaptor.hpp>
#include <span>

namespace ctisel::inline v1::detail {

template <class Code>
class label_distances {
public:
    constexpr label_distances(const Code& code, std::span<const longest_encoding> sizes)
        : code_(code), sizes_(sizes) {
        for (std::size_t i = 0; i < code.size() && !sizes.empty(); ++i) total_ += size_at(i);
    }

    /// Positions must be asked about in ascending order.
    constexpr bool may_exceed(std::size_t position, const label_reach& reach) {
        if (total_ <= reach.behind && total_ <= reach.ahead) return false;
        for (; position_ < position; ++position_) offset_ += size_at(position_);
        const std::size_t blocks = code_.blocks().size();
        while (next_block_ < blocks && code_.blocks()[next_block_].first <= position) ++next_block_;

        const std::int64_t end = offset_ + size_at(position);
        const std::int64_t table = table_size_at(position);
        for (const operand& each : code_[position].operands) {
            if (each.kind != operand_kind::label) continue;
            const std::int64_t label = offset_of(each.id);
            if (table + offset_ - label > reach.behind || table + label - end > reach.ahead)
                return true;
        }
        return false;
    }

private:
    struct found_label {
        std::uint32_t label = no_block;
        std::int64_t offset = 0;
    };

    constexpr longest_encoding longest_at(std::size_t position) const {
        const std::size_t number =
            static_cast<std::size_t>(code_[position].code) - generic_opcode_count;
        return number < sizes_.size() ? sizes_[number] : longest_encoding{};
    }

    constexpr std::int64_t table_size_at(std::size_t position) const {
        const std::int64_t entry = longest_at(position).entry_bytes;
        if (entry == 0) return 0;
        std::int64_t size = 0;
        for (const operand& each : code_[position].operands)
            if (each.kind == operand_kind::label) size += entry;
        return size;
    }

    constexpr std::int64_t size_at(std::size_t position) const {
        return longest_at(position).bytes + table_size_at(position);
    }

    /// A label that no block has counts as being here.
    constexpr std::size_t position_of(std::uint32_t label) const {
        const auto blocks = code_.blocks();
        for (std::size_t step = 0; step < blocks.size(); ++step)
            for (const std::size_t block : {next_block_ + step, next_block_ - step - 1})
                if (block < blocks.size() && blocks[block].label == label)
                    return blocks[block].first;
        return position_;
    }

    constexpr std::int64_t offset_of(std::uint32_t label) {
        found_label& found = recent_[label % recent_count];
        if (found.label == label) return found.offset;
        found = {label, offset_};
        const std::size_t destination = position_of(label);
        for (std::size_t i = position_; i < destination; ++i) found.offset += size_at(i);
        for (std::size_t i = destination; i < position_; ++i) found.offset -= size_at(i);
        return found.offset;
    }

    /// Far branches tend to share a few labels, such as that of a trap.
    static constexpr std::size_t recent_count = 32;

    const Code& code_;
    std::span<const longest_encoding> sizes_;
    std::int64_t total_ = 0;
    std::size_t position_ = 0;
    std::int64_t offset_ = 0;
    std::size_t next_block_ = 0; ///< The first that starts after `position_`.
    found_label recent_[recent_count]{};
};

} // namespace ctisel::inline v1::detail
