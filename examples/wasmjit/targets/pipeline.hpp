// Select, allocate, encode and link: the same for every target.
#pragma once

#include "decode/limits.hpp"
#include "scratch_buffer.hpp"
#include "stopwatch.hpp"
#include "targets/code_generator.hpp"
#include "targets/entry_convention.hpp"
#include "targets/listing_sink.hpp"
#include "targets/tuning.hpp"

#include <ctisel/backend.hpp>
#include <ctisel/ctisel.hpp>
#include <deque>

namespace wasmjit {

static_assert(ctisel::max_frame_bytes <= limits::frame_bytes,
              "a frame could skip the guard region");

/// `Machine` names a ctisel `target`, and gives the few facts that `x86_64.cpp` shows.
template <class Machine>
class pipeline final : public code_generator {
public:
    explicit pipeline(const generator_settings& settings) : settings_(settings) {
        if (settings.assembly != nullptr) *settings.assembly = Machine::assembly_preamble;
        code_.allow(0, code_.size(), page_access::read_write);
    }

    target_traits traits() const override {
        const bool has_room = pointer_bytes(Machine::isa) == 8;
        return {has_room ? type_id::i64 : type_id::i32,
                has_room ? bounds_checks::guard_pages : bounds_checks::explicit_checks,
                Machine::base_register,
                Machine::isa != architecture::rv32 && Machine::isa != architecture::rv64,
                Machine::isa == architecture::x86_64};
    }

    std::size_t add_function(const ir_graph& ir, const function_shape& shape) override {
        const std::uint32_t registers = select(ir);
        if (tuning_ != nullptr) schedule(registers);
        return generate(shape, registers);
    }

    std::span<const std::string_view> routines() const override { return routines_; }

    byte_span link(std::span<const std::size_t> offsets) override {
        // References are relative, so the code can run at any address.
        for (const auto& [function, reference] : references_)
            if (!ctisel::apply_relocation(reference, room_from(function), function,
                                          offset_of(reference.symbol, offsets)))
                throw generation_error("a call cannot reach its callee");
        return {code_.data(), code_size_};
    }

    mapping release_pages() override { return std::move(code_); }

private:
    using target = typename Machine::target;
    /// The fast encoder takes longer to build, which is only worth it for the host.
    static constexpr bool is_host = Machine::isa == host_architecture;
    using encoder = std::conditional_t<is_host, ctisel::encoder::fast, ctisel::encoder::compact>;
    using machine_code = ctisel::basic_instruction_list<ctisel::growing_storage<std::vector>>;
    using sink = listing_sink<target, encoder, machine_code>;

    struct placed_reference {
        std::size_t function = 0; ///< The offset that the relocation's own count from.
        ctisel::relocation reference;
    };

    /// Each function numbers its labels from 0, so the listing adds the function's number.
    struct listing_names {
        std::uint32_t function = 0;

        static std::string symbol(std::uint32_t id) {
            if (!routine_name(id).empty()) return std::string(routine_name(id));
            return std::string("f") += std::to_string(id);
        }
        std::string label(std::uint32_t id) const {
            return ((std::string(".L") += std::to_string(function)) += '_') += std::to_string(id);
        }
    };

    [[noreturn]] static void fail(std::string_view stage, std::string_view cause) {
        throw generation_error("internal error (" + std::string(stage) + ": " + std::string(cause) +
                               ")");
    }

    static std::span<const extension> extensions() {
        if constexpr (requires { Machine::extensions; })
            return Machine::extensions;
        else
            return {};
    }

    /// Empty unless the symbol is a library routine that the target's rules call.
    static std::string_view routine_name(std::uint32_t symbol) {
        if constexpr (requires { Machine::routine_name(symbol); })
            return Machine::routine_name(symbol);
        else
            return {};
    }

    std::size_t offset_of(std::uint32_t symbol, std::span<const std::size_t> offsets) const {
        if (routine_name(symbol).empty()) return offsets[symbol];
        return *(offsets.end() -
                 (routines_.end() - std::ranges::find(routines_, routine_name(symbol))));
    }

    bool is_quick() const {
        return settings_.effort == allocation_effort::by_objective
                   ? wants_speed()
                   : settings_.effort == allocation_effort::quick;
    }
    bool wants_speed() const { return settings_.goal == objective::speed; }

    /// Returns the number of virtual registers.
    std::uint32_t select(const ir_graph& ir) {
        const auto cells = cells_.at_least(ir.size());
        selected_.clear();
        const stopwatch selecting;
        const ctisel::selection result = ctisel::select<target>(
            ir, selected_, cells, cache_,
            {.goal = wants_speed() ? ctisel::objective::speed : ctisel::objective::size,
             .features = features_,
             .cycles = tuning_ != nullptr ? tuning_->rule_cycles : cycle_table{}});
        settings_.counts.select_ns += selecting.elapsed_ns();
        if (!result) fail("selection", describe(result.error));
        settings_.counts.instructions += selected_.size();
        return result.register_count;
    }

    /// Loads may pass each other, since all that can fail give the same trap.
    void schedule(std::uint32_t registers) {
        const ctisel::schedule_options options{.register_count = registers,
                                               .reserved =
                                                   ctisel::register_set::of(Machine::base_register),
                                               .reorders_loads = true};
        const ctisel::arena memory(memory_.at_least(24 * std::size_t{registers} + (64 << 10)));
        scheduled_.clear();
        const ctisel::scheduled result = ctisel::schedule(ctisel::tables<target>, tuning_->model,
                                                          selected_, options, scheduled_, memory);
        if (!result) fail("scheduling", describe(result.error));
        std::swap(selected_, scheduled_);
    }

