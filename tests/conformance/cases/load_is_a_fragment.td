// LLVM's load is a fragment, so that is what its wrong operand count is about.
include "common.td"

def LOAD : Binary<[(set GPR:$d, (load GPR:$a, GPR:$b))]>;
