// An intrinsic's operands have its types.
include "common.td"

def int_toy_it : UnaryIntrinsic<[IntrNoMem]>;
def IT : Inst<(outs GPR:$d), (ins FPR:$a), [(set GPR:$d, (int_toy_it FPR:$a))]>;
