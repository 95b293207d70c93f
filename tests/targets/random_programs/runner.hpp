// Builds runner.c for an architecture, and runs many programs in one process of it.
#pragma once

#include "targets/common/probe.hpp"
#include "targets/common/register_map.hpp"
#include "targets/random_programs/repertoire.hpp"

namespace harness::random_programs {

inline constexpr std::uint64_t program_address = 0x20080000;
inline constexpr std::uint64_t program_room = 0x70000;
inline constexpr std::uint64_t program_data_address = 0x20100000;

enum class ending : std::uint64_t { returned, trapped, crashed, timed_out, moved_stack };

using data_image = std::array<std::uint8_t, data_bytes>;

struct runner_state {
    std::array<std::uint64_t, 32> general{};
    std::array<std::uint64_t, 32> floats{};
    std::uint64_t preserved_general = 0; ///< These two have a bit for each register.
    std::uint64_t preserved_floats = 0;
    std::uint64_t code_size = 0;
    ending end = ending::crashed;
    data_image data{};
};

class runner {
public:
    /// Every program starts with these in its registers.
    std::map<register_unit, std::uint64_t> registers;

    runner(const repertoire& offered, const data_image& data)
        : isa_(offered.tested.isa), places_(offered.tested) {
        std::string arguments = "-Wl,--image-base=0x20000000 '" RUNNER_SOURCE "'";
        for (const std::string_view each : offered.tested.format.routine_names)
            if (isa_.is_bare()) arguments += " -Wl,-u," + std::string(each);
        build_bare_program(folder_, isa_, "runner", arguments);
        folder_.run("llvm-nm-19 --defined-only runner > symbols");
        std::istringstream symbols(folder_.read("symbols"));
        for (std::string address, kind, name; symbols >> address >> kind >> name;)
            addresses_[name] = std::stoull(address, nullptr, 16);

        start_.data = data;
        luck random(1);
        for (const register_unit unit : places_.units) {
            if (unit == places_.stack_pointer) continue;
            registers[unit] = places_.in_bank(start_, unit) = random.bits() & places_.mask(unit);
            if (offered.preserved.contains(unit))
                (places_.is_float(unit) ? start_.preserved_floats : start_.preserved_general) |=
                    std::uint64_t{1} << places_.number_of(unit);
        }
    }

    std::uint64_t address_of(std::string_view routine) const {
        const auto found = addresses_.find(std::string(routine));
        if (found == addresses_.end())
            throw std::runtime_error("the runner lacks " + std::string(routine));
        return found->second | isa_.code_address_bits;
    }

    bool has_kept(const runner_state& state, register_unit unit) const {
        return places_.in_bank(state, unit) == registers.at(unit);
    }

    /// Gives the state in which each program ends. One that brings the runner down has crashed.
    std::vector<runner_state> run(std::span<const std::vector<std::byte>> programs) const {
        std::vector<runner_state> ends;
        while (ends.size() < programs.size()) {
            std::string requests;
            for (const std::vector<std::byte>& each : programs.subspan(ends.size())) {
                runner_state request = start_;
                request.code_size = each.size();
                requests.append(reinterpret_cast<const char*>(&request), sizeof request);
                requests.append(reinterpret_cast<const char*>(each.data()), each.size());
            }
            folder_.write("requests", requests);
            folder_.run("(ulimit -c 0; " + command_for(isa_, "runner") +
                        " < requests > replies; [ $? -ne 127 ])");
            const std::string replies = folder_.read("replies");
            for (std::size_t at = 0; at + sizeof(runner_state) <= replies.size();
                 at += sizeof(runner_state))
                std::memcpy(&ends.emplace_back(), replies.data() + at, sizeof(runner_state));
            if (ends.size() < programs.size()) ends.emplace_back();
        }
        return ends;
    }

private:
    const architecture& isa_;
    register_map places_;
    work_folder folder_;
    std::map<std::string, std::uint64_t> addresses_;
    runner_state start_;
};

} // namespace harness::random_programs
