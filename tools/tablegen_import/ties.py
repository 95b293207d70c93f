"""Of two patterns with the same source, LLVM takes the one that is defined first, and some targets
count on that. Here the later ones get a lower priority."""

from .records import Record
from .statements import Sides
from .trees import Tree


def shape(tree: Tree) -> object:
    return (tree.head, *tree.tests, *tree.types, *map(shape, tree.children))


def position(record: Record) -> list[tuple[str, int]]:
    """Its outermost `defm` comes first."""
    places = [each.rpartition(":") for each in reversed(record.places)]
    return [(file, int(line)) for file, _, line in places if line.isdigit()]


def later_twins(patterns: list[Sides]) -> set[Record]:
    """Only the order within one file is known."""
    first: dict[object, Sides] = {}
    later = set()
    for each in sorted(patterns, key=lambda each: position(each.record)):
        key = (shape(each.matched), *(t for o in each.outputs for t in o.types),
               each.record.number("AddedComplexity"), *each.record.records("Predicates"),
               *(file for file, _ in position(each.record)[:1]))
        if first.setdefault(key, each) is not each:
            later.add(each.record)
    return later
