include "common.td"

// An operand that is its own only part.
def own_part : Operand<i32> { let MIOperandInfo = (ops !cast<Operand>("own_part")); }
def version : SDNodeXForm<imm, [{ return getI32Imm(Subtarget->getVersion(), SDLoc(N)); }]>;
def TAG : Inst<(outs GPR:$d), (ins GPR:$a, own_part:$k)>;
def : Pat<(ctpop GPR:$a), (TAG $a, (version (i32 0)))>;

// The names of these two types have the same hash.
def E0 : Reg<"e0">;
def X0 : Reg<"x0">;
def EXN : RegisterClass<"Toy", [exnref], 32, (add E0)> { let Size = 32; }
def EXTERN : RegisterClass<"Toy", [externref], 32, (add X0)> { let Size = 32; }
