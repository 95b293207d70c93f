// Writes random expressions whose outcome is fully specified.
//
// An operation with a domain gets operands that are forced into it. A NaN with an unspecified
// payload is replaced before its bits can show, and so is whatever depends on `undefined`. An
// operation that needs such care has a case in `operands_for`; any other needs no code here.
#pragma once

#include "targets/random_programs/node_writer.hpp"

namespace harness::random_programs {

class expression_writer {
public:
    expression_writer(const repertoire& offered, const program& whole, node_writer& out,
                      luck& random)
        : offered_(offered), whole_(whole), out_(out), random_(random) {}

    /// A constant, an earlier value, or a new expression of at most that depth.
    value operand(type_id type, unsigned depth) {
        if (random_.one_in(5)) return constant(type);
        if (depth == 0 || random_.one_in(2)) return earlier(type);
        const value made = expression(type, depth - 1);
        // Most get no second use, so that they can be folded into their first.
        if (random_.one_in(4)) out_.visible.values.push_back(made);
        return made;
    }

    /// It writes no node if a value of the type is in scope.
    value earlier(type_id type) {
        std::vector<value> fitting;
        for (const value each : out_.visible.values)
            if (out_.type_of(each) == type) fitting.push_back(each);
        if (fitting.empty()) return constant(type);
        const std::size_t among =
            random_.one_in(2) ? fitting.size() : std::min<std::size_t>(fitting.size(), 3);
        return fitting[fitting.size() - 1 - random_.below(among)];
    }

    value constant(type_id type) {
        if (is_float(type)) return out_.constant(type, random_.value());
        return out_.constant(type, static_cast<std::uint64_t>(random_.number()));
    }

    value expression(type_id type, unsigned depth) {
        if (random_.one_in(30)) return hiding_undefined(type);
        if (random_.one_in(20))
            for (const register_unit unit : whole_.reserved)
                if (!whole_.variables.contains(unit) && offered_.can_read(unit, type) &&
                    random_.one_in(2))
                    return out_.leaf(op::machine_register, type, unit);
        for (const auto& [unit, held] : whole_.variables)
            if (held == type && random_.one_in(12))
                return out_.compute(op::read_register, type, {variable(unit)});
        return apply(offered_.producer_of(type, random_), depth)[0];
    }

    /// The leaf that names a register which the program writes.
    value variable(register_unit unit) {
        return out_.as_address(out_.leaf(op::machine_register, whole_.variables.at(unit), unit));
    }

    /// Gives the results.
    std::vector<value> apply(const typed_operation& typed, unsigned depth) {
        if (typed.operation == op::constant) return {constant(typed.results[0])};
        if (typed.operation == op::symbol)
            return {out_.leaf(op::symbol, offered_.pointer, data_symbol)};
        if (typed.operation == op::frame_slot) return {misalignment_of_slot()};
        if (row_of(typed.operation).kind == operation_kind::memory) return access(typed, depth);
        if (row_of(typed.operation).kind == operation_kind::atomic)
            return atomic_access(typed, depth);
        const node& made = out_.add(typed.operation, typed.results, operands_for(typed, depth));
        if (is_float(typed.results[0]) && may_give_open_nan(made))
            out_.open_nans.insert(made.results[0]);
        for (std::size_t i = 1; i < made.results.size(); ++i)
            out_.visible.values.push_back(made.results[i]);
        return made.results;
    }

    /// The same value, except that all of its bits are specified.
    value settled(value given) {
        if (!out_.open_nans.contains(given)) return given;
        const value is_number = out_.compute(op::feq, type_id::i1, {given, given});
        return out_.value_or_constant(is_number, given, random_.value());
    }

    /// An unsigned number below `limit`.
    value below(type_id type, std::uint64_t limit, unsigned depth) {
        const value any = operand(type, depth);
        if (std::has_single_bit(limit)) return out_.with_constant(op::bit_and, any, limit - 1);
        return out_.with_constant(op::urem, any, limit);
    }

