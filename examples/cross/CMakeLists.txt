# What wasmjit and ebpfjit share, so that each target is built once for both.
set(WASMJIT_TARGETS x86_64 aarch64 rv32 rv64 CACHE STRING
  "The targets to build into wasmjit and ebpfjit")
if(NOT WASMJIT_TARGETS MATCHES "^((x86_64|aarch64|rv32|rv64)(;|$))+$")
  message(FATAL_ERROR "WASMJIT_TARGETS must list some of x86_64, aarch64, rv32 and rv64")
endif()

# Parsing these is most of the time of a small unit. tools/lint checks each unit without them.
file(CONFIGURE OUTPUT cross_headers.cpp CONTENT "")
add_library(cross_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/cross_headers.cpp)
target_link_libraries(cross_headers PRIVATE ctisel::dev)
target_precompile_headers(cross_headers PRIVATE
  <ctisel/jit_runtime.hpp> <functional> <map> <memory> <optional> <stdexcept> <string>)

add_library(cross STATIC executable.cpp platform.cpp process.cpp routines.cpp target.cpp)
target_include_directories(cross PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(cross PUBLIC ctisel::dev)
target_precompile_headers(cross REUSE_FROM cross_headers)
foreach(target IN LISTS WASMJIT_TARGETS)
  target_sources(cross PRIVATE ${target}.cpp)
  string(APPEND descriptions "&${target}_target,")
endforeach()
set_property(SOURCE target.cpp PROPERTY COMPILE_DEFINITIONS "CROSS_TARGETS=${descriptions}")
