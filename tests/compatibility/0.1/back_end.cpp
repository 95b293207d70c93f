// Processor models, the scheduler, the allocator, the printer and the encoder.
#include "expect.hpp"

#include <ctisel/backend.hpp>
#include <ctisel/sched.hpp>
#include <string>

using namespace ctisel::dsl;

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3", "lr", "sp">, reserved<"sp">> {};
struct FPR : register_class<holds<f32>, registers<"f0">> {};
struct PAIR : register_class<holds<i64>, pairs_of<GPR>> {};
struct address : nonterminal<holds<i32>> {};
struct rare : feature<> {};
using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;
using k = imm<"k", signed_bits<8>>;
using p = in<"p", address>;
using to = label<"to">;
using sp = reg<"sp">;

struct WAlu : sched::write<> {};
struct WLoad : sched::write<> {};
struct WOld : sched::write<> {};
struct WNever : sched::write<> {};
struct WTwice : sched::sequence<WAlu, sched::repeat<2>> {};
struct RLate : sched::read<> {};
struct never { constexpr bool operator()(ctisel::opcode, std::span<const ctisel::operand>) const { return false; } };
struct is_doubling : sched::predicate<sched::same_register<"a", "b">> {};
struct is_zero : sched::predicate<sched::immediate_in<"k", 0>> {};
struct is_odd_case : sched::predicate<sched::test<never>> {};
struct WAdd : sched::write_variant<sched::when<is_doubling, WTwice>, sched::when<is_odd_case, WLoad>, sched::otherwise<WAlu>> {};
struct WAddi : sched::write_variant<sched::variadic, sched::when<is_zero, WOld>, sched::otherwise<WAlu>> {};
struct RAdd : sched::read_variant<sched::when<is_doubling, sched::read_default>, sched::otherwise<RLate>> {};
struct branches : sched::itinerary<> {};

template <int Code, class X = lit<0>, class Y = lit<0>, class Z = lit<0>>
using word = unit<32, field<7, 0, lit<Code>>, field<15, 8, X>, field<23, 16, Y>, signed_field<31, 24, Z>>;
template <int Code>
using branch_word = relaxed<word<Code, a, b, op::sub<to, next_instruction>>,
                            group<word<Code + 1, a, b>, unit<32, signed_field<31, 0, checked<op::sub<to, here>, multiple_of<4>>>>>>;

struct offset : form<address, assembly<"$k($b)">, pattern<op::add<b, k>>, encoding<piece<"base", b>, piece<"offset", k>>> {};
struct is_offset : sched::predicate<sched::has_form<"p", offset>> {};
struct WMemory : sched::write_variant<sched::when<is_offset, WLoad>, sched::otherwise<WLoad>> {};

struct ADD  : instruction<assembly<"add $d, $a, $b">, pattern<set<d, op::add<a, b>>>, encoding<word<1, d, a, b>>,
                          sched::timing<WAdd, sched::on<"b", RAdd>>> {};
struct ADDI : instruction<pattern<set<d, op::add<a, k>>>, encoding<word<2, d, a, k>>, sched::timing<WAddi>> {};
struct MOV  : instruction<operands<d, a>, no_effects, alias_of<ADDI>, encoding<word<2, d, a>>, sched::no_timing> {};
struct LOAD : instruction<pattern<set<d, op::load<p>>>, sched::timing<WMemory>,
                          encoding<word<3, d, piece_of<p, "base">, piece_of<p, "offset">>>> {};
struct SAVE : instruction<pattern<op::store<p, a>>, encoding<word<4, a, piece_of<p, "base">, piece_of<p, "offset">>>> {};
struct LI   : instruction<pattern<set<d, imm<"k", unsigned_bits<16>>>>,
                          encoding<word<5, d, slice<imm<"k", unsigned_bits<16>>, 7, 0>>,
                                   only_if<slice<imm<"k", unsigned_bits<16>>, 15, 8>, word<6, d, slice<imm<"k", unsigned_bits<16>>, 15, 8>>>>> {};
