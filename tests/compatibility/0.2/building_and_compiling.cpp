// The function builder, and `compile` in each of its forms.
#include <algorithm>
#include <ctisel/build_target.hpp>
#include <ctisel/sched.hpp>
#include <string>
#include <vector>

using namespace ctisel::dsl;
using ctisel::type_id;

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1", "r2", "sp">, reserved<"sp">> {};
using d = out<"d", GPR>;
using a = in<"a", GPR>;
using k = imm<"k", signed_bits<8>>;
using sp = reg<"sp">;
using here_on = slot<"s", i32>;

template <int Code, class Number>
using word = encoding<unit<16, field<15, 12, lit<Code>>, field<11, 10, d>, signed_field<7, 0, Number>, field<9, 8, lit<0>>>>;
struct ADDI : instruction<assembly<"addi $d, $a, $k">, pattern<set<d, op::add<a, k>>>,
    encoding<unit<16, field<15, 12, lit<1>>, field<11, 10, d>, field<9, 8, a>, signed_field<7, 0, k>>>> {};
struct LEA : instruction<assembly<"lea $d, $s">, pattern<set<d, here_on>>, word<3, here_on>> {};
struct RET : instruction<assembly<"ret">, operands<variable_operands>, pattern<op::ret<>>,
    encoding<unit<16, field<15, 0, lit<0x2000>>>>> {};
struct calls : convention<stack_pointer<"sp">, stack_alignment<4>, arguments_in<GPR, "r0">, results_in<GPR, "r0">,
    to_copy<GPR, emit<ADDI, arg<0>, arg<1>, lit<0>>>,
    to_grow_stack<emit<ADDI, sp, sp, op::neg<arg<0>>>>, to_shrink_stack<emit<ADDI, sp, sp, arg<0>>>> {};
struct core : sched::processor<> {};
struct chip : target<ADDI, LEA, RET, calls, core> {};
// clang-format on

constinit const ctisel::built_compiler<> built = ctisel::built_from<chip, ctisel::with_printer>;
constexpr ctisel::build_options narrow{.pointer = ctisel::pointer_type_of<chip>,
                                       .folds = true,
                                       .drops_dead_code = true,
                                       .uses_jump_tables = true,
                                       .most_phi_operands = 100};

constexpr bool builds_every_construct() {
    ctisel::basic_function<ctisel::heap_storage> f(ctisel::signature<results<i32, i1>(i32)>,
                                                   narrow);
    const ctisel::ir_value x = f.parameter(0);
    const ctisel::ir_variable v = f.variable(type_id::i32);
    const ctisel::ir_label labels[] = {f.new_label(), f.new_label(), f.new_label()};
    const ctisel::ir_label end = f.new_label();
    const ctisel::function_type unary = ctisel::signature<i32(i32)>;
    f.set(v, f.undefined(unary.results[0]));
    f.make<op::store>(f.slot(4, 4), f.machine_register(unary.parameters[0], 3));
    f.set_access(f.make(ctisel::operation_id::load, type_id::i32, x),
                 ctisel::access_mode::trapping);
    f.make_unchecked<op::store>(type_id::none, x,
                                f.make_unchecked(ctisel::operation_id::neg, type_id::i32, x));
    f.call<i32>(f.symbol(1), f.call(unary, x, {&x, 1}), f.variadic_call(unary, x, {&x, 1}));
    const ctisel::ir_value sum = f.make<op::sadd_overflow>(x, f.shared_constant(type_id::i32, 1));
    f.branch(f.result(sum, 1), end, ctisel::likelihood::unlikely);
    f.branch(f.make<op::eq>(x, sum), labels[1], ctisel::likelihood::likely);
    f.branch(f.make<op::ne>(x, sum), labels[2], ctisel::likelihood::unknown);
    f.switch_on(x, {ctisel::switch_case{.value = 4, .label = labels[0]}}, labels[1]);
    f.place(labels[0]);
    f.jump_table(x, labels);
    f.place(labels[1]);
    f.indirect_jump(f.label_address(labels[2]), labels);
    f.place(labels[2]);
    f.tail_call(x, f.get(v));
    f.jump(end);
    f.trap();
    f.place(end);
    f.mark(3);
    const ctisel::ir_value folded = f.make<op::neg>(f.constant<i32>(2));
    f.ret(folded, f.constant(type_id::i1, 1));

    const ctisel::basic_function_ir<ctisel::heap_storage>& ir = f.finish();
    return ir && f.is_constant(folded) && f.bits(folded) == -2 && f.type(x) == type_id::i32 &&
           f.options().folds && f.signature().results.size() == 2 && ir.slots().size() == 1 &&
           !ir.cold_blocks().empty() && ir.has_marks() && ir.mark(ir.node_at(0)) == 0 &&
           ctisel::dag<>(ir).size() == ir.size();
}
static_assert(builds_every_construct());
static_assert(ctisel::marked_ir<ctisel::function_ir> && ctisel::origin_sink<ctisel::arena_list>);
static_assert(ctisel::opposite_comparison(ctisel::operation_id::slt) == ctisel::operation_id::sge);

struct recorder final : ctisel::stage_observer {
    std::vector<ctisel::compile_stage> stages;

    void begin(ctisel::compile_stage stage) override { stages.push_back(stage); }
    void frame_changed(ctisel::frame_event /*event*/) {}
};
static_assert(ctisel::frame_sink<recorder>);

