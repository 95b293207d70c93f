include(${CMAKE_CURRENT_LIST_DIR}/../common/harness.cmake)
add_shared_target_cases(targets_arm qemu-arm arm-none-eabi-gcc)

# The same cases on three more configurations, built only on request: see docs/arm.md.
add_executable(arm_variants EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/subject.cpp)
target_link_libraries(arm_variants PRIVATE shared_target_cases test_harness)
target_compile_definitions(arm_variants PRIVATE ARM_VARIANTS)
set_property(TARGET arm_variants PROPERTY EXPORT_COMPILE_COMMANDS OFF)
