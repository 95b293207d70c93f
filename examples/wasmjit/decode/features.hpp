// The codes that later versions of WebAssembly have taken, by the feature that they belong to.
// wasmjit lacks these features, and names them so that a valid module is not called malformed.
#pragma once

#include "decode/reader.hpp"

namespace wasmjit {

namespace feature {
inline constexpr std::string_view exceptions = "exception handling";
inline constexpr std::string_view garbage_collection = "garbage collection";
inline constexpr std::string_view multiple_memories = "multiple memories";
inline constexpr std::string_view passive_segments = "passive segments";
inline constexpr std::string_view reference_types = "reference types";
inline constexpr std::string_view simd = "SIMD";
inline constexpr std::string_view threads = "threads";
inline constexpr std::string_view typed_references = "typed function references";
} // namespace feature

struct later_codes {
    std::uint32_t first;
    std::uint32_t last;
    std::string_view feature;
};

inline constexpr later_codes later_opcodes[] = {{0x06, 0x0a, feature::exceptions},
                                                {0x12, 0x13, "tail calls"},
                                                {0x14, 0x15, feature::typed_references},
                                                {0x18, 0x19, feature::exceptions},
                                                {0x1c, 0x1c, feature::reference_types},
                                                {0x1f, 0x1f, feature::exceptions},
                                                {0x25, 0x26, feature::reference_types},
                                                {0xd0, 0xd2, feature::reference_types},
                                                {0xd3, 0xd3, feature::garbage_collection},
                                                {0xd4, 0xd6, feature::typed_references},
                                                {0xfb, 0xfb, feature::garbage_collection},
                                                {0xfd, 0xfd, feature::simd},
                                                {0xfe, 0xfe, feature::threads}};

/// These follow the prefix 0xfc.
inline constexpr later_codes later_prefixed_opcodes[] = {{8, 9, feature::passive_segments},
                                                         {12, 13, feature::passive_segments},
                                                         {14, 14, "bulk table operations"},
                                                         {15, 17, feature::reference_types},
                                                         {19, 22, "wide arithmetic"}};

inline constexpr later_codes later_value_types[] = {{0x63, 0x64, feature::typed_references},
                                                    {0x69, 0x69, feature::exceptions},
                                                    {0x6a, 0x6e, feature::garbage_collection},
                                                    {0x6f, 0x70, feature::reference_types},
                                                    {0x71, 0x73, feature::garbage_collection},
                                                    {0x74, 0x74, feature::exceptions},
                                                    {0x7b, 0x7b, feature::simd}};

inline constexpr later_codes later_type_forms[] = {{0x4e, 0x50, feature::garbage_collection},
                                                   {0x5e, 0x5f, feature::garbage_collection}};

inline constexpr later_codes later_limits_flags[] = {
    {2, 3, feature::threads}, {4, 7, "64-bit addresses"}, {8, 15, "custom page sizes"}};

/// Names the feature that has the code, or else makes the complaint.
[[noreturn, gnu::noinline]] inline void refuse_code(std::span<const later_codes> later,
                                                    std::uint32_t code, std::string_view complaint,
                                                    std::size_t offset) {
    for (const later_codes& each : later)
        if (code >= each.first && code <= each.last) refuse_feature(each.feature, offset);
    refuse(std::string(complaint) + " " + std::to_string(code), offset);
}

} // namespace wasmjit
