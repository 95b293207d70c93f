ctisel_add_built_target(calculator_target HEADERS calculator.hpp calculator_machine.hpp
  TARGET calculator_machine VARIABLE calculator LIBRARIES ctisel::dev)
reuse_lowered_host(calculator_target)

add_executable(built_once main.cpp)
target_link_libraries(built_once PRIVATE calculator_target)
add_test(NAME example.built_once COMMAND ${CMAKE_COMMAND}
  -DPROGRAM=$<TARGET_FILE:built_once> -DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/main.expected
  -P ${PROJECT_SOURCE_DIR}/cmake/check_output.cmake)
