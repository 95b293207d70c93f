// What wasmjit adds to ctisel's function builder: conditions, traps and the context.
#pragma once

#include "decode/limits.hpp"
#include "runtime/context.hpp"

#include <array>
#include <ctisel/function.hpp>
#include <optional>
#include <vector>

namespace wasmjit {

using ctisel::operation_id;
using value = ctisel::ir_value;
using ctisel::ir_label;
namespace op = ctisel::dsl::op;

/// All that the IR depends on in a target.
struct target_traits {
    type_id pointer{};
    bounds_checks checks{};
    ctisel::register_unit base_register = 0; ///< It holds the memory's base.
    bool adds_index = true;                  ///< An access can add two registers by itself.
    bool selects_linear_address = false;
    /// Addresses are kept beyond branches and labels, though they take registers.
    bool favours_size = false;
};

/// A comparison that is not in the IR yet. Each user emits it right where it is needed, in the
/// sense that it needs, and it only becomes an integer if the program asks for one.
struct condition {
    operation_id comparison{};
    value left{};
    value right{};
    bool negated = false; ///< Only for orderings of floats, which have no opposite operation.

    condition operator!() const {
        const operation_id opposite = ctisel::opposite_comparison(comparison);
        if (opposite == operation_id::unknown) return {comparison, left, right, !negated};
        return {opposite, left, right};
    }
};

class ir_builder {
public:
    static constexpr std::uint32_t no_stretch = 0;

    /// It neither folds nor looks for dead code, since whatever made the module has done that.
    ctisel::function f;

    ir_builder(const target_traits& target, const context_layout& layout)
        : f({}, {.pointer = target.pointer, .folds = false, .drops_dead_code = false}),
          target_(target), layout_(layout) {}

    const target_traits& target() const { return target_; }
    const context_layout& layout() const { return layout_; }

    void begin_function(type_span parameters, type_span results);
    /// Adds the trap stubs, which are cold, after everything else.
    void end_function();

    /// For operands whose types validation has checked. A build with assertions checks them again.
    [[gnu::always_inline]] value make_valid(operation_id operation, type_id type,
                                            auto... operands) {
        return checks_again ? f.make(operation, type, operands...)
                            : f.make_unchecked(operation, type, operands...);
    }
    template <template <class...> class Operation>
    [[gnu::always_inline]] value make_valid(type_id type, auto... operands) {
        return checks_again ? f.make<Operation>(operands...)
                            : f.make_unchecked<Operation>(type, operands...);
    }
    /// An operation whose result has the type of its operands.
    value binary(operation_id operation, value left, value right) {
        return f.make(operation, type_id::none, left, right);
    }

    // Conditions.
    condition is_nonzero(value integer) {
        if (integer == latest_truth_) return latest_test_;
        const type_id type = f.type(integer);
        return {operation_id::ne, integer, type == type_id::i32 ? zero_ : f.constant(type, 0)};
    }
    value as_integer(const condition& test);
    value select(const condition& test, value if_true, value if_false);

    // Control flow.
    ir_label new_label();
    /// Some path to the label avoids the stretches from `first_bypassed` on.
    void place(ir_label at, std::uint32_t first_bypassed);
    void branch(const condition& test, ir_label taken);
    void trap(trap_kind kind) { f.jump(trap_label(kind)); }
    void trap_if(const condition& test, trap_kind kind);
    /// It changes at each label and each branch that is not to a trap.
    std::uint32_t stretch() const { return stretch_; }
    /// Whether every path to here passes that stretch, and no loop starts on the way.
    bool dominates(std::uint32_t earlier) const { return stretches_[earlier].dominates; }
    /// Whether to use what was computed in that stretch.
    bool is_available(std::uint32_t made_in) const {
        return made_in == stretch_ || (target_.favours_size && dominates(made_in));
    }
    std::uint32_t call_count() const { return call_count_; }

    // Calls. The back end passes one result; any others go through the exchange area.
    value call(value callee, std::span<const value> arguments, type_span parameters,
               type_span results);
    value call_host(field routine, std::span<const value> arguments, type_span results);
    void return_values(std::span<const value> results);

    // Addresses.
    value base() const { return base_; }
    /// An i32, taken as unsigned, in the pointer's type.
    value widen(value index);
    value pointer_constant(std::int64_t bits) { return f.constant(target_.pointer, bits); }
    value displace(value address, std::int64_t offset) {
        return offset == 0
                   ? address
                   : make_valid<op::add>(target_.pointer, address, pointer_constant(offset));
    }
    value load(type_id type, value address) { return f.make(operation_id::load, type, address); }
    void store(value address, value stored) { f.make<op::store>(address, stored); }
    value load_context(type_id type, std::int64_t offset) {
        return load(type, displace(base(), offset));
    }
    void store_context(std::int64_t offset, value stored) {
        store(displace(base(), offset), stored);
    }

private:
#ifdef NDEBUG
    static constexpr bool checks_again = false;
#else
    static constexpr bool checks_again = true;
#endif

    struct stretch_facts {
        std::uint32_t dominator;
        bool dominates;
    };

    void begin_stretch(std::uint32_t dominator);
    [[gnu::noinline]] void add_stretches();
    [[gnu::noinline]] void branch_around(const condition& test, ir_label taken);
    /// The i1 of a comparison, leaving `negated` to the caller.
    value compare(const condition& test) {
        return make_valid(test.comparison, type_id::i1, test.left, test.right);
    }
    ir_label trap_label(trap_kind kind);
    void raise(value kind);

    target_traits target_;
    context_layout layout_;
    std::uint32_t stretch_ = no_stretch;
    std::vector<stretch_facts> stretches_ = std::vector<stretch_facts>(64);
    std::uint32_t call_count_ = 0;
    std::array<ir_label, trap_kind_count> trap_labels_{}; ///< Each is made when it is first needed.

    /// For size, a comparison that has gone through a local is made again where it is tested.
    std::optional<value> latest_truth_;
    condition latest_test_;

    // Selection takes time for each node, so the commonest leaves are made once.
    value base_{};
    value zero_{}; ///< An i32 to compare with.
};

} // namespace wasmjit
