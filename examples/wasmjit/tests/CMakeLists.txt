find_package(Python3 QUIET COMPONENTS Interpreter)
find_program(CTISEL_WAT2WASM wat2wasm)
if(NOT Python3_FOUND OR NOT CTISEL_WAT2WASM)
  message(STATUS "Python 3 or wabt was not found, so wasmjit's tests are skipped")
  return()
endif()

if(TARGET test_harness)
  add_executable(wasmjit_tests assemble.cpp runtime_test.cpp text_test.cpp translator_test.cpp)
  target_link_libraries(wasmjit_tests PRIVATE wasmjit_library test_harness)
  target_compile_definitions(wasmjit_tests PRIVATE WAT2WASM="${CTISEL_WAT2WASM}")
  merge_units(wasmjit_tests)
endif()

# add_wasmjit_test(NAME COMMAND... [NEEDS PROGRAM...]) tests `target`, under `emulator` if that is
# set. The test is disabled if a program is missing.
function(add_wasmjit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" NEEDS)
  set(name wasmjit.${name}.${target})
  add_test(NAME ${name} COMMAND ${test_UNPARSED_ARGUMENTS}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST ${name} PROPERTY
    ENVIRONMENT WASMJIT=$<TARGET_FILE:wasmjit> WASMJIT_TARGET=${target})
  foreach(program IN LISTS emulator test_NEEDS)
    find_program(CTISEL_PROGRAM_${program} ${program})
    if(NOT CTISEL_PROGRAM_${program})
      set_property(TEST ${name} PROPERTY DISABLED TRUE)
    endif()
  endforeach()
endfunction()

set(python Python3::Interpreter -B)
set(tested ${WASMJIT_TARGETS})
list(REMOVE_ITEM tested armv6m) # It has no routines for floats.
foreach(file IN LISTS tested)
  string(REPLACE _ - target ${file})
  string(REPLACE rv riscv processor ${file})
  string(REGEX REPLACE "^armv.*" arm processor ${processor})
  set(emulator qemu-${processor})

  add_wasmjit_test(emulation ${python} emulation.py)
  if(TARGET wasmjit_tests)
    add_wasmjit_test(emulated_runtime ${CMAKE_COMMAND} -E env WASMJIT_EMULATE=1
      $<TARGET_FILE:wasmjit_tests> [runtime] --warn NoAssertions)
  endif()

  if(processor STREQUAL CMAKE_SYSTEM_PROCESSOR)
    unset(emulator)
    add_wasmjit_test(command_line ${python} command_line.py)
    add_wasmjit_test(features ${python} features.py NEEDS clang-19 wasm-ld-19)
    if(TARGET wasmjit_tests)
      add_wasmjit_test(unit wasmjit_tests --warn NoAssertions)
    endif()
  endif()

  add_wasmjit_test(object_file ${python} object_file.py NEEDS ld.lld-19 llvm-nm-19)
  add_wasmjit_test(extremes ${python} extremes.py)
  add_wasmjit_test(random_programs ${python} random_programs.py)
  add_wasmjit_test(wide_arithmetic ${python} wide_arithmetic.py)
  add_wasmjit_test(scripts ${python} run_scripts.py scripts)
  if(CTISEL_WASM_SPEC_DIR)
    add_wasmjit_test(spec ${python} run_scripts.py ${CTISEL_WASM_SPEC_DIR} --expect
      assert_return=20314 assert_trap=473 assert_exhaustion=15)
  endif()
  if(CTISEL_WORKLOADS_DIR)
    add_wasmjit_test(workloads ${python} run_scripts.py ${CTISEL_WORKLOADS_DIR} --expect
      module=14 assert_return=14)
  endif()
  if(target MATCHES "^(rv32|armv7em)$")
    string(REGEX REPLACE "^rv.*" riscv architecture ${target})
    string(REGEX REPLACE "^armv.*" arm architecture ${architecture})
    add_wasmjit_test(size ${python} ${PROJECT_SOURCE_DIR}/benchmarks/${architecture}_size.py
      $<TARGET_FILE:wasmjit> --limit 1.2 NEEDS clang-19 ld.lld-19 wasm-ld-19 llvm-nm-19)
  endif()
  add_wasmjit_test(csmith ${python} ${PROJECT_SOURCE_DIR}/tools/csmith --count 6 --jobs 1
    --targets ${target} --wasmjit $<TARGET_FILE:wasmjit> --cache ${PROJECT_BINARY_DIR}/csmith
    NEEDS csmith clang-19 wasm-ld-19 node)
  set_property(TEST wasmjit.csmith.${target} PROPERTY RESOURCE_LOCK csmith_cache)
endforeach()
