// A small target written the way LLVM's own are, with one of each common construct.
include "llvm/Target/Target.td"

def FeatureMul : SubtargetFeature<"mul", "HasMul", "true", "Multiplication">;
def HasMul : Predicate<"Subtarget->hasMul()">;

let Namespace = "Kite" in {
  def sub_32 : SubRegIndex<32>;
  foreach i = 0...7 in {
    def W#i : Register<"w"#i> { let HWEncoding = i; }
    def X#i : RegisterWithSubRegs<"x"#i, [!cast<Register>("W"#i)]> {
      let HWEncoding = i;
      let SubRegIndices = [sub_32];
    }
  }
  def NZCV : Register<"nzcv">;
}
def GPR32 : RegisterClass<"Kite", [i32], 32, (sequence "W%u", 0, 7)>;
def GPR64 : RegisterClass<"Kite", [i64], 64, (rotl (sequence "X%u", 0, 7), 1)>;
def GPR64NoZero : RegisterClass<"Kite", [i64], 64, (sub GPR64, X0)>;

def WriteAlu : SchedWrite;
def WriteMul : SchedWrite;
def WriteLoad : SchedWrite;
def ReadAlu : SchedRead;

def simm12 : Operand<i64>, ImmLeaf<i64, [{ return isInt<12>(Imm); }]>;
def negate : SDNodeXForm<imm, [{
  return CurDAG->getTargetConstant(-N->getSExtValue(), SDLoc(N), MVT::i64);
}]>;
def nimm12 : ImmLeaf<i64, [{ return Imm >= -2047 && Imm <= 2048; }], negate>;
def mask : ImmLeaf<i64, [{ return isMask_64(Imm); }]>;
def memri : Operand<i64> {
  let MIOperandInfo = (ops GPR64:$base, i64imm:$offset);
  let PrintMethod = "printMemory";
}
def addr : ComplexPattern<iPTR, 2, "selectAddress", [frameindex]>;
def AddrRegImm : ComplexPattern<iPTR, 2, "selectRegImm">;
def brtarget : Operand<OtherVT> { let EncoderMethod = "encodeBranch"; }
def round : OperandWithDefaultOps<i32, (ops (i32 7))>;
def mul_once : PatFrag<(ops node:$a, node:$b), (mul node:$a, node:$b), [{
  return N->hasOneUse();
}]>;
def add_like : PatFrags<(ops node:$a, node:$b), [(add node:$a, node:$b), (ptradd node:$a, node:$b)]>;

def KiteCmp : SDNode<"KiteISD::CMP", SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisSameAs<1, 2>]>>;
def KiteCall : SDNode<"KiteISD::CALL", SDTypeProfile<0, -1, [SDTCisPtrTy<0>]>,
                      [SDNPHasChain, SDNPOptInGlue, SDNPOutGlue, SDNPVariadic]>;
def KiteRet : SDNode<"KiteISD::RET", SDTNone, [SDNPHasChain, SDNPVariadic]>;
def KiteLo : SDNode<"KiteISD::LO", SDTIntUnaryOp>;
def int_kite_crc : Intrinsic<[llvm_anyint_ty], [LLVMMatchType<0>], [IntrNoMem]> {
  let TargetPrefix = "kite";
}

class Inst<bits<7> opcode, dag outputs, dag inputs, string text, list<dag> pattern = []>
    : Instruction {
  let Namespace = "Kite";
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
  let Pattern = pattern;
  let Size = 4;
  let SchedRW = [WriteAlu];
  bits<32> Inst;
  let Inst{6-0} = opcode;
}
class RRR<bits<7> opcode, RegisterClass rc, string name, SDPatternOperator node>
    : Inst<opcode, (outs rc:$rd), (ins rc:$rs, rc:$rt), name#"\t$rd, $rs, $rt",
           [(set rc:$rd, (node rc:$rs, rc:$rt))]> {
  bits<3> rd;
  bits<3> rs;
  bits<3> rt;
  let Inst{9-7} = rd;
  let Inst{12-10} = rs;
  let Inst{15-13} = rt;
  let Inst{31-16} = 0;
  let SchedRW = [WriteAlu, ReadAlu, ReadAlu];
}
class RRI<bits<7> opcode, string name, SDPatternOperator node>
    : Inst<opcode, (outs GPR64:$rd), (ins GPR64:$rs, simm12:$k), name#"\t$rd, $rs, $k",
           [(set GPR64:$rd, (node GPR64:$rs, simm12:$k))]> {
  bits<3> rd;
  bits<3> rs;
  bits<12> k;
  let Inst{9-7} = rd;
  let Inst{12-10} = rs;
  let Inst{17-13} = k{4-0};
  let Inst{24-18} = 0;
  let Inst{31-25} = k{11-5};
}
multiclass Alu<int opcode, string name, SDPatternOperator node> {
  def W : RRR<opcode, GPR32, name, node>;
  def X : RRR<!add(opcode, 1), GPR64, name, node>;
  def I : RRI<!add(opcode, 2), name#"i", node>;
}
let isCommutable = 1 in
defm AND : Alu<4, "and", and>;
defm ADD : Alu<8, "add", add>;
defm SHL : Alu<12, "shl", shl>;
defm XOR : Alu<16, "xor", null_frag>;
let Predicates = [HasMul], SchedRW = [WriteMul] in {
  def MUL : RRR<20, GPR64, "mul", mul>;
  let Constraints = "$acc = $rd" in
  def MAC : Inst<21, (outs GPR64:$rd), (ins GPR64:$acc, GPR64:$rs, GPR64:$rt), "mac\t$rd, $rs, $rt",
                 [(set GPR64:$rd, (add_like GPR64:$acc, (mul_once GPR64:$rs, GPR64:$rt)))]>;
}
def SLT : RRR<22, GPR64, "slt", setlt>;
def MOVI : Inst<23, (outs GPR64:$rd), (ins i64imm:$k), "{movi|li}\t$rd, $k",
                [(set GPR64:$rd, imm:$k)]>;
