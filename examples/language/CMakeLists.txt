add_executable(language main.cpp)
target_link_libraries(language PRIVATE host_compiler unoptimised)
add_test(NAME example.language
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_language.py
  $<TARGET_FILE:language> ${CMAKE_CXX_COMPILER})
