# The generator of random programs, which serves the tests of every target, and the programs behind
# tools/random-functions. Those are built only on request.

add_library(random_programs STATIC ${CMAKE_CURRENT_LIST_DIR}/campaign.cpp)
target_include_directories(random_programs PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(random_programs PUBLIC ctisel::dev)
target_compile_options(random_programs PRIVATE -O1)
target_compile_definitions(random_programs PUBLIC
  BARE_LINUX_HEADER="${CMAKE_CURRENT_LIST_DIR}/../common/bare_linux.h"
  PROBE_SOURCE="${CMAKE_CURRENT_LIST_DIR}/../common/probe.c"
  RUNNER_SOURCE="${CMAKE_CURRENT_LIST_DIR}/runner.c")

foreach(tested x86_64 aarch64 rv32 rv64 rv32_without_m rv64_without_m armv6m armv7em)
  add_executable(random_functions_${tested} EXCLUDE_FROM_ALL
    ${CMAKE_CURRENT_LIST_DIR}/tool.cpp ${CMAKE_CURRENT_LIST_DIR}/tool_subject.cpp)
  target_link_libraries(random_functions_${tested} PRIVATE random_programs)
  target_compile_options(random_functions_${tested} PRIVATE -O1)
  target_compile_definitions(random_functions_${tested} PRIVATE TARGET_${tested})
  # One of them is enough for the linter.
  if(NOT tested STREQUAL rv32)
    set_property(TARGET random_functions_${tested} PROPERTY EXPORT_COMPILE_COMMANDS OFF)
  endif()
endforeach()
