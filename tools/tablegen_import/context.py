"""What the parts of a translation share."""

import re
from collections import Counter

from .c_integers import Integer, boolean
from .c_reader import Getters, IntegerType
from .cpp import Term, term
from .features import Features
from .header import Header
from .hooks import Hooks
from .operations import Operations
from .options import AddressPart, Options
from .records import Record, Records
from .registers import Registers
from .subset import Subset
from .value_types import ValueTypes, is_integer


class Context:
    def __init__(self, records: Records, header: Header, options: Options) -> None:
        self.records = records
        self.header = header
        self.options = options
        self.subset = subset = Subset(records, options)
        self.features = Features(subset, header)
        self.types = ValueTypes(records, subset, subset.mode, header, options.pointer)
        self.types_of_other_modes = [ValueTypes(records, subset, mode, header, None)
                                     for mode in subset.modes if mode is not subset.mode]
        self.registers = Registers(records, subset, header, self.types, options)
        self.operations = Operations(header, self.types)
        self.hooks = Hooks(header)
        self.forms: dict[str, None] = {}
        self.nonterminals: dict[object, Record] = {}  # For each shape of a compound operand.
        self.matched_types: dict[Record, list[Record]] = {}  # For each compound operand.
        self.address_parts: dict[Record, tuple[AddressPart, ...]] = {}  # Likewise.
        self.demotions: Counter[Record] = Counter()  # What each pattern's priority is lowered by.
        self.subtarget = Getters(self._ask_subtarget)
        self.fragments: dict[str, str] = {}  # The text of each.

    def _ask_subtarget(self, getter: str) -> Integer | IntegerType | None:
        """By LLVM's custom, `getXLenVT` gives the ValueType `XLenVT`, and `getXLen` its width."""
        name = getter.removeprefix("get")
        named = self.records.by_name.get(name.removesuffix("VT") + "VT")
        if named and named.is_a("ValueType") and is_integer(resolved := self.types.resolve(named)):
            bits = resolved.number("Size")
            return IntegerType(bits) if name.endswith("VT") else Integer(bits, 32, False)
        answer = self.subset.answer(getter)
        return None if answer is None else boolean(int(answer))

    def conditions(self, record: Record, *others: Record) -> list[Term]:
        """The Predicates of instructions or Pats, and the first one's AddedComplexity."""
        attributes = self.features.conditions([record, *others])
        if added := record.number("AddedComplexity") - self.demotions[record]:
            attributes.append(term("priority", max(-127, min(added, 127))))
            if abs(added) > 127:
                self.header.omit(record, "AddedComplexity beyond 127")
        return attributes

    def own_operations_in(self, text: str) -> list[str]:
        """Those that some C++ mentions, itself or through fragments."""
        return [each for name in re.findall(r"[\w:]+(?=<)", text)
                for each in ([name] if name.startswith("node::") else
                             self.own_operations_in(self.fragments.get(name, "")))]
