"""The library's expressions over immediates. Every operation is taken at 64 bits."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass

from .cpp import Term, term

MAX_DEPTH = 12  # The library's limit.


@dataclass(frozen=True)
class Apply:
    name: str  # One of `ctisel::dsl::op`, or `all` or `any` of some truth values.
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class Leaf:
    spelling: Term


Expression = Apply | Leaf | int


def mask(bits: int) -> int:
    return (1 << bits) - 1


def signed(value: int, bits: int = 64) -> int:
    return ((value & mask(bits)) ^ 1 << bits - 1) - (1 << bits - 1)


def quotient(a: int, b: int) -> int:
    return 0 if b == 0 else abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def on_unsigned(compare: Callable[[int, int], bool]) -> Callable[[int, int], bool]:
    return lambda a, b: compare(a & mask(64), b & mask(64))


ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
UNARY: dict[str, Callable[[int], int]] = {
    "neg": operator.neg, "bit_not": operator.invert,
    "popcount": lambda a: (a & mask(64)).bit_count(),
    "clz": lambda a: 64 - (a & mask(64)).bit_length(),
    "ctz": lambda a: (a & -a).bit_length() - 1 if a else 64,
    "sext8": lambda a: signed(a, 8), "sext16": lambda a: signed(a, 16),
    "sext32": lambda a: signed(a, 32)}
BINARY: dict[str, Callable[[int, int], int]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul,
    "sdiv": quotient, "srem": lambda a, b: b and a - quotient(a, b) * b,
    "bit_and": operator.and_, "bit_or": operator.or_, "bit_xor": operator.xor,
    "shl": lambda a, b: a << b % 64, "ashr": lambda a, b: a >> b % 64,
    "lshr": lambda a, b: (a & mask(64)) >> b % 64, "eq": operator.eq, "ne": operator.ne,
    **{f"s{name}": compare for name, compare in ORDERS.items()},
    **{f"u{name}": on_unsigned(compare) for name, compare in ORDERS.items()}}
MIRRORED = {"eq": "eq", "slt": "sgt", "sle": "sge", "ult": "ugt", "ule": "uge", "flt": "fgt",
            "fle": "fge"}
MIRRORED |= {mirrored: name for name, mirrored in MIRRORED.items()}
OPPOSITES = {"eq": "ne", "slt": "sge", "sle": "sgt", "ult": "uge", "ule": "ugt"}
OPPOSITES |= {opposite: name for name, opposite in OPPOSITES.items()}


def apply(name: str, *operands: Expression) -> Expression:
    """Folds constants, and the masks that C++'s conversions pile up."""
    match name, operands:
        case _, (int(only),):
            return signed(UNARY[name](only))
        case _, (int(left), int(right)):
            return signed(BINARY[name](left, right))
        case "select", (int(condition), chosen, other):
            return chosen if condition else other
        case ("add" | "sub" | "shl" | "lshr" | "ashr", (value, 0)) | ("bit_and", (value, -1)):
            return value
        case "bit_and", (_, 0):
            return 0
        case "bit_and", (Apply("bit_and", (value, int(inner))), int(outer)):
            return apply(name, value, inner & outer)
        case "sext8" | "sext16" | "sext32", (Apply("bit_and", (value, int(kept))) as masked,):
            bits = int(name.removeprefix("sext"))
            if 0 <= kept < 1 << bits - 1:
                return masked
            if kept & mask(bits) == mask(bits):
                return apply(name, value)
    return Apply(name, operands)


def members(name: str, value: Expression) -> tuple[Expression, ...]:
    return value.operands if isinstance(value, Apply) and value.name == name else (value,)


def connect(name: str, *tests: Expression) -> Expression:
    """`all` or `any` of some truth values."""
    neutral = int(name == "all")
    kept = dict.fromkeys(each for test in tests for each in members(name, test) if each != neutral)
    if 1 - neutral in kept:
        return 1 - neutral
    return Apply(name, tuple(kept)) if len(kept) > 1 else [*kept, neutral][0]


def truth(value: Expression) -> Expression:
    is_test = isinstance(value, Apply) and value.name in ("all", "any", *OPPOSITES)
    return value if is_test else apply("ne", value, 0)


def negation(test: Expression) -> Expression:
    if isinstance(test, Apply) and test.name in OPPOSITES:
        return Apply(OPPOSITES[test.name], test.operands)
    if isinstance(test, Apply) and test.name in ("all", "any"):
        return connect("any" if test.name == "all" else "all", *map(negation, test.operands))
    return apply("eq", test, 0)


def in_pairs(value: Apply) -> Apply:
    """Spells `all` and `any` as a balanced tree of bitwise operations."""
    if value.name not in ("all", "any"):
        return value
    half = len(value.operands) // 2
    return Apply("bit_and" if value.name == "all" else "bit_or",
                 (connect(value.name, *value.operands[:half]),
                  connect(value.name, *value.operands[half:])))


def depth(value: Expression) -> int:
    return 1 + max(map(depth, in_pairs(value).operands)) if isinstance(value, Apply) else 0


def spell_expression(value: Expression) -> Term:
    if isinstance(value, Apply):
        paired = in_pairs(value)
        return term(f"op::{paired.name}", *map(spell_expression, paired.operands))
    if isinstance(value, Leaf):
        return value.spelling
    return term("lit", hex(value) if value >= 255 else value)
