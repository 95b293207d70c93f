// A small machine with short forms, peepholes and a pool, and allocated code for it by hand.
#pragma once

#include "harness/catch.hpp"
#include <ctisel/finalize.hpp>
#include <ctisel/verify_semantics.hpp>
#include <string>
#include <vector>

namespace post_ra_test {

using namespace ctisel::dsl;
using namespace ctisel::dsl::post_ra;

// clang-format off
struct ALL : register_class<holds<i32>, registers<"r0", "r1", "r2", "r3", "sp">, reserved<"sp">, default_class> {};
struct LOW : register_class<holds<i32>, registers<"r0", "r1">> {};
struct Z : flag<> {};

using d = out<"d", ALL>;
using a = in<"a", ALL>;
using b = in<"b", ALL>;
using low_d = out<"d", LOW>;
using low_a = in<"a", LOW>;
using k = imm<"k", i32>;
using small = imm<"k", i32, range<0, 7>>;
using to = label<"to">;
template <class Value> using tests = set<Z, op::eq<Value, lit<0>>>;

struct ADDI  : instruction<assembly<"add $d, $a, $k">, meaning<set<d, op::add<a, k>>>> {};
struct ADDS  : instruction<assembly<"adds $d, $a, $k">, bytes<2>, meaning<set<low_d, op::add<low_a, small>>, tests<op::add<low_a, small>>>> {};
struct SUB   : instruction<assembly<"sub $d, $a, $b">, meaning<set<d, op::sub<a, b>>>> {};
struct SUBS  : instruction<assembly<"subs $d, $a, $b">, meaning<set<d, op::sub<a, b>>, tests<op::sub<a, b>>>> {};
struct MOV   : instruction<assembly<"mov $d, $a">, meaning<set<d, a>>> {};
struct TEST  : instruction<assembly<"test $a">, meaning<tests<a>>> {};
struct BZ    : instruction<assembly<"bz $to">, conditional_terminator, meaning<op::branch<Z, to>>> {};
struct B     : instruction<assembly<"b $to">, pattern<op::jump<to>>> {};
struct RET   : instruction<assembly<"ret">, operands<variable_operands>, pattern<op::ret<>>> {};
struct LI    : instruction<assembly<"li $d, $k">, pattern<set<d, k>>> {};
struct LOAD  : instruction<assembly<"load $d, $to">, operands<d, to>, may_load<>, may_store<false>, has_side_effects<false>> {};
struct WORD  : instruction<assembly<".word $k">, operands<k>, no_effects> {};

struct test_of_difference : peephole<replaces<emit<SUB, d, a, b>, emit<TEST, d>>, emit<SUBS, d, a, b>> {};
struct copied_difference : peephole<for_size, replaces<emit<SUB, d, a, b>, emit<MOV, out<"e", ALL>, d>>, emit<SUB, out<"e", ALL>, a, b>> {};
struct literals : constant_pool<skipped_by<B>, pooled<LI, LOAD, WORD, 40>> {};

struct calls : convention<stack_pointer<"sp">, arguments_in<ALL, "r0">, results_in<ALL, "r0">> {};
using base = group<ADDI, ADDS, SUB, SUBS, MOV, TEST, BZ, B, RET, LI, LOAD, WORD, calls>;
struct chip : target<base, short_form<ADDI, ADDS>, test_of_difference, copied_difference, literals> {};
// clang-format on

template <class Target = chip>
struct listing : ctisel::instruction_list<> {
    listing() { begin_block(0); }

    static ctisel::operand use(std::uint32_t unit) {
        return {.kind = ctisel::operand_kind::physical_register,
                .register_class = ctisel::class_id_of<Target, ALL>,
                .id = unit};
    }
    static ctisel::operand def(std::uint32_t unit) {
        ctisel::operand written = use(unit);
        written.is_output = true;
        return written;
    }
    static ctisel::operand number(std::int64_t value) {
        return {.kind = ctisel::operand_kind::immediate, .value = value};
    }
    static ctisel::operand block(std::uint32_t id) {
        return {.kind = ctisel::operand_kind::label, .id = id};
    }

    template <class Instruction>
    void add(auto... given) {
        const std::array<ctisel::operand, sizeof...(given)> all{given...};
        emit(ctisel::opcode_of<Target, Instruction>, all);
    }

    /// On one line, after `finalize`.
    std::string text(ctisel::objective goal = ctisel::objective::speed) const {
        std::vector<std::byte> memory(4096);
        ctisel::instruction_list<> finished;
        REQUIRE(ctisel::finalize<Target>(*this, finished, ctisel::arena(memory), {goal}));
        std::string all(ctisel::assembly_of<Target>(finished).view());
        std::ranges::replace(all, '\n', '|');
        return all;
    }
};

} // namespace post_ra_test
