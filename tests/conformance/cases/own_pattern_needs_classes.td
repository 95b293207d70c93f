// In an instruction's own pattern a name needs a class or a type.
include "common.td"

def POP : Unary<[(set GPR:$d, (ctpop node:$a))]>;
