// Listing one rule again and again reaches the limit without the cost of lowering that many.
// expect: ctisel[limit-exceeded]
// expect: 10240
#include "check/small_core.hpp"

#include <boost/mp11/algorithm.hpp>

struct doubling : rule<op::shl<ra, lit<1>>, emit<ADD, ra, ra>> {};
template <class Member, std::size_t Count>
using repeated =
    boost::mp11::mp_apply<group, boost::mp11::mp_repeat_c<boost::mp11::mp_list<Member>, Count>>;
#ifdef MISTAKE
struct chip : target<ADD, repeated<repeated<doubling, 80>, 128>> {};
#else
struct chip : target<ADD, doubling> {};
#endif
static_assert(ctisel::verify<chip>());
