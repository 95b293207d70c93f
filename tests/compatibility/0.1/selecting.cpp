// Selection, the ready-made containers, a target's tables, meanings and inspection.
#include "expect.hpp"

#include <boost/hana/equal.hpp>
#include <ctisel/ctisel.hpp>
#include <ctisel/inspect.hpp>
#include <ctisel/semantics.hpp>
#include <sstream>
#include <vector>

using namespace ctisel::dsl;
using ctisel::type_id;

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1", "sp">, reserved<"sp">> {};
struct PAIR : register_class<holds<i64>, pairs_of<GPR>> {};
struct address : nonterminal<holds<i32>> {};
struct CARRY : flag<> {};
struct has_mul : feature<> {};
using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;
struct at_base : form<address, pattern<a>> {};
struct LI   : instruction<pattern<set<d, imm<"k">>>, bytes<6>> {};
struct ADD  : instruction<pattern<set<out<"d", GPR, tied_to<"a">>, op::add<a, b>>>, clobbers<CARRY>> {};
struct MUL  : instruction<pattern<set<d, op::mul<a, b>>>, needs<has_mul>, cycles<3>> {};
struct LOAD : instruction<pattern<set<d, op::load<in<"p", address>>>>> {};
struct RET  : instruction<operands<variable_operands>, pattern<op::ret<>>> {};
struct doubling : rule<op::mul<a, lit<2>>, emit<ADD, a, a>> {};
struct tripling : rule<op::mul<a, lit<3>>, emit<ADD, a, a>> {};
struct chip  : target<PAIR, at_base, LI, ADD, MUL, LOAD, RET, doubling> {};
struct wrong : target<ADD, tripling> {};

static_assert(all_differ({type_id::none, type_id::label, type_id::i1, type_id::i8, type_id::i16, type_id::i32, type_id::i64,
                          type_id::f32, type_id::f64, type_id::unknown}));
static_assert([] { using enum ctisel::select_error;
    return all_differ({none, cannot_select, unknown_operation, malformed_ir, scratch_too_small, invalid_features, invalid_cycles,
                       ir_overflowed, sink_cannot_extend, sink_overflowed, too_many_operands}); }());
static_assert([] { using enum ctisel::opcode; return all_differ({phi, copy, implicit_def, argument}); }());
static_assert([] { using kind = ctisel::operand_kind;
    return all_differ({kind::virtual_register, kind::physical_register, kind::immediate, kind::symbol, kind::frame_slot, kind::label, kind::form}); }());
static_assert([] { using from = ctisel::flag_origin; return all_differ({from::declared, from::pattern, from::meaning, from::rule, from::guessed}); }());
static_assert([] { using enum ctisel::access_mode; return all_differ({plain, trapping, is_volatile}); }());
static_assert([] { using enum ctisel::obstacle;
    return all_differ({none, hook, no_meaning, unsupported_type, too_large, joined_register, effect_after_branch, ill_typed, no_input, waived}); }());
static_assert([] { using enum ctisel::proof_status; return all_differ({proved, refuted, timed_out, unchecked, solver_failed}); }());
static_assert([] { using enum ctisel::run_end; return all_differ({finished, trapped, out_of_domain, step_limit, malformed, unsupported}); }());
static_assert([] { using enum ctisel::rule_outcome; return all_differ({used, unused, lost, failed}); }());
// clang-format on

using graph = ctisel::basic_dag<ctisel::growing_storage<std::vector>>;
using listing = ctisel::basic_instruction_list<ctisel::fixed_storage<16>>;

struct own_sink : listing {
    std::vector<ctisel::applied_rule> cover;
    ctisel::operand holder;

    void root_value(graph::node /*root*/, ctisel::operand where) { holder = where; }
    void rule_applied(ctisel::applied_rule applied) { cover.push_back(applied); }
};

static_assert(ctisel::ir_adaptor<graph> && ctisel::ordered_ir<graph> &&
              ctisel::control_flow_ir<graph>);
static_assert(ctisel::multi_result_ir<graph> && ctisel::access_mode_ir<graph>);
static_assert(ctisel::sink<listing> && ctisel::variadic_sink<listing> &&
              ctisel::block_sink<listing>);
static_assert(ctisel::root_sink<own_sink, graph::node> && ctisel::rule_sink<own_sink>);
static_assert(ctisel::v1::verify_semantics<chip>());
static_assert(ctisel::instruction_types<wrong> == boost::hana::tuple_t<ADD>);
static_assert(ctisel::rule_types<wrong> == boost::hana::tuple_t<tripling>);
static_assert(ctisel::form_types<chip> == boost::hana::tuple_t<at_base>);
static_assert(ctisel::processor_types<chip> == boost::hana::tuple_t<>);

