"""Translates llvm-tblgen's records into ctisel's words. Every check is left to the C++ library."""

# A test keeps this equal to the version in include/ctisel/support/version.hpp.
VERSION = "0.2.0"
