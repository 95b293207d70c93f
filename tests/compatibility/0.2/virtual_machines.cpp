// The operations and the convention's words for virtual machines.
#include "../0.1/expect.hpp"

#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>
#include <ctisel/semantics.hpp>
#include <ctisel/targets/shared.hpp>
#include <string>
#include <vector>

using namespace ctisel::dsl;
using ctisel::allocation_error;
using ctisel::operation_id;
using ctisel::type_id;
using ctisel::shared::named_count;

// clang-format off
struct R : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3", "fp", "vm", "sp", "lr">, reserved<"vm", "sp">> {};
using d = out<"d", R>;
using a = in<"a", R>;
using b = in<"b", R>;
using k = imm<"k", i32>;
using to = label<"to">;
using sp = reg<"sp">;

struct MOV  : instruction<assembly<"mov $d, $a">, meaning<set<d, a>>> {};
struct ADDI : instruction<assembly<"add $d, $a, $k">, pattern<set<d, op::add<a, k>>>> {};
struct LW   : instruction<assembly<"lw $d, $k($a)">, pattern<set<d, op::load<op::add<a, k>>>>> {};
struct SW   : instruction<assembly<"sw $b, $k($a)">, operands<b, a, k>, pattern<op::store<op::add<a, k>, b>>> {};
struct XADD : instruction<assembly<"xadd $d, $b, ($a)">, pattern<set<d, op::atomic_add<a, b>>>> {};
struct J    : instruction<assembly<"j $to">, pattern<op::jump<to>>> {};
struct LA   : instruction<assembly<"la $d, $to">, pattern<set<d, op::label_address<to>>>> {};
struct JR   : instruction<assembly<"jr $a$($)">, operands<a, variable_operands>, pattern<op::indirect_jump<a>>> {};
struct TAIL : instruction<assembly<"tail $a">, operands<a, variable_operands>, pattern<op::tail_call<a>>> {};
struct RET  : instruction<assembly<"ret">, operands<variable_operands>, pattern<op::ret<>>> {};
struct CALL : instruction<assembly<"call $a">, operands<a, named_count, variable_operands>,
                          pattern<op::variadic_call<a, named_count>>> {};

struct calls : convention<stack_pointer<"sp">, stack_alignment<8>, stack_word<4>, link_register<R, "lr">,
    arguments_in<R, "r0", "r1">, results_in<R, "r0">, callee_saved<R, "fp">,
    unnamed_arguments_overflow, unnamed_pairs_start_even, pairs_start_even, stack_closes_registers,
    frame_pointer<R, "fp", 8>, to_set_frame_pointer<emit<MOV, reg<"fp">, sp>>,
    to_copy<R, emit<MOV, arg<0>, arg<1>>>, to_jump<emit<J, arg<0>>>,
    to_spill<R, emit<SW, arg<0>, sp, arg<1>>>, to_reload<R, emit<LW, arg<0>, sp, arg<1>>>,
    to_grow_stack<emit<ADDI, sp, sp, op::neg<arg<0>>>>, to_shrink_stack<emit<ADDI, sp, sp, arg<0>>>> {};

struct chip : target<edition<2>, MOV, ADDI, LW, SW, XADD, J, LA, JR, TAIL, RET, CALL, calls,
                     legal<types<i32>, operations<op::read_register, op::write_register>>> {};

struct PUSH : instruction<operands<imm<"list">>, assembly<"push ${list:R*}">, may_load<>, may_store<>, has_side_effects<>> {};
struct by_lists : convention<to_push_list<R, emit<PUSH, arg<0>>>, to_pop_list<R, emit<PUSH, arg<0>>>,
    to_pop_and_return<RET, emit<PUSH, arg<0>>>, to_spill<R, only_for<R>, emit<SW, arg<0>, sp, arg<1>>>> {};
struct with_lists : target<PUSH, RET, SW, by_lists> {};
static_assert(ctisel::convention_of<with_lists>.recipes.size() == 4);
// clang-format on

struct lacking : target<extends<chip>, ctisel::shared::virtual_machine_coverage<i32, i32>> {};
static_assert(!ctisel::findings<lacking>.empty());

struct leaves
    : target<edition<2>, extends<chip>,
             restricted_to<operations<op::atomic_add, op::write_register, op::tail_call>>> {};
static_assert(ctisel::verify<leaves>() && ctisel::tables<leaves>.pins_registers);

