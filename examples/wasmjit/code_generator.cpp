#include "code_generator.hpp"

#include <ctisel/backend.hpp>
#include <ctisel/jit_runtime.hpp>

namespace wasmjit {

static_assert(ctisel::max_frame_bytes <= limits::frame_bytes,
              "a frame could skip the guard region");

code_generator::code_generator(const generator_options& options)
    : target(cross::find_target(options.target)),
      entering_(*target.compiler.convention, target.base_register) {
    options_.goal = options.goal;
    options_.features = target.find_features(options.features);
    // Only x86-64's extensions are not chosen by name.
    if (target.isa == cross::host_architecture && target.extensions.empty())
        options_.features |= ctisel::host_features(*target.compiler.format);
    options_.effort = options.effort;
    options_.processor = target.find_processor(options.cpu);
    options_.reorders_loads = true; // All that can fail give the same trap.
    options_.cache = &cache_;
    options_.observer = this;
}

target_traits code_generator::traits() const {
    const bool has_room = target.compiler.pointer == type_id::i64;
    return {target.compiler.pointer,
            has_room ? bounds_checks::guard_pages : bounds_checks::explicit_checks,
            target.base_register,
            target.adds_index,
            target.selects_linear_address,
            options_.goal == ctisel::objective::size && !target.adds_index};
}

std::size_t code_generator::alignment() const {
    return options_.goal == ctisel::objective::speed ? target.compiler.format->code_alignment
                                                     : target.least_alignment;
}

ctisel::compiled code_generator::compile(ctisel::function& f, bool is_entry,
                                         const ctisel::assembly_names* names) {
    options_.callees = is_entry ? &entering_.tables() : nullptr;
    options_.reserved =
        is_entry ? ctisel::register_set{} : ctisel::register_set::of(target.base_register);
    options_.omits_assembly = names == nullptr;
    if (names != nullptr) options_.names = *names;
    const ctisel::compiled made = ctisel::compile(target.compiler, f, memory_, options_);
    counts.nodes += f.finish().size();
    counts.instructions += made.selected_count;
    return made;
}

void code_generator::begin(ctisel::compile_stage stage) {
    if (selecting_) counts.select_ns += selecting_->elapsed_ns();
    selecting_.reset();
    if (stage == ctisel::compile_stage::selection) selecting_.emplace();
}

std::string code_generator::list_estimates(const ctisel::compiled& code,
                                           std::string_view label_prefix) const {
    if (options_.processor == nullptr) return {};
    const ctisel::processor_model& processor = options_.processor->model;
    std::vector<std::byte> memory((32 + 4 * processor.resources.size()) << 10);
    std::string text;
    const std::span<const ctisel::block_start> blocks = code.instructions.blocks();
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        const std::size_t end =
            i + 1 < blocks.size() ? blocks[i + 1].first : code.instructions.size();
        const ctisel::cycle_estimate estimate = ctisel::estimate_cycles(
            *target.compiler.tables, processor, code.instructions,
            {.first = blocks[i].first, .end = end, .iterations = 100}, ctisel::arena(memory));
        text.append("# ").append(label_prefix).append(std::to_string(blocks[i].label)).append(": ");
        if (estimate)
            text.append(std::to_string(estimate.cycles)).append(" cycles for 100 rounds\n");
        else
            text.append(describe(estimate.error)).append("\n");
    }
    return text;
}

} // namespace wasmjit
