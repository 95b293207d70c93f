// Values as text, and the host functions that print them.
#pragma once

#include "runtime/instance.hpp"

#include <iosfwd>

namespace wasmjit {

/// An integer may be signed, unsigned or `0x` hexadecimal. Throws `std::invalid_argument`.
typed_value parse_value(type_id type, std::string_view text);
/// Integers are shown signed, and floats with the fewest digits that read back alike.
std::string to_string(const typed_value& shown);

/// `spectest.print`, `print_i32` and their kin, which the specification's scripts import.
std::vector<host_function> spectest_functions(std::ostream& out);

} // namespace wasmjit
