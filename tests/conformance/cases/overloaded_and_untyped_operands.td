// Operands whose types are a family, or are left open by the node that takes them.
include "common.td"

def LOW : RegisterClass<"Toy", [i32], 32, (sequence "R%i", 0, 1)>;
def V0 : Reg<"v0">;
def VEC : RegisterClass<"Toy", [v2i32, v2f32], 64, (add V0)>;
def W0 : Reg<"w0">;
def WIDE : RegisterClass<"Toy", [i64], 64, (add W0)>;

// iAny is any integer.
def spot : ComplexPattern<iAny, 2, "selectSpot">;
def mem : Operand<iAny> { let MIOperandInfo = (ops GPR, i32imm); }
def LD : Inst<(outs GPR:$d), (ins mem:$at), [(set GPR:$d, (load spot:$at))]>;

// iPTR fits i32 too, though the widest integer is i64.
def anywhere : ComplexPattern<iPTR, 2, "selectAnywhere">;
def place : Operand<iPTR> { let MIOperandInfo = (ops GPR, i32imm); }
def small : Operand<iPTR>;
def go : SDNode<"ToyISD::GO", SDTypeProfile<0, 1, [SDTCisVT<0, i32>]>, [SDNPHasChain]>;
def GO : Inst<(outs), (ins place:$to), [(go anywhere:$to)]>;
def SUBI : Inst<(outs GPR:$d), (ins GPR:$a, small:$k), [(set GPR:$d, (sub GPR:$a, imm:$k))]>;

// The node says nothing about a label or a type among its operands.
def hop : SDNode<"ToyISD::HOP", SDTypeProfile<0, 2, []>, [SDNPHasChain]>;
def HOP : Inst<(outs), (ins Operand<OtherVT>:$to, GPR:$a), [(hop bb:$to, GPR:$a)]>;
def SKIP : Inst<(outs), (ins GPR:$a), [(hop vt, GPR:$a)]>;

// The name stands on the operator.
def ADDI : Inst<(outs GPR:$d), (ins GPR:$a, i32imm:$k), [(set GPR:$d, (add GPR:$a, (imm:$k)))]>;

// Only the element shows the vector's type.
def LANE : Inst<(outs GPR:$d), (ins VEC:$v, i32imm:$n),
                [(set GPR:$d, (extractelt VEC:$v, imm:$n))]>;

// Only the number of lanes shows the mask's type.
def BLEND : Inst<(outs VEC:$d), (ins VEC:$m, VEC:$a, VEC:$b)>;
def : Pat<(v2f32 (vselect VEC:$m, VEC:$a, VEC:$b)), (BLEND $m, $a, $b)>;

// The copy changes the type.
def ITOF : Inst<(outs FPR:$d), (ins FPR:$a)>;
def : Pat<(f32 (sint_to_fp GPR:$a)), (ITOF (COPY_TO_REGCLASS GPR:$a, FPR))>;
