// Each register is one of the builder's variables, and each jump's destination is a label.
#include "translator.hpp"

#include "cross/expression.hpp"

#include <algorithm>
#include <map>

namespace ebpfjit {
namespace {

using cross::expression;
using ctisel::ir_value, ctisel::operation_id, ctisel::type_id;
using enum operation_id;
using word = ctisel::dsl::i64;

constexpr unsigned frame_pointer = 10;
constexpr std::uint32_t stack_bytes = 512;
/// The only helper. It returns its first argument.
constexpr std::int32_t identity_helper = 5;

// By `alu_code`, `jump_code` and `size_code`.
// clang-format off
constexpr operation_id alu_operations[16] = {add, sub, mul, unknown, bit_or, bit_and, masked_shl, masked_lshr,
                                             unknown, unknown, bit_xor, unknown, masked_ashr};
constexpr operation_id comparisons[16] = {unknown, eq, ugt, uge, ne, ne, sgt, sge, unknown, unknown, ult, ule, slt, sle};
constexpr operation_id zero_loads[] = {zload32, zload16, zload8, load};
constexpr operation_id sign_loads[] = {sload32, sload16, sload8, unknown};
constexpr operation_id stores[] = {store32, store16, store8, store};
// clang-format on

class translator {
public:
    translator(const program& whole, std::size_t number, std::span<const std::uint32_t> symbols,
               ctisel::function& f)
        : whole_(whole), symbols_(symbols), f_(f), first_(whole.bounds[number]),
          end_(whole.bounds[number + 1]) {}

    void run() {
        f_.reset(ctisel::signature<word(word, word, word, word, word)>);
        for (unsigned i = 0; i != frame_pointer; ++i)
            registers_[i] =
                f_.variable(i >= 1 && i <= 5 ? f_.parameter(i - 1) : f_.constant<word>(0));
        for (at_ = first_; at_ != end_; ++at_)
            if (is_jump()) labels_.try_emplace(destination(), f_.new_label());
        for (at_ = first_; at_ != end_; at_ += it().is_wide() ? 2U : 1U) {
            if (labels_.contains(at_)) f_.place(labels_[at_]);
            translate_instruction();
        }
        if (f_.finish().failure().cause == ctisel::build_error::falls_off_the_end)
            refuse(end_ - 1, "the function does not end with an exit or a jump");
    }

private:
    const instruction& it() const { return whole_.instructions[at_]; }
    void require(bool is_known) const {
        if (!is_known)
            refuse(at_, "unknown or unsupported instruction, with the opcode " +
                            std::to_string(it().opcode));
    }

    expression number(type_id type, std::int64_t bits) const {
        return {f_, f_.constant(type, bits)};
    }
    static expression resized(expression value, type_id type) {
        if (value.type() == type) return value;
        return value.to(type, type == type_id::i32 ? operation_id::trunc : zext);
    }
    expression get(unsigned name, type_id type = type_id::i64) {
        if (name > frame_pointer) refuse(at_, "there is no register r" + std::to_string(name));
        if (name != frame_pointer) return resized({f_, f_.get(registers_[name])}, type);
        if (stack_ == ir_value{}) stack_ = f_.slot(stack_bytes, 8);
        return resized(expression(f_, stack_) + stack_bytes, type);
    }
    void set(unsigned name, expression value) {
        if (name >= frame_pointer) refuse(at_, "r" + std::to_string(name) + " cannot be written");
        f_.set(registers_[name], resized(value, type_id::i64));
    }
    expression source(type_id type) {
        return it().has_register_source() ? get(it().src, type) : number(type, it().imm);
    }
    expression address(unsigned base) { return get(base, f_.options().pointer) + it().offset; }

    void translate_instruction() {
        switch (it().kind()) {
        case instruction_class::alu: return set(it().dst, compute(type_id::i32));
        case instruction_class::alu64: return set(it().dst, compute(type_id::i64));
        case instruction_class::jmp: return transfer(type_id::i64);
        case instruction_class::jmp32: return transfer(type_id::i32);
        case instruction_class::ld: {
            require(it().is_wide() && it().src == 0);
            const std::int64_t high = whole_.instructions[at_ + 1].imm;
            return set(it().dst,
                       number(type_id::i64, high << 32 | static_cast<std::uint32_t>(it().imm)));
        }
        case instruction_class::ldx: {
            const bool extends_sign = it().mode() == memory_mode::memsx;
            const operation_id how = (extends_sign ? sign_loads : zero_loads)[it().size_code()];
            require(how != unknown && (extends_sign || it().mode() == memory_mode::mem));
            return set(it().dst, address(it().src).to(type_id::i64, how));
        }
        default: return write_memory(it().kind() == instruction_class::stx);
        }
    }

    expression compute(type_id type) {
        const auto code = static_cast<alu_code>(it().code());
        if (code == alu_code::end) return swap_bytes(type == type_id::i64);
        if (code == alu_code::mov) return move(type);
        const expression left = get(it().dst, type);
        if (code == alu_code::div || code == alu_code::mod)
            return divide(left, source(type), code == alu_code::mod);
        require(it().offset == 0 &&
                (code == alu_code::neg ? !it().has_register_source()
                                       : alu_operations[it().code()] != unknown));
        return code == alu_code::neg ? left.to(type, neg)
                                     : left.with(alu_operations[it().code()], source(type));
    }

