# One program, FOLDER_tests, for each folder that holds a *_test.cpp.

add_library(test_harness INTERFACE)
target_include_directories(test_harness INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_harness INTERFACE unoptimised)

# Catch2's own build of its runner suits only the plain native toolchain.
if(TARGET Catch2::Catch2WithMain AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
   AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS)
  target_link_libraries(test_harness INTERFACE Catch2::Catch2WithMain)
else()
  add_library(catch_main STATIC harness/catch_main.cpp)
  target_include_directories(catch_main PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(catch_main PUBLIC unoptimised Catch2::Catch2)
  target_link_libraries(test_harness INTERFACE catch_main)
endif()

add_precompiled(parsed_once LIBRARIES test_harness HEADERS harness/catch.hpp
  <ctisel/ctisel.hpp> <ctisel/backend.hpp> <algorithm> <map> <random> <set> <string> <vector>)

add_custom_target(unit_tests)
add_custom_target(core_unit_tests) # For the presets `sanitize-core`.

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM test_sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)

foreach(folder IN LISTS folders)
  string(REPLACE / _ name ${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name}_tests)
  target_link_libraries(${name}_tests PRIVATE test_harness)
  cmake_path(GET folder FILENAME tested)
  if(TARGET lowered_${tested})
    list(FILTER sources EXCLUDE REGEX "/subject[.]cpp$")
    add_target_unit(${name}_subject ${tested} ${folder}/subject.cpp)
    target_include_directories(${name}_subject PRIVATE .)
    target_link_libraries(${name}_tests PRIVATE ${name}_subject)
  endif()
  target_sources(${name}_tests PRIVATE ${sources})
  merge_units(${name}_tests)
  add_dependencies(unit_tests ${name}_tests)
  if(NOT name MATCHES "^(legalize|targets_aarch64|targets_riscv)$")
    add_dependencies(core_unit_tests ${name}_tests)
  endif()
  add_test(NAME unit.${name} COMMAND ${name}_tests --warn NoAssertions)
  include(${CMAKE_CURRENT_SOURCE_DIR}/${folder}/settings.cmake OPTIONAL)
  get_target_property(precompiled ${name}_tests PRECOMPILE_HEADERS_REUSE_FROM)
  if(NOT precompiled)
    target_precompile_headers(${name}_tests REUSE_FROM parsed_once)
  endif()
endforeach()
