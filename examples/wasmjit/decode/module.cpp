#include "decode/module.hpp"

#include "decode/features.hpp"
#include "decode/limits.hpp"
#include "decode/opcodes.hpp"

#include <algorithm>

namespace wasmjit {
namespace {

/// The ids of the sections, in the order in which they must come. The data count, 12, is the
/// newest.
constexpr std::array<std::uint8_t, 12> section_order{1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 10, 11};
constexpr std::uint8_t tag_section = 13;
constexpr std::uint8_t tag_kind = 4;
constexpr std::uint8_t funcref = 0x70;

bool is_constant_arithmetic(operation_id operation) {
    using enum operation_id;
    return operation == add || operation == sub || operation == mul;
}

class module_decoder {
public:
    explicit module_decoder(wasm_module& into) : module_(into) {}

    void read_sections(reader& file) {
        auto allowed = section_order.begin();
        while (!file.at_end()) {
            const std::uint32_t start = file.offset();
            const std::uint8_t id = file.byte();
            if (id == tag_section) refuse_feature(feature::exceptions, start);
            if (id > tag_section) refuse("malformed section id " + std::to_string(id), start);
            in_ = file.sized_part();
            if (id == 0) {
                in_.name(); // A custom section has no other meaning here.
                continue;
            }
            allowed = std::find(allowed, section_order.end(), id);
            if (allowed == section_order.end()) refuse("section repeated or out of order", start);
            ++allowed;
            read_section(id);
            if (!in_.at_end()) refuse("section size mismatch", in_.offset());
        }
        if (module_.imported_functions + module_.bodies.size() != module_.functions.size())
            refuse("function and code section have inconsistent lengths", file.offset());
        if (data_count_ && *data_count_ != module_.data.size())
            refuse("data count and data section have inconsistent lengths", file.offset());
    }

private:
    void read_section(std::uint8_t id) {
        switch (id) {
        case 1: return read_each("types", &module_decoder::read_type);
        case 2: return read_each("imports", &module_decoder::read_import);
        case 3: return read_each("functions", &module_decoder::read_function);
        case 4: return read_each("tables", &module_decoder::read_table);
        case 5: return read_each("memories", &module_decoder::read_memory);
        case 6: return read_each("globals", &module_decoder::read_global);
        case 7: return read_each("exports", &module_decoder::read_export);
        case 8: return read_start();
        case 9: return read_each("element segments", &module_decoder::read_elements);
        case 10: return read_each("function bodies", &module_decoder::read_body);
        case 11: return read_each("data segments", &module_decoder::read_data);
        default: data_count_ = in_.unsigned_leb();
        }
    }

    void read_each(std::string_view what, void (module_decoder::*read_one)()) {
        for (std::uint32_t left = in_.count(what, limits::definitions); left > 0; --left) {
            entry_ = in_.offset();
            (this->*read_one)();
        }
    }

    std::vector<type_id> read_types(std::string_view what) {
        std::vector<type_id> types(in_.count(what, limits::arity));
        for (type_id& each : types) each = read_value_type(in_);
        return types;
    }

    void read_type() {
        if (const std::uint8_t form = in_.byte(); form != 0x60)
            refuse_code(later_type_forms, form, "malformed function type", entry_);
        const signature& added =
            module_.types.emplace_back(signature{read_types("parameters"), read_types("results")});
        const auto index = static_cast<std::uint32_t>(module_.canonical_types.size());
        const auto first = first_types_.try_emplace({added.parameters, added.results}, index).first;
        module_.canonical_types.push_back(first->second);
    }

    external_kind read_kind(std::string_view complaint) {
        const std::uint8_t kind = in_.byte();
        if (kind == tag_kind) refuse_feature(feature::exceptions, in_.offset() - 1);
        if (kind > tag_kind) refuse(complaint, in_.offset() - 1);
        return static_cast<external_kind>(kind);
    }

