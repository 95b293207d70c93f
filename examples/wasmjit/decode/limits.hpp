// What a module may ask for. Anything beyond is refused as soon as it is seen.
#pragma once

#include <cstdint>

namespace wasmjit::limits {

inline constexpr std::uint32_t module_bytes = 256 << 20;
/// Of each kind: types, imports, functions, globals, exports, segments.
inline constexpr std::uint32_t definitions = 1'000'000;
/// The parameters of a signature, and also its results.
inline constexpr std::uint32_t arity = 1'000;
inline constexpr std::uint32_t table_elements = 10'000'000;
inline constexpr std::uint32_t memory_pages = 65'536;

inline constexpr std::uint32_t function_bytes = 8 << 20;
/// These two count parameters too.
inline constexpr std::uint32_t function_locals = 50'000;
inline constexpr std::uint32_t module_locals = 20'000'000;
inline constexpr std::uint32_t nesting = 100'000;
inline constexpr std::uint32_t operand_stack = 1'000'000;
/// A two-byte call or branch can pass a thousand values, so bytes alone do not bound the work.
inline constexpr std::uint32_t module_passed_values = 20'000'000;

/// The stack's guard region is larger than this, so no frame can step over it.
inline constexpr std::uint32_t frame_bytes = 16 << 20;

} // namespace wasmjit::limits
