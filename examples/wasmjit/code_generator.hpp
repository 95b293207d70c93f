// Calls `ctisel::compile` with wasmjit's settings, and keeps its memory between functions.
#pragma once

#include "cross/target.hpp"
#include "entry_convention.hpp"
#include "stopwatch.hpp"
#include "translate/ir_builder.hpp"

#include <cstddef>
#include <memory>
#include <string>

namespace wasmjit {

struct statistics {
    std::uint64_t operators = 0;    ///< Of WebAssembly.
    std::uint64_t nodes = 0;        ///< Of the IR.
    std::uint64_t instructions = 0; ///< As selected, before registers are allocated.
    std::uint64_t code_bytes = 0;
    std::uint64_t select_ns = 0;
    std::uint64_t compile_ns = 0;

    void operator+=(const statistics& more) {
        operators += more.operators;
        nodes += more.nodes;
        instructions += more.instructions;
        code_bytes += more.code_bytes;
        select_ns += more.select_ns;
        compile_ns += more.compile_ns;
    }
};

struct generator_options {
    std::string target{};
    std::string cpu{};      ///< If given, the processor to select and schedule for.
    std::string features{}; ///< Extensions to use, with commas between.
    ctisel::objective goal = ctisel::objective::speed;
    ctisel::allocation_effort effort = ctisel::allocation_effort::by_objective;
};

class code_generator final : ctisel::stage_observer {
public:
    const cross::target& target;
    statistics counts;

    /// Throws `std::invalid_argument` for an unknown target, processor or feature.
    explicit code_generator(const generator_options& options);

    target_traits traits() const;
    /// Where functions start.
    std::size_t alignment() const;

    /// An entry stub has a convention of its own for its calls: see `build_entry`. With `names`,
    /// the result has a listing. It lasts until the next call.
    ctisel::compiled compile(ctisel::function& f, bool is_entry,
                             const ctisel::assembly_names* names = nullptr);
    /// A comment for each block, with the cycles that it takes as a loop on the chosen processor.
    std::string list_estimates(const ctisel::compiled& code, std::string_view label_prefix) const;

private:
    void begin(ctisel::compile_stage stage) override;

    static constexpr std::size_t cache_size = 2 << 20;

    entry_convention entering_;
    std::unique_ptr<std::byte[]> cache_bytes_ =
        std::make_unique_for_overwrite<std::byte[]>(cache_size);
    ctisel::selection_cache cache_{{cache_bytes_.get(), cache_size}};
    ctisel::growing_arena memory_;
    ctisel::compile_options options_;
    std::optional<stopwatch> selecting_;
};

} // namespace wasmjit
