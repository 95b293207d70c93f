// isBitcast needs a plain leaf without effects, but not equal widths.
include "common.td"

def D0 : Reg<"d0">;
def WIDE : RegisterClass<"Toy", [i64], 64, (add D0)>;
def loading : ComplexPattern<i32, 1, "select", [], [SDNPMayLoad]>;
def NARROW : Inst<(outs FPR:$d), (ins WIDE:$a), [(set FPR:$d, (bitconvert WIDE:$a))]>;
def LOADED : Inst<(outs FPR:$d), (ins GPR:$a), [(set FPR:$d, (bitconvert loading:$a))]>;
def CONST : Inst<(outs FPR:$d), (ins i32imm:$a), [(set FPR:$d, (bitconvert (i32 imm:$a)))]>;
