# The installed package: headers, td2ctisel, files for find_package and pkg-config, a CPack archive.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/ctisel)
set(pkgconfig_dir ${CMAKE_INSTALL_DATADIR}/pkgconfig)

install(DIRECTORY include/ctisel TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/ctisel)

# The script looks for its package at this place relative to itself.
install(PROGRAMS tools/td2ctisel TYPE BIN)
install(DIRECTORY tools/tablegen_import DESTINATION ${CMAKE_INSTALL_BINDIR}/../share/ctisel
  FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE)

install(TARGETS ctisel EXPORT ctisel-targets)
install(EXPORT ctisel-targets NAMESPACE ctisel:: DESTINATION ${package_dir})
write_basic_package_version_file(ctisel-config-version.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES
  cmake/boost.cmake cmake/built_target.cmake cmake/ctisel-config.cmake cmake/proof.cmake
  ${PROJECT_BINARY_DIR}/ctisel-config-version.cmake
  DESTINATION ${package_dir})

# A path relative to the .pc file keeps the package usable wherever it is unpacked.
file(RELATIVE_PATH pkgconfig_to_include
  ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/ctisel.pc.in ctisel.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ctisel.pc DESTINATION ${pkgconfig_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME ctisel-${PROJECT_VERSION})
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_GENERATOR TGZ)
  # These are regular expressions, in which a folder such as c++ must stand for itself.
  set(CPACK_VERBATIM_VARIABLES ON)
  string(REGEX REPLACE "[][+*?.^$()|\\]" "\\\\\\0" top_pattern "${PROJECT_SOURCE_DIR}")
  set(CPACK_SOURCE_IGNORE_FILES
    "^${top_pattern}/(build|[.]git$|[.]git/)" /[.]mypy_cache/ /__pycache__/)
  include(CPack)
endif()
