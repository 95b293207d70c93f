"""Turns predicates on constants into guards, which the library can check."""

from .c_reader import Constant, Getters, read_predicate
from .cpp import Template, Term, term
from .errors import Unreadable
from .expressions import (MAX_DEPTH, MIRRORED, Apply, Expression, Leaf, depth, mask, members,
                          spell_expression)
from .records import Record
from .trees import Tree, built_in_tests, code_of, type_of_imm

SELF = Leaf("self")
LOWEST, HIGHEST = -1 << 63, mask(63)


def interval(test: Expression, width: int) -> tuple[int, int] | None:
    """The values of `self` that pass a comparison with a number, if they have no gap."""
    match test:
        case Apply(name, (int(limit), value)) if name in MIRRORED:
            return interval(Apply(MIRRORED[name], (value, limit)), width)
        case Apply(name, (Leaf(), int(limit))) if name in ("eq", "slt", "sle", "sgt", "sge"):
            return ({"sgt": limit + 1, "sge": limit, "eq": limit}.get(name, LOWEST),
                    {"slt": limit - 1, "sle": limit, "eq": limit}.get(name, HIGHEST))
        case Apply("ult", (value, int(limit))) if limit > 0:
            return interval(Apply("ule", (value, limit - 1)), width)
        case Apply("ule", (Leaf(), int(limit))) if limit >= 0:
            return 0, limit
        case Apply("ule" | "eq" as name, (Apply("bit_and", (Leaf(), int(kept))), int(limit))):
            if kept == mask(width) and 0 <= limit <= mask(width - 1):
                return limit if name == "eq" else 0, limit
        case Apply("ule", (Apply("sub", (Leaf(), int(least))), int(limit))):
            if 0 <= limit and least + limit <= HIGHEST:
                return least, least + limit
    return None


def factor(test: Expression) -> int | None:
    match test:
        case Apply("eq", (Apply("bit_and", (Leaf(), int(low))), 0)) if low & (low + 1) == 0:
            return low + 1 if 0 < low < 1 << 11 else None
        case Apply("eq", (Apply("srem", (Leaf(), int(divisor))), 0)) if divisor <= 1 << 11:
            return divisor
    return None


def spell_range(lowest: int, highest: int) -> Term:
    bits = highest.bit_length()
    if 0 < bits < 63 and highest == mask(bits) and lowest in (0, -highest - 1):
        return term("signed_bits", bits + 1) if lowest else term("unsigned_bits", bits)
    return term("range", lowest, "INT64_MAX" if highest == HIGHEST else highest)


def spell_guards(test: Expression, width: int) -> list[Term]:
    lowest, highest = LOWEST, HIGHEST
    guards: list[Term] = []
    for each in members("all", test):
        choices = [interval(choice, width) for choice in members("any", each)]
        if len(choices) == 1 and choices[0]:
            lowest, highest = max(lowest, choices[0][0]), min(highest, choices[0][1])
        elif all(choice and choice[0] == choice[1] for choice in choices):
            guards.append(term("one_of", *(choice[0] for choice in choices if choice)))
        elif step := factor(each):
            guards.append(term("multiple_of", step))
        elif each != 1:
            guards.append(term("where", spell_expression(each)))
    if lowest > highest:
        raise Unreadable
    return guards if (lowest, highest) == (LOWEST, HIGHEST) else [
        spell_range(lowest, highest), *guards]


def read_guards(fragment: Record, is_constant: bool, width: int | None,
                subtarget: Getters) -> list[Term] | None:
    """What a fragment's predicate asks of a node. None if it takes a hook."""
    if set(built_in_tests(fragment)) - {"HasOneUse"}:
        return None
    try:
        test = read_predicate(code_of(fragment) or "return true;",
                              Constant(SELF, width) if is_constant else None,
                              subtarget, type_of_imm(fragment))
        if test == 0 or max(map(depth, members("all", test))) > MAX_DEPTH:
            return None
        return spell_guards(test, width or 64)
    except Unreadable:
        return None


def sole_constant(leaf: Tree, subtarget: Getters) -> int | None:
    """The value of a leaf that can match only one."""
    if isinstance(leaf.head, int):
        return leaf.head
    for test in leaf.tests if leaf.operator in ("imm", "timm") else []:
        match read_guards(test, True, 64, subtarget):
            case [Template("range", (str(lowest), highest))] if lowest == highest:
                return int(lowest)
    return None


def takes_constant(leaf: Tree, value: int, subtarget: Getters) -> bool:
    """Whether a leaf is sure to match a small constant."""
    if isinstance(leaf.head, int):
        return leaf.head == value
    try:
        return leaf.operator in ("imm", "timm") and all(
            read_predicate(code_of(each), Constant(value, 64), subtarget, type_of_imm(each))
            for each in leaf.tests)
    except Unreadable:
        return False
