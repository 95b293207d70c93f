// The words of <ctisel/targets/shared.hpp>, in a small target with flags.
#include "../0.1/expect.hpp"

#include <ctisel/ctisel.hpp>
#include <ctisel/targets/shared.hpp>
#include <string_view>
#include <type_traits>

// A user's own word of the same name stays unambiguous beside `dsl`.
namespace own {
template <class Type>
using type_of = Type*;
} // namespace own
namespace with_dsl {
using namespace ctisel::dsl;
using namespace own;
static_assert(std::is_same_v<type_of<int>, int*>);
} // namespace with_dsl

using namespace ctisel::shared;

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1", "r2">> {};
struct BOOL : register_class<holds<zero_extended<i1>>, parts_of<GPR>, registers<"r0", "r1", "r2">> {};
struct ZF : flag<> {};
struct condition : nonterminal<holds<i1>> {};

struct w32 : operand_size<32, i32, GPR> {};
struct single : operand_size<32, f32, GPR, GPR> { using integer = w32; };

using d = out<"d", w32::written>;
using a = in<"a", w32::read>;
using b = in<"b", w32::read>;
using k = any_constant<w32>;
using cc = in<"cc", condition>;

struct AND : row<"AND", "and", op::bit_and> {};
struct OR  : row<"OR",  "or",  op::bit_or> {};
struct XOR : row<"XOR", "xor", op::bit_xor> {};

template <class Row>
struct ALU : instruction<name<Row::title, w32::suffix>, assembly<Row::mnemonic, " $d, $a, $b">,
                         pattern<set<d, result_of<Row, a, b>>>> {};

struct LI    : instruction<assembly<"li $d, $k">,           pattern<set<d, k>>> {};
struct SHL   : instruction<assembly<"shl $d, $a, $k">,      meaning<set<d, op::shl<a, k>>>> {};
struct SWAP  : instruction<assembly<"swap $d, $a">,         pattern<set<d, op::byte_swap<a>>>> {};
struct LDB   : instruction<assembly<"ldb $d, [$a]">,        pattern<set<d, op::zload8<a>>>> {};
struct STB   : instruction<assembly<"stb $b, [$a]">,        pattern<op::store8<a, b>>> {};
struct CMP   : instruction<assembly<"cmp $a, $b">,          meaning<set<ZF, op::eq<a, b>>>> {};
struct SET   : instruction<assembly<"set$cc $d">,           meaning<set<d, op::zext<cc>>>> {};
struct SEL   : instruction<assembly<"sel$cc $d, $a, $b">,   pattern<set<d, op::select<cc, a, b>>>> {};
struct RET   : instruction<assembly<"ret">, operands<variable_operands>, pattern<op::ret<>>> {};
struct if_eq : form<condition, assembly<"eq">, meaning<ZF>> {};
struct if_ne : form<condition, assembly<"ne">, meaning<op::bit_not<ZF>>> {};

struct truth_steps {
    using holder   = BOOL;
    using flags    = cc;
    using place    = a;
    using equal    = if_eq;
    using unequal  = if_ne;
    using set      = emit<SET, cc>;
    using test     = emit<CMP, truth<BOOL>, emit<LI, lit<0>>>;
    using compare  = emit<CMP, truth<BOOL>, other_truth<BOOL>>;
    using constant = emit<LI, imm<"k", i1>>;
    using negate   = emit<ALU<XOR>, truth<BOOL>, emit<LI, lit<1>>>;
    using select   = emit<SEL, cc, truth<BOOL>, other_truth<BOOL>>;
    using load     = emit<LDB, a>;
    using store    = emit<STB, a, truth<BOOL>>;
    template <class Row>   using combine    = emit<ALU<Row>, truth<BOOL>, other_truth<BOOL>>;
    template <class Value> using lowest_bit = emit<ALU<AND>, Value, emit<LI, lit<1>>>;
};

struct times_power : rule<op::mul<a, power_of_two<w32>>, emit<SHL, a, modulo_width<w32, op::ctz<power_of_two<w32>>>>> {};

struct chip : target<family<ALU, AND, OR, XOR>, LI, SHL, SWAP, LDB, STB, CMP, SET, SEL, RET, if_eq, if_ne, times_power,
    tested<op::eq<a, b>, emit<CMP, a, b>, if_eq>, truth_rules<truth_steps>::all<AND, OR, XOR, w32>, byte_swaps<a, SWAP>,
    legal<types<i1>, operations<op::constant, op::bit_and, op::bit_not, op::eq, op::select>>> {};
// clang-format on

static_assert(ctisel::verify<chip>());
static_assert(w32::bits == 32 && std::is_same_v<type_of<integer_of<single>>, i32>);
static_assert(std::is_same_v<widened<w32, a>, yield<GPR, a>>);
static_assert(std::is_same_v<AND::result<a, b>, op::bit_and<a, b>>);
static_assert(std::is_same_v<any_constant<w32, range<0, 7>>, imm<"k", i32, range<0, 7>>>);
static_assert(std::is_same_v<is_negative<a>, op::slt<a, lit<0>>>);
static_assert(std::is_same_v<sum_overflows<a, b, k>,
                             is_negative<op::bit_and<op::bit_xor<a, k>, op::bit_xor<b, k>>>>);
static_assert(std::is_base_of_v<rule<a, emit<if_eq>>, tested<a, emit<if_eq>>>);
static_assert(std::string_view(capitals<"fadd.s">.chars) == "FADD_S");

// The bundled targets' own tests prove these promises, which needs every operation.
static_assert(std::is_same_v<
              standard_coverage<i64>,
              group<integer_coverage<i64>, float_coverage<i64, f32, f64>, precision_coverage>>);
struct moves_constants : target<extends<chip>, value_coverage<i32, types<i1>>> {};
static_assert(ctisel::verify<moves_constants>());

int main() { expect(ctisel::info<chip, ALU<AND>>.name == "AND32"); }
