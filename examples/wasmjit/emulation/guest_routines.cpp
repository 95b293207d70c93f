#include "emulation/guest_routines.hpp"

#include "cross/expression.hpp"

namespace wasmjit {
namespace {

using cross::expression;
using enum operation_id;
using type_id::i32, type_id::none;

constexpr std::int64_t subject = guest_layout::message + offsetof(guest_message, subject);

constexpr std::int64_t word(std::int64_t position) {
    constexpr std::int64_t first = guest_layout::message + offsetof(guest_message, words);
    return first + 8 * position;
}

value read(ir_builder& ir, std::int64_t address) {
    return ir.load(ir.target().pointer, ir.pointer_constant(address));
}

void write(ir_builder& ir, std::int64_t address, value stored) {
    ir.store(ir.pointer_constant(address), stored);
}

std::int64_t word_bytes(const ir_builder& ir) { return ir.target().pointer == i32 ? 4 : 8; }

/// Calls with arguments and a result that are all as wide as pointers.
expression call_with_words(ir_builder& ir, value callee, const std::vector<value>& arguments) {
    const std::vector types(arguments.size(), ir.target().pointer);
    return {ir.f, ir.call(callee, arguments, types, types)};
}

/// Begins `memory_copy` or `memory_fill`, and gives its arguments as wide as pointers.
std::array<expression, 3> begin_memory_routine(ir_builder& ir) {
    ir.begin_function(std::array{ir.target().pointer, i32, i32, i32}, {});
    const auto wide = [&](std::size_t position) {
        return expression(ir.f, ir.widen(ir.f.parameter(position)));
    };
    return {wide(1), wide(2), wide(3)};
}

expression checked_address(ir_builder& ir, expression start, expression size) {
    const expression room(ir.f, ir.load_context(start.type(), offset_of(field::memory_bytes)));
    ir.trap_if({ugt, size, room}, trap_kind::memory_access);
    ir.trap_if({ugt, start, room - size}, trap_kind::memory_access);
    return start + ir.base();
}

/// Visits the offsets below `size` by words, and the last few by bytes. Then it returns.
void cover(ir_builder& ir, expression size, bool goes_down, auto visit) {
    std::array left{size};
    for (const std::int64_t step : {word_bytes(ir), std::int64_t{1}})
        left = repeat_while(
            ir.f, left, [&](expression rest) { return rest.with(uge, step); },
            [&](expression rest) {
                visit(goes_down ? rest - step : size - rest, step == 1);
                return std::array{rest - step};
            });
    ir.return_values({});
}

} // namespace

void build_serve(ir_builder& ir, architecture isa) {
    const cross::system_call_numbers& calls = platform_of(isa).calls;
    const auto code_bits = static_cast<std::int64_t>(callable(isa, 0));
    const std::array pointer{ir.target().pointer};
    // The convention of an entry stub puts a first argument in the base register. None is needed.
    const auto system_call = [&](std::int64_t number) {
        std::vector<value> arguments;
        for (const std::int64_t each : std::array<std::int64_t, 8>{
                 0, 0, guest_layout::message, sizeof(guest_message), 0, 0, 0, number})
            arguments.push_back(ir.pointer_constant(each));
        return call_with_words(ir, ir.pointer_constant(guest_layout::system_call | code_bits),
                               arguments);
    };

    ir.begin_function({}, pointer);
    const ir_label again = ir.f.place(ir.f.new_label());
    system_call(calls.write);
    only_if(ir.f, system_call(calls.read).with(ne, std::int64_t{sizeof(guest_message)}), [&] {
        system_call(calls.exit_group);
        ir.f.trap();
    });
    const expression callee(ir.f, read(ir, subject));
    only_if(ir.f, callee.with(eq, 0), [&] { ir.return_values(std::array{read(ir, word(0))}); });

    std::vector<value> arguments{ir.pointer_constant(0)};
    for (int i = 0; i < std::ssize(guest_message{}.words); ++i)
        arguments.push_back(read(ir, word(i)));
    write(ir, word(0), call_with_words(ir, callee | code_bits, arguments));
    write(ir, subject, ir.pointer_constant(static_cast<int>(guest_event::returned)));
    ir.f.jump(again);
    ir.end_function();
}

void build_report(ir_builder& ir, guest_event event) {
    const type_id pointer = ir.target().pointer;
    ir.begin_function(std::array{pointer, pointer}, std::array{i32});
    const value first = ir.f.parameter(0);
    value second = ir.f.parameter(1);
    // In a `siginfo_t` the address comes after three ints.
    if (event == guest_event::signalled)
        second = ir.load(pointer, ir.displace(second, pointer == i32 ? 12 : 16));
    write(ir, subject, ir.pointer_constant(static_cast<int>(event)));
    write(ir, word(0), first);
    write(ir, word(1), second);
    ir.f.ret(ir.f.call<ctisel::dsl::i32>(ir.f.symbol(0)));
    ir.end_function();
}

void build_memory_copy(ir_builder& ir) {
    const type_id pointer = ir.target().pointer;
    const auto [start, source, size] = begin_memory_routine(ir);
    const expression to = checked_address(ir, start, size);
    const expression from = checked_address(ir, source, size);
    const auto move = [&](expression offset, bool is_byte) {
        const value moved = ir.f.make(is_byte ? zload8 : load, pointer, from + offset);
        ir.f.make(is_byte ? store8 : store, none, to + offset, moved);
    };
    only_if(ir.f, to.with(ugt, from), [&, bytes = size] { cover(ir, bytes, true, move); });
    cover(ir, size, false, move);
    ir.end_function();
}

void build_memory_fill(ir_builder& ir) {
    const auto [start, byte, size] = begin_memory_routine(ir);
    const expression to = checked_address(ir, start, size);
    const value pattern = (byte & 0xff).with(mul, ir.pointer_constant(0x0101010101010101));
    cover(ir, size, false, [&](expression offset, bool is_byte) {
        ir.f.make(is_byte ? store8 : store, none, to + offset, pattern);
    });
    ir.end_function();
}

} // namespace wasmjit
