// Patterns that give or take values in registers which are not operands.
include "common.td"

def FL : Reg<"fl">;
def FLC : RegisterClass<"Toy", [i8], 8, (add FL)> { let isAllocatable = 0; }
def subf : SDNode<"ToyISD::SUBF", SDTypeProfile<2, 2, [
  SDTCisVT<0, i32>, SDTCisVT<1, i8>, SDTCisVT<2, i32>, SDTCisVT<3, i32>]>, [SDNPMayLoad]>;
let Defs = [FL] in
def SUBF : Binary<[(set GPR:$d, FL, (subf GPR:$a, GPR:$b))]>;

// The first of Defs is a result, for a Pat and for the instruction's own pattern.
let Defs = [R3] in {
  def SWAP3 : Inst<(outs), (ins GPR:$a)>;
  def MULW : Binary<[(set GPR:$d, (umullohi GPR:$a, GPR:$b))]>;
}
def : Pat<(bswap GPR:$a), (SWAP3 GPR:$a)>;

// More outputs are set than the node has results.
def twist : BinaryNode;
def TWIST : Inst<(outs GPR:$d, GPR:$e), (ins GPR:$a, GPR:$b),
                 [(set GPR:$d, GPR:$e, (twist GPR:$a, GPR:$b))]>;
