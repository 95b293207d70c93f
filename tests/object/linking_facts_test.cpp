// Each mistake in a target's facts for linking. The compile-fail tests show how one is reported.
#include "harness/catch.hpp"
#include <ctisel/linking.hpp>
#include <string>

namespace facts_test {

using namespace ctisel::dsl;
using namespace ctisel::dsl::linking;

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1", "lr", "sp">, reserved<"sp">> {};
using rd = out<"rd", GPR>;
using global = symbol<"s", i32>;
template <unsigned Opcode, class Register = rd>
using with_symbol = encoding<unit<32, field<31, 26, lit<Opcode>>, field<25, 24, Register>, field<23, 0, global>>>;
struct LA : instruction<pattern<set<rd, global>>, with_symbol<1>> {};
struct JAL : instruction<operands<global>, is_call, no_effects, with_symbol<1, lit<2>>> {};
struct calls : convention<stack_pointer<"sp">, link_register<GPR, "lr">, callee_saved<GPR, "r1">> {};

template <class... Words> struct listed : facts<Words...> {};
template <class... Members> struct chip : target<name<"chip">, LA, calls, Members...> {};
// clang-format on

template <class Target>
std::string mistake_in() {
    const ctisel::finding& found = ctisel::detail::linking_finding<Target>;
    return std::string(slug(found.tag)) + ": " + std::string(found.details[0].view()) + " " +
           std::string(found.details[1].view());
}

using basics = group<elf_machine<999, 32>, address<LA, 1>>;

template <class... Words>
std::string mistake_with() {
    return mistake_in<chip<listed<basics, Words...>>>();
}

TEST_CASE("mistakes in the facts for linking are found") {
    CHECK(mistake_with<>() == "none:  ");
    CHECK(mistake_in<chip<>>() == "invalid-linking: lack an elf_machine ");
    CHECK(mistake_with<bytes<4>>() == "misplaced-attribute: bytes linking::facts");
    CHECK((mistake_with<elf_machine<999, 16>>()).ends_with("other than 32 or 64 "));
    CHECK(mistake_with<code_alignment<12>>().ends_with("power of two up to 4096 "));
    CHECK((mistake_with<address<GPR, 1>>()).ends_with("no instruction or form: GPR"));
    CHECK((mistake_with<address<LA, 256>>()).ends_with("ELF cannot hold for LA"));
    CHECK((mistake_in<chip<JAL, listed<basics, call<JAL, 2>>>>()).ends_with("as those of JAL"));
    CHECK((mistake_with<through_slot<LA, with_symbol<2>, 1>>()).ends_with("pointer_relocation "));
    CHECK((mistake_with<through_slot<LA, with_symbol<2, lit<0>>, 1>>()).ends_with("out as LA"));
    CHECK((mistake_with<jump_stub<unit<32, field<31, 0, rd>>>>()).ends_with("fixed bytes "));
    CHECK((mistake_with<jump_stub<unit<8, field<7, 0, lit<1>>>>>()).ends_with("unaligned "));
    CHECK((mistake_with<dwarf_numbers<0, GPR>>()).ends_with("lack an offset_relocation "));
    CHECK((mistake_with<dwarf_numbers<0, registers<"r9">>>()) ==
          "unknown-register: r9 dwarf_numbers");
    CHECK((mistake_with<offset_relocation<3>, dwarf_numbers<0, registers<"lr", "sp">>>())
              .ends_with("DWARF number for r1"));
}

} // namespace facts_test
