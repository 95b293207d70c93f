// With two integer types, each iPTR is whichever of them its pattern or its operand shows.
include "common.td"

def X0 : Reg<"x0">;
def XR : RegisterClass<"Toy", [i64], 64, (add X0)>;
def Call : SDNode<"ToyISD::CALL", SDTypeProfile<0, 1, [SDTCisVT<0, iPTR>]>, [SDNPHasChain]>;
def Lane : SDNode<"ToyISD::LANE", SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisPtrTy<2>]>>;
def Word : SDNode<"ToyISD::WORD", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVT<1, i32>]>>;
def lane : ImmLeaf<iPTR, [{ return isUInt<2>(Imm); }]>;
def narrow_lane : ImmLeaf<i32, [{ return isUInt<2>(Imm); }]>;
def any_lane : Operand<iPTR>;
def pointer : Operand<iPTR> { let MIOperandInfo = (ops ptr_rc); }
def mem32 : Operand<i32> { let MIOperandInfo = (ops ptr_rc, i32imm); }
def at : ComplexPattern<iPTR, 2, "selectAt">;

def CALL32 : Inst<(outs), (ins GPR:$to), [(Call GPR:$to)]>;
def CALL64 : Inst<(outs), (ins XR:$to), [(Call XR:$to)]>;
def LANE : Inst<(outs GPR:$d), (ins GPR:$a, i32imm:$n), [(set GPR:$d, (Lane GPR:$a, lane:$n))]>;
def LANE64 : Inst<(outs XR:$d), (ins XR:$a, any_lane:$n)>;
def : Pat<(Lane XR:$a, lane:$n), (LANE64 $a, narrow_lane:$n)>;
def WORD : Inst<(outs GPR:$d), (ins pointer:$a), [(set GPR:$d, (Word iPTR:$a))]>;
def LOAD : Inst<(outs GPR:$d), (ins mem32:$at), [(set GPR:$d, (i32 (load at:$at)))]>;
// Only the narrower integer can be extended, or be what a truncation gives.
def SEQ : Inst<(outs XR:$d), (ins XR:$a, XR:$b), [(set XR:$d, (zext (seteq XR:$a, XR:$b)))]>;
def : Pat<(trunc (assertsext XR:$a)), (COPY_TO_REGCLASS $a, GPR)>;
