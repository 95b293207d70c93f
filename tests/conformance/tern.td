// A 32-bit target that compares into flags. As LLVM's targets do, it leaves to C++ its addressing
// modes, and the lowering of comparisons to nodes of its own.
include "llvm/Target/Target.td"

let Namespace = "Tern" in {
  foreach i = 0...2 in def R#i : Register<"r"#i> { let HWEncoding = i; }
  def SP : Register<"sp"> { let HWEncoding = 3; }
  foreach i = 0...1 in def C#i : Register<"c"#i>;
  def FLAGS : Register<"flags">;
}
def GPR : RegisterClass<"Tern", [i32], 32, (add R0, R1, R2, SP)>;
let isAllocatable = 0 in def COPRO : RegisterClass<"Tern", [i32], 32, (add C0, C1)>;
def WordVT : ValueTypeByHwMode<[DefaultMode], [i32]>;

def displaced : Operand<iPTR> { let MIOperandInfo = (ops i32imm, ptr_rc, i32imm); }
def two_registers : Operand<iPTR> { let MIOperandInfo = (ops GPR, GPR); }
def in_frame : Operand<i32> { let MIOperandInfo = (ops i32imm, i32imm); }
def brtarget : Operand<OtherVT>;
def near : ComplexPattern<iPTR, 3, "selectNear">;
def indexed : ComplexPattern<iPTR, 2, "selectIndexed">;
def stacked : ComplexPattern<i32, 2, "selectStacked", [frameindex]>;
def plain : ComplexPattern<iPTR, 1, "selectPlain">;

def load_word : PatFrag<(ops node:$at), (i32 (unindexedload node:$at)), [{
  LoadSDNode *Load = cast<LoadSDNode>(N);
  ISD::LoadExtType Kind = Load->getExtensionType();
  if (Kind == ISD::NON_EXTLOAD) return true;
  return Kind == ISD::EXTLOAD ? isWide(Load) : false;
}]>;
def add_like : PatFrags<(ops node:$a, node:$b), [(add node:$a, node:$b), (or node:$a, node:$b)], [{
  return CurDAG->isBaseWithConstantOffset(SDValue(N, 0));
}]>;
def small : PatLeaf<(imm), [{ int Imm = N->getSExtValue(); return isInt<4>(Imm); }]>;
def from_top : SDNodeXForm<imm, [{
  return CurDAG->getTargetConstant(Subtarget->getWord() - N->getZExtValue(), SDLoc(N),
                                   Subtarget->getWordVT());
}]>;
def to_slot : SDNodeXForm<frameindex, [{ return CurDAG->getTargetFrameIndex(index(N), MVT::i32); }]>;
def count : ImmLeaf<i32, [{ return Imm > 0 && Imm < Subtarget->getWord(); }]>;
def not_below : PatLeaf<(i32 imm), [{ return N->getZExtValue() == 7; }]>;

class Words<int results, int count> : SDTypeProfile<results, count,
    !foreach(n, !range(!add(results, count)), SDTCisVT<n, i32>)>;
def TernCompare : SDNode<"TernISD::CMP", Words<0, 2>, [SDNPOutGlue]>;
def TernChoose : SDNode<"TernISD::CHOOSE", Words<1, 3>, [SDNPInGlue]>;
def TernBranch : SDNode<"TernISD::BR", SDTypeProfile<0, 2, [SDTCisVT<0, OtherVT>, SDTCisVT<1, i32>]>,
                        [SDNPHasChain, SDNPInGlue]>;
def TernFused : SDNode<"TernISD::BR_CC", SDTypeProfile<0, 4, [
  SDTCisVT<0, i32>, SDTCisVT<1, i32>, SDTCisVT<2, i32>, SDTCisVT<3, OtherVT>]>, [SDNPHasChain]>;

class Inst<dag outputs, dag inputs, string text, list<dag> pattern = []> : Instruction {
  let Namespace = "Tern";
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
  let Pattern = pattern;
  let Size = 2;
}
class Alu<SDNode node> : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), !tolower(NAME)#" $d, $a, $b",
                              [(set GPR:$d, (node GPR:$a, GPR:$b))]>;

