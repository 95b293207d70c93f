// The words that declare a target, and the checks of one.
#include "expect.hpp"

#include <ctisel/ctisel.hpp>
#include <sstream>

using namespace ctisel::dsl;

// clang-format off
struct vector : value_type<128, type_kind::opaque> {};
struct lane   : type_among<i32, f32> {};
struct number : type_variable<type_kind::integer, type_kind::floating> {};
template <class...> struct splat  : operation<results<vector>, takes<lane>> {};
template <class...> struct blend  : operation<results<any_type>, takes<i1, any_type, any_type>, chooses_operand> {};
template <class...> struct larger : operation<results<number>, takes<number, number>, commutative> {};
template <class...> struct grow   : operation<results<any_integer>, takes<other_integer>, widens> {};
template <class...> struct shrink : operation<results<any_bits>, takes<any_integer>, narrows> {};
template <class...> struct pun    : operation<results<any_number>, takes<other_number>, keeps_width> {};
template <class...> struct peek   : operation<results<any_float>, takes<any_pointer>, may_load<>, memory_width<16>, may_trap> {};
template <class...> struct invoke : operation<takes<i32>, variadic, variadic_results, is_call, may_store<>, has_side_effects<>> {};
template <class...> struct leave  : operation<is_return> {};
template <class...> struct stop   : operation<terminator> {};
template <class...> struct perhaps : operation<takes<label_type>, conditional_terminator> {};
template <class...> struct touch  : intrinsic<memory_level::reads, takes<i32>> {};
template <class...> struct twice  : fragment<op::add<arg<0>, arg<0>>, op::shl<arg<0>, lit<1>>> {};

struct GPR   : register_class<holds<i32>, registers<"r0", "r1", "r2", "zero">, numbered<4, 5, 6, 0>, reserved<"zero">, default_class, call_class> {};
struct SMALL : register_class<holds<zero_extended<i8>, sign_extended<i16>>, registers<"b0", "b1">, parts_of<GPR>> {};
struct JOINED : register_class<holds<f64>, registers<"d0">, joins<GPR>> {};
struct PAIR  : register_class<holds<i64>, pairs_of<GPR>> {};
struct VEC   : register_class<holds<vector>, registers<"v0">> {};
struct address : nonterminal<holds<i32>> {};
struct CARRY : flag<> {};
struct slow  : feature<> {};
struct basic : feature<> {};
struct quick : feature<implies<basic>, excludes<slow>> {};

using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;
using p = in<"p", address>;
using x = in<"x", PAIR>;

struct at_base   : form<address, pattern<a>> {};
struct at_offset : form<address, pattern<op::add<a, imm<"k", unsigned_bits<6>, multiple_of<4>>>>> {};
struct at_slot   : form<address, pattern<slot<"f">>> {};

template <class Type>
struct LOAD : instruction<name<"LOAD", decimal<32>>, pattern<set<d, op::load<Type, p>>>, bytes<2>, cycles<3>> {};
struct LI    : instruction<pattern<set<d, imm<"k">>>, assembly<joined<"li ", "$d, $k">>> {};
struct LA    : instruction<pattern<set<d, symbol<"s">>>> {};
struct ADD   : instruction<pattern<set<out<"d", GPR, tied_to<"a">>, op::add<a, b>>>, clobbers<CARRY>> {};
struct DBL   : instruction<pattern<set<d, twice<a>>>, priority<1>> {};
struct SHL   : instruction<pattern<set<d, either<op::shl<a, in<"n", GPR, fixed<"r2">>>, op::masked_shl<a, in<"n", GPR, fixed<"r2">>>>>>> {};
struct MUL   : instruction<pattern<set<d, op::mul<a, b>>>, needs<quick>> {};
struct MULS  : instruction<pattern<set<d, op::mul<a, b>>>, lacks<quick>, cycles<30>> {};
struct MOVE  : instruction<operands<d, a>, no_effects, is_bitcast, implicit_uses<reg<"r0">>> {};
struct BOTH  : instruction<pseudo, operands<out<"lo", GPR, early_clobber>, d, a>,
                           in_order<set<out<"lo", GPR, early_clobber>, op::neg<a>>, set<d, op::bit_not<a>>>> {};
struct SETC  : instruction<meaning<set<CARRY, op::ult<a, b>>>> {};
struct SPLAT : instruction<pattern<set<out<"d", VEC>, splat<a>>>> {};
struct TOUCH : instruction<pattern<touch<a>>> {};
struct JUMP  : instruction<pattern<op::jump<label<"to">>>> {};
struct RET   : instruction<operands<variable_operands>, pattern<op::ret<>>> {};
struct BARE  : instruction<> {};

using odd = imm<"k", range<1, 99>, one_of<3, 5>, where<op::bit_and<self, lit<1>>>>;
struct times_odd : rule<op::mul<a, odd>, emit<LI, odd, into<"t">>, emit<MUL, a, temp<"t">>, needs<quick>, cycles<1>> {};
struct narrow    : rule<op::trunc<i32, x>, yield<GPR, low<x>>> {};
struct upper     : rule<op::trunc<i32, op::lshr<x, lit<32>>>, yield<GPR, high<x>>> {};
struct reload    : rule<op::bit_or<op::load<p>, lit<0>>, emit<LOAD<i32>, p>, folds_volatile> {};

