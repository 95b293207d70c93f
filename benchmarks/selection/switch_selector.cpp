// What most users would write in place of a generated selector: it recurses on trees, takes the
// first pattern that fits, and checks nothing. It shows the limit.
#include "selection/small_risc.hpp"
#include "selection/subject.hpp"

#include <stdexcept>

namespace bench {
namespace {

using namespace small_risc;
using ctisel::operand;
using ctisel::operand_kind;
using id = operation_id;

class switch_selector {
public:
    std::uint64_t total_cycles = 0;

    switch_selector(const graph& ir, machine_code& code) : ir_(ir), code_(code) {}

    void statement(dag_value at) {
        switch (ir_.operation(at)) {
        case id::store: return is_wide(right(at)) ? store<ST<X>, X>(at) : store<ST<W>, W>(at);
        case id::store8: return is_wide(right(at)) ? store<STB<X>, X>(at) : store<STB<W>, W>(at);
        case id::jump: return emit<JUMP>(1, {target_of(left(at))});
        case id::branch: return branch(left(at), target_of(right(at)));
        default:
            if (ir_.type(at) == type_id::i1) {
                boolean(at);
            } else {
                is_wide(at) ? integer<X>(at) : integer<W>(at);
            }
        }
    }

private:
    struct address_parts {
        std::uint32_t form;
        std::size_t count;
        operand base;
        operand second;
    };

    dag_value left(dag_value of) const { return ir_.operand(of, 0); }
    dag_value right(dag_value of) const { return ir_.operand(of, 1); }
    bool is(dag_value at, id operation) const { return ir_.operation(at) == operation; }
    bool is_wide(dag_value at) const { return ir_.type(at) == type_id::i64; }
    bool is_within(dag_value at, std::int64_t lowest, std::int64_t highest) const {
        return is(at, id::constant) && ir_.constant(at) >= lowest && ir_.constant(at) <= highest;
    }
    bool is_small(dag_value at) const { return is_within(at, -2048, 2047); }

    operand immediate(dag_value at) const { return {.value = ir_.constant(at)}; }
    operand target_of(dag_value at) const {
        return {.kind = operand_kind::label, .id = static_cast<std::uint32_t>(ir_.constant(at))};
    }
    template <class R>
    operand physical(dag_value at) const {
        return {operand_kind::physical_register, ctisel::class_id_of<machine, R>, false,
                static_cast<std::uint32_t>(ir_.constant(at))};
    }

    template <class Instruction>
    void emit(unsigned cycles, std::initializer_list<operand> operands) {
        total_cycles += cycles;
        code_.emit(ctisel::opcode_of<machine, Instruction>, operands);
    }
    template <class Instruction, class R>
    operand compute(unsigned cycles, auto... inputs) {
        operand result{operand_kind::virtual_register, ctisel::class_id_of<machine, R>, true,
                       next_++};
        emit<Instruction>(cycles, {result, inputs...});
        result.is_output = false;
        return result;
    }

    template <class R>
    operand integer(dag_value at) {
        switch (ir_.operation(at)) {
        case id::machine_register: return physical<R>(at);
        case id::constant:
            return is_small(at) ? compute<LI<R>, R>(1, immediate(at))
                                : compute<LONG<R>, R>(2, immediate(at));
        case id::add: return sum<R>(at);
        case id::sub: return binary<SUB, R>(at);
        case id::bit_and: return binary<AND, R>(at);
        case id::bit_or: return binary<OR, R>(at);
        case id::bit_xor: return binary<XOR, R>(at);
        case id::masked_shl: return binary<SHL, R>(at);
        case id::masked_lshr: return binary<SHR, R>(at);
        case id::masked_ashr: return binary<SAR, R>(at);
        case id::mul: return compute<MUL<R>, R>(3, integer<R>(left(at)), integer<R>(right(at)));
        case id::load: return load<LD<R>, R>(at);
        case id::zload8: return load<LDB<R>, R>(at);
        case id::zext: return compute<WIDEN, X>(1, integer<W>(left(at)));
        case id::trunc: return compute<NARROW, W>(1, integer<X>(left(at)));
        default: throw std::runtime_error("the switch has no case for an integer operation");
        }
    }

