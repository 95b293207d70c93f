// Processors may share a model or have none.
include "common.td"

def M : Model;
def one : Cpu<M>;
def : ProcessorModel<"M", M, []>;
def none : Cpu<NoSchedModel>;
def P : Cond;
let SchedModel = M in {
  def W : SchedWriteRes<[]>;
  def Late : SchedReadAdvance<2>;
  def R : SchedReadVariant<[SchedVar<P, [Late]>, SchedVar<NoSchedPred, [NoReadAdvance]>]>;
}
def ADD : Op<[W, R, NoReadAdvance]>;
