// The routine that an expansion calls: its name, its types and its meaning.
#pragma once

#include <boost/mp11/algorithm.hpp>
#include <cstddef>
#include <ctisel/legalize/expansion.hpp>
#include <ctisel/support/text_buffer.hpp>
#include <string_view>
#include <type_traits>

namespace ctisel::inline v1 {
namespace detail::legalizing {

using routine_name = text_buffer<64>;

/// libgcc's letters for a type.
constexpr std::string_view mode_of(type_id type) {
    constexpr std::string_view modes[standard_type_count] = {"",   "",   "bi", "qi", "hi",
                                                             "si", "di", "sf", "df"};
    return modes[static_cast<unsigned>(type)];
}

constexpr routine_name standard_name(const text& pattern, type_id own, type_id operand) {
    routine_name name;
    for (std::string_view rest = pattern.view(); !rest.empty();) {
        const char field = rest.size() > 1 && rest[0] == '$' ? rest[1] : '\0';
        name << (field == 't'   ? mode_of(own)
                 : field == 'u' ? mode_of(operand)
                 : field == 'f' ? (own == type_id::f32 ? "f" : "")
                                : rest.substr(0, 1));
        rest.remove_prefix(field == 't' || field == 'u' || field == 'f' ? 2 : 1);
    }
    return name;
}

constexpr type_role role_of_call(const expansion_model& model) {
    std::size_t call = 0;
    while (model.nodes[call].what != action::routine) ++call;
    return model.nodes[call].type;
}

template <type_id Id>
using standard_type =
    boost::mp11::mp_at_c<boost::mp11::mp_list<void, void, dsl::i1, dsl::i8, dsl::i16, dsl::i32,
                                              dsl::i64, dsl::f32, dsl::f64>,
                         static_cast<std::size_t>(Id)>;

/// A list of the meanings of the `library_call`s in some words.
template <class Word>
struct meanings_in {
    using type = boost::mp11::mp_list<>;
};
template <template <class...> class Applied, class... Operands>
struct meanings_in<Applied<Operands...>> {
    using type = boost::mp11::mp_append<typename meanings_in<Operands>::type...>;
};
template <class Name, class Meaning>
struct meanings_in<call_of_routine<Name, Meaning>> {
    using type = boost::mp11::mp_list<Meaning>;
};

/// Puts `A` and `B` in place of `x` and `y`. A literal loses its type, which its place implies.
template <class Word, class A, class B>
struct with_operands {
    using type =
        std::conditional_t<std::is_same_v<Word, dsl::expand::x>, A,
                           std::conditional_t<std::is_same_v<Word, dsl::expand::y>, B, Word>>;
};
template <class Value, class Type, class A, class B>
struct with_operands<syntax<word::lit, Value, Type>, A, B> {
    using type = syntax<word::lit, Value>;
};
template <template <class...> class Applied, class... Operands, class A, class B>
struct with_operands<Applied<Operands...>, A, B> {
    using type = Applied<typename with_operands<Operands, A, B>::type...>;
};

} // namespace detail::legalizing

namespace dsl {

/// From this, a target can declare the instruction by which it `adopts` a library call. `Own` and
/// `Operand` are the expansion's `own_type` and `operand_type`, and `Int` is C's `int`.
template <class Expansion, class Own, class Operand = Own, class Int = i32>
class routine_of {
    static constexpr const detail::legalizing::expansion_model& model =
        detail::legalizing::expansion_model_of<&detail::term_of<Expansion>>;
    static constexpr detail::legalizing::type_binding binding{
        type_id_of<Own>, type_id_of<Operand>, {}, {}, type_id_of<Int>};
    static constexpr detail::legalizing::routine_name spelling =
        detail::legalizing::standard_name(model.routine, type_id_of<Own>, type_id_of<Operand>);
    using stated = boost::mp11::mp_front<typename detail::legalizing::meanings_in<
        typename detail::traits_of<Expansion>::children>::type>;

public:
    static constexpr auto name = detail::to_fixed_string<spelling.size()>(spelling.data());
    static constexpr bool is_binary = model.header.operand_count == 2;
    using result =
        detail::legalizing::standard_type<binding[detail::legalizing::role_of_call(model)]>;
    using operand = detail::legalizing::standard_type<binding[model.nodes[0].type]>;

    template <class A, class B>
    using meaning =
        boost::mp11::mp_push_front<typename detail::legalizing::with_operands<stated, A, B>::type,
                                   result>;
};

} // namespace dsl
} // namespace ctisel::inline v1
