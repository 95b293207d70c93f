// With one legal integer type, a constant and a loaded value need no cast.
include "common.td"

def CLEAR : Inst<(outs), (ins GPR:$p), [(store 0, GPR:$p)]>;
def DOUBLE : Unary<[(set GPR:$d, (shl GPR:$a, 1))]>;
def POPM : Unary<[(set GPR:$d, (ctpop (load GPR:$a)))]>;
