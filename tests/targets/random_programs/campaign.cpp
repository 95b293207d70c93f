#include "targets/random_programs/campaign.hpp"

#include "targets/random_programs/compiler.hpp"
#include "targets/random_programs/listing.hpp"
#include "targets/random_programs/reference.hpp"
#include "targets/random_programs/shrink.hpp"

namespace harness::random_programs {
namespace {

struct failure {
    std::string kind; ///< Shrinking keeps this the same, so that it stays with one fault.
    std::string detail{};
    setting how{};
};

struct trial {
    program tried;
    expectation expected;
    std::optional<failure> failed{};
};

class campaign {
public:
    explicit campaign(const subject& tested) : tested_(tested), offered_(tested) {}

    campaign_result run(std::size_t functions, std::uint64_t seed) {
        constexpr std::size_t batch_size = 500;
        while (result_.functions < functions && !result_.failure) {
            std::vector<trial> batch;
            while (batch.size() < batch_size && result_.functions < functions)
                batch.push_back(make_trial(seed + batch.size()));
            judge(batch);
            const auto failed = std::ranges::find_if(batch, has_failed);
            if (failed != batch.end())
                report(std::move(*failed),
                       seed + static_cast<std::uint64_t>(failed - batch.begin()));
            seed += batch.size();
        }
        result_.legal_operations = offered_.legal.size();
        result_.generated_operations = offered_.legal.size() - missing_.size();
        result_.applied_rules = compiler_.applied_rules.size();
        result_.largest_frame = compiler_.largest_frame;
        return result_;
    }

private:
    static bool has_failed(const trial& each) { return each.failed.has_value(); }

    trial make_trial(std::uint64_t seed) {
        generated_program made = generate(offered_, seed);
        const expectation expected = interpret(tested_, machine_, made, seed);
        ++result_.programs;
        result_.trapping_programs += expected.end == run_end::trapped ? 1 : 0;
        result_.functions += made.functions.size();
        result_.irreducible_functions += made.irreducible_functions;
        result_.nodes += node_count(made);
        result_.interpreted_nodes += expected.steps;
        for (const function& each : made.functions) note_operations(each);
        return {std::move(static_cast<program&>(made)), expected};
    }

    void note_operations(const function& source) {
        if (missing_.empty()) return;
        for_each_node(source, [&](const node& each) {
            typed_operation typed{each.operation, {}, {}};
            for (const value result : each.results) typed.results.push_back(source.types[result]);
            for (const value used : each.operands) typed.operands.push_back(source.types[used]);
            missing_.erase(typed);
        });
    }

    /// Compiles the programs in every setting, and runs them all in one process.
    void judge(std::vector<trial>& trials) {
        std::vector<std::vector<std::byte>> images;
        std::vector<std::pair<trial*, setting>> origins;
        for (trial& each : trials) {
            const std::size_t first = images.size();
            try {
                if (!each.expected.is_defined())
                    throw refusal("the generator made an undefined program");
                compiler_.compile(each.tried, images);
            } catch (const refusal& error) {
                each.failed = {error.what(), {}, all_settings[images.size() - first]};
            }
            for (std::size_t i = first; i < images.size(); ++i)
                origins.emplace_back(&each, all_settings[i - first]);
        }
        const std::vector<runner_state> ends = machine_.run(images);
        for (std::size_t i = 0; i < origins.size(); ++i) {
            const auto [origin, how] = origins[i];
            if (!origin->failed) origin->failed = compare(ends[i], origin->expected, how);
        }
    }

    std::optional<failure> compare(const runner_state& actual, const expectation& expected,
                                   setting how) const {
        constexpr const char* endings[] = {"the code returned, and should have trapped",
                                           "the code trapped", "the code crashed",
                                           "the code did not end", "the stack pointer is wrong"};
        if (actual.end != (expected.end == run_end::trapped ? ending::trapped : ending::returned))
            return failure{endings[static_cast<std::size_t>(actual.end)], {}, how};
        if (actual.end == ending::trapped) return {};
        for (const register_unit unit : offered_.preserved - expected.written)
            if (!machine_.has_kept(actual, unit))
                return failure{"a callee-saved register changed",
                               std::string(register_name(tested_.facts.target, unit)), how};
        if (actual.data == expected.data) return {};
        const auto first =
            static_cast<std::size_t>(std::ranges::mismatch(actual.data, expected.data).in1 -
                                     actual.data.begin()) /
            8 * 8;
        const auto word_in = [first](const data_image& data) {
            std::uint64_t bits = 0;
            for (std::size_t i = 8; i-- > 0;) bits = bits << 8U | data[first + i];
            return bits;
        };
        std::ostringstream detail;
        detail << std::hex << "at offset 0x" << first << " it has 0x" << word_in(actual.data)
               << ", not 0x" << word_in(expected.data);
        return failure{"the data is wrong", detail.str(), how};
    }

