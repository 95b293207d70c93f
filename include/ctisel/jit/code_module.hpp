// Many functions in one piece of memory, which are linked together once all are there.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ctisel/compile/compiled.hpp>
#include <ctisel/emit/object_format.hpp>
#include <ctisel/jit/system.hpp>
#include <ctisel/object/byte_cursor.hpp>
#include <deque>
#include <span>
#include <vector>

namespace ctisel::inline v1 {

/// The caller numbers the symbols, from 0 and without large gaps. Every call is direct, and the
/// target need not be this machine. It keeps its first error, which `link` returns.
class code_module {
public:
    static constexpr std::size_t no_offset = SIZE_MAX;

    /// The format must outlive it. An alignment of 0 stands for the format's.
    explicit code_module(const object_format& format, std::size_t alignment = 0)
        : format_(&format), alignment_(alignment != 0 ? alignment : format.code_alignment) {}

    /// Copies the function to the end of the code. The symbol may be a library routine's.
    bool define(std::uint32_t symbol, const compiled& function) {
        if (!function) return first_.fail(function.error, symbol);
        if (symbol >= format_->first_routine && format_->routine_name(symbol).empty())
            return first_.fail(link_error::unknown_symbol, symbol);
        if (is_sealed_ || offset_of(symbol) != no_offset)
            return first_.fail(link_error::duplicate_definition, symbol);
        const std::size_t start = (size_ + alignment_ - 1) / alignment_ * alignment_;
        const std::size_t end = start + function.code.size();
        if (end > max_code_bytes) return first_.fail(link_error::too_large, symbol);
        if (end > pages_.bytes().size() &&
            !pages_.grow(detail::round_up(2 * end, detail::host::largest_page)))
            return first_.fail(link_error::out_of_memory, symbol);

        std::ranges::fill(pages_.bytes().subspan(size_, start - size_), format_->padding);
        std::ranges::copy(function.code, pages_.bytes().data() + start);
        size_ = end;
        for (const relocation& each : function.relocations) references_.push_back({start, each});
        const bool is_routine = symbol >= format_->first_routine;
        std::vector<std::size_t>& offsets = offsets_[is_routine ? 1 : 0];
        const std::size_t position = is_routine ? symbol - format_->first_routine : symbol;
        if (position >= offsets.size()) offsets.resize(position + 1, no_offset);
        offsets[position] = start;
        return true;
    }

    /// Where a function starts in `code()`, or `no_offset`.
    std::size_t offset_of(std::uint32_t symbol) const {
        const bool is_routine = symbol >= format_->first_routine;
        const std::vector<std::size_t>& offsets = offsets_[is_routine ? 1 : 0];
        const std::size_t position = is_routine ? symbol - format_->first_routine : symbol;
        return position < offsets.size() ? offsets[position] : no_offset;
    }

    /// A symbol that is used and not yet defined, or `no_symbol`. Over all calls, it looks at each
    /// reference once.
    std::uint32_t next_undefined() {
        for (; checked_ < references_.size(); ++checked_) {
            const std::uint32_t symbol = references_[checked_].reference.symbol;
            if (offset_of(symbol) == no_offset) return symbol;
        }
        return no_symbol;
    }

    /// Fills in the references, and makes the code executable and no longer writable. Nothing can
    /// be defined afterwards.
    [[nodiscard]] compile_error link() {
        if (first_.is_set() || is_sealed_) return first_.error;
        const auto base = reinterpret_cast<std::uintptr_t>(pages_.bytes().data());
        for (const auto& [function, reference] : references_) {
            const std::size_t offset = offset_of(reference.symbol);
            if (offset == no_offset)
                return detail::link_failure(link_error::undefined_symbol, reference.symbol);
            if (!apply_relocation(reference, pages_.bytes().subspan(function), base + function,
                                  (base + offset) | format_->function_address_bits))
                return detail::link_failure(link_error::out_of_reach, reference.symbol);
        }
        if (!pages_.seal(size_)) return detail::link_failure(link_error::out_of_memory);
        is_sealed_ = true;
        references_.clear();
        return {};
    }

    /// It starts at a page. It may move until it is linked.
    std::span<const std::byte> code() const { return pages_.bytes().first(size_); }

private:
    struct placed_reference {
        std::size_t function; ///< The offset that the relocation's own count from.
        relocation reference;
    };

    const object_format* format_;
    std::size_t alignment_;
    // Fresh pages are dear, so neither of these is copied as it grows.
    detail::host::sealable_pages pages_;
    std::deque<placed_reference> references_;
    std::size_t size_ = 0;
    std::size_t checked_ = 0;
    std::vector<std::size_t> offsets_[2]; ///< Of the caller's symbols, and of the routines.
    bool is_sealed_ = false;
    detail::first_error first_;
};

} // namespace ctisel::inline v1
