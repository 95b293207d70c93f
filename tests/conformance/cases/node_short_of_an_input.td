// The operand list is compared before operands are counted.
include "common.td"

def ADD : Binary<[(set GPR:$d, (add GPR:$a))]>;
