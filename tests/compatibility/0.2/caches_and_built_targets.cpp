// Selecting with a cache, and a target as a value.
#include <ctisel/build_target.hpp>

using namespace ctisel::dsl;

struct GPR : register_class<holds<i32>, registers<"r0", "r1">> {};
struct LI : instruction<assembly<"li $d, $k">, pattern<set<out<"d", GPR>, imm<"k">>>> {};
struct chip : target<edition<2>, LI> {};

using ir_type = ctisel::dag<>;
using list_type = ctisel::instruction_list<>;

struct promising : ir_type {
    static constexpr bool is_verified = true;
};
static_assert(ctisel::verified_ir<promising> && !ctisel::verified_ir<ir_type>);
static_assert(ctisel::sequential_ir<ir_type> && ctisel::in_place_sink<list_type>);
static_assert(ir_type::index(ir_type::node_with_index(3)) == 3);
static_assert(requires(const ir_type& ir) { ir.prefetch(3); });

constinit const ctisel::built_target<ir_type, list_type, ctisel::matcher::fast,
                                     ctisel::with_printer>
    built = ctisel::built_from<chip>;

int main() {
    ir_type ir;
    ir.keep(ir.constant<i32>(7));
    static std::byte bytes[16384];
    ctisel::selection_cache cache(bytes);
    ctisel::cached_scratch_cell<chip, ir_type> cells[1];
    list_type code;
    const ctisel::selection first = ctisel::select<chip>(ir, code, cells, cache);
    if (!first || cache.is_full() || cache.bytes_used() == 0) return 1;
    cache.clear();
    code.clear();

    std::byte memory[1024];
    const ctisel::arena scratch({memory, built.scratch_bytes(ir)});
    if (built.select(ir, code, scratch, cache) != first) return 2;
    if (built.select(ir, code, ctisel::arena({}), cache).error !=
        ctisel::select_error::scratch_too_small)
        return 3;
    if (built.parameter_class(ctisel::type_id::i32) != ctisel::class_id_of<chip, GPR> ||
        built.parameter_class(ctisel::type_id::f64) != ctisel::absent ||
        &built.tables() != &ctisel::tables<chip>)
        return 4;

    ctisel::operand* const room = code.begin_instruction(2);
    room[0] = code[0].operands[0];
    room[1] = {.value = 8};
    code.end_instruction(ctisel::opcode_of<chip, LI>, 2);
    ctisel::assembly_text<64> text;
    return built.print(code, text) && text == "li %0, 7\nli %0, 8\n" ? 0 : 5;
}
