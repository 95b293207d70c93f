# Settings for ctisel's own examples, benchmarks and tests. None of them reaches a consumer.

option(CTISEL_WERROR "Treat warnings in ctisel's own programs as errors" ON)
option(CTISEL_MERGE_UNITS "Compile each test program as one unit, which is quicker from clean" ON)
set(CTISEL_WASM_SPEC_DIR "" CACHE PATH "The WebAssembly specification's .wast files, if at hand")
set(CTISEL_WORKLOADS_DIR "" CACHE PATH "The output of benchmarks/workloads/make.py, if at hand")
set(CTISEL_EBPF_CONFORMANCE_DIR "" CACHE PATH "The eBPF conformance suite's cases.json, if at hand")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

if(NOT CMAKE_CXX_STANDARD)
  set(CMAKE_CXX_STANDARD 20)
endif()
# Debian 12's CMake knows no flag for C++26.
set(CTISEL_STANDARD "" CACHE STRING "A value for -std=, in place of c++20")
if(CTISEL_STANDARD)
  set(CMAKE_CXX20_STANDARD_COMPILE_OPTION -std=${CTISEL_STANDARD})
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The library together with the warnings that it promises to be free of.
add_library(ctisel_dev INTERFACE)
add_library(ctisel::dev ALIAS ctisel_dev)
target_link_libraries(ctisel_dev INTERFACE ctisel::ctisel)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(ctisel_dev INTERFACE
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${CTISEL_WERROR}>:-Werror>)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/shared_work.cmake)

# For tools/prove.
ctisel_add_proof(prove_x86_64 HEADER ctisel/targets/x86_64.hpp TARGET ctisel::x86_64::machine)
ctisel_add_proof(prove_aarch64 HEADER ctisel/targets/aarch64.hpp TARGET ctisel::aarch64::machine)
ctisel_add_proof(prove_expansions HEADER ctisel/legalize.hpp TARGET ctisel::dsl::expansions::library)
ctisel_add_proof(prove_armv6m HEADER ctisel/targets/arm.hpp
  TARGET ctisel::arm::machine<ctisel::arm::armv6m>)
ctisel_add_proof(prove_armv7em HEADER ctisel/targets/arm.hpp
  TARGET ctisel::arm::machine<ctisel::arm::armv7em_dp>)
foreach(xlen 32 64)
  ctisel_add_proof(prove_rv${xlen} HEADER ctisel/targets/riscv.hpp
    TARGET ctisel::riscv::machine<ctisel::riscv::rv${xlen}gc>)
endforeach()
