# What wasmjit and ebpfjit share, so that each target is built once for both.
set(WASMJIT_TARGETS x86_64 aarch64 rv32 rv64 armv6m armv7em CACHE STRING
  "The targets to build into wasmjit and ebpfjit")
if(NOT WASMJIT_TARGETS MATCHES "^((x86_64|aarch64|rv32|rv64|armv6m|armv7em)(;|$))+$")
  message(FATAL_ERROR "WASMJIT_TARGETS must list some of x86_64, aarch64, rv32, rv64, armv6m and armv7em")
endif()

add_precompiled(cross_headers LIBRARIES ctisel::dev HEADERS
  <ctisel/jit_runtime.hpp> <functional> <map> <memory> <optional> <stdexcept> <string>)

add_library(cross STATIC executable.cpp platform.cpp process.cpp routines.cpp target.cpp)
target_include_directories(cross PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(cross PUBLIC ctisel::dev)
target_precompile_headers(cross REUSE_FROM cross_headers)

# Only the host's compiler must be quick, since the others' code runs under an emulator. It comes
# first, so that the linker takes its copy of each inline function.
string(REPLACE riscv rv host ${CMAKE_SYSTEM_PROCESSOR})
set(guests ${WASMJIT_TARGETS})
if(host IN_LIST guests)
  list(REMOVE_ITEM guests ${host})
  target_sources(cross PRIVATE ${host}.cpp)
endif()
foreach(guest IN LISTS guests)
  # The variants of an architecture share most of their work.
  string(REGEX REPLACE "^rv.*" riscv unit ${guest})
  string(REGEX REPLACE "^armv.*" arm unit ${unit})
  if(TARGET cross_${unit})
    target_sources(cross_${unit} PRIVATE ${guest}.cpp)
    merge_units(cross_${unit})
  else()
    add_target_unit(cross_${unit} ${unit} ${guest}.cpp)
    target_include_directories(cross_${unit} PRIVATE ..)
    target_sources(cross PRIVATE $<TARGET_OBJECTS:cross_${unit}>)
  endif()
endforeach()

list(TRANSFORM WASMJIT_TARGETS REPLACE ".+" "&\\0_target" OUTPUT_VARIABLE descriptions)
list(JOIN descriptions , descriptions)
set_property(SOURCE target.cpp PROPERTY COMPILE_DEFINITIONS "CROSS_TARGETS=${descriptions}")
