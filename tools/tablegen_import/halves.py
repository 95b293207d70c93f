"""The generic instructions with which LLVM puts a pair of registers together."""

from .records import Record
from .trees import Tree


def index_of(tree: Tree, position: int) -> Record | None:
    return tree.children[position].record("SubRegIndex") if position < len(tree.children) else None


def parts_given(tree: Tree, indices: list[Record], extract: Record) -> dict[Record, Tree] | None:
    """The value of each part that is defined. `indices` are those of all the parts."""
    match tree.operator, tree.children:
        case "IMPLICIT_DEF", []:
            return {}
        case "REG_SEQUENCE", [_, *rest]:
            return {index: value for position, value in enumerate(rest[::2])
                    if (index := index_of(tree, 2 * position + 2))}
        case "INSERT_SUBREG", [rest, value, _] if index := index_of(tree, 2):
            others = parts_given(rest, indices, extract)
            return None if others is None else others | {index: value}
        case _, [] if tree.name:
            return {each: Tree(extract, children=[tree, Tree(each)]) for each in indices}
    return None


def halves_joined(tree: Tree, indices: list[Record], extract: Record) -> list[Tree] | None:
    """The low and the high half of a result. An operand also serves as a half that is undefined."""
    if tree.operator not in ("REG_SEQUENCE", "INSERT_SUBREG") or not indices:
        return None
    given = parts_given(tree, indices, extract)
    if not given or not set(given) <= set(indices):
        return None
    spare = next(iter(given.values()))
    return [given.get(each, spare) for each in indices] if (
        len(given) == 2 or not spare.children) else None