namespace {

constexpr ctisel::dag_value product{3};

/// Returns twice the word at its argument.
graph twice_a_word() {
    graph ir;
    const auto word = ir.make<op::load, i32>(ir.argument<i32>(0));
    ir.make<op::ret>(ir.keep(ir.make<op::mul>(word, ir.constant<i32>(2))));
    return ir;
}

void build_and_read() {
    graph ir;
    const std::uint32_t second = ir.new_block();
    const graph::value leaves[] = {ir.label(second), ir.symbol<i32>(7), ir.frame_slot<i32>(0),
                                   ir.leaf(ctisel::operation_id::constant, type_id::i32, 5)};
    ir.begin_block(second);
    const graph::node call = ir.add(ctisel::operation_id::call, type_id::i32, leaves);
    const graph::value more = ir.add_result(type_id::f32);
    ir.set_operands(call, std::span(leaves).subspan(1));
    ir.set_operand(call, 1, leaves[3]);
    ir.set_access(call, ctisel::access_mode::trapping);
    expect(ir.size() == 6 && ir.block_count() == 2 && ir.roots().empty() && !ir.overflowed());
    expect(ir.operation(call) == ctisel::operation_id::call && ir.type(call) == type_id::i32);
    expect(ir.operand_count(call) == 3 && ir.constant(ir.operand(call, 1)) == 5);
    expect(ir.result_count(call) == 2 && ir.result_type(call, 1) == type_id::f32);
    expect(ir.result(call, 1) == more && ir.definition(more) == call &&
           ir.result_number(more) == 1);
    expect(ir.value_index(more) == ir.index(call) + 1 && ir.node_at(ir.node_count() - 1) == call);
    expect(ir.block(call) == second && ir.access(call) == ctisel::access_mode::trapping);
    ir.clear();
    expect(ir.size() == 0);
}

void select_both_ways() {
    const graph ir = twice_a_word();
    std::vector<ctisel::scratch_cell<chip, graph>> scratch(ir.size());
    const ctisel::feature_set features = ctisel::features_of<chip, has_mul>;
    const ctisel::select_options options{
        .goal = ctisel::objective::size, .features = features, .first_register = 10, .cycles = {}};
    own_sink code;
    const ctisel::selection chosen =
        ctisel::select<chip, ctisel::matcher::fast, ctisel::verified_elsewhere>(ir, code, scratch,
                                                                                options);
    expect(chosen && chosen.cost == 12 && chosen.instruction_count == 4 && features.bits != 0);
    expect(chosen.register_count == 13 && code.holder.id == 12 && !code.overflowed());

    const ctisel::instruction_view load = code[1];
    const ctisel::operand result = load.operands[0];
    const ctisel::block_start entry = code.blocks()[0];
    expect(load.code == ctisel::opcode_of<chip, LOAD> && entry.label == 0 && entry.first == 0);
    expect(result.is_register() && result.is_output &&
           result.kind == ctisel::operand_kind::virtual_register);
    expect(result.register_class == ctisel::class_id_of<chip, GPR>);
    expect(load.operands[1].id == ctisel::form_id_of<chip, at_base> && load.operands[1].value == 2);

    const ctisel::applied_rule applied = code.cover.at(2);
    const ctisel::rule_info used = ctisel::rule_infos<chip>[applied.rule];
    expect(applied.node == ir.index(product) && applied.cost == 4 && used.name == "doubling");
    expect(used.goal == "GPR" && used.alternative == 0 && !used.is_copy && used.where.line != 0);

    graph other;
    other.make<op::ret>(other.argument<i64>(0));
    code.clear();
    expect(bool(
        ctisel::select<chip, ctisel::matcher::compact>(other, code, {ctisel::objective::speed})));
    expect(code[2].operands[0].value == ctisel::low_half_of_pair);
    other.make<op::trap>();
    const ctisel::selection refused = ctisel::select<chip>(other, code);
    expect(refused.error == ctisel::select_error::unknown_operation && refused.node == 2);
    expect(!describe(refused.error).empty());
    code.emit(ctisel::opcode_of<chip, RET>, {});
    code.extend(result);
    expect(code[code.size() - 1].operands[0] == result);
}

void read_tables() {
    constexpr ctisel::machine_tables machine = ctisel::tables<chip>;
    constexpr ctisel::instruction_info load = ctisel::info<chip, LOAD>;
    expect(load.name == "LOAD" && load.may_load && !load.may_store && !load.has_side_effects);
    expect(load.flags_from == ctisel::flag_origin::pattern && load.flags_source == "LOAD");
    expect(load.bytes == 4 && load.cycles == 1 && load.where.line != 0 &&
           load.operands.size() == 2);
    expect(ctisel::info_of<chip>(load.opcode).name == "LOAD" && load.implicit.defs.empty());
    expect(machine.instructions.size() == ctisel::generic_opcode_count + 5 &&
           machine.forms.size() == 1);

    const ctisel::instruction_traits add = machine[ctisel::opcode_of<chip, ADD>];
    const ctisel::instruction_traits ret = machine[ctisel::opcode_of<chip, RET>];
    expect(add.is_commutable && add.has_constraints && add.output_count == 1 &&
           add.operand_count == 3);
    expect(!add.may_trap && !add.is_bitcast && !add.is_pseudo && !add.is_call);
    expect(ret.is_return && ret.is_terminator && !ret.falls_through && ret.is_variadic);
    const ctisel::operand_constraint sum = machine.operands(add)[0];
    expect(sum.is_output && sum.tied_to == 1 && sum.fixed == ctisel::absent && !sum.early_clobber);
    const ctisel::implicit_operands hidden = machine.implicit_of(add);
    expect(hidden.flags_written != 0 && hidden.flags_read == 0 && hidden.uses.empty());

    const ctisel::register_class_traits general = machine.classes[sum.register_class];
    const ctisel::register_unit stack = ctisel::unit_of<chip, "sp">;
    expect(general.bits == 32 && general.span == 1 && general.units.size() == 3);
    expect(machine.reserved == ctisel::register_set::of(stack) &&
           machine.reserved.first() == stack);
    expect(general.units.includes(machine.reserved) && stack < ctisel::max_register_units);
    expect(!(general.units - machine.reserved).contains(stack));
    expect(((general.units & machine.reserved) | machine.reserved) == machine.reserved);
}

void check_meanings() {
    std::vector<ctisel::rule_test> tests;
    const ctisel::test_options options{.inputs = 50, .seed = 1};
    expect(ctisel::test_rules<wrong>(options, [&](const auto& test) { tests.push_back(test); }) ==
           1);
    const ctisel::rule_test& test = tests.at(1);
    expect(test.failed() && test.rule == "tripling" && test.where.line != 0 &&
           test.alternative == 0);
    expect(test.obstacle == ctisel::obstacle::none && test.culprit.empty() && !test.is_identity);
    const ctisel::counterexample& found = test.difference;
    const ctisel::test_input input = found.inputs[0];
    expect(test.inputs_tried != 0 && input.name == "a" && !input.is_upper_part &&
           found.has_expected);
    expect(found.expected == 3 * input.value % (1ULL << 32U) && found.actual != found.expected);
    const ctisel::test_report words = describe(found);
    expect(words.view().find(found.what.view()) != std::string_view::npos);
    expect(words.view().find(found.about.view()) != std::string_view::npos);

    std::ostringstream out;
    ctisel::write_smt_lib<wrong>(out, "tripling");
    expect(out.str().find("(check-sat)") != std::string::npos);
    const char* const arguments[] = {"prove", "--test", "50"};
    expect(ctisel::prove_command<wrong>(3, arguments, out) == 1);
    const ctisel::solver z3("z3", 20);
    const auto status =
        z3.works() ? ctisel::proof_status::refuted : ctisel::proof_status::solver_failed;
    const auto judge = [&](const ctisel::rule_proof& proof) {
        expect(proof.status == status && !proof.reason.empty() && proof.rule == "tripling");
        expect(!proof.is_identity && proof.alternative == 0 && proof.where.line != 0);
    };
    ctisel::prove_rules<wrong>(z3, judge, "tripling");
}

void interpret() {
    const graph ir = twice_a_word();
    listing code;
    expect(bool(ctisel::select<chip>(ir, code)));
    ctisel::reference_memory memory;
    memory.store(64, 4, 21);
    const ctisel::environment world{
        .arguments = {ctisel::typed_value{.type = type_id::i32, .bits = 64}},
        .result_types = {type_id::i32},
        .memory = memory,
        .registers = {},
        .first_symbol = 4096,
        .first_slot = 8192,
        .spacing = 16,
        .junk = 1,
        .step_limit = 100};
    const ctisel::run_result run = ctisel::interpret_code<chip>(code, world);
    expect(run.end == ctisel::run_end::finished && run.returned.at(0) == 42 && run.position == 3);
    expect(run.memory.load(64, 4) == 21 && run.memory.written.size() == 4);
    expect(ctisel::interpret_ir<chip>(ir, world).is_matched_by(run));
}

void inspect() {
    const ctisel::node_explanation explained = ctisel::explain_node<chip>(twice_a_word(), product);
    const ctisel::rule_verdict best = explained.rules.at(0);
    expect(explained.result && !explained.node.empty() && best.rule.name == "doubling");
    expect(best.outcome == ctisel::rule_outcome::used && best.cost == 1 && best.net_cost == 0);
    expect(!best.pattern.empty() && best.reason.empty());

    std::ostringstream outs[5];
    outs[0] << explained;
    ctisel::write_cover_graph<chip>(outs[1], twice_a_word());
    ctisel::write_tree_graph<chip>(outs[2], ctisel::operation_id::mul);
    ctisel::write_text<chip>(outs[3]);
    ctisel::write_json<chip>(outs[4]);
    for (const std::ostringstream& out : outs)
        expect(out.str().find("doubling") != std::string::npos);
}

} // namespace

int main() {
    build_and_read();
    select_both_ways();
    read_tables();
    check_meanings();
    interpret();
    inspect();
}
