add_executable(language main.cpp)
reuse_lowered_host(language)
add_test(NAME example.language
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_language.py
  $<TARGET_FILE:language> ${CMAKE_CXX_COMPILER})
