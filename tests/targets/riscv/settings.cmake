include(${CMAKE_CURRENT_LIST_DIR}/../common/harness.cmake)
add_shared_target_cases(targets_riscv qemu-riscv32 qemu-riscv64)

# The same cases on three more configurations, built only on request: see docs/riscv.md.
set(riscv_variant_sources subject.cpp branches_test.cpp)
list(TRANSFORM riscv_variant_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
add_executable(riscv_variants EXCLUDE_FROM_ALL ${riscv_variant_sources})
target_link_libraries(riscv_variants PRIVATE shared_target_cases test_harness)
target_compile_definitions(riscv_variants PRIVATE RISCV_VARIANTS)
set_property(TARGET riscv_variants PROPERTY EXPORT_COMPILE_COMMANDS OFF)
