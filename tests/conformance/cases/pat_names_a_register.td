// A Pat that matches a particular register infers too.
include "common.td"

def STORE0 : Inst<(outs), (ins GPR:$a)>;
def P1 : Pat<(store R0, GPR:$p), (STORE0 GPR:$p)>;
