"""Declares features, and states Predicates with `needs` and `lacks`."""

import re
from collections.abc import Iterable

from . import cpp
from .cpp import Term, term
from .header import Header, Section
from .predicates import Atom, Clause, implied_by, sole_literal
from .records import Record, mentioned
from .subset import Subset

MAX_FEATURES = 128  # The library's limit.


class Features:
    """`needs` and `lacks` state only a conjunction. So a Predicate that is a disjunction is a
    feature itself, which each of its alternatives implies."""

    def __init__(self, subset: Subset, header: Header) -> None:
        self._subset = subset
        self._header = header
        self._names: dict[Atom, str] = {}
        self._disjunctions: dict[frozenset[Clause], Record] = {}
        self._alternatives: dict[Atom, list[Atom]] = {}
        records = [*subset.instructions, *subset.patterns]
        self._kept = self._atoms(records)
        if len(self._kept) > MAX_FEATURES:
            emitted = [each for pattern in subset.patterns
                       for each in mentioned(pattern.get("ResultInstrs"))]
            needed = self._atoms([*emitted, *subset.patterns,
                                  *(each for each in records if each.items("Pattern"))])
            spare = [each for each in self._kept if each not in needed]
            for each in spare[max(MAX_FEATURES - len(needed), 0):]:
                header.omit(self._name(each), f"features past the limit of {MAX_FEATURES}, on "
                            "which no pattern depends")
                self._kept.remove(each)

    def _atoms(self, records: Iterable[Record]) -> list[Atom]:
        used = list(dict.fromkeys(atom for each in records for atom, _ in self._literals(each)))
        return list(dict.fromkeys(
            used + [each for atom in used for each in self._alternatives.get(atom, [])]))

    def _literals(self, record: Record) -> list[tuple[Atom, bool]]:
        if not self._subset.admits(record):
            return []
        return [each for predicate in record.records("Predicates")
                for each in self._clause(predicate)]

    def _clause(self, predicate: Record) -> Clause:
        formula = self._subset.formula(predicate)
        if (literal := sole_literal(formula)) and literal[1] and isinstance(literal[0], str):
            self._names.setdefault(literal[0], predicate.name)
        if len(formula) == 1:
            return formula[0]
        whole = self._disjunctions.setdefault(frozenset(formula), predicate)
        if all(len(clause) == 1 and clause[0][1] for clause in formula):
            self._alternatives[whole] = [clause[0][0] for clause in formula]
        else:
            self._header.omit(whole, "how Predicates follow from other features, where `implies` "
                              "cannot say it")
        return ((whole, True),)

    def _name(self, atom: Atom) -> str:
        if isinstance(atom, Record):
            return atom.name
        words = re.findall(r"[A-Za-z]\w*|\d+", atom) or ["condition"]
        return self._names.get(atom) or "_".join(words[-2:] if "=" in atom else words[-1:])

    def _spell(self, atom: Atom) -> str:
        def base() -> cpp.Template:
            closure: list[Atom] = [*implied_by([atom])] if isinstance(atom, Record) else [atom]
            closure += [whole for whole, parts in self._alternatives.items() if atom in parts]
            implied = [self._spell(each) for each in closure[1:] if each in self._kept]
            return term("feature", *([term("implies", *implied)] if implied else []))

        remark = atom if isinstance(atom, str) else atom.text("CondString") or atom.text("Desc")
        return self._header.declare(Section.FEATURES, self._name(atom), base, remark, key=atom)

    def of_predicate(self, predicate: Record) -> str | None:
        """The one feature that it asks for, which then goes by the Predicate's name too."""
        literal = self._subset.formula(predicate) and sole_literal((self._clause(predicate),))
        if not literal or not literal[1] or literal[0] not in self._kept:
            return None
        feature = self._spell(literal[0])
        if self._name(literal[0]) != predicate.name and not predicate.is_anonymous:
            self._header.once(Section.FEATURES, predicate.name,
                              lambda name: cpp.alias(name, feature))
        return feature

    def conditions(self, records: list[Record]) -> list[Term]:
        literals = dict.fromkeys(each for record in records for each in self._literals(record)
                                 if each[0] in self._kept)
        for record in records if literals else []:
            for predicate in record.records("Predicates"):
                self.of_predicate(predicate)
        return [term(word, *listed) for word, wanted in (("needs", True), ("lacks", False))
                if (listed := [self._spell(atom) for atom, value in literals if value == wanted])]

    def restricts(self, record: Record) -> bool:
        return bool(self._literals(record))

    def can_hold(self, records: Iterable[Record]) -> bool:
        """A rule needs what the instructions that it emits need."""
        literals = [each for record in records for each in self._literals(record)]
        present = {atom for atom, value in literals if value}
        present.update(implied_by(each for each in present if isinstance(each, Record)))
        return not any(atom in present for atom, value in literals if not value)

    def declared(self) -> list[str]:
        """The alternatives of disjunctions, which nothing else may lead the library to."""
        return [self._spell(each) for whole, parts in self._alternatives.items()
                if whole in self._kept for each in parts if each in self._kept]
