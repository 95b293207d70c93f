// Pairs that overlap each other, a pair's class with a plain register, and a second name.
include "common.td"

let Namespace = "Toy" in {
  def lo : SubRegIndex<32>;
  def hi : SubRegIndex<32, 32>;
}
class Pair<Register low, Register high> : Reg<NAME> {
  let SubRegs = [low, high];
  let SubRegIndices = [lo, hi];
}
def P01 : Pair<R0, R1>;
def P12 : Pair<R1, R2>;
def P23 : Pair<R2, R3>;
def EVEN : RegisterClass<"Toy", [i64], 32, (add P01, P23)>;
def ANYPAIR : RegisterClass<"Toy", [i64], 32, (add P12, P01, P23)>;

def D0 : Pair<F0, F1>;
def D1 : Reg<"d1">;
def DPR : RegisterClass<"Toy", [f64], 64, (add D0, D1)>;

def S0 : Reg<"s0">;
def SP : Reg<"sp"> {
  let SubRegs = [S0];
  let SubRegIndices = [lo];
}
def STACK : RegisterClass<"Toy", [i32], 32, (add SP, S0)>;

def MOVE : Inst<(outs ANYPAIR:$d), (ins EVEN:$a, DPR:$b)> { let Defs = [P12, S0]; }
