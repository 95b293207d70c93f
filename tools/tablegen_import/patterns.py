"""Puts sources and results together, as instructions' own patterns and as rules."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from . import operands, trees
from .context import Context
from .cpp import Template, Term, quoted, term
from .errors import CannotCarry
from .operands import LEAF_KINDS, Operand
from .records import Record
from .results import OperandLists, Result, received
from .sources import Source, is_operand
from .standard_operations import shown_type
from .trees import Tree


@dataclass
class Statement:
    """An instruction's pattern: the outputs that it sets, and to what."""

    outputs: list[Tree]
    value: Tree


def own_statement(instruction: Record) -> Statement | None:
    """TableGen matches only the first of an instruction's patterns; the rest name clobbers."""
    listed = [trees.parse(each) for each in instruction.dags("Pattern")]
    if not listed or listed[0].operator == "implicit" or any(map(trees.is_disabled, listed)):
        return None
    if listed[0].operator != "set" or not listed[0].children:
        return Statement([], trees.inline(listed[0]))
    *outputs, value = listed[0].children
    return Statement(outputs, trees.inline(value))


def result_of(pattern: Record) -> Tree:
    if len(results := pattern.dags("ResultInstrs")) != 1:
        raise CannotCarry("patterns without exactly one result")
    return trees.inline(trees.parse(results[0]), everything=True)


def settle_operand_kinds(patterns: list[Record], lists: OperandLists) -> None:
    """An LLVM immediate may be a symbol too. It becomes one here if that is all it ever gets."""
    uses: list[tuple[Tree, Operand | None]] = []
    for record in [*lists, *patterns]:
        try:
            if record not in lists:
                source = trees.inline(trees.parse(record.get("PatternToMatch")))
                leaves = {each.name: each for each in source.walk() if each.name}
                uses += [(leaves.get(leaf.name or "", leaf), operand)
                         for leaf, operand in received(result_of(record), lists)]
            elif statement := own_statement(record):
                uses += [(each, lists[record].by_name.get(each.name or ""))
                         for each in statement.value.walk()]
        except CannotCarry:
            continue  # It is listed when its turn comes to be translated.
    kinds: dict[int, set[str]] = {}
    for leaf, operand in uses:
        if kind := "imm" if isinstance(leaf.head, int) else LEAF_KINDS.get(leaf.operator):
            kinds.setdefault(id(operand), set()).add(kind)
    for _, operand in uses:
        if operand and operand.kind in ("imm", "label") and len(kinds.get(id(operand), ())) == 1:
            operand.kind = next(iter(kinds[id(operand)]))


class Patterns:
    def __init__(self, context: Context, lists: OperandLists,
                 spell_instruction: Callable[[Record], str]) -> None:
        self._context = context
        self._lists = lists
        self._spell_instruction = spell_instruction

    def needs_rule(self, instruction: Record, statement: Statement) -> bool:
        """An own pattern passes on every operand as it is, and has no others."""
        return any(each.defaults for each in self._lists[instruction].inputs) or any(
            each.transform or (is_operand(each) and not each.name)
            for each in statement.value.walk())

    def own(self, instruction: Record, statement: Statement) -> list[Term]:
        """The attributes that give an instruction its pattern."""
        listed = self._lists[instruction]
        source = Source(self._context, listed.by_name)
        outputs = [self._output(each, listed.by_name) for each in statement.outputs]
        expected = next((each.value_type for each in listed.outputs), None)
        value = source.translate(statement.value, expected)
        spelled = term("set", *outputs, value) if outputs else value
        if has_registers(statement):
            self._context.header.omit(instruction, "the matching of patterns that name a register, "
                                      "which stay as meanings")
            return [term("meaning", spelled)]
        return [term("pattern", spelled), *dict.fromkeys(source.attributes),
                self._context.types.typing()]

    def _output(self, tree: Tree, listed: dict[str, Operand]) -> Term:
        if register := tree.record("Register"):
            return self._context.registers.physical(register)
        name, head = tree.name or "", tree.head if isinstance(tree.head, Record) else None
        stated = tree.record("ValueType") or next(iter(tree.types), None)
        own_class = head and operands.register_class_of(head, self._context)
        if not own_class and name in listed:
            own_class = listed[name].register_class
        holder = self._context.registers.spell(own_class or self._context.registers.holding(stated))
        if stated and name in listed:
            listed[name].constraints.append(self._context.types.spell(stated))
        return term("out", quoted(name), holder)

    def own_as_rule(self, instruction: Record, statement: Statement) -> Template:
        leaves = {each.name: each for each in statement.value.walk()}
        given = [replace(leaves.get(each.name, Tree(None, each.name)), types=[])
                 for each in self._lists[instruction].inputs if not each.defaults]
        for each in given:
            each.head = None if isinstance(each.head, int) else each.head
        return self._rule(instruction, statement.value, Tree(instruction, children=given))

    def rule(self, pattern: Record) -> Template | None:
        source = trees.parse(pattern.get("PatternToMatch"))
        if trees.is_disabled(source) or not pattern.dags("ResultInstrs"):
            return None
        return self._rule(pattern, trees.inline(source), result_of(pattern))

    def _rule(self, record: Record, matched: Tree, emitted: Tree) -> Template:
        obstacles = self._replace_registers(matched)
        leaves = list(received(emitted, self._lists))
        self._copy_types(leaves, matched, emitted)
        receivers = {leaf.name or "": operand for leaf, operand in reversed(leaves) if operand}
        source = Source(self._context, receivers)
        expected = self._result_type(emitted)
        pattern = source.translate(matched, expected)
        result = Result(self._context, self._lists, self._spell_instruction, source.bound)
        spelled = result.translate(emitted, shown_type(matched, self._context.types))

        attributes = [*source.attributes, *result.attributes, *self._context.conditions(record)]
        for obstacle in obstacles + result.obstacles:
            self._context.header.omit(record, f"patterns {obstacle}, which stay but never match")
            attributes.append(term("where", term("lit", 0)))
        if source.invented or result.obstacles:
            attributes.append(term("waive", quoted("source-operand-dead")))
        return term("rule", pattern, spelled, *dict.fromkeys(attributes),
                    self._context.types.typing())

    def _replace_registers(self, matched: Tree) -> list[str]:
        """Puts the class of each register in its place, and returns why the rule must not match."""
        obstacles = []
        for each in matched.walk():
            if register := each.record("Register"):
                each.head = self._context.registers.class_with(register)
                obstacles.append("that match a particular register")
        return obstacles

    def _copy_types(self, leaves: list[tuple[Tree, Operand | None]], matched: Tree,
                    emitted: Tree) -> None:
        """In ctisel only a source states types, so those that a result states move there."""
        matched.types = matched.types + emitted.types
        for leaf, _ in leaves:
            if leaf is emitted or not leaf.name:
                continue
            register_class = leaf.record("RegisterClass")
            implied = (operands.sole_type(register_class, self._context) if register_class
                       else leaf.record("ValueType"))
            for each in matched.walk():
                if each.name == leaf.name:
                    each.asked = each.asked + leaf.types + ([implied] if implied else [])

    def _result_type(self, emitted: Tree) -> Record | None:
        if not isinstance(emitted.head, Record) or emitted.head not in self._lists:
            return None
        outputs = self._lists[emitted.head].outputs
        return outputs[0].value_type if outputs else None


def has_registers(statement: Statement) -> bool:
    return any(each.record("Register") for each in [*statement.outputs, *statement.value.walk()])
