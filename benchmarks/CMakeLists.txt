# Built on request only, by tools/bench: it builds x86-64 once more.
if(TARGET wasmjit_library)
  add_executable(select_bench EXCLUDE_FROM_ALL select_bench.cpp
    selection/forest.cpp selection/iburg_actions.cpp selection/iburg_grammar.cpp
    selection/iburg_peer.cpp selection/small_risc.cpp selection/switch_selector.cpp
    selection/tree_rules.cpp selection/workloads.cpp selection/x86_64.cpp)
  target_include_directories(select_bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(select_bench PRIVATE
    PEER_COMPILER="'${CMAKE_CXX_COMPILER}' '-I${PROJECT_SOURCE_DIR}/include' '-I${CMAKE_CURRENT_SOURCE_DIR}'")
  target_link_libraries(select_bench PRIVATE wasmjit_library ${CMAKE_DL_LIBS})
endif()
