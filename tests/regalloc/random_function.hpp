// Seeded random functions in SSA form for the toy machine, on arbitrary control-flow graphs.
#pragma once

#include "regalloc/toy_function.hpp"
#include <algorithm>
#include <array>
#include <random>
#include <vector>

namespace toy {

class function_generator {
public:
    /// A modest function uses nothing that the quick allocator refuses.
    function_generator(const machine& on, unsigned seed, bool is_modest = false)
        : machine_(on), random_(seed), is_modest_(is_modest) {}

    function generate(unsigned block_count, unsigned block_length) {
        draw_graph(block_count);
        reach_ = 2 + below(30);
        made_.keeps_frame_pointer = machine_.convention.frame_pointer != absent && below(4) == 0;
        for (unsigned i = below(3); i-- > 0;)
            made_.slots.push_back({1 + below(400), 1U << below(5)});
        for (const unsigned id : dominators_first()) fill(blocks_[id], block_length);

        // The entry stays first; half of the time the others are shuffled.
        std::vector<unsigned> layout;
        const bool is_shuffled = below(2) == 0;
        for (unsigned id = 0; id < block_count; ++id)
            layout.insert(is_shuffled && id > 0 ? layout.begin() + 1 + below(id) : layout.end(),
                          id);
        if (is_modest_) layout = reached_in_order(layout);
        for (std::size_t at = 0; at < layout.size(); ++at) {
            block& it = blocks_[layout[at]];
            const line& last = it.lines.back();
            if (at + 1 < layout.size() && last.id == jump &&
                last.operands[0].id == blocks_[layout[at + 1]].label && below(2) == 0)
                it.lines.pop_back();
            write(it);
        }
        made_.body.begin_block(trap_label);
        made_.emit(trap);
        return std::move(made_);
    }

private:
    static constexpr std::uint32_t trap_label = 1;

    struct line {
        unsigned id;
        std::vector<operand> operands;
    };
    struct block {
        std::uint32_t label = 0;
        std::vector<unsigned> successors;
        std::vector<unsigned> predecessors;
        std::vector<bool> dominators;
        std::vector<operand> phis;
        std::vector<line> lines;
        std::vector<operand> available; ///< At its end.
    };

    unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }
    std::uint8_t any_class() {
        return std::array{wide, wide, wide, narrow, low, real, joined}[below(is_modest_ ? 6 : 7)];
    }
    std::uint8_t call_class() { return std::array{wide, wide, narrow, real}[below(4)]; }
    std::uint8_t argument_class() {
        return below(8) == 0 && !is_modest_ ? std::uint8_t{long_real} : call_class();
    }

    void draw_graph(unsigned count) {
        blocks_.resize(count);
        for (unsigned id = 0; id < count; ++id) {
            blocks_[id].label = 7 * id + 2;
            const unsigned fan = id + 1 == count ? 0 : std::array{0U, 1U, 1U, 1U, 2U, 2U,
                                                                  2U, 2U, 2U, 3U, 5U}[below(11)];
            for (unsigned i = 0; i < fan; ++i) {
                const unsigned to = i == 0 && below(4) != 0
                                        ? id + 1
                                        : (is_modest_ ? 1 + below(count - 1) : below(count));
                blocks_[id].successors.push_back(to);
                blocks_[to].predecessors.push_back(id);
            }
        }
    }

    std::vector<unsigned> dominators_first() {
        std::vector<unsigned> order{0};
        for (std::size_t at = 0; at < order.size(); ++at) {
            for (const unsigned next : blocks_[order[at]].successors)
                if (std::ranges::count(order, next) == 0) order.push_back(next);
        }
        for (block& each : blocks_) each.dominators.assign(blocks_.size(), &each != blocks_.data());
        blocks_[0].dominators[0] = true;
        for (std::size_t round = 0; round < order.size(); ++round) {
            for (const unsigned id : order) {
                for (const unsigned from : blocks_[id].predecessors) {
                    for (unsigned d = 0; d < blocks_.size(); ++d)
                        if (d != id && !blocks_[from].dominators[d])
                            blocks_[id].dominators[d] = false;
                }
            }
        }
        for (unsigned id = 0; id < blocks_.size(); ++id) {
            if (std::ranges::count(order, id) != 0) continue;
            blocks_[id].dominators.assign(blocks_.size(), false);
            order.push_back(id);
        }
        return order;
    }

