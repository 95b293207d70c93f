// Takes one function through the passes, in one arena.
//
// The selected code settles at the start of the arena. The rest is then shared out among the
// results, the encoder and the allocator, which writes straight into the encoder.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/compile/compile_options.hpp>
#include <ctisel/compile/compiled.hpp>
#include <ctisel/compile/listing.hpp>
#include <ctisel/compile/node_marks.hpp>
#include <ctisel/compile/output_sink.hpp>
#include <ctisel/compile/target_traits.hpp>
#include <ctisel/emit/encoding_sink.hpp>
#include <ctisel/ir/function_type.hpp>
#include <ctisel/post_ra/finalize.hpp>
#include <ctisel/regalloc/allocate.hpp>
#include <ctisel/select/cache/cached_select.hpp>
#include <span>
#include <type_traits>

namespace ctisel::inline v1::detail {

/// `Parts` is a `compile_parts`.
template <class Target, class Parts, class Ir>
class driver {
public:
    static compiled run(const Ir& ir, function_type type, arena memory,
                        const compile_options& options) {
        // These lie outside the driver, so that the compiler can see that no pass changes that.
        compiled result;
        code_list selected;
        driver work(ir, options, memory, selected, result);
        if (work.find_classes(type) && work.select_code() && work.schedule_code() &&
            work.find_marks())
            work.generate();
        work.begin(compile_stage::none);
        if (!result) describe_node(ir, result.error);
        return result;
    }

private:
    /// Without branches, the allocator and the encoder leave out all that they have for blocks.
    static constexpr bool has_blocks = control_flow_ir<Ir> && can_branch(members_of<Target>);
    static constexpr bool has_labels = has_blocks || post_ra::has_pool<Target>;
    static constexpr bool may_finalize =
        post_ra::has_peepholes<Target> || post_ra::has_pool<Target>;
    static constexpr bool has_symbols = has_operand(tables<Target>, operand_kind::symbol);
    static constexpr bool has_tail_calls = has_tail_call(tables<Target>);
    /// A hook can emit anything, so the allocator and the encoder must check what it gives.
    static constexpr bool has_hooks = matcher_tables<Target>::has_hooks;
    using any_list = std::conditional_t<has_hooks, arena_list, selected_list>;
    using code_list = std::conditional_t<has_blocks, any_list, straight_list<any_list>>;
    template <class Allocator>
    static constexpr bool has = Parts::template has_allocator<Allocator>;
    static constexpr bool trusts_allocator =
        !has_hooks && conventions::do_recipes_fit(conventions::demands_of<Target>);
    using form = std::conditional_t<trusts_allocator, trusting<typename Parts::encoder_form>,
                                    typename Parts::encoder_form>;
    using encoder = std::conditional_t<has_labels, encoding_sink<Target, form>,
                                       encoding_sink<Target, form, straight_line>>;
    using sink = output_sink<encoder, Parts, marked_ir<Ir>, may_finalize>;

    driver(const Ir& ir, const compile_options& options, arena& memory, code_list& selected,
           compiled& result)
        : ir_(ir), options_(options), memory_(memory), selected_(selected), result_(result) {}

    [[gnu::always_inline]] void begin(compile_stage stage) const {
        if (options_.observer != nullptr) options_.observer->begin(stage);
    }

    bool fail(compile_stage stage, bool needs_memory, std::size_t node) {
        result_.error.stage = stage;
        result_.error.needs_memory = needs_memory;
        result_.error.node = needs_memory ? no_node : node;
        return false;
    }

    /// Takes a part of the arena, in thirty-seconds of `whole` bytes.
    template <class Element>
    static std::span<Element> share(arena& from, std::size_t whole, std::size_t parts) {
        if (parts == 0) return {};
        return from.take_uninitialised<Element>(whole / 32 * parts / sizeof(Element));
    }

    bool find_classes(std::span<const type_id> types, std::span<std::uint8_t>& classes,
                      operation_id user) {
        classes = memory_.take_uninitialised<std::uint8_t>(types.size());
        if (memory_.exhausted()) return fail(compile_stage::selection, true, no_node);
        for (std::size_t i = 0; i != types.size(); ++i) {
            classes[i] = parameter_class<Target>(types[i]);
            if (classes[i] != absent) continue;
            result_.error.selection = select_error::unknown_operation;
            result_.error.operation = user;
            result_.error.type = types[i];
            return fail(compile_stage::selection, false, no_node);
        }
        return true;
    }

    /// Only a tail call needs the results' classes.
    bool find_classes(function_type type) {
        return find_classes(type.parameters, parameters_, operation_id::argument) &&
               (!has_tail_calls || find_classes(type.results, results_, operation_id::ret));
    }

