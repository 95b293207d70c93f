include(${CMAKE_CURRENT_LIST_DIR}/../targets/common/harness.cmake)
add_tagged_cases(jit gdb gdb)
target_link_libraries(jit_tests PRIVATE host_compiler)
reuse_lowered_host(jit_tests)
