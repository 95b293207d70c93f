#include "cross/build.hpp"

#include <ctisel/targets/x86_64_processors.hpp>

namespace cross {
namespace {

using namespace ctisel::x86_64;

using memory_index = in<"index", GR32Z>;
struct whole_address
    : rule<linear_address<base_register, memory_index, displacement>,
           emit<at_base_index_disp, base_register, memory_index, lit<1>, displacement>> {};
struct extended : ctisel::dsl::target<edition<2>, extends<machine>, whole_address> {};

constexpr std::array tunings{ctisel::tuning_for<extended, zen3, modelled_machine>};

} // namespace

constinit const cross::target x86_64_target{.isa = architecture::x86_64,
                                            .compiler =
                                                compiler_for<extended, architecture::x86_64>,
                                            .base_register = ctisel::unit_of<extended, "r15">,
                                            .selects_linear_address = true,
                                            .assembly_preamble = ".intel_syntax noprefix\n",
                                            .processors = tunings};

} // namespace cross
