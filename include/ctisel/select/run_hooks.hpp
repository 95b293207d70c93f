// Calls a rule's C++ hooks with its captures. A `hana::map` is slow to compile, so one is built
// only for rules that have hooks.
#pragma once

#include <array>
#include <boost/hana/at_key.hpp>
#include <boost/hana/map.hpp>
#include <boost/hana/pair.hpp>
#include <boost/mp11/algorithm.hpp>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/hooks.hpp>
#include <ctisel/select/matcher/bytecode.hpp>
#include <ctisel/select/matcher/hooked_rules.hpp>
#include <type_traits>
#include <utility>

namespace ctisel::inline v1::detail {

template <class Attribute>
using function_of_hook = mp::mp_front<mp::mp_front<typename traits_of<Attribute>::children>>;

/// The function types of a declaration's hooks of one kind, as an `mp_list`.
template <class Owner, word Kind>
using hooks_in = mp::mp_transform<function_of_hook, attributes_of_kind<Owner, Kind>>;

/// `value_of_leaf(capture)` supplies the captures that are `in`s; it gets an integral constant.
template <class Rule, class Nodes, class ValueOfLeaf>
constexpr auto make_captures(const Nodes& at, const std::uint8_t* places,
                             ValueOfLeaf value_of_leaf) {
    const auto value_of = [&](auto capture) {
        if constexpr (Rule::model.captures[capture].operand->kind == word::in) {
            return value_of_leaf(capture);
        } else {
            return at.payload(places[capture]);
        }
    };
    return [&]<std::size_t... Capture>(std::index_sequence<Capture...> /*captures*/) {
        return boost::hana::make_map(
            boost::hana::make_pair(key<spelled_name<Rule::model.captures[Capture].operand>>,
                                   value_of(mp::mp_size_t<Capture>()))...);
    }(std::make_index_sequence<Rule::model.captures.size>());
}

/// Calls `visit(hooked_rule, places)` for the rule that a hook call names.
template <class Tables, class Visit>
constexpr auto with_hooked_rule(const std::uint8_t* call, Visit visit) {
    byte_reader code(call);
    const std::size_t number = code.number();
    return mp::mp_with_index<mp::mp_size<typename Tables::hooked>>(number, [&](auto index) {
        return visit(mp::mp_at_c<typename Tables::hooked, index>(), code.where());
    });
}

template <class Rule, class Hook, class Nodes>
constexpr auto call_pure_hook(const Nodes& at, const std::uint8_t* places) {
    const auto captures = make_captures<Rule>(
        at, places, [&](auto capture) { return at.leaf_node(places[capture]); });
    if constexpr (std::is_invocable_v<Hook, decltype(captures), decltype(at.work.ir)>) {
        return Hook{}(captures, at.work.ir);
    } else {
        return Hook{}(captures);
    }
}

template <template <class> class Nodes, class Workspace>
constexpr bool run_guard_hooks([[maybe_unused]] const Nodes<Workspace>& at,
                               [[maybe_unused]] const std::uint8_t* call) {
    if constexpr (Workspace::tables::has_hooks) {
        return with_hooked_rule<typename Workspace::tables>(
            call, [&]<class Rule>(Rule /*rule*/, const std::uint8_t* places) {
                return [&]<class... Hook>(mp::mp_list<Hook...> /*hooks*/) {
                    return (static_cast<bool>(call_pure_hook<Rule, Hook>(at, places)) && ...);
                }(hooks_in<typename Rule::declaration, word::guard_hook>());
            });
    } else {
        return false;
    }
}

template <template <class> class Nodes, class Workspace>
constexpr std::int64_t run_compute_hook([[maybe_unused]] const Nodes<Workspace>& at,
                                        [[maybe_unused]] const std::uint8_t* call,
                                        [[maybe_unused]] std::size_t which) {
    std::int64_t value = 0;
    if constexpr (Workspace::tables::has_hooks) {
        with_hooked_rule<typename Workspace::tables>(
            call, [&]<class Rule>(Rule /*rule*/, const std::uint8_t* places) {
                std::size_t number = 0;
                using hooks = hooks_in<typename Rule::declaration, word::compute_hook>;
                mp::mp_for_each<mp::mp_transform<mp::mp_identity, hooks>>(
                    [&]<class Hook>(mp::mp_identity<Hook> /*hook*/) {
                        if (number++ == which)
                            value =
                                static_cast<std::int64_t>(call_pure_hook<Rule, Hook>(at, places));
                    });
            });
    }
    return value;
}

/// Leaves are the captures that are `in`s, in order. A hooked rule makes the forms of its leaves
/// first, so counting only those gives a form's local.
constexpr std::size_t leaves_before(const rule_model& rule, std::size_t capture, bool only_forms) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < capture; ++i) {
        const operand_model& earlier = *rule.captures[i].operand;
        if (only_forms ? earlier.is_nonterminal() : earlier.kind == word::in) ++count;
    }
    return count;
}

template <class Rule, class Run, class Output>
constexpr auto operand_of_capture(Run& run, Output& out, auto capture) {
    constexpr const class_model& holder = *Rule::model.captures[capture].operand->value_class;
    constexpr std::size_t number = leaves_before(Rule::model, capture, false);
    const std::uint8_t register_class = run.goal_of_leaf(number).register_class;
    const auto half = [&](source_code source) {
        return register_operand(run.argument_value(make_argument(source, number)), register_class);
    };
    if constexpr (!holder.is_register_class) {
        constexpr std::size_t local = leaves_before(Rule::model, capture, true);
        return operand(out.form_at(run.argument_value(make_argument(source_code::local, local))));
    } else if constexpr (holder.is_pair()) {
        return std::array{half(source_code::leaf), half(source_code::leaf_high)};
    } else {
        return half(source_code::leaf);
    }
}

/// Returns the register that the hook's result is in, or the two halves of a pair.
template <class Run, class Output>
constexpr std::array<std::uint32_t, 2>
run_emit_hook(Run& run, Output& out, const std::uint8_t* call, std::uint8_t goal_number) {
    using tables = typename std::remove_cvref_t<decltype(run.where().work)>::tables;
    return with_hooked_rule<tables>(
        call,
        [&]<class Rule>(Rule /*rule*/, [[maybe_unused]] const std::uint8_t* places)
            -> std::array<std::uint32_t, 2> {
            if constexpr (Rule::model.emits_with_hook) {
                using hook_type =
                    mp::mp_front<hooks_in<typename Rule::declaration, word::emit_hook>>;
                const auto captures = make_captures<Rule>(run.where(), places, [&](auto capture) {
                    return operand_of_capture<Rule>(run, out, capture);
                });
                hook_emitter<typename tables::target, Output> emitter(out);
                const auto pack = [&](const operand& value) {
                    return packed_register(
                        emitter.in_class(value, tables::goals[goal_number].register_class));
                };
                if constexpr (Rule::model.results.size == 0) {
                    hook_type{}(captures, emitter);
                } else if constexpr (Rule::model.results[0].value_class->is_pair()) {
                    const std::array<operand, 2> halves = hook_type{}(captures, emitter);
                    return {pack(halves[0]), pack(halves[1])};
                } else {
                    return {pack(hook_type{}(captures, emitter)), 0};
                }
            }
            return {};
        });
}

} // namespace ctisel::inline v1::detail
