file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
foreach(program IN LISTS programs)
  string(REGEX REPLACE "/(.*)[.]cpp" ".\\1" name compatibility.${program})
  add_executable(${name} ${program})
  target_link_libraries(${name} PRIVATE unoptimised)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# These programs must find each name in the headers that they include, so only one that includes
# <ctisel/jit.hpp> may start from it.
reuse_lowered_host(compatibility.0.2.objects_and_jits)
