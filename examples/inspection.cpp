// Looks into the selection of `p[i] += x * 8`: inspection [cover | tree | text | json]
#include <ctisel/inspect.hpp>
#include <iostream>

using namespace ctisel::dsl;

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3">> {};
struct address : nonterminal<holds<i32>> {};
struct has_multiplier : feature<> {};
using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;
using p = in<"p", address>;

struct base    : form<address, pattern<a>> {};
struct indexed : form<address, pattern<op::add<a, op::shl<b, imm<"n", range<1, 3>>>>>> {};

struct LI    : instruction<pattern<set<d, imm<"k">>>> {};
struct LOAD  : instruction<pattern<set<d, op::load<p>>>, cycles<3>> {};
struct STORE : instruction<pattern<op::store<p, a>>> {};
struct ADD   : instruction<pattern<set<d, op::add<a, b>>>> {};
struct ADDM  : instruction<pattern<op::store<p, op::add<op::load<p>, a>>>, cycles<3>> {};
struct SHLI  : instruction<pattern<set<d, op::shl<a, imm<"n", range<0, 31>>>>>> {};
struct MUL   : instruction<pattern<set<d, op::mul<a, b>>>, needs<has_multiplier>, cycles<3>> {};
struct MULS  : instruction<pattern<set<d, op::mul<a, b>>>, cycles<32>> {};

using power = imm<"k", range<2, 1024>, where<op::eq<op::popcount<self>, lit<1>>>>;
struct times_power : rule<op::mul<a, power>, emit<SHLI, a, op::ctz<power>>> {};
struct times_three : rule<op::mul<a, lit<3>>, emit<ADD, a, emit<SHLI, a, lit<1>>>> {};

struct chip : target<edition<2>, base, indexed, LI, LOAD, STORE, ADD, ADDM, SHLI, MUL, MULS,
                     times_power, times_three> {};
// clang-format on

int main(int argc, char** argv) {
    ctisel::dag<> ir;
    const auto array = ir.argument<i32>(0);
    const auto offset = ir.make<op::shl>(ir.argument<i32>(1), ir.constant<i32>(2));
    const auto element = ir.make<op::add>(array, offset);
    const auto product = ir.make<op::mul>(ir.argument<i32>(2), ir.constant<i32>(8));
    ir.make<op::store>(element, ir.make<op::add>(ir.make<op::load, i32>(element), product));

    const std::string_view wanted = argc > 1 ? argv[1] : "";
    if (wanted.empty()) {
        std::cout << ctisel::explain_node<chip>(ir, product);
    } else if (wanted == "cover") {
        return ctisel::write_cover_graph<chip>(std::cout, ir) ? 0 : 1;
    } else if (wanted == "tree") {
        ctisel::write_tree_graph<chip>(std::cout, ctisel::operation_id::mul);
    } else if (wanted == "text") {
        ctisel::write_text<chip>(std::cout);
    } else if (wanted == "json") {
        ctisel::write_json<chip>(std::cout);
    } else {
        std::cerr << "usage: inspection [cover | tree | text | json]\n";
        return 2;
    }
}
