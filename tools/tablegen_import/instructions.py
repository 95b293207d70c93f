"""Declares instructions and rules."""

from collections.abc import Callable, Iterator
from functools import partial

from .assembly import translate_assembly
from .context import Context
from .cpp import Template, Term, quoted, term
from .encoding import translate_encoding
from .errors import CannotCarry
from .header import Section
from .operands import OperandList
from .patterns import Patterns, own_statement, settle_operand_kinds
from .records import Record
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


def properties(record: Record) -> Iterator[Term]:
    for field, word in EFFECTS.items():
        if (value := record.get(field)) is not None:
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
        own = [each for each in context.records.all("Instruction")
               if each.text("Namespace") != "TargetOpcode"]
        self._lists = {each: OperandList(each, context) for each in own}
        self._patterns = Patterns(context, self._lists, self.spell)
        self._own_rules: list[tuple[Record, Callable[[], Template | None]]] = []
        standalone = context.records.all("Pattern")
        settle_operand_kinds(standalone, self._lists)
        self.declared = [self.spell(each) for each in own]
        self.rules: list[str] = []
        for record, translate in self._own_rules:
            self._declare_rule(record, f"{record.name}_pattern", translate)
        for position, record in enumerate(standalone, 1):
            name = f"pattern_{position}" if record.is_anonymous else record.name
            self._declare_rule(record, name, partial(self._patterns.rule, record))

    def spell(self, record: Record) -> str:
        return self._header.declare(Section.INSTRUCTIONS, record.name, lambda: self._base(record))

    def _declare_rule(self, record: Record, name: str,
                      translate: Callable[[], Template | None]) -> None:
        try:
            base = translate()
        except CannotCarry as obstacle:
            return self._header.omit(record, str(obstacle))
        if base is not None:
            place = record.places[0] if record.is_anonymous and record.places else ""
            spell = partial(term, base.head, *base.arguments)
            while self._context.records.by_name.get(name, record) is not record:
                name += "_"
            self.rules.append(self._header.declare(Section.RULES, name, spell, place))

    def _base(self, record: Record) -> Template:
        attributes: list[Term] = []
        for part in (self._assembly, self._pattern, self._encoding):
            try:
                attributes += part(record)
            except CannotCarry as obstacle:
                self._header.omit(record, str(obstacle))
        for field, word in (("Uses", "implicit_uses"), ("Defs", "clobbers")):
            if listed := record.records(field):
                attributes.append(term(word, *map(self._context.registers.physical, listed)))
        for field in UNCARRIED:
            if record.get(field) is not None and record.number(field):
                self._header.omit(record, f"the field {field}")
        return term("instruction", self._lists[record].spell(), *attributes, *properties(record),
                    *self._context.conditions(record), *self._timings.attributes(record))

    def _assembly(self, record: Record) -> list[Term]:
        text = translate_assembly(record.text("AsmString"), self._lists[record])
        return [term("assembly", quoted(text))] if text else []

    def _encoding(self, record: Record) -> list[Term]:
        encoding = translate_encoding(record, self._lists[record], self._context)
        return [encoding] if encoding else []

    def _pattern(self, record: Record) -> list[Term]:
        statement = own_statement(record)
        if statement is None:
            return []
        if any(not each.is_a("implicit") for each in record.dags("Pattern")[1:]):
            self._header.omit(record, "statements after a pattern's first")
        if not self._patterns.needs_rule(record, statement):
            return self._patterns.own(record, statement)
        self._own_rules.append((record, partial(self._patterns.own_as_rule, record, statement)))
        return []
