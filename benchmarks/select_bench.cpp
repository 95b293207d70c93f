// Times both forms of the x86-64 matcher on the IR of real programs: select_bench MODULE.wasm...
// The forms take turns on each function, and each keeps its fastest round.
#include "stopwatch.hpp"
#include "translate/translator.hpp"

#include <algorithm>
#include <cstdio>
#include <ctisel/ctisel.hpp>
#include <ctisel/targets/x86_64.hpp>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <vector>

namespace {

using ctisel::x86_64::machine;
using wasmjit::ir_graph;

constexpr int rounds = 5;

template <class Form>
class timed_form {
public:
    std::uint64_t total_ns = 0;
    std::uint64_t total_cost = 0;

    void run(const ir_graph& ir) {
        scratch_.resize(std::max(scratch_.size(), ir.size()));
        code_.clear();
        const wasmjit::stopwatch watch;
        last_ = ctisel::select<machine, Form>(ir, code_, scratch_);
        fastest_ns_ = std::min(fastest_ns_, watch.elapsed_ns());
        if (!last_) throw std::runtime_error(std::string(describe(last_.error)));
    }

    void finish_function() {
        total_ns += std::exchange(fastest_ns_, UINT64_MAX);
        total_cost += last_.cost;
    }

private:
    std::vector<ctisel::scratch_cell<machine, ir_graph>> scratch_;
    ctisel::basic_instruction_list<ctisel::growing_storage<std::vector>> code_;
    ctisel::selection last_;
    std::uint64_t fastest_ns_ = UINT64_MAX;
};

void measure(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read it");
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    const wasmjit::wasm_module module = wasmjit::decode_module(bytes);
    wasmjit::ir_builder ir({ctisel::type_id::i64, wasmjit::bounds_checks::guard_pages,
                            ctisel::unit_of<machine, "r15">},
                           wasmjit::context_layout(module));
    wasmjit::body_decoder decoder(module);
    wasmjit::translator translator(module, ir);

    timed_form<ctisel::matcher::compact> compact;
    timed_form<ctisel::matcher::fast> fast;
    std::size_t nodes = 0;
    for (std::uint32_t function = module.imported_functions; function < module.functions.size();
         ++function) {
        translator.translate(decoder.decode(function), module.signature_of(function));
        nodes += ir.graph().size();
        for (int round = 0; round < rounds; ++round) {
            compact.run(ir.graph());
            fast.run(ir.graph());
        }
        compact.finish_function();
        fast.finish_function();
    }
    if (compact.total_cost != fast.total_cost) throw std::runtime_error("the forms disagree");

    const auto per_node = [&](std::uint64_t ns) {
        return static_cast<double>(ns) / static_cast<double>(nodes);
    };
    std::printf("%-16s %8zu %16.1f %13.1f %13.2f\n", path.stem().c_str(), nodes,
                per_node(compact.total_ns), per_node(fast.total_ns),
                per_node(compact.total_ns) / per_node(fast.total_ns));
}

} // namespace

int main(int argc, char** argv) {
    std::printf("Scratch memory: %zu bytes a node\n",
                sizeof(ctisel::scratch_cell<machine, ir_graph>));
    std::printf("%-16s %8s %16s %13s %13s\n", "workload", "nodes", "compact ns/node",
                "fast ns/node", "compact/fast");
    for (int i = 1; i < argc; ++i) {
        try {
            measure(argv[i]);
        } catch (const std::exception& error) {
            std::fprintf(stderr, "%s: %s\n", argv[i], error.what());
            return 1;
        }
    }
}
