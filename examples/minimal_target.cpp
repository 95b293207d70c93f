// A machine of nineteen instructions and six rules, which gets every integer operation at every
// width from the library of expansions. The program runs them all in the reference interpreter.
#include <ctisel/legalize.hpp>
#include <ctisel/semantics.hpp>
#include <iostream>
#include <map>
#include <stdexcept>
#include <vector>

using namespace ctisel::dsl;

// The machine.

using names = registers<"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "sp", "lr">;
struct GPR : register_class<holds<i32>, names, reserved<"sp">> {};
struct BOOL : register_class<holds<zero_extended<i1>>, names> {};

using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;
using k = imm<"k", i32>;
using truth = in<"truth", BOOL>;
using callee = symbol<"callee", i32>;
using to = label<"to">;
using sp = reg<"sp">;

// An encoding is a byte for the opcode and for each register, and then perhaps a word.
template <int Opcode, class... Registers>
using head = group<unit<8, field<7, 0, lit<Opcode>>>, unit<8, field<7, 0, Registers>>...>;
template <class Value>
using word = unit<32, signed_field<31, 0, Value>>;

// clang-format off
template <int Opcode, template <class...> class Operation, class Result = d>
using binary = instruction<pattern<set<Result, Operation<a, b>>>, encoding<head<Opcode, Result, a, b>>>;
template <int Opcode, template <class...> class Load>
using loading = instruction<pattern<set<d, Load<op::add<a, k>>>>, encoding<head<Opcode, d, a>, word<k>>>;
template <int Opcode, template <class...> class Store>
using storing = instruction<pattern<Store<op::add<a, k>, b>>, encoding<head<Opcode, a, b>, word<k>>>;

struct ADD  : binary<1, op::add> {};
struct SUB  : binary<2, op::sub> {};
struct AND  : binary<3, op::bit_and> {};
struct OR   : binary<4, op::bit_or> {};
struct XOR  : binary<5, op::bit_xor> {};
struct SHL  : binary<6, op::masked_shl> {};
struct SHR  : binary<7, op::masked_lshr> {};
struct SLTU : binary<8, op::ult, out<"d", BOOL>> {};
struct LW   : loading<9, op::load> {};
struct LBU  : loading<10, op::zload8> {};
struct SW   : storing<11, op::store> {};
struct SB   : storing<12, op::store8> {};
struct LI   : instruction<pattern<set<d, k>>, encoding<head<13, d>, word<k>>> {};
struct ADDI : instruction<pattern<set<d, op::add<a, k>>>, encoding<head<14, d, a>, word<k>>> {};
struct BNZ  : instruction<pattern<op::branch<truth, to>>, encoding<head<15, truth>, word<op::sub<to, here>>>> {};
struct JMP  : instruction<pattern<op::jump<to>>, encoding<head<16>, word<op::sub<to, here>>>> {};
struct CALL : instruction<operands<callee, variable_operands>, pattern<op::call<callee>>,
    encoding<head<17>, word<callee>>> {};
struct RET  : instruction<operands<variable_operands>, pattern<op::ret<>>, encoding<head<18>>> {};
struct TRAP : instruction<pattern<op::trap<>>, encoding<head<19>>> {};

// An access may have no offset, and a truth value is 0 or 1 in a whole register.
template <class Source, class Instruction, class... Value>
struct at_no_offset : rule<Source, emit<Instruction, a, lit<0>, Value...>> {};
struct truth_constant : rule<imm<"bit", i1>, yield<BOOL, emit<LI, imm<"bit", i1>>>> {};
struct truth_as_number : rule<op::zext<i32, truth>, yield<GPR, truth>> {};

struct calls : convention<stack_pointer<"sp">, stack_alignment<4>, stack_word<4>, link_register<GPR, "lr">,
    arguments_in<GPR, "r0", "r1", "r2", "r3">, results_in<GPR, "r0", "r1">,
    to_copy<GPR, emit<OR, arg<0>, arg<1>, arg<1>>>, to_jump<emit<JMP, arg<0>>>,
    to_spill<GPR, emit<SW, sp, arg<1>, arg<0>>>, to_reload<GPR, emit<LW, arg<0>, sp, arg<1>>>,
    to_grow_stack<emit<ADDI, sp, sp, op::neg<arg<0>>>>, to_shrink_stack<emit<ADDI, sp, sp, arg<0>>>> {};

struct minimal : target<edition<2>, calls, integer_expansions, every_integer_operation<i32>,
    instructions<ADD, SUB, AND, OR, XOR, SHL, SHR, SLTU, LW, LBU, SW, SB, LI, ADDI, BNZ, JMP, CALL, RET, TRAP>,
    rules<at_no_offset<op::load<i32, a>, LW>, at_no_offset<op::zload8<i32, a>, LBU>, truth_constant, truth_as_number,
          at_no_offset<op::store<a, b>, SW, b>, at_no_offset<op::store8<a, b>, SB, b>>> {};
// clang-format on

static_assert(ctisel::verify<minimal>() && ctisel::verify_semantics<minimal>());

// The test.

using ctisel::function, ctisel::ir_value, ctisel::operation_id, ctisel::type_id;
using code_list = ctisel::basic_instruction_list<ctisel::heap_storage>;