    value in_data(std::uint32_t offset) {
        return out_.at_offset(out_.as_address(out_.leaf(op::symbol, offered_.pointer, data_symbol)),
                              offset);
    }

private:
    std::vector<value> operands_for(const typed_operation& typed, unsigned depth) {
        const type_id type = typed.operands[0];
        switch (typed.operation) {
        case op::shl:
        case op::lshr:
        case op::ashr: return {operand(type, depth), shift_count(type, depth)};
        case op::float_to_sint: return {convertible(operand(type, depth), typed.results[0], true)};
        case op::float_to_uint: return {convertible(operand(type, depth), typed.results[0], false)};
        case op::bitcast: return {settled(operand(type, depth))};
        case op::fcopysign: return {operand(type, depth), settled(operand(type, depth))};
        default: break;
        }
        // A trap hides all that the program did, so few divisions get the chance.
        const operation_row& row = row_of(typed.operation);
        if (row.has(operation_row::divides) &&
            ((row.properties & traps) == 0 || !random_.one_in(50)))
            return divisible(type, depth);
        std::vector<value> operands;
        for (const type_id each : typed.operands) operands.push_back(operand(each, depth));
        return operands;
    }

    bool may_give_open_nan(const node& made) const {
        constexpr op keeping_bits[] = {op::select,       op::fneg,    op::fabs,
                                       op::fcopysign,    op::bitcast, op::sint_to_float,
                                       op::uint_to_float};
        return std::ranges::count(keeping_bits, made.operation) == 0 ||
               std::ranges::any_of(made.operands,
                                   [&](value each) { return out_.open_nans.contains(each); });
    }

    value shift_count(type_id type, unsigned depth) {
        if (random_.one_in(3)) return below(type, bits_in(type), depth);
        return out_.constant(type, random_.below(random_.one_in(2) ? 5 : bits_in(type)));
    }

    /// The divisor is not 0. Either it is not -1, or the dividend is odd and so not the minimum.
    std::vector<value> divisible(type_id type, unsigned depth) {
        const value dividend = operand(type, depth);
        if (random_.one_in(4))
            return {dividend,
                    out_.constant(type, std::uint64_t{2} << random_.below(bits_in(type) - 1))};
        const value divisor = operand(type, depth);
        if (random_.one_in(2))
            return {out_.with_constant(op::bit_or, dividend, 1),
                    out_.with_constant(op::bit_or, divisor, 1)};
        const value is_safe =
            out_.with_constant(op::ugt, out_.with_constant(op::add, divisor, 1), 1);
        return {dividend, out_.value_or_constant(is_safe, divisor, 7)};
    }

    value convertible(value number, type_id to, bool is_signed) {
        const semantics::float_format& format = semantics::format_of(bits_in(out_.type_of(number)));
        const std::uint64_t limit =
            format.power_of_two(static_cast<int>(bits_in(to)) - (is_signed ? 1 : 0));
        const value is_low_enough = out_.with_constant(op::flt, number, limit);
        const value is_high_enough =
            is_signed ? out_.with_constant(op::fge, number, format.sign | limit)
                      : out_.with_constant(op::fgt, number, format.sign | format.power_of_two(0));
        const value fits = out_.compute(op::bit_and, type_id::i1, {is_low_enough, is_high_enough});
        return out_.value_or_constant(fits, number, format.power_of_two(3));
    }

    /// An expression that uses an undefined value, and whose result does not depend on it.
    value hiding_undefined(type_id type) {
        if (is_float(type) || random_.one_in(4)) {
            const value hidden = indefinite(type);
            const value never = out_.with_constant(op::ult, earlier(offered_.pointer), 0);
            return out_.compute(op::select, type, {never, hidden, settled(earlier(type))});
        }
        const type_id narrow =
            type == type_id::i64 && random_.one_in(2) ? type_id::i32 : type_id::i1;
        if (type == type_id::i1 || random_.one_in(3))
            return random_.one_in(2)
                       ? out_.with_constant(op::bit_and, indefinite(type), 0)
                       : out_.with_constant(op::bit_or, indefinite(type), ~std::uint64_t{0});
        // An extension settles the upper bits, whatever the register held there.
        const bool is_signed = random_.one_in(2);
        value wide = out_.compute(is_signed ? op::sext : op::zext, type, {indefinite(narrow)});
        if (is_signed) wide = out_.with_constant(op::add, wide, top_bit(bits_in(narrow)));
        return out_.with_constant(op::lshr, wide, bits_in(narrow));
    }

    value indefinite(type_id type) {
        for (const value each : out_.visible.indefinite)
            if (out_.type_of(each) == type && random_.one_in(2)) return each;
        return out_.leaf(op::undefined, type);
    }

    /// It is zero if the slot is aligned as it asked to be.
    value misalignment_of_slot() {
        const std::vector<frame_slot_shape>& slots = out_.made.slots;
        if (slots.empty()) return constant(offered_.pointer);
        const std::uint32_t slot = random_.below(slots.size());
        const value start = out_.leaf(op::frame_slot, offered_.pointer, slot);
        return out_.with_constant(op::bit_and, start, slots[slot].alignment - 1);
    }

