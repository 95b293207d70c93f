// A 32-bit shift wraps, but the 64-bit address unit that it is moved into does not.
// expect: ctisel[wrong-value]
// expect: scaled_load
// expect: i=0x40000000
// expect: 0x100000000
#include <ctisel/ctisel.hpp>
#include <ctisel/verify_semantics.hpp>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i64, zero_extended<i32>>, registers<"r0", "r1">> {};
using rd = out<"rd", GPR, i64>;
using b = in<"b", GPR, i64>;
using i = in<"i", GPR, i32>;
using address = op::add<b, op::mul<in<"index", GPR, i64>, imm<"scale", one_of<1, 2, 4, 8>>>>;
struct LOAD : instruction<pattern<set<rd, op::load<address>>>> {};

#ifdef MISTAKE
using offset = op::zext<i64, op::shl<i, lit<2>>>;
#else
using offset = op::shl<op::zext<i64, i>, lit<2>>;
#endif
struct scaled_load : rule<op::load<i64, op::add<b, offset>>, emit<LOAD, b, i, lit<4>>> {};

struct chip : target<LOAD, scaled_load> {};
static_assert(ctisel::verify_semantics<chip>());