struct SLOT : instruction<pattern<set<d, slot<"f">>>, encoding<first_fit<word<7, d, slot<"f">>, unit<32, field<7, 0, lit<8>>, field<11, 8, d>, field<31, 12, slot<"f">>>>>> {};
struct LA   : instruction<pattern<set<d, symbol<"s">>>, encoding<word<9, d>, unit<32, field<31, 0, symbol<"s">>>>> {};
struct PUSH : instruction<operands<a>, no_effects, encoding<word<10, a>>> {};
struct POP  : instruction<operands<d>, no_effects, encoding<word<11, d>>> {};
struct RET  : instruction<operands<variable_operands>, assembly<"ret">, pattern<op::ret<>>, encoding<word<12>>, branches, sched::no_timing> {};
struct JUMP : instruction<pattern<op::jump<to>>, encoding<word<13, lit<0>, lit<0>, op::sub<to, here>>>, branches, sched::no_timing> {};
struct BEQ  : instruction<pattern<op::branch<op::eq<a, b>, to>>, encoding<branch_word<14>>, branches, sched::no_timing> {};
struct BNE  : instruction<pattern<op::branch<op::ne<a, b>, to>>, encoding<branch_word<16>>, branches, sched::no_timing> {};
struct TABLE : instruction<operands<a, variable_operands>, pattern<op::jump_table<a>>, needs<rare>,
                           encoding<word<18, a>, label_table<unit<32, signed_field<31, 0, op::sub<each_label, each_entry>>>>>> {};
struct NOP  : instruction<no_effects, encoding<word<19>>, sched::timing<WNever>> {};

struct Port : sched::resource<sched::units<2>, sched::buffer<8>> {};
struct Adder : sched::resource<sched::super<Port>> {};
struct MemoryKind : sched::resource_kind<> {};
struct Memory : sched::resource<sched::of_kind<MemoryKind>> {};
struct Any : sched::resource_group<Adder, Memory> {};
struct pipeline : sched::model<
    sched::issue_width<2>, sched::complete, sched::unsupported_features<rare>, Memory, Any,
    sched::write_res<WAlu, sched::uses<Adder>>,
    sched::write_res<WLoad, sched::uses<MemoryKind>, sched::acquire_at<0>, sched::release_at<2>, sched::latency<4>,
                     sched::micro_ops<1>, sched::retires_in_order>,
    sched::write_res<WNever, sched::unsupported>, sched::alias<WOld, WAlu>,
    sched::read_advance<RLate, sched::advance<1>, sched::valid_writes<WLoad>>,
    sched::instruction_timing<sched::timing<WAlu>, SAVE, sched::copy, sched::matching<"L[IA]", "P", "SLOT">>,
    sched::itinerary_timing<sched::timing<WAlu>, branches>> {};
struct core : sched::processor<pipeline> {};

struct calls : convention<
    stack_pointer<"sp">, stack_alignment<4>, stack_word<4>, pair_alignment<4>, return_address_bytes<0>, stack_guard_bytes<64>,
    link_register<GPR, "lr">, arguments_in<GPR, "r0", "r1", "r2">, overflows_into<FPR, GPR>, results_in<GPR, "r0">,
    callee_saved<GPR, "r3">, prefers<GPR, "r0", "r1">, prefers_in_place, opposites<BEQ, BNE>,
    to_copy<GPR, emit<MOV, arg<0>, arg<1>>>, to_push<GPR, emit<PUSH, arg<0>>>, to_pop<GPR, emit<POP, arg<0>>>,
    to_spill<GPR, emit<SAVE, emit<offset, sp, arg<1>>, arg<0>>>, to_reload<GPR, emit<LOAD, arg<0>, emit<offset, sp, arg<1>>>>,
    to_jump<emit<JUMP, arg<0>>>, to_probe_stack<emit<SAVE, emit<offset, sp, lit<0>>, reg<"r0">>>,
    to_grow_stack<emit<ADDI, sp, sp, op::neg<arg<0>>>>, to_shrink_stack<emit<ADDI, sp, sp, arg<0>>>,
    to_reach_slot<SLOT, range<4096, 65535>, emit<LI, arg<0>, arg<1>>, emit<ADD, arg<0>, arg<0>, sp>>> {};

struct chip : target<FPR, PAIR, offset, ADD, ADDI, MOV, LOAD, SAVE, LI, SLOT, LA, PUSH, POP, RET, JUMP, BEQ, BNE, TABLE, NOP, core, calls> {};

static_assert([] { using enum ctisel::timing_status; return all_differ({undescribed, unresolved, described}); }());
static_assert([] { using enum ctisel::schedule_error;
    return all_differ({none, out_of_memory, malformed_instruction, not_ssa, foreign_processor, sink_overflow}); }());
