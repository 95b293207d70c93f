include "common.td"

// An operand that is its own only part.
def own_part : Operand<i32> { let MIOperandInfo = (ops !cast<Operand>("own_part")); }
def version : SDNodeXForm<imm, [{ return getI32Imm(Subtarget->getVersion(), SDLoc(N)); }]>;
def TAG : Inst<(outs GPR:$d), (ins GPR:$a, own_part:$k)>;
def : Pat<(ctpop GPR:$a), (TAG $a, (version (i32 0)))>;

// The names of these two types have the same hash.
def E0 : Reg<"e0">;
def X0 : Reg<"x0">;
def EXN : RegisterClass<"Toy", [exnref], 32, (add E0)> { let Size = 32; }
def EXTERN : RegisterClass<"Toy", [externref], 32, (add X0)> { let Size = 32; }

// Its pattern is past the limit of a node's operands, and still decides its flags.
def Many : SDNode<"ToyISD::MANY", SDTypeProfile<1, 9, !foreach(n, !range(10), SDTCisVT<n, i32>)>,
                  [SDNPMayLoad]>;
def FILL : Inst<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (Many GPR:$a, GPR:$a, GPR:$a, GPR:$a,
                                                                 GPR:$a, GPR:$a, GPR:$a, GPR:$a, GPR:$a))]>;

// Predicates without names.
def Small : Model;
let SchedModel = Small in {
  def Quick : SchedWriteRes<[]>;
  def Slow : SchedWriteRes<[]> { let Latency = 3; }
  def Either : SchedWriteVariant<[SchedVar<SchedPredicate<[{1}]>, [Quick]>,
                                  SchedVar<SchedPredicate<[{0}]>, [Slow]>]>;
  def : InstRW<[Either], (instrs TAG)>;
  def : InstRW<[Quick], (instregex "REG_SEQUENCE$", "FILL$")>;
}
def small : Cpu<Small>;

// The low halves of these pairs are just the registers of a class.
def lo : SubRegIndex<32>;
def hi : SubRegIndex<32, 32>;
def L0 : Reg<"l0">;
def H0 : Reg<"h0">;
def D0 : Reg<"d0"> { let SubRegs = [L0, H0]; let SubRegIndices = [lo, hi]; }
def LOW : RegisterClass<"Toy", [i32], 32, (add L0)>;
def HIGH : RegisterClass<"Toy", [i32], 32, (add H0)>;
def BOTH : RegisterClass<"Toy", [i64], 64, (add D0)>;
def WIDEN : Inst<(outs BOTH:$d), (ins LOW:$a), [(set BOTH:$d, (sext LOW:$a))]>;
def : Pat<(sext_inreg BOTH:$a, i32), (WIDEN (EXTRACT_SUBREG $a, lo))>;
