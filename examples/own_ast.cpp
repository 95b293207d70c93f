// Selects from a pointer-based AST with its own type and operations, into a sink of its own: the
// byte-code of a small signal processor, which then runs.
#include <algorithm>
#include <array>
#include <ctisel/ctisel.hpp>
#include <iostream>
#include <memory>
#include <vector>

namespace language {

/// Its numbers are fractions of 32,768, and its arithmetic saturates.
struct expression {
    enum class kind : std::uint8_t { number, sample, sum, product } what;
    int value = 0; ///< A number, or how many samples back.
    std::unique_ptr<expression> left{}, right{};
    std::size_t id = 0;
};
using tree = std::unique_ptr<expression>;

tree make(expression::kind what, int value, tree left = {}, tree right = {}) {
    return std::make_unique<expression>(expression{what, value, std::move(left), std::move(right)});
}
tree number(int value) { return make(expression::kind::number, value); }
tree sample(int age) { return make(expression::kind::sample, age); }
tree operator+(tree a, tree b) {
    return make(expression::kind::sum, 0, std::move(a), std::move(b));
}
tree operator*(tree a, tree b) {
    return make(expression::kind::product, 0, std::move(a), std::move(b));
}

/// Numbers the nodes from `next`, and returns the first number that is left.
std::size_t enumerate(expression& node, std::size_t next = 0) {
    node.id = next++;
    return node.left ? enumerate(*node.right, enumerate(*node.left, next)) : next;
}

} // namespace language

namespace dsp {

using namespace ctisel::dsl;

// clang-format off
struct q15 : value_type<16> {};
template <class...> struct saturating_add : operation<results<q15>, takes<q15, q15>, commutative> {};
template <class...> struct fractional_mul : operation<results<q15>, takes<q15, q15>, commutative> {};

struct ACC : register_class<holds<q15>, registers<"a0", "a1", "a2", "a3">> {};
using d = out<"d", ACC>;
using a = in<"a", ACC>;
using b = in<"b", ACC>;
using k = imm<"k", q15>;

struct LDK  : instruction<pattern<set<d, k>>> {};
struct ADD  : instruction<pattern<set<d, saturating_add<a, b>>>> {};
struct MUL  : instruction<pattern<set<d, fractional_mul<a, b>>>> {};
struct MULK : instruction<pattern<set<d, fractional_mul<a, k>>>> {};
struct MACK : instruction<pattern<set<d, saturating_add<a, fractional_mul<b, k>>>>> {};

struct machine : target<edition<2>, instructions<LDK, ADD, MUL, MULK, MACK>,
                        legal<operations<op::constant, saturating_add, fractional_mul>, types<q15>>> {};
// clang-format on

} // namespace dsp

/// All that the selector needs to read the tree where it lies.
struct tree_adaptor {
    using node = const language::expression*;

    node root;
    std::size_t count;

    std::size_t size() const { return count; }
    std::array<node, 1> roots() const { return {root}; }
    static std::size_t index(node of) { return of->id; }
    static ctisel::type_id type(node /*of*/) { return ctisel::type_id_of<dsp::q15>; }
    static std::size_t operand_count(node of) { return of->left ? 2 : 0; }
    static node operand(node of, std::size_t at) { return (at == 0 ? of->left : of->right).get(); }
    static std::int64_t constant(node of) { return of->value; }
    static ctisel::operation_id operation(node of) {
        switch (of->what) {
            using enum language::expression::kind;
        case number: return ctisel::operation_id::constant;
        case sample: return ctisel::operation_id::argument;
        case sum: return ctisel::operation_id_of<dsp::saturating_add>;
        case product: return ctisel::operation_id_of<dsp::fractional_mul>;
        }
        return ctisel::operation_id::unknown;
    }
};

/// The sink. Virtual registers serve as they are, since an interpreter has plenty.
class program {
public:
    void emit(ctisel::opcode code, std::span<const ctisel::operand> operands) {
        steps_.push_back({code, {}});
        std::ranges::transform(operands, steps_.back().fields.begin(), [](const auto& operand) {
            return static_cast<int>(operand.is_register() ? operand.id : operand.value);
        });
    }
    void root_value(tree_adaptor::node /*root*/, ctisel::operand holder) { result_ = holder.id; }

    void list() const {
        for (const step& each : steps_)
            if (each.code != ctisel::opcode::argument)
                std::cout << ctisel::info_of<dsp::machine>(each.code).name << '\n';
    }

    int run(std::span<const int> samples, std::size_t register_count) const {
        std::vector<int> registers(register_count);
        const auto at = [&](int which) -> int& { return registers[std::size_t(which)]; };
        for (const auto& [code, fields] : steps_) {
            const auto [to, x, y, z] = fields;
            switch (static_cast<int>(code)) {
            case static_cast<int>(ctisel::opcode::argument):
                at(to) = samples[std::size_t(x)];
                break;
            case number<dsp::LDK>: at(to) = x; break;
            case number<dsp::ADD>: at(to) = saturate(at(x) + at(y)); break;
            case number<dsp::MUL>: at(to) = times(at(x), at(y)); break;
            case number<dsp::MULK>: at(to) = times(at(x), y); break;
            case number<dsp::MACK>: at(to) = saturate(at(x) + times(at(y), z)); break;
            default: break;
            }
        }
        return registers[result_];
    }

private:
    struct step {
        ctisel::opcode code;
        std::array<int, 4> fields;
    };

    template <class Instruction>
    static constexpr int number = static_cast<int>(ctisel::opcode_of<dsp::machine, Instruction>);

    static int saturate(int value) { return std::clamp(value, -32768, 32767); }
    static int times(int x, int y) { return saturate(x * y >> 15); }

    std::vector<step> steps_;
    std::size_t result_ = 0;
};

int main() {
    using language::number, language::sample;
    const language::tree filter =
        number(8192) * sample(0) + number(16384) * sample(1) + sample(2) * sample(2) + number(100);
    const tree_adaptor ir{filter.get(), enumerate(*filter)};

    program code;
    const ctisel::selection chosen = ctisel::select<dsp::machine>(ir, code);
    if (!chosen) {
        std::cerr << describe(chosen.error) << '\n';
        return 1;
    }
    code.list();
    std::cout << code.run(std::array{4000, 2000, 8192}, chosen.register_count) << '\n'
              << code.run(std::array{32767, 32767, 32767}, chosen.register_count) << '\n';
}
