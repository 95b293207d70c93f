// The bundled targets as values. Each is built in a unit of its own.
#pragma once

#include "cross/architecture.hpp"

#include <ctisel/built_target.hpp>
#include <span>

namespace cross {

/// A base, plus an unsigned index, plus a constant below 2^31. Addresses are a third of a
/// WebAssembly module's nodes, so a target that has such an addressing mode is spared taking them
/// apart again.
template <class...>
struct linear_address
    : ctisel::dsl::operation<
          ctisel::dsl::results<ctisel::dsl::i64>,
          ctisel::dsl::takes<ctisel::dsl::i64, ctisel::dsl::i32, ctisel::dsl::i64>> {};

struct extension {
    std::string_view name;
    ctisel::feature_set features;
};

struct target {
    architecture isa{};
    ctisel::built_compiler<> compiler;
    /// A register to pin. The host's convention preserves it.
    ctisel::register_unit base_register = 0;
    bool adds_index = true; ///< An access can add two registers by itself.
    bool selects_linear_address = false;
    std::size_t least_alignment = 1; ///< Of a function.
    std::string_view assembly_preamble{};
    std::span<const ctisel::tuning> processors{};
    std::span<const extension> extensions{};

    /// Null for an empty name. Throws `std::invalid_argument`.
    const ctisel::tuning* find_processor(std::string_view name) const;
    /// `names` has commas between them. Throws `std::invalid_argument`.
    ctisel::feature_set find_features(std::string_view names) const;
};

/// An empty name asks for the host. Throws `std::invalid_argument`.
const target& find_target(std::string_view name);

// Each is defined only if WASMJIT_TARGETS lists it.
extern const target x86_64_target, aarch64_target, rv32_target, rv64_target, armv6m_target,
    armv7em_target;

} // namespace cross
