"""Reads Predicates as formulas over features, in disjunctive normal form."""

import re
from collections.abc import Iterable
from functools import reduce

from .records import Dag, Record, Records, Value

Atom = Record | str  # A SubtargetFeature, or a test that only C++ can make.
Clause = tuple[tuple[Atom, bool], ...]  # Each of these atoms has that value.
Formula = tuple[Clause, ...]  # One of these clauses holds.

TRUE: Formula = ((),)
FALSE: Formula = ()
GETTER = re.compile(r"(?:Subtarget|STI?)(?:->|\.)(\w+)\(\)")


def any_of(formulas: Iterable[Formula]) -> Formula:
    clauses = tuple(dict.fromkeys(clause for each in formulas for clause in each))
    return TRUE if () in clauses else clauses


def all_of(formulas: Iterable[Formula]) -> Formula:
    def both(first: Formula, second: Formula) -> Formula:
        return tuple(tuple(dict.fromkeys(a + b)) for a in first for b in second)

    return reduce(both, formulas, TRUE)


def opposite(formula: Formula) -> Formula:
    return all_of(tuple(((atom, not value),) for atom, value in clause) for clause in formula)


def assuming(formula: Formula, known: dict[Atom, bool]) -> Formula:
    return any_of((tuple(each for each in clause if each[0] not in known),) for clause in formula
                  if all(known.get(atom, value) == value for atom, value in clause))


def sole_literal(formula: Formula) -> tuple[Atom, bool] | None:
    return formula[0][0] if len(formula) == 1 and len(formula[0]) == 1 else None


def split(code: str, symbol: str) -> list[str]:
    """At each symbol that is outside all parentheses."""
    pieces: list[str] = []
    for piece in code.split(symbol):
        if pieces and pieces[-1].count("(") > pieces[-1].count(")"):
            pieces[-1] += symbol + piece
        else:
            pieces.append(piece)
    return pieces


def read_code(code: str) -> Formula:
    code = code.strip()
    if code in ("", "true"):
        return TRUE
    outer = re.sub(r"\s", "", code)
    while (emptier := re.sub(r"\([^()]*\)", "@", outer)) != outer:
        outer = emptier
    for symbol, combine in (("||", any_of), ("&&", all_of)):
        if "?" not in outer and symbol in outer:
            return combine(map(read_code, split(code, symbol)))
    if outer == "@":
        return read_code(code[1:-1])
    if re.fullmatch(r"!([\w@.:!]|->|<\w+>)+", outer):
        return opposite(read_code(code[1:]))
    return (((" ".join(code.split()), True),),)


def read_dag(value: Value) -> Formula:
    """An AssemblerPredicate."""
    if not isinstance(value, Dag):
        return (((value if isinstance(value, Record) else str(value), True),),)
    parts = map(read_dag, value.values)
    if value.is_a("not"):
        return opposite(all_of(parts))
    return any_of(parts) if value.is_a("any_of") else all_of(parts)


def implied_by(features: Iterable[Record]) -> list[Record]:
    """The features themselves, and all that follow from them."""
    found = list(dict.fromkeys(features))
    for each in found:
        found += [implied for implied in each.records("Implies") if implied not in found]
    return found


class Predicates:
    """Selection goes by a Predicate's C++. A call in it stands for the features that an
    AssemblerPredicate pairs it with, or else for the feature whose field it is named after."""

    def __init__(self, records: Records) -> None:
        self._fields = {each.text("FieldName").lower(): each
                        for each in records.all("SubtargetFeature") if each.text("Value") == "true"}
        self._paired: dict[Atom, Formula] = {}
        self._formulas: dict[Record, Formula] = {}
        for each in records.all("Predicate"):
            stated = each.get("AssemblerCondDag")
            literal = sole_literal(read_code(each.text("CondString")))
            if literal and GETTER.fullmatch(str(literal[0])) and isinstance(stated, Dag):
                if paired := read_dag(stated) if stated.values else None:
                    self._paired.setdefault(literal[0], paired if literal[1] else opposite(paired))

    def formula(self, predicate: Record) -> Formula:
        if predicate not in self._formulas:
            self._formulas[predicate] = any_of(
                all_of(self._meaning(atom) if value else opposite(self._meaning(atom))
                       for atom, value in clause)
                for clause in read_code(predicate.text("CondString")))
        return self._formulas[predicate]

    def getter(self, name: str) -> Formula:
        return self._meaning(f"Subtarget->{name}()")

    def _meaning(self, test: Atom) -> Formula:
        if test in self._paired:
            return self._paired[test]
        getter = GETTER.fullmatch(str(test))
        name = getter[1].lower() if getter else ""
        named = [self._fields.get(each) for each in (name, name.removeprefix("get")) if each]
        return (((next(filter(None, named), test), True),),)
