// A nested instruction must give its operand's type.
include "common.td"

def POP : Unary;
def TOFP : Inst<(outs FPR:$d), (ins GPR:$a)>;
def P1 : Pat<(ctpop GPR:$x), (POP (TOFP GPR:$x))>;
