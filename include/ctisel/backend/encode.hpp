// The binary encoder: from allocated instructions to bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/backend/arena.hpp>
#include <ctisel/backend/detail/code_layout.hpp>
#include <ctisel/backend/detail/encoding_parts.hpp>
#include <ctisel/backend/encoded.hpp>
#include <ctisel/backend/relocation.hpp>
#include <ctisel/diagnostics/verify.hpp>
#include <span>

namespace ctisel {

/// Encodes `code`, a list like `instruction_list`, at the start of `bytes`. Labels are resolved,
/// with each branch as short as it can be. References to symbols go to `relocations`, for
/// `apply_relocation`; the offset of each block, in order, goes to `block_offsets` while there is
/// room.
///
/// The arena needs 4 bytes for each label number up to the highest, 8 for each block and 28 for
/// each instruction that uses a label. After an error the buffers hold nothing of use.
template <class Target, class Code>
encoded encode(const Code& code, std::span<std::byte> bytes, std::span<relocation> relocations,
               arena memory, std::span<std::uint32_t> block_offsets = {}) {
    if constexpr (detail::verdict<Target, detail::stage::encoding_shapes>::accepts()) {
        return detail::code_layout<Code>(code, detail::instruction_writers<Target>, bytes,
                                         relocations)
            .run(memory, block_offsets);
    } else {
        return {};
    }
}

} // namespace ctisel