    void read_import() {
        module_.imports.push_back(
            {in_.name(), in_.name(), read_kind("malformed import kind"), entry_});
        switch (module_.imports.back().kind) {
        case external_kind::function: ++module_.imported_functions; return read_function();
        case external_kind::table: return read_table();
        case external_kind::memory: return read_memory();
        case external_kind::global: return module_.globals.push_back(read_global_type());
        }
    }

    void read_function() {
        module_.functions.push_back(
            module_.canonical_types[in_.index("type", module_.types.size())]);
    }

    size_range read_size_range(std::uint32_t default_maximum) {
        const std::uint8_t flag = in_.byte();
        if (flag > 1)
            refuse_code(later_limits_flags, flag, "malformed limits flag", in_.offset() - 1);
        const std::uint32_t minimum = in_.unsigned_leb();
        if (flag == 0) return {minimum, default_maximum};
        const std::uint32_t maximum = in_.unsigned_leb();
        if (minimum > maximum) refuse("size minimum must not be greater than maximum", entry_);
        return {minimum, maximum};
    }

    void read_table() {
        if (module_.table) refuse_feature("multiple tables", entry_);
        const std::uint8_t type = in_.byte();
        if (type == 0x40)
            refuse_feature(feature::typed_references, entry_); // It has an initial value.
        if (type != funcref) refuse_code(later_value_types, type, "malformed element type", entry_);
        module_.table = read_size_range(UINT32_MAX);
        if (module_.table->minimum > limits::table_elements)
            refuse_excess("table elements", limits::table_elements, entry_);
    }

    void read_memory() {
        if (module_.memory) refuse_feature(feature::multiple_memories, entry_);
        module_.memory = read_size_range(limits::memory_pages);
        if (std::max(module_.memory->minimum, module_.memory->maximum) > limits::memory_pages)
            refuse("memory size must be at most 65536 pages (4GiB)", entry_);
    }

    global read_global_type() {
        const type_id type = read_value_type(in_);
        const std::uint8_t mutability = in_.byte();
        if (mutability > 1) refuse("malformed mutability", in_.offset() - 1);
        return {type, mutability == 1, {}};
    }

    void read_global() {
        global defined = read_global_type();
        defined.value = read_constant(defined.type);
        module_.globals.push_back(defined);
    }

    /// An expression may push several values, but it then needs arithmetic, which wasmjit lacks.
    initial_value read_constant(type_id expected) {
        const std::uint32_t start = in_.offset();
        initial_value value;
        type_id type = type_id::none;
        for (std::size_t pushed = 0;; ++pushed) {
            const std::uint32_t offset = in_.offset();
            const auto code = static_cast<opcode>(in_.byte());
            if (code >= opcode::i32_const && code <= opcode::f64_const) {
                type = constant_type(code);
                value = read_constant_bits(in_, type);
            } else if (code == opcode::global_get) {
                const std::uint32_t index = in_.index("global", module_.globals.size());
                if (module_.globals[index].is_mutable)
                    refuse("constant expression required", offset);
                type = module_.globals[index].type;
                value = module_.globals[index].value;
            } else if (code == opcode::end) {
                if (pushed == 1 && type == expected) return value;
                refuse("type mismatch in a constant expression", start);
            } else if (pushed > 1 && is_constant_arithmetic(info_of(code).operation)) {
                refuse_feature("extended constant expressions", offset);
            } else {
                refuse("constant expression required", offset);
            }
        }
    }

    void read_export() {
        const std::string_view name = in_.name();
        const external_kind kind = read_kind("malformed export kind");
        if (!module_.exports.try_emplace(name, export_entry{kind, read_index(kind)}).second)
            refuse("duplicate export name", entry_);
    }

    std::uint32_t read_index(external_kind kind) {
        switch (kind) {
        case external_kind::function: return in_.index("function", module_.functions.size());
        case external_kind::table: return in_.index("table", module_.table ? 1 : 0);
        case external_kind::memory: return in_.index("memory", module_.memory ? 1 : 0);
        default: return in_.index("global", module_.globals.size());
        }
    }

