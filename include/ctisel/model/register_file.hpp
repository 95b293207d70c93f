// Gives every register its unit and its number in encodings. Sets and allocators know only
// `max_register_units` units. A target with more gives the later ones to its reserved classes if it
// can. Such registers can be named, printed and encoded, but are never allocated.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/model/catalog.hpp>
#include <ctisel/model/machine.hpp>

namespace ctisel::inline v1::detail {

struct register_model {
    text name;
    register_unit unit;
    std::uint8_t span;
    std::uint16_t number;
};

inline constexpr unsigned shared_unit = max_register_units - 1;

struct register_file : declaration_model {
    keyed_list<register_model, 1024> registers; ///< Found by the hash of the name.
    register_class_traits classes[max_classes];
    /// The exact first units of each class from `shared_unit` on, counted from that.
    register_set later_units[max_classes];
    register_set reserved;
    std::size_t unit_count;

    constexpr bool has(const text& wanted) const {
        return registers.find(wanted.hash) != not_found;
    }
    /// The register must exist.
    constexpr const register_model& named(const text& wanted) const {
        return registers[registers.find(wanted.hash)];
    }
    constexpr register_set units_of(const text& wanted) const {
        const register_model& found = named(wanted);
        return units_from(found.unit, found.span);
    }
    /// Whether `shared_unit` stands for several.
    constexpr bool is_crowded() const { return unit_count > max_register_units; }
    constexpr bool is_in_class(std::size_t id, register_unit unit) const {
        return unit < shared_unit ? classes[id].units.contains(unit)
                                  : later_units[id].contains(unit - shared_unit);
    }

    /// Whether a register of one class can be used as it is where another is wanted.
    constexpr bool serves_as(std::size_t from, std::size_t to) const {
        return classes[from].span == classes[to].span &&
               classes[to].units.includes(classes[from].units) &&
               (!is_crowded() || later_units[to].includes(later_units[from]));
    }
    /// Whether a generic copy can move a value between two classes: some class covers both.
    constexpr bool can_copy(std::size_t from, std::size_t to, std::size_t class_count) const {
        for (std::size_t both = 0; both < class_count; ++both)
            if (serves_as(from, both) && serves_as(to, both)) return true;
        register_set common = classes[from].units & classes[to].units;
        if ((later_units[from] & later_units[to]).empty()) common -= register_set::of(shared_unit);
        return classes[from].span == classes[to].span && !common.empty();
    }
};

constexpr void reject(register_file& file, const class_model& value_class, text need, text name) {
    file.fail(value_class.blame(tag::invalid_register_class, need, name));
}

/// The order in which classes are numbered. Parents go before their parts, and large classes before
/// small ones that list the same names. So a register takes its number from the class that lists
/// all of its kind.
class class_order {
public:
    constexpr explicit class_order(const target_catalog& catalog) : catalog_(catalog) {
        for (std::size_t id = 0; id < catalog.classes.size; ++id) {
            const class_model& value_class = *catalog.classes[id];
            ranks_[id] |= value_class.registers.size + 1;
            if (value_class.relation != word::foreign)
                ranks_[catalog.number_of(*value_class.parent)] |= is_parent;
        }
    }

    /// A class that lists the parts or the pairs of a reserved one must wait for it.
    constexpr void put_reserved_last() {
        keyed_list<bool, 1024> derived{};
        for (const class_model* each : catalog_.classes)
            if (each->relation != word::foreign && is_reserved(*each))
                for (const term* name : each->registers) derived.add(name->name.hash, true);
        for (std::size_t id = 0; id < catalog_.classes.size; ++id) {
            bool is_late = is_reserved(*catalog_.classes[id]);
            if ((ranks_[id] & is_parent) == 0)
                for (const term* name : catalog_.classes[id]->registers)
                    is_late |= derived.find(name->name.hash) != not_found;
            if (!is_late) ranks_[id] |= is_early;
        }
    }

