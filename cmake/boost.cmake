# Defines Boost::headers. Installed with the package, so that consumers find Boost the same way.

if(NOT TARGET Boost::headers)
  find_package(Boost 1.74 QUIET CONFIG)
endif()

# Header-only installations of Boost come without its CMake package.
if(NOT TARGET Boost::headers)
  find_path(Boost_INCLUDE_DIR boost/mp11.hpp HINTS ${BOOST_ROOT} ENV BOOST_ROOT
    PATH_SUFFIXES include DOC "The folder that holds boost/")
  if(Boost_INCLUDE_DIR)
    file(STRINGS ${Boost_INCLUDE_DIR}/boost/version.hpp ctisel_boost_version
      REGEX "^#define BOOST_VERSION ")
    string(REGEX MATCH "[0-9]+" ctisel_boost_version "${ctisel_boost_version}")
  endif()
  if(NOT ctisel_boost_version GREATER_EQUAL 107400)
    message(FATAL_ERROR "ctisel needs the headers of Boost 1.74 or later (Debian: libboost-dev). "
      "Install them, or set Boost_INCLUDE_DIR to the folder that holds boost/.")
  endif()
  add_library(Boost::headers INTERFACE IMPORTED)
  target_include_directories(Boost::headers INTERFACE ${Boost_INCLUDE_DIR})
endif()
