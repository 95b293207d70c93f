// A number in a pattern is an integer.
include "common.td"

def INC : Inst<(outs FPR:$d), (ins FPR:$a), [(set FPR:$d, (fadd FPR:$a, 1))]>;