    /// Keeps to `wanted` as far as it can, but puts each block after one that leads there.
    std::vector<unsigned> reached_in_order(std::vector<unsigned> wanted) const {
        std::vector<unsigned> layout;
        const auto is_reached = [&](unsigned id) {
            return std::ranges::any_of(blocks_[id].predecessors,
                                       [&](unsigned from) {
                                           return blocks_[from].dominators[0] &&
                                                  std::ranges::count(layout, from) != 0;
                                       }) ||
                   !blocks_[id].dominators[0] || id == 0;
        };
        while (!wanted.empty()) {
            const auto next = std::ranges::find_if(wanted, is_reached);
            layout.push_back(*next);
            wanted.erase(next);
        }
        return layout;
    }

    operand result(std::uint8_t of) {
        results_.push_back(made_.fresh(of));
        return written(results_.back());
    }
    void add_line(unsigned id, const std::vector<operand>& operands) {
        current_->lines.push_back({id, operands});
        for (const operand& each : results_) current_->available.push_back(each);
        results_.clear();
    }

    /// A recent value, or now and then any, that can be read in the class.
    operand pick(const block& from, std::uint8_t of) {
        if (of == wide && below(40) == 0) return physical(pinned);
        std::vector<operand> fitting;
        for (const operand& each : from.available) {
            const bool are_integers = of <= low && each.register_class <= low;
            if (each.register_class == of || (are_integers && below(4) == 0))
                fitting.push_back(each);
        }
        const std::size_t window =
            below(5) == 0 ? fitting.size() : std::min<std::size_t>(reach_, fitting.size());
        operand chosen = fitting[fitting.size() - 1 - below(window)];
        chosen.register_class = of;
        return chosen;
    }
    operand input(std::uint8_t of) { return pick(*current_, of); }

    void add_declared(unsigned id) {
        const std::array immodest{name_register, read_named, join,   joined_add,
                                  split,         lengthen,   shorten};
        if (is_modest_ && std::ranges::count(immodest, id) != 0) return;
        const auto declared = machine_.tables.operands(machine_.tables[static_cast<opcode>(id)]);
        std::vector<operand> operands;
        for (const operand_constraint& each : declared) {
            if (each.kind == operand_kind::virtual_register) {
                operands.push_back(each.is_output ? result(each.register_class)
                                                  : input(each.register_class));
            } else if (each.kind == operand_kind::form) {
                operands.push_back({each.kind, absent, false, 0, std::ssize(declared)});
                operands.push_back(input(wide));
                operands.push_back(number(below(100)));
            } else if (each.kind == operand_kind::frame_slot) {
                operands.push_back({each.kind, absent, false, below(made_.slots.size())});
            } else {
                operands.push_back(number(below(8)));
            }
        }
        add_line(id, operands);
    }

    void add_call() {
        std::vector<operand> operands{input(wide)};
        for (unsigned i = below(4) == 0 ? below(6) : 1; i-- > 0;) {
            operands.push_back(result(call_class()));
            if (operands.back().register_class != wide || below(3) != 0) continue;
            operands.back().value = low_half_of_pair;
            operands.push_back(result(wide));
        }
        for (unsigned i = below(8); i-- > 0;) {
            operands.push_back(input(argument_class()));
            if (operands.back().register_class != wide || below(3) != 0) continue;
            operands.back().value = low_half_of_pair;
            operands.push_back(input(wide));
        }
        add_line(call, operands);
    }

    /// The arguments have the classes of the first few parameters, and so fit in their place.
    void add_tail_call() {
        std::vector<operand> operands{input(wide)};
        for (const std::uint8_t each : made_.parameters) {
            // The only long register could not also carry an argument to the stack.
            if (each == long_real || below(8) == 0) break;
            operands.push_back(input(each % as_pair));
            if (each < as_pair) continue;
            operands.back().value = low_half_of_pair;
            operands.push_back(input(wide));
        }
        add_line(tail_call, operands);
    }