static_assert([] { using enum ctisel::allocation_error;
    return all_differ({none, out_of_memory, malformed_instruction, malformed_control_flow, not_ssa, impossible_constraints,
                       missing_recipe, unsupported_frame, sink_overflow, unsupported_code}); }());
static_assert([] { using enum ctisel::encode_error;
    return all_differ({none, buffer_too_small, too_many_relocations, out_of_memory, no_encoding, malformed_operands, out_of_range,
                       unknown_label, repeated_label, code_too_large}); }());
// clang-format on

static_assert(ctisel::verify<chip>());
static_assert(ctisel::latency_between<chip, core, LOAD, "d", ADD, "b"> == 3);

namespace {

using listing = ctisel::instruction_list<32>;
constexpr const ctisel::processor_model& cpu = ctisel::processor_of<chip, core>;
std::byte memory[1 << 17];

void ask_the_model() {
    expect(cpu.name == "core" && cpu.model_name == "pipeline" &&
           ctisel::processors<chip>.size() == 1);
    expect(cpu.issue_width == 2 && cpu.buffer == 0 && cpu.is_complete && cpu.reads[0] == "RLate");
    expect(cpu.writes[0] == "WAlu" && cpu.writers[0] == "WLoad" && cpu.predicates.size() == 4);

    const ctisel::processor_resource adder = cpu.resources[cpu.find_resource("Adder")];
    expect(adder.name == "Adder" && adder.units == 1 && adder.buffer == -1 &&
           adder.members.empty());
    expect(adder.super == cpu.find_resource("Port") &&
           cpu.find_resource("") == ctisel::no_resource);

    const ctisel::instruction_timing load = ctisel::timing_of<chip, core, LOAD>;
    const ctisel::write_timing loaded = load.write(0);
    expect(load.status == ctisel::timing_status::described && load.micro_ops == 1 &&
           load.latency() == 4);
    expect(load.writes.size() == 1 && loaded.latency == 4 && loaded.retires_in_order);
    const ctisel::resource_use held = load.resources[0];
    expect(held.acquire == 0 && held.release == 2 &&
           load.cycles_on(held.resource) == held.cycles());
    const ctisel::ratio rate = cpu.reciprocal_throughput(load);
    expect(rate.numerator == 2 * rate.denominator);

    const ctisel::opcode code = ctisel::opcode_of<chip, ADD>;
    const ctisel::instruction_timing add = cpu.timing(code);
    const ctisel::operand_advance late = add.advances[0];
    expect(late.use == 1 && late.cycles == 1 && late.writer == loaded.writer);
    expect(add.write(0).writer == ctisel::any_writer && add.advance(1, loaded) == 1);
    expect(ctisel::operand_latency(loaded, add, 1) == 3 && cpu.class_of(code) < cpu.class_count());
    expect(cpu.timing_of_class(cpu.class_of(code)).latency() == 1);
    expect(cpu.timing_if(code, [](std::size_t) { return true; }).latency() == 2);
}

/// The word after a symbol, plus the word after a slot.
ctisel::selection select_into(listing& code) {
    ctisel::dag<> ir;
    const auto after = [&](ctisel::dag_value base) {
        return ir.make<op::load, i32>(ir.make<op::add>(base, ir.constant<i32>(4)));
    };
    const auto first = after(ir.symbol<i32>(7));
    ir.make<op::ret>(ir.make<op::add>(first, after(ir.frame_slot<i32>(0))));
    return ctisel::select<chip>(ir, code, {.cycles = ctisel::rule_cycles<chip, core>});
}

void reorder(const listing& code, std::uint32_t registers, listing& ordered) {
    const ctisel::schedule_options options{
        .register_count = registers, .reserved = {}, .reorders_loads = true};
    const ctisel::scheduled done =
        ctisel::schedule(ctisel::tables<chip>, cpu, code, options, ordered, ctisel::arena(memory));
    expect(done && done.error == ctisel::schedule_error::none && done.instruction == 0);
    expect(done.moved <= code.size() && ordered.size() == code.size());

    ctisel::instruction_cycles trace[8];
    const ctisel::estimate_options span{
        .first = 0, .end = code.size(), .iterations = 1, .trace = trace};
    const ctisel::cycle_estimate estimate =
        ctisel::estimate_cycles(ctisel::tables<chip>, cpu, code, span, ctisel::arena(memory));
    expect(estimate && !describe(estimate.error).empty() && estimate.instruction == 0);
    expect(estimate.cycles >= 6 && estimate.micro_ops == 6 && estimate.undescribed == 0);
    expect(trace[1].instruction == 1 && trace[1].dispatched <= trace[1].started);
    expect(trace[1].finished == trace[1].started + 4);
    std::string timeline;
    ctisel::print_timeline(
        estimate.trace, [&](std::string_view part) { timeline += part; },
        [](std::uint32_t) { return "name"; });
    expect(timeline.find("name") != std::string::npos);
}

void place(const listing& code, std::uint32_t registers, listing& allocated) {
    const std::uint8_t parameters[] = {ctisel::as_pair | ctisel::class_id_of<chip, GPR>};
    const ctisel::frame_slot_shape slots[] = {{.size = 8, .alignment = 4}};
    const ctisel::convention_tables& standard = ctisel::convention_of<chip, calls>;
    const ctisel::function_info function{.register_count = registers,
                                         .parameters = parameters,
                                         .slots = slots,
                                         .reserved = {},
                                         .callees = &standard};
    const ctisel::allocation placed =
        ctisel::allocate<chip>(code, function, allocated, ctisel::arena(memory));
    expect(placed && placed.frame_bytes >= 8 && placed.frame_bytes < ctisel::max_frame_bytes);
    expect(placed.label_count >= 1 && placed.saved.size() <= 2 && placed.instruction == 0);

    ctisel::convention_tables changed = standard;
    const ctisel::register_sequence integers = changed.arguments[0];
    expect(integers.register_class == ctisel::class_id_of<chip, GPR> && integers.units.size() == 3);
    changed.results = changed.arguments;
    changed.saved = {};

    listing unused;
    const ctisel::allocation starved =
        ctisel::allocate(ctisel::tables<chip>, changed, code, function, unused, ctisel::arena({}));
    listing quickly;
    expect(bool(ctisel::allocate<chip, ctisel::allocator::quick>(code, function, quickly,
                                                                 ctisel::arena(memory))));
    expect(!ctisel::allocate<chip, ctisel::allocator::thorough>(code, function, unused,
                                                                ctisel::arena({})));
    expect(starved.error == ctisel::allocation_error::out_of_memory &&
           !describe(starved.error).empty());
}

void print_and_encode(const listing& code) {
    std::string printed;
    expect(ctisel::print<chip>(
        code, [&](std::string_view part) { printed += part; }, ctisel::numbered_names{}));
    const ctisel::assembly_text<1024> same = ctisel::assembly_of<chip>(code);
    expect(same == printed && same.view().ends_with("ret\n") && !same.overflowed());

    std::byte machine_code[64];
    ctisel::relocation references[1];
    std::uint32_t block_offsets[1];
    const ctisel::encoded out =
        ctisel::encode<chip>(code, machine_code, references, ctisel::arena(memory), block_offsets);
    expect(ctisel::encode<chip, ctisel::encoder::fast>(code, machine_code, references,
                                                       ctisel::arena(memory))
               .size == ctisel::encode<chip, ctisel::encoder::compact>(
                            code, machine_code, references, ctisel::arena(memory))
                            .size);
    expect(out && out.instruction == 0 && !describe(out.error).empty() &&
           out.relocation_count == 1);
    expect(out.size == 4 * code.size() + 4 && out.size < ctisel::max_code_bytes);
    const ctisel::relocation& to_symbol = references[0];
    expect(to_symbol.symbol == 7 && to_symbol.addend == 0 && to_symbol.size == 4);
    expect(to_symbol.offset == to_symbol.instruction_start + 4 &&
           to_symbol.instruction_end == to_symbol.offset + 4);
    expect(ctisel::apply_relocation(to_symbol, machine_code, 0, 0x55));
    expect(machine_code[to_symbol.offset] == std::byte{0x55});
}

void carve() {
    ctisel::arena room(std::span<std::byte>(memory, 8));
    expect(room.take<char>(2)[1] == 0 && room.take_uninitialised<char>(2).size() == 2);
    expect(room.rest<char>().size() == 4 && room.bytes_left() == 4 && !room.exhausted());
}

} // namespace

int main() {
    ask_the_model();
    listing selected;
    listing ordered;
    listing allocated;
    const ctisel::selection chosen = select_into(selected);
    expect(bool(chosen));
    reorder(selected, chosen.register_count, ordered);
    place(ordered, chosen.register_count, allocated);
    print_and_encode(allocated);
    carve();
}
