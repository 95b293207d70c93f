// The interpreter against the expanded encoder, on random instructions of a real target.
#include "harness/catch.hpp"
#include "targets/riscv/configuration.hpp"

#include <array>
#include <random>
#include <vector>

namespace encoder_forms_test {
namespace {

using namespace ctisel;

/// Mostly what the tables allow, and now and then a register or an immediate that they do not.
class random_operands {
public:
    random_operands(const machine_tables& machine, unsigned seed)
        : machine_(machine), random_(seed) {}

    std::vector<operand> of(opcode code) {
        operands_.clear();
        add(machine_[code]);
        if (machine_[code].is_variadic) operands_.insert(operands_.end(), 2, {operand_kind::label});
        return operands_;
    }
    unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }

private:
    void add(const instruction_traits& traits) {
        const std::size_t first = operands_.size();
        for (const operand_constraint& each : machine_.operands(traits)) {
            operands_.push_back(pick(each));
            if (each.tied_to < operands_.size() - 1 - first)
                operands_.back().id = operands_[each.tied_to].id;
        }
        for (std::size_t at = first; at < first + traits.operand_count && operands_.size() < 24;
             ++at) {
            if (operands_[at].kind != operand_kind::form) continue;
            operands_[at].value = std::ssize(operands_);
            add(machine_.forms[operands_[at].id]);
        }
    }

    operand pick(const operand_constraint& declared) {
        operand made{declared.kind, declared.register_class, declared.is_output};
        if (made.is_register()) {
            made.kind = operand_kind::physical_register;
            do made.id = below(2) == 0 ? 8 + below(3) : below(64);
            while (!machine_.classes[made.register_class].units.contains(made.id) &&
                   below(200) != 0);
            if (declared.fixed != absent && below(20) != 0) made.id = declared.fixed;
        } else if (made.kind == operand_kind::form) {
            made.id = below(machine_.forms.size());
        } else if (made.kind != operand_kind::label) {
            const std::int64_t size = std::int64_t{below(std::size_t{2} << below(14))}
                                      << (below(3) == 0 ? below(24) : 0);
            made.value = below(4) == 0 ? -size : size;
        }
        return made;
    }

    const machine_tables& machine_;
    std::mt19937 random_;
    std::vector<operand> operands_;
};

/// The error, and then the bytes with their relocations applied.
std::vector<std::byte> outcome(const instruction_list<8>& code, bool is_expanded) {
    std::vector<std::byte> bytes(128);
    std::array<relocation, 4> references{};
    const encoded result = riscv_test::encode_rv32gc(code, is_expanded, bytes, references);
    bytes.resize(result ? result.size : 0);
    for (std::size_t i = 0; result && i < result.relocation_count; ++i)
        bytes.push_back(
            static_cast<std::byte>(apply_relocation(references[i], bytes, 0x8000, 0x12'3458)));
    bytes.insert(bytes.begin(), static_cast<std::byte>(result.error));
    return bytes;
}

} // namespace

TEST_CASE("both forms of the encoder give the same bytes and errors") {
    const machine_tables& machine = riscv_test::configurations()[0].subject.tables;
    random_operands random(machine, 1);
    for (std::size_t number = generic_opcode_count; number < machine.instructions.size();
         ++number) {
        unsigned encodable = 0;
        for (unsigned round = 0; round < 300; ++round) {
            instruction_list<8> code;
            code.begin_block(0);
            code.emit(static_cast<opcode>(number), random.of(static_cast<opcode>(number)));
            const std::vector<std::byte> expected = outcome(code, true);
            CAPTURE(number, round);
            REQUIRE((outcome(code, false) == expected));
            encodable += expected.size() > 1 ? 1U : 0U;
        }
        CAPTURE(number);
        CHECK(encodable != 0);
    }
}

} // namespace encoder_forms_test
