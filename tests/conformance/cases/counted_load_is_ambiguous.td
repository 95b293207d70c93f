// With two legal integer types, ctpop's result says nothing about its operand.
include "common.td"

def D0 : Reg<"d0">;
def WIDE : RegisterClass<"Toy", [i64], 64, (add D0)>;
def POPM : Unary<[(set GPR:$d, (ctpop (load GPR:$a)))]>;
