// A tiny RISC-like target, and the code that it selects for `*(p + 8) - 5`.
#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>
#include <iostream>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"a0", "a1", "a2", "a3">> {};

using rd = out<"rd", GPR>;
using rs = in<"rs", GPR>;
using rt = in<"rt", GPR>;
using k = imm<"k", signed_bits<12>>;

// An instruction's pattern says what it does, and so what it is selected for.
// clang-format off
struct LI   : instruction<assembly<"li $rd, $k">,        pattern<set<rd, k>>> {};
struct ADD  : instruction<assembly<"add $rd, $rs, $rt">, pattern<set<rd, op::add<rs, rt>>>> {};
struct SUB  : instruction<assembly<"sub $rd, $rs, $rt">, pattern<set<rd, op::sub<rs, rt>>>> {};
struct ADDI : instruction<assembly<"addi $rd, $rs, $k">, pattern<set<rd, op::add<rs, k>>>> {};
struct LW   : instruction<assembly<"lw $rd, $k($rs)">,   pattern<set<rd, op::load<op::add<rs, k>>>>> {};
// clang-format on

// Rules cover what no instruction's own pattern does.
using c = imm<"c", range<-2047, 2048>>;
struct subtract_constant : rule<op::sub<rs, c>, emit<ADDI, rs, op::neg<c>>> {};
struct load_no_offset : rule<op::load<rs>, emit<LW, rs, lit<0>>> {};

struct tiny : target<edition<2>, instructions<LI, ADD, SUB, ADDI, LW>,
                     rules<subtract_constant, load_no_offset>> {};

static_assert(ctisel::verify<tiny>());
static_assert(ctisel::info<tiny, LW>.may_load); // Nobody said so: it follows from the pattern.

constexpr auto compile() {
    ctisel::dag<> ir;
    const auto p = ir.argument<i32>(0);
    const auto field = ir.make<op::load, i32>(ir.make<op::add>(ir.constant<i32>(8), p));
    ir.keep(ir.make<op::sub>(field, ir.constant<i32>(5)));

    ctisel::instruction_list<> code;
    const ctisel::selection result = ctisel::select<tiny>(ir, code);
    auto text = ctisel::assembly_of<tiny>(code);
    if (!result) text(describe(result.error));
    return text;
}

// Selection also runs inside the C++ compiler.
static_assert(compile().view().ends_with("lw %1, 8(%0)\n"
                                         "addi %2, %1, -5\n"));

int main() { std::cout << compile().view(); }
