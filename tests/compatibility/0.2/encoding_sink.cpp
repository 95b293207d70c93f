// Allocates straight into the encoder, with and without the code for labels.
#include <algorithm>
#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>

using namespace ctisel::dsl;

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1", "sp">, reserved<"sp">> {};
using d = out<"d", GPR>;
using a = in<"a", GPR>;
using k = imm<"k", signed_bits<8>>;
using to = label<"to">;

struct ADDI : instruction<pattern<set<d, op::add<a, k>>>,
    encoding<unit<16, field<15, 12, lit<1>>, field<11, 10, d>, field<9, 8, a>, signed_field<7, 0, k>>>> {};
struct RET  : instruction<operands<variable_operands>, pattern<op::ret<>>, encoding<unit<16, field<15, 0, lit<0x2000>>>>> {};
struct JUMP : instruction<pattern<op::jump<to>>, encoding<unit<16, field<15, 12, lit<3>>, field<11, 0, to>>>> {};
struct calls : convention<stack_pointer<"sp">, arguments_in<GPR, "r0">, results_in<GPR, "r0">,
    to_copy<GPR, emit<ADDI, arg<0>, arg<1>, lit<0>>>> {};
struct chip : target<ADDI, RET, JUMP, calls> {};
// clang-format on

/// A list that has no `blocks()`.
struct straight_list {
    const ctisel::instruction_list<>& all;

    std::size_t size() const { return all.size(); }
    ctisel::instruction_view operator[](std::size_t position) const { return all[position]; }
};

std::byte machine_code[16];
std::byte for_allocator[4096];
std::byte for_encoder[1024];

template <class Allocator, class Sink>
bool adds_five(const auto& selected) {
    std::ranges::fill(machine_code, std::byte{});
    const std::uint8_t parameters[] = {ctisel::class_id_of<chip, GPR>};
    Sink out(machine_code, {}, ctisel::arena(for_encoder));
    const std::byte expected[] = {std::byte{5}, std::byte{0x10}, std::byte{0}, std::byte{0x20}};
    return ctisel::allocate<chip, Allocator>(selected,
                                             {.register_count = 2, .parameters = parameters}, out,
                                             ctisel::arena(for_allocator)) &&
           std::ranges::equal(std::span(machine_code).first(out.finish().size), expected);
}

template <class Sink>
ctisel::encode_error jump_outcome(std::span<std::byte> memory) {
    Sink out(machine_code, {}, ctisel::arena(memory));
    out.begin_block(0);
    const ctisel::operand label{ctisel::operand_kind::label};
    if (ctisel::operand* room = out.begin_instruction(1)) {
        *room = label;
        out.end_instruction(ctisel::opcode_of<chip, JUMP>, 1);
    }
    out.emit(ctisel::opcode_of<chip, JUMP>, {});
    out.extend(label);
    return out.finish().error;
}

int main() {
    ctisel::dag<> ir;
    ir.make<op::ret>(ir.make<op::add>(ir.argument<i32>(0), ir.constant<i32>(5)));
    ctisel::instruction_list<> selected;
    using usual = ctisel::encoding_sink<chip>;
    using straight = ctisel::encoding_sink<chip, ctisel::encoder::fast, ctisel::straight_line>;
    bool holds = ctisel::select<chip>(ir, selected) &&
                 adds_five<ctisel::allocator::automatic, usual>(selected) &&
                 adds_five<ctisel::allocator::quick, straight>(straight_list{selected}) &&
                 jump_outcome<usual>(for_encoder) == ctisel::encode_error::none &&
                 jump_outcome<straight>(for_encoder) == ctisel::encode_error::unknown_label;
    for (std::size_t size = 0; size < 256; ++size)
        holds = holds && jump_outcome<usual>(std::span(for_encoder).first(size)) ==
                             ctisel::encode_error::out_of_memory;
    return holds ? 0 : 1;
}