    /// Gives nothing if the edited program depends on anything that is unspecified, or if it
    /// runs much longer than before, as when a loop has lost its exit.
    std::optional<trial> after_edit(const trial& before, const edit& change) const {
        program edited = before.tried;
        change(edited);
        remove_dead_code(edited);
        const expectation expected =
            interpret(tested_, machine_, edited, 0, 2 * before.expected.steps + 100);
        if (!expected.is_defined()) return {};
        for (const std::uint64_t junk : {1U, 2U, 3U})
            if (interpret(tested_, machine_, edited, junk) != expected) return {};
        return trial{std::move(edited), expected};
    }

    /// Goes through the edits, a few at a time, and keeps each one after which the program still
    /// fails. Returns whether it kept any.
    bool shrink(trial& smallest) {
        constexpr std::size_t at_once = 8;
        bool has_shrunk = false;
        std::vector<edit> edits = edit_list(smallest.tried).edits;
        for (std::size_t next = 0; next < edits.size();) {
            std::vector<trial> candidates;
            std::vector<std::size_t> positions;
            for (; next < edits.size() && candidates.size() < at_once; ++next) {
                std::optional<trial> candidate = after_edit(smallest, edits[next]);
                if (!candidate) continue;
                candidates.push_back(std::move(*candidate));
                positions.push_back(next);
            }
            judge(candidates);
            const auto kept = std::ranges::find_if(candidates, [&](const trial& each) {
                return each.failed && each.failed->kind == smallest.failed->kind;
            });
            if (kept == candidates.end()) continue;
            next = positions[static_cast<std::size_t>(kept - candidates.begin())];
            smallest = std::move(*kept);
            edits = edit_list(smallest.tried).edits;
            has_shrunk = true;
        }
        return has_shrunk;
    }

    void report(trial failed, std::uint64_t seed) {
        const std::size_t nodes_before = node_count(failed.tried);
        while (failed.expected.is_defined() && shrink(failed)) {
        }
        const auto& [kind, detail, how] = *failed.failed;
        std::ostringstream out;
        out << tested_.name << ", seed " << seed << ": " << kind << (detail.empty() ? "" : ": ")
            << detail << "\nobjective: " << (how.goal == objective::size ? "size" : "speed")
            << '\n';
        listing(tested_.facts.target, out).print(failed.tried);
        for (std::size_t i = 0; i < failed.tried.functions.size(); ++i)
            print_assembly(out, failed.tried, i, how);
        result_.failure = {seed, nodes_before, node_count(failed.tried), out.str()};
    }

    void print_assembly(std::ostream& out, const program& whole, std::size_t number, setting how) {
        const function& source = whole.functions[number];
        if (source.blocks.empty()) return;
        out << "\nsym" << number + first_function_symbol << ", with the "
            << (how.allocator_of(source) == allocator_kind::quick ? "quick" : "thorough")
            << " allocator" << (how.uses_builder(source) ? ", through the builder:\n" : ":\n");
        std::string selected_text;
        try {
            const selected_code selected = compiler_.select(source, whole, how);
            selected_text = tested_.print(selected, ".L");
            out << tested_.print(compiler_.allocate(selected, whole, number, how), ".L");
        } catch (const refusal& error) {
            out << selected_text << error.what() << '\n';
        }
    }

    const subject& tested_;
    repertoire offered_;
    runner machine_{offered_, initial_data()};
    compiler compiler_{offered_, machine_};
    std::set<typed_operation> missing_ = offered_.legal;
    campaign_result result_;
};

} // namespace

std::ostream& operator<<(std::ostream& out, const campaign_result& result) {
    out << result.functions << " functions, " << result.irreducible_functions
        << " of them irreducible, in " << result.programs << " programs, of which "
        << result.trapping_programs << " trap; " << result.nodes << " nodes made and "
        << result.interpreted_nodes << " run; " << result.generated_operations << " of "
        << result.legal_operations << " typed operations; " << result.applied_rules
        << " rules; frames of up to " << result.largest_frame << " bytes\n";
    if (!result.failure) return out;
    return out << result.failure->report << "\nThat is what is left of "
               << result.failure->nodes_before << " nodes.\n";
}

campaign_result run_campaign(const subject& tested, std::size_t functions,
                             std::uint64_t first_seed) {
    return campaign(tested).run(functions, first_seed);
}

} // namespace harness::random_programs
