#include "runtime/instance.hpp"

#include "runtime/traps.hpp"

#include <system_error>

namespace wasmjit {
namespace {

/// The largest index, the largest offset, and a page for the width of the access.
constexpr std::uint64_t reachable_bytes = (std::uint64_t{2} << 32) + page_bytes;
/// With 32-bit pointers, a memory may take a quarter of the address space.
constexpr std::uint32_t pages_in_32_bits = 16'384;

bool fits(std::uint32_t start, std::uint64_t size, std::uint64_t room) {
    return start + size <= room;
}

std::string describe(type_span types) {
    std::string text;
    for (const type_id each : types) text.append(text.empty() ? "" : ", ").append(name_of(each));
    return "(" + text + ")";
}

} // namespace

instance::instance(const compiled_module& code, std::span<const host_function> host)
    : code_(code), module_(code.module), layout_(code.module) {
    if (!code.is_safe) throw std::invalid_argument("code without bounds checks cannot run");
    link(host);
    lay_out_context();
    apply_segments();
    if (module_.start) call(*module_.start, {});
}

void instance::link(std::span<const host_function> host) {
    for (const import_entry& wanted : module_.imports) {
        const std::string name = std::string(wanted.module_name) + "." + std::string(wanted.name);
        if (wanted.kind != external_kind::function)
            throw link_error("unknown import " + name + " (only functions can be imported)",
                             wanted.offset);
        const auto found = std::ranges::find_if(host, [&](const host_function& each) {
            return each.module_name == wanted.module_name && each.name == wanted.name;
        });
        if (found == host.end()) throw link_error("unknown import " + name, wanted.offset);
        if (found->type != module_.signature_of(static_cast<std::uint32_t>(imports_.size())))
            throw link_error("incompatible import type for " + name, wanted.offset);
        imports_.push_back(*found);
    }
}

void instance::lay_out_context() {
    // All the room that the memory can ever need is reserved now, so that its base never moves.
    const size_range pages = module_.memory.value_or(size_range{});
    const bool is_narrow = pointer_bytes(code_.isa) < 8;
    most_pages_ = is_narrow ? std::min(pages.maximum, pages_in_32_bits) : pages.maximum;
    const bool is_guarded = module_.memory && code_.checks == bounds_checks::guard_pages;
    const executor_setup setup{
        .code = code_,
        .context_bytes = (layout_.size() / page_bytes + 1) * page_bytes,
        .memory_bytes = is_guarded ? reachable_bytes : std::uint64_t{most_pages_} * page_bytes,
        .grow_memory = [this](std::uint32_t added) { return grow_memory(added); },
        .call_import = [this](std::uint32_t function) { call_import(function); }};
    executor_ = code_.is_emulated ? make_emulated_executor(setup) : make_native_executor(setup);
    base_ = executor_->base();

    for (std::uint32_t i = 0; i < module_.globals.size(); ++i)
        slot(layout_.global(i)) = module_.globals[i].value.value();
    if (!add_pages(pages.minimum))
        throw std::runtime_error("no room for a memory of " + std::to_string(pages.minimum) +
                                 " pages (the limit is " + std::to_string(most_pages_) + ")");
}

void instance::apply_segments() {
    for (const element_segment& segment : module_.elements) {
        auto index = static_cast<std::uint32_t>(segment.start.value());
        if (!fits(index, segment.functions.size(), module_.table->minimum))
            throw trap(trap_kind::table_access);
        for (const std::uint32_t function : segment.functions) {
            slot(layout_.table_code(index)) = executor_->address_of(function);
            slot(layout_.table_type(index++)) = module_.functions[function] + 1;
        }
    }
    for (const data_segment& segment : module_.data) {
        const auto start = static_cast<std::uint32_t>(segment.start.value());
        if (!fits(start, segment.bytes.size(), memory().size()))
            throw trap(trap_kind::memory_access);
        std::ranges::copy(segment.bytes, base_ + start);
    }
}

value_list instance::invoke(std::string_view function, const value_list& arguments) {
    return call(module_.find_export(function, external_kind::function), arguments);
}

typed_value instance::global(std::string_view name) const {
    const std::uint32_t index = module_.find_export(name, external_kind::global);
    return read_slot(layout_.global(index), module_.globals[index].type);
}

value_list instance::call(std::uint32_t function, const value_list& arguments) {
    const signature& type = module_.signature_of(function);
    write_exchange(arguments, type.parameters, "arguments");
    executor_->call(function);
    return read_exchange(type.results);
}

typed_value instance::read_slot(std::int64_t offset, type_id type) const {
    const bool is_narrow = type == type_id::i32 || type == type_id::f32;
    return {type, is_narrow ? slot(offset) & UINT32_MAX : slot(offset)};
}

value_list instance::read_exchange(type_span types) const {
    value_list values;
    for (const type_id type : types)
        values.push_back(read_slot(layout_.exchange(values.size()), type));
    return values;
}

void instance::write_exchange(const value_list& values, type_span types, std::string_view what) {
    if (!std::ranges::equal(values, types, {}, &typed_value::type))
        throw std::invalid_argument("the " + std::string(what) + " must be " + describe(types));
    for (std::size_t i = 0; i < values.size(); ++i) slot(layout_.exchange(i)) = values[i].bits;
}

bool instance::add_pages(std::uint32_t pages) {
    const std::size_t old_bytes = memory().size();
    if (pages > most_pages_ - old_bytes / page_bytes) return false;
    const std::size_t added = std::size_t{pages} * page_bytes;
    try {
        executor_->allow(old_bytes, added);
    } catch (const std::system_error&) {
        return false;
    }
    slot(offset_of(field::memory_bytes)) = old_bytes + added;
    return true;
}

std::int32_t instance::grow_memory(std::uint32_t pages) {
    const auto old_pages = static_cast<std::int32_t>(memory().size() / page_bytes);
    return add_pages(pages) ? old_pages : -1;
}

void instance::call_import(std::uint32_t function) {
    const host_function& called = imports_[function];
    write_exchange(called.run(*this, read_exchange(called.type.parameters)), called.type.results,
                   "results of a host function");
}

} // namespace wasmjit
