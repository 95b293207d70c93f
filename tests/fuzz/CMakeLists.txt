# libFuzzer comes with Clang. tools/fuzz builds and runs these.
set(wasmjit_dir ${PROJECT_SOURCE_DIR}/examples/wasmjit)
file(GLOB wasmjit_front CONFIGURE_DEPENDS ${wasmjit_dir}/decode/*.cpp ${wasmjit_dir}/translate/*.cpp)

add_executable(ir_fuzzer EXCLUDE_FROM_ALL ir_fuzzer.cpp)
target_include_directories(ir_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
add_executable(wasm_fuzzer EXCLUDE_FROM_ALL wasm_fuzzer.cpp ${wasmjit_front})
target_include_directories(wasm_fuzzer PRIVATE ${wasmjit_dir} ${wasmjit_dir}/..)
merge_units(wasm_fuzzer)

foreach(fuzzer ir_fuzzer wasm_fuzzer)
  target_link_libraries(${fuzzer} PRIVATE ctisel::dev)
  target_compile_options(${fuzzer} PRIVATE -O1 -fsanitize=fuzzer)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
endforeach()