    bool select_code() {
        begin(compile_stage::selection);
        using cell = std::conditional_t<Parts::has_cache, cached_scratch_cell<Target, Ir>,
                                        scratch_cell<Target, Ir>>;
        const std::span<std::byte> all = memory_.rest<std::byte>();
        const std::size_t cell_bytes = (ir_.size() + 1) * sizeof(cell);
        if (cell_bytes > all.size()) return fail(compile_stage::selection, true, no_node);
        selected_.open(arena(all.first(all.size() - cell_bytes)), has_blocks);
        const std::span<cell> cells = arena(all.last(cell_bytes)).rest<cell>();
        select_options how{options_.goal, options_.features};
        if constexpr (constexpr feature_set pooling = pool_model_of<Target>.features;
                      !pooling.empty())
            how.features |= pooling;
        if (options_.processor != nullptr) how.cycles = options_.processor->rule_cycles;

        const selection chosen = select_with(cells, how);
        register_count_ = chosen.register_count;
        result_.selected_count = chosen.instruction_count;
        if (chosen && !selected_.overflowed()) return selected_.settle(memory_), true;
        result_.error.selection = chosen.error;
        const bool names_node = chosen.error != select_error::invalid_features &&
                                chosen.error != select_error::invalid_cycles;
        return fail(compile_stage::selection, selected_.overflowed(),
                    names_node ? chosen.node : no_node);
    }

    selection select_with(auto cells, const select_options& how) {
        if constexpr (Parts::has_cache) {
            if (options_.cache != nullptr)
                return select<Target>(ir_, selected_, cells, *options_.cache, how);
            selection_cache unused(std::span<std::byte>{});
            return select<Target>(ir_, selected_, cells, unused, how);
        } else {
            return select<Target>(ir_, selected_, cells, how);
        }
    }

    bool schedule_code() {
        if (options_.processor == nullptr) return true;
        begin(compile_stage::scheduling);
        const scheduled done = options_.processor->schedule(
            tables<Target>, options_.processor->model, selected_,
            {register_count_, options_.reserved, options_.reorders_loads}, memory_);
        result_.error.scheduling = done.error;
        return static_cast<bool>(done) ||
               fail(compile_stage::scheduling, done.error == schedule_error::out_of_memory,
                    done.error == schedule_error::foreign_processor ? no_node
                                                                    : node_of(done.instruction));
    }

    bool find_marks() {
        begin(compile_stage::allocation);
        if constexpr (marked_ir<Ir>) {
            if (!has_marks(ir_)) return true;
            node_marks_ = find_node_marks(ir_, selected_, memory_);
            if (node_marks_.size() != ir_.size())
                return fail(compile_stage::allocation, true, no_node);
        }
        return true;
    }

    /// A branch fails only once all is laid out, so it takes a second run to find out where an
    /// instruction that cannot be encoded came from.
    void generate() {
        for (bool is_blaming = false; generate_once(is_blaming);) is_blaming = true;
    }

    /// Returns whether to run again.
    bool generate_once(bool is_blaming) {
        arena memory = memory_;
        const bool lists = Parts::has_printer && !options_.omits_assembly;
        if (lists)
            result_.instructions =
                arena_list(arena(share<std::byte>(memory, memory.bytes_left(), 8)), true);
        const std::size_t whole = memory.bytes_left();
        const std::span<std::byte> code =
            options_.code.empty() ? share<std::byte>(memory, whole, 2) : options_.code;
        const std::span<relocation> relocations =
            share<relocation>(memory, whole, has_symbols ? 3 : 0);
        const std::span<frame_event> events =
            share<frame_event>(memory, whole, Parts::has_frame_events ? 1 : 0);
        const std::span<code_mark> marks =
            share<code_mark>(memory, whole, node_marks_.empty() ? 0 : 1);
        const arena after_results = memory;
        const bool finalizes = needs_finalizing();
        const std::size_t left = memory.bytes_left();
        const std::span<std::byte> list_bytes = share<std::byte>(memory, left, finalizes ? 13 : 0);
        const arena with_encoders_share = memory;
        sink out(selected_, code, relocations, events, marks,
                 arena(finalizes ? share<std::byte>(memory, left, 12)
                                 : share<std::byte>(memory, whole, has_labels ? 8 : 1)));
        out.node_marks = node_marks_;
        out.blamed = blamed_;
        if (lists) out.listing = &result_.instructions;
        if (is_blaming || !node_marks_.empty()) out.start_tracing();

        if constexpr (may_finalize) {
            // Until the code is finalized the encoder is idle, so the allocator can use its share.
            allocated_list allocated;
            if (finalizes) {
                allocated = allocated_list::in(list_bytes, Parts::has_frame_events);
                out.diverted = &allocated;
            }
            if (!allocate_into(out, finalizes ? with_encoders_share : memory) ||
                (finalizes && !finalize_into(out, memory)))
                return false;
        } else if (!allocate_into(out, memory)) {
            return false;
        }
        const encoded done = out.encoder.finish();
        if (!done || out.events.overflowed || out.marks.overflowed) {
            blamed_ = done.instruction;
            return !fail_to_encode(done.error, is_blaming ? node_of(out.culprit) : no_node) &&
                   !is_blaming;
        }
        out.settle_offsets();
        result_.code = code.first(done.size);
        result_.relocations = relocations.first(done.relocation_count);
        result_.frame.events = out.events.all();
        result_.marks = out.marks.all();
        if (lists) list(after_results);
        return false;
    }

