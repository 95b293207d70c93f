if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(STATUS "wasmjit is skipped: its runtime is written for Linux")
  return()
endif()
find_package(nlohmann_json QUIET CONFIG)
if(NOT nlohmann_json_FOUND)
  message(NOTICE "nlohmann-json was not found (Debian: nlohmann-json3-dev), so wasmjit is skipped")
  return()
endif()
find_package(Threads REQUIRED)

add_library(wasmjit_library STATIC
  compiler.cpp
  cli/command_line.cpp cli/files.cpp cli/script.cpp cli/values.cpp
  decode/body.cpp decode/module.cpp decode/opcodes.cpp decode/reader.cpp
  emulation/elf_file.cpp emulation/emulated_executor.cpp emulation/emulator.cpp emulation/guest.cpp
  emulation/guest_program.cpp emulation/guest_routines.cpp emulation/platform.cpp
  runtime/instance.cpp runtime/mapping.cpp runtime/native_executor.cpp runtime/traps.cpp
  translate/control.cpp translate/ir_builder.cpp translate/library.cpp translate/linear_memory.cpp
  translate/local_flow.cpp translate/locals.cpp translate/numeric.cpp
  translate/operand_stack.cpp translate/operators.cpp translate/stubs.cpp)
target_include_directories(wasmjit_library PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(wasmjit_library
  PUBLIC ctisel::dev Threads::Threads PRIVATE nlohmann_json::nlohmann_json)

set(WASMJIT_TARGETS x86_64 aarch64 rv32 rv64 CACHE STRING "The targets to build into wasmjit")
if(NOT WASMJIT_TARGETS MATCHES "^((x86_64|aarch64|rv32|rv64)(;|$))+$")
  message(FATAL_ERROR "WASMJIT_TARGETS must list some of x86_64, aarch64, rv32 and rv64")
endif()
foreach(target IN LISTS WASMJIT_TARGETS)
  target_sources(wasmjit_library PRIVATE targets/${target}.cpp)
  string(APPEND descriptions "&${target}_target,")
endforeach()
set_property(SOURCE compiler.cpp PROPERTY COMPILE_DEFINITIONS "WASMJIT_TARGETS=${descriptions}")

add_executable(wasmjit cli/main.cpp)
target_link_libraries(wasmjit PRIVATE wasmjit_library)
target_compile_definitions(wasmjit PRIVATE WASMJIT_VERSION="${PROJECT_VERSION}")

if(CTISEL_BUILD_TESTS)
  add_subdirectory(tests)
endif()
