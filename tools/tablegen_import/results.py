"""Translates the side of a pattern that is emitted."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from . import operands
from .c_reader import Constant, read_transform
from .context import Context
from .cpp import Term, quoted, term
from .errors import CannotCarry, Unreadable
from .expressions import MAX_DEPTH, Leaf, depth, spell_expression
from .halves import halves_joined, index_of
from .operands import LEAF_KINDS, Operand, OperandList, OperandLists
from .records import Record
from .register_sets import offset
from .sources import Source
from .trees import Tree

ON_PARTS = ("EXTRACT_SUBREG", "INSERT_SUBREG", "REG_SEQUENCE")
OTHER_SIZE = "that copy between registers of different sizes"


def passed_through(tree: Tree) -> Tree | None:
    """For a generic instruction that only gives a register another class: that register."""
    indices = [each.record("SubRegIndex") for each in tree.children]
    if any(offset(each) for each in indices if each):
        return None
    match tree.operator, tree.children:
        case (("COPY", [value]) | ("COPY_TO_REGCLASS" | "EXTRACT_SUBREG", [value, _])
              | ("SUBREG_TO_REG", [_, value, _])):
            return value
        case "INSERT_SUBREG", [rest, value, _] if rest.operator == "IMPLICIT_DEF":
            return value
    return None


def outermost_emitted(tree: Tree) -> Tree:
    inner = passed_through(tree)
    return tree if inner is None else outermost_emitted(inner)


def transform_in(tree: Tree) -> tuple[Record, Tree] | None:
    """A transform and its operand."""
    if tree.transform:
        return tree.transform, replace(tree, transform=None)
    if applied := tree.record("SDNodeXForm"):
        return applied, tree.children[0] if tree.children else replace(tree, head=None)
    return None


def keeps_slot(transform: Record) -> bool:
    return transform.record("Opcode").name == "frameindex" and (
        "getTargetFrameIndex" in transform.text("XFormFunction"))


def pair_up(tree: Tree, listed: OperandList) -> Iterator[tuple[Operand | None, list[Tree]]]:
    """Each input with the arguments that it takes, as in TableGen; then any that are left over."""
    rest = list(tree.children)
    inputs = [each for each in listed.inputs if not each.fixed]
    for position, operand in enumerate(inputs):
        can_override = all(each.defaults for each in inputs[position:])
        if operand.defaults and not (rest and can_override):
            yield operand, operand.defaults
        elif rest:
            is_whole = rest[0].record("ComplexPattern") or rest[0].head is operand.record
            count = 1 if is_whole or len(rest) < len(operand.parts) else len(operand.parts) or 1
            yield operand, rest[:count]
            rest = rest[count:]
    for extra in rest:
        yield None, [extra]


def received(tree: Tree, lists: OperandLists,
             by: Operand | None = None) -> Iterator[tuple[Tree, Operand | None]]:
    """Each leaf of a result, with the operand that takes it unchanged. A 0 stands for what a
    transform gives."""
    transformed = transform_in(tree)
    if transformed and keeps_slot(transformed[0]):
        yield from received(transformed[1], lists, by)
    elif transformed:
        yield Tree(0), by
        yield from ((each, None) for each in tree.walk() if each.name)
    elif not tree.children:
        yield tree, by
    elif isinstance(tree.head, Record) and tree.head in lists:
        for operand, given in pair_up(tree, lists[tree.head]):
            for position, each in enumerate(given):
                is_part = operand and len(given) > 1 and position < len(operand.parts)
                yield from received(each, lists,
                                    operand.parts[position] if operand and is_part else operand)
    else:
        is_same = tree.operator == "COPY"
        for child in tree.children:
            yield from received(child, lists, by if is_same else None)


class Result:
    def __init__(self, context: Context, lists: OperandLists, spell: Callable[[Record], str],
                 source: Source, in_registers: dict[Record, str]) -> None:
        self._context = context
        self._lists = lists
        self._spell_instruction = spell
        self._bound = source.bound
        self._inner = source.inner
        self._widths = source.widths
        self._in_registers = in_registers
        self._see_halves = "" if context.options.halves else " (see --halves)"
        self._flags: Term | None = None
        self.early_steps: list[Term] = []
        self.attributes: list[Term] = []
        self.obstacles: list[str] = []  # Why the rule must not match, though its flags still count.
        self.may_ignore_operands = False

    def compare(self, tree: Tree, user: Tree) -> list[Term]:
        """A comparison is a step before its user, or an argument if that takes the flags as one."""
        step = self._value(tree, None)
        made, taker = (self._lists.get(each.record("Instruction") or self._context.types.other)
                       for each in (tree, user))
        if made and taker and any(output.fixed and taker.has_fixed(output.fixed, "in")
                                  for output in made.outputs[:1]):
            self._flags = step
        return [] if self._flags else [step]

    def translate(self, tree: Tree, result_type: Record | None) -> Term:
        if joined := self._joined(tree, result_type):
            return joined
        inner, stated = tree, None
        while (value := passed_through(inner)) is not None and not self._half(inner):
            stated = stated or inner.children[-1].record("RegisterClass")
            inner = value
        translated = self._value(tree, None)
        if self._half(inner):
            holder = stated or self._context.registers.holding(result_type)
            return term("yield", self._context.registers.spell(holder), translated)
        if inner is tree and (tree.children or not (tree.name or tree.record("Register"))):
            return translated
        stated = stated or inner.record("RegisterClass")
        own = self._class_of(inner)
        registers = self._context.registers
        if result_type and own and result_type not in registers.types_of(stated or own):
            if inner is not tree or stated:
                stated = registers.holding(result_type)
        if inner.record("Register"):
            stated = stated or registers.holding(result_type)
        if stated and own and not registers.can_copy(stated, own):
            raise CannotCarry(f"patterns {OTHER_SIZE}{self._see_halves}")
        is_restated = stated and stated is not own
        return term("yield", *([registers.spell(stated)] if stated and is_restated else []),
                    translated)

    def _joined(self, tree: Tree, result_type: Record | None) -> Term | None:
        registers = self._context.registers
        if not self._context.options.halves or not tree.children:
            return None
        stated = [self._context.types.resolve(t) for each in tree.walk() for t in each.types
                  if each.operator == "IMPLICIT_DEF"]
        whole = tree.children[0].record("RegisterClass") or registers.holding(
            result_type or next(iter(stated), None))
        halves = halves_joined(tree, registers.half_indices(whole),
                               self._context.records.by_name["EXTRACT_SUBREG"])
        if not halves:
            return None
        self.attributes.append("tablegen::no_inference")
        return term("yield", registers.spell(whole), *(self._value(each, None) for each in halves))

    def _half(self, tree: Tree) -> tuple[str, Tree] | None:
        """The word that takes a half, and the pair."""
        if tree.operator != "EXTRACT_SUBREG" or not (index := index_of(tree, 1)):
            return None
        pair = tree.children[0]
        indices = self._context.registers.half_indices(self._class_of(pair))
        return (("low", "high")[indices.index(index)], pair) if index in indices else None

    def _class_of(self, tree: Tree) -> Record | None:
        if isinstance(tree.head, Record) and tree.head in self._lists:
            return next((each.register_class for each in self._lists[tree.head].outputs), None)
        return self._bound[tree.name].register_class if tree.name in self._bound else None

    def _value(self, tree: Tree, wanted: Operand | None) -> Term:
        if half := self._half(tree):
            self.attributes.append("tablegen::no_inference")
            return self._checked(term(half[0], self._value(half[1], None)), "in", wanted)
        if (value := passed_through(tree)) is not None:
            self.attributes.append("tablegen::no_inference")
            own, other = self._class_of(value), wanted.register_class if wanted else None
            if own and other and not self._context.registers.can_copy(own, other):
                return self._stand_in(OTHER_SIZE + self._see_halves, wanted)
            return self._value(value, wanted)
        if instruction := tree.record("Instruction"):
            if instruction not in self._lists:
                raise CannotCarry(f"patterns that emit {instruction}" + (
                    self._see_halves if instruction.name in ON_PARTS else ""))
            return self._checked(self._emit(tree, instruction), "in", wanted)
        if transformed := transform_in(tree):
            return self._transformed(tree, *transformed, wanted)
        if tree.operator == "zero_reg" and wanted and wanted.kind == "imm":
            return term("lit", 0)
        if isinstance(tree.head, int) and not tree.name:
            return self._checked(term("lit", tree.head), "imm", wanted)
        node = tree.record("SDNode", "Intrinsic", "PatFrags")
        if node and node.name not in LEAF_KINDS:
            given = [self._value(child, None) for child in tree.children]
            return term(self._context.operations.spell(node, len(given)), *given)
        if tree.name and not tree.children:
            return self._named(tree.name, wanted)
        register = tree.record("Register")
        if register and self._context.registers.is_listed(register):
            return self._checked(self._context.registers.physical(register), "in", wanted)
        return self._stand_in(f"that emit {tree.head}", wanted)

    def _emit(self, tree: Tree, instruction: Record) -> Term:
        listed = self._lists[instruction]
        arguments: list[Term] = []
        for operand, given in pair_up(tree, listed):
            if operand is None and listed.is_variadic:
                self.obstacles.append("that give further operands to a variadic instruction")
            elif operand and len(given) > 1:
                parts = map(self._value, given, operand.parts)
                arguments.append(term("emit", operands.form_of(operand, self._context), *parts))
            else:
                arguments.append(self._value(given[0], operand))
        for register in filter(None, (each.fixed for each in listed.inputs)):
            name = self._in_registers.get(register)
            arguments.append(self._named(name, None) if name else
                             self._flags or self._context.registers.physical(register))
        spelled = self._spell_instruction(instruction)
        if not tree.is_early:
            return term("emit", spelled, *arguments)
        made = quoted(f"early{len(self.early_steps)}")
        self.early_steps.append(term("emit", spelled, *arguments, term("into", made)))
        return term("temp", made)

    def _named(self, name: str, wanted: Operand | None) -> Term:
        if name in self._inner:
            raise CannotCarry("patterns that pass on an inner node")
        if name not in self._bound:
            return term("imm", quoted(name))  # For the library to reject.
        operand = self._bound[name]
        if wanted and bool(wanted.parts) != bool(operand.parts):
            return self._stand_in("that give a register to a compound operand", wanted)
        brief = replace(operand, value_type=operand.value_type if operand.parts else None)
        return self._checked(operands.spell(brief, self._context), operand.kind, wanted)

    def _computed(self, tree: Tree) -> Constant:
        if transformed := transform_in(tree):
            code = transformed[0].text("XFormFunction")
            return read_transform(code, self._computed(transformed[1]), self._context.subtarget)
        if isinstance(tree.head, int) and not tree.name:
            types = [self._context.types.resolve(each).number("Size") for each in tree.types]
            return Constant(tree.head, next(iter(types), None))
        name = tree.name or ""
        if tree.children or name not in self._bound or self._bound[name].kind != "imm":
            raise Unreadable
        return Constant(Leaf(term("imm", quoted(name))), self._widths[name])

    def _transformed(self, tree: Tree, transform: Record, operand: Tree,
                     wanted: Operand | None) -> Term:
        if keeps_slot(transform):
            return self._value(operand, wanted)
        with suppress(Unreadable):
            if depth(value := self._computed(tree).value) <= MAX_DEPTH:
                self.may_ignore_operands |= isinstance(value, int)
                return self._checked(spell_expression(value), "imm", wanted)
        hooks, name = self._context.hooks, operand.name
        result = f"{transform.name}_{name or operand.head}"
        if isinstance(operand.head, int) and not name:
            self.attributes += hooks.transform(transform, operand.head, result, True)
        elif name and not operand.children and not operand.transform:
            given = self._inner.get(name) or [name]
            if given[0] not in self._bound:
                return self._named(name, wanted)
            is_of_constant = given == [name] and self._bound[name].kind == "imm"
            self.attributes += hooks.transform(transform, given, result, is_of_constant)
        else:
            return self._stand_in("that transform something other than an operand", wanted)
        return self._checked(term("temp", quoted(result)), "imm", wanted)

    def _checked(self, value: Term, kind: str, wanted: Operand | None) -> Term:
        """TableGen lets any argument of the right type stand for any operand; ctisel does not."""
        if wanted is None or wanted.kind == kind:
            return value
        return self._stand_in("that give an operand a value of another kind", wanted)

    def _stand_in(self, obstacle: str, wanted: Operand | None) -> Term:
        self.obstacles.append(obstacle)
        if wanted and wanted.register_class:
            return self._context.registers.any_of(wanted.register_class)
        if wanted and wanted.parts:
            parts = [self._stand_in(obstacle, each) for each in wanted.parts]
            return term("emit", operands.form_of(wanted, self._context), *parts)
        if wanted and wanted.kind == "imm":
            return term("lit", 0)
        raise CannotCarry(f"patterns {obstacle}")
