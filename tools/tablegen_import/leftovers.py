"""Lists the target's records that no part of the translation reads."""

from .header import Header
from .records import Records, mentioned

# Translated, or read as part of what is.
READ = """
    Target InstrInfo Register RegisterClass RegisterTuples SubRegIndex Instruction Pattern ValueType
    DAGOperand Predicate SDTypeProfile SDTypeConstraint LLVMType TypeInfoGen IntrinsicProperty
    Processor SchedMachineModel ProcResourceKind ProcResourceUnits SchedReadWrite SchedVar
    SchedPredicateBase WriteRes ReadAdvance SchedAlias InstRW ItinRW InstrItinClass
    SubtargetFeature HwMode CallingConv CCAction CalleeSavedRegs""".split()
# Translated where a pattern uses them.
PATTERN_PARTS = ("SDPatternOperator", "ComplexPattern", "SDNodeXForm")
PATTERN_FIELDS = ("Pattern", "PatternToMatch", "ResultInstrs", "Fragments", "OperandTransform")


def list_leftovers(records: Records, header: Header) -> None:
    own = [each for each in records.by_name.values() if not each.is_llvms]
    used = {each for record in own for field in PATTERN_FIELDS
            for each in mentioned(record.get(field))}
    for record in own:
        if record.is_a("Register") and record.records("Aliases"):
            header.omit(record, "the field Aliases")
        if record.is_a("RegisterClass") and record.items("AltOrders"):
            header.omit(record, "the field AltOrders")
        if record.is_a(*READ) or record in used:
            continue
        if record.is_a(*PATTERN_PARTS):
            header.omit(record, "declarations that no pattern uses")
        elif record.classes:
            header.omit(record, f"records of class {record.classes[0]}")
        else:
            header.omit(record, "records without a class")
