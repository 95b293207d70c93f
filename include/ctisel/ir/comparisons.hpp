// How to turn a comparison round.
#pragma once

#include <ctisel/dsl/operation_id.hpp>

namespace ctisel::inline v1 {

/// The comparison that holds just when this one does not, or `unknown`. The orderings of floats
/// have none, since a NaN fails them all.
constexpr operation_id opposite_comparison(operation_id comparison) {
    using enum operation_id;
    switch (comparison) {
    case eq: return ne;
    case ne: return eq;
    case slt: return sge;
    case sge: return slt;
    case sgt: return sle;
    case sle: return sgt;
    case ult: return uge;
    case uge: return ult;
    case ugt: return ule;
    case ule: return ugt;
    case feq: return fne;
    case fne: return feq;
    default: return unknown;
    }
}

} // namespace ctisel::inline v1
