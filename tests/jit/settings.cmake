include(${CMAKE_CURRENT_LIST_DIR}/../targets/common/harness.cmake)
add_tagged_cases(jit gdb gdb)
reuse_lowered_host(jit_tests)
