// What the conditions of a convention's claims share.
#pragma once

#include <ctisel/semantics/convention/claims.hpp>
#include <ctisel/semantics/two_runs.hpp>

namespace ctisel::inline v1::detail::semantics {

class claimed_runs : public two_runs {
public:
    constexpr claimed_runs(formula& terms, obligation_list& obligations, const target_facts& facts,
                           const convention_claim& claim)
        : two_runs(terms, obligations, facts), claim_(claim),
          demands_{facts.target, *claim.convention} {}

protected:
    /// A name under which a meaning reads all of a register.
    constexpr const text& whole_name(register_unit unit) const {
        return facts_.target.registers.named(demands_.register_name(unit)).name;
    }

    constexpr void compare_registers(register_set units) {
        for (const register_unit unit : units)
            compare_register(whole_name(unit),
                             demands_.traits(demands_.widest_class_with(unit)).bits);
    }

    const convention_claim& claim_;
    convention_demands demands_;
};

} // namespace ctisel::inline v1::detail::semantics
