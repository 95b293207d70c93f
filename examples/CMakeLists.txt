# Each NAME.cpp is a program and a test: it must succeed, and print NAME.expected if there is one.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB expected_outputs CONFIGURE_DEPENDS *.expected)

foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  cmake_path(REPLACE_EXTENSION source .expected OUTPUT_VARIABLE expected)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ctisel::dev)

  if(expected IN_LIST expected_outputs)
    add_test(NAME example.${name} COMMAND ${CMAKE_COMMAND}
      -DPROGRAM=$<TARGET_FILE:${name}> -DEXPECTED=${expected}
      -P ${PROJECT_SOURCE_DIR}/cmake/check_output.cmake)
  else()
    add_test(NAME example.${name} COMMAND ${name})
  endif()
endforeach()

# The rest take far longer to optimise than to run, so only quickstart follows the build type.
# The host's header has parsed most of the library too.
foreach(name hooks inspection jit_add minimal_target own_ast scheduling three_machines wrong_rule)
  reuse_lowered_host(${name})
endforeach()

add_test(NAME example.inspection.formats
  COMMAND python3 -B ${PROJECT_SOURCE_DIR}/tests/inspect/formats.py $<TARGET_FILE:inspection>)

add_subdirectory(bare_metal)
add_subdirectory(built_once)
add_subdirectory(language)
add_subdirectory(llvm_ir)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(cross)
  add_subdirectory(ebpfjit)
  add_subdirectory(wasmjit)
else()
  message(STATUS "wasmjit and ebpfjit are skipped: their run times are written for Linux")
endif()
