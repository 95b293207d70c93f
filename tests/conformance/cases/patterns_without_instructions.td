// A Pat may need no instruction, and a fragment may turn a pattern off.
include "common.td"

def NOP : Unary<[(set GPR:$d, (null_frag GPR:$a))]>;
def P1 : Pat<(freeze GPR:$x), (i32 GPR:$x)>;
def P2 : Pat<(f32 (bitconvert GPR:$x)), (COPY_TO_REGCLASS GPR:$x, FPR)>;
