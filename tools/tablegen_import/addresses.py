"""The ComplexPatterns that `--base-offset` or `--address` declares to be a sum of registers and
constants. A compound operand that one fills gets a rule for each way to write that sum."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from . import operands
from .context import Context
from .cpp import Template, Term, quoted, term
from .errors import BadUsage
from .header import Section
from .operands import Operand
from .options import AddressPart, Offsets
from .records import Record
from .statements import Sides
from .trees import Tree, rewritten

NO_STACK_POINTER = "frame slots as a base; see --stack-pointer"


def guards_of(part: AddressPart) -> list[Term]:
    if not isinstance(part, Offsets):
        return []
    return [term("range", part.lowest, part.highest),
            *([term("multiple_of", part.step)] if part.step > 1 else [])]


def is_offset(part: AddressPart) -> bool:
    return part == "imm" or isinstance(part, Offsets)


def may_be_absent(part: AddressPart) -> bool:
    return part == "imm" or (isinstance(part, Offsets) and part.lowest <= 0 <= part.highest)


def common(first: AddressPart, second: AddressPart) -> AddressPart | None:
    if isinstance(first, Offsets) and isinstance(second, Offsets):
        both = Offsets(max(first.lowest, second.lowest), min(first.highest, second.highest),
                       math.lcm(first.step, second.step))
        return both if both.lowest <= both.highest else None
    if "imm" in (first, second) and is_offset(first) and is_offset(second):
        return second if first == "imm" else first
    return first if first == second else None


class Addresses:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._options = context.options
        self._compounds: dict[str, Operand] = {}  # By nonterminal.
        known = [each.name for each in context.records.all("ComplexPattern")]
        for name in (*self._options.base_offsets, *self._options.addresses):
            if name not in known:
                raise BadUsage(f"{self._option(name)} is not a ComplexPattern")

    def _option(self, name: str) -> str:
        return f"{'--address' if name in self._options.addresses else '--base-offset'} {name}"

    def _is_declared(self, name: str) -> bool:
        return name in self._options.base_offsets or name in self._options.addresses

    def _parts(self, name: str, are_registers: list[bool]) -> list[AddressPart] | None:
        """What the options say of a ComplexPattern, if that suits operands of these kinds."""
        if are_registers == [True] and self._is_declared(name):
            return ["reg"]
        if name in self._options.base_offsets and sorted(are_registers) == [False, True]:
            return ["reg" if each else self._options.base_offsets[name] or "imm"
                    for each in are_registers]
        stated = self._options.addresses.get(name, [])
        return stated if [each == "reg" for each in stated] == are_registers else None

    def _parts_in(self, pattern: Record, operand: Operand) -> list[AddressPart] | None:
        places = operand.parts or [operand]
        if not self._is_declared(pattern.name):
            return None
        parts = self._parts(pattern.name, [each.kind == "in" for each in places])
        if not all(each.register_class or each.kind == "imm" for each in places) or not parts or (
                "slot" in parts and not operand.parts):
            self._context.header.omit(f"{pattern} for {operand.record}", "--base-offset and "
                                      "--address for operands that have other parts")
            return None
        if any(part == "imm" and not place.constraints for part, place in zip(parts, places)):
            raise BadUsage(f"{self._option(pattern.name)} needs a range, as in -128..127")
        return parts

    def settle(self, pattern: Record, operand: Operand) -> None:
        """Where several ComplexPatterns fill one compound operand, an address suits them all."""
        if operand.parts and (parts := self._parts_in(pattern, operand)):
            known = self._context.address_parts.get(operand.record, tuple(parts))
            both = tuple(each for each in map(common, known, parts) if each is not None)
            if len(both) != len(parts):
                raise BadUsage(f"{self._option(pattern.name)} has no address in common with "
                               f"another ComplexPattern that fills {operand.record}")
            self._context.address_parts[operand.record] = both

    def guards(self, pattern: Record, operand: Operand) -> list[Term] | None:
        """For a ComplexPattern that fills this operand. None if it takes a hook."""
        if not (parts := self._parts_in(pattern, operand)):
            return None
        if parts == ["reg"] and not self._options.stack_pointer:
            self._context.header.omit(pattern, NO_STACK_POINTER)
        if not operand.parts:
            return guards_of(parts[0]) or operand.constraints if is_offset(parts[0]) else []
        self.settle(pattern, operand)
        self._compounds.setdefault(operands.holder(operand, self._context), operand)
        return []

    def variants(self, sides: Sides) -> list[Sides]:
        """A ComplexPattern that is applied to its parts is their sum, with or without an offset."""
        for found in sides.matched.walk():
            if not (found.record("ComplexPattern") and found.children):
                continue
            are_registers = [not (each.tests or each.record("Operand") or each.operator == "imm")
                             for each in found.children]
            if (parts := self._parts(found.operator, are_registers)) and "slot" not in parts:
                return [each for variant in self._sums(sides, found, parts)
                        for each in self.variants(variant)]
        return [sides]

    def _sums(self, sides: Sides, found: Tree, parts: list[AddressPart]) -> Iterator[Sides]:
        by_name = self._context.records.by_name
        for present in presences(parts):
            terms: list[Tree] = []
            emitted = sides.emitted
            for part, child, is_present in zip(parts, found.children, present):
                if part == "imm" and not child.tests:
                    raise BadUsage(f"{self._option(found.operator)} needs a range, as in -128..127")
                if not is_present:
                    emitted = rewritten(emitted, child, Tree(part if isinstance(part, int) else 0))
                elif part == "reg":
                    terms.insert(sum(each.operator != "imm" for each in terms), child)
                else:
                    terms.append(replace(child, head=by_name["imm"], guards=guards_of(part)))
            total = reduce(lambda a, b: Tree(by_name["add"], children=[a, b]), terms)
            yield replace(sides, matched=rewritten(sides.matched, found, total), emitted=emitted)

    def rules(self) -> list[str]:
        return [rule for holder, operand in self._compounds.items()
                for rule in self._rules(holder, operand)]

    def _rules(self, holder: str, operand: Operand) -> Iterator[str]:
        context = self._context
        parts = list(context.address_parts[operand.record])
        held = [each for each in operands.types_held(operand.record, context) if all(
            each in context.registers.types_of(part.register_class)
            for part in operand.parts if part.register_class)]
        if not held:
            raise BadUsage(f"the registers of {operand.record} do not hold its address; "
                           "see --pointer")
        for address in map(context.types.spell, held):
            for present in [] if "slot" in parts else presences(parts):
                has_offset = any(is_offset(part) and each for part, each in zip(parts, present))
                yield self._declare(f"{holder}_with{'' if has_offset else 'out'}_offset",
                                    self._sum_rule(operand, parts, present, address))
            if form := self._slot_form(holder, operand, parts):
                slot = term("slot", '"slot"', address)
                yield self._declare(f"{holder}_in_frame",
                                    term("rule", slot, term("emit", form, slot)))
            else:
                context.header.omit(operand.record, NO_STACK_POINTER)
        context.header.omit(operand.record, "symbols as a base or an offset")

    def _declare(self, name: str, rule: Template) -> str:
        return self._context.header.declare(Section.RULES, name, lambda: rule, key=rule)

    def _sum_rule(self, operand: Operand, parts: list[AddressPart], present: tuple[bool, ...],
                  address: str) -> Template:
        names = iter(("base", "index", *(f"index{n}" for n in range(2, len(parts)))))
        registers: list[Term] = []
        constants: list[Term] = []
        given: list[Term] = []
        for part, place, is_present in zip(parts, operand.parts, present):
            if not is_present:
                given.append(term("lit", part if isinstance(part, int) else 0))
            elif part == "reg":
                given.append(term("in", quoted(next(names)), operands.holder(place, self._context),
                                  *([] if place.value_type else [address])))
                registers.append(given[-1])
            else:
                name = quoted(f"offset{len(constants) or ''}")
                given.append(term("imm", name))
                constants.append(term("imm", name, address, *guards_of(part) or place.constraints))
        total = reduce(lambda a, b: term("op::add", a, b), registers + constants)
        return term("rule", total, term("emit", operands.form_of(operand, self._context), *given))

    def _slot_form(self, holder: str, operand: Operand, parts: list[AddressPart]) -> str | None:
        """A frame slot is the stack pointer plus an offset, which only the allocator knows."""
        context, registers = self._context, self._context.registers
        bases = [each.register_class for each in operand.parts if each.register_class]
        stack = registers.stack_pointer_in(bases[0]) if len(bases) == 1 else None
        if "slot" not in parts and not (stack and sum(map(is_offset, parts)) == 1):
            return None
        slot, text = term("slot", '"slot"'), operands.syntax_of(operand)
        pieces = []
        for number, (part, place) in enumerate(zip(parts, operand.parts)):
            value: Term
            if part == "reg" and stack:
                shown, value = registers.spelling_of(stack), term("lit", stack.number)
            elif isinstance(part, int):
                shown, value = str(part), term("lit", part)
            else:
                guards = guards_of(part) or place.constraints
                shown, value = "${slot}", term("checked", slot, *guards) if guards else slot
            text = text.replace(f"${{{place.name}}}", shown)
            pieces.append(term("piece", quoted(str(number)), value))
        name = context.header.declare(Section.OPERANDS, f"{holder}_slot_form", lambda: term(
            "form", holder, term("operands", slot), term("assembly", quoted(text)),
            term("encoding", *pieces)))
        context.forms[name] = None
        return name


def presences(parts: list[AddressPart]) -> Iterator[tuple[bool, ...]]:
    """Each choice of the parts that make up the sum."""
    choices = [(True, False) if may_be_absent(each) else (not isinstance(each, int),)
               for each in parts]
    return filter(any, itertools.product(*choices))
