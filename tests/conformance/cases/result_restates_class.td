// A class in a result says what type the name has.
include "common.td"

def POP : Unary;
def P1 : Pat<(ctpop GPR:$x), (POP FPR:$x)>;
