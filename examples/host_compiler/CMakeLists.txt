# For the small language and the tests of the JIT.
ctisel_add_built_target(host_compiler HEADERS host_compiler.hpp ctisel/jit.hpp
  TARGET ctisel::host_machine VARIABLE host_compiler)
reuse_lowered_host(host_compiler)
