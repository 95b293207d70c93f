// Nothing extends to the only legal integer type from a legal one.
include "common.td"

def EXT : Unary<[(set GPR:$d, (sext GPR:$a))]>;