bool compiles() {
    ctisel::function f(ctisel::signature<i32(i32)>, narrow);
    f.mark(8);
    f.ret(f.make<op::add>(f.slot(8, 4), f.constant<i32>(5)));
    std::string text;
    ctisel::print_ir(f.finish(), [&](std::string_view piece) { text += piece; });

    recorder seen;
    std::byte place[16];
    const ctisel::tuning& processor = ctisel::tuning_for<chip, core>;
    ctisel::growing_arena memory;
    const ctisel::compiled made =
        compile(built, f, memory,
                ctisel::compile_options{
                    .goal = ctisel::objective::speed,
                    .features = {},
                    .effort = ctisel::allocation_effort::thorough,
                    .processor = &processor,
                    .reorders_loads = true,
                    .cache = nullptr,
                    .slots = {},
                    .reserved = {},
                    .callees = built.convention,
                    .keeps_frame_pointer = false,
                    .code = place,
                    .omits_assembly = false,
                    .names = ctisel::assembly_names{.label_prefix = ".L", .symbols = {}},
                    .observer = &seen});
    using enum ctisel::compile_stage;
    using enum ctisel::frame_change;
    const ctisel::frame_facts& frame = made.frame;
    const ctisel::frame_event grown = frame.events[0];
    return made && !text.empty() && made.code.size() == 10 && made.relocations.empty() &&
           seen.stages == std::vector{selection, scheduling, allocation, printing, none} &&
           made.marks[0] == ctisel::code_mark{.offset = 2, .number = 8} && made.mark_at(4) == 8 &&
           made.assembly.ends_with("ret\n") && made.instructions.size() == 5 &&
           made.selected_count == 3 && frame.bytes == 8 && frame.saved.empty() &&
           grown.change == stack_moved && grown.unit == ctisel::absent && grown.distance == 8 &&
           grown.offset == 2 && frame.events[1].change == epilogue_begins &&
           std::ranges::none_of(frame.events,
                                [](const ctisel::frame_event& each) {
                                    return each.change == saved || each.change == restored ||
                                           each.change == epilogue_ends;
                                }) &&
           !processor.rule_cycles.empty() && processor.model.name == "core" &&
           built.run != nullptr && built.format == nullptr &&
           built.tables == &ctisel::tables<chip> && built.pointer == type_id::i32;
}

bool reports_errors() {
    using enum ctisel::build_error;
    bool holds = true;
    for (const ctisel::build_error each :
         {wrong_type, wrong_operand_count, unsuitable_operation, unknown_handle, label_not_placed,
          label_placed_twice, variable_not_set, value_not_available, repeated_case, too_large})
        holds = holds && describe(each) != describe(none);

    ctisel::function f;
    f.reset(ctisel::signature<void()>);
    const ctisel::build_failure failure = f.finish().failure();
    const ctisel::owned_code made =
        compile(built, f, {.effort = ctisel::allocation_effort::by_objective});
    const ctisel::compile_error& error = made.error;
    const ctisel::compile_report report = describe(error);

    ctisel::dag<> ir;
    ir.make<op::ret>();
    ctisel::owned_code other =
        ctisel::compile<chip, ctisel::allocator::quick, ctisel::without_frame_events,
                        ctisel::without_legalizer, ctisel::without_peepholes>(
            ir, {}, {.effort = ctisel::allocation_effort::quick});
    const bool was_made = static_cast<bool>(other);
    other.memory = {};
    const ctisel::compile_error cramped =
        ctisel::compile<chip, ctisel::allocator::quick>(ir, {}, other.memory.with(8)).error;
    return holds && was_made && failure.cause == falls_off_the_end &&
           error.building == failure.cause && error.stage == ctisel::compile_stage::building &&
           error.node == failure.node && error.operation == failure.operation &&
           error.mark == failure.mark && error.type == type_id::none &&
           report.view().ends_with(describe_cause(error)) &&
           error.selection == ctisel::select_error::none &&
           error.scheduling == ctisel::schedule_error::none &&
           error.allocation == ctisel::allocation_error::none && error.missing.amount == 0 &&
           error.encoding == ctisel::encode_error::none && cramped.needs_memory &&
           cramped.node == ctisel::no_node && cramped.stage != ctisel::compile_stage::encoding;
}

bool traces_origins() {
    ctisel::dag<> ir;
    ir.make<op::ret>(ir.make<op::add>(ir.argument<i32>(0), ir.constant<i32>(5)));
    std::vector<std::byte> bytes(8192);
    ctisel::arena memory(bytes);
    ctisel::arena_list selected(memory, true);
    const ctisel::selection chosen = ctisel::select<chip>(ir, selected);
    selected.settle(memory);

    ctisel::arena_list copy;
    copy.open(ctisel::arena(memory.take<std::byte>(256)), false);
    copy.comes_from(1);
    copy.emit(selected[1].code, selected[1].operands);
    copy.trace_through(selected);

    std::byte code[8];
    const std::uint8_t parameters[] = {ctisel::class_id_of<chip, GPR>};
    ctisel::encoding_sink<chip> out(code, {}, ctisel::arena(memory.take<std::byte>(1024)));
    ctisel::allocate<chip, ctisel::allocator::leaf>(
        selected,
        {.register_count = chosen.register_count, .parameters = parameters, .cold_blocks = {}}, out,
        memory);
    const std::uint32_t end = out.first_offset();
    return copy.origin(0) == 2 && out.is_sound() && out.finish() && out.final_offset(end) == 4 &&
           out.instruction_count() == 2;
}

int main() { return compiles() && reports_errors() && traces_origins() ? 0 : 1; }
