cmake_minimum_required(VERSION 3.21)

file(STRINGS include/ctisel/support/version.hpp version_line REGEX "release_version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" ctisel_release "${version_line}")
project(ctisel
  VERSION ${ctisel_release}
  DESCRIPTION "Instruction selectors declared in C++20 and built at compile time"
  LANGUAGES CXX)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/ctisel/support/version.hpp)

option(CTISEL_BUILD_EXAMPLES "Build the examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(CTISEL_BUILD_TESTS "Register the tests; the unit tests need Catch2" ${PROJECT_IS_TOP_LEVEL})
option(CTISEL_INSTALL "Install the headers and package files" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
include(cmake/boost.cmake)
include(cmake/built_target.cmake)
include(cmake/proof.cmake)

add_library(ctisel INTERFACE)
add_library(ctisel::ctisel ALIAS ctisel)
target_compile_features(ctisel INTERFACE cxx_std_20)
target_include_directories(ctisel INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(ctisel INTERFACE Boost::headers)

if(CTISEL_INSTALL)
  include(cmake/install.cmake)
endif()

if(CTISEL_BUILD_EXAMPLES OR CTISEL_BUILD_TESTS)
  include(cmake/development.cmake)
  add_subdirectory(examples/host_compiler EXCLUDE_FROM_ALL)
endif()

if(CTISEL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(CTISEL_BUILD_EXAMPLES)
  add_subdirectory(examples)
  if(EXISTS ${PROJECT_SOURCE_DIR}/benchmarks/CMakeLists.txt)
    add_subdirectory(benchmarks)
  endif()
endif()
