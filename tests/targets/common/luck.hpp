// Seeded choices, and the numbers that tend to expose mistakes.
#pragma once

#include <bit>
#include <cstdint>
#include <ctisel/model/features.hpp>
#include <ctisel/model/guards.hpp>
#include <ctisel/model/operand.hpp>
#include <ctisel/model/soft_float.hpp>
#include <random>
#include <stdexcept>
#include <string>

namespace harness {

class luck {
public:
    explicit luck(std::uint64_t seed) : random_(seed) {}

    std::uint64_t bits() { return random_(); }
    std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }
    bool one_in(std::size_t count) { return below(count) == 0; }
    const auto& among(const auto& choices) { return choices[below(std::size(choices))]; }

    /// For a register: integer edges, float edges, a recent value, or noise.
    std::uint64_t value() {
        using namespace ctisel::detail;
        using namespace ctisel::detail::semantics;
        const std::uint64_t noise = bits();
        const unsigned width = one_in(2) ? 32 : 64;
        const float_format& format = format_of(width);
        const std::uint64_t above = noise & ~low_mask(width);
        const std::uint64_t sign = noise & format.sign;
        const std::uint64_t nudge = bits() % 3 - 1;
        switch (below(10)) {
        case 0: return above | (nudge & low_mask(width));
        case 1: return above | noise % 70;
        case 2: return (above | top_bit(width)) + nudge;
        case 3: return (std::uint64_t{1} << noise % 64) + nudge;
        case 4: return sign | (format.infinity + nudge);
        case 5: return sign | (format.power_of_two(static_cast<int>(noise % 68) - 2) + nudge);
        case 6:
            return format.multiply(format.from_integer(noise % 64 - 32, true),
                                   format.power_of_two(-2));
        case 7:
        case 8: return recent_;
        default: return recent_ = noise;
        }
    }

    /// For an immediate: of the shapes that encodings have room for, and just beside them.
    std::int64_t number() {
        const std::uint64_t ones = ~std::uint64_t{0} >> below(64);
        std::uint64_t made = 0;
        switch (below(7)) {
        case 0: made = below(10); break;
        case 1: made = bits() & ones; break;
        case 2: made = ones + below(3); break;
        case 3: made = (std::uint64_t{1} << below(13)) + below(3) - 1; break;
        case 4: made = (bits() & 0xffffU) << 4 * below(13); break;
        case 5: made = repeated_run(); break;
        default: made = value();
        }
        if (one_in(3)) made = one_in(2) ? ~made : 0 - made;
        return ctisel::detail::canonical_constant(static_cast<std::int64_t>(made),
                                                  one_in(4) ? 32 : 64);
    }

    /// A constant of so many bits that passes the operand's guards.
    std::int64_t admitted(const ctisel::detail::operand_model& guards, unsigned width = 64) {
        const auto lowest = static_cast<std::uint64_t>(guards.lowest);
        const std::uint64_t span = static_cast<std::uint64_t>(guards.highest) - lowest + 1;
        for (int tries = 0; tries < 100000; ++tries) {
            std::int64_t made = number();
            if (one_in(4) && span != 0) made = static_cast<std::int64_t>(lowest + bits() % span);
            if (one_in(8)) made = one_in(2) ? guards.lowest : guards.highest;
            made = ctisel::detail::canonical_constant(made - made % guards.multiple, width);
            if (admits(guards, made)) return made;
        }
        throw std::runtime_error("found no value for " + std::string(guards.name.view()));
    }

    /// A set that the target allows, and that meets the condition.
    ctisel::feature_set features(const ctisel::detail::feature_model& model,
                                 ctisel::detail::feature_condition condition = {}) {
        ctisel::feature_set present = model.with_implied(condition.needs | model.enabled);
        for (std::size_t i = 0; i < model.count; ++i)
            if (one_in(2) && model.is_possible({present | model.implied[i], condition.lacks}))
                present |= model.implied[i];
        return present;
    }

private:
    std::uint64_t repeated_run() {
        const unsigned size = 2U << below(6);
        std::uint64_t run = (std::uint64_t{2} << below(size - 1)) - 1;
        for (unsigned filled = size; filled < 64; filled *= 2) run |= run << filled;
        return std::rotl(run, static_cast<int>(below(64)));
    }

    std::mt19937_64 random_;
    std::uint64_t recent_ = 0;
};

} // namespace harness
