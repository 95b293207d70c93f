// A predicate does not use an input.
include "common.td"

def once : PatFrag<(ops node:$a, node:$b), (add node:$a, node:$b), [{ return N->hasOneUse(); }]>;
def POP : Unary;
def P1 : Pat<(once GPR:$x, GPR:$y), (POP GPR:$x)>;
