// Compares the encoder with what LLVM's assembler and linker make of the printed text.
#pragma once

#include "targets/common/random_operands.hpp"
#include "targets/common/work_folder.hpp"
#include <algorithm>
#include <cstring>
#include <ctisel/emit/encoding_values.hpp>
#include <map>
#include <set>

namespace harness {

class assembler_comparison {
public:
    std::set<std::uint32_t> forms_seen;

    assembler_comparison(const subject& tested, std::size_t count_for_each, std::uint64_t seed)
        : tested_(tested), trap_(trap_of(tested)), random_(seed) {
        operand_source source(
            tested, random_,
            {.label_count = 2, .symbol_count = std::size(symbols), .tries_misfits = true});
        for (std::size_t number = 0; number < tested.facts.target.instructions.size; ++number) {
            if (is_padding(*tested.facts.target.instructions[number])) continue;
            const std::string name(tested.facts.target.instructions[number]->name.view());
            for (std::size_t found = 0, tries = 0; found < count_for_each; ++tries) {
                if (tries == 1000 * count_for_each)
                    throw std::runtime_error("nothing encodes " + name);
                if (add_sample(name, opcode_at(number), source.draw(number))) ++found;
            }
        }
    }

    std::size_t sample_count() const { return samples_.size(); }

    /// Changes each sample, to test this test. Some x86 instructions ignore one of these two bits.
    void corrupt() {
        for (const sample& each : samples_) ours_[each.instruction_end - 1] ^= 9;
    }

    std::vector<std::string> differences() const {
        const std::string theirs = assemble();
        const auto our_bytes = in_hexadecimal(ours_);
        const auto their_bytes = in_hexadecimal(theirs);
        const bool disassembles = tested_.isa.has_several_encodings;
        const auto our_texts = disassembles ? disassemble(ours_) : our_bytes;
        const auto their_texts = disassembles ? disassemble(theirs) : their_bytes;
        std::vector<std::string> found;
        for (std::size_t i = 0; i < samples_.size(); ++i) {
            const bool read_alike =
                !samples_[i].has_table && !our_texts[i].empty() && our_texts[i] == their_texts[i];
            if (our_bytes[i] == their_bytes[i] || read_alike) continue;
            const auto agreed = static_cast<std::size_t>(
                std::ranges::mismatch(our_texts[i], their_texts[i]).in1 - our_texts[i].begin());
            const std::size_t from = agreed < 60 ? 0 : agreed / 3 * 3 - 12;
            found.push_back(samples_[i].title + "  ours   " + our_texts[i].substr(from, 70) +
                            "\n  theirs " + their_texts[i].substr(from, 70));
        }
        return found;
    }

private:
    struct sample {
        std::string title;
        std::string text;
        std::size_t start;
        std::size_t instruction_end;
        std::size_t end; ///< With room for a longer encoding.
        bool has_table;  ///< Which is data, and cannot be disassembled.
    };

    static constexpr std::uint64_t code_address = 0x20000000;
    static constexpr std::uint64_t symbols[] = {0x1FFF5678, 0x2009ABCC, 0x1A5A5A5C, 0x75A5A5A4};
    static constexpr char padding = '\xcc';

    /// It has no bytes where a sample starts. The samples of pooled constants include it.
    static bool is_padding(const instruction_model& instruction) {
        return instruction.operands.size == 0 && has_padding(*instruction.encoding);
    }