struct is_even { constexpr bool operator()(const auto& captures) const { return captures["k"_key] % 2 == 0; } };
struct half    { constexpr auto operator()(const auto& captures) const { return captures[ctisel::key<"k">] / 2; } };
struct negate {
    template <class Target, class Output>
    constexpr ctisel::operand operator()(const auto& captures, ctisel::hook_emitter<Target, Output>& emitter) const {
        return emitter.template emit<ADD>(captures["a"_key], emitter.template physical<GPR, "zero">());
    }
};
struct halve  : rule<op::sub<a, imm<"k">>, when<is_even>, compute<"h", half>, emit<ADD, a, emit<LI, temp<"h">>>> {};
struct hooked : rule<op::neg<a>, emit_with<negate, GPR>> {};

struct base : target<SMALL, JOINED, hardwired<"zero", 0>, forms<at_base, at_offset, at_slot>, family<LOAD, i32>,
                     instructions<LI, LA, ADD, DBL, SHL, MUL, MULS, MOVE, BOTH, SETC, SPLAT, TOUCH, JUMP, RET>,
                     rules<times_odd, narrow, upper, reload>, group<halve, hooked>,
                     legal<operations<op::constant, op::add, op::mul>, types<i32>>> {};
struct small : target<extends<base>, removes<DBL>, BARE, guess_flags, enables<basic>, disables<slow>> {};

struct ADDI : instruction<pattern<set<d, op::add<a, imm<"k", signed_bits<8>>>>>> {};
struct too_wide : rule<op::sub<a, imm<"k">>, emit<ADDI, a, op::neg<imm<"k">>>> {};
struct wrong  : target<ADDI, too_wide> {};
struct waived : target<extends<wrong>, waive<"immediate-overflow">> {};

using lent = in<"a", GPR, tablegen::borrowed>;
struct imported_rule : rule<op::bit_or<i32, lent, lit<0>>, emit<ADDI, lent, lit<0>>, tablegen::typing<i32>, tablegen::no_inference> {};
struct imported : target<extends<wrong>, imported_rule, tablegen::checks_only> {};
// clang-format on

static_assert(ctisel::verify<base>() && ctisel::verify<small>());
static_assert(ctisel::verify<waived>() && ctisel::verify<imported>());
static_assert(ctisel::info<base, LOAD<i32>>.name == "LOAD32");
static_assert(ctisel::info<base, TOUCH>.may_load && ctisel::info<small, BARE>.has_side_effects);
static_assert(ctisel::info<base, BOTH>.is_pseudo && ctisel::info<base, MOVE>.is_bitcast);
static_assert(ctisel::features_of<base, quick>.includes(ctisel::features_of<base, basic>));
static_assert(ctisel::type_id_of<vector> != ctisel::type_id_of<i64>);
static_assert(fixed_string("ab").size() == 2 && fixed_string("ab").chars[1] == 'b');

template <template <class...> class... Operation>
constexpr bool have_own_ids = all_differ({ctisel::operation_id_of<Operation>...});
static_assert(
    have_own_ids<splat, blend, larger, grow, shrink, pun, peek, invoke, leave, stop, perhaps>);

// clang-format off
static_assert(all_differ({type_kind::boolean, type_kind::integer, type_kind::floating, type_kind::opaque, type_kind::label}));
static_assert(all_differ({memory_level::none, memory_level::reads_arguments, memory_level::writes,
                          memory_level::reads_and_writes_arguments, memory_level::anything}));
static_assert(have_own_ids<
    op::constant, op::symbol, op::frame_slot, op::label, op::argument, op::machine_register, op::undefined,
    op::phi, op::add, op::sub, op::mul, op::neg, op::smul_high, op::umul_high, op::sdiv, op::udiv, op::srem,
    op::urem, op::sdivrem, op::udivrem, op::trapping_sdiv, op::trapping_udiv, op::trapping_srem,
    op::trapping_urem, op::bit_and, op::bit_or, op::bit_xor, op::bit_not, op::shl, op::lshr, op::ashr,
    op::masked_shl, op::masked_lshr, op::masked_ashr, op::rotl, op::rotr, op::clz, op::ctz, op::popcount,
    op::byte_swap, op::sext, op::zext, op::trunc, op::sext8, op::sext16, op::sext32, op::eq, op::ne, op::slt,
    op::sle, op::sgt, op::sge, op::ult, op::ule, op::ugt, op::uge, op::fadd, op::fsub, op::fmul, op::fdiv,
    op::fsqrt, op::fneg, op::fabs, op::fcopysign, op::fmin, op::fmax, op::ffloor, op::fceil, op::ftrunc,
    op::fnearest, op::feq, op::fne, op::flt, op::fle, op::fgt, op::fge, op::funordered, op::fpromote,
    op::fdemote, op::sint_to_float, op::uint_to_float, op::float_to_sint, op::float_to_uint, op::bitcast,
    op::select, op::load, op::store, op::sload8, op::zload8, op::sload16, op::zload16, op::sload32,
    op::zload32, op::store8, op::store16, op::store32, op::load_post_increment, op::store_post_increment,
    op::jump, op::branch, op::jump_table, op::call, op::ret, op::trap>);
