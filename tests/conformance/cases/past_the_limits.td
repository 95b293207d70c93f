// More predicates, registers, types and compound operands than the library has room for.
include "common.td"

foreach i = 0...128 in {
  def Has#i : Predicate<"has("#i#")">;
  def OP#i : Unary { let Predicates = [!cast<Predicate>("Has"#i)]; }
}

foreach i = 0...255 in def C#i : Reg<"c"#i>;
def CTL : RegisterClass<"Toy", [i32], 32, (sequence "C%u", 0, 255)> { let isAllocatable = 0; }
foreach i = 0...29 in
def CTL#i : RegisterClass<"Toy", [i32], 32, (add C0)> { let isAllocatable = 0; }
def READ : Unary { let Uses = [C255]; }

def V0 : Reg<"v0">;
def VA : RegisterClass<"Toy", [v2i8, v4i8, v8i8, v16i8, v32i8, v2i16, v4i16, v8i16, v16i16, v2i32,
                               v4i32, v8i32], 256, (add V0)>;
def VB : RegisterClass<"Toy", [v1i64, v2i64, v4i64, v2f16, v4f16, v8f16, v2f32, v4f32, v8f32,
                               v1f64, v2f64, v4f64], 256, (add V0)>;
foreach element = ["i32", "f32"] in
def V#element : RegisterClass<"Toy", !foreach(n, [3, 5, 6, 7, 9, 10, 11, 12, 16, 32, 64, 128, 256],
                                              !cast<ValueType>("v"#n#element)), 256, (add V0)>;
def VALL : RegisterClass<"Toy", !listconcat(VA.RegTypes, VB.RegTypes), 256, (add V0)>;
def VADD : Inst<(outs VALL:$d), (ins VALL:$a), [(set VALL:$d, (add (v4i64 VALL:$a), VALL:$a))]>;

foreach i = 0...32 in {
  def mem#i : Operand<i32> { let MIOperandInfo = (ops GPR, i32imm); }
  def LD#i : Inst<(outs GPR:$d), (ins !cast<Operand>("mem"#i):$at)>;
}
