// The function builder: variables and labels go in, and SSA form comes out.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ctisel/ir/builder/flow_maker.hpp>
#include <ctisel/ir/builder/flow_passes.hpp>
#include <ctisel/ir/builder/switch_lowering.hpp>
#include <initializer_list>
#include <span>

namespace ctisel::inline v1 {

/// After a mistake it goes on accepting calls, and `finish` reports the first one.
template <class Storage>
class basic_function {
    using node = detail::builder::node;
    using operation_shape = detail::builder::operation_shape;
    using values = std::span<const ir_value>;
    template <template <class...> class Operation>
    static constexpr const operation_shape& shape_of = detail::builder::shape_of<Operation<>>;

public:
    constexpr explicit basic_function(function_type type = {}, const build_options& options = {})
        : options_(options) {
        reset(type);
    }

    /// Starts another function, and keeps the options and the memory.
    constexpr void reset(function_type type) {
        f_.start(type);
        f_.folds = options_.folds;
        f_.keeps_operands = !options_.drops_dead_code;
        is_finished_ = false;
        finish_flow_ = nullptr;
    }

    [[gnu::always_inline]] constexpr function_type signature() const { return f_.signature(); }
    constexpr build_options& options() { return options_; }

    // Leaves.

    constexpr ir_value parameter(std::size_t position) {
        if (position < signature().parameters.size()) return static_cast<ir_value>(position + 1);
        return ir_value{f_.fail_to_make(build_error::unknown_handle, operation_id::argument)};
    }

    /// An integer gives the bits, even of a float.
    template <class Type>
    constexpr ir_value constant(std::integral auto bits) {
        return constant(type_id_of<Type>, static_cast<std::int64_t>(bits));
    }
    template <class Type>
    constexpr ir_value constant(std::floating_point auto number) {
        static_assert(detail::builder::is_float(type_id_of<Type>),
                      "ctisel[type-contradiction]: only f32 and f64 are made from a float");
        return constant(type_id_of<Type>,
                        detail::float_bits(number, detail::type_model_of<Type>.bits));
    }
    constexpr ir_value constant(type_id type, std::int64_t bits) {
        return ir_value{f_.constant(type, bits)};
    }
    /// A constant that is made once, at the top of the function, and not again near each user. That
    /// saves time where its users take it as an immediate.
    constexpr ir_value shared_constant(type_id type, std::int64_t bits) {
        return ir_value{f_.hoist(f_.constant(type, bits))};
    }
    constexpr ir_value undefined(type_id type) {
        return ir_value{f_.leaf(operation_id::undefined, type, 0, node::is_copied)};
    }
    /// The address of a function or a datum. Its number comes back in the relocations.
    constexpr ir_value symbol(std::uint32_t number) {
        return address(operation_id::symbol, number);
    }
    /// The address of new memory in the frame.
    constexpr ir_value slot(std::uint32_t size, std::uint32_t alignment) {
        return address(operation_id::frame_slot, f_.add_slot({size, alignment}));
    }
    /// A reserved register, by `unit_of<Target, "name">`.
    constexpr ir_value machine_register(type_id type, register_unit unit) {
        return ir_value{f_.hoist(f_.leaf(operation_id::machine_register, type, unit, {}))};
    }

    // Operations.

    /// `make<op::add>(a, b)`, or `make<op::load, i32>(p)` where the operands do not settle the
    /// type.
    template <template <class...> class Operation, class Type = void>
    constexpr ir_value make(std::convertible_to<ir_value> auto... operands) {
        constexpr type_id stated =
            detail::builder::stated_type<Operation, Type, sizeof...(operands)>();
        return add_known<detail::builder::shape_of<Operation<>>, stated>(ir_value{operands}...);
    }
    /// For a standard operation that is known only at run time. The type may be `none`, if the
    /// operands settle it.
    constexpr ir_value make(operation_id operation, type_id type,
                            std::convertible_to<ir_value> auto... operands) {
        return add_unknown(operation, type, ir_value{operands}...);
    }
    constexpr ir_value make(operation_id operation, type_id type, values operands) {
        return add_standard(operation, type, operands);
    }

