#include "emulation/guest_routines.hpp"

#include "translate/expression.hpp"

namespace wasmjit {
namespace {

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

/// The arguments of `memory_copy` or `memory_fill`, as wide as pointers.
std::array<expression, 3> three_arguments(ir_builder& ir) {
    const auto wide = [&](int position) {
        return expression(ir, ir.widen(expression::argument(ir, i32, position)));
    };
    return {wide(1), wide(2), wide(3)};
}

expression checked_address(ir_builder& ir, expression start, expression size) {
    const expression room(ir, ir.load_context(start.type(), offset_of(field::memory_bytes)));
    ir.trap_if(size.is(ugt, room), trap_kind::memory_access);
    ir.trap_if(start.is(ugt, room - size), trap_kind::memory_access);
    return start + ir.base();
}

/// Visits the offsets below `size` by words, and the last few by bytes. Then it returns.
void cover(ir_builder& ir, expression size, bool goes_down, auto visit) {
    std::array left{size};
    for (const std::int64_t step : {word_bytes(ir), std::int64_t{1}})
        left = repeat_while(
            ir, left, [&](expression rest) { return rest.is(uge, step); },
            [&](expression rest) {
                visit(goes_down ? rest - step : size - rest, step == 1);
                return std::array{rest - step};
            });
    ir.return_values({});
}

} // namespace

std::vector<type_id> build_serve(ir_builder& ir, const system_call_numbers& calls) {
    const std::array pointer{ir.target().pointer};
    // The convention of an entry stub puts a first argument in the base register. None is needed.
    const auto system_call = [&](std::int64_t number) {
        std::vector<value> arguments;
        for (const std::int64_t each : std::array<std::int64_t, 8>{
                 0, 0, guest_layout::message, sizeof(guest_message), 0, 0, 0, number})
            arguments.push_back(ir.pointer_constant(each));
        return expression(
            ir, ir.call(ir.pointer_constant(guest_layout::system_call), arguments, pointer));
    };

    ir.begin_function();
    const std::uint32_t again = ir.new_block();
    ir.jump(again);
    ir.begin_block(again);
    system_call(calls.write);
    leave_if(ir, system_call(calls.read).is(ne, std::int64_t{sizeof(guest_message)}), [&] {
        system_call(calls.exit_group);
        ir.make(trap, none);
    });
    const expression callee(ir, read(ir, subject));
    leave_if(ir, callee.is(eq, 0), [&] { ir.return_values(std::array{read(ir, word(0))}); });

    std::vector<value> arguments{ir.pointer_constant(0)};
    for (int i = 0; i < std::ssize(guest_message{}.words); ++i)
        arguments.push_back(read(ir, word(i)));
    write(ir, word(0), ir.call(callee, arguments, pointer));
    write(ir, subject, ir.pointer_constant(static_cast<int>(guest_event::returned)));
    ir.jump(again);
    ir.end_function();
    return {};
}

std::vector<type_id> build_report(ir_builder& ir, guest_event event) {
    const type_id pointer = ir.target().pointer;
    ir.begin_function();
    const value first = expression::argument(ir, pointer, 0);
    value second = expression::argument(ir, pointer, 1);
    // In a `siginfo_t` the address comes after three ints.
    if (event == guest_event::signalled)
        second = ir.load(pointer, ir.displace(second, pointer == i32 ? 12 : 16));
    write(ir, subject, ir.pointer_constant(static_cast<int>(event)));
    write(ir, word(0), first);
    write(ir, word(1), second);
    ir.return_values(std::array{ir.call(ir.function_address(0), {}, std::array{i32})});
    ir.end_function();
    return {pointer, pointer};
}

std::vector<type_id> build_memory_copy(ir_builder& ir) {
    const type_id pointer = ir.target().pointer;
    ir.begin_function();
    const auto [start, source, size] = three_arguments(ir);
    const expression to = checked_address(ir, start, size);
    const expression from = checked_address(ir, source, size);
    const auto move = [&](expression offset, bool is_byte) {
        const value moved = ir.make(is_byte ? zload8 : load, pointer, value(from + offset));
        ir.make(is_byte ? store8 : store, none, value(to + offset), moved);
    };
    leave_if(ir, to.is(ugt, from), [&, bytes = size] { cover(ir, bytes, true, move); });
    cover(ir, size, false, move);
    ir.end_function();
    return {pointer, i32, i32, i32};
}

std::vector<type_id> build_memory_fill(ir_builder& ir) {
    const type_id pointer = ir.target().pointer;
    ir.begin_function();
    const auto [start, byte, size] = three_arguments(ir);
    const expression to = checked_address(ir, start, size);
    const value pattern = (byte & 0xff).with(mul, ir.pointer_constant(0x0101010101010101));
    cover(ir, size, false, [&](expression offset, bool is_byte) {
        ir.make(is_byte ? store8 : store, none, value(to + offset), pattern);
    });
    ir.end_function();
    return {pointer, i32, i32, i32};
}

} // namespace wasmjit
