// What random programs cannot show of the operations for virtual machines: contention, the shape of
// a threaded interpreter, and errors.
#include "targets/common/mixed_program.hpp"

namespace harness::virtual_machines_test {
namespace {

using enum operation_id;
constexpr allocator_kind both_allocators[] = {allocator_kind::thorough, allocator_kind::quick};

/// It writes nodes whose values are all pointers.
struct word_graph : graph {
    type_id type;

    explicit word_graph(const mixed_program& program) : type(program.offered.pointer) {}

    dag_value leaf_of(operation_id kind, std::int64_t payload) { return leaf(kind, type, payload); }
    dag_value compute(operation_id kind, const std::vector<dag_value>& operands) {
        return add(kind, type, operands);
    }
    void perform(operation_id kind, const std::vector<dag_value>& operands) {
        add(kind, type_id::none, operands);
    }
};

graph atomic_function(const mixed_program& program, operation_id kind, type_id type) {
    word_graph ir(program);
    std::vector operands{ir.leaf_of(argument, 0), ir.leaf(argument, type, 1)};
    if (kind == atomic_compare_exchange) operands.push_back(ir.leaf(argument, type, 2));
    ir.perform(ret, {ir.add(kind, type, operands)});
    return ir;
}

/// `(program, x)`. The first block stores the address of each handler at the start of `program`,
/// and the bytes after those choose among them: add 3, double, or return.
graph threaded_interpreter(const mixed_program& program) {
    word_graph ir(program);
    const std::int64_t word_bytes = program.tested.isa.register_bits / 8;
    const auto after = [&](dag_value base, std::int64_t bytes) {
        return ir.compute(add, {base, ir.leaf_of(constant, bytes)});
    };
    std::vector<dag_value> inputs[3]; // Of the phis for the table, the next byte and x.
    const auto dispatch = [&](std::uint32_t from, dag_value table, dag_value next, dag_value x) {
        const dag_value offset =
            ir.compute(mul, {ir.compute(zload8, {next}), ir.leaf_of(constant, word_bytes)});
        const dag_value handler = ir.compute(load, {ir.compute(add, {table, offset})});
        const dag_value passed[] = {table, after(next, 1), x};
        for (std::size_t i = 0; i < 3; ++i)
            inputs[i].insert(inputs[i].end(), {ir.label(from), passed[i]});
        ir.perform(indirect_jump, {handler, ir.label(1), ir.label(2), ir.label(3)});
    };

    const dag_value table = ir.leaf_of(argument, 0);
    const dag_value start = ir.leaf_of(argument, 1);
    for (std::uint32_t block = 1; block <= 3; ++block)
        ir.perform(store, {after(table, (block - 1) * word_bytes),
                           ir.compute(label_address, {ir.label(block)})});
    dispatch(0, table, after(table, 3 * word_bytes), start);

    std::vector<dag_value> phis;
    for (std::uint32_t block = 1; block <= 3; ++block) {
        ir.begin_block(ir.new_block());
        for (int i = 0; i < 3; ++i) phis.push_back(ir.compute(phi, {}));
        const dag_value* const own = &phis[phis.size() - 3];
        if (block == 3) {
            ir.perform(ret, {own[2]});
        } else {
            dispatch(block, own[0], own[1],
                     block == 1 ? after(own[2], 3) : ir.compute(add, {own[2], own[2]}));
        }
    }
    for (std::size_t i = 0; i < phis.size(); ++i) ir.set_operands(phis[i], inputs[i % 3]);
    return ir;
}

void for_each_program(const auto& test) {
    for (const subject& tested : subjects()) {
        INFO(tested.name);
        mixed_program program(tested);
        test(program, program.offered.pointer);
    }
}

} // namespace

TEST_CASE("two processes lose no atomic update", "[.processor]") {
    for_each_program([](mixed_program& program, type_id pointer) {
        constexpr std::pair<const char*, operation_id> updates[] = {
            {"add", atomic_add},
            {"sub", atomic_sub},
            {"and", atomic_and},
            {"or", atomic_or},
            {"xor", atomic_xor},
            {"swap", atomic_exchange},
            {"cas", atomic_compare_exchange}};
        for (const auto& [name, kind] : updates) {
            const allocated_code function =
                program.allocate(atomic_function(program, kind, pointer),
                                 {pointer, pointer, pointer}, allocator_kind::thorough);
            // A library's routine would be tested in place of our code.
            if (!program.tested.encode(function).relocations.empty()) return;
            program.add(std::string("atomic_") + name, function);
            program.declarations +=
                std::string("word atomic_") + name + "(volatile word*, word, word);\n";
        }
        // Each process owns one bit of a word, and so knows what that bit must have been.
        program.statements = R"(
            enum { rounds = 200000, shared_anonymous = 0x21, child_signal = 17 };
            enum { started, ended, sum, swapped, taken, compared, bits };
            volatile word* at = (word*)system_call(call_mmap, 0, 4096, 3, shared_anonymous);
            const word own = system_call(call_clone, child_signal, 0, 0, 0) == 0 ? 1 : 2;
            atomic_add(at + started, 1, 0);
            while (at[started] != 2) {}
            word wrong = 0, held = 0;
            for (word i = 0; i < rounds; ++i) {
                atomic_add(at + sum, 3, 0);
                atomic_sub(at + sum, 2, 0);
                held = atomic_swap(at + swapped, held + 1, 0);
                for (word old = 0, seen; (seen = atomic_cas(at + compared, old, old + 1)) != old;) old = seen;
                wrong |= atomic_or(at + bits, own, 0) | ~atomic_and(at + bits, ~own, 0);
                wrong |= atomic_xor(at + bits, own, 0) | ~atomic_xor(at + bits, own, 0);
            }
            atomic_add(at + taken, held, 0);
            atomic_add(at + ended, (wrong & own) != 0 ? 3 : 1, 0);
            require(own == 2, 0);
            while (at[ended] < 2) {}
            CHECK(at[ended] == 2 && at[sum] == 2 * rounds && at[compared] == 2 * rounds);
            CHECK(at[taken] + at[swapped] == 2 * rounds);
        )";
        CHECK(program.run() == 0);
    });
}

