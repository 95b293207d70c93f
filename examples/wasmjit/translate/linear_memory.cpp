#include "translate/linear_memory.hpp"

#include <bit>

namespace wasmjit {

using enum operation_id;

value linear_memory::load(const operator_info& info, value index, std::uint32_t offset) {
    const place from = place_of(info, index, offset);
    const value address = checked_address(from);
    recent_ = {recent_load{from, address}, recent_[0]};
    return ir_.graph().add(info.operation, info.output, std::array{address},
                           ctisel::access_mode::trapping);
}

void linear_memory::store(const operator_info& info, value index, std::uint32_t offset,
                          value stored) {
    // Sharing a load's address node is what lets the selector see a read-modify-write.
    const place to = place_of(info, index, offset);
    const auto earlier = std::ranges::find(recent_, to, &recent_load::from);
    const value address = earlier != recent_.end() ? earlier->address : checked_address(to);
    ir_.graph().add(info.operation, type_id::none, std::array{address, ir_.use(stored)},
                    ctisel::access_mode::trapping);
}

value linear_memory::size_in_pages() {
    const type_id pointer = ir_.target().pointer;
    const value bytes = ir_.load_context(pointer, offset_of(field::memory_bytes));
    const value pages = ir_.binary(lshr, bytes, ir_.pointer_constant(std::countr_zero(page_bytes)));
    return pointer == type_id::i32 ? pages : ir_.make(operation_id::trunc, type_id::i32, pages);
}

value linear_memory::widen(value index) {
    widened_index& known = widened_[ir_graph::index(index) % widened_.size()];
    if (known.index != index || known.block != ir_.current_block())
        known = {index, ir_.widen(index), ir_.current_block()};
    return known.wide;
}

linear_memory::place linear_memory::place_of(const operator_info& info, value index,
                                             std::uint32_t offset) {
    place at{.offset = offset, .block = ir_.current_block(), .bytes = 1U << info.log2_bytes};
    at.has_index = !ir_.is_constant(index);
    if (at.has_index)
        at.index = index;
    else
        at.offset += static_cast<std::uint32_t>(ir_.graph().constant(index));
    return at;
}

value linear_memory::checked_address(const place& at) {
    if (ir_.target().checks == bounds_checks::explicit_checks) check_bounds(at);
    value address = ir_.base();
    if (at.has_index) address = ir_.binary(add, address, widen(at.index));
    return ir_.displace(address, static_cast<std::int64_t>(at.offset));
}

// Index plus offset could wrap in 32 bits, so the offset is taken off the size instead.
void linear_memory::check_bounds(const place& at) {
    const type_id pointer = ir_.target().pointer;
    std::uint64_t end = at.offset + at.bytes;
    if (pointer == type_id::i32) end = std::min<std::uint64_t>(end, UINT32_MAX);
    if (!at.has_index && end <= least_bytes_) return;

    const value size = ir_.load_context(pointer, offset_of(field::memory_bytes));
    const value needed = ir_.pointer_constant(static_cast<std::int64_t>(end));
    if (end > least_bytes_) ir_.trap_if({ult, size, needed}, trap_kind::memory_access);
    if (!at.has_index) return;
    const value last_index = ir_.binary(sub, size, needed);
    ir_.trap_if({ugt, widen(at.index), last_index}, trap_kind::memory_access);
}

} // namespace wasmjit
