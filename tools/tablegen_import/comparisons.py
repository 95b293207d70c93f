"""LLVM's comparisons give integers, and its branches and selects test integers. In ctisel both go
through an `i1`."""

from .records import Record, Records
from .standard_operations import FLOAT_COMPARISONS, INTEGER_COMPARISONS
from .trees import Tree, substitute
from .type_hints import TypeHints
from .value_types import is_float, is_integer, is_vector

# For each node: its operation, where its condition is, and where the other operands are. Three
# positions are those of a comparison's sides and its code.
TESTS: dict[str, tuple[str, list[int], list[int]]] = {
    "brcond": ("branch", [0], [1]), "select": ("select", [0], [1, 2]),
    "brcc": ("branch", [1, 2, 0], [3]), "selectcc": ("select", [0, 1, 4], [2, 3]),
    "setcc": ("zext", [0, 1, 2], [])}
# LLVM's name for each of ctisel's comparisons.
CODE_NAMES = {name: code for code, name in (INTEGER_COMPARISONS | FLOAT_COMPARISONS).items()}


def is_word(value_type: Record | None) -> bool:
    return bool(value_type and is_integer(value_type) and not is_vector(value_type)
                and value_type.name != "i1")


def comparison_of(parts: list[Tree], hints: TypeHints) -> str | None:
    """For the two sides and the code of a comparison."""
    compared = hints.of(parts[0]) if len(parts) == 3 else None
    if not compared or is_vector(compared) or parts[2].name:
        return None
    names = (FLOAT_COMPARISONS if is_float(compared) else
             INTEGER_COMPARISONS if is_word(compared) else {})
    return names.get(parts[2].operator)


def standard_test(tree: Tree, hints: TypeHints) -> tuple[str, str, list[Tree], list[Tree]] | None:
    """The operation, its comparison, that comparison's sides, and the other operands. A condition
    with one side is compared with zero."""
    name, tested, others = TESTS.get(tree.operator, ("", [], []))
    if not name or len(tree.children) != len(tested + others):
        return None
    if tree.operator == "setcc" and not is_word(hints.of(tree)):
        return None
    parts, rest = ([tree.children[at] for at in each] for each in (tested, others))
    if len(parts) == 1:
        condition = parts[0]
        if not is_word(hints.of(condition)):
            return None
        is_plain = condition.operator == "setcc" and not condition.name and not condition.tests
        if not is_plain or not comparison_of(condition.children, hints):
            return name, "ne", parts, rest
        parts = condition.children
    comparison = comparison_of(parts, hints)
    return (name, comparison, parts[:2], rest) if comparison else None


def tested_tree(records: Records, comparison: str, sides: list[Tree], others: list[Tree]) -> Tree:
    """LLVM's branch to a label, select among two values, or else plain comparison."""
    code = Tree(records.by_name[CODE_NAMES[comparison]])
    node, children = (("brcc", [code, *sides, *others]) if len(others) == 1 else
                      ("selectcc" if others else "setcc", [*sides, *others, code]))
    return substitute(Tree(records.by_name[node], children=children), {})
