"""The ComplexPatterns that `--base-offset` declares to be a register plus a constant."""

import math
from copy import copy
from dataclasses import replace

from . import operands
from .context import Context
from .cpp import Term, term
from .errors import BadUsage
from .header import Section
from .operands import Operand
from .options import Offsets
from .records import Record
from .statements import Sides
from .trees import Tree


def guards_of(offsets: Offsets) -> list[Term]:
    return [term("range", offsets.lowest, offsets.highest),
            *([term("multiple_of", offsets.step)] if offsets.step > 1 else [])]


def base_and_offset(operand: Operand) -> tuple[Operand, Operand] | None:
    parts = sorted(operand.parts, key=lambda each: each.kind != "in")
    is_pair = [each.kind for each in parts] == ["in", "imm"] and parts[0].register_class
    return (parts[0], parts[1]) if is_pair else None


def rewritten(tree: Tree, old: Tree, new: Tree) -> Tree:
    """A copy, in which `new` stands for `old` or for its name."""
    if tree is old or (old.name and tree.name == old.name):
        return replace(new, types=new.types + tree.types, transform=tree.transform)
    return replace(tree, children=[rewritten(child, old, new) for child in tree.children])


class Addresses:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._stated = context.options.base_offsets
        self._compounds: dict[str, tuple[Operand, list[Record]]] = {}
        known = [each.name for each in context.records.all("ComplexPattern")]
        for name in self._stated:
            if name not in known:
                raise BadUsage(f"--base-offset {name} is not a ComplexPattern")

    def _is_declared(self, tree: Tree) -> bool:
        return bool(tree.record("ComplexPattern")) and tree.operator in self._stated

    def accept(self, pattern: Record, operand: Operand) -> bool:
        """Whether a ComplexPattern that fills this operand needs no hook."""
        if pattern.name not in self._stated:
            return False
        if operand.register_class:
            return True
        if not base_and_offset(operand):
            self._context.header.omit(f"{pattern} for {operand.record}", "--base-offset for "
                                      "operands that are not one register and one immediate")
            return False
        holder = operands.holder(operand, self._context)
        self._compounds.setdefault(holder, (operand, []))[1].append(pattern)
        return True

    def has_applications(self, tree: Tree) -> bool:
        return any(self._is_declared(each) and each.children for each in tree.walk())

    def variants(self, sides: Sides) -> list[Sides]:
        """A ComplexPattern that is applied to a base and an offset is their sum, or the base."""
        found = next((each for each in sides.matched.walk()
                      if self._is_declared(each) and len(each.children) in (1, 2)), None)
        if not found:
            return [sides]
        base, *rest = found.children
        alone = replace(sides, matched=rewritten(sides.matched, found, base))
        if not rest:
            return self.variants(alone)
        offset, offsets = copy(rest[0]), self._stated[found.operator]
        if not offsets and not offset.tests:
            raise BadUsage(f"--base-offset {found.operator} needs a range, as in =-128..127")
        offset.head = self._context.records.by_name["imm"]
        offset.guards = guards_of(offsets) if offsets else []
        total = Tree(self._context.records.by_name["add"], children=[base, offset])
        summed = replace(sides, matched=rewritten(sides.matched, found, total))
        alone.emitted = rewritten(sides.emitted, offset, Tree(0))
        has_zero = not offsets or offsets.lowest <= 0 <= offsets.highest
        return self.variants(summed) + (self.variants(alone) if has_zero else [])

    def rules(self) -> list[str]:
        return [rule for holder, (operand, patterns) in self._compounds.items()
                for rule in self._rules(holder, operand, patterns)]

    def _rules(self, holder: str, operand: Operand, patterns: list[Record]) -> list[str]:
        """Where several ComplexPatterns fill one operand, an offset must suit them all."""
        context = self._context
        base, offset = base_and_offset(operand) or (operand, operand)
        ranges = [stated for each in patterns if (stated := self._stated[each.name])]
        if not ranges and not offset.constraints:
            raise BadUsage(f"--base-offset {patterns[0]} needs a range, as in =-128..127")
        common = Offsets(max(each.lowest for each in ranges), min(each.highest for each in ranges),
                         math.lcm(*(each.step for each in ranges))) if ranges else None
        address = operand.value_type or context.types.pointer
        held = context.registers.types_of(base.register_class) if base.register_class else []
        if address not in held:
            raise BadUsage(f"--base-offset {patterns[0]}: the base of {operand.record} does not "
                           f"hold {address}; see --pointer")
        register = operands.spell(replace(base, name="base"), context)
        constant = term("imm", '"offset"', *(guards_of(common) if common else offset.constraints))

        def declare(name: str, source: Term, given: Term) -> str:
            parts = (register if each is base else given for each in operand.parts)
            rule = term("rule", source, term("emit", operands.form_of(operand, context), *parts))
            return context.header.declare(Section.RULES, f"{holder}_{name}", lambda: rule)

        typed = context.types.spell(address)
        rules = [declare("with_offset", term("op::add", typed, register, constant),
                         term("imm", '"offset"'))]
        if not common or common.lowest <= 0 <= common.highest:
            rules.append(declare("without_offset", register, term("lit", 0)))
        context.header.omit(operand.record, "addresses of frame slots and symbols as a base")
        return rules
