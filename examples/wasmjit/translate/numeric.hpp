// The numeric operators that are more than one IR operation, because they trap or saturate.
#pragma once

#include "decode/opcodes.hpp"
#include "translate/ir_builder.hpp"

namespace wasmjit {

value build_division(ir_builder& ir, const operator_info& info, value dividend, value divisor);
value build_trapping_conversion(ir_builder& ir, const operator_info& info, value number);
value build_saturating_conversion(ir_builder& ir, const operator_info& info, value number);

} // namespace wasmjit
