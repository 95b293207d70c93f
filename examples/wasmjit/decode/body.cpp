#include "decode/body.hpp"

#include "decode/features.hpp"
#include "decode/limits.hpp"

namespace wasmjit {

inline void body_decoder::read_memory_access(reader& in, instruction& next) const {
    const std::uint32_t alignment = in.unsigned_leb();
    next.index = in.unsigned_leb();
    require_memory(next);
    if (alignment <= info_of(next.code).log2_bytes) return;
    // Bit 6 says that the index of a memory follows.
    if (alignment / 64 == 1) refuse_feature(feature::multiple_memories, next.offset);
    refuse("alignment must not be larger than natural", next.offset);
}

const function_body& body_decoder::decode(std::uint32_t function) {
    const signature& type = module_.signature_of(function);
    in_ = module_.bodies[function - module_.imported_functions];
    read_locals(type.parameters);
    body_.labels.assign(1, {.parameters = {}, .results = type.results});
    body_.table_depths.clear();
    open_.assign(1, {opcode::block, 0, 0, 0});

    // Each takes at least a byte.
    instruction* const first = instructions_.at_least(in_.remaining()).data();
    const std::size_t local_count = body_.locals.size();
    instruction* next = first;
    // Most operators are among the first four cases, and few tests predict better than a jump
    // table.
    for (reader in = in_;; ++next) {
        const std::uint32_t offset = in.offset();
        const auto code = static_cast<opcode>(in.byte());
        *next = {code, offset, 0, 0};
        if (code >= opcode::local_get && code <= opcode::local_tee) {
            next->index = in.index("local", local_count);
        } else if (code == opcode::i32_const) {
            next->set_constant(static_cast<std::uint64_t>(in.signed_leb(32)));
        } else if (code >= opcode::first_load && code <= opcode::last_store) {
            read_memory_access(in, *next);
        } else if (code < opcode::first_numeric || code > opcode::last_numeric) {
            in_ = in;
            read_rarer_immediates(*next);
            in = in_;
            if (open_.empty()) break;
        }
    }
    body_.instructions = {first, next + 1};
    if (!in_.at_end()) refuse("operators after the end of the function", in_.offset());
    return body_;
}

void body_decoder::read_locals(type_span parameters) {
    const std::uint32_t start = in_.offset();
    std::vector<type_id>& locals = body_.locals;
    locals.assign(parameters.begin(), parameters.end());
    for (std::uint32_t left = in_.count("locals", limits::function_locals); left > 0; --left) {
        const std::uint32_t offset = in_.offset();
        const std::uint32_t count = in_.unsigned_leb();
        if (count > limits::function_locals - locals.size())
            refuse_excess("locals", limits::function_locals, offset);
        locals.insert(locals.end(), count, read_value_type(in_));
    }
    module_locals_ += locals.size();
    if (module_locals_ > limits::module_locals)
        refuse_excess("locals in a module", limits::module_locals, start);
}

void body_decoder::read_rarer_immediates(instruction& next) {
    switch (next.code) {
    case opcode::unreachable:
    case opcode::function_return:
    case opcode::nop:
    case opcode::drop:
    case opcode::select: return;
    case opcode::block:
    case opcode::loop:
    case opcode::if_then: return open_label(next);
    case opcode::if_else:
        if (open_.back().code != opcode::if_then) refuse("else without an if", next.offset);
        next.index = open_.back().index;
        open_.back() = next;
        body_.labels[next.index].has_else = true;
        return;
    case opcode::end: next.index = open_.back().index; return open_.pop_back();
    case opcode::br:
    case opcode::br_if: next.index = in_.index("label", open_.size()); return;
    case opcode::br_table: return read_branch_table(next);
    case opcode::call: next.index = in_.index("function", module_.functions.size()); return;
    case opcode::call_indirect:
        next.index = module_.canonical_types[in_.index("type", module_.types.size())];
        in_.index("table", module_.table ? 1 : 0); // Clang pads it to five bytes.
        return;
    case opcode::global_get:
    case opcode::global_set: next.index = in_.index("global", module_.globals.size()); return;
    case opcode::memory_size:
    case opcode::memory_grow: read_zero_flag(); return require_memory(next);
    case opcode::i64_const:
    case opcode::f32_const:
    case opcode::f64_const:
        return next.set_constant(read_constant_bits(in_, constant_type(next.code)));
    case opcode::prefix: return read_prefixed(next);
    default:
        refuse_code(later_opcodes, static_cast<std::uint32_t>(next.code), "illegal opcode",
                    next.offset);
    }
}

void body_decoder::read_prefixed(instruction& next) {
    const std::uint32_t number = in_.unsigned_leb();
    const bool is_copy = number == 10;
    const bool is_fill = number == 11;
    if (number >= 8 && !is_copy && !is_fill)
        refuse_code(later_prefixed_opcodes, number, "illegal opcode 252", next.offset);
    next.code = static_cast<opcode>(static_cast<std::uint32_t>(opcode::first_saturating) + number);
    if (!is_copy && !is_fill) return;
    read_zero_flag();
    if (is_copy) read_zero_flag();
    require_memory(next);
}

void body_decoder::read_branch_table(instruction& next) {
    next.index = static_cast<std::uint32_t>(body_.table_depths.size());
    next.extra = in_.count("branch targets", limits::function_bytes) + 1;
    for (std::uint32_t i = 0; i < next.extra; ++i)
        body_.table_depths.push_back(in_.index("label", open_.size()));
}

void body_decoder::open_label(instruction& next) {
    if (open_.size() > limits::nesting)
        refuse_excess("levels of nesting", limits::nesting, next.offset);
    next.index = static_cast<std::uint32_t>(body_.labels.size());
    body_.labels.emplace_back(read_block_type()).is_loop = next.code == opcode::loop;
    open_.push_back(next);
}

label_info body_decoder::read_block_type() {
    // One signed number: -64 for no result, a value type's byte, or else a type's index.
    static constexpr type_id value_types[] = {type_id::i32, type_id::i64, type_id::f32,
                                              type_id::f64};
    const std::uint32_t start = in_.offset();
    const std::int64_t number = in_.signed_leb(33);
    if (number >= 0) {
        if (number >= std::ssize(module_.types))
            refuse("unknown type " + std::to_string(number), start);
        const signature& type = module_.types[static_cast<std::size_t>(number)];
        return {type.parameters, type.results};
    }
    if (in_.offset() != start + 1) refuse("malformed block type", start);
    if (number == -64) return {};
    if (number < -4) refuse_code(later_value_types, number & 0x7f, "malformed block type", start);
    return {{}, {&value_types[-1 - number], 1}};
}

void body_decoder::read_zero_flag() {
    if (in_.byte() != 0) refuse("zero flag expected", in_.offset() - 1);
}

inline void body_decoder::require_memory(const instruction& user) const {
    if (!module_.memory) refuse("unknown memory 0", user.offset);
}

} // namespace wasmjit
