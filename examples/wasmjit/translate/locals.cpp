#include "translate/locals.hpp"

namespace wasmjit {
namespace {

std::size_t row_length(const join& target) { return target.rows.size() / target.edges; }

} // namespace

void local_state::begin_function(const function_body& body, std::size_t parameters) {
    types_ = body.locals;
    in_frame_ = !flow_.analyse(body);
    values_.resize(types_.size());
    for (std::uint32_t i = 0; i < types_.size(); ++i) {
        if (i < parameters)
            values_[i] = ir_.graph().leaf(operation_id::argument, types_[i], i);
        else if (i > parameters && types_[i] == types_[i - 1])
            values_[i] = values_[i - 1];
        else
            values_[i] = ir_.constant(types_[i], 0);
    }
    ir_.forget_constants(); // So a local is zeroed only where that is seen.
    if (in_frame_)
        for (std::uint32_t i = 0; i < types_.size(); ++i) set(i, values_[i]);
}

value local_state::address_of(std::uint32_t local) {
    return ir_.displace(ir_.graph().leaf(operation_id::frame_slot, ir_.target().pointer, 0),
                        context_layout::slot_bytes * local);
}

void local_state::prepare(join& target, std::uint32_t label) {
    target.block = ir_.new_block();
    target.edges = 0;
    target.locals.clear();
    target.rows.clear();
    if (!in_frame_) flow_.merged_locals(label, target.locals);
}

void local_state::add_edge(join& target, std::span<value> passed) {
    ++target.edges;
    if (passed.empty() && target.locals.empty()) return;
    for (value& each : passed) target.rows.push_back(each = ir_.use(each));
    for (const std::uint32_t local : target.locals)
        target.rows.push_back(values_[local] = ir_.use(values_[local]));
    target.rows.push_back(ir_.label(ir_.current_block()));
}

void local_state::enter(const join& target, std::span<value> passed) {
    ir_.begin_block(target.block);
    for (std::size_t column = 0; column < passed.size() + target.locals.size(); ++column) {
        value merged = target.rows[column];
        if (!edges_agree(target, column))
            merged = ir_.graph().add(operation_id::phi, ir_.graph().type(merged),
                                     phi_operands(target, column));
        column_value(target, passed, column) = merged;
    }
}

void local_state::enter_loop(join& header, std::span<value> passed) {
    add_edge(header, passed);
    ir_.jump(header.block);
    ir_.begin_block(header.block);
    ir_graph& graph = ir_.graph();
    header.first_phi = static_cast<value>(graph.size());
    for (std::size_t column = 0; column < passed.size() + header.locals.size(); ++column)
        column_value(header, passed, column) =
            graph.add(operation_id::phi, graph.type(header.rows[column]), {});
}

void local_state::close_loop(const join& header) {
    for (std::size_t column = 0; column + 1 < row_length(header); ++column)
        ir_.graph().set_operands(static_cast<value>(ir_graph::index(header.first_phi) + column),
                                 phi_operands(header, column));
}

bool local_state::edges_agree(const join& target, std::size_t column) const {
    const value first = target.rows[column];
    const std::size_t step = row_length(target);
    for (std::size_t at = column + step; at < target.rows.size(); at += step) {
        const value other = target.rows[at];
        if (other == first) continue;
        if (!ir_.is_constant(first) || !ir_.is_constant(other) ||
            ir_.graph().constant(first) != ir_.graph().constant(other))
            return false;
    }
    return true;
}

std::span<const value> local_state::phi_operands(const join& target, std::size_t column) {
    const std::size_t step = row_length(target);
    operands_.clear();
    for (std::size_t row = 0; row < target.rows.size(); row += step) {
        operands_.push_back(target.rows[row + step - 1]);
        operands_.push_back(target.rows[row + column]);
    }
    return operands_;
}

} // namespace wasmjit
