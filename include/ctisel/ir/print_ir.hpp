// Prints an IR as text.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/ir/adaptor.hpp>
#include <ctisel/ir/names.hpp>
#include <ctisel/support/text_buffer.hpp>
#include <string_view>
#include <utility>

namespace ctisel::inline v1 {
namespace detail {

template <class Ir, class Write>
class ir_printer {
    using node = typename Ir::node;

public:
    constexpr ir_printer(const Ir& ir, Write& write) : ir_(ir), write_(write) {}

    constexpr void run() {
        std::size_t previous = not_found;
        for (std::size_t position = 0; position != ir_.node_count(); ++position) {
            const node at = ir_.node_at(position);
            if (std::exchange(previous, ir_.index(at)) == ir_.index(at)) continue;
            if constexpr (control_flow_ir<Ir>) {
                if (position == 0 || ir_.block(at) != block_) {
                    print_empty_blocks();
                    print_block(ir_.block(at));
                }
            }
            if (ir_.operation(at) != operation_id::label) print_node(at);
        }
        print_empty_blocks();
    }

private:
    constexpr void put(const auto&... pieces) {
        text_buffer<96> text;
        (text << ... << pieces);
        write_(text.view());
    }
    static constexpr std::int64_t number(std::integral auto given) {
        return static_cast<std::int64_t>(given);
    }

    constexpr void print_block(std::uint32_t block) { put("block", number(block_ = block), ":\n"); }
    constexpr void print_empty_blocks() {
        if constexpr (empty_block_ir<Ir>) {
            while (ir_.empty_block_after(block_) != no_block)
                print_block(ir_.empty_block_after(block_));
        }
    }

    constexpr void print_node(node at) {
        put("    ");
        for (std::size_t i = 0, results = result_count(ir_, at); i != results; ++i) {
            put("%", number(ir_.index(at) + i), ":", name_of(result_type(ir_, at, i)).view(),
                i + 1 == results ? " = " : ", ");
        }
        put(name_of(ir_.operation(at)).view());
        if (row_of(ir_.operation(at)).has(operation_row::takes_payload)) print_payload(at);
        for (std::size_t i = 0; i != ir_.operand_count(at); ++i) {
            put(i == 0 ? " " : ", ");
            print_operand(at, i);
        }
        if constexpr (access_mode_ir<Ir>) {
            if (ir_.access(at) != access_mode::plain)
                put(ir_.access(at) == access_mode::trapping ? " trapping" : " volatile");
        }
        if constexpr (marked_ir<Ir>) {
            if (ir_.mark(at) != 0) put("  ; ", number(ir_.mark(at)));
        }
        put("\n");
    }

    constexpr void print_payload(node at) {
        const type_id type = ir_.type(at);
        if (ir_.operation(at) != operation_id::constant ||
            (type != type_id::f32 && type != type_id::f64))
            return put(" ", number(ir_.constant(at)));
        const std::uint64_t bits = raw(ir_.constant(at)) & low_mask(type == type_id::f32 ? 32 : 64);
        put(" 0x", text_buffer<16>().add_digits(bits, 16).view());
    }

    constexpr void print_operand(node user, std::size_t position) {
        const node from = operand_node(ir_, user, position);
        if (ir_.operation(from) == operation_id::label)
            return put("block", number(ir_.constant(from)));
        std::size_t index = ir_.index(from);
        if constexpr (multi_result_ir<Ir>) index += ir_.result_number(ir_.operand(user, position));
        put("%", number(index));
    }

    const Ir& ir_;
    Write& write_;
    std::uint32_t block_ = no_block;
};

} // namespace detail

/// Calls `write` with pieces of text, a line for each node. `%7` is the node with index 7, which is
/// how errors name it.
template <ordered_ir Ir, std::invocable<std::string_view> Write>
constexpr void print_ir(const Ir& ir, Write&& write) {
    detail::ir_printer(ir, write).run();
}

} // namespace ctisel::inline v1
