// A small machine with every kind of dependence, and code for it written by hand.
#pragma once

#include <ctisel/sched.hpp>
#include <ctisel/sched/estimate.hpp>
#include <ctisel/sched/schedule.hpp>
#include <vector>

namespace pipeline {

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7">> {
};
struct carry : flag<> {};
struct zero : flag<> {};
struct address : nonterminal<holds<i32>> {};
struct condition : nonterminal<holds<i1>> {};

using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;
using p = in<"p", address>;
struct based : form<address, assembly<"($a)">, pattern<a>> {};
struct if_zero : form<condition, assembly<"z">, meaning<zero>> {};

struct WAlu : sched::write<> {};
struct WMul : sched::write<> {};
struct WLoad : sched::write<> {};
struct WDiv : sched::write<> {};
struct RLate : sched::read<> {};
using quick = sched::timing<WAlu>;
using sets_flags = clobbers<carry, zero>;

template <class... Attributes>
using plain = instruction<assembly<"op">, no_effects, Attributes...>;

// clang-format off
struct LI    : plain<pattern<set<d, imm<"k">>>, quick> {};
struct ADD   : plain<pattern<set<d, op::add<a, b>>>, quick, sets_flags> {};
struct MUL   : plain<pattern<set<d, op::mul<a, b>>>, sched::timing<WMul>> {};
struct ADC   : plain<operands<d, a, b>, quick, implicit_uses<carry>, clobbers<carry>> {};
struct CMP   : plain<operands<a, b>, quick, sets_flags> {};
struct CSEL  : plain<operands<d, in<"c", condition>, a>, quick> {};
struct DIV   : plain<operands<out<"d", GPR, fixed<"r0">>, a, b>, sched::timing<WDiv>, may_trap, clobbers<reg<"r1">>> {};
struct PEEK  : plain<operands<d>, quick, implicit_uses<reg<"r1">>> {};
struct LD    : instruction<assembly<"op">, pattern<set<d, op::load<i32, p>>>, sched::timing<WLoad>> {};
struct ADDM  : plain<operands<d, p, b>, may_load<>, sched::timing<WLoad, sched::on<"b", RLate>>> {};
struct ST    : instruction<assembly<"op">, pattern<op::store<p, b>>, quick> {};
struct FENCE : plain<operands<>, has_side_effects<>> {};
struct CALL  : plain<operands<d, a>, has_side_effects<>, is_call, sets_flags> {};
struct BR    : plain<operands<in<"c", condition>, label<"to">>, quick, conditional_terminator> {};
struct RET   : plain<operands<a>, quick, terminator> {};
struct triple : rule<op::mul<a, lit<3>>, emit<ADD, emit<ADD, a, a>, a>, bytes<1>, cycles<3>> {};
// clang-format on

struct Alu : sched::resource<sched::units<2>> {};
struct Multiplier : sched::resource<> {};
template <unsigned MultiplyLatency>
using timings =
    group<sched::write_res<WAlu, sched::uses<Alu>>, sched::write_res<WLoad, sched::latency<3>>,
          sched::write_res<WMul, sched::uses<Multiplier>, sched::latency<MultiplyLatency>>,
          sched::write_res<WDiv, sched::uses<Multiplier>, sched::latency<9>, sched::release_at<8>>,
          sched::read_advance<RLate, sched::advance<2>>>;
struct scalar : sched::processor<timings<4>> {};
struct fast_multiplier : sched::processor<timings<1>> {};
struct wide : sched::processor<sched::issue_width<4>, sched::buffer<8>, timings<4>> {};
struct orderly
    : sched::processor<sched::write_res<WAlu, sched::retires_in_order>, sched::write_res<WLoad>,
                       sched::write_res<WMul, sched::latency<4>, sched::retires_in_order>,
                       sched::write_res<WDiv>, sched::read_advance<RLate>> {};

struct bare : target<based, if_zero, LI, ADD, MUL, ADC, CMP, CSEL, DIV, PEEK, LD, ADDM, ST, FENCE,
                     CALL, BR, RET, triple> {};
struct chip : target<extends<bare>, scalar, fast_multiplier, wide, orderly> {};

using code = ctisel::basic_instruction_list<ctisel::growing_storage<std::vector>>;
using ctisel::operand;
using ctisel::operand_kind;

inline constexpr const ctisel::machine_tables& machine = ctisel::tables<bare>;
template <class Instruction>
inline constexpr ctisel::opcode id = ctisel::opcode_of<bare, Instruction>;

constexpr operand use(std::uint32_t number) {
    return {operand_kind::virtual_register, 0, false, number};
}
constexpr operand def(std::uint32_t number) {
    return {operand_kind::virtual_register, 0, true, number};
}
constexpr operand physical(std::uint32_t unit, bool is_output = false) {
    return {operand_kind::physical_register, 0, is_output, unit};
}
constexpr operand number(std::int64_t value) {
    return {operand_kind::immediate, ctisel::absent, false, 0, value};
}
/// `first` is where the form's own operands start.
template <class Form>
constexpr operand written_as(std::int64_t first) {
    return {operand_kind::form, ctisel::absent, false, ctisel::form_id_of<bare, Form>, first};
}

template <class Instruction>
void add(code& to, const std::vector<operand>& operands) {
    to.emit(id<Instruction>, operands);
}

template <class Processor>
ctisel::scheduled schedule(const code& given, code& out, const ctisel::schedule_options& options) {
    std::vector<std::byte> memory(32768 + 24 * std::size_t{options.register_count});
    return ctisel::schedule(machine, ctisel::processor_of<chip, Processor>, given, options, out,
                            ctisel::arena(memory));
}

template <class Processor>
ctisel::cycle_estimate estimate(const code& given, const ctisel::estimate_options& options = {}) {
    std::vector<std::byte> memory(65536);
    return ctisel::estimate_cycles(machine, ctisel::processor_of<chip, Processor>, given, options,
                                   ctisel::arena(memory));
}

} // namespace pipeline
