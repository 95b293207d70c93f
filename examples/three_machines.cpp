// One statement, `a = b + c`, on three machines. The same IR gets three different covers.
#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>
#include <iostream>
#include <string_view>

using namespace ctisel::dsl;

struct REG : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3">> {};

using d = out<"d", REG>;
using x = in<"x", REG>;
using y = in<"y", REG>;
using variable = symbol<"variable", i32>;
/// The result overwrites the first input.
using dx = out<"d", REG, tied_to<"x">>;

struct LOAD : instruction<assembly<"load $d, $variable">, pattern<set<d, op::load<variable>>>> {};
struct STORE : instruction<assembly<"store $variable, $x">, pattern<op::store<variable, x>>> {};

// The first machine adds two registers and stores the sum straight to memory.
struct ADD_STORE
    : instruction<assembly<"add $variable, $x, $y">, pattern<op::store<variable, op::add<x, y>>>> {
};
struct sum_to_memory : target<edition<2>, instructions<LOAD, STORE, ADD_STORE>> {};

// The second takes a register, memory or a small constant, like a GCC `define_insn` with "rmi".
// What fits none of these forms is loaded into a register first.
struct source : nonterminal<holds<i32>> {};
struct from_register : form<source, assembly<"$y">, pattern<y>> {};
struct from_memory : form<source, assembly<"$variable">, pattern<op::load<variable>>, bytes<2>> {};
struct from_constant : form<source, assembly<"#$k">, pattern<imm<"k", signed_bits<8>>>> {};
struct ADD_ANY
    : instruction<assembly<"add $d, $any">, pattern<set<dx, op::add<x, in<"any", source>>>>> {};
struct register_memory : target<edition<2>, instructions<LOAD, STORE, ADD_ANY>,
                                forms<from_register, from_memory, from_constant>> {};

// The third computes only in registers.
struct ADD : instruction<assembly<"add $d, $y">, pattern<set<dx, op::add<x, y>>>> {};
struct load_store : target<edition<2>, instructions<LOAD, STORE, ADD>> {};

struct variable_names {
    static std::string_view symbol(std::uint32_t number) {
        return std::string_view("abc").substr(number, 1);
    }
};

template <class Machine>
bool show(std::string_view title) {
    ctisel::dag<> ir;
    const auto b = ir.make<op::load, i32>(ir.symbol<i32>(1));
    const auto c = ir.make<op::load, i32>(ir.symbol<i32>(2));
    const auto sum = ir.make<op::add>(b, c);
    ir.make<op::store>(ir.symbol<i32>(0), sum);

    ctisel::instruction_list<> code;
    const ctisel::selection result =
        ctisel::select<Machine>(ir, code, {.goal = ctisel::objective::size});
    std::cout << title << ", " << result.cost << " bytes:\n"
              << ctisel::assembly_of<Machine>(code, variable_names()).view() << '\n';
    return static_cast<bool>(result);
}

int main() {
    const bool selected = show<sum_to_memory>("Sum to memory") &&
                          show<register_memory>("Register-memory") &&
                          show<load_store>("Two-address load/store");
    return selected ? 0 : 1;
}
