// Every instruction and form, with edge and random operands: LLVM's assembler must make of the
// printed text what the encoder makes of the instruction.
#include "support/catch.hpp"
#include "toolchain.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <unistd.h>

namespace x86_test {
namespace {

using ctisel::operand;
using ctisel::operand_kind;

/// Draws operands with no regard for guards or nonterminals; the encoder must refuse the misfits.
class operand_source {
public:
    std::vector<operand> draw(const ctisel::instruction_traits& traits) {
        operands_.clear();
        add(traits);
        for (std::size_t i = 0; i < operands_.size(); ++i) {
            if (operands_[i].kind != operand_kind::form) continue;
            operands_[i].value = static_cast<std::int64_t>(operands_.size());
            add(tables().forms[operands_[i].id]);
        }
        const bool has_table = traits.is_variadic && traits.is_terminator && !traits.is_return;
        for (std::size_t i = 0; has_table && i < 4; ++i)
            operands_.push_back({.kind = operand_kind::label, .id = below(2)});
        return operands_;
    }

private:
    std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }

    std::int64_t number() {
        constexpr unsigned edges[] = {0, 1, 2, 3, 5, 6, 7, 8, 15, 16, 31, 32, 63};
        const std::uint64_t power = std::uint64_t{1} << edges[below(std::size(edges))];
        const std::uint64_t size = below(4) == 0 ? random_() % power : power + below(3) - 1;
        return static_cast<std::int64_t>(below(3) == 0 ? 0 - size : size);
    }

    std::uint32_t unit_in(std::uint8_t holder) {
        for (;;)
            if (const std::uint32_t unit = below(32); tables().classes[holder].units.contains(unit))
                return unit;
    }

    void add(const ctisel::instruction_traits& traits) {
        const std::size_t first = operands_.size();
        for (const ctisel::operand_constraint& wanted : tables().operands(traits)) {
            operand made{wanted.kind, wanted.register_class, wanted.is_output};
            switch (wanted.kind) {
            case operand_kind::form: made.id = below(tables().forms.size()); break;
            case operand_kind::label: made.id = below(2); break;
            case operand_kind::symbol: made.value = below(2) == 0 ? 0 : below(1000); break;
            case operand_kind::immediate:
            case operand_kind::frame_slot: made.value = number(); break;
            default:
                made.kind = operand_kind::physical_register;
                made.id =
                    wanted.fixed != ctisel::absent ? wanted.fixed : unit_in(wanted.register_class);
                if (!wanted.is_output && wanted.tied_to != ctisel::absent)
                    made.id = operands_[first + wanted.tied_to].id;
            }
            operands_.push_back(made);
        }
    }

