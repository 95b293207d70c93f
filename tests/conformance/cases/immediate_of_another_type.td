// An immediate must have its operand's type.
include "common.td"

def ADDI : Inst<(outs GPR:$d), (ins GPR:$a, i8imm:$k)>;
def P1 : Pat<(add GPR:$x, imm:$k), (ADDI GPR:$x, imm:$k)>;
