// Sorts constants into classes that no range of the target tells apart. The ends of all its ranges
// cut the number line into intervals, and a constant's class is the number of its interval.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ctisel/select/matcher/bytecode.hpp>
#include <ctisel/support/arena.hpp>
#include <ctisel/support/containers.hpp>
#include <span>

namespace ctisel::inline v1::detail {

class constant_classes {
public:
    /// The cuts grow in what is left of `memory`, until `finish` takes it.
    void begin(const arena& memory) {
        *this = {};
        room_ = memory.rest<std::int64_t>();
    }

    void add_range(number_pair range) {
        add_cut(static_cast<std::int64_t>(range.first));
        add_cut(static_cast<std::int64_t>(range.first + range.second + 1));
    }

    /// Exhausts `memory` if there was no room for every cut.
    void finish(arena& memory) {
        memory.take_uninitialised<std::int64_t>(count_ < most_cuts ? count_ : SIZE_MAX);
        small_ = memory.take_uninitialised<std::uint16_t>(small_count);
        before_octave_ = memory.take<std::uint16_t>(octave_count + 1).data();
        if (memory.exhausted()) return void(*this = {});
        std::size_t passed = 0;
        for (std::size_t i = 0; i != small_count; ++i) {
            while (passed != count_ && room_[passed] <= least_small + static_cast<std::int64_t>(i))
                ++passed;
            small_[i] = static_cast<std::uint16_t>(passed);
        }
        for (const std::int64_t cut : room_.first(count_)) ++before_octave_[octave_of(cut) + 1];
        for (std::size_t i = 0; i != octave_count; ++i) before_octave_[i + 1] += before_octave_[i];
    }

    std::uint16_t class_of(std::int64_t constant) const {
        const std::uint64_t offset =
            static_cast<std::uint64_t>(constant) - static_cast<std::uint64_t>(least_small);
        if (offset < small_count) return small_[static_cast<std::size_t>(offset)];
        const std::uint16_t* const cuts = before_octave_ + octave_of(constant);
        return static_cast<std::uint16_t>(search(constant, cuts[0], cuts[1]));
    }

private:
    static constexpr std::size_t most_cuts = 0xfff0;
    static constexpr std::int64_t least_small = -128;
    static constexpr std::size_t small_count = 512;
    static constexpr std::size_t octave_count = 128;

    /// An octave has the numbers of one sign and one bit width. Few have more than one cut.
    static std::size_t octave_of(std::int64_t constant) {
        const auto bits = static_cast<std::uint64_t>(constant < 0 ? ~constant : constant);
        const auto width = static_cast<std::size_t>(std::bit_width(bits));
        return constant < 0 ? 63 - width : 64 + width;
    }

    /// The number of cuts that are not above a constant, given bounds on it.
    std::size_t search(std::int64_t constant, std::size_t least, std::size_t most) const {
        return first_not_before(least, most, [&](std::size_t i) { return room_[i] <= constant; });
    }

    void add_cut(std::int64_t cut) {
        if (count_ >= room_.size()) count_ = most_cuts;
        if (count_ == most_cuts) return;
        const std::size_t position = search(cut, 0, count_);
        if (position != 0 && room_[position - 1] == cut) return;
        for (std::size_t i = count_++; i != position; --i) room_[i] = room_[i - 1];
        room_[position] = cut;
    }

    std::span<std::int64_t> room_; ///< Each cut is the least constant of an interval.
    std::size_t count_ = 0;
    std::span<std::uint16_t> small_;         ///< The classes of the constants near zero.
    std::uint16_t* before_octave_ = nullptr; ///< How many cuts lie below each octave.
};

} // namespace ctisel::inline v1::detail
