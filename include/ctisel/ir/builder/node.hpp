// The builder's nodes, and the arrays that it keeps things in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/dsl/operation_id.hpp>
#include <ctisel/dsl/value_types.hpp>
#include <ctisel/support/bits.hpp>
#include <span>

namespace ctisel::inline v1::detail::builder {

inline constexpr std::uint32_t none = UINT32_MAX;

/// A variable's value at the start of a block. Later it stands for its `target`, as a redundant phi
/// does.
inline constexpr auto alias = static_cast<operation_id>(0x7ffffffe);
/// It follows a node that has several results. Its `words` are that node, its own position among
/// the results and, in the first such, their number.
inline constexpr auto later_result = static_cast<operation_id>(0x7fffffff);

struct node {
    /// It is no plain byte, since a store to one of those could change anything.
    enum flag : std::uint8_t {
        is_copied = 1U << 0U, ///< A constant, which is made again near each far user.
        has_more_results = 1U << 1U,
        is_later_result = 1U << 2U,
        is_unusual = 1U << 3U, ///< Its `words` are not just its operands.
        traps = 1U << 4U,
        is_volatile = 1U << 5U,
    };
    static constexpr std::uint32_t most_own_operands = 3;

    operation_id operation;
    type_id type;
    flag flags;
    bool is_needed;
    std::uint32_t operand_count;
    std::uint32_t block;
    /// The next node of whichever list it is in. In a finished function, its index.
    std::uint32_t link;
    /// Its operands, and then zeros; or where they start, if there are more. The last two are a
    /// leaf's payload.
    std::uint32_t words[most_own_operands];

    constexpr bool has(unsigned which) const { return (flags & which) != 0; }
    constexpr void add(flag which) { flags = static_cast<flag>(flags | which); }
    constexpr std::int64_t payload() const {
        return signed_of(std::uint64_t{words[2]} << 32U | words[1]);
    }
    constexpr void set_payload(std::int64_t bits) {
        words[1] = static_cast<std::uint32_t>(bits);
        words[2] = static_cast<std::uint32_t>(raw(bits) >> 32U);
    }
    constexpr std::uint32_t& target() { return words[1]; }
};

/// Makes a node the last result of the one that is `position` before it.
constexpr void make_later_result(node* result, std::uint32_t position) {
    result->add(node::is_later_result);
    result->words[1] = position;
    result[-1].add(node::has_more_results);
    (result - position)[1].words[2] = position + 1;
}

/// One of a `Storage`'s arrays, with the members that algorithms want.
template <class Storage, class Element, std::size_t PerItem = 1>
class array_in : public Storage::template array<Element, PerItem> {
public:
    constexpr std::uint32_t count() const { return static_cast<std::uint32_t>(this->size()); }
    constexpr Element& operator[](std::size_t position) { return this->data()[position]; }
    constexpr const Element& operator[](std::size_t position) const {
        return this->data()[position];
    }
    constexpr std::span<Element> all() { return {this->data(), this->size()}; }
    constexpr std::span<const Element> all() const { return {this->data(), this->size()}; }
    constexpr Element& last() { return this->data()[this->size() - 1]; }

    /// `try_reserve` must have made room. Returns the element's position.
    [[gnu::always_inline]] constexpr std::uint32_t push_reserved(Element element) {
        const std::size_t position = this->size();
        this->data()[position] = element;
        this->keep(1);
        return static_cast<std::uint32_t>(position);
    }
    constexpr Element pop() {
        const std::size_t left = this->size() - 1;
        this->clear();
        this->keep(left);
        return this->data()[left];
    }
    /// There must be room, as there is for one element for each of another array's.
    constexpr void assign(std::size_t wanted, const Element& element) {
        this->clear();
        for (Element& each : std::span(this->try_reserve(wanted), wanted)) each = element;
        this->keep(wanted);
    }
};

} // namespace ctisel::inline v1::detail::builder
