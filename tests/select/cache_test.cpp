// A cache never changes what is selected, whatever its size and whatever it was used for before.
#include "harness/catch.hpp"
#include "select/random_ir.hpp"
#include "select/toy_selector.hpp"

#include <random>
#include <vector>

namespace cache_test {

using namespace ctisel::dsl;
using ctisel::select_error;
using ctisel::selection_cache;

namespace {

test_dag random_program(std::uint32_t seed) {
    random_ir random(seed);
    random.program(12);
    return random.ir;
}

bool agrees(const test_dag& ir, selection_cache& cache,
            const ctisel::select_options& options = {}) {
    test_list expected;
    test_list code;
    return toy::select(ir, expected, options) == toy::select(ir, code, cache, options) &&
           is_same_code(expected, code);
}

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1">, default_class> {};
struct ALT : register_class<holds<i32>, registers<"s0">> {};
using d = out<"d", GPR>;
using a = in<"a", GPR>;
using b = in<"b", GPR>;
struct LI   : instruction<assembly<"li $d, $k">,       pattern<set<d, imm<"k">>>> {};
struct SUB  : instruction<assembly<"sub $d, $a, $b">,  pattern<set<d, op::sub<a, b>>>> {};
struct ZERO : instruction<assembly<"zero $d, $a">,     pattern<set<d, op::sub<a, a>>>, priority<1>> {};
struct SAME : instruction<assembly<"same $d, $a">,
    pattern<set<d, op::sub<op::sub<a, imm<"k">>, imm<"j">>>>, where<op::eq<imm<"k">, op::neg<imm<"j">>>>> {};
struct MOVE : instruction<assembly<"move $d, $a">,     pattern<set<out<"d", ALT>, a>>> {};
struct NEG  : instruction<assembly<"neg $d, $a">,      pattern<set<d, op::neg<in<"a", ALT>>>>> {};
struct other : target<LI, SUB, ZERO, SAME, MOVE, NEG> {};

struct WIDE : register_class<holds<i32>, registers<"w0">, call_class> {};
struct LW : instruction<assembly<"lw $d, $k">, pattern<set<out<"d", WIDE>, imm<"k">>>> {};
struct two_classes : target<LI, LW, MOVE> {};
// clang-format on

std::string cached_listing(const test_dag& ir) {
    test_list code;
    const ctisel::selection result = select_into<other, with_cache>(ir, code);
    return result ? listing_of<other>(code) : std::string(describe(result.error));
}

} // namespace

TEST_CASE("a cache of any size, at any address, gives the same code") {
    for (std::size_t size = 0; size < 400'000; size += size / 3 + 7) {
        CAPTURE(size);
        std::vector<std::byte> memory(size + 1, std::byte{0xa5});
        selection_cache cache({memory.data() + 1, size});
        for (std::uint32_t seed = 0; seed < 12; ++seed)
            REQUIRE(agrees(random_program(seed % 8), cache));
        REQUIRE(cache.bytes_used() <= size);
        if (size < 8'000) REQUIRE(cache.is_full());
    }
}

TEST_CASE("a cache stops growing on what it has seen, and forgets when it is cleared") {
    std::vector<std::byte> memory(4 << 20);
    selection_cache cache(memory);
    const auto select_all = [&] {
        for (std::uint32_t seed = 0; seed < 300; ++seed)
            REQUIRE(agrees(random_program(seed), cache));
        return cache.bytes_used();
    };
    select_all();
    const std::size_t used = select_all();
    REQUIRE(!cache.is_full());
    REQUIRE(select_all() == used);
    cache.clear();
    REQUIRE(cache.bytes_used() == 0);
    REQUIRE(agrees(random_program(0), cache));
    REQUIRE(cache.bytes_used() < used);
}

TEST_CASE("a cache that was filled for something else gives no wrong answer") {
    std::vector<std::byte> memory(1 << 18);
    selection_cache cache(memory);
    const test_dag ir = random_program(GENERATE(Catch::Generators::range(0U, 10U)));
    REQUIRE(agrees(ir, cache));

    SECTION("another objective") { REQUIRE(agrees(ir, cache, {.goal = ctisel::objective::size})); }
    SECTION("other features") { REQUIRE(agrees(ir, cache, {.features = toy::feature_level(2)})); }
    SECTION("other costs in the same array") {
        std::vector<std::uint16_t> cycles = toy::declared_costs();
        std::mt19937 random(1);
        for (int round = 0; round < 4; ++round) {
            REQUIRE(agrees(ir, cache, {.cycles = cycles}));
            for (std::uint16_t& each : cycles)
                if (each != 0) each = static_cast<std::uint16_t>(1 + random() % 9);
        }
    }
    SECTION("another target") {
        test_dag small;
        const auto x = small.argument<i32>(0);
        small.keep(small.make<op::sub>(x, small.constant<i32>(1)));
        REQUIRE(agrees(small, cache));
        test_list code;
        REQUIRE(select_cached<other>(small, code, cache));
        REQUIRE(listing_of<other>(code) == "li %1, 1; sub %2, %0, %1");
        REQUIRE(agrees(ir, cache));
    }
}

TEST_CASE("a guard over several nodes is asked at every node") {
    test_dag ir;
    const auto x = ir.argument<i32>(0);
    const auto y = ir.argument<i32>(1);
    SECTION("a repeated leaf") {
        ir.keep(ir.make<op::sub>(x, x));
        ir.keep(ir.make<op::sub>(x, y));
        REQUIRE(cached_listing(ir) == "zero %2, %0; sub %3, %0, %1");
    }
    SECTION("a condition on two constants") {
        for (const int second : {-5, -6}) {
            const auto inner = ir.make<op::sub>(x, ir.constant<i32>(5));
            ir.keep(ir.make<op::sub>(inner, ir.constant<i32>(second)));
        }
        REQUIRE(cached_listing(ir) ==
                "same %1, %0; li %2, 5; sub %3, %0, %2; li %4, -6; sub %5, %3, %4");
    }
}

TEST_CASE("a reserved register is checked at every node") {
    for (const std::int64_t unit : {1, 2, 65537, -1}) {
        CAPTURE(unit);
        test_dag ir;
        const auto given =
            ir.leaf(ctisel::operation_id::machine_register, ctisel::type_id::i32, unit);
        ir.keep(ir.make<op::neg>(given));
        REQUIRE(cached_listing(ir) ==
                (unit == 1 ? "move %0, r1; neg %1, %0" : describe(select_error::malformed_ir)));
    }
}

TEST_CASE("phis are converted at the same place with a cache") {
    test_dag ir;
    const auto first = ir.argument<i32>(0);
    const auto entry = ir.label(0);
    ir.begin_block(ir.new_block());
    const auto phi = [&] {
        return ir.add(ctisel::operation_id::phi, ctisel::type_id::i32, std::array{entry, first});
    };
    const auto one = phi();
    const auto between = GENERATE(false, true) ? ir.leaf(ctisel::operation_id::machine_register,
                                                         ctisel::type_id::i32, 1)
                                               : first;
    const auto two = phi();
    ir.keep(ir.make<op::sub>(ir.make<op::neg>(one), between));
    ir.keep(ir.make<op::neg>(two));
    REQUIRE(cached_listing(ir) == selected<other>(ir));
}

TEST_CASE("a phi's operands are not also made in the class for calls") {
    test_dag ir;
    const auto incoming = std::array{ir.label(0), ir.constant<i32>(7)};
    ir.begin_block(ir.new_block());
    ir.keep(ir.add(ctisel::operation_id::phi, ctisel::type_id::i32, incoming));
    test_list code;
    REQUIRE(select_into<two_classes, with_cache>(ir, code));
    REQUIRE(listing_of<two_classes>(code) == "li %0, 7; phi %1, .L0, %0");
}

TEST_CASE("a sink that overflows is reported with a cache too") {
    std::vector<std::byte> memory(1 << 16);
    selection_cache cache(memory);
    test_dag ir;
    auto value = ir.argument<i32>(0);
    for (int i = 0; i < 9; ++i) value = ir.make<op::sub>(value, ir.argument<i32>(1));
    ir.keep(value);
    for (int round = 0; round < 2; ++round) {
        ctisel::instruction_list<6> expected;
        ctisel::instruction_list<6> code;
        const ctisel::selection result = select_cached<other>(ir, code, cache);
        REQUIRE(result.error == select_error::sink_overflowed);
        REQUIRE(result == select_into<other>(ir, expected));
    }
}

} // namespace cache_test