// LLVM takes the first of these two, though the other's name comes first.
def PLUS : Alu<add>;
def ADDF : Alu<add>;
def ADDI : Inst<(outs GPR:$d), (ins GPR:$a, i32imm:$k), "addi $d, $a, $k",
                [(set GPR:$d, (add_like GPR:$a, small:$k))]> {
  bits<2> d;
  bits<2> a;
  bits<4> k;
  bits<16> Inst = {0b00000001, d, a, k};
  let isCommutable = 1;
}
let Defs = [FLAGS] in
def MOVI : Inst<(outs GPR:$d), (ins i32imm:$k), "movi $d, $k", [(set GPR:$d, imm:$k)]>;
def ROR : Inst<(outs GPR:$d), (ins GPR:$a, i32imm:$k), "ror $d, $a, $k">;
def : Pat<(rotl GPR:$a, count:$k), (ROR $a, (from_top $k))>;
def frame_address : Pat<(i32 frameindex:$slot), (ADDI (i32 (to_slot $slot)), 0)>;
def NOP : Inst<(outs), (ins), "nop"> {
  bits<16> Inst = 0x100;
  let isCodeGenOnly = 1;
}
def PEEK : Inst<(outs GPR:$d), (ins), "peek $d"> { bits<16> Inst = {0b00000010, ?, ?, 0b000000}; }

// A coprocessor's accesses match plain ones too, but no value can be given its registers.
def COLD : Inst<(outs COPRO:$d), (ins GPR:$at), "cold $d, ($at)", [(set COPRO:$d, (load GPR:$at))]>;
def COST : Inst<(outs), (ins COPRO:$a, GPR:$at), "cost $a, ($at)", [(store COPRO:$a, GPR:$at)]>;
def LD : Inst<(outs GPR:$d), (ins displaced:$at), "ld $d, $at",
              [(set GPR:$d, (load_word near:$at))]>;
def LDB : Inst<(outs GPR:$d), (ins two_registers:$at), "ldb $d, [$at]",
               [(set GPR:$d, (zextloadi8 indexed:$at))]>;
def LDH : Inst<(outs GPR:$d), (ins GPR:$at, i32imm:$k), "ldh $d, $k($at)",
               [(set GPR:$d, (zextloadi16 (add plain:$at, small:$k)))]> {
  bits<2> d;
  bits<2> at;
  bits<4> k;
  bits<16> Inst = {0b00000011, d, at, k};
}
def STH : Inst<(outs), (ins GPR:$a, GPR:$at, i32imm:$k), "sth $a, $k($at)">;
def : Pat<(truncstorei16 GPR:$a, (add_like GPR:$at, small:$k)), (STH $a, $at, small:$k)>;
def STB : Inst<(outs), (ins GPR:$a, in_frame:$at), "stb $a, $at",
               [(truncstorei8 GPR:$a, stacked:$at)]>;
def ST : Inst<(outs), (ins GPR:$a, GPR:$at), "st $a, ($at)", [(store GPR:$a, plain:$at)]>;

let Defs = [FLAGS] in {
  def CMP : Inst<(outs), (ins GPR:$a, GPR:$b), "cmp $a, $b", [(TernCompare GPR:$a, GPR:$b)]>;
  def TEST : Inst<(outs), (ins GPR:$a, GPR:$b), "test $a, $b",
                  [(TernCompare (and GPR:$a, GPR:$b), 0)]>;
}
let Uses = [FLAGS] in {
  def CHOOSE : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b, i32imm:$when), "choose$when $d, $a, $b",
                    [(set GPR:$d, (TernChoose GPR:$a, GPR:$b, imm:$when))]> {
    bits<2> d;
    bits<2> a;
    bits<2> b;
    bits<3> when;
    bits<16> Inst = {0b1000000, when, d, a, b};
  }
  let isBranch = 1 in
  def B : Inst<(outs), (ins brtarget:$to, i32imm:$when), "b$when $to",
               [(TernBranch bb:$to, imm:$when)]>;
}
let isBranch = 1 in
def BHS : Inst<(outs), (ins GPR:$a, GPR:$b, brtarget:$to), "bhs $a, $b, $to",
               [(TernFused GPR:$a, GPR:$b, not_below, bb:$to)]>;

def TernInstrInfo : InstrInfo;
def Tern : Target { let InstructionSet = TernInstrInfo; }
