// i1 is an integer to LLVM, and vectors take the same nodes as their elements.
include "common.td"

def B0 : Reg<"b0">;
def V0 : Reg<"v0">;
def BIT : RegisterClass<"Toy", [i1], 8, (add B0)>;
def VEC : RegisterClass<"Toy", [v4i32, v4f32], 128, (add V0)>;
def BADD : Inst<(outs BIT:$d), (ins BIT:$a, BIT:$b), [(set BIT:$d, (add BIT:$a, BIT:$b))]>;
def LESS : Inst<(outs BIT:$d), (ins GPR:$a, GPR:$b), [(set BIT:$d, (setlt GPR:$a, GPR:$b))]>;
def PICK : Inst<(outs GPR:$d), (ins BIT:$c, GPR:$a, GPR:$b),
                [(set GPR:$d, (select BIT:$c, GPR:$a, GPR:$b))]>;
def VADD : Inst<(outs VEC:$d), (ins VEC:$a, VEC:$b), [(set VEC:$d, (add VEC:$a, VEC:$b))]>;
def VLD : Inst<(outs VEC:$d), (ins GPR:$a), [(set v4f32:$d, (load GPR:$a))]>;
def P1 : Pat<(v4i32 (bitconvert (v4f32 VEC:$x))), (v4i32 VEC:$x)>;