constexpr const ctisel::machine_tables& tables = ctisel::tables<chip>;
static_assert(tables.pins_registers && tables[ctisel::opcode_of<chip, CALL>].is_variadic_call &&
              tables[ctisel::opcode_of<chip, JR>].is_indirect_jump);
static_assert(describe(ctisel::recipe_kind::set_frame_pointer) == "to_set_frame_pointer");
static_assert(describe(ctisel::recipe_kind::push_list) == "to_push_list" &&
              describe(ctisel::recipe_kind::pop_list) == "to_pop_list" &&
              describe(ctisel::recipe_kind::pop_and_return) == "to_pop_and_return");

template <template <class...> class... Operation>
constexpr bool are_known = ((ctisel::operation_id_of<Operation> != operation_id::unknown) && ...);

static_assert(are_known<op::sadd_overflow, op::uadd_overflow, op::ssub_overflow, op::usub_overflow,
                        op::smul_overflow, op::umul_overflow>);
static_assert(
    are_known<op::atomic_load, op::atomic_store, op::atomic_exchange, op::atomic_compare_exchange,
              op::atomic_sub, op::atomic_and, op::atomic_or, op::atomic_xor, op::fence>);

struct outcome {
    ctisel::instruction_list<> selected;
    allocation_error error{};
    std::string text;
};

/// For a function of two words.
outcome compiled(const ctisel::dag<>& ir, bool keeps_frame_pointer = false) {
    outcome made;
    const ctisel::selection chosen = ctisel::select<chip>(ir, made.selected);
    expect(static_cast<bool>(chosen));
    constexpr std::uint8_t words[] = {ctisel::class_id_of<chip, R>, ctisel::class_id_of<chip, R>};
    std::vector<std::byte> memory(1 << 16);
    ctisel::instruction_list<> allocated;
    made.error = ctisel::allocate<chip>(made.selected,
                                        {.register_count = chosen.register_count,
                                         .parameters = words,
                                         .keeps_frame_pointer = keeps_frame_pointer,
                                         .results = std::span(words).first(1)},
                                        allocated, ctisel::arena(memory))
                     .error;
    made.text = ctisel::assembly_of<chip>(allocated).view();
    return made;
}

void pin_a_register() {
    constexpr ctisel::register_unit unit = ctisel::unit_of<chip, "vm">;
    for (const bool reads : {true, false}) {
        ctisel::dag<> ir;
        const auto named = ir.leaf(operation_id::machine_register, type_id::i32, unit);
        const auto old = reads ? ir.make<op::read_register>(named) : named;
        ir.make<op::write_register>(named, ir.argument<i32>(0));
        ir.make<op::ret>(old);
        const outcome made = compiled(ir);
        expect(made.error ==
               (reads ? allocation_error::none : allocation_error::overwritten_register));
        if (!reads) continue;
        expect(made.selected[0].operands[1].value == ctisel::current_contents);
        const ctisel::environment world{.arguments = {{type_id::i32, 7}},
                                        .result_types = {type_id::i32},
                                        .registers = {{unit, 5}}};
        for (const ctisel::run_result& run : {ctisel::interpret_ir<chip>(ir, world),
                                              ctisel::interpret_code<chip>(made.selected, world)})
            expect(run.returned.at(0) == 5 &&
                   static_cast<std::uint32_t>(run.registers.at(unit)) == 7);
    }
}

void make_calls() {
    ctisel::dag<> ir;
    const auto callee = ir.argument<i32>(0);
    const auto old = ir.make<op::atomic_add>(callee, ir.argument<i32>(1));
    ctisel::dag<> crowded = ir;
    crowded.make<op::tail_call>(callee, old, old, old);
    expect(compiled(crowded).error == allocation_error::impossible_tail_call);

    ir.make<op::variadic_call>(callee, ir.constant<i32>(1), old, old);
    ir.make<op::tail_call>(callee);
    const std::string text = compiled(ir, true).text;
    expect(text.find("mov fp, sp") < text.find("call") && text.find("lw fp") < text.find("tail"));
    expect(text.find("tail") != std::string::npos);
}

void jump_to_an_address() {
    ctisel::dag<> ir;
    const std::uint32_t block = ir.new_block();
    ir.make<op::indirect_jump>(ir.make<op::label_address, i32>(ir.label(block)), ir.label(block));
    ir.begin_block(block);
    ir.make<op::ret>();
    expect(compiled(ir).text.find("jr") != std::string::npos);
}

int main() {
    pin_a_register();
    make_calls();
    jump_to_an_address();
}