static_assert([] { using enum ctisel::operation_id; return all_differ({unknown,
    constant, symbol, frame_slot, label, argument, machine_register, undefined, phi, add, sub, mul, neg,
    smul_high, umul_high, sdiv, udiv, srem, urem, sdivrem, udivrem, trapping_sdiv, trapping_udiv,
    trapping_srem, trapping_urem, bit_and, bit_or, bit_xor, bit_not, shl, lshr, ashr, masked_shl, masked_lshr,
    masked_ashr, rotl, rotr, clz, ctz, popcount, byte_swap, sext, zext, trunc, sext8, sext16, sext32, eq, ne,
    slt, sle, sgt, sge, ult, ule, ugt, uge, fadd, fsub, fmul, fdiv, fsqrt, fneg, fabs, fcopysign, fmin, fmax,
    ffloor, fceil, ftrunc, fnearest, feq, fne, flt, fle, fgt, fge, funordered, fpromote, fdemote,
    sint_to_float, uint_to_float, float_to_sint, float_to_uint, bitcast, select, load, store, sload8, zload8,
    sload16, zload16, sload32, zload32, store8, store16, store32, load_post_increment, store_post_increment,
    jump, branch, jump_table, call, ret, trap}); }());
static_assert([] { using enum ctisel::tag; return all_differ({
    none, misplaced_attribute, missing_attribute, duplicate_attribute, unnamed_declaration, unknown_tag,
    duplicate_name, limit_exceeded, unknown_register, unknown_instruction, unknown_operand, invalid_tie,
    invalid_register_class, recursive_nonterminal, feature_conflict, invalid_adaptor, invalid_sink,
    invalid_option, type_contradiction, type_ambiguous, node_operand_count, fragment_operand_count,
    instruction_operand_count, result_operand_not_in_source, source_operand_dead, operand_not_in_pattern,
    operand_not_in_list, operand_class_mismatch, result_not_instruction, result_count,
    conflict_has_side_effects, conflict_may_store, conflict_may_load, cannot_infer_has_side_effects,
    cannot_infer_may_store, cannot_infer_may_load, verify_has_side_effects, verify_may_store, verify_may_load,
    empty_guard, immediate_overflow, immediate_unproven, memory_width, memory_count, clobbered_state,
    register_conflict, missing_early_clobber, missing_feature, invalid_encoding, field_overlap, field_gap,
    field_overflow, operand_not_encoded, duplicate_encoding, shadowed_rule, ambiguous_rules, zero_cost_cycle,
    unproduced_nonterminal, uncovered, wrong_value, ill_typed_meaning, overlapping_instrw, instregex_no_match,
    duplicate_itinerary_class, multiple_aliases, multiple_variants, alias_of_alias, alias_kind_mismatch,
    incomplete_model, undefined_model, missing_sched_model, no_resources_for_readwrite, no_units_for_kind,
    multiple_units_for_kind, overlapping_groups, group_as_super, release_cycles_length, acquire_after_release,
    unused_valid_write, duplicate_writeres, resources_on_both_alias_sides, operand_without_timing}); }());
// clang-format on

int main() {
    const ctisel::finding& found = ctisel::findings<wrong>[0];
    const ctisel::text name = found.subject;
    const ctisel::location place = found.where;
    expect(found.tag == ctisel::tag::immediate_overflow && slug(found.tag) == "immediate-overflow");
    expect(name.view() == "too_wide" && !name.empty() && name.size == 8 && name.data[0] == 't');
    expect(std::string_view(place.file).ends_with("declaring.cpp") &&
           place.line > found.other.line);
    expect(!found.details[0].empty() && (found.values[0] < -128 || found.values[0] > 127));
    expect(ctisel::every_check_ran<wrong> && !ctisel::findings_are_cut<wrong>);

    const ctisel::explanation words = explain(found);
    expect(words.view() == std::string_view(words.data(), words.size()));
    std::ostringstream out;
    expect(ctisel::print_findings<wrong>(out) == 1);
    expect(out.str().starts_with("ctisel[immediate-overflow]"));
    const ctisel::unchecked_rule unchecked = ctisel::unchecked_rules<base>[0];
    expect(unchecked.name == "halve" && unchecked.where.line != 0);

    ctisel::dag<> ir;
    ir.keep(ir.make<op::neg>(ir.make<op::sub>(ir.argument<i32>(0), ir.constant<i32>(6))));
    ctisel::instruction_list<> code;
    expect(ctisel::select<small>(ir, code) && code.size() == 4 && code[1].operands[1].value == 3);
    expect(code[3].operands[2].id == ctisel::unit_of<small, "zero">);
}
