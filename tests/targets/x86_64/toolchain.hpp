// The x86-64 target behind plain functions, so that one unit instantiates it for all the tests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctisel/backend/encoded.hpp>
#include <ctisel/backend/relocation.hpp>
#include <ctisel/select/dag.hpp>
#include <ctisel/select/instruction_list.hpp>
#include <ctisel/select/selection.hpp>
#include <string>
#include <vector>

namespace x86_test {

using graph = ctisel::basic_dag<ctisel::growing_storage<std::vector>>;
using code = ctisel::basic_instruction_list<ctisel::growing_storage<std::vector>>;

struct binary {
    ctisel::encoded outcome;
    std::vector<std::byte> bytes;
    std::vector<ctisel::relocation> relocations;
};

const ctisel::machine_tables& tables();
std::string name_of(ctisel::opcode code);
unsigned declared_bytes(ctisel::opcode code);

ctisel::feature_set all_features();
ctisel::feature_set host_features();

/// The functions below throw on an error, except for `encode`.
code select(const graph& ir, const ctisel::select_options& options = {});
/// Selects and allocates a function of four `i64` arguments, with one slot of 256 bytes.
code compile(const graph& ir, const ctisel::select_options& options = {});
binary encode(const code& list);
/// Labels get the prefix.
std::string print(const code& list, const std::string& label_prefix = ".L");

} // namespace x86_test
