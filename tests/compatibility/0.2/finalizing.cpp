// Short forms, peepholes, constant pools, and the other words that came with the Arm target.
#include <ctisel/finalize.hpp>
#include <ctisel/linking.hpp>

using namespace ctisel::dsl;

// clang-format off
struct GPR : register_class<holds<i32>, registers<"r0", "r1", "sp">, reserved<"sp">> {};
using rd = out<"rd", GPR>;
using rs = in<"rs", GPR>;
using k = imm<"k", i32>;
using to = label<"to">;

struct LI    : instruction<assembly<"li $rd, $k">, pattern<set<rd, k>>> {};
struct SMALL : instruction<assembly<"lis $rd, $k">, meaning<set<rd, imm<"k", i32, range<0, 255>>>>> {};
struct NEG   : instruction<assembly<"neg $rd, $rs">, pattern<set<rd, op::neg<rs>>>, encoding<unit<32, field<31, 16, rd>, field<15, 0, rs>>>> {};
struct LOAD  : instruction<assembly<"load $rd, $to">, operands<rd, to>, no_effects> {};
struct WORD  : instruction<assembly<".word $k">, operands<k>, no_effects> {};
struct ALIGN : instruction<assembly<".balign 4">, no_effects> {};
struct JUMP  : instruction<assembly<"j $to">, pattern<op::jump<to>>> {};

struct negated_constant : post_ra::peephole<post_ra::for_size,
    post_ra::replaces<emit<SMALL, rd, k>, emit<NEG, rd, rd>>, emit<LI, rd, op::neg<k>>> {};
struct pool : post_ra::constant_pool<post_ra::aligned_by<ALIGN>, post_ra::skipped_by<JUMP>, post_ra::pooled<LI, LOAD, WORD, 1024>> {};
struct calls : convention<stack_pointer<"sp">, slot_alignment<4>, only_variadic_calls_overflow> {};
struct elf : linking::facts<linking::elf_machine<999, 32>, linking::implicit_addends, linking::function_address_bits<1>,
    linking::extra_section<".notes", 7, "text">> {};

struct chip : target<LI, SMALL, NEG, LOAD, WORD, ALIGN, JUMP, calls, elf, post_ra::short_form<LI, SMALL>, negated_constant, pool,
    post_ra::short_encodings<NEG, unit<16, field<15, 8, rd>, field<7, 0, rs>>>> {};
// clang-format on

static_assert(ctisel::verify<chip>());
static_assert(ctisel::object_format_of<chip>.function_address_bits == 1);
static_assert(!ctisel::function_info{}.favours_size);
static_assert(describe(ctisel::finalize_error::out_of_memory) !=
              describe(ctisel::finalize_error::malformed_code));

int main() {
    ctisel::instruction_list<> code;
    const ctisel::operand operands[] = {{.kind = ctisel::operand_kind::physical_register,
                                         .register_class = ctisel::class_id_of<chip, GPR>,
                                         .is_output = true},
                                        {.kind = ctisel::operand_kind::immediate, .value = 5}};
    code.emit(ctisel::opcode_of<chip, LI>, operands);

    std::byte memory[256];
    ctisel::instruction_list<> finished;
    const ctisel::finalize_options options{
        .goal = ctisel::objective::size, .reserved = {}, .callees = nullptr};
    const ctisel::finalized done =
        ctisel::finalize<chip>(code, finished, ctisel::arena(memory), options);
    const bool is_shortened = ctisel::assembly_of<chip>(finished).view() == "lis r0, 5\n";
    return done.error == ctisel::finalize_error::none && done.instruction == 0 && is_shortened ? 0
                                                                                               : 1;
}
