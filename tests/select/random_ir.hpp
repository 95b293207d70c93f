// Seeded random programs for the toy machine.
#pragma once

#include "select/listing.hpp"

#include <cstdint>
#include <ctisel/ctisel.hpp>
#include <iterator>
#include <random>
#include <vector>

class random_ir {
    using value = ctisel::dag_value;
    using i32 = ctisel::dsl::i32;

public:
    test_dag ir;

    explicit random_ir(std::uint32_t seed) : random_(seed) {}

    /// A store whose operands share nothing, with only plain loads.
    value tree(unsigned depth) {
        const value address = integer(depth - 1);
        return ir.make<ctisel::dsl::op::store>(address, integer(depth));
    }

    /// Stores, calls and traps among values that are shared, unused, or far from their users.
    void program(unsigned statements) {
        namespace op = ctisel::dsl::op;
        is_tree_ = false;
        for (unsigned i = 0; i < statements; ++i) {
            const unsigned kind = below(8);
            const value first = integer(below(4));
            if (kind == 0) {
                with_access(ir.make<op::store>(first, integer(2)));
            } else if (kind == 1) {
                const value old = with_access(ir.make<op::load, i32>(first));
                ir.make<op::store>(first, ir.make<op::add>(integer(below(2)), old));
            } else if (kind == 2) {
                integers_.push_back(ir.make<op::call, i32>(ir.symbol<i32>(below(3)), first));
            } else if (kind == 3) {
                ir.keep(first);
            }
        }
        ir.make<op::ret>(integer(2));
    }

    unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }

private:
    value with_access(value access) {
        const unsigned kind = is_tree_ ? 0 : below(8);
        if (kind < 5) return access;
        return ir.set_access(access, kind == 7 ? ctisel::access_mode::is_volatile
                                               : ctisel::access_mode::trapping);
    }

    value recent(const std::vector<value>& values) {
        return values[values.size() - 1 - below(std::min<std::size_t>(values.size(), 6))];
    }

    value boolean(unsigned depth) {
        namespace op = ctisel::dsl::op;
        if (!is_tree_ && !booleans_.empty() && below(3) == 0) return recent(booleans_);
        const value a = integer(depth);
        const value b = integer(depth);
        return booleans_.emplace_back(below(2) == 0 ? ir.make<op::slt>(a, b)
                                                    : ir.make<op::eq>(a, b));
    }

    value integer(unsigned depth) {
        if (!is_tree_ && !integers_.empty() && below(4) == 0) return recent(integers_);
        const value made = depth == 0 || below(6) == 0 ? leaf() : operation(depth - 1);
        return integers_.emplace_back(made);
    }

    value leaf() {
        constexpr int constants[] = {0, 1, 2, 3, 4, 8, 12, 31, 127, 128, -128, -129, 1024, 2048};
        if (below(2) == 0) return ir.argument<i32>(below(4));
        return ir.constant<i32>(constants[below(std::size(constants))]);
    }

    value operation(unsigned depth) {
        namespace op = ctisel::dsl::op;
        const unsigned kind = below(13);
        if (kind == 0) return ir.make<op::zext, i32>(boolean(depth));
        const value a = integer(depth);
        if (kind <= 3) return with_access(ir.make<op::load, i32>(a));
        if (kind == 4)
            return ir.make<op::shl>(a, below(4) == 0 ? integer(depth) : ir.constant<i32>(below(5)));
        const value b = integer(depth);
        switch (kind) {
        case 5: return ir.make<op::sub>(a, b);
        case 6: return ir.make<op::mul>(a, b);
        case 7: return ir.make<op::bit_xor>(a, b);
        case 8: return ir.make<op::select>(boolean(depth), a, b);
        case 9: return is_tree_ ? ir.make<op::mul>(a, b) : ir.make<op::trapping_sdiv>(a, b);
        default: return ir.make<op::add>(a, b);
        }
    }

    std::mt19937 random_;
    bool is_tree_ = true;
    std::vector<value> integers_;
    std::vector<value> booleans_;
};
