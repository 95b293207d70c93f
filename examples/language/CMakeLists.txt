add_executable(language main.cpp)
target_link_libraries(language PRIVATE ctisel::dev)
# It takes far longer to optimise than to run.
target_compile_options(language PRIVATE -O0)
add_test(NAME example.language
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_language.py
  $<TARGET_FILE:language> ${CMAKE_CXX_COMPILER})
