find_program(CTISEL_LLVM_MC NAMES llvm-mc-19)
find_program(CTISEL_LLVM_OBJDUMP NAMES llvm-objdump-19)
if(CTISEL_LLVM_MC AND CTISEL_LLVM_OBJDUMP)
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/assembler_test.cpp PROPERTIES
    COMPILE_DEFINITIONS "LLVM_MC=\"${CTISEL_LLVM_MC}\";LLVM_OBJDUMP=\"${CTISEL_LLVM_OBJDUMP}\"")
else()
  message(STATUS "No llvm-mc-19: x86-64 encodings will not be compared with an assembler")
endif()