    template <class Row, class R>
    operand binary(dag_value at) {
        const operand first = integer<R>(left(at));
        if (is_small(right(at))) return compute<RI<Row, R>, R>(1, first, immediate(right(at)));
        return compute<RR<Row, R>, R>(1, first, integer<R>(right(at)));
    }

    template <class R>
    operand sum(dag_value at) {
        const dag_value term = left(at);
        if (is(term, id::mul))
            return compute<MADD<R>, R>(3, integer<R>(left(term)), integer<R>(right(term)),
                                       integer<R>(right(at)));
        if (is(term, id::masked_shl) && is_within(right(term), 1, 4))
            return compute<ADDS<R>, R>(1, integer<R>(left(term)), immediate(right(term)),
                                       integer<R>(right(at)));
        return binary<ADD, R>(at);
    }

    address_parts address_of(dag_value at) {
        if (is(at, id::add) && is_small(right(at)))
            return {ctisel::form_id_of<machine, at_offset>, 2, integer<X>(left(at)),
                    immediate(right(at))};
        if (is(at, id::add) && is(right(at), id::zext))
            return {ctisel::form_id_of<machine, at_index>, 2, integer<X>(left(at)),
                    integer<W>(left(right(at)))};
        return {ctisel::form_id_of<machine, at_base>, 1, integer<X>(at), {}};
    }
    /// Loads and stores both declare two operands.
    static operand head_of(const address_parts& parts) {
        return {.kind = operand_kind::form, .id = parts.form, .value = 2};
    }

    template <class Instruction, class R>
    operand load(dag_value at) {
        const address_parts from = address_of(left(at));
        if (from.count == 1) return compute<Instruction, R>(2, head_of(from), from.base);
        return compute<Instruction, R>(2, head_of(from), from.base, from.second);
    }

    template <class Instruction, class R>
    void store(dag_value at) {
        const address_parts into = address_of(left(at));
        const operand value = integer<R>(right(at));
        if (into.count == 1) return emit<Instruction>(1, {head_of(into), value, into.base});
        emit<Instruction>(1, {head_of(into), value, into.base, into.second});
    }

    /// Calls `use(row, registers, a, b)`. False if the node is no comparison.
    template <class Use>
    bool compare(dag_value at, Use use) {
        const auto with = [&](auto row) {
            is_wide(left(at)) ? use(row, X(), integer<X>(left(at)), integer<X>(right(at)))
                              : use(row, W(), integer<W>(left(at)), integer<W>(right(at)));
            return true;
        };
        switch (ir_.operation(at)) {
        case id::eq: return with(EQ());
        case id::ne: return with(NE());
        case id::slt: return with(LT());
        case id::sle: return with(LE());
        case id::sgt: return with(GT());
        case id::sge: return with(GE());
        case id::ult: return with(LO());
        case id::ule: return with(LS());
        case id::ugt: return with(HI());
        case id::uge: return with(HS());
        default: return false;
        }
    }

    void boolean(dag_value at) {
        compare(at, [&]<class Row, class R>(Row, R, operand first, operand second) {
            compute<SET<Row, R>, BOOL>(1, first, second);
        });
    }

    void branch(dag_value condition, operand target) {
        const auto fuse = [&]<class Row, class R>(Row, R, operand first, operand second) {
            emit<BR<Row, R>>(1, {first, second, target});
        };
        if (!compare(condition, fuse)) emit<BNEZ>(1, {physical<BOOL>(condition), target});
    }

    const graph& ir_;
    machine_code& code_;
    std::uint32_t next_ = 0;
};

} // namespace

std::uint64_t select_by_switch(const graph& trees, machine_code& code) {
    switch_selector selector(trees, code);
    for (const dag_value root : trees.roots()) selector.statement(root);
    return selector.total_cycles;
}

} // namespace bench
