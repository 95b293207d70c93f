# add_shared_target_cases(NAME EMULATOR...) links the shared cases into the program NAME_tests.
# Those that need other programs become tests of their own, disabled where one is missing.
include_guard(GLOBAL)

include(${CMAKE_CURRENT_LIST_DIR}/../random_programs/random_programs.cmake)

set(shared_sources cases.cpp c_calls.cpp far_labels.cpp object_files.cpp rule_checks.cpp
  virtual_machines.cpp ../random_programs/cases.cpp)
list(TRANSFORM shared_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
add_library(shared_target_cases OBJECT ${shared_sources})
target_link_libraries(shared_target_cases PUBLIC test_harness random_programs)
target_compile_definitions(shared_target_cases PRIVATE
  LINKED_PROGRAM="${CMAKE_CURRENT_LIST_DIR}/linked_program")
target_precompile_headers(shared_target_cases REUSE_FROM parsed_once)
merge_units(shared_target_cases)

function(add_tagged_cases name tag)
  add_test(NAME unit.${name}.${tag} COMMAND ${name}_tests --warn NoAssertions [${tag}])
  foreach(program IN LISTS ARGN)
    find_program(CTISEL_PATH_OF_${program} ${program})
    if(NOT CTISEL_PATH_OF_${program})
      message(STATUS "No ${program}: unit.${name}.${tag} is disabled")
      set_tests_properties(unit.${name}.${tag} PROPERTIES DISABLED ON)
    endif()
  endforeach()
endfunction()

function(add_shared_target_cases name)
  target_link_libraries(${name}_tests PRIVATE shared_target_cases)
  add_tagged_cases(${name} assembler llvm-mc-19 llvm-objdump-19 ld.lld-19)
  add_tagged_cases(${name} processor clang-19 ld.lld-19 ${ARGN})
  add_tagged_cases(${name} random clang-19 ld.lld-19 llvm-nm-19 ${ARGN})
  set_property(TEST unit.${name}.random PROPERTY COST 40) # It is long, so it starts early.
  add_tagged_cases(${name} linkers clang-19 ld.lld-19 llvm-dwarfdump-19 ${ARGN})
  add_tagged_cases(${name} solver z3)
endfunction()
