// COPY_TO_REGCLASS counts as a second instruction.
include "common.td"

def POP : Unary;
def P1 : Pat<(ctpop GPR:$x), (POP (COPY_TO_REGCLASS GPR:$x, GPR))>;
