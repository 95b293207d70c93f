"""Reads an instruction's own pattern, or a Pat, as a tree to match and a tree to emit."""

from dataclasses import dataclass, field, replace

from . import trees
from .errors import CannotCarry
from .operands import OperandLists
from .records import Record
from .trees import Tree


@dataclass
class Sides:
    record: Record
    matched: Tree
    emitted: Tree
    outputs: list[Tree] = field(default_factory=list)  # What an instruction's own pattern sets.
    is_derived: bool = False  # TableGen does not have it. Only such a pattern has the next two.
    also_from: tuple[Record, ...] = ()  # The other patterns that it is made of.
    compare: Tree | None = None  # It is emitted first, and sets the flags.

    @property
    def is_own(self) -> bool:
        return self.record.is_a("Instruction") and not self.is_derived

    @property
    def steps(self) -> list[Tree]:
        return [*([self.compare] if self.compare else []), self.emitted]


def renamed(tree: Tree, taken: set[str | None]) -> Tree:
    """A copy that can be put together with a pattern that has these names."""
    return replace(tree, name=f"{tree.name}_" if tree.name and tree.name in taken else tree.name,
                   children=[renamed(child, taken) for child in tree.children])


def own_sides(instruction: Record, lists: OperandLists) -> Sides | None:
    """TableGen matches only the first of an instruction's patterns; the rest name clobbers."""
    listed = [trees.parse(each) for each in instruction.dags("Pattern")]
    if not listed or listed[0].operator == "implicit" or any(map(trees.is_disabled, listed)):
        return None
    is_set = listed[0].operator == "set" and listed[0].children
    *outputs, value = listed[0].children if is_set else listed[:1]
    matched = trees.inline(value)
    leaves = {each.name: each for each in matched.walk()}
    given = [replace(leaves.get(each.name, Tree(None, each.name)), types=[], children=[])
             for each in lists[instruction].inputs if not each.defaults and not each.fixed]
    for each in given:
        each.head = None if isinstance(each.head, int) else each.head
    return Sides(instruction, matched, Tree(instruction, children=given), outputs)


def sides_of(record: Record, lists: OperandLists) -> Sides | None:
    """None if there is no pattern, or TableGen takes it as turned off."""
    if record in lists:
        return own_sides(record, lists)
    source, results = trees.parse(record.get("PatternToMatch")), record.dags("ResultInstrs")
    if trees.is_disabled(source) or not results:
        return None
    if len(results) != 1:
        raise CannotCarry("patterns without exactly one result")
    return Sides(record, trees.inline(source),
                 trees.inline(trees.parse(results[0]), everything=True))
