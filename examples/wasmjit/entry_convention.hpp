// How an entry stub calls into a module.
#pragma once

#include <algorithm>
#include <ctisel/code.hpp>
#include <vector>

namespace wasmjit {

/// A target's own convention with two changes. The base register comes before the other integer
/// arguments. And no register survives the call, so the stub saves them all for its caller, and
/// restoring the stack pointer is enough to abandon the callee.
class entry_convention {
public:
    entry_convention(const ctisel::convention_tables& standard, ctisel::register_unit base)
        : arguments_(standard.arguments.begin(), standard.arguments.end()),
          integers_(standard.pairs_start_even ? 2 : 1, base), tables_(standard) {
        std::ranges::copy(arguments_.front().units, std::back_inserter(integers_));
        arguments_.front().units = integers_;
        tables_.arguments = arguments_;
        tables_.saved = {};
    }
    entry_convention(const entry_convention&) = delete;
    entry_convention& operator=(const entry_convention&) = delete;

    const ctisel::convention_tables& tables() const { return tables_; }

private:
    std::vector<ctisel::register_sequence> arguments_; ///< Those of integers come first.
    /// The base is listed twice where the others must keep their even and odd positions.
    std::vector<ctisel::register_unit> integers_;
    ctisel::convention_tables tables_;
};

} // namespace wasmjit
