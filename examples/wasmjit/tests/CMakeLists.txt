find_package(Python3 QUIET COMPONENTS Interpreter)
find_program(CTISEL_WAT2WASM wat2wasm)
if(NOT Python3_FOUND OR NOT CTISEL_WAT2WASM)
  message(STATUS "Python 3 or wabt was not found, so wasmjit's tests are skipped")
  return()
endif()

function(add_wasmjit_test name script)
  add_test(NAME wasmjit.${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_property(TEST wasmjit.${name} PROPERTY ENVIRONMENT WASMJIT=$<TARGET_FILE:wasmjit>)
endfunction()

add_wasmjit_test(command_line command_line.py)
add_wasmjit_test(extremes extremes.py)
add_wasmjit_test(random_programs random_programs.py)
add_wasmjit_test(scripts run_scripts.py ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
if(CTISEL_WASM_SPEC_DIR)
  add_wasmjit_test(spec run_scripts.py ${CTISEL_WASM_SPEC_DIR} --expect
    assert_return=20314 assert_trap=473 assert_exhaustion=15)
endif()
if(CTISEL_WORKLOADS_DIR)
  add_wasmjit_test(workloads run_scripts.py ${CTISEL_WORKLOADS_DIR} --expect
    module=14 assert_return=14)
endif()

if(TARGET test_support)
  add_executable(wasmjit_tests assemble.cpp runtime_test.cpp text_test.cpp translator_test.cpp)
  target_link_libraries(wasmjit_tests PRIVATE wasmjit_library test_support)
  target_compile_definitions(wasmjit_tests PRIVATE WAT2WASM="${CTISEL_WAT2WASM}")
  add_test(NAME wasmjit.unit COMMAND wasmjit_tests --warn NoAssertions)
endif()
