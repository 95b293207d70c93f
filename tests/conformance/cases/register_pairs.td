// Registers may be made of two others.
include "common.td"

def lo : SubRegIndex<32>;
def hi : SubRegIndex<32, 32>;
def Pairs : RegisterTuples<[lo, hi], [(decimate GPR, 2), (decimate (shl GPR, 1), 2)]>;
def PAIR : RegisterClass<"Toy", [i64], 64, (add Pairs)>;
def ADD : Inst<(outs PAIR:$d), (ins PAIR:$a, PAIR:$b), [(set PAIR:$d, (add PAIR:$a, PAIR:$b))]>;
def POP : Unary;
def P1 : Pat<(i32 (trunc PAIR:$x)), (EXTRACT_SUBREG PAIR:$x, lo)>;
def P2 : Pat<(i32 (ctpop PAIR:$x)), (POP (EXTRACT_SUBREG PAIR:$x, lo))>;
