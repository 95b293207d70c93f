"""The part of a target that is imported: a hardware mode, and perhaps a processor's features."""

from collections.abc import Sequence

from .errors import BadUsage
from .options import Options
from .predicates import (FALSE, TRUE, Atom, Formula, Predicates, assuming, implied_by,
                         sole_literal)
from .records import Record, Records, mentioned

# The fields through which an instruction or a pattern leads to register classes and registers.
LEADS = """OutOperandList InOperandList Pattern PatternToMatch ResultInstrs Uses Defs Fragments
    RegClass MIOperandInfo DefaultOps""".split()


def choose(option: str, name: str, choices: dict[str, Record]) -> Record:
    if name not in choices:
        known = f"choose among {', '.join(choices)}" if choices else "the target has none"
        raise BadUsage(f"{option} {name} is unknown; {known}")
    return choices[name]


def reachable(roots: list[Record]) -> set[Record]:
    found, pending = set(roots), list(roots)
    while pending:
        record = pending.pop()
        fresh = {each for field in LEADS for each in mentioned(record.get(field))} - found
        found |= fresh
        pending += fresh
    return found


def has_pattern(instruction: Record) -> bool:
    named = [each.name for each in mentioned(instruction.get("Pattern"))]
    return bool(named) and "null_frag" not in named


class Subset:
    def __init__(self, records: Records, options: Options) -> None:
        self._predicates = Predicates(records)
        self._features = {each.text("Name"): each for each in records.all("SubtargetFeature")}
        self._known: dict[Atom, bool] = {}
        self._formulas: dict[Record, Formula] = {}
        self.is_whole = not options.processor and not options.features
        self.processors = records.all("Processor")
        if options.processor:
            named = {each.text("Name"): each for each in self.processors}
            self.processors = [choose("--processor", options.processor, named)]
        if not self.is_whole:
            self._fix_features(records, options)
        self.modes = records.all("HwMode")
        self.mode = self._choose_mode(options.hardware_mode, records.by_name["DefaultMode"])
        self._fix_mode()

        own = [each for each in records.all("Instruction")
               if each.text("Namespace") != "TargetOpcode"]
        self.patterns = list(filter(self.admits, records.all("Pattern")))
        self.used = reachable([*(own if self.is_whole else filter(self.admits, own)),
                               *self.patterns])
        self.instructions = [each for each in own if each in self.used]
        self.selectable = reachable([*self.patterns, *filter(has_pattern, self.instructions)])
        self.classes = [each for each in records.all("RegisterClass")
                        if self.is_whole or each in self.used]
        self.compound_operands = [each for each in records.all("Operand") if each in self.used
                                  and len(each.dag("MIOperandInfo").values) > 1]

    def formula(self, predicate: Record) -> Formula:
        """What is left to decide at run time."""
        if predicate not in self._formulas:
            self._formulas[predicate] = assuming(self._predicates.formula(predicate), self._known)
        return self._formulas[predicate]

    def answer(self, getter: str) -> bool | None:
        """What a method of the subtarget gives, if the subset decides that."""
        return {TRUE: True, FALSE: False}.get(
            assuming(self._predicates.getter(getter), self._known))

    def admits(self, record: Record) -> bool:
        """A Pat needs what the instructions that it emits need."""
        return not any(self.formula(predicate) == FALSE
                       for each in (record, *mentioned(record.get("ResultInstrs")))
                       for predicate in each.records("Predicates"))

    def _fix_features(self, records: Records, options: Options) -> None:
        """As in llc, what is neither asked for nor implied is absent. A Predicate that no
        feature decides can be asked for by its own name."""
        present = implied_by(self.processors[0].records("Features")
                             + self.processors[0].records("TuneFeatures")
                             if options.processor else [])
        tests = {each.name: literal for each in records.all("Predicate")
                 if (literal := sole_literal(self._predicates.formula(each)))
                 and isinstance(literal[0], str) and each.name not in self._features}
        for name, is_wanted in options.features.items():
            if name in tests:
                self._known[tests[name][0]] = tests[name][1] == is_wanted
                continue
            feature = choose("--features", name, self._features)
            present = (implied_by([*present, feature]) if is_wanted else
                       [each for each in present if feature not in implied_by([each])])
        self._known |= {each: each in present for each in self._features.values()}

    def _demands(self, mode: Record) -> list[tuple[Atom, bool]]:
        listed = [each.strip() for each in mode.text("Features").split(",")]
        return [(self._features[each[1:]], each[0] == "+")
                for each in listed if each and each[1:] in self._features]

    def _choose_mode(self, name: str | None, default: Record) -> Record:
        if name:
            return choose("--hw-mode", name, {each.name: each for each in self.modes})
        return next((mode for mode in self.modes if (demands := self._demands(mode))
                     and all(self._known.get(atom) == value for atom, value in demands)), default)

    def _fix_mode(self) -> None:
        """The mode's conditions hold. In the default mode, no other's sole condition does."""
        for mode in self.modes:
            tests = [sole_literal(self._predicates.formula(p)) for p in mode.records("Predicates")]
            groups: list[Sequence[tuple[Atom, bool] | None]] = [self._demands(mode), tests]
            for demands in groups:
                for atom, value in filter(None, demands):
                    if mode is self.mode and self._known.setdefault(atom, value) != value:
                        raise BadUsage(f"--hw-mode {mode} contradicts the features, in {atom}")
                    if self.mode.name == "DefaultMode" and len(demands) == 1:
                        self._known.setdefault(atom, not value)