    /// Allocates and encodes, with more memory each time that runs out. Returns where the function
    /// starts.
    std::size_t generate(const function_shape& shape, std::uint32_t registers) {
        classes_.clear();
        for (const type_id each : shape.parameters) classes_.push_back(Machine::class_of(each));
        const ctisel::frame_slot_shape slot{shape.slot_bytes, context_layout::slot_bytes};
        ctisel::function_info function{.register_count = registers,
                                       .parameters = classes_,
                                       .slots = {&slot, shape.slot_bytes == 0 ? 0U : 1U}};
        if (shape.is_entry)
            function.callees = &entering_.tables();
        else
            function.reserved = ctisel::register_set::of(Machine::base_register);

        // Pages that are not touched cost nothing, so the first guesses are generous.
        std::size_t wanted = 256 * selected_.size() + (16 << 10);
        ctisel::encoded result{.size = wanted / 8, .relocation_count = wanted / 256};
        const std::size_t start = (code_size_ + alignment() - 1) / alignment() * alignment();
        for (;; wanted *= 2) {
            if (start + result.size > code_.size()) code_.resize(2 * (start + result.size));
            const auto references = relocations_.at_least(result.relocation_count);
            sink out(room_from(start), references, ctisel::arena(layout_memory_.at_least(wanted)),
                     settings_.assembly != nullptr ? &allocated_ : nullptr);
            if (!allocate(function, out, ctisel::arena(memory_.at_least(wanted)))) continue;
            result = out.encoder.finish();
            if (result.error == ctisel::encode_error::out_of_memory ||
                result.error == ctisel::encode_error::buffer_too_small ||
                result.error == ctisel::encode_error::too_many_relocations)
                continue;
            if (!result) fail("encoding", describe(result.error));
            if (settings_.assembly != nullptr) print(shape);
            std::ranges::fill(room_from(code_size_).first(start - code_size_), Machine::padding);
            code_size_ = start + result.size;
            note_references(start, references.first(result.relocation_count));
            return start;
        }
    }

    /// False if the memory was too small.
    bool allocate(const ctisel::function_info& function, sink& out, ctisel::arena memory) const {
        const ctisel::allocation result =
            is_quick() ? ctisel::allocate<target, ctisel::allocator::quick>(selected_, function,
                                                                            out, memory)
                       : ctisel::allocate<target, ctisel::allocator::thorough>(selected_, function,
                                                                               out, memory);
        if (result.error == ctisel::allocation_error::out_of_memory) return false;
        if (result.error == ctisel::allocation_error::unsupported_frame)
            throw generation_error("too large a frame (the limit is " +
                                   std::to_string(ctisel::max_frame_bytes) + " bytes)");
        if (!result) fail("allocation", describe(result.error));
        return true;
    }

    std::span<std::byte> room_from(std::size_t offset) const {
        return std::as_writable_bytes(std::span(code_.data(), code_.size())).subspan(offset);
    }

    void note_references(std::size_t start, std::span<const ctisel::relocation> references) {
        for (const ctisel::relocation& each : references) {
            references_.push_back({start, each});
            const std::string_view routine = routine_name(each.symbol);
            if (!routine.empty() && std::ranges::count(routines_, routine) == 0)
                routines_.push_back(routine);
        }
    }

    std::size_t alignment() const {
        return wants_speed() ? Machine::best_alignment : Machine::least_alignment;
    }

    void print(const function_shape& shape) {
        const std::uint32_t symbol = shape.symbol;
        std::string& text = *settings_.assembly;
        text.append("\n")
            .append(shape.routine.empty() ? listing_names::symbol(symbol) : shape.routine)
            .append(":\n");
        const auto write = [&](std::string_view piece) { text += piece; };
        if (!ctisel::print<target>(allocated_, write, listing_names{symbol}))
            fail("printing", "malformed instruction");
        if (tuning_ != nullptr)
            text += list_estimates(
                ctisel::tables<target>, tuning_->model, allocated_,
                [&](std::uint32_t label) { return listing_names{symbol}.label(label); });
    }

    generator_settings settings_;
    ctisel::feature_set features_ =
        Machine::features() | find_extensions(extensions(), settings_.features);
    const tuning* tuning_ = find_tuning(Machine::processors, settings_.cpu);
    entry_convention entering_{ctisel::convention_of<target>, Machine::base_register};

    // Reused from one function to the next.
    scratch_buffer<std::byte> cache_bytes_;
    ctisel::selection_cache cache_{cache_bytes_.at_least(1 << 20)};
    scratch_buffer<ctisel::cached_scratch_cell<target, ir_graph>> cells_;
    scratch_buffer<std::byte> memory_;
    scratch_buffer<std::byte> layout_memory_;
    scratch_buffer<ctisel::relocation> relocations_;
    std::vector<std::uint8_t> classes_;
    machine_code selected_;
    machine_code scheduled_;
    machine_code allocated_; ///< Only for a listing.

    // Fresh pages are dear, so neither of these is copied as it grows.
    mapping code_{64 << 10};
    std::deque<placed_reference> references_;
    std::size_t code_size_ = 0;
    std::vector<std::string_view> routines_;
};

template <class Machine>
constexpr target_description describe_target() {
    return {Machine::isa,
            [](const generator_settings& settings) -> std::unique_ptr<code_generator> {
                return std::make_unique<pipeline<Machine>>(settings);
            }};
}

} // namespace wasmjit
