"""The library infers flags from patterns, and never sees those for other features or hardware
modes, or those past its limits. So an instruction that only such a pattern describes must state
what that pattern does."""

from contextlib import suppress

from . import trees
from .errors import CannotCarry
from .operands import OperandLists
from .operations import MAX_OPERANDS
from .records import Record, Records, mentioned
from .signatures import effects, signature_of
from .statements import Sides, sides_of
from .trees import Tree

LEVELS = {"reads": ["may_load<>"], "reads_arguments": ["may_load<>"], "writes": ["may_store<>"],
          "reads_and_writes_arguments": ["may_load<>", "may_store<>"],
          "anything": ["may_load<>", "may_store<>", "has_side_effects<>"]}


def effects_in(matched: Tree) -> set[str]:
    found: set[str] = set()
    for each in trees.inline(matched, everything=True).walk():
        if isinstance(each.head, Record):
            found.update(effects(each.head))
            if signature := signature_of(each.head, len(each.children)):
                found.update(signature.attributes, LEVELS.get(signature.memory_level or "", []))
    return found


def described_by(pattern: Record) -> Record | None:
    """TableGen infers only from a result of one instruction."""
    if pattern.is_a("Instruction"):
        return pattern
    steps = [each for each in mentioned(pattern.get("ResultInstrs")) if each.is_a("Instruction")]
    return steps[0] if len(steps) == 1 else None


def fits(matched: Tree) -> bool:
    return all(len(each.children) <= MAX_OPERANDS
               for each in trees.inline(matched, everything=True).walk() if not each.is_choice)


def outside_effects(records: Records, lists: OperandLists,
                    inside: dict[Record, Sides]) -> dict[Record, set[str]]:
    described = {described_by(record) for record, sides in inside.items() if fits(sides.matched)}
    found: dict[Record, set[str]] = {}
    for record in [*lists, *records.all("Pattern")]:
        instruction = described_by(record)
        if instruction and instruction in lists and instruction not in described:
            with suppress(CannotCarry):
                if pattern := sides_of(record, lists):
                    found[instruction] = effects_in(pattern.matched)
                    described.add(instruction)
    return found
