"""Rules for the standard comparisons that LLVM's C++ would rewrite before it selects. It exchanges
the sides of a comparison that the target lacks. It gets a comparison's value by selecting 1 or 0.
And it computes that value for a branch or a select that cannot compare by itself."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from .comparisons import standard_test, tested_tree
from .context import Context
from .expressions import MIRRORED
from .guards import takes_constant
from .records import Record
from .statements import Sides, renamed
from .trees import Tree, rewritten
from .type_hints import TypeHints


@dataclass
class Test:
    """A pattern that branches on, selects by, or gives a comparison of two registers."""

    pattern: Sides
    operation: str  # `branch`, `select` or `zext`.
    comparison: str
    sides: list[Tree]  # A lone one is compared with zero.
    others: list[Tree]
    compared: Record
    result: Record | None

    @property
    def key(self) -> object:
        return self.operation, self.comparison, self.compared, self.result


def is_register(tree: Tree) -> bool:
    return bool(tree.name and not tree.children and not tree.tests and (
        tree.is_bare or tree.record("RegisterClass", "RegisterOperand", "ValueType")))


def read_test(pattern: Sides, context: Context) -> Test | None:
    root = pattern.matched
    if root.operator not in ("brcond", "brcc", "select", "selectcc", "setcc") or any(
            each.tests or each.transform or each.record("Register") for each in root.walk()):
        return None
    hints = TypeHints(context.types, root, pattern.emitted)
    if not (found := standard_test(root, hints)):
        return None
    _, _, sides, others = found
    if not all(each.operator == "bb" or is_register(each) for each in sides + others) or not (
            compared := hints.of(sides[0])):
        return None
    return Test(pattern, *found, compared, None if found[0] == "branch" else hints.of(root))


def completed(patterns: list[Sides], context: Context) -> Iterator[tuple[str, Sides]]:
    """New patterns, each with a name."""
    read = [test for each in patterns if (test := read_test(each, context))]
    tests = [each for each in read if len(each.sides) == 2]
    users = [each for each in read if len(each.sides) == 1]
    stated = len(tests)

    def add(candidates: Iterable[Test | None]) -> None:
        known = {each.key for each in tests}
        tests.extend([each for each in candidates if each and each.key not in known])

    add(mirrored(each) for each in tests if each.comparison in MIRRORED)
    constants = [each for each in patterns if gives_truth_values(each, context)]
    add(by_select(each, constants, context) for each in tests if each.operation == "select")
    add(through_register(each, user, context) for each in tests for user in users)
    for each in tests[stated:]:
        matched = tested_tree(context.records, each.comparison, each.sides, each.others)
        matched.types = [each.result] if each.result else []
        yield f"{each.operation}_{each.comparison}", replace(each.pattern, matched=matched,
                                                             is_derived=True)


def mirrored(test: Test) -> Test:
    return replace(test, comparison=MIRRORED[test.comparison], sides=test.sides[::-1])


def gives_truth_values(pattern: Sides, context: Context) -> bool:
    """Whether it makes 0 and 1 on any processor."""
    return all(takes_constant(pattern.matched, value, context.subtarget) for value in (0, 1)) and (
        not context.features.restricts(pattern.record))


def early(tree: Tree) -> Tree:
    return replace(tree, is_early=True, children=[*map(early, tree.children)])


def by_select(select: Test, constants: list[Sides], context: Context) -> Test | None:
    for constant in constants:
        if TypeHints(context.types, constant.matched, constant.emitted).of(
                constant.matched) is select.result:
            emitted = select.pattern.emitted
            for choice, value in zip(select.others, (1, 0)):
                made = rewritten(constant.emitted, constant.matched, Tree(value))
                emitted = rewritten(emitted, choice, early(made))
            return replace(select, operation="zext", others=[],
                           pattern=replace(select.pattern, emitted=emitted))
    return None


def through_register(value: Test, user: Test, context: Context) -> Test | None:
    records = (*value.pattern.also_from, value.pattern.record)
    if value.operation != "zext" or value.result is not user.compared or not (
            context.features.can_hold([*records, user.pattern.record])):
        return None
    taken = {each.name for each in value.sides}
    emitted = rewritten(renamed(user.pattern.emitted, taken), renamed(user.sides[0], taken),
                        value.pattern.emitted)
    return replace(value, operation=user.operation, result=user.result,
                   others=[renamed(each, taken) for each in user.others],
                   pattern=replace(user.pattern, emitted=emitted, also_from=records,
                                   compare=value.pattern.compare))
