// Describes a small core, schedules a block for it, and prints the timelines before and after.
#include <cstdio>
#include <ctisel/backend.hpp>
#include <ctisel/sched.hpp>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3", "r4", "r5">> {};
using rd = out<"rd", GPR>;
using rs = in<"rs", GPR>;
using acc = in<"acc", GPR>;

struct WLoad : sched::write<> {};
struct WMul : sched::write<> {};
struct RAcc : sched::read<> {};

// clang-format off
struct LW : instruction<assembly<"lw $rd, ($rs)">, pattern<set<rd, op::load<i32, rs>>>,
                        sched::timing<WLoad>> {};
struct SQA : instruction<assembly<"sqa $rd, $rs, $acc">, pattern<set<rd, op::add<op::mul<rs, rs>, acc>>>,
                         sched::timing<WMul, sched::on<"acc", RAcc>>> {};

struct Memory : sched::resource<> {};
struct Multiplier : sched::resource<> {};
struct little : sched::processor<
    sched::write_res<WLoad, sched::uses<Memory>, sched::latency<3>>,
    sched::write_res<WMul, sched::uses<Multiplier>, sched::latency<3>>,
    sched::read_advance<RAcc, sched::advance<2>, sched::valid_writes<WMul>>> {};
// clang-format on

struct tiny : target<edition<2>, instructions<LW, SQA>, little> {};

static_assert(ctisel::latency_between<tiny, little, SQA, "rd", SQA, "rs"> == 3);
static_assert(ctisel::latency_between<tiny, little, SQA, "rd", SQA, "acc"> == 1);

constexpr const ctisel::processor_model& cpu = ctisel::processor_of<tiny, little>;

static bool show(const ctisel::instruction_list<>& code, ctisel::arena memory) {
    ctisel::instruction_cycles trace[16];
    const ctisel::cycle_estimate estimate =
        ctisel::estimate_cycles(ctisel::tables<tiny>, cpu, code, {.trace = trace}, memory);
    if (!estimate) return false;
    ctisel::print_timeline(
        estimate.trace,
        [](std::string_view piece) { std::fwrite(piece.data(), 1, piece.size(), stdout); },
        [&](std::uint32_t at) {
            return code[at].code == ctisel::opcode::argument
                       ? "argument"
                       : ctisel::info_of<tiny>(code[at].code).name;
        });
    std::printf("%u cycles\n", static_cast<unsigned>(estimate.cycles));
    return true;
}

int main() {
    ctisel::dag<16> ir;
    auto sum = ir.argument<i32>(0);
    for (const auto pointer : {ir.argument<i32>(1), ir.argument<i32>(2)}) {
        const auto x = ir.make<op::load, i32>(pointer);
        sum = ir.make<op::add>(ir.make<op::mul>(x, x), sum);
    }
    ir.keep(sum);

    ctisel::instruction_list<> selected;
    const ctisel::selection selection =
        ctisel::select<tiny>(ir, selected, {.cycles = ctisel::rule_cycles<tiny, little>});

    static std::byte bytes[64 << 10];
    const ctisel::arena memory(bytes);
    ctisel::instruction_list<> ordered;
    const bool is_scheduled =
        selection &&
        ctisel::schedule(ctisel::tables<tiny>, cpu, selected,
                         {.register_count = selection.register_count}, ordered, memory);
    return is_scheduled && show(selected, memory) && show(ordered, memory) ? 0 : 1;
}
