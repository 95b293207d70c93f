// A 16-bit target with the difficulties of LLVM's small ones: an addressing mode and predicates in
// C++, prefixes that the printer adds, a status register, features, and a calling convention.
include "llvm/Target/Target.td"

def FeatureMul : SubtargetFeature<"mul", "HasMul", "true", "Multiplication">;
def FeatureDsp : SubtargetFeature<"dsp", "HasDsp", "true", "Signal processing", [FeatureMul]>;
def FeatureBits : SubtargetFeature<"bits", "HasBits", "true", "Operations on bits">;
def HasMul : Predicate<"Subtarget->hasMul()">;
def NoBits : Predicate<"!Subtarget->hasBits()">;
def HasBitsOrDsp : Predicate<"Subtarget->hasBits() || (Subtarget->hasDsp())">;
def : ProcessorModel<"wren-1", NoSchedModel, []>;
def : ProcessorModel<"wren-2", NoSchedModel, [FeatureDsp]>;

let Namespace = "Wren" in {
  foreach i = 0...7 in def R#i : Register<"r"#i> { let HWEncoding = i; }
  def SR : Register<"sr">;
}
def GPR : RegisterClass<"Wren", [i16], 16, (sequence "R%u", 0, 7)>;
def STATUS : RegisterClass<"Wren", [i16], 16, (add SR)> { let isAllocatable = 0; }

def CC_Wren : CallingConv<[
  CCIfByVal<CCPassByVal<2, 2>>,
  CCIfType<[i16], CCAssignToReg<[R0, R1, R2]>>,
  CCAssignToStack<2, 2>
]>;
def RetCC_Wren : CallingConv<[CCIfType<[i16], CCAssignToReg<[R0, R1]>>]>;
def CSR_Wren : CalleeSavedRegs<(add R4, R5)>;

def mem : Operand<i16> {
  let MIOperandInfo = (ops GPR, i16imm);
  let PrintMethod = "printMemory";
}
def addr : ComplexPattern<iPTR, 2, "selectAddress", [frameindex]>;
def brtarget : Operand<OtherVT>;
def when : PredicateOperand<OtherVT, (ops i16imm, i16imm), (ops (i16 14), (i16 zero_reg))>;
def bit_number : SDNodeXForm<imm, [{
  return CurDAG->getTargetConstant(Log2_32(N->getZExtValue()), SDLoc(N), MVT::i16);
}]>;
def one_bit : PatLeaf<(imm), [{ return isPowerOf2_32(N->getZExtValue()); }], bit_number>;
def WrenSubs : SDNode<"WrenISD::SUBS", SDTypeProfile<2, 2, [
  SDTCisVT<0, i16>, SDTCisVT<1, i16>, SDTCisVT<2, i16>, SDTCisVT<3, i16>]>>;
def WrenCall : SDNode<"WrenISD::CALL", SDTypeProfile<0, 1, [SDTCisVT<0, i16>]>, [SDNPHasChain]>;

class Inst<dag outputs, dag inputs, string text, list<dag> pattern = []> : Instruction {
  let Namespace = "Wren";
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
  let Pattern = pattern;
  let Size = 2;
}
class Alu<bits<7> opcode, string name, SDPatternOperator node>
    : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), name#" $d, $a, $b",
           [(set GPR:$d, (node GPR:$a, GPR:$b))]> {
  bits<3> d;
  bits<3> a;
  bits<3> b;
  bits<16> Inst = {opcode, d, a, b};
}
class Branch<string name, PatFrag test>
    : Inst<(outs), (ins GPR:$a, GPR:$b, brtarget:$to), name#" $a, $b, $to",
           [(brcond (test GPR:$a, GPR:$b), bb:$to)]> {
  let isBranch = 1;
}

def ADD : Alu<1, "add", add>;
def OR : Alu<2, "or", or>;
def SLTU : Alu<3, "sltu", setult>;
def MUL : Alu<4, "mul", mul>, Requires<[HasMul]>;
def XOR : Alu<5, "xor", xor>, Requires<[NoBits]>;
def SUB : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b, when:$p), "sub $d, $a, $b, $p",
               [(set GPR:$d, (sub GPR:$a, GPR:$b))]>;
let Defs = [SR] in
def SUBS : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "subs $d, $a, $b",
                [(set GPR:$d, SR, (WrenSubs GPR:$a, GPR:$b))]>;
def BSET : Inst<(outs GPR:$d), (ins GPR:$a, i16imm:$n), "bset $d, $a, $n",
                [(set GPR:$d, (or GPR:$a, one_bit:$n))]>, Requires<[HasBitsOrDsp]>;
def MOVI : Inst<(outs GPR:$d), (ins i16imm:$k), "mov $d, $k", [(set GPR:$d, imm:$k)]> {
  bits<3> d;
  bits<16> k;
  bits<32> Inst = {k, 0b0001000000000, d};
  let Size = 4;
}
def ADDI : Inst<(outs GPR:$d), (ins GPR:$a, i16imm:$k), "add $d, $a, $k"> {
  bits<3> d;
  bits<3> a;
  bits<16> k;
  bits<32> Inst = {k, 0b0001001000, d, a};
  let Size = 4;
}
def LD : Inst<(outs GPR:$d), (ins (mem $base, $offset):$at), "ld $d, $offset($base)",
              [(set GPR:$d, (load addr:$at))]> {
  bits<3> d;
  bits<3> base;
  bits<8> offset;
  bits<16> Inst = {0, 1, d, base, offset};
}
def ST : Inst<(outs), (ins GPR:$a, (mem $base, $offset):$at), "st $a, $at",
              [(store GPR:$a, addr:$at)]> {
  bits<3> a;
  bits<3> base;
  bits<8> offset;
  bits<16> Inst = {1, 0, a, base, offset};
}
def BLT : Branch<"blt", setlt>;
def BNEZ : Inst<(outs), (ins GPR:$a, brtarget:$to), "bnez $a, $to", [(brcond GPR:$a, bb:$to)]> {
  let isBranch = 1;
}
let isCall = 1 in
def CALL : Inst<(outs), (ins i16imm:$to), "call $to">;
def : Pat<(WrenCall tglobaladdr:$to), (CALL tglobaladdr:$to)>;
def : Pat<(WrenCall texternalsym:$to), (CALL texternalsym:$to)>;
def NOP : Inst<(outs), (ins), "nop"> { dag Inst = (descend 0b0100, 0b1110, 0b01110001); }

def WrenInstrInfo : InstrInfo;
def Wren : Target { let InstructionSet = WrenInstrInfo; }
