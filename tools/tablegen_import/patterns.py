"""Puts sources and results together, as instructions' own patterns and as rules."""

import re
from collections.abc import Callable
from dataclasses import replace

from . import operands
from .addresses import Addresses
from .comparisons import is_word
from .context import Context
from .cpp import Template, Term, quoted, term
from .idioms import apart
from .operands import LEAF_KINDS, Operand, OperandLists
from .records import Record
from .report import Outcome
from .results import Result, received
from .signatures import result_count
from .sources import Source, is_operand
from .standard_operations import shown_type
from .statements import Sides
from .trees import Tree
from .type_hints import TypeHints
from .value_types import ValueTypes


def is_pointer(leaf: Tree) -> bool:
    """Whether the pattern gives it the type iPTR."""
    complex_pattern = leaf.record("ComplexPattern")
    stated = [*leaf.types, complex_pattern.record("Ty") if complex_pattern else leaf.head]
    return LEAF_KINDS.get(leaf.operator) == "symbol" or "iPTR" in map(str, stated)


class Patterns:
    def __init__(self, context: Context, lists: OperandLists,
                 spell_instruction: Callable[[Record], str]) -> None:
        self._context = context
        self._lists = lists
        self._spell_instruction = spell_instruction
        self.addresses = Addresses(context)

    def is_for_another_mode(self, pattern: Sides) -> bool:
        """As in TableGen, a pattern is for the hardware modes in which its types agree."""
        leaves = [(leaf, operand.record) for leaf, operand in received(pattern.emitted, self._lists)
                  if operand]

        def agrees(types: ValueTypes) -> bool:
            hints = TypeHints(types, pattern.matched, pattern.emitted)
            return hints.agree_with(pattern.emitted, leaves)

        others = self._context.types_of_other_modes
        return bool(others) and not agrees(self._context.types) and any(map(agrees, others))

    def needs_rule(self, pattern: Sides) -> bool:
        """An own pattern passes on every operand as it is, and has no others."""
        listed = self._lists[pattern.record]
        if self._names_flag(pattern):
            return False
        return (any(each.defaults or each.fixed for each in listed.outputs + listed.inputs)
                or 0 < result_count(pattern.matched) < len(pattern.outputs) == len(listed.outputs)
                or self._variants(pattern)[0].matched is not pattern.matched
                or any(each.transform or is_operand(each) != bool(each.name)
                       for each in pattern.matched.walk()))

    def _variants(self, pattern: Sides) -> list[Sides]:
        return [each for source in apart(pattern.matched, self._context)
                for each in self.addresses.variants(replace(pattern, matched=source))]

    def _names_flag(self, pattern: Sides) -> bool:
        named = [each.record("Register") for each in [*pattern.outputs, *pattern.matched.walk()]]
        return not all(map(self._context.registers.is_listed, filter(None, named)))

    def _source(self, pattern: Sides, receivers: dict[str, Operand]) -> Source:
        hints = TypeHints(self._context.types, pattern.matched, pattern.emitted)
        for leaf in pattern.matched.walk():  # Its receiver may settle an iPTR.
            taker = receivers.get(leaf.name or "")
            if is_pointer(leaf) and leaf.asked:
                hints.assume(leaf, self._context.types.resolve(leaf.asked[0]))
            elif is_pointer(leaf) and taker and not taker.is_pointer:
                if not leaf.record("ComplexPattern") or is_word(taker.value_type):
                    hints.assume(leaf, taker.value_type or self._context.types.pointer)
        return Source(self._context, receivers, hints, self.addresses.guards)

    def own(self, pattern: Sides, outcome: Outcome) -> list[Term]:
        """The attributes that give an instruction its pattern."""
        listed = self._lists[pattern.record]
        source = self._source(pattern, listed.by_name)
        outputs = [self._output(each, listed.by_name) for each in pattern.outputs]
        value = source.translate(pattern.matched, self._result_type(pattern.emitted))
        spelled = term("set", *outputs, value) if outputs else value
        if self._names_flag(pattern):
            outcome.obstacles.append("patterns that name a register of no class, which stay as "
                                     "meanings")
            return [term("meaning", spelled)]
        attributes = [term("pattern", spelled), *dict.fromkeys(source.attributes)]
        self._assess(pattern, attributes, outcome)
        return [*attributes, self._context.types.typing()]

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

    def rules(self, pattern: Sides, outcome: Outcome) -> list[Template]:
        for first in pattern.outputs[:1]:
            pattern.matched.types += first.types + [*filter(None, [first.record("ValueType")])]
        variants = self._variants(pattern)
        outcomes = [Outcome() for _ in variants]
        rules = list(map(self._rule, variants, outcomes))
        outcome.take(min(outcomes, key=lambda each: (len(each.obstacles), len(each.hooks))))
        return rules

    def _rule(self, pattern: Sides, outcome: Outcome) -> Template:
        matched, emitted = pattern.matched, pattern.emitted
        in_registers = self._replace_registers(matched)
        leaves = [each for step in pattern.steps for each in received(step, self._lists)]
        self._copy_types(leaves, matched, emitted)
        source = self._source(pattern, {leaf.name or "": operand
                                        for leaf, operand in reversed(leaves) if operand})
        translated = source.translate(matched, self._result_type(emitted))
        result = Result(self._context, self._lists, self._spell_instruction, source, in_registers)
        steps = result.compare(pattern.compare, emitted) if pattern.compare else []
        steps.append(result.translate(
            emitted, shown_type(matched, self._context.types) or source.hints.of(matched)))

        records = [*pattern.also_from, pattern.record]
        attributes = [*source.attributes, *result.attributes, *self._context.conditions(*records)]
        if pattern.is_derived:
            attributes += ["tablegen::no_inference",
                           term("waive", quoted("ambiguous-rules"), quoted("shadowed-rule"))]
        if result.obstacles:
            outcome.obstacles += [f"patterns {each}, which stay but never match"
                                  for each in result.obstacles]
            attributes += [term("where", term("lit", 0)),
                           term("waive", quoted("empty-guard"), quoted("shadowed-rule"))]
        if source.invented or result.obstacles or result.may_ignore_operands:
            attributes.append(term("waive", quoted("source-operand-dead")))
        self._assess(pattern, [translated, *attributes], outcome)
        return term("rule", translated, *result.early_steps, *steps, *dict.fromkeys(attributes),
                    self._context.types.typing())

    def _assess(self, pattern: Sides, words: list[Term], outcome: Outcome) -> None:
        text = " ".join(map(str, words))
        outcome.hooks += re.findall(r"hooks::(?!if_written)\w+", text)
        outcome.operations += self._context.own_operations_in(text)
        steps = filter(None, (each.record("Instruction") for each in pattern.emitted.walk()))
        if not self._context.features.can_hold([pattern.record, *steps]):
            outcome.obstacles.append("patterns whose Predicates, with those of their instructions, "
                                     "contradict each other")

    def _replace_registers(self, matched: Tree) -> dict[Record, str]:
        """A register in a source takes any value. Returns the name of that value for each."""
        names = {}
        for each in matched.walk():
            if register := each.record("Register"):
                fixed = operands.fixed_operand(register, "in", self._context)
                each.head, each.name = fixed.register_class, each.name or fixed.name
                names[register] = each.name
        return names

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
