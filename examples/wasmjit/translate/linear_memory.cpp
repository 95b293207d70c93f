#include "translate/linear_memory.hpp"

#include "cross/target.hpp"

#include <bit>

namespace wasmjit {

using enum operation_id;
using enum ctisel::access_mode;

namespace {

/// An access of every 32-bit target can hold it.
bool is_short_offset(std::int64_t offset) { return offset >= -255 && offset <= 2040; }

} // namespace

void linear_memory::begin_function() {
    ++function_count_;
    recent_ = {};
    indices_ = {};
    sums_ = {};
}

value linear_memory::load(const operator_info& info, value index, std::uint32_t offset) {
    const place from = place_of(info, index, offset);
    const value address = checked_address(from);
    recent_[latest_load_ ^= 1U] = {from, address};
    return ir_.f.set_access(ir_.make_valid(info.operation, info.output, address), trapping);
}

void linear_memory::store(const operator_info& info, value index, std::uint32_t offset,
                          value stored) {
    // Sharing a load's address node is what lets the selector see a read-modify-write.
    const place to = place_of(info, index, offset);
    const recent_load& latest = recent_[latest_load_];
    const recent_load& earlier = latest.from == to ? latest : recent_[latest_load_ ^ 1U];
    const value address = earlier.from == to ? earlier.address : checked_address(to);
    ir_.f.set_access(ir_.make_valid(info.operation, type_id::none, address, stored), trapping);
}

value linear_memory::size_in_pages() {
    const type_id pointer = ir_.target().pointer;
    const value bytes = ir_.load_context(pointer, offset_of(field::memory_bytes));
    const value pages = ir_.binary(lshr, bytes, ir_.pointer_constant(std::countr_zero(page_bytes)));
    return pointer == type_id::i32 ? pages : ir_.f.make(operation_id::trunc, type_id::i32, pages);
}

// Only where addresses wrap as indices do.
void linear_memory::note_sum(value sum, value left, value right) {
    if (ir_.target().pointer == type_id::i32 && ir_.f.is_constant(right) &&
        !ir_.f.is_constant(left))
        sums_[static_cast<std::size_t>(sum) % sums_.size()] = {sum, left, ir_.f.bits(right)};
}

linear_memory::known_index& linear_memory::recall(value index) {
    known_index& known = indices_[static_cast<std::size_t>(index) % indices_.size()];
    if (known.index != index || !ir_.is_available(known.stretch))
        known = {index, ir_.widen(index), ir_.base(), 0, ir_.stretch()};
    return known;
}

// It never gets a register, so one node can serve the whole function.
inline value linear_memory::offset_constant(std::uint32_t offset) {
    known_offset& known = offsets_[(offset ^ (offset >> 2U)) % offsets_.size()];
    if (known.offset != offset || known.function != function_count_)
        known = {offset, function_count_, ir_.f.shared_constant(type_id::i64, offset)};
    return known.constant;
}

inline linear_memory::place linear_memory::place_of(const operator_info& info, value index,
                                                    std::uint32_t offset) {
    if (!ir_.f.is_constant(index)) return {offset, index, ir_.stretch(), info.log2_bytes};
    const std::uint64_t sum = std::uint64_t{offset} + static_cast<std::uint32_t>(ir_.f.bits(index));
    return {sum, {}, ir_.stretch(), info.log2_bytes};
}

inline value linear_memory::checked_address(const place& at) {
    if (has_linear_addresses_ && at.has_index() && at.offset <= INT32_MAX)
        return linear_address(at);
    return other_address(at);
}

inline value linear_memory::linear_address(const place& at) {
    return ir_.make_valid<cross::linear_address>(
        type_id::i64, ir_.base(), at.index, offset_constant(static_cast<std::uint32_t>(at.offset)));
}

value linear_memory::other_address(const place& at) {
    if (ir_.target().checks == bounds_checks::explicit_checks) check_bounds(at);
    auto offset = static_cast<std::int64_t>(at.offset);
    if (!at.has_index()) return ir_.displace(ir_.base(), offset);
    if (ir_.target().selects_linear_address && offset <= INT32_MAX) return linear_address(at);
    // Where the sum takes an instruction it is shared, but it is not worth keeping across a call.
    value index = at.index;
    if (const known_sum& parts = sums_[static_cast<std::size_t>(index) % sums_.size()];
        parts.constant != 0 && parts.sum == index && is_short_offset(offset + parts.constant)) {
        index = parts.variable;
        offset += parts.constant;
    }
    known_index& known = recall(index);
    if (ir_.target().adds_index || known.address == ir_.base() ||
        known.calls_before != ir_.call_count()) {
        known.address = ir_.binary(add, ir_.base(), known.wide);
        known.calls_before = ir_.call_count();
        known.stretch = ir_.stretch();
    }
    return ir_.displace(known.address, offset);
}

// Index plus offset could wrap in 32 bits, so the offset is taken off the size instead.
void linear_memory::check_bounds(const place& at) {
    const type_id pointer = ir_.target().pointer;
    std::uint64_t end = at.offset + (1U << at.log2_bytes);
    if (pointer == type_id::i32) end = std::min<std::uint64_t>(end, UINT32_MAX);
    if (end <= (at.has_index() ? recall(at.index).checked_end : least_bytes_)) return;

    const value size = ir_.load_context(pointer, offset_of(field::memory_bytes));
    const value needed = ir_.pointer_constant(static_cast<std::int64_t>(end));
    if (end > least_bytes_) ir_.trap_if({ult, size, needed}, trap_kind::memory_access);
    if (!at.has_index()) return;
    const value last_index = ir_.binary(sub, size, needed);
    known_index& known = recall(at.index);
    ir_.trap_if({ugt, known.wide, last_index}, trap_kind::memory_access);
    known.checked_end = end;
    known.stretch = ir_.stretch();
}

} // namespace wasmjit
