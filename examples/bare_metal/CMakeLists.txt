# The images are for other machines, so only their tests build them.
get_target_property(boost_dir Boost::headers INTERFACE_INCLUDE_DIRECTORIES)

function(add_board_test name board emulator)
  add_test(NAME ${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test.py
    ${CMAKE_CURRENT_BINARY_DIR}/${board} ${board} --boost ${boost_dir})
  foreach(program python3 clang++-19 ld.lld-19 llvm-size-19 arm-none-eabi-g++ ${emulator})
    unset(found)
    find_program(found ${program} NO_CACHE)
    if(NOT found)
      set_property(TEST ${name} PROPERTY DISABLED ON)
    endif()
  endforeach()
endfunction()

add_board_test(example.bare_metal rv32 qemu-riscv32)
add_board_test(example.bare_metal.microbit microbit qemu-system-arm)
