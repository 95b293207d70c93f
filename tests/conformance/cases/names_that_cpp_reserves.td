// Opcodes keep their names and order where C++ needs others.
include "common.td"

def description : BareOp;
def new : BareOp;
def NULL : BareOp;
def new_ : BareOp;
def emit : Unary<[(set GPR:$d, (ctpop GPR:$a))]>;
def op : BareOp;
