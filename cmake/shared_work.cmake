# Headers that ctisel's own programs parse, and targets that they lower, only once. tools/lint does
# without them, and so notices a missing include.

# add_precompiled(NAME HEADERS file... LIBRARIES library...), for REUSE_FROM. Its users need the same
# flags, which the LIBRARIES give.
function(add_precompiled name)
  cmake_parse_arguments(PARSE_ARGV 1 precompiled "" "" "HEADERS;LIBRARIES")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE ${precompiled_LIBRARIES})
  target_precompile_headers(${name} PRIVATE ${precompiled_HEADERS})
endfunction()

# For a program that takes far longer to optimise than to run, whatever the build type.
add_library(unoptimised INTERFACE)
target_link_libraries(unoptimised INTERFACE ctisel::dev)
target_compile_options(unoptimised INTERFACE -O0 -UNDEBUG)

# For code that must not crawl, though its speed is no concern.
add_library(lightly_optimised INTERFACE)
target_link_libraries(lightly_optimised INTERFACE ctisel::dev)
target_compile_options(lightly_optimised INTERFACE $<$<CONFIG:Release>:-Og> -UNDEBUG)

# add_lowered(NAME HEADER FLAGS TARGET...) precompiles lowered_NAME: see lowered_target.hpp.in.
function(add_lowered name header flags)
  list(JOIN ARGN ">() && is_lowered<" targets)
  set(wrapper ${PROJECT_BINARY_DIR}/lowered_${name}.hpp)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/lowered_target.hpp.in ${wrapper} @ONLY)
  add_precompiled(lowered_${name} HEADERS ${wrapper} LIBRARIES ${flags})
endfunction()

add_lowered(host ctisel/jit.hpp unoptimised ctisel::host_machine)
# These serve one test program and the examples. With only one user they would cost time.
if(CTISEL_BUILD_TESTS AND CTISEL_BUILD_EXAMPLES)
  add_lowered(aarch64 ctisel/targets/aarch64.hpp lightly_optimised ctisel::aarch64::machine)
  add_lowered(arm ctisel/targets/arm.hpp lightly_optimised
    ctisel::arm::machine<ctisel::arm::armv6m> ctisel::arm::machine<ctisel::arm::armv7em_dp>)
  add_lowered(riscv ctisel/targets/riscv.hpp lightly_optimised
    ctisel::riscv::machine<ctisel::riscv::rv32gc> ctisel::riscv::machine<ctisel::riscv::rv64gc>)
endif()

# add_target_unit(NAME TARGET SOURCE) adds the library NAME, which builds a target. It starts from
# lowered_TARGET, if there is one.
function(add_target_unit name target source)
  add_library(${name} OBJECT ${source})
  target_link_libraries(${name} PRIVATE lightly_optimised)
  if(TARGET lowered_${target})
    target_precompile_headers(${name} REUSE_FROM lowered_${target})
  endif()
endfunction()

# Starts each unit of a program from the host's target, lowered and verified, with its tables.
function(reuse_lowered_host name)
  target_link_libraries(${name} PRIVATE unoptimised)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|aarch64|riscv64")
    target_precompile_headers(${name} REUSE_FROM lowered_host)
  endif()
endfunction()

# Compiles a program's sources as one unit, so that they share their instantiations.
function(merge_units name)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${CTISEL_MERGE_UNITS} UNITY_BUILD_BATCH_SIZE 0)
endfunction()
