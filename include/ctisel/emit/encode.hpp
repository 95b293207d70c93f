// The binary encoder: from allocated instructions to bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/verify.hpp>
#include <ctisel/emit/code_layout.hpp>
#include <ctisel/emit/encoded.hpp>
#include <ctisel/emit/encoder.hpp>
#include <ctisel/emit/relocation.hpp>
#include <ctisel/support/arena.hpp>
#include <span>

namespace ctisel::inline v1 {

namespace detail {

/// A whole list, as `code_layout` reads it.
template <class Code>
struct listed_code {
    const Code& code;

    decltype(auto) blocks() const { return code.blocks(); }
    auto fixup_at(std::size_t /*number*/, std::size_t position) const { return code[position]; }
};

template <class Writers, class Code>
bool write_first_pass(code_layout<Writers>& layout, const Code& code, arena& memory) {
    const auto& starts = code.blocks();
    if (code_view(code).has_stray_block()) return layout.fail(encode_error::unknown_label);
    layout.blocks.items = arena_ref(memory).take_uninitialised<placed_block>(starts.size());
    if (!layout.declare_labels(starts, memory)) return false;
    layout.fixups.items = arena_ref(memory).rest<fixup>();
    std::uint32_t position = 0;
    for (std::size_t block = 0;; ++block) {
        const std::size_t end = block == starts.size() ? code.size() : starts[block].first;
        for (; position < end; ++position) {
            const auto given = code[position];
            if (!layout.add(given.code, {given.operands.data(), given.operands.size()}, position) &&
                !layout.result)
                return false;
        }
        if (block == starts.size()) return true;
        layout.add_block();
    }
}

} // namespace detail

/// Encodes `code`, a list like `instruction_list`, at the start of `bytes`. Labels are resolved,
/// with each branch as short as it can be. References to symbols go to `relocations`, for
/// `apply_relocation`; the offset of each block, in order, goes to `block_offsets` while there is
/// room.
///
/// The arena needs 4 bytes for each label number up to the highest, 8 for each block and 28 for
/// each instruction that uses a label. After an error the buffers hold nothing of use.
template <class Target, class Form = encoder::compact, class Code>
    requires detail::is_encoder<Form>
encoded encode(const Code& code, std::span<std::byte> bytes, std::span<relocation> relocations,
               arena memory, std::span<std::uint32_t> block_offsets = {}) {
    if constexpr (!detail::verdict<Target, detail::stage::encoding_shapes>::diagnose()) {
        detail::code_layout<detail::writers_of<Target, Form>> layout(bytes, relocations);
        if (detail::write_first_pass(layout, code, memory))
            layout.finish(detail::listed_code<Code>{code}, block_offsets);
        return layout.result;
    } else {
        return {};
    }
}

} // namespace ctisel::inline v1
