find_package(Catch2 QUIET)
if(Catch2_FOUND)
  include(unit_tests.cmake)
else()
  message(NOTICE "Catch2 was not found (Debian: catch2), so the unit tests are skipped")
endif()

add_subdirectory(compatibility)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_subdirectory(fuzz)
endif()

# A test that lacks one of the programs it NEEDS is disabled, which ctest's summary then reports.
function(add_script_test name script)
  cmake_parse_arguments(PARSE_ARGV 2 test "" "" "ARGUMENTS;NEEDS")
  add_test(NAME ${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${test_ARGUMENTS})
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    CXX=${CMAKE_CXX_COMPILER} CMAKE_GENERATOR=${CMAKE_GENERATOR} BOOST_INCLUDE_DIR=${boost_dir})
  foreach(program python3 ${test_NEEDS})
    unset(found)
    find_program(found ${program} NO_CACHE)
    if(NOT found)
      set_property(TEST ${name} PROPERTY DISABLED ON)
    endif()
  endforeach()
endfunction()

get_target_property(boost_dir Boost::headers INTERFACE_INCLUDE_DIRECTORIES)

foreach(compiler g++ clang++-19)
  add_script_test(compile_fail.${compiler} compile_fail/run.py
    ARGUMENTS --compiler ${compiler} -I ${boost_dir} NEEDS ${compiler})
  # The longest tests start first.
  set_property(TEST compile_fail.${compiler} PROPERTY COST 100)
endforeach()
add_script_test(compile_fail.sentences compile_fail/run.py NEEDS clang++-19
  ARGUMENTS --compiler clang++-19 --std c++26 -I ${boost_dir} immediate_overflow long_name)

add_script_test(conformance.corpus conformance/run_corpus.py NEEDS llvm-tblgen-19)
add_script_test(conformance.random conformance/run_random.py
  ARGUMENTS --count 8 NEEDS llvm-tblgen-19)
add_script_test(conformance.translations conformance/translations.py NEEDS llvm-tblgen-19)
add_script_test(conformance.td2ctisel conformance/td2ctisel_cases.py NEEDS llvm-tblgen-19)
set_property(TEST conformance.corpus PROPERTY COST 80)

add_script_test(project.layers project/layers.py)
add_script_test(project.line_length project/line_length.py)
add_script_test(project.headers project/headers.py)
add_script_test(project.foreign_names project/foreign_names.py)
add_script_test(project.public_names project/public_names.py)
add_script_test(project.tags project/tags.py)
add_script_test(project.operations project/operations.py)
add_script_test(project.bare_metal project/bare_metal.py NEEDS arm-none-eabi-g++)
add_script_test(project.single_header project/single_header.py)
add_script_test(project.consumers project/consumers.py NEEDS git pkg-config)
add_script_test(project.compile_fail_runner project/compile_fail_runner.py)
add_script_test(docs.snippets docs/run.py NEEDS clang++-19)
set_property(TEST project.headers docs.snippets project.single_header PROPERTY COST 60)
