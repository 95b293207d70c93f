include(${CMAKE_CURRENT_LIST_DIR}/../common/harness.cmake)
add_shared_target_cases(targets_aarch64 qemu-aarch64)