    /// These are for a front end that has checked the types itself, since a mistake here has
    /// undefined behaviour. They do not fold. The type is the result's, or `none` if there is none.
    /// The operation has at most one result, and neither calls nor ends its block.
    template <template <class...> class Operation>
    [[gnu::always_inline]] constexpr ir_value
    make_unchecked(type_id type, std::same_as<ir_value> auto... operands) {
        static_assert(shape_of<Operation>.is_ordinary &&
                          shape_of<Operation>.is_simple_with(sizeof...(operands)),
                      "ctisel[not-for-make]: use make for this operation, or for so many operands");
        const std::array<ir_value, sizeof...(operands)> given{operands...};
        return ir_value{
            f_.add_unchecked(shape_of<Operation>, shape_of<Operation>.id, type, std::span(given))};
    }
    [[gnu::always_inline]] constexpr ir_value
    make_unchecked(operation_id operation, type_id type, std::same_as<ir_value> auto... operands) {
        const std::array<ir_value, sizeof...(operands)> given{operands...};
        const auto& shapes = detail::builder::standard_shapes<Storage>;
        return ir_value{f_.add_unchecked(shapes[static_cast<std::size_t>(operation)], operation,
                                         type, std::span(given))};
    }

    /// For a node that has several results. Position 0 is the node's own value.
    constexpr ir_value result(ir_value of, std::uint32_t position) {
        std::uint32_t at = f_.number_of(of);
        for (; position != 0 && f_.nodes()[at].has(node::has_more_results); --position) ++at;
        return ir_value{position == 0 ? at : f_.fail_to_make(build_error::unknown_handle)};
    }
    /// For a load or a store. One that is not `plain` is kept even if nothing uses it.
    constexpr ir_value set_access(ir_value of, access_mode access) {
        node& it = f_.nodes()[f_.number_of(of)];
        if (it.operand_count == 0) return ir_value{f_.refuse(of, operation_id::load)};
        if (access == access_mode::plain) return of;
        it.add(access == access_mode::trapping ? node::traps : node::is_volatile);
        it.is_needed = true;
        return of;
    }

    /// `call<i32>(callee, a, b)` gives the first result. The callee is a `symbol` or any address.
    template <class... Results>
    constexpr ir_value call(ir_value callee, std::convertible_to<ir_value> auto... arguments) {
        const std::array<ir_value, sizeof...(arguments)> given{arguments...};
        for (const ir_value each : given)
            if (type(each) == type_id::none) return ir_value{f_.refuse(each, operation_id::call)};
        return add_call(callee, given, detail::type_ids_of<Results...>);
    }
    /// This one checks the arguments against the callee's type.
    constexpr ir_value call(function_type type, ir_value callee, values arguments) {
        if (!fit(arguments, type.parameters, operation_id::call)) return {};
        return add_call(callee, arguments, type.results);
    }
    /// For a C function with an ellipsis. `type` has the parameters before that.
    constexpr ir_value variadic_call(function_type type, ir_value callee, values arguments) {
        const std::size_t named = type.parameters.size();
        if (!fit(arguments.first(named < arguments.size() ? named : arguments.size()),
                 type.parameters, operation_id::variadic_call))
            return {};
        const values given = gather({callee, constant<dsl::i32>(named)}, arguments);
        return with_results(
            f_.add_any(shape_of<dsl::op::variadic_call>, first_of(type.results), given),
            type.results);
    }

    // Variables.

    constexpr ir_variable variable(type_id type) { return ir_variable{f_.new_variable(type)}; }
    constexpr ir_variable variable(ir_value initial) {
        if (type(initial) == type_id::none)
            return ir_variable{f_.refuse(initial, operation_id::unknown)};
        const ir_variable made = variable(type(initial));
        set(made, initial);
        return made;
    }
    constexpr ir_value get(ir_variable from) { return ir_value{f_.get(from)}; }
    constexpr void set(ir_variable to, ir_value value) { f_.set(to, value); }

