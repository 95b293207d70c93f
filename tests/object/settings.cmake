include(${CMAKE_CURRENT_LIST_DIR}/../targets/common/harness.cmake)
add_tagged_cases(object linkers ld.lld-19 llvm-nm-19)
