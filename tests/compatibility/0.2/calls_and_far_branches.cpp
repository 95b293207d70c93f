// Values that arrive less tidy than they leave, the text of far branches, and interpreted calls.
#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>
#include <ctisel/semantics.hpp>

using namespace ctisel::dsl;

// clang-format off
using names = registers<"r0", "r1">;
struct GPR   : register_class<holds<i32>, names> {};
struct TRUTH : register_class<holds<zero_extended<i1>>, parts_of<GPR>, names, default_class> {};
struct LOOSE : register_class<holds<i1>, parts_of<GPR>, names, arrival_class> {};
struct condition : nonterminal<holds<i1>> {};

using a = in<"a", GPR>;
using loose = in<"loose", LOOSE>;

struct AND1 : instruction<assembly<"and1 $d, $a">, meaning<set<out<"d", GPR>, op::bit_and<a, lit<1>>>>> {};
struct RET  : instruction<assembly<"ret">, operands<variable_operands>, pattern<op::ret<>>> {};
struct tidy : rule<loose, yield<TRUTH, emit<AND1, loose>>> {};

struct is_zero : form<condition, assembly<"z $a">, opposite_assembly<"nz $a">, pattern<op::eq<a, lit<0>>>> {};
struct BRANCH : instruction<pattern<op::branch<in<"cc", condition>, label<"to">>>,
    assembly<"b$cc, $to">, far_assembly<4, 4, "b$!cc, 1f\nj $to\n1:">> {};
// clang-format on

struct chip : target<edition<2>, AND1, RET, tidy, is_zero, BRANCH> {};

static_assert([] {
    ctisel::dag<> ir;
    ir.make<op::ret>(ir.argument<i1>(0));
    ctisel::instruction_list<> list;
    return ctisel::select<chip>(ir, list) &&
           ctisel::assembly_of<chip>(list) == "argument %0, 0\nand1 %1, %0\nret <- %1\n";
}());

/// A branch on r0 over so many returns, which have four bytes each.
constexpr auto branch_over(int returns) {
    using ctisel::operand_kind;
    const ctisel::operand operands[] = {
        {operand_kind::form, ctisel::absent, false, 0, 2},
        {operand_kind::label, ctisel::absent, false, 1},
        {operand_kind::physical_register, ctisel::class_id_of<chip, GPR>}};
    ctisel::instruction_list<> list;
    list.begin_block(0);
    list.emit(ctisel::opcode_of<chip, BRANCH>, operands);
    for (int i = 0; i < returns; ++i) list.emit(ctisel::opcode_of<chip, RET>, {});
    list.begin_block(1);
    return ctisel::assembly_of<chip>(list);
}
static_assert(branch_over(1) == "bz r0, .L1\nret\n.L1:\n");
static_assert(branch_over(2) == "bnz r0, 1f\nj .L1\n1:\nret\nret\n.L1:\n");

int main() {
    ctisel::dag<> ir;
    const ctisel::dag_value callee[] = {ir.constant<i32>(41)};
    ir.make<op::ret>(ir.add(ctisel::operation_id::call, ctisel::type_id::i32, callee));
    ctisel::environment world{.frame_spacing = 0x1000, .depth_limit = 1};
    world.call = [](std::uint64_t address, const ctisel::environment& inner) {
        return ctisel::run_result{.returned = {address + 1}, .memory = inner.memory};
    };
    const ctisel::run_result result = ctisel::interpret_ir<chip>(ir, world);
    return result.returned == std::vector<std::uint64_t>{42} && result.steps == 3 ? 0 : 1;
}
