// Gives the selector IR that may be wrong in any way, through three kinds of adaptor.
#include "select/listing.hpp"
#include "select/toy.hpp"

#include <cstdio>
#include <cstdlib>
#include <fuzzer/FuzzedDataProvider.h>
#include <vector>

namespace {

using namespace toy;
using ctisel::operation_id;
using ctisel::type_id;

// What the toy machine lacks: pairs, several results, jump tables and frame slots.
// clang-format off
struct PAIR : register_class<holds<i64>, pairs_of<GPR>> {};
using x = in<"x", PAIR>;
using y = in<"y", PAIR>;
struct LDINC : instruction<pattern<set<d, out<"next", GPR, tied_to<"a">>, op::load_post_increment<a>>>> {};
struct TABLE : instruction<operands<a, variable_operands>, pattern<op::jump_table<a>>> {};
struct FRAME : instruction<pattern<set<d, slot<"f">>>> {};
struct join_halves : rule<op::add<x, y>, yield<PAIR, low<x>, high<y>>> {};
struct widen  : rule<op::zext<i64, a>, emit<LIS, lit<0>, into<"high">>, yield<PAIR, a, temp<"high">>> {};
struct narrow : rule<op::trunc<i32, x>, yield<GPR, low<x>>> {};
struct fuzzed : target<extends<machine>, LDINC, TABLE, FRAME, join_halves, widen, narrow> {};

constexpr operation_id operations_tried[] = {
    operation_id::constant, operation_id::argument, operation_id::add, operation_id::load,
    operation_id::store, operation_id::sub, operation_id::mul, operation_id::shl, operation_id::bit_xor,
    operation_id::slt, operation_id::eq, operation_id::zext, operation_id::trunc, operation_id::select,
    operation_id::label, operation_id::phi, operation_id::branch, operation_id::jump, operation_id::jump_table,
    operation_id::symbol, operation_id::call, operation_id::ret, operation_id::frame_slot,
    operation_id::undefined, operation_id::machine_register, operation_id::trapping_sdiv,
    operation_id::load_post_increment, operation_id::rotl, operation_id::unknown, operation_id{0x80001234}};
constexpr type_id types_tried[] = {type_id::i32, type_id::none, type_id::i1, type_id::label, type_id::i64,
                                   type_id::f32, type_id::unknown};
// clang-format on

struct operand_link {
    std::size_t owner;
    std::size_t result;
};

struct raw_node {
    operation_id operation;
    std::vector<type_id> types;
    std::vector<operand_link> operands;
    std::int64_t payload;
    std::size_t index;
    std::uint32_t block;
    ctisel::access_mode access;
};

/// Its handles are valid, and no two have one index, since the selector cannot check that.
struct raw_tree {
    using node = std::size_t;

    std::vector<raw_node> nodes;
    std::vector<node> wanted;
    std::size_t index_count = 0;

    std::size_t size() const { return index_count; }
    const std::vector<node>& roots() const { return wanted; }
    std::size_t index(node of) const { return nodes[of].index; }
    operation_id operation(node of) const { return nodes[of].operation; }
    type_id type(node of) const { return nodes[of].types[0]; }
    std::size_t operand_count(node of) const { return nodes[of].operands.size(); }
    node operand(node of, std::size_t at) const { return nodes[of].operands.at(at).owner; }
    std::int64_t constant(node of) const { return nodes[of].payload; }
};

struct raw_function : raw_tree {
    using value = operand_link;

