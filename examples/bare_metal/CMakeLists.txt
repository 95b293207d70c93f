# The image is for another machine, so only its test builds it.
get_target_property(boost_dir Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
add_test(NAME example.bare_metal COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test.py
  ${CMAKE_CURRENT_BINARY_DIR}/image --boost ${boost_dir})

foreach(program python3 clang++-19 ld.lld-19 llvm-size-19 arm-none-eabi-g++ qemu-riscv32)
  unset(found)
  find_program(found ${program} NO_CACHE)
  if(NOT found)
    set_property(TEST example.bare_metal PROPERTY DISABLED ON)
  endif()
endforeach()
