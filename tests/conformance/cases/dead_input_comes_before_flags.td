// A dead input is reported before a wrong flag.
include "common.td"

def POP : Unary;
def P1 : Pat<(i32 (load GPR:$p)), (POP (POP GPR:$p))>;
def P2 : Pat<(add GPR:$x, GPR:$y), (POP GPR:$x)>;