    value operand(node of, std::size_t at) const { return nodes[of].operands.at(at); }
    std::size_t result_count(node of) const {
        return type(of) == type_id::none ? 0 : nodes[of].types.size();
    }
    type_id result_type(node of, std::size_t at) const { return nodes[of].types.at(at); }
    static node definition(value of) { return of.owner; }
    static std::size_t result_number(value of) { return of.result; }
    std::size_t node_count() const { return nodes.size(); }
    static node node_at(std::size_t position) { return position; }
    std::uint32_t block(node of) const { return nodes[of].block; }
    ctisel::access_mode access(node of) const { return nodes[of].access; }
};

/// A zero byte always makes the sound choice, so that most of a mutated input still passes.
raw_function read_function(FuzzedDataProvider& bytes) {
    const auto below = [&](std::size_t end) { return bytes.ConsumeIntegral<std::uint8_t>() % end; };
    raw_function ir;
    std::uint32_t block = 0;
    while (bytes.remaining_bytes() != 0 && ir.nodes.size() < 100) {
        const std::size_t quirks = below(256);
        const auto has = [&](unsigned bit) { return ((quirks >> bit) & 1U) != 0; };
        raw_node& made = ir.nodes.emplace_back();
        made.operation = bytes.PickValueInArray(operations_tried);
        for (std::size_t count = has(0) ? 2 + below(5) : 1; count != 0; --count)
            made.types.push_back(bytes.PickValueInArray(types_tried));
        for (std::size_t count = below(7); count != 0; --count)
            made.operands.push_back({below(256), has(1) ? below(4) : 0});
        made.payload = has(2) ? bytes.ConsumeIntegral<std::int64_t>() : std::int64_t(below(8));
        made.index = has(3) && has(7) ? 1000 + below(256) : ir.index_count;
        made.block = block = has(4) ? static_cast<std::uint32_t>(below(4)) : block;
        made.access = static_cast<ctisel::access_mode>(has(5) ? below(3) : 0);
        if (has(6)) ir.wanted.push_back(ir.nodes.size() - 1);
        ir.index_count += made.types[0] == type_id::none ? 1 : made.types.size();
    }
    for (raw_node& each : ir.nodes)
        for (operand_link& used : each.operands) used.owner %= ir.nodes.size();
    return ir;
}

test_dag as_dag(const raw_function& raw) {
    test_dag ir;
    for (const raw_node& each : raw.nodes) {
        std::vector<ctisel::dag_value> used;
        used.reserve(each.operands.size());
        for (const operand_link& operand : each.operands)
            used.push_back(ctisel::dag_value(raw.index(operand.owner) + operand.result));
        ir.begin_block(each.block);
        if (used.empty()) {
            ir.leaf(each.operation, each.types[0], each.payload);
        } else {
            ir.add(each.operation, each.types[0], used, each.access);
        }
        for (std::size_t i = 1; i < each.types.size(); ++i) ir.add_result(each.types[i]);
    }
    for (const std::size_t root : raw.wanted) ir.keep(ctisel::dag_value(raw.index(root)));
    return ir;
}

void require(bool holds, const char* promise) {
    if (holds) return;
    std::fprintf(stderr, "broken promise: %s\n", promise);
    std::abort();
}

void check_registers(const test_list& code, std::size_t register_count) {
    std::vector<int> writes(register_count);
    for (const bool is_writing : {true, false}) {
        for (std::size_t i = 0; i < code.size(); ++i) {
            for (const ctisel::operand& each : code[i].operands) {
                if (each.kind != ctisel::operand_kind::virtual_register) continue;
                require(each.id < register_count, "registers are below their count");
                if (is_writing) writes[each.id] += each.is_output ? 1 : 0;
                require(is_writing || writes[each.id] == 1, "each register is written once");
            }
        }
    }
}

template <class Ir>
void check(const Ir& ir, const ctisel::select_options& options) {
    test_list code;
    const ctisel::selection result = select_into<fuzzed>(ir, code, options);
    test_list cached;
    require(select_into<fuzzed, with_cache>(ir, cached, options) == result &&
                is_same_code(code, cached),
            "a cache changes nothing");
    require(code.size() == result.instruction_count, "an error emits nothing");
    if (!result) return;
    check_registers(code, result.register_count);
    std::string listing;
    require(ctisel::print<fuzzed>(code, [&](std::string_view piece) { listing += piece; }),
            "operands fit their instructions");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    FuzzedDataProvider bytes(data, size);
    const ctisel::select_options options{
        .goal = bytes.ConsumeBool() ? ctisel::objective::size : ctisel::objective::speed,
        .features = {bytes.ConsumeIntegralInRange<std::uint64_t>(0, 4)}};
    const raw_function raw = read_function(bytes);
    check(raw, options);
    check(static_cast<const raw_tree&>(raw), options);
    check(as_dag(raw), options);
    return 0;
}
