"""Translates llvm-tblgen's records into ctisel's words. Every check is left to the C++ library."""
