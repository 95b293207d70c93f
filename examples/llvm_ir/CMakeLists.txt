# llvm-config asks less of the machine than LLVM's CMake package, which needs a C compiler and zlib.
find_program(CTISEL_LLVM_CONFIG llvm-config-19)
if(CTISEL_LLVM_CONFIG)
  execute_process(COMMAND ${CTISEL_LLVM_CONFIG} --includedir
    OUTPUT_VARIABLE llvm_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND ${CTISEL_LLVM_CONFIG} --link-shared --libfiles
    OUTPUT_VARIABLE llvm_library OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(NOT EXISTS "${llvm_headers}/llvm/IR/Module.h" OR NOT EXISTS "${llvm_library}")
  message(STATUS "llvm_ir is skipped: LLVM 19's headers were not found (Debian: llvm-19-dev)")
  return()
endif()

add_executable(llvm_ir adaptor.cpp main.cpp)
target_include_directories(llvm_ir SYSTEM PRIVATE ${llvm_headers})
target_link_libraries(llvm_ir PRIVATE ${llvm_library})
reuse_lowered_host(llvm_ir)
merge_units(llvm_ir)

add_test(NAME example.llvm_ir
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/tests/run.py $<TARGET_FILE:llvm_ir>)
find_program(CTISEL_CLANG clang-19)
if(NOT CTISEL_CLANG OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_property(TEST example.llvm_ir PROPERTY DISABLED ON)
endif()
