// Writes the C++ that a user of iburg would, for each rule.
#include "selection/iburg_grammar.hpp"

#include <sstream>

namespace bench {

using namespace ctisel::detail;

namespace {

/// Position N is `pN`, the leaf at edge N is `rN`, and local N is `lN`.
class action_writer {
public:
    action_writer(const subject& target, std::size_t variant)
        : goals_(target.model.goals), chunk_(target.chunk_with(variant)),
          pattern_(target.pattern_of(variant)), program_(target.program_of(variant)) {
        const ctisel::detail::variant& own = target.variants[variant];
        is_free_ = own.is_conversion &&
                   target.model.between_goals(own.from_goal, own.to_goal) == conversion::free;
    }

    std::string write() {
        for (std::size_t i = 0; i < pattern_.entered_count(); ++i)
            out_ << "node* p" << i + 1 << " = " << node_at(pattern_.entered()[i]) << "; ";
        for (std::size_t i = 0; i < pattern_.leaf_count(); ++i) {
            const leaf next = pattern_.leaf_at(i);
            if (goals_.goals[next.goal].kind != goal_kind::form)
                out_ << "auto r" << +next.edge << " = " << reduction_of(next.edge) << "nullptr); ";
        }
        if (is_free_) {
            out_ << "return r" << +root_edge << ";";
        } else {
            for (const decoded_step& step : program_.steps) write_step(step);
        }
        return out_.str();
    }

private:
    static std::string node_at(edge at) {
        std::ostringstream text;
        if (at == root_edge) return "p0";
        text << "p" << position_of(at) << "->kids[" << operand_of(at) << "]";
        return text.str();
    }

    /// Up to its last argument.
    std::string reduction_of(edge at) const {
        std::size_t number = 0;
        while (pattern_.leaf_at(number).edge != at) ++number;
        return std::string("REDUCE(") + node_at(at) + ", " +
               nonterminal_of(pattern_.leaf_at(number).goal) + ", ";
    }

    void write_step(const decoded_step& step) {
        const decoded_argument& first = program_.arguments[step.first_argument];
        if (step.code == last_step) {
            out_ << "return 0;";
        } else if (step.code == give_step && step.is_form) {
            if (first.index != made_local_) out_ << "*made = l" << first.index << "; ";
            out_ << "return 0;";
        } else if (step.code == give_step) {
            out_ << "return " << held(first) << ";";
        } else if (step.code == leaf_form_step) {
            out_ << "form l" << step.first_local << "; " << reduction_of(first.edge) << "&l"
                 << step.first_local << "); ";
        } else {
            write_member(step);
        }
    }

    void write_member(const decoded_step& step) {
        for (std::size_t i = 0; i < step.output_count; ++i)
            out_ << "auto l" << step.first_local + i << " = next_register++; ";
        if (!step.is_form) {
            out_ << "emit(*out, " << step.member;
        } else if (step.first_local == program_.result.low) {
            made_local_ = step.first_local;
            out_ << "form& l" << made_local_ << " = *made; made->make(" << step.member;
        } else {
            out_ << "form l" << step.first_local << "; l" << step.first_local << ".make("
                 << step.member;
        }
        for (std::size_t i = 0; i < step.argument_count; ++i)
            write_operand(program_.arguments[step.first_argument + i], i < step.output_count);
        out_ << "); ";
    }

    void write_operand(const decoded_argument& given, bool is_output) {
        out_ << ", ";
        if (given.kind == ctisel::operand_kind::virtual_register) {
            out_ << (is_output ? "output(" : "input(") << held(given) << ", "
                 << +given.register_class << ")";
        } else if (given.kind == ctisel::operand_kind::form) {
            out_ << held(given);
        } else {
            out_ << "number(" << static_cast<int>(given.kind) << ", "
                 << (given.source == source_code::expression ? expression_at(given.index)
                                                             : payload_of(given.index))
                 << ")";
        }
    }

    static std::string held(const decoded_argument& given) {
        if (given.source == source_code::unit)
            return std::to_string(given.index) + " | physical_bit";
        if (given.source == source_code::leaf)
            return std::string("r") += std::to_string(given.edge);
        return std::string("l") += std::to_string(given.index);
    }

    static std::string payload_of(std::size_t position) {
        return (std::string("p") += std::to_string(position)) + "->payload";
    }

    std::string expression_at(std::size_t offset) const {
        std::vector<std::string> stack;
        for (decoded_token token = token_at(chunk_, offset); token.code != last_token;
             token = token_at(chunk_, token.next)) {
            if (token.code == payload_token) {
                stack.push_back(payload_of(static_cast<std::size_t>(token.value)));
            } else if (token.code < first_operator) {
                stack.push_back(std::to_string(static_cast<std::uint64_t>(token.value)) + "ULL");
            } else {
                const auto operation = static_cast<unsigned>(token.code - first_operator);
                const std::size_t rest = stack.size() - immediate_arity(operation_id{operation});
                std::string call = std::string("apply(") += std::to_string(operation);
                for (std::size_t i = rest; i < stack.size(); ++i)
                    call.append(", ").append(stack[i]);
                stack.resize(rest);
                stack.push_back(call + ')');
            }
        }
        return stack.back();
    }

    const goal_table& goals_;
    const chunk_view& chunk_;
    pattern_view pattern_;
    decoded_program program_;
    bool is_free_ = false;
    std::size_t made_local_ = not_found; ///< The form that is made directly in the caller's.
    std::ostringstream out_;
};

} // namespace

std::string action_of(const subject& target, std::size_t variant) {
    return action_writer(target, variant).write();
}

} // namespace bench
