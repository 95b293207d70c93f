// A shift count or a counted value may have a type of its own, even one that no class holds.
include "common.td"

def D0 : Reg<"d0">;
def WIDE : RegisterClass<"Toy", [i64], 64, (add D0)>;
def SHL : Inst<(outs WIDE:$d), (ins WIDE:$a, GPR:$b), [(set WIDE:$d, (shl WIDE:$a, GPR:$b))]>;
def SHLI : Inst<(outs GPR:$d), (ins GPR:$a, i8imm:$k), [(set GPR:$d, (shl GPR:$a, (i8 imm:$k)))]>;
def POP : Inst<(outs GPR:$d), (ins WIDE:$a), [(set GPR:$d, (ctpop WIDE:$a))]>;