    /// A branch has a random number of other instructions between it and its label.
    bool add_sample(const std::string& name, opcode instruction, std::vector<operand> operands) {
        std::uint32_t distance = 0;
        bool goes_back = false;
        const instruction_traits& traits = tested_.tables[instruction];
        const std::string routine = routine_named_by(instruction, operands);
        for (operand& each : operands) {
            if (each.kind == operand_kind::symbol && !routine.empty()) each.id = 0;
            if (each.kind == operand_kind::symbol && !traits.is_call && routine.empty() &&
                random_.one_in(2))
                each.value = 4 * std::int64_t{random_.below(1000)};
            if (each.kind != operand_kind::label) continue;
            distance = random_.below(std::size_t{1} << random_.below(10));
            goes_back = each.id == 0;
        }
        code list;
        list.begin_block(0);
        for (std::uint32_t i = 0; goes_back && i < distance; ++i) list.emit(trap_, {});
        list.emit(instruction, operands);
        list.begin_block(2);
        for (std::uint32_t i = 0; !goes_back && i < distance; ++i) list.emit(trap_, {});
        list.begin_block(1);

        binary encoded = tested_.encode(list);
        if (!encoded.outcome) return false;
        const std::size_t start = ours_.size();
        for (const relocation& reference : encoded.relocations)
            if (!apply_relocation(reference, encoded.bytes, code_address + start,
                                  symbols[reference.symbol]))
                return false;
        for (const operand& each : operands)
            if (each.kind == operand_kind::form) forms_seen.insert(each.id);
        ours_.append(reinterpret_cast<const char*>(encoded.bytes.data()), encoded.bytes.size());
        ours_.resize((ours_.size() + 23) / 8 * 8, padding);
        code alone;
        alone.emit(instruction, operands);
        const std::string title =
            name + " across " + std::to_string(distance) + ": " + tested_.print(alone, ".L");
        samples_.push_back({title, tested_.print(list, ".L" + std::to_string(start) + "_"), start,
                            start + encoded.block_offsets[1], ours_.size(),
                            has_table(traits) && !traits.is_indirect_jump});
        if (!routine.empty()) routines_.insert(routine);
        return true;
    }

    /// The last word of a text that has a name of its own in place of its symbol.
    std::string routine_named_by(opcode instruction, const std::vector<operand>& operands) const {
        if (std::ranges::count(operands, operand_kind::symbol, &operand::kind) == 0) return {};
        code alone;
        alone.emit(instruction, operands);
        const std::string text = tested_.print(alone, ".L");
        if (text.find("sym") != std::string::npos) return {};
        const std::size_t start = text.rfind(' ', text.find("__")) + 1;
        return text.substr(start, text.find('\n', start) - start);
    }

    std::string assembler() const {
        return "llvm-mc-19 -filetype=obj -triple=" + std::string(tested_.isa.triple) + ' ' +
               std::string(tested_.assembler_options);
    }

    std::string assemble() const {
        std::string source(tested_.isa.assembly_preamble);
        for (const sample& each : samples_)
            source += each.text + ".org " + std::to_string(each.end) + ", 0xcc\n";
        std::string script =
            "SECTIONS { .text " + std::to_string(code_address) + " : { *(.text) } }\n";
        for (std::size_t i = 0; i < std::size(symbols); ++i)
            script += "sym" + std::to_string(i) + " = " + std::to_string(symbols[i]) + ";\n";
        for (const std::string& name : routines_) script += name + " = sym0;\n";
        const work_folder folder;
        folder.write("text.s", source);
        folder.write("script", script);
        folder.run(assembler() + " text.s -o text.o");
        folder.run("ld.lld-19 --no-relax --oformat=binary -e 0 -T script text.o -o image");
        return folder.read("image");
    }

    std::vector<std::string> in_hexadecimal(std::string_view image) const {
        std::vector<std::string> texts;
        for (const sample& each : samples_) {
            std::string& text = texts.emplace_back();
            for (const char byte : image.substr(each.start, each.end - each.start))
                text += {"0123456789abcdef"[byte >> 4 & 15], "0123456789abcdef"[byte & 15], ' '};
        }
        return texts;
    }

    /// Hides what depends on the size of an x86 immediate: the distance from rip, in place of
    /// which the address is taken from the comment, and whether 32 bits are shown as unsigned.
    static std::string normalise(std::string line) {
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

    std::vector<std::string> disassemble(const std::string& image) const {
        const work_folder folder;
        folder.write("image", image);
        folder.write("bytes.s", ".incbin \"image\"\n");
        folder.run(assembler() + " bytes.s -o bytes.o");
        folder.run("llvm-objdump-19 -dz -M intel --no-show-raw-insn --no-print-imm-hex bytes.o"
                   " > listing");
        std::vector<std::string> texts(samples_.size());
        std::istringstream listing(folder.read("listing"));
        for (std::string line; std::getline(listing, line);) {
            if (!line.starts_with(' ') || line.ends_with("int3")) continue;
            const auto owner =
                std::ranges::upper_bound(samples_, std::stoul(line, nullptr, 16), {}, &sample::end);
            texts.at(static_cast<std::size_t>(owner - samples_.begin())) +=
                normalise(line.substr(line.find('\t'))) + ';';
        }
        return texts;
    }

    const subject& tested_;
    opcode trap_;
    luck random_;
    std::vector<sample> samples_;
    std::set<std::string> routines_; ///< Called by name. They all lie at the first symbol.
    std::string ours_;
};

} // namespace harness
