// Patterns for another hardware mode still give their instructions flags.
include "common.td"

def IsWide : Predicate<"wide()">;
def Wide : HwMode<"+wide", [IsWide]>;
def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def XR : RegisterClass<"Toy", [Word], 32, (add R0)> {
  let RegInfos = RegInfoByHwMode<[DefaultMode, Wide], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]>;
}
def ADDD : Inst<(outs XR:$d), (ins XR:$a, XR:$b)>;
def : Pat<(i64 (add XR:$a, XR:$b)), (ADDD XR:$a, XR:$b)>, Requires<[IsWide]>;
def LDD : Inst<(outs XR:$d), (ins XR:$a), [(set XR:$d, (i64 (load XR:$a)))]>;
