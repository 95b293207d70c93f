find_package(nlohmann_json QUIET CONFIG)
if(NOT nlohmann_json_FOUND)
  message(NOTICE "nlohmann-json was not found (Debian: nlohmann-json3-dev), so wasmjit is skipped")
  return()
endif()
find_package(Threads REQUIRED)

# Nothing here need be quick.
add_library(wasmjit_support STATIC cli/command_line.cpp cli/files.cpp cli/script.cpp cli/values.cpp
  runtime/instance.cpp runtime/mapping.cpp runtime/native_executor.cpp runtime/traps.cpp
  emulation/emulated_executor.cpp emulation/emulator.cpp emulation/guest.cpp
  emulation/guest_program.cpp emulation/guest_routines.cpp)
target_include_directories(wasmjit_support PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(wasmjit_support PRIVATE cross lightly_optimised nlohmann_json::nlohmann_json)
merge_units(wasmjit_support)

# These objects and `cross` come first, so that the linker takes their copy of each inline function.
add_library(wasmjit_library OBJECT code_generator.cpp compiler.cpp
  decode/body.cpp decode/module.cpp decode/opcodes.cpp decode/reader.cpp
  translate/control.cpp translate/ir_builder.cpp translate/linear_memory.cpp translate/locals.cpp
  translate/numeric.cpp translate/operand_stack.cpp translate/operators.cpp translate/stubs.cpp)
merge_units(wasmjit_library)
target_precompile_headers(wasmjit_library REUSE_FROM cross_headers)
target_include_directories(wasmjit_library PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(wasmjit_library PUBLIC cross wasmjit_support Threads::Threads)

add_executable(wasmjit cli/main.cpp)
target_link_libraries(wasmjit PRIVATE wasmjit_library)
target_precompile_headers(wasmjit REUSE_FROM cross_headers)
target_compile_definitions(wasmjit PRIVATE WASMJIT_VERSION="${PROJECT_VERSION}")

if(CTISEL_BUILD_TESTS)
  add_subdirectory(tests)
endif()
