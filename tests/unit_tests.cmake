# One program, FOLDER_tests, for each folder that holds a *_test.cpp.

add_library(test_harness INTERFACE)
target_include_directories(test_harness INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
# Tests take far longer to compile than to run, whatever the build type.
target_compile_options(test_harness INTERFACE -O0 -UNDEBUG)

# Catch2's own build of its runner suits only the plain native toolchain.
if(TARGET Catch2::Catch2WithMain AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
   AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS)
  target_link_libraries(test_harness INTERFACE ctisel::dev Catch2::Catch2WithMain)
else()
  add_library(catch_main STATIC harness/catch_main.cpp)
  target_include_directories(catch_main PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(catch_main PUBLIC ctisel::dev Catch2::Catch2)
  target_compile_options(catch_main PRIVATE -O0)
  target_link_libraries(test_harness INTERFACE catch_main)
endif()

# Parsing these is half the time of a typical unit. tools/lint checks each unit without them.
file(CONFIGURE OUTPUT parsed_once.cpp CONTENT "")
add_library(parsed_once OBJECT ${CMAKE_CURRENT_BINARY_DIR}/parsed_once.cpp)
target_link_libraries(parsed_once PRIVATE test_harness)
target_precompile_headers(parsed_once PRIVATE harness/catch.hpp
  <ctisel/ctisel.hpp> <ctisel/backend.hpp> <algorithm> <map> <random> <set> <string> <vector>)

add_custom_target(unit_tests)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM test_sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)

foreach(folder IN LISTS folders)
  string(REPLACE / _ name ${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_harness)
  target_precompile_headers(${name}_tests REUSE_FROM parsed_once)
  add_dependencies(unit_tests ${name}_tests)
  add_test(NAME unit.${name} COMMAND ${name}_tests --warn NoAssertions)
  include(${CMAKE_CURRENT_SOURCE_DIR}/${folder}/settings.cmake OPTIONAL)
endforeach()
