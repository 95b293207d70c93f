# Built on request only, by tools/bench: it holds both forms of the x86-64 matcher.
if(TARGET wasmjit_library)
  add_executable(select_bench EXCLUDE_FROM_ALL select_bench.cpp)
  target_link_libraries(select_bench PRIVATE wasmjit_library)
endif()
