// Expansions, the plan and the pass.
#include <ctisel/expansions.hpp>
#include <ctisel/inspect.hpp>
#include <ctisel/legalize.hpp>
#include <vector>

using namespace ctisel::dsl;
using namespace expand;

struct GPR : register_class<holds<i32>, registers<"r0", "r1">> {};
using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;
struct LI : instruction<pattern<set<d, imm<"k", i32>>>> {};
struct ADD : instruction<pattern<set<d, op::add<a, b>>>> {};
struct CALL : instruction<operands<a, variable_operands>, pattern<op::call<a>>> {};
struct RET : instruction<operands<variable_operands>, pattern<op::ret<>>> {};

// clang-format off
using count = value<"count">;
struct wider_sum : expansion<op::add<x, y>,
    op::trunc<own_type, op::add<any_extend<wider_type, x>, any_extend<wider_type, y>>>> {};
struct product : expansion<op::mul<x, y>, library_call<"__mul$t3", op::mul<x, y>>> {};
struct swapped : expansion<op::byte_swap<x>,
    from_halves<op::byte_swap<upper_half<x>>, op::byte_swap<lower_half<x>>>> {};
struct stepwise : expansion<op::shl<x, k>, one_at_a_time<op::shl<x, k>>> {};
struct masked : expansion<op::masked_shl<x, count>, op::shl<x, op::bit_and<count, op::sub<width, lit<1>>>>> {};
struct tested : expansion<op::trapping_urem<x, y>, trap_unless<op::ne<y, lit<0>>>, second_result<op::udivrem<x, y>>> {};
struct in_place : expansion<op::sext8<x>, if_wider<8, op::sext8<x>, x>> {};
struct by_bits : expansion<op::select<x, y, z>,
    op::bitcast<op::select<x, op::bitcast<bits_type, y>, op::bitcast<bits_type, z>>>, types<f32>> {};
using further_words = group<half_type, operand_type, wider_operand_type, operand_bits_type, int_type,
    width_of<half_type>,
                            scaled_quotient<k, k>, integer_expansions, standard_expansions,
                            every_integer_operation<i32>>;
// clang-format on

struct base : target<edition<2>, LI, ADD, CALL, RET> {};
struct chip
    : target<edition<2>, extends<base>, wider_sum, product, swapped, stepwise, masked, tested,
             in_place, by_bits, expansions::shl_by_doubling, renames_routine<"__mulsi3", "times">> {
};
using whole = legalized<base>;

using multiply = routine_of<product, i32>;
static_assert(multiply::is_binary && std::string_view(multiply::name.chars) == "__mulsi3");
static_assert(std::is_same_v<multiply::result, multiply::operand>);
static_assert(std::is_same_v<multiply::meaning<a, b>, op::mul<i32, a, b>>);
struct adopter : target<edition<2>, extends<base>, legalized_by_compile,
                        adopts<types<i32>, range<1, 1>, expansions::shl_by_doubling>> {};
static_assert(ctisel::verify<adopter>());
static_assert(ctisel::tag::cannot_adopt != ctisel::tag::none);
static_assert(!describe(ctisel::allocation_error::unsafe_move).empty());
static_assert(!ctisel::tables<base>[ctisel::opcode::copy].moves_halves);
static_assert(ctisel::summarized_ir<ctisel::function_ir>);

static_assert(ctisel::verify<chip>());
static_assert(ctisel::first_library_routine<chip> == ctisel::default_first_routine);

constexpr ctisel::library_routine times = ctisel::library_routines<chip>[0];
static_assert(times.name == "times" && times.operation == ctisel::operation_id::mul);
static_assert(times.result == ctisel::type_id::i32 && times.operand == ctisel::type_id::i32);

int main() {
    ctisel::function f(ctisel::signature<i8(i8)>);
    f.ret(f.make<op::add>(f.parameter(0), f.parameter(0)));
    std::vector<std::byte> bytes(1 << 14);
    ctisel::arena memory(bytes);
    const ctisel::legalize_options how{
        .goal = ctisel::objective::size, .features = {}, .first_routine = 100};
    ctisel::legal_ir made = ctisel::legalize<chip>(f.finish(), f.signature(), memory, how);
    made.set_slots({});
    const ctisel::legalize_failure& failure = made.error();
    if (!made || failure.cause != ctisel::select_error::none || failure.node != SIZE_MAX) return 1;
    if (made.signature().parameters[0] != ctisel::type_id::i32 || !made.slots().empty() ||
        !made.cold_blocks().empty())
        return 2;
    if (made.origin(made.node_at(made.size() - 1)) != f.finish().size() - 1) return 3;
    if (!ctisel::needs_legalizing<chip>(f.finish(), f.signature()) || !build_routine(f, times))
        return 4;

    ctisel::ir_summary wanted;
    wanted.add(ctisel::type_id::i16);
    wanted.add_constant_factor();
    if (!build_routine(f, times, ctisel::routine_options{.divides_halves = true}) ||
        f.finish().summary().shares_any(wanted) || wanted.bits == 0)
        return 6;

    const ctisel::planned_operation sum{
        .operation = ctisel::operation_id::add, .type = ctisel::type_id::i8, .operand = {}};
    return ctisel::print_plan<chip>().empty() || ctisel::explain_plan<chip>(sum).empty() ? 5 : 0;
}
