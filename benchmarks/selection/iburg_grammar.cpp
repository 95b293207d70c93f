#include "selection/iburg_grammar.hpp"

#include "selection/tree_rules.hpp"

namespace bench {

using namespace ctisel::detail;
using std::to_string;

namespace {

constexpr std::string_view prologue = R"(%{
#include "selection/iburg_runtime.hpp"
using namespace bench::iburg;
static std::byte* next_state;
#define NODEPTR_TYPE node*
#define OP_LABEL(p) ((p)->terminal)
#define LEFT_CHILD(p) ((p)->kids[0])
#define RIGHT_CHILD(p) ((p)->kids[1])
#define STATE_LABEL(p) ((p)->state)
#define STATE_TYPE void*
#define ALLOC(size) ((struct burm_state*)((next_state += (size)) - (size)))
#define burm_assert(condition, complaint)
#define assert(condition)
%}
%start g0
)";

constexpr std::string_view before_actions = R"(%%
static_assert(sizeof(struct burm_state) <= state_bytes);
static sink* out;
static std::uint32_t next_register;
#define REDUCE(p, goal, made) reduce(p, burm_rule((p)->state, burm_##goal##_NT), made)

static std::uint32_t reduce(node* p0, int rule, form* made) {
    switch (rule) {
)";

constexpr std::string_view epilogue = R"(    }
    abort();
}

extern "C" [[gnu::visibility("default")]]
std::uint64_t iburg_select(std::span<node* const> roots, std::byte* memory, sink& code) {
    std::uint64_t cost = 0;
    out = &code;
    next_register = 0;
    for (node* root : roots) {
        next_state = memory;
        if (!burm_label(root)) return 0;
        cost += ((struct burm_state*)root->state)->cost[burm_g0_NT];
        REDUCE(root, g0, nullptr);
    }
    return cost;
}
)";

std::string name_of(int terminal) { return std::string("T") += to_string(terminal); }

} // namespace

std::string nonterminal_of(std::size_t goal) { return std::string("g") += to_string(goal); }

iburg_grammar::iburg_grammar(const subject& target, std::initializer_list<const forest*> inputs)
    : target_(target), rules_(tree_rules_of(target)) {
    for (const std::size_t id : rules_) {
        const variant& each = target.variants[id];
        for (std::size_t i = 0; !each.is_conversion && i < each.rule->nodes.size; ++i)
            if (is_constant(each.rule->nodes[i])) guards_.push_back({each.rule, i});
    }
    for (const forest* input : inputs)
        for (const graph& ir : *input)
            for (std::uint32_t i = 0; i < ir.size(); ++i) terminal_of(ir, dag_value{i});

    for (const std::size_t id : rules_) {
        const variant& each = target.variants[id];
        add_production(nonterminal_of(target.pattern_of(id).goal()),
                       each.is_conversion ? nonterminal_of(each.from_goal) : pattern_of(each, 0),
                       target.cycles[id], action_of(target, id));
    }
    add_leaves_and_roots();
    assemble();
}

int iburg_grammar::terminal_of(const graph& ir, dag_value node) {
    return terminal_of(ir.operation(node), ir.type(node), ir.constant(node));
}

int iburg_grammar::terminal_of(operation_id operation, type_id type, std::int64_t payload) {
    const auto number_of = [&](const std::vector<bool>& passed) {
        return terminals_.try_emplace({operation, type, passed}, terminals_.size() + 1)
            .first->second;
    };
    if (operation != operation_id::constant) return number_of({});
    int& known = constants_[{type, payload}];
    if (known != 0) return known;
    std::vector<bool> passed;
    for (const auto& [rule, node] : guards_) {
        const type_model& wanted = *rule->nodes[node].type;
        passed.push_back(wanted.id == type &&
                         admits(*rule, node, canonical_constant(payload, wanted.bits)));
    }
    return known = number_of(passed);
}

std::string iburg_grammar::pattern_of(const variant& of, std::size_t node) {
    const pattern_node& at = of.rule->nodes[node];
    if (at.source->kind == word::in)
        return nonterminal_of(target_.model.goal_of(*at.source->operand->value_class, *at.type));
    if (is_constant(at)) return nonterminal_for({of.rule, node});

    std::string text = name_of(terminal_of(matched_operation(*at.source), at.type->id, 0));
    std::vector<std::string> kids;
    for (std::size_t child = node + 1; child < node + at.extent;
         child += of.rule->nodes[child].extent)
        kids.push_back(pattern_of(of, child));
    if (((of.swapped >> node) & 1U) != 0) std::swap(kids[0], kids[1]);
    for (std::size_t i = 0; i < kids.size(); ++i) text.append(i == 0 ? "(" : ",").append(kids[i]);
    return kids.empty() ? text : text + ')';
}

/// A guard that only one terminal passes needs no nonterminal, and that is quicker.
std::string iburg_grammar::nonterminal_for(const guard& wanted) {
    std::size_t number = 0;
    while (guards_[number].rule != wanted.rule || guards_[number].node != wanted.node) ++number;
    std::set<int> passing;
    for (const auto& [kind, terminal_number] : terminals_)
        if (const auto& passed = std::get<2>(kind); !passed.empty() && passed[number])
            passing.insert(terminal_number);
    if (passing.size() == 1) return name_of(*passing.begin());

    std::string& name = guard_names_[passing];
    if (!name.empty()) return name;
    name.append("k").append(to_string(guard_names_.size()));
    for (const int each : passing) add_production(name, name_of(each), 0, "");
    return name;
}

void iburg_grammar::add_production(const std::string& goal, const std::string& pattern, int cost,
                                   const std::string& action) {
    const std::string number = to_string(++production_count_);
    productions_ += goal + ": " + pattern + " = " + number + " (" + to_string(cost) + ");\n";
    if (!action.empty())
        actions_.append("    case ").append(number).append(": { ").append(action).append(" }\n");
}

/// A tree's leaves may be registers, and its root may be a value in any register.
void iburg_grammar::add_leaves_and_roots() {
    const goal_table& table = target_.model.goals;
    for (std::size_t type = 0; type < target_.model.catalog.types.size; ++type) {
        const std::uint8_t goal = goal_of_given(machine_register_leaf, table.types[type]);
        if (goal == ctisel::absent) continue;
        const int given =
            terminal_of(operation_id::machine_register, target_.model.catalog.types[type]->id, 0);
        add_production(nonterminal_of(goal), name_of(given), 0,
                       "return p0->payload | physical_bit;");
    }
    for (std::size_t goal = 0; goal < table.goals.size; ++goal) {
        if (table.goals[goal].kind != goal_kind::one_register) continue;
        const std::string name = nonterminal_of(goal);
        add_production(nonterminal_of(statement_goal), name, 0,
                       std::string("return REDUCE(p0, ") + name + ", nullptr);");
    }
}

void iburg_grammar::assemble() {
    text_ = prologue;
    for (std::size_t number = 1; number <= terminals_.size(); ++number)
        text_.append("%term T")
            .append(to_string(number))
            .append("=")
            .append(to_string(number))
            .append("\n");
    text_.append("%%\n")
        .append(productions_)
        .append(before_actions)
        .append(actions_)
        .append(epilogue);
}

} // namespace bench
