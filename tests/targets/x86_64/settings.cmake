include(${CMAKE_CURRENT_LIST_DIR}/../common/harness.cmake)
add_shared_target_cases(targets_x86_64 qemu-x86_64)
reuse_lowered_host(targets_x86_64_tests)