    // Control flow. What follows an exit is dropped, up to the next label that is placed.

    constexpr ir_label new_label() {
        finish_flow_ = [](basic_function& self) {
            self.flow_passes_.run(self.f_, self.options_.most_phi_operands);
        };
        return ir_label{f_.new_block()};
    }
    /// The code before it falls through.
    constexpr ir_label place(ir_label label) {
        f_.place(label);
        return label;
    }
    constexpr void jump(ir_label to) { f_.jump(to); }
    /// Goes to the label if the `i1` is true, and otherwise on.
    constexpr void branch(ir_value condition, ir_label to, likelihood hint = likelihood::unknown) {
        f_.branch(condition, to, hint);
    }
    constexpr void switch_on(ir_value value, std::span<const switch_case> cases,
                             ir_label otherwise) {
        if (f_.knows(otherwise, operation_id::jump_table))
            detail::builder::switch_lowering(f_, options_, value, otherwise).run(cases, cases_);
    }
    constexpr void switch_on(ir_value value, std::initializer_list<switch_case> cases,
                             ir_label otherwise) {
        switch_on(value, std::span(cases), otherwise);
    }
    /// The index must be below the number of labels.
    constexpr void jump_table(ir_value index, std::span<const ir_label> labels) {
        jump_among(operation_id::jump_table, index, labels);
    }
    /// For `indirect_jump`. It is zero for a label that cannot be reached.
    constexpr ir_value label_address(ir_label label) {
        if (!f_.knows(label, operation_id::label_address)) return {};
        f_.blocks[static_cast<std::size_t>(label)].is_address_taken = true;
        return ir_value{f_.leaf(operation_id::label_address, options_.pointer,
                                static_cast<std::uint32_t>(label),
                                static_cast<node::flag>(node::is_copied | node::is_unusual))};
    }
    /// The address must be that of one of the labels.
    constexpr void indirect_jump(ir_value address, std::span<const ir_label> labels) {
        jump_among(operation_id::indirect_jump, address, labels);
    }

    constexpr void ret(std::convertible_to<ir_value> auto... results) {
        const std::array<ir_value, sizeof...(results)> given{results...};
        add_return(std::span(given));
    }
    constexpr void ret(values results) { add_return(results); }
    /// The callee must give the results that this function does.
    constexpr void tail_call(ir_value callee, std::convertible_to<ir_value> auto... arguments) {
        make<dsl::op::tail_call>(callee, arguments...);
    }
    constexpr void tail_call(ir_value callee, values arguments) {
        f_.add_any(shape_of<dsl::op::tail_call>, type_id::none, gather({callee}, arguments));
    }
    constexpr void trap() { make<dsl::op::trap>(); }

    /// The nodes from here on carry this number. `compile` maps the code back to it.
    constexpr void mark(std::uint32_t number) { f_.set_mark(number); }

    // What is known so far.

    /// It is `none` for a node without a result.
    constexpr type_id type(ir_value of) const { return f_.nodes()[f_.number_of(of)].type; }
    constexpr bool is_constant(ir_value value) const {
        return detail::builder::is_constant(f_.nodes()[f_.number_of(value)]);
    }
    /// Of a constant. It is sign-extended, except that an `i1` is 0 or 1.
    constexpr std::int64_t bits(ir_value of) const {
        return f_.nodes()[f_.number_of(of)].payload();
    }

    /// Builds SSA form. The result lasts until `reset`.
    constexpr const basic_function_ir<Storage>& finish() {
        if (!is_finished_ && f_.is_sound()) {
            if (finish_flow_ != nullptr) {
                finish_flow_(*this);
            } else {
                detail::builder::order_only_block(f_);
            }
        }
        is_finished_ = true;
        return f_;
    }

private:
    constexpr ir_value address(operation_id operation, std::uint32_t number) {
        return ir_value{f_.leaf(operation, options_.pointer, number, node::is_copied)};
    }

    // These two take the operands in registers. Where bytes do not count, each has its own copy of
    // the checks, and for a known operation most of those fold away.

