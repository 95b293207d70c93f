// An intrinsic is no instruction either.
include "common.td"

def int_toy_it : UnaryIntrinsic<[IntrNoMem]>;
def P1 : Pat<(ctpop GPR:$x), (int_toy_it GPR:$x)>;
