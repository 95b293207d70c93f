// A NaN takes neither a branch on a < b nor one on a >= b.
// expect: ctisel[wrong-value]
// expect: opposites<BLT,
#include <ctisel/convention.hpp>
#include <ctisel/verify_semantics.hpp>

using namespace ctisel::dsl;

struct FPR : register_class<holds<f64>, registers<"f0", "f1">> {};
using a = in<"a", FPR>;
using b = in<"b", FPR>;
using to = label<"to">;

struct BLT : instruction<pattern<op::branch<op::flt<a, b>, to>>> {};
#ifdef MISTAKE
struct BGE : instruction<pattern<op::branch<op::fge<a, b>, to>>> {};
#else
struct BGE : instruction<pattern<op::branch<op::bit_not<op::flt<a, b>>, to>>> {};
#endif

struct calls : convention<opposites<BLT, BGE>> {};
struct chip : target<BLT, BGE, calls> {};
static_assert(ctisel::verify_semantics<chip>());
