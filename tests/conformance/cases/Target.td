// This file has the name of one of LLVM's, and its records are the target's own all the same.
include "common.td"

def Slow : SchedWrite;
def MUL : Op<[Slow]>;
def Small : Model;
let SchedModel = Small in {
  def Unit : ProcResource<1>;
  def : WriteRes<Slow, [Unit]> { let Latency = 3; }
}
def small : Cpu<Small>;
