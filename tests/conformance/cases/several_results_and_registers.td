// Patterns may set two outputs, or name a register, and still infer.
include "common.td"

def DIVREM : Inst<(outs GPR:$q, GPR:$r), (ins GPR:$a, GPR:$b),
                  [(set GPR:$q, GPR:$r, (sdivrem GPR:$a, GPR:$b))]>;
let Defs = [R0] in
def LOAD0 : Inst<(outs), (ins GPR:$a), [(set R0, (load GPR:$a))]>;
let Uses = [R0] in
def STORE0 : Inst<(outs), (ins GPR:$a), [(store R0, GPR:$a)]>;
let Defs = [R1] in
def POP : Unary<[(set GPR:$d, (ctpop GPR:$a)), (implicit R1)]>;
def SEXT8 : Unary<[(set GPR:$d, (sext_inreg GPR:$a, i8))]>;
def SEXT1 : Unary<[(set GPR:$d, (sext_inreg GPR:$a, i1))]>;
def UNDEF : Inst<(outs GPR:$d), (ins), [(set GPR:$d, (undef))]>;
def TRAP : Inst<(outs), (ins), [(trap)]>;
def SWAP : Binary<[(set GPR:$d, (atomic_swap_i32 GPR:$a, GPR:$b))]>;