TEST_CASE("a threaded interpreter keeps its variables in registers", "[.processor]") {
    for_each_program([](mixed_program& program, type_id pointer) {
        const graph ir = threaded_interpreter(program);
        CHECK(program.allocate(ir, {pointer, pointer}, allocator_kind::quick).outcome.error ==
              allocation_error::unsupported_code);
        const allocated_code function =
            program.allocate(ir, {pointer, pointer}, allocator_kind::thorough);
        INFO(program.tested.print(function, ".L"));
        // With only four registers to spare, ARMv6-M saves a fifth.
        CHECK(function.outcome.frame_bytes ==
              4 * static_cast<unsigned>(function.outcome.saved.size()));
        CHECK(function.blocks().size() == 4); // No destination needs a stub.
        program.add("interpret", function);
        program.declarations =
            "word interpret(void*, word);\n"
            "static struct { word table[3]; char code[6]; } program = {{0}, {0, 1, 1, 0, 1, 2}};\n";
        program.statements = "CHECK(interpret(&program, 2) == 46);\n";
        CHECK(program.run() == 0);
    });
}

TEST_CASE("the address of a label to which nothing leads can be encoded") {
    for_each_program([](mixed_program& program, type_id) {
        word_graph ir(program);
        ir.perform(ret, {ir.compute(label_address, {ir.label(1)})});
        ir.begin_block(ir.new_block());
        ir.perform(trap, {});
        const allocated_code function = program.allocate(ir, {}, allocator_kind::thorough);
        REQUIRE(function.outcome);
        CHECK(program.tested.encode(function).outcome);
    });
}

TEST_CASE("a tail call needs room for its stack arguments") {
    for_each_program([](mixed_program& program, type_id pointer) {
        if (!program.tested.has_tail_calls()) return;
        word_graph ir(program);
        ir.perform(tail_call, std::vector(1 + 12, ir.leaf_of(argument, 0)));
        for (const allocator_kind kind : both_allocators) {
            CHECK(program.allocate(ir, std::vector(12, pointer), kind).outcome);
            CHECK(program.allocate(ir, std::vector(11, pointer), kind).outcome.error ==
                  allocation_error::impossible_tail_call);
        }
    });
}

TEST_CASE("a register that is written cannot also be a constant") {
    for_each_program([](mixed_program& program, type_id pointer) {
        register_unit unit = absent;
        for (const register_unit each : program.offered.preserved)
            if (unit == absent && program.offered.can_read(each, pointer)) unit = each;
        const function_info pinning{.reserved = register_set::of(unit)};
        const auto swapping = [&](bool reads) {
            word_graph ir(program);
            const dag_value named = ir.leaf_of(machine_register, unit);
            const dag_value old = reads ? ir.compute(read_register, {named}) : named;
            ir.perform(write_register, {named, ir.leaf_of(argument, 0)});
            ir.perform(ret, {old});
            return ir;
        };
        CHECK(program.allocate(swapping(false), {pointer}, allocator_kind::thorough, pinning)
                  .outcome.error == allocation_error::overwritten_register);
        CHECK(program.allocate(swapping(false), {pointer}, allocator_kind::quick, pinning)
                  .outcome.error == allocation_error::unsupported_code);
        for (const allocator_kind kind : both_allocators) {
            CHECK(program.allocate(swapping(true), {pointer}, kind, pinning).outcome);
            CHECK(program.allocate(swapping(true), {pointer}, kind).outcome.error ==
                  allocation_error::malformed_instruction);
        }
    });
}

} // namespace harness::virtual_machines_test
