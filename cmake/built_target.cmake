# ctisel_add_built_target(NAME HEADERS file... TARGET type VARIABLE name [LIBRARIES ...])
#
# Adds the static library NAME, whose one unit builds a ctisel target into the VARIABLE. The HEADERS
# declare the TARGET, and the VARIABLE as an extern const ctisel::built_target.
function(ctisel_add_built_target name)
  cmake_parse_arguments(PARSE_ARGV 1 built "" "TARGET;VARIABLE" "HEADERS;LIBRARIES")
  if(NOT built_HEADERS OR NOT built_TARGET OR NOT built_VARIABLE OR built_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: ctisel_add_built_target"
      "(NAME HEADERS file... TARGET type VARIABLE name [LIBRARIES ...])")
  endif()

  list(TRANSFORM built_HEADERS REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN built_HEADERS "" includes)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}_unit.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
@includes@#include <ctisel/build_target.hpp>

using built_type = decltype(@built_VARIABLE@);
constinit built_type @built_VARIABLE@ = ctisel::built_from<@built_TARGET@>;
]])
  add_library(${name} STATIC ${source})
  target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ctisel::ctisel ${built_LIBRARIES})
endfunction()