def AVG : Inst<24, (outs GPR64:$rd), (ins GPR64:$rs, GPR64:$rt, round:$mode), "avg\t$rd, $rs, $rt",
               [(set GPR64:$rd, (avgfloors GPR64:$rs, GPR64:$rt))]>;
let Constraints = "@earlyclobber $rd" in
def CRC : Inst<25, (outs GPR32:$rd), (ins GPR32:$rs), "crc\t$rd, $rs",
               [(set GPR32:$rd, (int_kite_crc GPR32:$rs))]>;
let SchedRW = [WriteLoad] in {
  def LD : Inst<26, (outs GPR64:$rd), (ins memri:$at), "ld\t$rd, $at",
                [(set GPR64:$rd, (load addr:$at))]>;
  def LB : Inst<27, (outs GPR64:$rd), (ins GPR64:$rs, simm12:$k), "lb\t$rd, ${k}(${rs})">;
}
def ST : Inst<28, (outs), (ins GPR64:$rs, memri:$at), "st\t$rs, $at", [(store GPR64:$rs, addr:$at)]>;
def FLAGS : RegisterClass<"Kite", [i32], 32, (add NZCV)> { let isAllocatable = 0; }
let Defs = [NZCV] in
def CMP : Inst<29, (outs), (ins GPR64:$rs, GPR64:$rt), "cmp\t$rs, $rt",
               [(set NZCV, (KiteCmp GPR64:$rs, GPR64:$rt))]>;
let isBranch = 1, isTerminator = 1 in {
  let isBarrier = 1 in
  def J : Inst<30, (outs), (ins brtarget:$to), "j\t$to", [(br bb:$to)]>;
  def BEQ : Inst<31, (outs), (ins GPR64:$rs, GPR64:$rt, brtarget:$to), "beq\t$rs, $rt, $to">;
}
let isCall = 1, Defs = [X1], Uses = [X2] in
def CALL : Inst<32, (outs), (ins i64imm:$to, variable_ops), "call\t$to",
                [(KiteCall tglobaladdr:$to)]>;
let isReturn = 1, isTerminator = 1, isBarrier = 1, hasDelaySlot = 1, isPseudo = 1 in
def RET : Inst<0, (outs), (ins), "ret", [(KiteRet)]>;

def : Pat<(sub GPR64:$a, nimm12:$k), (ADDI GPR64:$a, nimm12:$k)>;
def : Pat<(or GPR64:$a, mask:$k), (XORX GPR64:$a, (MOVI (negate imm:$k)))>;
def : Pat<(i64 (sextloadi8 (add GPR64:$p, simm12:$k))), (LB GPR64:$p, simm12:$k)>;
def : Pat<(i64 (extloadi8 (AddrRegImm (i64 GPR64:$p), simm12:$k))), (LB GPR64:$p, simm12:$k)>;
def : Pat<(i64 (load GPR64:$p)), (LD GPR64:$p, 0)>;
def : Pat<(brcond (i64 (seteq GPR64:$a, GPR64:$b)), bb:$to), (BEQ $a, $b, bb:$to)>;
def : Pat<(add GPR64:$a, (KiteLo tglobaladdr:$g)), (ADDI GPR64:$a, tglobaladdr:$g)>;
def : Pat<(i32 (trunc GPR64:$a)), (EXTRACT_SUBREG GPR64:$a, sub_32)>;
def : Pat<(i64 (zext GPR32:$a)), (SUBREG_TO_REG (i64 0), (ANDW $a, $a), sub_32)>;
def : Pat<(i64 (anyext GPR32:$a)), (INSERT_SUBREG (i64 (IMPLICIT_DEF)), GPR32:$a, sub_32)>;
def : Pat<(i32 (ctpop GPR64:$a)), (CRC (EXTRACT_SUBREG GPR64:$a, sub_32))>;
let AddedComplexity = 5 in
def : Pat<(i64 0), (COPY X0)>;
def : InstAlias<"mv $rd, $rs", (ADDI GPR64:$rd, GPR64:$rs, 0)>;

def KiteModel : SchedMachineModel {
  let IssueWidth = 2;
  let LoadLatency = 3;
}
let SchedModel = KiteModel in {
  def KiteAlu : ProcResource<2>;
  def KiteMem : ProcResource<1>;
  def : WriteRes<WriteAlu, [KiteAlu]>;
  def : WriteRes<WriteMul, [KiteAlu]> { let Latency = 3; }
  def : WriteRes<WriteLoad, [KiteMem]> { let Latency = 3; }
  def : ReadAdvance<ReadAlu, 1, [WriteLoad]>;
  def : InstRW<[WriteAlu], (instrs COPY)>;
  def : InstRW<[WriteMul], (instregex "^SHL[WX]$")>;
}
def : ProcessorModel<"kite-1", KiteModel, [FeatureMul]>;

def KiteInstrInfo : InstrInfo;
def Kite : Target { let InstructionSet = KiteInstrInfo; }