    std::mt19937_64 random_{86};
    std::vector<operand> operands_;
};

struct sample {
    ctisel::opcode opcode;
    std::vector<operand> operands;
    code list;
    binary encoded;
};

std::vector<sample> draw_samples(std::size_t count_for_each) {
    operand_source source;
    std::vector<sample> samples;
    for (std::size_t number = ctisel::generic_opcode_count; number < tables().instructions.size();
         ++number) {
        const auto opcode = static_cast<ctisel::opcode>(number);
        for (std::size_t found = 0, tries = 0; found < count_for_each; ++tries) {
            if (tries == 1000 * count_for_each) FAIL("nothing encodes " << name_of(opcode));
            sample drawn{opcode, source.draw(tables()[opcode]), {}, {}};
            drawn.list.begin_block(0);
            drawn.list.emit(opcode, drawn.operands);
            drawn.list.begin_block(1);
            drawn.encoded = encode(drawn.list);
            if (!drawn.encoded.outcome) continue;
            samples.push_back(std::move(drawn));
            ++found;
        }
    }
    return samples;
}

TEST_CASE("an instruction's cost in bytes is the size of its usual shortest encoding") {
    std::vector<std::size_t> shortest(tables().instructions.size(), SIZE_MAX);
    for (const sample& each : draw_samples(150)) {
        std::size_t& size = shortest[static_cast<std::size_t>(each.opcode)];
        size = std::min(size, each.encoded.bytes.size());
    }
    for (std::size_t number = ctisel::generic_opcode_count; number < shortest.size(); ++number) {
        const auto opcode = static_cast<ctisel::opcode>(number);
        const std::string name = name_of(opcode);
        const std::set<std::string> shifts{"ROL", "ROR", "SHL", "SHR", "SAR"};
        const bool has_form_for_one = shifts.contains(name.substr(0, 3)) && name.substr(5) == "ri";
        const std::size_t table = name == "JMP_TABLE" ? 16 : 0;
        INFO(name);
        CHECK(shortest[number] + (has_form_for_one ? 1 : 0) - table == declared_bytes(opcode));
    }
}

#if defined(LLVM_MC) && defined(LLVM_OBJDUMP)

constexpr std::size_t sample_stride = 64;

/// Hides what depends on the size of an immediate: the distance from rip, in place of which the
/// address is taken from the comment, and whether a negative 32-bit number is shown as unsigned.
std::string normalise(std::string line) {
    if (const std::size_t rip = line.find("[rip"); rip != std::string::npos) {
        const std::size_t comment = line.find("# ") + 2;
        const std::string address = line.substr(comment, line.find(' ', comment) - comment);
        line.replace(rip + 1, line.find(']', rip) - rip - 1, "rip at " + address);
    }
    line = line.substr(0, line.find_first_of("#<"));
    line.erase(line.find_last_not_of(" \t") + 1);
    const std::size_t last = line.rfind(' ') + 1;
    if (line.find("movabs") != std::string::npos || line.size() - last != 10 ||
        line.find_first_not_of("0123456789", last) != std::string::npos)
        return line;
    return line.substr(0, last) +
           std::to_string(static_cast<std::int32_t>(std::stoll(line.substr(last))));
}

/// Assembles the source, and disassembles it again into one text for each sample.
std::vector<std::string> round_trip(const std::string& source, std::size_t count) {
    const std::string file =
        (std::filesystem::temp_directory_path() / ("ctisel_x86_" + std::to_string(getpid())))
            .string();
    std::ofstream(file + ".s") << ".intel_syntax noprefix\nsym0:\n" << source;
    const std::string command =
        "'" LLVM_MC "' -triple=x86_64 -filetype=obj '" + file + ".s' -o '" + file +
        ".o' && '" LLVM_OBJDUMP "' -dz -M intel --no-show-raw-insn --no-print-imm-hex '" + file +
        ".o' > '" + file + ".txt'";
    const int status = std::system(command.c_str());
    std::vector<std::string> texts(count);
    std::ifstream listing(file + ".txt");
    for (std::string line; std::getline(listing, line);) {
        if (!line.starts_with(' ') || line.ends_with("int3")) continue;
        const std::size_t address = std::stoul(line, nullptr, 16);
        texts.at(address / sample_stride) += normalise(line.substr(line.find('\t'))) + '\n';
    }
    for (const char* extension : {".s", ".o", ".txt"}) std::filesystem::remove(file + extension);
    REQUIRE(status == 0);
    return texts;
}

TEST_CASE("the encoder and LLVM's assembler agree on every instruction and form") {
    std::vector<sample> samples = draw_samples(40);
    std::ostringstream text;
    std::ostringstream bytes;
    std::set<std::uint32_t> forms;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        binary& encoded = samples[i].encoded;
        for (const ctisel::relocation& reference : encoded.relocations)
            REQUIRE(ctisel::apply_relocation(reference, encoded.bytes, i * sample_stride, 0));
        for (const operand& each : samples[i].operands)
            if (each.kind == operand_kind::form) forms.insert(each.id);
        text << print(samples[i].list, ".L" + std::to_string(i) + "_") << ".p2align 6, 0xcc\n";
        for (const std::byte each : encoded.bytes)
            bytes << ".byte " << static_cast<int>(each) << '\n';
        bytes << ".p2align 6, 0xcc\n";
    }
    CHECK(forms.size() == tables().forms.size());

    const std::vector<std::string> theirs = round_trip(text.str(), samples.size());
    const std::vector<std::string> ours = round_trip(bytes.str(), samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
        INFO(name_of(samples[i].opcode) << '\n' << print(samples[i].list));
        REQUIRE(!ours[i].empty());
        CHECK(ours[i] == theirs[i]);
    }
}

#endif

} // namespace
} // namespace x86_test
