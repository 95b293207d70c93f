// A decoded module, valid in everything but its function bodies, which are not yet read.
#pragma once

#include "decode/reader.hpp"

#include <ctisel/ir.hpp>
#include <map>
#include <optional>
#include <vector>

namespace wasmjit {

/// WebAssembly's four value types are the IR's types of the same names.
using ctisel::type_id;
using type_span = std::span<const type_id>;

std::string_view name_of(type_id type);
type_id read_value_type(reader& in);

inline constexpr std::uint32_t page_bytes = 65'536;

struct signature {
    std::vector<type_id> parameters;
    std::vector<type_id> results;

    friend bool operator==(const signature&, const signature&) = default;
};

struct size_range {
    std::uint32_t minimum = 0;
    std::uint32_t maximum = 0;
};

enum class external_kind : std::uint8_t { function, table, memory, global };

struct import_entry {
    std::string_view module_name;
    std::string_view name;
    external_kind kind{};
    std::uint32_t offset = 0;
};

struct export_entry {
    external_kind kind{};
    std::uint32_t index = 0;
};

/// The bits of a constant. Empty where the value comes from an import.
using initial_value = std::optional<std::uint64_t>;

struct global {
    type_id type{};
    bool is_mutable = false;
    initial_value value;
};

struct element_segment {
    initial_value start;
    std::vector<std::uint32_t> functions;
};

struct data_segment {
    initial_value start;
    byte_span bytes;
};

/// Refers to the bytes that it was decoded from, so they must outlive it.
struct wasm_module {
    std::vector<signature> types;
    /// For each type, the index of the first that equals it.
    std::vector<std::uint32_t> canonical_types;
    std::vector<import_entry> imports;
    /// The canonical type of each function. The imported ones come first.
    std::vector<std::uint32_t> functions;
    std::uint32_t imported_functions = 0;
    std::optional<size_range> table;
    std::optional<size_range> memory; ///< In pages.
    std::vector<global> globals;
    std::map<std::string_view, export_entry> exports;
    std::optional<std::uint32_t> start;
    std::vector<element_segment> elements;
    std::vector<reader> bodies;
    std::vector<data_segment> data;

    const signature& signature_of(std::uint32_t function) const {
        return types[functions[function]];
    }
    /// The index of an exported function or global. Throws `std::invalid_argument`.
    std::uint32_t find_export(std::string_view name, external_kind kind) const;
};

/// Whether the bytes start as a `.wat` or `.wast` file does, with a parenthesis or a comment.
bool is_text_format(byte_span bytes);

/// Throws `module_error`.
wasm_module decode_module(byte_span bytes);

} // namespace wasmjit
