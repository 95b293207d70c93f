#include "toolchain.hpp"

#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>
#include <ctisel/targets/x86_64.hpp>
#include <stdexcept>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace x86_test {
namespace {

namespace x86 = ctisel::x86_64;
using x86::machine;

template <class Outcome>
void require(const Outcome& outcome) {
    if (!outcome) throw std::runtime_error(std::string(describe(outcome.error)));
}

std::uint32_t select_into(code& list, const graph& ir, const ctisel::select_options& options) {
    std::vector<ctisel::scratch_cell<machine, graph>> scratch(ir.size());
    const ctisel::selection outcome =
        ctisel::select<machine>(ir, list, std::span(scratch), options);
    require(outcome);
    return outcome.register_count;
}

struct prefixed_labels {
    std::string prefix;

    std::string label(std::uint32_t id) const { return prefix + std::to_string(id); }
};

template <std::size_t... Number>
constexpr auto list_infos(std::index_sequence<Number...> /*instructions*/) {
    return std::array<ctisel::instruction_info, sizeof...(Number)>{ctisel::info_of<machine>(
        static_cast<ctisel::opcode>(ctisel::generic_opcode_count + Number))...};
}

const ctisel::instruction_info& info_of(ctisel::opcode code) {
    constexpr std::size_t count =
        ctisel::tables<machine>.instructions.size() - ctisel::generic_opcode_count;
    static constexpr auto infos = list_infos(std::make_index_sequence<count>());
    return infos.at(static_cast<std::size_t>(code) - ctisel::generic_opcode_count);
}

} // namespace

const ctisel::machine_tables& tables() { return ctisel::tables<machine>; }
std::string name_of(ctisel::opcode of) { return std::string(info_of(of).name); }
unsigned declared_bytes(ctisel::opcode of) { return info_of(of).bytes; }

ctisel::feature_set all_features() {
    return ctisel::features_of<machine, x86::SSE41, x86::POPCNT, x86::LZCNT, x86::BMI1, x86::BMI2>;
}

ctisel::feature_set host_features() {
    ctisel::feature_set found;
#ifdef __x86_64__
    const auto add = [&](ctisel::feature_set feature, unsigned leaf, bool is_in_ebx, unsigned bit) {
        unsigned words[4]{};
        __get_cpuid_count(leaf, 0, &words[0], &words[1], &words[2], &words[3]);
        if (((words[is_in_ebx ? 1 : 2] >> bit) & 1U) != 0) found.bits |= feature.bits;
    };
    add(ctisel::features_of<machine, x86::SSE41>, 1, false, 19);
    add(ctisel::features_of<machine, x86::POPCNT>, 1, false, 23);
    add(ctisel::features_of<machine, x86::LZCNT>, 0x80000001, false, 5);
    add(ctisel::features_of<machine, x86::BMI1>, 7, true, 3);
    add(ctisel::features_of<machine, x86::BMI2>, 7, true, 8);
#endif
    return found;
}

code select(const graph& ir, const ctisel::select_options& options) {
    code selected;
    select_into(selected, ir, options);
    return selected;
}

code compile(const graph& ir, const ctisel::select_options& options) {
    code selected;
    const std::uint32_t registers = select_into(selected, ir, options);
    const std::vector<std::uint8_t> parameters(4, ctisel::class_id_of<machine, x86::GR64>);
    const ctisel::frame_slot_shape slot{256, 8};
    std::vector<std::byte> memory(512 * selected.size() + 16384);
    code allocated;
    require(ctisel::allocate<machine>(
        selected, {.register_count = registers, .parameters = parameters, .slots = {&slot, 1}},
        allocated, ctisel::arena(memory)));
    return allocated;
}

binary encode(const code& list) {
    binary out{
        {}, std::vector<std::byte>(64 * list.size()), std::vector<ctisel::relocation>(list.size())};
    std::vector<std::byte> memory(64 * list.size() + 1024);
    out.outcome = ctisel::encode<machine>(list, out.bytes, out.relocations, ctisel::arena(memory));
    out.bytes.resize(out.outcome.size);
    out.relocations.resize(out.outcome.relocation_count);
    return out;
}

std::string print(const code& list, const std::string& label_prefix) {
    std::string text;
    const auto write = [&](std::string_view piece) { text += piece; };
    if (!ctisel::print<machine>(list, write, prefixed_labels{label_prefix}))
        throw std::runtime_error("malformed instructions: " + text);
    return text;
}

} // namespace x86_test
