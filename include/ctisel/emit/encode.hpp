// The binary encoder: from allocated instructions to bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/check/verify.hpp>
#include <ctisel/emit/code_layout.hpp>
#include <ctisel/emit/encoded.hpp>
#include <ctisel/emit/encoding_interpreter.hpp>
#include <ctisel/emit/encoding_parts.hpp>
#include <ctisel/emit/relocation.hpp>
#include <ctisel/support/arena.hpp>
#include <span>
#include <type_traits>

namespace ctisel::inline v1 {

/// The two forms of an encoder. They give the same bytes.
namespace encoder {
/// Templates expand each encoding into code.
struct fast {};
/// An interpreter reads the encodings as byte-code: several times smaller, and slower. The
/// default. Encodings that are too large for the byte-code are expanded.
struct compact {};
} // namespace encoder

/// Encodes `code`, a list like `instruction_list`, at the start of `bytes`. Labels are resolved,
/// with each branch as short as it can be. References to symbols go to `relocations`, for
/// `apply_relocation`; the offset of each block, in order, goes to `block_offsets` while there is
/// room.
///
/// The arena needs 4 bytes for each label number up to the highest, 8 for each block and 28 for
/// each instruction that uses a label. After an error the buffers hold nothing of use.
template <class Target, class Form = encoder::compact, class Code>
    requires std::is_same_v<Form, encoder::fast> || std::is_same_v<Form, encoder::compact>
encoded encode(const Code& code, std::span<std::byte> bytes, std::span<relocation> relocations,
               arena memory, std::span<std::uint32_t> block_offsets = {}) {
    if constexpr (!detail::verdict<Target, detail::stage::encoding_shapes>::diagnose()) {
        using writers = std::conditional_t<std::is_same_v<Form, encoder::compact>,
                                           detail::interpreted_writers<Target>,
                                           detail::expanded_writers<Target>>;
        return detail::code_layout<writers, Code>(code, bytes, relocations)
            .run(memory, block_offsets);
    } else {
        return {};
    }
}

} // namespace ctisel::inline v1