    std::vector<value> access(const typed_operation& typed, unsigned depth) {
        const operation_row& row = row_of(typed.operation);
        const bool is_store = (row.properties & stores) != 0;
        const type_id type = is_store ? typed.operands[1] : typed.results[0];
        const std::uint32_t bytes =
            ((row.memory_bits != 0 ? row.memory_bits : bits_in(type)) + 7) / 8;
        const bounded_pointer place = pointer_to(bytes, depth);
        std::vector<value> operands{place.address};
        if (is_store)
            operands.push_back(random_.one_in(3) ? updated(place, bytes, type, depth)
                                                 : settled(operand(type, depth)));

        node& made = out_.add(typed.operation, typed.results, operands);
        if (random_.one_in(6))
            made.access = random_.one_in(2) ? access_mode::trapping : access_mode::is_volatile;
        if (!row.has(operation_row::increments)) return made.results;
        made.is_address = true;
        out_.visible.pointers.push_back({made.results.back(), place.room - bytes});
        if (is_store) return {earlier(offered_.pointer)};
        return {made.results[0]};
    }

    /// Half of the comparisons expect what the memory holds.
    std::vector<value> atomic_access(const typed_operation& typed, unsigned depth) {
        std::vector<value> operands;
        for (const type_id type : typed.operands) {
            if (!operands.empty()) {
                operands.push_back(operand(type, depth));
                continue;
            }
            const value base = in_data(8 * random_.below(shared_bytes / 8 - 3));
            operands.push_back(random_.one_in(2) ? base
                                                 : out_.as_address(out_.compute(
                                                       op::add, type, {base, index(3, depth)})));
        }
        if (typed.operation == op::atomic_compare_exchange && random_.one_in(2))
            operands[1] = out_.compute(op::load, typed.results[0], {operands[0]});
        return out_.add(typed.operation, typed.results, operands).results;
    }

    /// What is at the place, combined with another value. Some machines do that in memory.
    value updated(bounded_pointer place, std::uint32_t bytes, type_id type, unsigned depth) {
        constexpr op updates[] = {op::add, op::sub, op::bit_and, op::bit_or, op::bit_xor};
        const value other = settled(operand(type, depth));
        if (is_float(type) || 8 * bytes != bits_in(type)) return other;
        const value old = out_.compute(op::load, type, {place.address});
        return out_.compute(random_.among(updates), type, {old, other});
    }

    /// A base, and perhaps a scaled index and a displacement.
    bounded_pointer pointer_to(std::uint32_t bytes, unsigned depth) {
        const std::vector<bounded_pointer>& known = out_.visible.pointers;
        bounded_pointer place =
            known.empty() || random_.one_in(3) ? bounded_pointer{} : random_.among(known);
        if (place.room < bytes) place = {in_data(0), shared_bytes};

        // The base is moved away first, so that the displacement can have any size.
        const auto detour = static_cast<std::uint64_t>(random_.one_in(4) ? random_.number() : 0);
        place.address = out_.at_offset(place.address, 0 - detour);
        const unsigned scale = random_.below(4);
        if (place.room >= bytes + (3U << scale) && random_.one_in(3)) {
            place.address = out_.as_address(
                out_.compute(op::add, offered_.pointer, {place.address, index(scale, depth)}));
            place.room -= 3U << scale;
        }
        std::uint32_t offset = random_.one_in(3) ? 0 : random_.below(place.room - bytes + 1);
        if (!random_.one_in(4)) offset -= offset % bytes;
        place = {out_.at_offset(place.address, detour + offset), place.room - offset};
        if (random_.one_in(6)) out_.visible.pointers.push_back(place);
        return place;
    }

    /// A number below 4, shifted left.
    value index(unsigned scale, unsigned depth) {
        const type_id type =
            random_.one_in(2) && offered_.pointer == type_id::i64 ? type_id::i32 : offered_.pointer;
        value made = out_.as_address(below(type, 4, depth));
        if (type != offered_.pointer)
            made = out_.as_address(
                out_.compute(random_.one_in(2) ? op::sext : op::zext, offered_.pointer, {made}));
        return scale == 0 ? made : out_.as_address(out_.with_constant(op::shl, made, scale));
    }

    const repertoire& offered_;
    const program& whole_;
    node_writer& out_;
    luck& random_;
};

} // namespace harness::random_programs