    expression move(type_id type) {
        const int bits = it().offset;
        if (bits == 0) return source(type);
        require(it().has_register_source() &&
                (bits == 8 || bits == 16 || (bits == 32 && type == type_id::i64)));
        return source(type).to(type, bits == 8 ? sext8 : bits == 16 ? sext16 : sext32);
    }

    /// Every target is little-endian, so a conversion to that order only cuts the value.
    expression swap_bytes(bool is_unconditional) {
        const int bits = it().imm;
        require((bits == 16 || bits == 32 || bits == 64) &&
                !(is_unconditional && it().has_register_source()));
        const expression value = get(it().dst, bits == 64 ? type_id::i64 : type_id::i32);
        if (!is_unconditional && !it().has_register_source())
            return bits == 16 ? value & 0xffff : value;
        return value.to(value.type(), byte_swap) >> (bits == 16 ? 16 : 0);
    }

    /// eBPF defines division by 0, and of the minimum by -1, so the machine divides by 1 instead.
    /// For a constant divisor all of this folds away.
    expression divide(expression left, expression right, bool wants_remainder) {
        require(it().offset == 0 || it().offset == 1);
        const bool is_signed = it().offset == 1;
        const expression is_special = is_signed ? (right + 1).with(ule, 1) : right.with(eq, 0);
        const expression divisor = is_special.choose(number(left.type(), 1), right);
        if (wants_remainder)
            return right.with(eq, 0).choose(left, left.with(is_signed ? srem : urem, divisor));
        return is_special.choose(left.with(mul, right),
                                 left.with(is_signed ? sdiv : udiv, divisor));
    }

    void write_memory(bool from_register) {
        if (from_register && it().mode() == memory_mode::atomic) return update_atomically();
        require(it().mode() == memory_mode::mem);
        const expression stored = from_register ? get(it().src) : number(type_id::i64, it().imm);
        f_.make(stores[it().size_code()], type_id::none, address(it().dst), stored);
    }

    void update_atomically() {
        constexpr std::int32_t fetch = 1, exchange = 0xe1, compare_and_exchange = 0xf1;
        static const std::map<std::int32_t, operation_id> operations{{0x01, atomic_add},
                                                                     {0x41, atomic_or},
                                                                     {0x51, atomic_and},
                                                                     {0xa1, atomic_xor},
                                                                     {exchange, atomic_exchange}};
        require(it().size_code() == 0 || it().size_code() == 3);
        const type_id type = it().size_code() == 0 ? type_id::i32 : type_id::i64;
        const expression given = get(it().src, type);
        const expression place = address(it().dst);
        if (it().imm == compare_and_exchange)
            return set(0, {f_, f_.make(atomic_compare_exchange, type, place, get(0, type), given)});
        require(operations.contains(it().imm | fetch) && it().imm != exchange - fetch);
        const expression old(f_, f_.make(operations.at(it().imm | fetch), type, place, given));
        if ((it().imm & fetch) != 0) set(it().src, old);
    }

    bool is_jump() const {
        return (it().kind() == instruction_class::jmp || it().kind() == instruction_class::jmp32) &&
               (it().code() == 0 || comparisons[it().code()] != unknown);
    }
    std::size_t destination() const {
        constexpr std::uint8_t long_jump = 0x06;
        const std::size_t to =
            at_ + 1 + static_cast<std::size_t>(it().opcode == long_jump ? it().imm : it().offset);
        if (to < first_ || to >= end_ || whole_.instructions[to].opcode == 0)
            refuse(at_, "the jump leads to no instruction of its function");
        return to;
    }

    void transfer(type_id type) {
        const auto code = static_cast<jump_code>(it().code());
        if (comparisons[it().code()] != unknown) {
            const expression left = get(it().dst, type);
            const expression right = source(type);
            return f_.branch(code == jump_code::jset ? (left & right).with(ne, 0)
                                                     : left.with(comparisons[it().code()], right),
                             labels_[destination()]);
        }
        if (code == jump_code::call && type == type_id::i64) return call();
        require(!it().has_register_source() &&
                (code == jump_code::ja || (code == jump_code::exit && type == type_id::i64)));
        code == jump_code::ja ? f_.jump(labels_[destination()]) : f_.ret(get(0));
    }

    /// The callee has variables and a stack of its own, so r6 to r10 survive it.
    void call() {
        if (it().is_local_call()) {
            const auto callee = std::ranges::lower_bound(
                whole_.bounds, at_ + 1 + static_cast<std::size_t>(it().imm));
            const ir_value symbol =
                f_.symbol(symbols_[static_cast<std::size_t>(callee - whole_.bounds.begin())]);
            return set(0, {f_, f_.call<word>(symbol, get(1), get(2), get(3), get(4), get(5))});
        }
        if (it().has_register_source()) {
            cross::only_if(f_, get(it().dst).with(ne, identity_helper), [&] { f_.trap(); });
        } else if (it().src != 0 || it().imm != identity_helper) {
            refuse(at_, "there is no helper " + std::to_string(it().imm));
        }
        set(0, get(1));
    }

    const program& whole_;
    std::span<const std::uint32_t> symbols_;
    ctisel::function& f_;
    std::size_t first_;
    std::size_t end_;
    std::size_t at_ = 0;
    ctisel::ir_variable registers_[frame_pointer]{};
    ir_value stack_{}; ///< It is made when r10 is first read.
    std::map<std::size_t, ctisel::ir_label> labels_;
};

} // namespace

void translate(const program& whole, std::size_t number, std::span<const std::uint32_t> symbols,
               ctisel::function& f) {
    translator(whole, number, symbols, f).run();
}

} // namespace ebpfjit
