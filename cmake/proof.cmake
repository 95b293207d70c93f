# ctisel_add_proof(NAME HEADER file TARGET type [LIBRARIES ...] [ARGUMENTS ...])
#
# Adds the program NAME_program, which proves the rules of a ctisel target with z3, and the build
# target NAME, which runs it with the ARGUMENTS. Neither is part of the default build.
function(ctisel_add_proof name)
  cmake_parse_arguments(PARSE_ARGV 1 proof "" "HEADER;TARGET" "LIBRARIES;ARGUMENTS")
  if(NOT proof_HEADER OR NOT proof_TARGET OR proof_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "Usage: ctisel_add_proof(NAME HEADER file TARGET type [LIBRARIES ...] [ARGUMENTS ...])")
  endif()

  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}_program.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "@proof_HEADER@"
#include <ctisel/semantics.hpp>

int main(int argc, char** argv) { return ctisel::prove_command<@proof_TARGET@>(argc, argv); }
]])
  add_executable(${name}_program EXCLUDE_FROM_ALL ${source})
  target_include_directories(${name}_program PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name}_program PRIVATE ctisel::ctisel ${proof_LIBRARIES})
  add_custom_target(${name} COMMAND ${name}_program ${proof_ARGUMENTS} USES_TERMINAL VERBATIM)
endfunction()
