// Targets with more features, registers and types than one word has bits for.
#include "harness/catch.hpp"
#include "select/listing.hpp"

#include <array>
#include <ctisel/backend.hpp>
#include <utility>

namespace limits_test {

using namespace ctisel::dsl;
using ctisel::decimal;

namespace {

template <template <class> class Make, std::size_t Count>
using counted = typename Make<std::make_index_sequence<Count>>::type;

template <class>
struct features;
template <class>
struct control;
template <class>
struct shadow;
template <class>
struct lanes;

// clang-format off
template <std::size_t N> struct has : feature<name<"has", decimal<N>>> {};
template <std::size_t N> struct lane : value_type<8 * (N + 1), type_kind::opaque> {};

template <std::size_t... N> struct features<std::index_sequence<N...>> { using type = group<has<N>...>; };
template <std::size_t... N> struct lanes<std::index_sequence<N...>> { using type = holds<lane<N>...>; };
template <std::size_t... N> struct control<std::index_sequence<N...>> {
    using type = group<registers<ctisel::joined<"c", decimal<N>>...>, reserved<ctisel::joined<"c", decimal<N>>...>>;
};
template <std::size_t... N> struct shadow<std::index_sequence<N...>> {
    using type = group<registers<ctisel::joined<"s", decimal<N>>...>, reserved<ctisel::joined<"s", decimal<N>>...>>;
};

struct GPR : register_class<holds<i32>, registers<"r0", "r1", "sp">, reserved<"sp">, default_class> {};
struct CTL : register_class<holds<i32>, counted<control, 200>> {};
struct SHADOW : register_class<holds<i16>, counted<shadow, 51>> {};
struct VEC : register_class<counted<lanes, 30>, registers<"v0">> {};
struct newest : feature<implies<has<3>, has<70>>, excludes<has<99>>> {};

using d = out<"d", GPR>;
using a = in<"a", GPR>;
using c = in<"c", CTL>;
struct NEG  : instruction<assembly<"neg $d, $a">,  pattern<set<d, op::neg<a>>>, cycles<3>, encoding<unit<8, field<7, 0, lit<1>>>>> {};
struct NEG2 : instruction<assembly<"neg2 $d, $a">, pattern<set<d, op::neg<a>>>, needs<has<3>, has<70>>, lacks<has<126>>,
                          encoding<unit<8, field<7, 0, lit<2>>>>> {};
struct READ : instruction<operands<d, c>, assembly<"read $d, $c">, no_effects, encoding<unit<16, field<15, 8, d>, field<7, 0, c>>>> {};
struct read_last : rule<lit<0, i32>, emit<READ, reg<"c199">>> {};
struct MISFIT : instruction<operands<in<"c", CTL, fixed<"s50">>>, no_effects> {};
// clang-format on

struct large : target<counted<features, 127>, newest, GPR, CTL, SHADOW, VEC, NEG, NEG2, READ,
                      read_last, waive<"operand-not-encoded">> {};

template <class... More>
struct larger : target<extends<large>, waive<"operand-not-encoded">, More...> {};

template <class... More>
constexpr const ctisel::finding& first_finding = ctisel::findings<larger<More...>>[0];

template <class... Features>
std::string negation_with() {
    test_dag ir;
    ir.keep(ir.make<op::neg>(ir.argument<i32>(0)));
    const ctisel::select_options options{.features = ctisel::features_of<large, Features...>};
    test_list code;
    const ctisel::selection result = select_into<large, with_cache>(ir, code, options);
    CHECK(selected<large>(ir, options) ==
          (result ? listing_of<large>(code) : std::string(describe(result.error))));
    return result ? listing_of<large>(code) : "refused";
}

} // namespace

TEST_CASE("features past the 64th choose rules, imply and exclude") {
    CHECK(negation_with<has<3>>() == "neg %1, %0");
    CHECK(negation_with<has<3>, has<6>>() == "neg %1, %0");
    CHECK(negation_with<has<3>, has<70>>() == "neg2 %1, %0");
    CHECK(negation_with<newest>() == "neg2 %1, %0");
    CHECK(negation_with<newest, has<126>>() == "neg %1, %0");
    CHECK(negation_with<newest, has<99>>() == "refused");
    constexpr ctisel::feature_set implied = ctisel::features_of<large, newest>;
    CHECK((implied.bits != 0 && implied.more_bits != 0));
}

TEST_CASE("registers past the 128th are printed and encoded, and never allocated") {
    test_dag ir;
    ir.keep(ir.constant<i32>(0));
    CHECK(selected<large>(ir) == "read %0, c199");

    using ctisel::operand_kind;
    const std::array<ctisel::operand, 2> operands{
        {{operand_kind::physical_register, ctisel::class_id_of<large, GPR>, true,
          ctisel::unit_of<large, "r1">},
         {operand_kind::physical_register, ctisel::class_id_of<large, CTL>, false,
          ctisel::unit_of<large, "c199">}}};
    test_list code;
    code.emit(ctisel::opcode_of<large, READ>, operands);
    std::array<std::byte, 2> compact{};
    std::array<std::byte, 2> fast{};
    std::array<std::byte, 1024> memory{};
    CHECK(ctisel::encode<large>(code, compact, {}, ctisel::arena(memory)));
    CHECK(ctisel::encode<large, ctisel::encoder::fast>(code, fast, {}, ctisel::arena(memory)));
    CHECK(compact == std::array{std::byte{199}, std::byte{1}});
    CHECK(fast == compact);

    CHECK(ctisel::unit_of<large, "v0"> == 3);
    CHECK(ctisel::tables<large>.reserved.contains(ctisel::max_register_units - 1));
    CHECK(first_finding<MISFIT>.tag == ctisel::tag::unknown_register);
}

TEST_CASE("a target past a limit is told which") {
    struct EXTRA : register_class<holds<i32>, registers<"x">> {};
    CHECK(first_finding<has<127>>.details[0].view() == "128 features");
    CHECK(first_finding<EXTRA>.details[0].view() == "255 register units");
}

} // namespace limits_test
