// A value may pass between any classes of its type.
include "common.td"

def A0 : Reg<"a0">;
def ACC : RegisterClass<"Toy", [i32], 32, (add A0)>;
def POP : Inst<(outs ACC:$d), (ins ACC:$a)>;
def P1 : Pat<(ctpop GPR:$x), (POP GPR:$x)>;
