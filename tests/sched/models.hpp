// A few instructions that carry nothing but timing, and ways to read a model's answers.
#pragma once

#include <ctisel/sched.hpp>
#include <string>

namespace models {

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3">> {};
using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;

template <class... Attributes>
using binary = instruction<operands<d, a, b>, assembly<"op $d, $a, $b">, no_effects, Attributes...>;
template <class... WritesAndReads>
using timed = binary<sched::timing<WritesAndReads...>>;

/// Micro-ops, then latencies, then resources, then advances: `2; 4 1; Alu:3 Bus:1-2; 1+3<WMul`.
inline std::string summary(const ctisel::processor_model& cpu,
                           const ctisel::instruction_timing& of) {
    if (of.status == ctisel::timing_status::undescribed) return "undescribed";
    if (of.status == ctisel::timing_status::unresolved) return "unresolved";
    std::string text = std::to_string(of.micro_ops) + ";";
    for (const auto& write : of.writes) text.append(" ").append(std::to_string(write.latency));
    text += ";";
    for (const auto& use : of.resources) {
        text.append(" ").append(cpu.resources[use.resource].name).append(":");
        if (use.acquire != 0) text.append(std::to_string(use.acquire)).append("-");
        text += std::to_string(use.release);
    }
    if (!of.advances.empty()) text += ";";
    for (const auto& advance : of.advances) {
        text.append(" ").append(std::to_string(advance.use)).append(advance.cycles < 0 ? "" : "+");
        text += std::to_string(advance.cycles);
        if (advance.writer != ctisel::any_writer)
            text.append("<").append(cpu.writers[advance.writer]);
    }
    return text;
}

template <class Target, class Processor, class Instruction>
std::string summary(std::span<const ctisel::operand> operands = {}) {
    constexpr const ctisel::processor_model& cpu = ctisel::processor_of<Target, Processor>;
    return summary(cpu, cpu.timing(ctisel::opcode_of<Target, Instruction>, operands));
}

inline std::string spaced(std::span<const std::string_view> names) {
    std::string text;
    for (const std::string_view name : names) text.append(text.empty() ? "" : " ").append(name);
    return text;
}

} // namespace models
