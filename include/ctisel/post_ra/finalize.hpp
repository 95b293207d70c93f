// The pass between the allocator and the encoder or the printer. It applies short forms and
// peepholes, and then places the constant pools.
#pragma once

#include <ctisel/check/convention_of.hpp>
#include <ctisel/code/frame_event.hpp>
#include <ctisel/code/sink.hpp>
#include <ctisel/post_ra/constant_placer.hpp>
#include <ctisel/post_ra/peephole_search.hpp>
#include <ctisel/post_ra/peephole_tables_of.hpp>
#include <ctisel/select/selection.hpp>

namespace ctisel::inline v1 {

struct finalize_options {
    objective goal = objective::speed;
    // These two must be what the allocator had in its `function_info`.
    register_set reserved{};
    const convention_tables* callees = nullptr;
};

enum class finalize_error : std::uint8_t { none, out_of_memory, malformed_code };

/// The error in a few words.
constexpr std::string_view describe(finalize_error error) {
    return error == finalize_error::none            ? "no error"
           : error == finalize_error::out_of_memory ? "the arena is too small"
                                                    : "the code is malformed, or not allocated";
}

/// The outcome of `finalize`; true on success. Nothing has been emitted after an error.
struct finalized {
    finalize_error error = finalize_error::none;
    std::uint32_t instruction = 0; ///< The position of the one at fault.

    constexpr explicit operator bool() const { return error == finalize_error::none; }
};

namespace detail::post_ra {

template <class Target>
inline constexpr bool has_peepholes = peepholes_of<Target>.size != 0;

template <class Target>
inline constexpr bool has_pool = pool_model_of<Target>.constants.size != 0;

template <class Target>
constexpr bool has_peepholes_for([[maybe_unused]] objective goal) {
    if constexpr (has_peepholes<Target>) {
        return goal == objective::size || peephole_data<Target>::tables.serves_speed;
    } else {
        return false;
    }
}

/// Whether allocating selected code can give an instruction whose constant is pooled.
template <class Target, class Code>
bool may_use_pool([[maybe_unused]] const Code& selected) {
    if constexpr (has_pool<Target>) {
        constexpr const pool_tables& pool = pool_data<Target>::tables;
        constexpr bool serves_recipes = [] {
            for (const auto& step : convention_model_of<Target>.steps)
                for (const pooled_constant& each : pool_data<Target>::constants)
                    if (each.wanted == step.code) return true;
            return false;
        }();
        if (serves_recipes) return true;
        for (std::size_t i = 0; i < selected.size(); ++i)
            if (pool.find(selected[i].code) != nullptr) return true;
    }
    return false;
}

/// The position of the first instruction that no allocator could have made, or else the size.
template <class Code>
std::uint32_t find_malformed(const Code& code, const machine_tables& machine) {
    const code_view view(code);
    const std::uint32_t highest_label = view.highest_label();
    for (std::uint32_t position = 0; position < view.size(); ++position) {
        const auto [which, operands] = code[position];
        if (!view.is_known(position, machine) || is_generic(which)) return position;
        for (std::size_t i = 0; i < operands.size(); ++i) {
            const operand& each = operands[i];
            if (is_virtual(each) || (each.kind == operand_kind::label && each.id > highest_label) ||
                (each.kind == operand_kind::form && raw(each.value) <= i))
                return position;
        }
    }
    return view.size();
}

/// Stands for the `peephole_search` of a target that has no peepholes.
struct no_peepholes {
    static constexpr std::size_t search(std::size_t /*position*/, std::size_t /*next_block*/) {
        return 0;
    }
    static constexpr std::span<const built_instruction> replacement() { return {}; }
};

/// Passes on the blocks, the frame's events and the origins, each at its place among the
/// instructions. `search(position, next_block)` says how many give way to its `replacement()`.
template <class Code, class Sink>
void replay(const Code& code, Sink& out, auto& instructions, auto* peepholes) {
    const auto& blocks = blocks_of(code);
    std::size_t block = 0;
    [[maybe_unused]] std::size_t event = 0;
    for (std::size_t position = 0;;) {
        if constexpr (frame_sink<Sink> && requires { code.frame_events(); })
            for (const auto events = code.frame_events();
                 event < events.size() && events[event].offset <= position; ++event)
                out.frame_changed(events[event]);
        for (; block < blocks.size() && blocks[block].first <= position; ++block)
            out.begin_block(blocks[block].label);
        if (position == code.size()) return;
        const std::size_t count = peepholes == nullptr ? 0 : peepholes->search(position, block);
        const std::size_t last = count == 0 ? position : position + count - 1;
        if constexpr (origin_sink<Sink> && requires { code.origin(last); })
            out.comes_from(code.origin(last));
        if (count == 0) {
            const auto [which, operands] = code[position];
            instructions.emit(which, operands);
        } else {
            for (const built_instruction& each : peepholes->replacement())
                instructions.emit(each.code, each.view().operands);
        }
        position = last + 1;
    }
}

template <class Target, class Code, class Sink>
void write(const Code& code, Sink& out, auto* peepholes) {
    if constexpr (has_pool<Target>) {
        constant_placer<pool_data<Target>::tables, machine_data<Target>::tables, Sink> placer(
            out, code_view(code).highest_label() + 1);
        replay(code, out, placer, peepholes);
        placer.finish();
    } else {
        replay(code, out, out, peepholes);
    }
}

/// False if the arena is too small.
template <class Target, bool UsesPeepholes = true, class Code, class Sink>
bool run(const Code& code, Sink& out, [[maybe_unused]] arena memory,
         [[maybe_unused]] const finalize_options& options) {
    if constexpr (UsesPeepholes && has_peepholes<Target>) {
        constexpr const machine_tables& machine = machine_data<Target>::tables;
        constexpr const peephole_tables& peepholes = peephole_data<Target>::tables;
        constexpr const convention_tables& own = convention_of<Target>;
        const bool is_wanted = has_peepholes_for<Target>(options.goal);
        liveness live(machine, peepholes, own, options.callees != nullptr ? *options.callees : own);
        if (is_wanted && !live.run(code, memory)) return false;
        peephole_search search(code, machine, peepholes, live,
                               machine.reserved | options.reserved | stack_and_link(own),
                               options.goal == objective::size);
        write<Target>(code, out, is_wanted ? &search : nullptr);
    } else {
        write<Target>(code, out, static_cast<no_peepholes*>(nullptr));
    }
    return true;
}

} // namespace detail::post_ra

/// Sends allocated `code` to `out`, with the target's short forms and peepholes applied and its
/// pooled constants placed. Blocks keep their labels, and new ones get higher labels. A list that
/// has `frame_events()`, whose offsets count instructions, passes those on to a `frame_sink`.
///
/// For peepholes, the arena needs 24 bytes for each instruction and 32 for each label number.
template <class Target, class Code, block_sink Sink>
finalized finalize(const Code& code, Sink& out, arena memory,
                   const finalize_options& options = {}) {
    if constexpr (!detail::verdict<Target, detail::stage::post_ra>::diagnose()) {
        const std::uint32_t culprit =
            detail::post_ra::find_malformed(code, detail::machine_data<Target>::tables);
        if (culprit != code.size() || detail::code_view(code).has_stray_block())
            return {finalize_error::malformed_code, culprit};
        if (!detail::post_ra::run<Target>(code, out, memory, options))
            return {finalize_error::out_of_memory};
    }
    return {};
}

} // namespace ctisel::inline v1
