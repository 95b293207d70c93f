// An address may stay iPTR, even with two legal integer types.
include "common.td"

def D0 : Reg<"d0">;
def WIDE : RegisterClass<"Toy", [i64], 64, (add D0)>;
def ABSOLUTE : Inst<(outs GPR:$d), (ins i32imm:$a), [(set GPR:$d, (load imm:$a))]>;
def GLOBAL : Inst<(outs GPR:$d), (ins i32imm:$a), [(set GPR:$d, (load tglobaladdr:$a))]>;
def INDIRECT : Unary<[(set GPR:$d, (load (load GPR:$a)))]>;
