// Prints what the library makes of a target, as one line of JSON. judge.py turns it into a verdict.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <ctisel/ctisel.hpp>
#include <ctisel/sched.hpp>
#include <span>
#include <string_view>

namespace conformance {

inline void print(const char* text) { std::fputs(text, stdout); }
inline void print(bool value) { print(value ? "true" : "false"); }
inline void print(int value) { std::printf("%d", value); }
inline void print(unsigned value) { std::printf("%u", value); }
inline void print(std::string_view name) {
    std::printf("\"%.*s\"", static_cast<int>(name.size()), name.data());
}

template <class... Parts>
void print_all(Parts... parts) {
    (print(parts), ...);
}

template <class PrintItem>
void print_list(std::size_t count, PrintItem print_item) {
    print("[");
    for (std::size_t i = 0; i != count; ++i) {
        if (i != 0) print(",");
        print_item(i);
    }
    print("]");
}

inline ctisel::opcode own_opcode(std::size_t position) {
    return static_cast<ctisel::opcode>(ctisel::generic_opcode_count + position);
}

inline void print_instruction(const ctisel::instruction_info& info) {
    print_all("[", info.name, R"(,{"mayLoad":)", info.may_load, R"(,"mayStore":)", info.may_store,
              R"(,"hasSideEffects":)", info.has_side_effects, R"(,"isBitcast":)", info.is_bitcast,
              R"(,"isVariadic":)", info.is_variadic, "}]");
}

class model_printer {
public:
    explicit model_printer(const ctisel::processor_model& model) : model_(model) {}

    void print_model(std::size_t instruction_count) const {
        print_all(R"({"name":)", model_.model_name, R"(,"resources":)");
        print_list(model_.resources.size(), [&](std::size_t i) { print_resource(i); });
        print(R"(,"timings":)");
        print_list(instruction_count, [&](std::size_t i) { print_tree(own_opcode(i), nullptr); });
        print("}");
    }

private:
    /// What has been assumed about the predicates, the latest first.
    struct assumption {
        std::size_t predicate;
        bool holds;
        const assumption* earlier;
    };

    void print_resource(std::size_t position) const {
        const ctisel::processor_resource& resource = model_.resources[position];
        print_all("[", resource.name, R"(,{"units":)", resource.units, R"(,"buffer":)",
                  resource.buffer, R"(,"super":)");
        if (resource.super == ctisel::no_resource) {
            print("null");
        } else {
            print(model_.resources[resource.super].name);
        }
        print(R"(,"members":)");
        print_list(resource.members.size(),
                   [&](std::size_t i) { print(model_.resources[resource.members[i]].name); });
        print("}]");
    }

    /// A timing, or `[predicate, if it fails, if it holds]` for the first that is not yet assumed.
    void print_tree(ctisel::opcode code, const assumption* assumed) const {
        std::size_t open = SIZE_MAX;
        const ctisel::instruction_timing timing = model_.timing_if(code, [&](std::size_t asked) {
            for (const assumption* each = assumed; each != nullptr; each = each->earlier)
                if (each->predicate == asked) return each->holds;
            if (open == SIZE_MAX) open = asked;
            return false;
        });
        if (open == SIZE_MAX) return print_timing(timing);
        print_all("[", model_.predicates[open]);
        for (const bool holds : {false, true}) {
            const assumption further{open, holds, assumed};
            print(",");
            print_tree(code, &further);
        }
        print("]");
    }

    void print_writer(std::uint16_t writer) const {
        if (writer == ctisel::any_writer) return print("null");
        print(model_.writers[writer]);
    }

    void print_timing(const ctisel::instruction_timing& timing) const {
        if (timing.status == ctisel::timing_status::undescribed) return print("null");
        if (timing.status == ctisel::timing_status::unresolved) return print(R"("unresolved")");
        print_all(R"({"microOps":)", timing.micro_ops, R"(,"latencies":)");
        print_list(timing.writes.size(), [&](std::size_t i) { print(timing.writes[i].latency); });
        print(R"(,"writers":)");
        print_list(timing.writes.size(),
                   [&](std::size_t i) { print_writer(timing.writes[i].writer); });
        print(R"(,"uses":)");
        print_list(timing.resources.size(), [&](std::size_t i) {
            const ctisel::resource_use& use = timing.resources[i];
            print_all("[", model_.resources[use.resource].name, ",", use.acquire, ",", use.release,
                      "]");
        });
        print(R"(,"readAdvance":)");
        print_list(timing.advances.size(), [&](std::size_t i) {
            const ctisel::operand_advance& advance = timing.advances[i];
            print_all(R"({"use":)", advance.use, R"(,"cycles":)", advance.cycles, R"(,"from":)");
            print_writer(advance.writer);
            print("}");
        });
        print("}");
    }

    const ctisel::processor_model& model_;
};

inline void print_accepted(std::size_t count, ctisel::instruction_info (*info)(ctisel::opcode),
                           std::span<const ctisel::processor_model> models) {
    print(R"({"instructions":)");
    print_list(count, [&](std::size_t i) { print_instruction(info(own_opcode(i))); });
    print(R"(,"models":)");
    print_list(models.size(), [&](std::size_t i) { model_printer(models[i]).print_model(count); });
    print("}\n");
}

inline void print_rejected(const ctisel::finding& first) {
    print_all(R"({"error":)", slug(first.tag), R"(,"culprits":[)", first.subject.view(), "]}\n");
}

template <class Target>
void report() {
    if constexpr (ctisel::findings<Target>.empty()) {
        print_accepted(ctisel::tables<Target>.instructions.size() - ctisel::generic_opcode_count,
                       ctisel::info_of<Target>, ctisel::processors<Target>);
    } else {
        print_rejected(ctisel::findings<Target>[0]);
    }
}

} // namespace conformance