    void read_start() {
        const std::uint32_t start = in_.offset();
        module_.start = read_index(external_kind::function);
        if (module_.signature_of(*module_.start) != signature{})
            refuse("start function must have no parameters and no results", start);
    }

    /// Reads a segment's flags. Bit 0 makes it passive, and bit 1 puts an index before its start.
    /// Returns whether there was an index.
    bool read_segment_head(external_kind kind) {
        const bool is_table = kind == external_kind::table;
        const std::uint32_t flags = in_.unsigned_leb();
        if (flags > (is_table ? 7U : 2U)) refuse("malformed segment flags", entry_);
        if (flags == 1) refuse_feature(feature::passive_segments, entry_);
        if (flags > 2) refuse_feature(feature::reference_types, entry_);
        if (flags == 2) {
            read_index(kind);
        } else if (is_table ? !module_.table : !module_.memory) {
            refuse(is_table ? "unknown table 0" : "unknown memory 0", entry_);
        }
        return flags == 2;
    }

    void read_elements() {
        const bool has_kind = read_segment_head(external_kind::table);
        element_segment& segment = module_.elements.emplace_back();
        segment.start = read_constant(type_id::i32);
        if (has_kind && in_.byte() != 0) refuse("malformed element kind", in_.offset() - 1);
        segment.functions.resize(in_.count("table elements", limits::table_elements));
        for (std::uint32_t& each : segment.functions) each = read_index(external_kind::function);
    }

    void read_body() {
        if (module_.bodies.emplace_back(in_.sized_part()).remaining() > limits::function_bytes)
            refuse_excess("bytes in a function", limits::function_bytes, entry_);
    }

    void read_data() {
        read_segment_head(external_kind::memory);
        module_.data.push_back({read_constant(type_id::i32), in_.bytes(in_.unsigned_leb())});
    }

    wasm_module& module_;
    reader in_;
    std::uint32_t entry_ = 0; ///< Where the section's current entry starts.
    std::optional<std::uint32_t> data_count_;
    std::map<std::pair<std::vector<type_id>, std::vector<type_id>>, std::uint32_t> first_types_;
};

} // namespace

std::string_view name_of(type_id type) {
    switch (type) {
    case type_id::i32: return "i32";
    case type_id::i64: return "i64";
    case type_id::f32: return "f32";
    case type_id::f64: return "f64";
    default: return "a value";
    }
}

type_id read_value_type(reader& in) {
    switch (const std::uint8_t code = in.byte()) {
    case 0x7f: return type_id::i32;
    case 0x7e: return type_id::i64;
    case 0x7d: return type_id::f32;
    case 0x7c: return type_id::f64;
    default: refuse_code(later_value_types, code, "malformed value type", in.offset() - 1);
    }
}

std::uint32_t wasm_module::find_export(std::string_view name, external_kind kind) const {
    const auto found = exports.find(name);
    if (found != exports.end() && found->second.kind == kind) return found->second.index;
    const std::string what = kind == external_kind::function ? "function" : "global";
    throw std::invalid_argument("no exported " + what + " is named \"" + std::string(name) + '"');
}

bool is_text_format(byte_span bytes) {
    // Byte order marks and the zeros of UTF-16 are passed over, like white space.
    const auto first =
        std::ranges::find_if(bytes, [](std::uint8_t each) { return each > ' ' && each < 0x80; });
    return first != bytes.end() && (*first == '(' || *first == ';');
}

wasm_module decode_module(byte_span bytes) {
    if (bytes.size() > limits::module_bytes)
        refuse_excess("bytes in a module", limits::module_bytes, limits::module_bytes);
    if (is_text_format(bytes))
        refuse("magic header not detected (this is the text format; convert it with wat2wasm)", 0);
    reader file(bytes);
    if (file.little_endian(4) != 0x6d736100) refuse("magic header not detected", 0);
    const std::uint64_t version = file.little_endian(4);
    if (version == 0x1000d) refuse_feature("components", 4);
    if (version != 1) refuse("unknown binary version", 4);
    wasm_module decoded;
    module_decoder(decoded).read_sections(file);
    return decoded;
}

} // namespace wasmjit
