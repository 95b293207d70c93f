// An integer machine of about a hundred rules: small enough to write a selector for by hand.
#pragma once

#include <ctisel/dsl.hpp>

// clang-format off
namespace small_risc {

using namespace ctisel::dsl;

struct X    : register_class<holds<i64>, registers<"x0", "x1", "x2", "x3">> {};
struct W    : register_class<holds<i32>, registers<"w0", "w1", "w2", "w3">, parts_of<X>> {};
struct BOOL : register_class<holds<zero_extended<i1>>, registers<"b0", "b1", "b2", "b3">, parts_of<X>> {};
struct address : nonterminal<holds<i64>> {};

template <class R> inline constexpr ctisel::fixed_string suffix = "W";
template <>        inline constexpr ctisel::fixed_string suffix<X> = "X";

template <class R> using d = out<"d", R>;
template <class R> using a = in<"a", R>;
template <class R> using b = in<"b", R>;
template <class R> using c = in<"c", R>;
using p = in<"p", address>;
using k = imm<"k", signed_bits<12>>;
using count = imm<"n", range<1, 4>>;
using to = label<"to">;

struct at_base   : form<address, pattern<a<X>>> {};
struct at_offset : form<address, pattern<op::add<a<X>, k>>> {};
struct at_index  : form<address, pattern<op::add<a<X>, op::zext<b<W>>>>> {};

template <class R> struct LI   : instruction<name<"LI", suffix<R>>,   pattern<set<d<R>, k>>> {};
template <class R> struct LONG : instruction<name<"LONG", suffix<R>>, pattern<set<d<R>, imm<"k">>>, cycles<2>> {};
template <class R> struct MUL  : instruction<name<"MUL", suffix<R>>,  pattern<set<d<R>, op::mul<a<R>, b<R>>>>, cycles<3>> {};
template <class R> struct MADD : instruction<name<"MADD", suffix<R>>, pattern<set<d<R>, op::add<op::mul<a<R>, b<R>>, c<R>>>>, cycles<3>> {};
template <class R> struct ADDS : instruction<name<"ADDS", suffix<R>>, pattern<set<d<R>, op::add<op::masked_shl<a<R>, count>, b<R>>>>> {};
template <class R> struct LD   : instruction<name<"LD", suffix<R>>,   pattern<set<d<R>, op::load<p>>>, cycles<2>> {};
template <class R> struct LDB  : instruction<name<"LDB", suffix<R>>,  pattern<set<d<R>, op::zload8<p>>>, cycles<2>> {};
template <class R> struct ST   : instruction<name<"ST", suffix<R>>,   pattern<op::store<p, a<R>>>> {};
template <class R> struct STB  : instruction<name<"STB", suffix<R>>,  pattern<op::store8<p, a<R>>>> {};
struct WIDEN  : instruction<pattern<set<d<X>, op::zext<a<W>>>>> {};
struct NARROW : instruction<pattern<set<d<W>, op::trunc<a<X>>>>> {};
struct BNEZ   : instruction<pattern<op::branch<a<BOOL>, to>>> {};
struct JUMP   : instruction<pattern<op::jump<to>>> {};

template <ctisel::fixed_string Name, template <class...> class Operation>
struct row {
    static constexpr auto title = Name;
    template <class A, class B> using of = Operation<A, B>;
};
struct ADD : row<"ADD", op::add> {};
struct SUB : row<"SUB", op::sub> {};
struct AND : row<"AND", op::bit_and> {};
struct OR  : row<"OR", op::bit_or> {};
struct XOR : row<"XOR", op::bit_xor> {};
struct SHL : row<"SHL", op::masked_shl> {};
struct SHR : row<"SHR", op::masked_lshr> {};
struct SAR : row<"SAR", op::masked_ashr> {};
struct EQ  : row<"EQ", op::eq> {};
struct NE  : row<"NE", op::ne> {};
struct LT  : row<"LT", op::slt> {};
struct LE  : row<"LE", op::sle> {};
struct GT  : row<"GT", op::sgt> {};
struct GE  : row<"GE", op::sge> {};
struct LO  : row<"LO", op::ult> {};
struct LS  : row<"LS", op::ule> {};
struct HI  : row<"HI", op::ugt> {};
struct HS  : row<"HS", op::uge> {};

template <class Row, class R> struct RR  : instruction<name<Row::title, suffix<R>>,      pattern<set<d<R>, typename Row::template of<a<R>, b<R>>>>> {};
template <class Row, class R> struct RI  : instruction<name<Row::title, "I", suffix<R>>, pattern<set<d<R>, typename Row::template of<a<R>, k>>>> {};
template <class Row, class R> struct SET : instruction<name<"S", Row::title, suffix<R>>, pattern<set<d<BOOL>, typename Row::template of<a<R>, b<R>>>>> {};
template <class Row, class R> struct BR  : instruction<name<"B", Row::title, suffix<R>>, pattern<op::branch<typename Row::template of<a<R>, b<R>>, to>>> {};

template <class R, class... Row> using arithmetic  = group<RR<Row, R>..., RI<Row, R>...>;
template <class R, class... Row> using comparisons = group<SET<Row, R>..., BR<Row, R>...>;
template <class R>
using at_width = group<LI<R>, LONG<R>, MUL<R>, MADD<R>, ADDS<R>, LD<R>, LDB<R>, ST<R>, STB<R>,
                       arithmetic<R, ADD, SUB, AND, OR, XOR, SHL, SHR, SAR>,
                       comparisons<R, EQ, NE, LT, LE, GT, GE, LO, LS, HI, HS>>;

struct machine : target<at_base, at_offset, at_index, at_width<W>, at_width<X>, WIDEN, NARROW, BNEZ, JUMP> {};

} // namespace small_risc
// clang-format on
