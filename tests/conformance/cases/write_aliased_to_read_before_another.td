// The writes after one that is aliased to a read do no harm.
include "common.td"

def M : Model;
def cpu : Cpu<M>;
def W : SchedWrite;
def V : SchedWrite;
def ADD : Op<[W, V]>;
let SchedModel = M in {
  def R : SchedReadAdvance<1>;
  def : SchedAlias<W, R>;
  def : WriteRes<V, []>;
}
