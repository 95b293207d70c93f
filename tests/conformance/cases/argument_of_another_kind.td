// TableGen takes a number for a register and a register for an immediate, and still infers.
include "common.td"

def ADD : Binary;
def ADDI : Inst<(outs GPR:$d), (ins GPR:$a, i32imm:$k)>;
def P1 : Pat<(ctpop GPR:$x), (ADD GPR:$x, 1)>;
def P2 : Pat<(add GPR:$x, GPR:$y), (ADDI GPR:$x, GPR:$y)>;
