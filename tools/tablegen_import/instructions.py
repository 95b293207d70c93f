"""Declares instructions and rules."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from . import cpp, frame_slots
from .assembly import translate_assembly
from .completion import completed
from .conditionals import Conditionals
from .context import Context
from .cpp import Template, Term, quoted, term
from .encoding import Encodings
from .errors import CannotCarry
from .fixed_registers import settle_fixed_registers
from .guards import sole_constant
from .header import Section
from .idioms import simplified
from .operand_uses import settle_addresses, settle_operand_kinds, settle_pointer_types
from .operands import OperandList
from .outside_flags import outside_effects
from .patterns import Patterns
from .records import Record
from .report import Outcome
from .statements import Sides, sides_of
from .ties import later_twins, needing_reserved_classes
from .timings import Timings

EFFECTS = {"mayLoad": "may_load", "mayStore": "may_store", "hasSideEffects": "has_side_effects"}
MARKS = {"isPseudo": "pseudo", "isBitcast": "is_bitcast", "isCall": "is_call",
         "isReturn": "is_return"}
UNCARRIED = """
    hasDelaySlot usesCustomInserter hasPostISelHook isPredicable isReMaterializable isAsCheapAsAMove
    isConvertibleToThreeAddress canFoldAsLoad mayRaiseFPException isNotDuplicable isConvergent
    isCompare isMoveImm isMoveReg isSelect isAdd isTrap isIndirectBranch isMeta isCodeGenOnly
    isAsmParserOnly hasCtrlDep hasExtraSrcRegAllocReq hasExtraDefRegAllocReq isRegSequence
    isExtractSubreg isInsertSubreg isAuthenticated isEHScopeReturn isUnpredicable variadicOpsAreDefs
    CodeSize TSFlags""".split()


def properties(record: Record, listed: OperandList, outside: set[str] | None) -> Iterator[Term]:
    for field, word in EFFECTS.items():
        value = record.get(field)
        if value is None and outside is not None:
            value = f"{word}<>" in outside
        if value is not None:
            yield term(word) if value else term(word, "false")
    yield from (word for field, word in MARKS.items() if record.number(field))
    if record.number("isCommutable") and listed.can_commute():
        yield "commutative"
    if (record.number("isTerminator") or record.number("isBranch")) and not record.get("isReturn"):
        yield "terminator" if record.number("isBarrier") else "conditional_terminator"
    if record.number("Size") > 0:
        yield term("bytes", record.number("Size"))


class Instructions:
    def __init__(self, context: Context, timings: Timings) -> None:
        self._context = context
        self._header = context.header
        self._timings = timings
        subset = context.subset
        self._lists = {each: OperandList(each, context) for each in subset.instructions}
        self._patterns = Patterns(context, self._lists, self.spell)
        # An AsmString can decide an operand's form, which patterns mention.
        self._texts = {each: self._assembly(each) for each in self._lists}
        self._sides = {each.record: each for each in self._read_patterns()}
        self._outside = outside_effects(context.records, self._lists, self._sides)
        patterns = list(self._sides.values())
        self._settle(patterns)
        self._encodings = Encodings(self._lists, context)
        # Translating a pattern changes its trees, so these are made first.
        derived = list(Conditionals(context, patterns).derived())
        derived += completed(patterns + [each for _, each in derived], context)
        self._declarations: dict[Record, Template] = {}
        self.declared = {self.spell(each): each for each in self._lists}  # Twins join them.
        self.rules: list[str] = []
        self._known_rules: set[Template] = set()
        self._emitted: dict[str, set[str]] = {}  # What each rule emits.
        numbers = {each: n for n, each in enumerate(context.records.all("Pattern"), 1)}
        for record, pattern in self._sides.items():
            if not pattern.is_own:
                name = f"pattern_{numbers[record]}" if record.is_anonymous else record.name
                self._declare_rules(pattern, name)
            elif self._patterns.needs_rule(pattern):
                self._declare_rules(pattern, f"{record.name}_pattern")
            elif context.options.stack_pointer:
                for rule in self._carried_rules(pattern):
                    self._add_slot_rule(record.name, rule)
        for name, pattern in derived:
            for rule in self._carried_rules(pattern):
                self._add_rule(name, rule)
        self.rules += self._patterns.addresses.rules()
        self._declare_unencoded()

    def _settle(self, patterns: list[Sides]) -> None:
        """Decides what depends on all the patterns together."""
        context = self._context
        if not context.options.strict:  # The strict checks report them.
            context.demotions.update(later_twins(patterns))
        settle_operand_kinds(patterns, self._lists)
        settle_pointer_types(patterns, self._lists, context)
        settle_fixed_registers(patterns, self._lists, context)
        settle_addresses(patterns, self._lists, self._patterns.addresses)
        for each in needing_reserved_classes(patterns, self._lists, context.registers):
            context.demotions[each] += 2  # Below a later twin, too.

    def _declare_unencoded(self) -> None:
        """`compile` wants an encoding for whatever may be selected."""
        lacking = [name for name, each in self.declared.items() if not self._encodings.has(each)]
        if 0 < len(lacking) < len(self.declared):
            users = [name for name, steps in self._emitted.items() if steps.intersection(lacking)]
            self._header.add(Section.TARGET, "\n".join([
                cpp.comment("The instructions without an encoding, and the rules that emit them."),
                cpp.alias("unencoded", term("removes", *lacking, *users))]))

    def _read_patterns(self) -> Iterator[Sides]:
        subset, report = self._context.subset, self._header.report
        inside = [*filter(subset.admits, self._lists), *subset.patterns]
        report.outside = sum(bool(each.items("Pattern") or each.items("ResultInstrs"))
                             for kind in ("Instruction", "Pattern")
                             for each in self._context.records.all(kind) if not subset.admits(each))
        for record in inside:
            try:
                pattern = sides_of(record, self._lists)
            except CannotCarry as obstacle:
                with self._counted(record) as outcome:
                    outcome.obstacles.append(str(obstacle))
                continue
            if pattern and self._patterns.is_for_another_mode(pattern):
                report.outside += 1
            elif pattern:
                yield replace(pattern, matched=simplified(pattern.matched, self._context))

    @contextmanager
    def _counted(self, record: Record) -> Iterator[Outcome]:
        outcome = Outcome()
        try:
            yield outcome
        except CannotCarry as obstacle:
            outcome.obstacles = [str(obstacle)]
        for each in outcome.obstacles:
            self._header.omit(record, each)
        self._header.report.outcomes.append(outcome)

    def spell(self, record: Record) -> str:
        return self._header.declare(Section.INSTRUCTIONS, record.name, lambda: self._base(record))

    def _declare_rules(self, pattern: Sides, name: str) -> None:
        record = pattern.record
        place = record.places[0] if record.is_anonymous and record.places else ""
        while self._context.records.by_name.get(name, record) is not record:
            name += "_"
        with self._counted(record) as outcome:
            for rule in self._patterns.rules(pattern, outcome):
                self._add_rule(name, rule, place)
                self._add_slot_rule(name, rule)

    def _carried_rules(self, pattern: Sides) -> list[Template]:
        """For a pattern whose obstacles the report has already."""
        try:
            rules = self._patterns.rules(pattern, outcome := Outcome())
        except CannotCarry:
            return []
        return [] if outcome.obstacles else rules

    def _add_slot_rule(self, name: str, rule: Template) -> None:
        context, step = self._context, rule.arguments[1]
        record = isinstance(step, Template) and self.declared.get(str(step.arguments[0]))
        if record and (access := frame_slots.offset_access(rule, self._lists[record], context)):
            twin = frame_slots.declare_twin(record.name, self._declarations[record], access,
                                            context)
            self.declared[twin] = record
            self._add_rule(f"{name}_on_slot", frame_slots.slot_rule(access, twin, context))

    def _add_rule(self, name: str, rule: Template, place: str = "") -> None:
        """Two patterns may become the same rule, and the choice between those does not matter."""
        if self._context.options.strict and rule in self._known_rules:
            rule = term(rule.head, *rule.arguments,
                        term("waive", quoted("ambiguous-rules"), quoted("shadowed-rule")))
        self._known_rules.add(rule)
        self.rules.append(self._header.declare(Section.RULES, name, lambda: rule, place,
                                               key=(name, len(self.rules))))
        self._emitted[self.rules[-1]] = set(re.findall(r"emit<(\w+)", str(rule)))

    def _base(self, record: Record) -> Template:
        listed = self._lists[record]
        attributes = [*self._texts[record], *self._pattern(record),
                      *self._encodings.attributes(record, self._constant_operands(record))]
        for field, word, kind in (("Uses", "implicit_uses", "in"), ("Defs", "clobbers", "out")):
            implicit = [each for register in record.records(field)
                        if not listed.has_fixed(register, kind)
                        for each in self._context.registers.covered_by(register)]
            if implicit:
                attributes.append(term(word, *dict.fromkeys(implicit)))
        if record.number("isCommutable") and not listed.can_commute():
            self._header.omit(record, "isCommutable, where the first two inputs are not alike")
        for field in UNCARRIED:
            if record.get(field) is not None and record.number(field):
                self._header.omit(record, f"the field {field}")
        conditions = self._context.conditions(record)
        if self._context.options.strict and not any(
                isinstance(each, Template) and each.head == "pattern" for each in attributes):
            conditions = [each for each in conditions if not str(each).startswith("priority")]
        self._declarations[record] = term(
            "instruction", listed.spell(), *attributes,
            *properties(record, listed, self._outside.get(record)), *conditions,
            *self._timings.attributes(record))
        return self._declarations[record]

    def _constant_operands(self, record: Record) -> set[str | None]:
        """Those for which the instruction's own pattern takes only one value."""
        leaves = self._sides[record].matched.walk() if record in self._sides else []
        return {each.name for each in leaves
                if sole_constant(each, self._context.subtarget) is not None}

    def _assembly(self, record: Record) -> list[Term]:
        try:
            text = translate_assembly(record, self._lists[record])
        except CannotCarry as obstacle:
            self._header.omit(record, str(obstacle))
            return []
        return [term("assembly", quoted(text))] if text else []

    def _pattern(self, record: Record) -> list[Term]:
        if record not in self._sides:
            return []
        if any(not each.is_a("implicit") for each in record.dags("Pattern")[1:]):
            self._header.omit(record, "statements after a pattern's first")
        if not self._patterns.needs_rule(self._sides[record]):
            with self._counted(record) as outcome:
                return self._patterns.own(self._sides[record], outcome)
        return []
