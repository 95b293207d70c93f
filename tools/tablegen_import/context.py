"""What the parts of a translation share."""

from .cpp import Term, term
from .header import Header, Section
from .hooks import Hooks
from .operations import Operations
from .records import Record, Records
from .registers import Registers
from .value_types import ValueTypes


class Context:
    def __init__(self, records: Records, header: Header, pointer: str | None) -> None:
        self.records = records
        self.header = header
        self.types = ValueTypes(records, header, pointer)
        self.registers = Registers(records, header, self.types)
        self.operations = Operations(header, self.types)
        self.hooks = Hooks(header)
        self.forms: dict[str, None] = {}

    def feature(self, predicate: Record) -> str:
        return self.header.declare(Section.FEATURES, predicate.name, lambda: term("feature"),
                                   remark=predicate.text("CondString"))

    def conditions(self, record: Record) -> list[Term]:
        """An instruction's or a Pat's Predicates and AddedComplexity."""
        attributes: list[Term] = []
        if features := [self.feature(each) for each in record.records("Predicates")]:
            attributes.append(term("needs", *features))
        if added := record.number("AddedComplexity"):
            attributes.append(term("priority", max(-127, min(added, 127))))
            if abs(added) > 127:
                self.header.omit(record, "AddedComplexity beyond 127")
        return attributes
