// The operations and the convention's words for virtual machines.
#include "../0.1/expect.hpp"

#include <ctisel/ctisel.hpp>

using namespace ctisel::dsl;

template <template <class...> class... Operation>
constexpr bool are_known =
    ((ctisel::operation_id_of<Operation> != ctisel::operation_id::unknown) && ...);

int main() {
    expect(are_known<op::sadd_overflow, op::uadd_overflow, op::ssub_overflow, op::usub_overflow,
                     op::smul_overflow, op::umul_overflow>);
    expect(are_known<op::atomic_load, op::atomic_store, op::atomic_exchange,
                     op::atomic_compare_exchange, op::atomic_add, op::atomic_sub, op::atomic_and,
                     op::atomic_or, op::atomic_xor, op::fence>);
    expect(are_known<op::tail_call, op::variadic_call, op::label_address, op::indirect_jump,
                     op::read_register, op::write_register>);
}
