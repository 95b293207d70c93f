#include "decode/body.hpp"

#include "decode/features.hpp"
#include "decode/limits.hpp"

namespace wasmjit {

void body_reader::begin(std::uint32_t function) {
    const type_span parameters = module_.signature_of(function).parameters;
    in = module_.bodies[function - module_.imported_functions];
    const std::uint32_t start = in.offset();
    locals.assign(parameters.begin(), parameters.end());
    for (std::uint32_t left = in.count("locals", limits::function_locals); left > 0; --left) {
        operator_start_ = in.position();
        const std::uint32_t count = in.unsigned_leb();
        if (count > limits::function_locals - locals.size())
            refuse_excess("locals", limits::function_locals, offset());
        locals.insert(locals.end(), count, read_value_type(in));
    }
    local_count_ = locals.size();
    module_locals_ += locals.size();
    if (module_locals_ > limits::module_locals)
        refuse_excess("locals in a module", limits::module_locals, start);
}

opcode body_reader::read_prefixed_opcode() {
    const std::uint32_t number = in.unsigned_leb();
    const bool is_copy = number == 10;
    const bool is_fill = number == 11;
    if (number >= 8 && !is_copy && !is_fill)
        refuse_code(later_prefixed_opcodes, number, "illegal opcode 252", offset());
    if (is_copy || is_fill) read_memory_index();
    if (is_copy) read_memory_index();
    return static_cast<opcode>(static_cast<std::uint32_t>(opcode::first_saturating) + number);
}

void body_reader::refuse_opcode(opcode unknown) const {
    refuse_code(later_opcodes, static_cast<std::uint32_t>(unknown), "illegal opcode", offset());
}

std::uint32_t body_reader::read_indirect_call() {
    const std::uint32_t type = module_.canonical_types[in.index("type", module_.types.size())];
    in.index("table", module_.table ? 1 : 0); // Clang pads it to five bytes.
    return type;
}

block_type body_reader::read_rarer_block_type() {
    // One signed number: a value type's byte, or else a type's index.
    static constexpr type_id value_types[] = {type_id::i32, type_id::i64, type_id::f32,
                                              type_id::f64};
    const std::uint32_t start = in.offset();
    const std::int64_t number = in.signed_leb(33);
    if (number >= 0) {
        if (number >= std::ssize(module_.types))
            refuse("unknown type " + std::to_string(number), start);
        const signature& type = module_.types[static_cast<std::size_t>(number)];
        return {type.parameters, type.results};
    }
    if (in.offset() != start + 1) refuse("malformed block type", start);
    if (number < -4) refuse_code(later_value_types, number & 0x7f, "malformed block type", start);
    return {{}, {&value_types[-1 - number], 1}};
}

void body_reader::read_memory_index() {
    if (in.byte() != 0) refuse("zero flag expected", in.offset() - 1);
    require_memory();
}

void body_reader::require_memory() const {
    if (!module_.memory) refuse("unknown memory 0", offset());
}

void body_reader::refuse_access(std::uint32_t alignment) const {
    require_memory();
    // Bit 6 says that the index of a memory follows.
    if (alignment / 64 == 1) refuse_feature(feature::multiple_memories, offset());
    refuse("alignment must not be larger than natural", offset());
}

} // namespace wasmjit
