// A misspelled name is first reported as the input that is missing.
include "common.td"

def ADD : Binary<[(set GPR:$d, (add GPR:$a, GPR:$c))]>;
