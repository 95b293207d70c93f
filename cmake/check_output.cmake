# cmake -DPROGRAM=FILE -DEXPECTED=FILE -P check_output.cmake
# Fails unless the program succeeds and prints exactly the contents of the expected file.

execute_process(COMMAND ${PROGRAM} OUTPUT_VARIABLE actual COMMAND_ERROR_IS_FATAL ANY)
file(READ ${EXPECTED} expected)
if(NOT actual STREQUAL expected)
  message("--- expected\n${expected}--- printed\n${actual}")
  message(FATAL_ERROR "The output differs from ${EXPECTED}")
endif()