    template <const operation_shape& Shape, type_id Stated>
#ifndef __OPTIMIZE_SIZE__
    [[gnu::flatten, gnu::noinline]]
#endif
    constexpr ir_value add_known(std::same_as<ir_value> auto... operands) {
        const std::array<ir_value, sizeof...(operands)> given{operands...};
        if constexpr (Shape.is_simple_with(given.size())) {
            constexpr auto folder = detail::builder::folder_for<Shape>();
            return ir_value{f_.add(Shape, Stated, std::span(given), folder)};
        } else {
            return ir_value{f_.add_any(Shape, Stated, given)};
        }
    }

#ifndef __OPTIMIZE_SIZE__
    [[gnu::flatten, gnu::noinline]]
#endif
    constexpr ir_value add_unknown(operation_id operation, type_id stated,
                                   std::same_as<ir_value> auto... operands) {
        const std::array<ir_value, sizeof...(operands)> given{operands...};
        return add_standard(operation, stated, std::span(given));
    }

    template <std::size_t Count>
    constexpr ir_value add_standard(operation_id operation, type_id stated,
                                    std::span<const ir_value, Count> operands) {
        const auto number = static_cast<std::size_t>(operation);
        const auto& shapes = detail::builder::standard_shapes<Storage>;
        if (number >= detail::standard_operation_count || !shapes[number].is_ordinary)
            return ir_value{f_.fail_to_make(build_error::unsuitable_operation, operation)};
        if (!shapes[number].is_simple_with(operands.size())) [[unlikely]]
            return ir_value{f_.add_any(shapes[number], stated, operands)};
        return ir_value{
            f_.add(shapes[number], stated, operands, &detail::builder::fold_constants<true>)};
    }

    template <std::size_t Count>
    constexpr void add_return(std::span<const ir_value, Count> results) {
        if (fit(results, signature().results, operation_id::ret))
            f_.append(operation_id::ret, type_id::none, results, true);
        f_.end_block();
    }

    static constexpr type_id first_of(std::span<const type_id> results) {
        return results.empty() ? type_id::none : results[0];
    }
    constexpr ir_value with_results(std::uint32_t made, std::span<const type_id> results) {
        for (std::size_t i = 1; i < results.size(); ++i) f_.add_result(made, results[i]);
        return ir_value{made};
    }
    constexpr ir_value add_call(ir_value callee, values arguments,
                                std::span<const type_id> results) {
        return with_results(f_.add_call(first_of(results), callee, arguments), results);
    }

    constexpr values gather(std::initializer_list<ir_value> first, values rest) {
        gathered_.clear();
        if (!gathered_.try_append(first) || !gathered_.try_append(rest))
            f_.fail(build_error::too_large);
        return gathered_.all();
    }

    constexpr bool fit(values given, std::span<const type_id> wanted, operation_id user) {
        if (given.size() != wanted.size()) return f_.fail(build_error::wrong_operand_count, user);
        for (std::size_t i = 0; i != given.size(); ++i) {
            if (type(given[i]) == wanted[i] && wanted[i] != type_id::none) continue;
            f_.refuse(given[i], user);
            return false;
        }
        return true;
    }

    constexpr void jump_among(operation_id operation, ir_value chooser,
                              std::span<const ir_label> labels) {
        f_.jump_among(operation, chooser, labels.size(), [&](std::size_t i) { return labels[i]; });
    }

    build_options options_;
    detail::builder::flow_maker<Storage> f_;
    /// It is set with the first label, so a program that makes none carries none of those passes.
    void (*finish_flow_)(basic_function&) = nullptr;
    detail::builder::flow_passes<Storage> flow_passes_;
    detail::builder::array_in<Storage, ir_value> gathered_;
    detail::builder::case_array<Storage> cases_;
    bool is_finished_ = false;
};

/// It grows on the heap. `basic_function<fixed_storage<N>>` has room for `N` nodes in itself.
using function = basic_function<heap_storage>;

} // namespace ctisel::inline v1
