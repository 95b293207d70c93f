include(${CMAKE_CURRENT_LIST_DIR}/../targets/common/harness.cmake)
add_tagged_cases(legalize solver z3)
reuse_lowered_host(legalize_tests)

# The same campaigns on the bundled targets, built only on request: see tools/prove.
foreach(name x86_64 aarch64 rv32 rv64)
  add_executable(legalized_${name} EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/bundled/campaigns.cpp)
  target_link_libraries(legalized_${name} PRIVATE test_harness)
  target_compile_definitions(legalized_${name} PRIVATE LEGALIZED=${name})
  set_property(TARGET legalized_${name} PROPERTY EXPORT_COMPILE_COMMANDS OFF)
endforeach()