/// The interpreter runs code before its registers are allocated, so this takes the first two steps
/// of `compile` by themselves. The routines get the symbols from 0 on.
code_list select_code(function& f) {
    std::vector<std::byte> bytes(1 << 20);
    ctisel::arena memory(bytes);
    const ctisel::legal_ir legal =
        ctisel::legalize<minimal>(f.finish(), f.signature(), memory, {.first_routine = 0});
    code_list code;
    if (!ctisel::select<minimal>(legal, code,
                                 memory.rest<ctisel::scratch_cell<minimal, ctisel::legal_ir>>()))
        throw std::logic_error("cannot select");
    return code;
}

/// The machine cannot multiply or divide, so it calls routines, which exist as IR too.
ctisel::run_result run_routine(std::uint64_t address, const ctisel::environment& world) {
    static std::map<std::uint64_t, code_list> compiled;
    if (!compiled.contains(address)) {
        function f;
        build_routine(
            f, ctisel::library_routines<minimal>[(address - world.first_symbol) / world.spacing]);
        compiled[address] = select_code(f);
    }
    return ctisel::interpret_code<minimal>(compiled[address], world);
}

/// It loads the operands from the addresses 0, 8 and 16, and stores the results after them.
function apply_once(operation_id operation, type_id result, const std::vector<type_id>& types) {
    function f({}, {.pointer = type_id::i32});
    std::vector<ir_value> given;
    for (const type_id type : types)
        given.push_back(f.make(operation_id::load, type, f.constant<i32>(8 * given.size())));
    const ir_value made = f.make(operation, result, given);
    const bool has_two = operation == operation_id::sdivrem || operation == operation_id::udivrem ||
                         operation == operation_id::load_post_increment ||
                         operation >= operation_id::sadd_overflow;
    if (f.type(made) != type_id::none) f.make<op::store>(f.constant<i32>(24), made);
    if (has_two) f.make<op::store>(f.constant<i32>(32), f.result(made, 1));
    f.ret();
    return f;
}

int function_count = 0;
int failure_count = 0;

void check(operation_id operation, type_id result, const std::vector<type_id>& operand_types) {
    function f = apply_once(operation, result, operand_types);
    bool is_right = static_cast<bool>(ctisel::compile<minimal, ctisel::allocator::quick>(f));
    const code_list code = select_code(f);
    constexpr std::uint64_t inputs[][3] = {
        {0xfedcba9876543291, 7, 1}, {1000000007, ~std::uint64_t{4}, 2}, {1, 0, 3}};
    for (const auto& values : inputs) {
        ctisel::environment world{.call = run_routine};
        for (unsigned i = 0; i != 3; ++i) world.memory.store(8 * i, 8, values[i]);
        is_right &= ctisel::interpret_ir<minimal>(f.finish(), world)
                        .is_matched_by(ctisel::interpret_code<minimal>(code, world));
    }
    ++function_count;
    if (is_right) return;
    ++failure_count;
    ctisel::print_ir(f.finish(), [](std::string_view piece) { std::cerr << piece; });
}

void check_each(std::initializer_list<operation_id> listed, type_id result,
                const std::vector<type_id>& operand_types) {
    for (const operation_id each : listed) check(each, result, operand_types);
}

void check_width(type_id type) {
    using enum operation_id;
    constexpr type_id pointer = type_id::i32;
    check_each({bit_and, bit_or, bit_xor, eq, ne}, {}, {type, type});
    check(bit_not, {}, {type});
    check(select, {}, {type_id::i1, type, type});
    check_each({load, load_post_increment}, type, {pointer});
    check_each({store, store_post_increment}, {}, {pointer, type});
    if (type == type_id::i1) return;

    check_each({add,           sub,           mul,           smul_high,     umul_high,
                sdiv,          udiv,          srem,          urem,          sdivrem,
                udivrem,       trapping_sdiv, trapping_udiv, trapping_srem, trapping_urem,
                shl,           lshr,          ashr,          masked_shl,    masked_lshr,
                masked_ashr,   rotl,          rotr,          slt,           sle,
                sgt,           sge,           ult,           ule,           ugt,
                uge,           sadd_overflow, uadd_overflow, ssub_overflow, usub_overflow,
                smul_overflow, umul_overflow},
               {}, {type, type});
    check_each({neg, clz, ctz, popcount, byte_swap, sext8, sext16, sext32}, {}, {type});
    for (const type_id narrow : {type_id::i1, type_id::i8, type_id::i16, type_id::i32}) {
        if (narrow >= type) return;
        check_each({sext, zext}, type, {narrow});
        check(trunc, narrow, {type});
        if (narrow == type_id::i1) continue;
        const bool is_byte = narrow == type_id::i8;
        const bool is_word = narrow == type_id::i32;
        check(is_byte ? sload8 : is_word ? sload32 : sload16, type, {pointer});
        check(is_byte ? zload8 : is_word ? zload32 : zload16, type, {pointer});
        check(is_byte ? store8 : is_word ? store32 : store16, {}, {pointer, type});
    }
}

int main() {
    for (const type_id type : {type_id::i1, type_id::i8, type_id::i16, type_id::i32, type_id::i64})
        check_width(type);
    std::cout << function_count << " functions, " << failure_count << " wrong\n";
    return failure_count == 0 ? 0 : 1;
}
