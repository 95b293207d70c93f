"""Declares instructions and rules."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from .assembly import translate_assembly
from .context import Context
from .cpp import Template, Term, quoted, term
from .encoding import translate_encoding
from .errors import CannotCarry
from .fixed_registers import settle_fixed_registers
from .header import Section
from .operands import OperandList
from .outside_flags import outside_effects
from .patterns import Patterns, settle_compound_types, settle_operand_kinds
from .records import Record
from .report import Outcome
from .statements import Sides, sides_of
from .timings import Timings

EFFECTS = {"mayLoad": "may_load", "mayStore": "may_store", "hasSideEffects": "has_side_effects"}
MARKS = {"isPseudo": "pseudo", "isBitcast": "is_bitcast", "isCommutable": "commutative",
         "isCall": "is_call", "isReturn": "is_return"}
UNCARRIED = """
    hasDelaySlot usesCustomInserter hasPostISelHook isPredicable isReMaterializable isAsCheapAsAMove
    isConvertibleToThreeAddress canFoldAsLoad mayRaiseFPException isNotDuplicable isConvergent
    isCompare isMoveImm isMoveReg isSelect isAdd isTrap isIndirectBranch isMeta isCodeGenOnly
    isAsmParserOnly hasCtrlDep hasExtraSrcRegAllocReq hasExtraDefRegAllocReq isRegSequence
    isExtractSubreg isInsertSubreg isAuthenticated isEHScopeReturn isUnpredicable variadicOpsAreDefs
    CodeSize TSFlags""".split()


def properties(record: Record, outside: set[str] | None) -> Iterator[Term]:
    for field, word in EFFECTS.items():
        value = record.get(field)
        if value is None and outside is not None:
            value = f"{word}<>" in outside
        if value is not None:
            yield term(word) if value else term(word, "false")
    yield from (word for field, word in MARKS.items() if record.number(field))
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
        settle_operand_kinds(list(self._sides.values()), self._lists)
        settle_compound_types(list(self._sides.values()), self._lists, context)
        settle_fixed_registers(list(self._sides.values()), self._lists, context)
        self.declared = [self.spell(each) for each in self._lists]
        self.rules: list[str] = []
        numbers = {each: n for n, each in enumerate(context.records.all("Pattern"), 1)}
        for record, pattern in self._sides.items():
            if not pattern.is_own:
                name = f"pattern_{numbers[record]}" if record.is_anonymous else record.name
                self._declare_rules(pattern, name)
            elif self._patterns.needs_rule(pattern):
                self._declare_rules(pattern, f"{record.name}_pattern")
        self.rules += self._patterns.addresses.rules()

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
                yield pattern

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
            for number, base in enumerate(self._patterns.rules(pattern, outcome)):
                spell = partial(term, base.head, *base.arguments)
                self.rules.append(
                    self._header.declare(Section.RULES, name, spell, place, key=(record, number)))

    def _base(self, record: Record) -> Template:
        listed = self._lists[record]
        attributes = [*self._texts[record], *self._pattern(record), *self._encoding(record)]
        for field, word, kind in (("Uses", "implicit_uses", "in"), ("Defs", "clobbers", "out")):
            implicit = [each for register in record.records(field)
                        if not listed.has_fixed(register, kind)
                        for each in self._context.registers.covered_by(register)]
            if implicit:
                attributes.append(term(word, *dict.fromkeys(implicit)))
        for field in UNCARRIED:
            if record.get(field) is not None and record.number(field):
                self._header.omit(record, f"the field {field}")
        return term("instruction", listed.spell(), *attributes,
                    *properties(record, self._outside.get(record)),
                    *self._context.conditions(record), *self._timings.attributes(record))

    def _assembly(self, record: Record) -> list[Term]:
        try:
            text = translate_assembly(record, self._lists[record])
        except CannotCarry as obstacle:
            self._header.omit(record, str(obstacle))
            return []
        return [term("assembly", quoted(text))] if text else []

    def _encoding(self, record: Record) -> list[Term]:
        try:
            encoding = translate_encoding(record, self._lists[record], self._context)
        except CannotCarry as obstacle:
            self._header.omit(record, str(obstacle))
            return []
        return [encoding] if encoding else []

    def _pattern(self, record: Record) -> list[Term]:
        if record not in self._sides:
            return []
        if any(not each.is_a("implicit") for each in record.dags("Pattern")[1:]):
            self._header.omit(record, "statements after a pattern's first")
        if not self._patterns.needs_rule(self._sides[record]):
            with self._counted(record) as outcome:
                return self._patterns.own(self._sides[record], outcome)
        return []