    void add_statement() {
        switch (below(20)) {
        case 0: return add_call();
        case 1: return add_declared(constant + below(made_.slots.empty() ? 3 : 4));
        case 2: return add_declared(store);
        case 3: return add_line(copy, {result(static_cast<std::uint8_t>(below(3))), input(wide)});
        case 4:
            add_declared(compare);
            if (below(2) == 0) add_declared(sum);
            return add_declared(choose);
        case 5:
            add_declared(name_register);
            if (below(2) == 0) add_declared(sum);
            return add_declared(read_named);
        case 6:
            if (below(4) == 0) return add_line(implicit_def, {result(any_class())});
            add_declared(compare);
            return add_line(branch, {label(trap_label)});
        case 7:
        case 8: return add_declared(add + below(3));
        default: return add_declared(first_ordinary + below(instruction_count - first_ordinary));
        }
    }

    void fill(block& it, unsigned length) {
        current_ = &it;
        for (std::size_t d = 0; d < blocks_.size(); ++d) {
            if (it.dominators[d] && blocks_[d].available.size() > it.available.size())
                it.available = blocks_[d].available;
        }
        if (&it == blocks_.data()) {
            for (unsigned i = below(9); i-- > 0;) {
                const std::uint8_t of = argument_class();
                const bool is_pair = of == wide && below(3) == 0;
                made_.parameters.push_back(is_pair ? as_pair | of : of);
                for (unsigned uses = std::array{0U, 1U, 1U, 1U, 1U, 2U}[below(6)]; uses-- > 0;) {
                    operand position = number(std::ssize(made_.parameters) - 1);
                    position.id = is_pair ? below(2) : 0;
                    add_line(argument, {result(of), position});
                }
            }
        } else {
            for (unsigned i = below(1 + below(14)); i-- > 0;) {
                it.phis.push_back(made_.fresh(any_class()));
                it.available.push_back(it.phis.back());
            }
        }
        if (&it == blocks_.data() || !it.dominators[0]) add_one_of_each_class();
        for (unsigned i = below(length + 1); i-- > 0;) add_statement();
        add_terminators(it);
    }

    void add_one_of_each_class() {
        for (const unsigned id : {constant, zero, real_constant, join, lengthen}) add_declared(id);
        add_line(copy, {result(low), input(wide)});
    }

    void add_terminators(const block& it) {
        std::vector<operand> labels;
        for (const unsigned to : it.successors) labels.push_back(label(blocks_[to].label));
        if (labels.empty() && below(4) == 0) return add_tail_call();
        if (labels.empty()) {
            std::vector<operand> returned;
            for (unsigned i = below(6); i-- > 0;) returned.push_back(input(call_class()));
            return add_line(ret, returned);
        }
        const bool is_indirect = !is_modest_ && below(5) == 0;
        if (labels.size() > 3 || is_indirect) {
            labels.insert(labels.begin(), input(wide));
            return add_line(is_indirect ? indirect_jump : jump_table, labels);
        }
        if (labels.size() == 2 && !is_modest_ && below(5) == 0) {
            add_line(count_down, {result(wide), input(wide), labels[1]});
        } else {
            for (std::size_t i = 1; i < labels.size(); ++i) {
                add_declared(compare);
                add_line(branch, {labels[i]});
            }
        }
        add_line(jump, {labels[0]});
    }

    void write(block& it) {
        made_.body.begin_block(it.label);
        it.predecessors.erase(std::unique(it.predecessors.begin(), it.predecessors.end()),
                              it.predecessors.end());
        for (const operand& each : it.phis) {
            std::vector<operand> operands{written(each)};
            for (const unsigned from : it.predecessors) {
                operands.push_back(label(blocks_[from].label));
                operands.push_back(pick(blocks_[from], each.register_class));
            }
            made_.emit(phi, operands);
        }
        for (const line& each : it.lines) made_.emit(each.id, each.operands);
    }

    const machine& machine_;
    std::mt19937 random_;
    bool is_modest_;
    unsigned reach_ = 0;
    function made_;
    std::vector<block> blocks_;
    block* current_ = nullptr;
    std::vector<operand> results_;
};

} // namespace toy
