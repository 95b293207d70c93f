// A convention declared in the DSL, on a machine with a link register and short offsets.
#include "harness/catch.hpp"
#include <array>
#include <ctisel/backend.hpp>
#include <string>
#include <vector>

namespace convention_test {
namespace {

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"a0", "a1", "s0", "at", "ra", "sp">,
                            reserved<"at", "sp">> {};
using rd = out<"rd", GPR>;
using rs = in<"rs", GPR>;
using rt = in<"rt", GPR>;
using k = imm<"k", signed_bits<12>>;

struct ADD : instruction<assembly<"add $rd, $rs, $rt">, pattern<set<rd, op::add<rs, rt>>>> {};
struct ADDI : instruction<assembly<"addi $rd, $rs, $k">, pattern<set<rd, op::add<rs, k>>>> {};
struct LUI : instruction<operands<rd, imm<"upper">>, assembly<"lui $rd, $upper">, no_effects> {};
struct LW
    : instruction<assembly<"lw $rd, $k($rs)">, pattern<set<rd, op::load<i32, op::add<rs, k>>>>> {};
struct SW : instruction<operands<rt, rs, k>, assembly<"sw $rt, $k($rs)">,
                        pattern<op::store<op::add<rs, k>, rt>>> {};
struct CALL
    : instruction<operands<rs, variable_operands>, assembly<"call $rs">, pattern<op::call<rs>>> {};
struct RET : instruction<operands<variable_operands>, assembly<"ret">, pattern<op::ret<>>> {};
struct SLOT : instruction<assembly<"addi $rd, sp, $s">, pattern<set<rd, slot<"s">>>> {};
struct LIBRARY : instruction<operands<out<"rd", GPR, fixed<"a0">>, symbol<"f">,
                                      in<"rs", GPR, fixed<"a0">>, in<"rt", GPR, fixed<"a1">>>,
                             assembly<"call $f">, is_call, no_effects> {};
// A target's own operations, which do what `op::tail_call` and `op::write_register` do.
template <class...>
struct leave_for
    : operation<takes<i32>, variadic, terminator, is_call, is_return, has_side_effects<>> {};
template <class...>
struct set_s0 : operation<takes<i32>, has_side_effects<>> {};
struct LEAVE
    : instruction<operands<rs, variable_operands>, assembly<"jr $rs">, pattern<leave_for<rs>>> {};
struct SET : instruction<assembly<"mv s0, $rs">, pattern<set_s0<rs>>, clobbers<reg<"s0">>> {};

struct multiply_by_call : rule<op::mul<rs, rt>, emit<LIBRARY, lit<77>, rs, rt>> {};

using sp = reg<"sp">;
using at = reg<"at">;
using near = range<0, 2047>;
template <class Number>
using upper = op::ashr<op::add<Number, lit<2048>>, lit<12>>;
template <class Number>
using lower = op::sub<Number, op::shl<upper<Number>, lit<12>>>;

using moves = group<to_copy<GPR, emit<ADDI, arg<0>, arg<1>, lit<0>>>,
                    to_spill<GPR, near, emit<SW, arg<0>, sp, arg<1>>>,
                    to_spill<GPR, emit<LUI, at, upper<arg<1>>>, emit<ADD, at, at, sp>,
                             emit<SW, arg<0>, at, lower<arg<1>>>>,
                    to_reload<GPR, near, emit<LW, arg<0>, sp, arg<1>>>,
                    to_reload<GPR, emit<LUI, at, upper<arg<1>>>, emit<ADD, at, at, sp>,
                              emit<LW, arg<0>, at, lower<arg<1>>>>>;

template <class Bytes>
using far_step =
    group<emit<LUI, at, upper<Bytes>>, emit<ADDI, at, at, lower<Bytes>>, emit<ADD, sp, sp, at>>;

struct standard_calls
    : convention<stack_pointer<"sp">, stack_alignment<8>, stack_word<4>, link_register<GPR, "ra">,
                 arguments_in<GPR, "a0", "a1">, results_in<GPR, "a0">, callee_saved<GPR, "s0">,
                 moves, to_grow_stack<near, emit<ADDI, sp, sp, op::neg<arg<0>>>>,
                 to_grow_stack<far_step<op::neg<arg<0>>>>,
                 to_shrink_stack<near, emit<ADDI, sp, sp, arg<0>>>,
                 to_shrink_stack<far_step<arg<0>>>,
                 to_reach_slot<SLOT, range<2048, 1 << 25>, emit<LUI, at, upper<arg<1>>>,
                               emit<ADD, at, at, sp>, emit<ADDI, arg<0>, at, lower<arg<1>>>>> {};

struct risc : target<instructions<ADD, ADDI, LUI, LW, SW, CALL, RET, SLOT, LIBRARY, LEAVE, SET>,
                     rules<multiply_by_call>, standard_calls> {};
struct inheriting : target<extends<risc>> {};
struct aligned_calls : convention<stack_alignment<32>> {};
struct overriding : target<extends<risc>, aligned_calls> {};

std::string text_of(const ctisel::instruction_list<>& code) {
    const std::array<std::string, 6> names{"a0", "a1", "s0", "at", "ra", "sp"};
    std::string text;
    for (std::size_t i = 0; i < code.size(); ++i) {
        text += ctisel::info_of<risc>(code[i].code).name;
        for (const ctisel::operand& each : code[i].operands) {
            const bool is_symbol = each.kind == ctisel::operand_kind::symbol;
            text += ' ' + (each.is_register() ? names.at(each.id)
                                              : std::to_string(is_symbol ? each.id : each.value));
        }
        text += "; ";
    }
    return text;
}

/// The function takes two words, and has slots of 2,048 and 4 bytes if it uses any.
std::string compile(const ctisel::dag<>& ir, bool has_slots) {
    using namespace ctisel;
    instruction_list<> selected;
    const selection chosen = select<risc>(ir, selected);
    REQUIRE(chosen);
    const std::array parameters{class_id_of<risc, GPR>, class_id_of<risc, GPR>};
    const std::array slots{frame_slot_shape{2048, 4}, frame_slot_shape{4, 4}};
    std::vector<std::byte> memory(1U << 16U);
    instruction_list<> out;
    REQUIRE(allocate<risc>(
        selected, {chosen.register_count, parameters, std::span(slots).first(has_slots ? 2 : 0)},
        out, arena(memory)));
    return text_of(out);
}

/// `x => { x(); return x; }` with one frame slot.
std::string assembly_with_slot(std::uint32_t bytes) {
    using namespace ctisel;
    constexpr std::uint8_t gpr = class_id_of<risc, GPR>;
    const operand x{operand_kind::virtual_register, gpr};
    instruction_list<> selected;
    selected.emit(opcode::argument, std::array{operand{x.kind, gpr, true}, operand{}});
    selected.emit(opcode_of<risc, CALL>, std::array{x});
    selected.emit(opcode_of<risc, RET>, std::array{x});

    const std::array parameters{gpr};
    const std::array slots{frame_slot_shape{bytes, 4}};
    std::vector<std::byte> memory(1U << 16U);
    instruction_list<> out;
    REQUIRE(allocate<risc>(selected, {1, parameters, slots}, out, arena(memory)));
    return text_of(out);
}

} // namespace

TEST_CASE("a target inherits its convention unless it has its own") {
    CHECK(ctisel::convention_of<inheriting>.stack_alignment == 8);
    CHECK(ctisel::convention_of<inheriting>.link_register == ctisel::unit_of<inheriting, "ra">);
    CHECK(ctisel::convention_of<overriding>.stack_alignment == 32);
    CHECK(ctisel::convention_of<overriding, standard_calls>.stack_alignment == 8);
}

TEST_CASE("a small frame uses the short recipes") {
    CHECK(assembly_with_slot(4) == "ADDI sp sp -16; SW ra sp 4; SW s0 sp 8; "
                                   "ADDI s0 a0 0; CALL a0; ADDI a0 s0 0; "
                                   "LW ra sp 4; LW s0 sp 8; ADDI sp sp 16; RET; ");
}

TEST_CASE("offsets beyond a recipe's range use the next recipe") {
    CHECK(assembly_with_slot(2044) == "LUI at -1; ADDI at at 2040; ADD sp sp at; "
                                      "SW ra sp 2044; LUI at 1; ADD at at sp; SW s0 at -2048; "
                                      "ADDI s0 a0 0; CALL a0; ADDI a0 s0 0; "
                                      "LW ra sp 2044; LUI at 1; ADD at at sp; LW s0 at -2048; "
                                      "LUI at 1; ADDI at at -2040; ADD sp sp at; RET; ");
}

TEST_CASE("a rule can call a library routine") {
    ctisel::dag<> ir;
    const auto x = ir.argument<i32>(0);
    const auto y = ir.argument<i32>(1);
    ir.make<op::ret>(ir.make<op::add>(ir.make<op::mul>(x, y), y));
    CHECK(compile(ir, false) == "ADDI sp sp -8; SW ra sp 0; SW s0 sp 4; ADDI s0 a1 0; "
                                "LIBRARY a0 77 a0 a1; ADD a0 a0 s0; "
                                "LW ra sp 0; LW s0 sp 4; ADDI sp sp 8; RET; ");
}

TEST_CASE("a target's own operation that calls and returns is a tail call") {
    ctisel::dag<> ir;
    const auto x = ir.argument<i32>(0);
    const auto y = ir.argument<i32>(1);
    const auto product = ir.make<op::mul>(x, x);
    ir.add(ctisel::operation_id_of<leave_for>, ctisel::type_id::none, std::array{y, product});
    CHECK(compile(ir, false) ==
          "ADDI sp sp -8; SW ra sp 0; SW s0 sp 4; ADDI s0 a1 0; ADDI a1 a0 0; "
          "LIBRARY a0 77 a0 a1; ADDI a1 s0 0; "
          "LW ra sp 0; LW s0 sp 4; ADDI sp sp 8; LEAVE a1; ");
}

TEST_CASE("a reserved register is no constant after an instruction has clobbered it") {
    using namespace ctisel;
    const auto outcome = []<class Allocator>(bool reads_first, Allocator) {
        dag<> ir;
        const auto x = ir.argument<i32>(0);
        const auto old = ir.leaf(operation_id::machine_register, type_id::i32, unit_of<risc, "s0">);
        const auto returned = reads_first ? ir.make<op::add>(old, x) : old;
        ir.make<set_s0>(x);
        ir.make<op::ret>(returned);
        instruction_list<> selected;
        instruction_list<> out;
        const std::array parameters{class_id_of<risc, GPR>};
        const function_info info{.register_count = select<risc>(ir, selected).register_count,
                                 .parameters = parameters,
                                 .reserved = register_set::of(unit_of<risc, "s0">)};
        std::vector<std::byte> memory(1U << 16U);
        return allocate<risc, Allocator>(selected, info, out, arena(memory)).error;
    };
    CHECK(outcome(true, allocator::automatic{}) == allocation_error::none);
    CHECK(outcome(false, allocator::automatic{}) == allocation_error::overwritten_register);
    CHECK(outcome(false, allocator::quick{}) == allocation_error::unsupported_code);
}

TEST_CASE("only a slot beyond its instruction's reach takes the recipe") {
    ctisel::dag<> ir;
    const auto first = ir.frame_slot<i32>(0);
    ir.make<op::ret>(ir.make<op::add>(first, ir.frame_slot<i32>(1)));
    const std::string code = compile(ir, true);
    CAPTURE(code);
    CHECK(code.find("SLOT a0 0; LUI at 1; ADD at at sp; ADDI a1 at -2048; ADD a0 a0 a1; ") !=
          std::string::npos);
}

TEST_CASE("a recipe that is missing at run time is named, with its register") {
    using namespace ctisel;
    constexpr std::uint8_t gpr = class_id_of<risc, GPR>;
    const operand x{operand_kind::virtual_register, gpr};
    instruction_list<> selected;
    selected.emit(opcode::argument, std::array{operand{x.kind, gpr, true}, operand{}});
    selected.emit(opcode_of<risc, CALL>, std::array{x});
    selected.emit(opcode_of<risc, RET>, std::array{x});
    const std::array parameters{gpr};
    std::vector<std::byte> memory(1U << 16U);

    const auto words_without = [&](recipe_kind kind) {
        convention_tables lacking = convention_of<risc>;
        std::vector kept(lacking.recipes.begin(), lacking.recipes.end());
        std::erase_if(kept, [kind](const auto& each) { return each.kind == kind; });
        lacking.recipes = kept;
        instruction_list<> out;
        const allocation failed =
            allocate(tables<risc>, lacking, selected, {1, parameters}, out, arena(memory));
        return std::string(describe<risc>(failed).view());
    };
    CHECK(words_without(recipe_kind::spill) ==
          "the convention lacks to_spill<GPR> for ra at offset 0");
    CHECK(words_without(recipe_kind::copy) == "the convention lacks to_copy for ra");
    CHECK(words_without(recipe_kind::shrink_stack) ==
          "the convention lacks to_shrink_stack for 8 bytes");
    CHECK(words_without(recipe_kind::jump) == "no error");
}

} // namespace convention_test
