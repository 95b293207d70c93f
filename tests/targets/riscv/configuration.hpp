// What these tests need of a configuration, beyond the shared `subject`.
#pragma once

#include "targets/common/subject.hpp"
#include <span>

namespace riscv_test {

struct configuration {
    harness::subject subject;
    ctisel::feature_set optional_features; ///< Zba and Zbb, where they are not fixed.
    /// Selects and allocates a function with one frame slot. Throws on an error.
    harness::code (*compile)(const harness::graph& ir, std::span<const ctisel::type_id> parameters,
                             std::uint32_t slot_bytes);

    bool is_rv32() const { return subject.isa.register_bits == 32; }
    bool is_compressed() const { return subject.assembler_options.find("+c") != std::string::npos; }
    ctisel::type_id pointer() const {
        return is_rv32() ? ctisel::type_id::i32 : ctisel::type_id::i64;
    }
};

/// Each test program defines this.
const std::vector<configuration>& configurations();

/// With either form of the encoder.
ctisel::encoded encode_rv32gc(const ctisel::instruction_list<8>& code, bool is_expanded,
                              std::span<std::byte> bytes,
                              std::span<ctisel::relocation> relocations);

} // namespace riscv_test
