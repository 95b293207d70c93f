// An instruction's operand does not give the source a type.
include "common.td"

def D0 : Reg<"d0">;
def WIDE : RegisterClass<"Toy", [i64], 64, (add D0)>;
def SHLI : Inst<(outs GPR:$d), (ins GPR:$a, i32imm:$k), [(set GPR:$d, (shl GPR:$a, imm:$k))]>;
