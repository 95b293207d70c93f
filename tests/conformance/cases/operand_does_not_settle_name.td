// A result's operand does not give a type to a name without a class.
include "common.td"

def D0 : Reg<"d0">;
def WIDE : RegisterClass<"Toy", [i64], 64, (add D0)>;
def POP : Unary;
def P1 : Pat<(ctpop node:$x), (POP GPR:$x)>;