    /// Returns whether the whole function is to blame.
    bool fail_to_encode(encode_error error, std::size_t node) {
        using enum encode_error;
        const bool is_cut_off = error == buffer_too_small;
        const bool needs_memory = error == none || error == out_of_memory ||
                                  error == too_many_relocations ||
                                  (is_cut_off && options_.code.empty());
        result_.error.encoding = error;
        fail(compile_stage::encoding, needs_memory, node);
        return needs_memory || is_cut_off || error == code_too_large;
    }

    /// Most functions of most targets go straight from the allocator to the encoder.
    bool needs_finalizing() const {
        if constexpr (Parts::has_peepholes)
            if (post_ra::has_peepholes_for<Target>(options_.goal)) return true;
        return post_ra::may_use_pool<Target>(selected_);
    }

    bool finalize_into(sink& out, arena memory) {
        const allocated_list& allocated = *std::exchange(out.diverted, nullptr);
        return (!allocated.overflowed() && !allocated.events.overflowed &&
                post_ra::run<Target, Parts::has_peepholes>(
                    allocated, out, memory,
                    {options_.goal, options_.reserved, options_.callees})) ||
               fail(compile_stage::allocation, true, no_node);
    }

    bool allocate_into(sink& out, arena memory) {
        using enum allocation_error;
        function_info function{register_count_, parameters_, options_.slots, options_.reserved,
                               options_.callees};
        function.results = results_;
        function.keeps_frame_pointer = options_.keeps_frame_pointer;
        function.favours_size = options_.goal == objective::size;
        if constexpr (requires { ir_.slots(); }) function.slots = ir_.slots();
        if constexpr (requires { ir_.cold_blocks(); }) function.cold_blocks = ir_.cold_blocks();

        allocation_error error = unsupported_code;
        std::uint32_t culprit = 0;
        allocators::for_each([&]<class Each>(Each which) {
            if constexpr (has<Each>) {
                if (!is_turn_of(which, error)) return;
                const allocation done = allocate<Target, Each>(selected_, function, out, memory);
                error = done.error;
                culprit = done.instruction;
                result_.frame.bytes = done.frame_bytes;
                result_.frame.saved = done.saved;
                result_.error.missing = done.missing;
            }
        });
        if (error == none) return true;
        result_.error.allocation = error;
        return fail(compile_stage::allocation, error == out_of_memory,
                    error == unsupported_frame ? no_node : node_of(culprit));
    }

    // Each allocator has its turn if those before it declined, and the options ask for it or no
    // later one is there.

    bool is_turn_of(allocator::leaf, allocation_error /*before*/) const {
        return options_.effort == allocation_effort::by_objective ||
               !(has<allocator::quick> || has<allocator::thorough>);
    }
    bool is_turn_of(allocator::quick, allocation_error before) const {
        const bool is_preferred = options_.effort == allocation_effort::by_objective
                                      ? options_.goal == objective::speed
                                      : options_.effort == allocation_effort::quick;
        return before == allocation_error::unsupported_code &&
               (is_preferred || !has<allocator::thorough>);
    }
    static bool is_turn_of(allocator::thorough, allocation_error before) {
        return before == allocation_error::unsupported_code ||
               before == allocation_error::impossible_constraints;
    }

    void list([[maybe_unused]] arena memory) {
        if constexpr (Parts::has_printer) {
            begin(compile_stage::printing);
            if (result_.instructions.overflowed())
                return void(fail(compile_stage::printing, true, no_node));
            const listing made =
                print_listing<Target>(result_.instructions, options_.names, memory);
            if (!made.is_sound || made.text.overflowed)
                return void(fail(compile_stage::printing, made.is_sound, no_node));
            result_.assembly = {made.text.items.data(), made.text.size};
        }
    }

    std::size_t node_of(std::uint32_t position) const {
        return position < selected_.size() ? selected_.origin(position) : no_node;
    }

    const Ir& ir_;
    const compile_options& options_;
    arena& memory_;
    code_list& selected_;
    compiled& result_;
    std::span<std::uint8_t> parameters_;
    std::span<std::uint8_t> results_;
    std::uint32_t register_count_ = 0;
    std::uint32_t blamed_ = UINT32_MAX;
    std::span<const std::uint32_t> node_marks_;
};

} // namespace ctisel::inline v1::detail
