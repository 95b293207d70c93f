// Lowers random rules at run time, with the functions that lower real targets at compile time.
#pragma once

#include "random_rules.hpp"

#include <ctisel/ctisel.hpp>
#include <deque>
#include <memory>
#include <string>

namespace random_rules {

namespace declared {

using namespace ctisel::dsl;

struct home : register_class<holds<i8>, registers<"r0", "r1">, default_class> {};
struct narrow : register_class<holds<i8>, registers<"r0">> {};
struct apart : register_class<holds<i8>, registers<"c0">> {};
struct mode : nonterminal<holds<i8>> {};
struct older : feature<> {};
struct newer : feature<implies<older>> {};
struct rival : feature<excludes<older>> {};
using all_legal = legal<operations<op::constant, op::neg, op::sub, op::add>, types<i8>>;

} // namespace declared

namespace model = ctisel::detail;

/// Rule `n` becomes an instruction or a form whose name is that number.
class syntax_builder {
    using term = model::term;
    using word = model::word;
    using terms = std::vector<const term*>;

public:
    const term& target(const std::vector<rule>& rules) {
        terms members(std::begin(places), std::end(places));
        members.insert(members.end(), std::begin(features), std::end(features));
        members.push_back(&model::term_of<declared::all_legal>);
        for (std::size_t i = 0; i < rules.size(); ++i) members.push_back(declare(rules[i], i));
        return *make(word::target, members);
    }

private:
    static constexpr const term* places[] = {
        &model::term_of<declared::home>, &model::term_of<declared::narrow>,
        &model::term_of<declared::apart>, &model::term_of<declared::mode>};
    static constexpr const term* features[] = {&model::term_of<declared::older>,
                                               &model::term_of<declared::newer>,
                                               &model::term_of<declared::rival>};

    const term* const* keep(const terms& children) { return lists_.emplace_back(children).data(); }

    term* make(word is, const terms& children, const std::string& name = {}, int value = 0,
               int highest = 0) {
        term& made = terms_.emplace_back(
            model::make_term(model::traits_of_word(is),
                             {model::make_text(names_.emplace_back(name)), highest, value},
                             keep(children), children.size()));
        if (model::operand_words.contains(is))
            made.operand =
                &operands_.emplace_back(model::lower_operand(is, made.name, made.children));
        return &made;
    }
    const term* number(word is, int value, int highest = 0) {
        return make(is, {}, {}, value, highest);
    }

    template <template <class...> class Operation>
    const term* apply(const terms& operands) {
        return &terms_.emplace_back(
            model::apply(model::term_of<Operation<>>, keep(operands), operands.size()));
    }

    const term* expression(const condition& where) {
        namespace op = ctisel::dsl::op;
        const term* self = make(word::self, {});
        const term* low_bits = apply<op::bit_and>({self, number(word::lit, 7)});
        const term* measures[] = {self,
                                  low_bits,
                                  apply<op::srem>({self, number(word::lit, 3)}),
                                  apply<op::ctz>({self}),
                                  apply<op::popcount>({low_bits}),
                                  self};
        const terms sides{measures[static_cast<int>(where.of)], number(word::lit, where.number)};
        const term* relations[] = {apply<op::eq>(sides), apply<op::ne>(sides),
                                   apply<op::slt>(sides), apply<op::uge>(sides)};
        return relations[static_cast<int>(where.is)];
    }

    const term* constant(const guard& admits, int name) {
        if (admits.is_literal) return number(word::lit, admits.lowest);
        terms guards{number(word::range, admits.lowest, admits.highest),
                     number(word::multiple_of, admits.multiple)};
        terms members;
        for (const int member : admits.members) members.push_back(number(word::lit, member));
        if (!members.empty()) guards.push_back(make(word::one_of, members));
        if (admits.where.of != measure::nothing)
            guards.push_back(make(word::where, {expression(admits.where)}));
        return make(word::imm, guards, std::to_string(name));
    }

    const term* pattern(const tree& at) {
        terms operands;
        for (const tree& operand : at.operands) operands.push_back(pattern(operand));
        switch (at.is) {
        case kind::leaf: return make(word::in, {places[at.in]}, std::to_string(at.name));
        case kind::constant: return constant(at.admits, at.name);
        case kind::neg: return apply<ctisel::dsl::op::neg>(operands);
        case kind::sub: return apply<ctisel::dsl::op::sub>(operands);
        default: return apply<ctisel::dsl::op::add>(operands);
        }
    }

    terms attributes_of(const rule& described) {
        const term* source = pattern(described.source);
        terms attributes;
        if (described.gives == mode) {
            attributes.push_back(places[mode]);
        } else {
            source = make(word::set, {make(word::out, {places[described.gives]}, "d"), source});
        }
        attributes.insert(attributes.end(),
                          {make(word::pattern, {source}), number(word::bytes, described.costs[0]),
                           number(word::cycles, described.costs[1]),
                           number(word::priority, described.priority)});
        for (unsigned i = 0; i < std::size(features); ++i) {
            if (((described.needs >> i) & 1U) != 0)
                attributes.push_back(make(word::needs, {features[i]}));
            if (((described.lacks >> i) & 1U) != 0)
                attributes.push_back(make(word::lacks, {features[i]}));
        }
        if (described.is_ordered)
            attributes.push_back(make(word::where, {apply<ctisel::dsl::op::slt>(
                                                       {constant({}, first_constant_name),
                                                        constant({}, first_constant_name + 1)})}));
        return attributes;
    }

    const term* declare(const rule& described, std::size_t position) {
        term& made = *make(described.gives == mode ? word::form : word::instruction,
                           attributes_of(described), std::to_string(position));
        made.where = {"random", static_cast<int>(position) + 1};
        made.instruction = &instructions_.emplace_back(model::lower_instruction(made));
        made.rules = {&rules_.emplace_back(model::lower_rule(made, *made.instruction, 0)), 1};
        return &made;
    }

    std::deque<std::string> names_;
    std::deque<terms> lists_;
    std::deque<term> terms_;
    std::deque<model::operand_model> operands_;
    std::deque<model::instruction_model> instructions_;
    std::deque<model::rule_model> rules_;
};

/// Too large for the stack.
struct run_time_target {
    explicit run_time_target(const std::vector<rule>& rules)
        : members(model::gather_members(syntax.target(rules))) {}

    syntax_builder syntax;
    model::target_members members;
    model::opcode_table opcodes = model::number_instructions(model::order_instructions(members));
    model::target_catalog catalog = model::make_catalog(members);
    model::register_file registers = model::make_register_file(catalog);
    model::feature_model features = model::make_feature_model(members, catalog);
    model::goal_table goals = model::make_goal_table(members, catalog);
    model::target_model whole{members, opcodes, catalog, registers, features, goals};
    model::shape_groups groups = model::group_by_shape(members);
    model::interval_trees trees = model::build_interval_trees(groups);
    model::chain_links chains = model::link_goals(whole, groups);
    model::rule_index index{whole, groups, trees, chains};
};

} // namespace random_rules