    /// It is `not_found` after the last.
    constexpr std::size_t next() {
        std::size_t best = not_found;
        for (std::size_t id = 0; id < catalog_.classes.size; ++id) {
            if (ranks_[id] == 0) continue;
            const class_model& value_class = *catalog_.classes.items[id];
            if (value_class.relation == word::foreign) {
                if (best == not_found || ranks_[id] > ranks_[best]) best = id;
            } else if (ranks_[catalog_.number_of(*value_class.parent)] == 0) {
                best = id;
                break;
            }
        }
        if (best != not_found) ranks_[best] = 0;
        return best;
    }

private:
    static constexpr std::size_t is_parent = 0x10000;
    static constexpr std::size_t is_early = 0x20000;

    static constexpr bool is_reserved(const class_model& value_class) {
        return value_class.reserved.size >= value_class.registers.size;
    }

    const target_catalog& catalog_;
    std::size_t ranks_[max_classes]{}; ///< It is zero once the class has its numbers.
};

constexpr register_model describe_register(register_file& file, const class_model& value_class,
                                           std::size_t position) {
    const text& name = value_class.registers[position]->name;
    const auto number = static_cast<std::uint16_t>(position);
    if (value_class.relation == word::parts_of) {
        const register_model& whole = file.named(value_class.parent->registers[position]->name);
        return {name, whole.unit, whole.span, whole.number};
    }
    if (value_class.relation == word::joins) {
        const register_model& low = file.named(value_class.parent->registers[2 * position]->name);
        const register_model& high =
            file.named(value_class.parent->registers[2 * position + 1]->name);
        if (high.unit != low.unit + low.span)
            reject(file, value_class, text_of<"neighbouring halves for">, name);
        return {name, low.unit, static_cast<std::uint8_t>(2 * low.span), number};
    }
    if (file.has(name)) return file.named(name);
    if (file.unit_count == max_numbered_units)
        file.fail(tag::limit_exceeded, text_of<"255 register units">);
    return {name, static_cast<register_unit>(file.unit_count++), 1, number};
}

constexpr void place_class(register_file& file, const class_model& value_class, std::size_t id) {
    register_class_traits& traits = file.classes[id];
    traits.units =
        file.later_units[id] = {0, 0}; // GCC 12 can fail to read a set that nothing has written.
    traits.bits = static_cast<std::uint16_t>(widest_bits(value_class));
    for (std::size_t i = 0; i < value_class.registers.size && !file.problem; ++i) {
        register_model added = describe_register(file, value_class, i);
        if (value_class.numbers.size != 0)
            added.number = static_cast<std::uint16_t>(value_class.numbers[i]->value);
        const register_model& kept = file.registers[file.registers.add(added.name.hash, added)];
        if (file.registers.overflowed)
            file.fail(tag::limit_exceeded, text_of<"1024 register names">);
        if (kept.unit != added.unit || file.is_in_class(id, added.unit))
            reject(file, value_class, text_of<"one place for">, added.name);
        if (i != 0 && added.span != traits.span)
            reject(file, value_class, text_of<"one size, unlike">, added.name);
        traits.units |= register_set::of(added.unit < shared_unit ? added.unit : shared_unit);
        if (added.unit >= shared_unit)
            file.later_units[id] |= register_set::of(added.unit - shared_unit);
        traits.span = added.span;
    }
}

constexpr register_file make_register_file(const target_catalog& catalog,
                                           bool reserved_last = false) {
    register_file file{};
    file.name = catalog.name;
    file.where = catalog.where;
    if (catalog.problem) return file;
    class_order order(catalog);
    if (reserved_last) order.put_reserved_last();
    for (std::size_t id = order.next(); id != not_found && !file.problem; id = order.next())
        place_class(file, *catalog.classes[id], id);
    if (file.is_crowded() && !reserved_last) return make_register_file(catalog, true);
    if (file.is_crowded()) file.reserved = register_set::of(shared_unit);
    for (const class_model* value_class : catalog.classes) {
        for (const term* name : value_class->reserved) {
            if (file.has(name->name)) {
                file.reserved |= file.units_of(name->name);
            } else {
                file.fail(value_class->blame(tag::unknown_register, name->name));
            }
        }
    }
    return file;
}

} // namespace ctisel::inline v1::detail
