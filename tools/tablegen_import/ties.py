"""Patterns that get a lower priority, so that they lose against others of the same cost."""

from .operands import OperandLists
from .records import Record
from .registers import Registers
from .statements import Sides
from .trees import Tree


def shape(tree: Tree) -> object:
    return (tree.head, *tree.tests, *tree.types, *map(shape, tree.children))


def position(record: Record) -> list[tuple[str, int]]:
    """Its outermost `defm` comes first."""
    places = [each.rpartition(":") for each in reversed(record.places)]
    return [(file, int(line)) for file, _, line in places if line.isdigit()]


def later_twins(patterns: list[Sides]) -> set[Record]:
    """Of two patterns with the same source, LLVM takes the one that is defined first, and some
    targets count on that. Only the order within one file is known."""
    first: dict[object, Sides] = {}
    later = set()
    for each in sorted(patterns, key=lambda each: position(each.record)):
        key = (shape(each.matched), *(t for o in each.outputs for t in o.types),
               each.record.number("AddedComplexity"), *each.record.records("Predicates"),
               *(file for file, _ in position(each.record)[:1]))
        if first.setdefault(key, each) is not each:
            later.add(each.record)
    return later


def needing_reserved_classes(patterns: list[Sides], lists: OperandLists,
                             registers: Registers) -> set[Record]:
    """A coprocessor's load may match a plain one, but nothing could allocate its result."""
    unallocatable = {instruction for instruction, listed in lists.items()
                     if any(each.register_class and registers.is_all_reserved(each.register_class)
                            for each in listed.free_operands())}
    return {each.record for each in patterns
            if any(step.head in unallocatable for step in each.emitted.walk())}
