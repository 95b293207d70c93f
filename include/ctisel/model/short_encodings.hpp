// Lowers a row of `short_encodings` to a copy of its instruction, whose encoding tries those first.
// The copy then takes the instruction's place among the target's members.
#pragma once

#include <ctisel/dsl/encoding.hpp>
#include <ctisel/dsl/post_ra.hpp>
#include <ctisel/model/lower.hpp>

namespace ctisel::inline v1::detail {

template <class Instruction, class... Alternatives>
struct shortened {
    static constexpr const instruction_model& original = instruction_model_of<Instruction>;
    static constexpr term longest =
        make_term(word_traits_of<word::group>, {}, original.encoding->children.items,
                  original.encoding->children.size);
    static constexpr const term* alternatives[] = {&term_of<Alternatives>..., &longest};
    static constexpr term choice =
        make_term(word_traits_of<word::encoding_part>,
                  {{}, static_cast<std::int64_t>(encoding_word::first_fit), 0}, alternatives,
                  sizeof...(Alternatives) + 1);
    static constexpr const term* parts[] = {&choice};
    static constexpr term encoding = make_term(word_traits_of<word::encoding>, {}, parts, 1);

    static constexpr instruction_model model = [] {
        instruction_model copy = original;
        if (original.encoding->kind == word::encoding) copy.encoding = &encoding;
        return copy;
    }();
};

using short_encoding_payload = numbers<static_cast<std::int64_t>(post_ra_word::short_encoding), 0>;

template <class Instruction, class... Alternatives>
inline constexpr term
    term_of<syntax<word::post_ra, short_encoding_payload, Instruction, Alternatives...>> = [] {
        term row = make_term(word_traits_of<word::post_ra>, payload_of<short_encoding_payload>,
                             children_of<Instruction>, 1);
        if constexpr (term_of<Instruction>.kind == word::instruction) {
            row.instruction = &shortened<Instruction, Alternatives...>::model;
        } else {
            row.instruction = &no_instruction;
        }
        return row;
    }();

} // namespace ctisel::inline v1::detail
