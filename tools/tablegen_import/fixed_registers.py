"""Gives an instruction a `fixed` operand for each register that patterns take as a value."""

from .context import Context
from .operands import OperandLists
from .records import Record
from .results import outermost_emitted
from .signatures import result_count
from .statements import Sides
from .trees import Tree


def consumer(register: Record, emitted: Tree, lists: OperandLists) -> Record | None:
    """LLVM copies the value to the register before the whole result, so some step may use it."""
    steps = [each.head for each in emitted.walk() if isinstance(each.head, Record)
             and each.head in lists]
    return next((each for each in steps if register in each.records("Uses")),
                next(iter(steps), None))


def settle_fixed_registers(patterns: list[Sides], lists: OperandLists, context: Context) -> None:
    is_listed = context.registers.is_listed
    for pattern in patterns:
        for register in filter(None, (each.record("Register") for each in pattern.outputs)):
            if is_listed(register):
                lists[pattern.record].fix(register, "out")
        for register in filter(None, (each.record("Register") for each in pattern.matched.walk())):
            if is_listed(register) and (user := consumer(register, pattern.emitted, lists)):
                lists[user].fix(register, "in")
    # An instruction's first Def is a further result.
    for pattern in patterns:
        root = outermost_emitted(pattern.emitted)
        for each in pattern.emitted.walk():
            if isinstance(each.head, Record) and each.head in lists:
                wanted = result_count(pattern.matched) if each is root else 1
                first = next(iter(each.head.records("Defs")), None)
                if wanted > len(lists[each.head].outputs) and first and is_listed(first):
                    lists[each.head].fix(first, "out")
