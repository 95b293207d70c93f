"""Rules for the standard branches, comparisons and selects, where LLVM's C++ lowers those to nodes
of the target's own. `--conditional` names such a node, and the node that sets the flags for it."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from . import trees
from .c_reader import CONDITION_CODES
from .comparisons import CODE_NAMES, tested_tree
from .context import Context
from .errors import BadUsage
from .guards import takes_constant
from .operands import LEAF_KINDS
from .outside_flags import effects_in
from .standard_operations import FLOAT_COMPARISONS
from .statements import Sides, renamed
from .trees import Tree, rewritten
from .type_hints import TypeHints
from .value_types import is_float


@dataclass
class Conditional:
    """A pattern of a node that tests a condition, with its operands sorted by their roles."""

    pattern: Sides
    condition: Tree
    label: list[Tree]
    values: list[Tree]


def is_constant(tree: Tree) -> bool:
    return not tree.children and (
        isinstance(tree.head, int) or LEAF_KINDS.get(tree.operator) == "imm" or
        bool(tree.record("CondCode")))


def is_load(tree: Tree) -> bool:
    return "may_load<>" in effects_in(replace(tree, children=[Tree(None) for _ in tree.children]))


def read_conditional(pattern: Sides) -> Conditional | None:
    """The last constant is the condition. A register that the pattern names holds the flags."""
    given = [each for each in pattern.matched.children if not each.record("Register")]
    condition = next(filter(is_constant, reversed(given)), None)
    if not condition or pattern.matched.name or pattern.matched.tests:
        return None
    return Conditional(pattern, condition, [each for each in given if each.operator == "bb"],
                       [each for each in given if each.operator != "bb" and each is not condition])


class Conditionals:
    def __init__(self, context: Context, patterns: list[Sides]) -> None:
        self._context = context
        self._patterns = [replace(each, matched=trees.inline(each.matched, everything=True))
                          for each in patterns if context.options.conditionals]
        self._codes = context.options.condition_codes or {
            name: CONDITION_CODES.index(code) for name, code in CODE_NAMES.items()}

    def _patterns_of(self, node: str) -> list[Sides]:
        found = [each for each in self._patterns if each.matched.operator == node]
        if not found:
            raise BadUsage(f"--conditional {node}: no pattern matches such a node")
        return found

    def derived(self) -> Iterator[tuple[str, Sides]]:
        """New patterns, each with a name."""
        for node, comparer in self._context.options.conditionals.items():
            tests = [*filter(None, map(read_conditional, self._patterns_of(node)))]
            compares: list[Sides | None] = [*self._patterns_of(comparer)] if comparer else [None]
            found = [each for compare in compares for each in self._for(tests, compare)]
            if not found:
                raise BadUsage(f"--conditional {node}: no pattern has the operands of a branch, a "
                               "comparison or a select, with one of the --condition-codes")
            self._context.header.report.replaced |= {f"node::{node}", f"node::{comparer}"}
            yield from found

    def _for(self, tests: list[Conditional], compare: Sides | None) -> Iterator[tuple[str, Sides]]:
        for name, test in itertools.product(CODE_NAMES, tests):
            if self._accepts(test.condition, name) and (made := self._combine(test, compare, name)):
                yield f"{test.pattern.emitted.operator}_if_{name}", made

    def _accepts(self, condition: Tree, comparison: str) -> bool:
        if condition.record("CondCode"):
            return condition.operator == CODE_NAMES[comparison]
        code = self._codes.get(comparison)
        return code is not None and takes_constant(condition, code, self._context.subtarget)

    def _combine(self, test: Conditional, compare: Sides | None, name: str) -> Sides | None:
        own = test.pattern
        sides = compare.matched.children if compare else test.values[:2]
        others = test.label + test.values[0 if compare else 2:]
        if len(sides) != 2 or len(others) not in ((1,) if test.label else (0, 2)) or (
                compare and not self._suits(compare, own, name)):
            return None
        compared = TypeHints(self._context.types, (compare or own).matched).of(sides[0])
        if not compared or is_float(compared) != (name in FLOAT_COMPARISONS.values()):
            return None

        taken = {each.name for each in compare.matched.walk()} if compare else set()
        matched = tested_tree(self._context.records, name, sides,
                              [renamed(each, taken) for each in others])
        matched.types = own.matched.types
        emitted = rewritten(own.emitted, test.condition, Tree(self._codes.get(name, 0)))
        return replace(own, matched=matched, emitted=renamed(emitted, taken), is_derived=True,
                       compare=compare.emitted if compare else None,
                       also_from=(compare.record,) if compare else ())

    def _suits(self, compare: Sides, user: Sides, name: str) -> bool:
        """A comparison that computes one of its sides, as a test of bits does, sets the flags for
        equality alone."""
        computes = any(each.children and not is_load(each) for each in compare.matched.children)
        return (name in ("eq", "ne") or not computes) and not compare.matched.tests and (
            self._context.features.can_hold([compare.record, user.record]))
