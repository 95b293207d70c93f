"""Declares the operations that have no standard counterpart."""

from . import cpp
from .cpp import Term, term
from .errors import CannotCarry
from .header import Header, Section
from .records import Record
from .signatures import Signature, Variable, signature_of
from .value_types import ValueTypes, is_vector

MAX_OPERANDS = 8  # The library's limit.


class Operations:
    def __init__(self, header: Header, types: ValueTypes) -> None:
        self._header = header
        self._types = types

    def spell(self, operator: Record, operand_count: int) -> str:
        signature = signature_of(operator, operand_count)
        if signature is None:
            raise CannotCarry(f"patterns that match {operator}")
        if len(signature.places) - signature.result_count > MAX_OPERANDS:
            raise CannotCarry(f"patterns past the limit of {MAX_OPERANDS} operands of a node")
        name = operator.name
        if operator.is_a("SDNode") and operator.record("TypeProfile").number("NumOperands") < 0:
            name += f"_{operand_count}"
        if operator.is_a("ComplexPattern"):
            self._header.omit(operator, "ComplexPatterns with operands, which are operations until "
                              "you make each a fragment")
        has_vectors = any(map(is_vector, self._types.legal))
        for each in signature.uncarried:
            if has_vectors or each != "SDTCisSameNumEltsAs":
                self._header.omit(operator, f"the constraint or property {each}")
        return self._declare(name, signature)

    def constant(self, record: Record) -> Term:
        """A condition code or a type as an operand: a node without operands, as in LLVM's DAG."""
        name = f"type_{record.name}" if record.is_a("ValueType") else record.name
        return term(self._declare(name, Signature(1, [Variable([self._types.other])], [])))

    def wrapper(self, leaf: Record) -> str:
        """For a symbol where ctisel has an immediate: a node over the number that stands for it."""
        self._header.omit(leaf, "symbolic leaves in immediate operands, which are operations on a "
                          "number")
        return self._on_pointer(f"{leaf.name}_of")

    def kind_of_symbol(self, leaf: Record) -> str:
        """A node over a symbol, which tells it from the address of a global."""
        return self._on_pointer(leaf.name)

    def _on_pointer(self, name: str) -> str:
        pointer = Variable([], "pointer_type")
        return self._declare(name, Signature(1, [pointer, pointer], []))

    def _declare(self, name: str, signature: Signature) -> str:
        return self._header.declare(Section.OPERATIONS, name, lambda: self._base(signature),
                                    is_applied=True)

    def _base(self, signature: Signature) -> cpp.Template:
        places = [self._place(each, signature.places.index(each)) for each in signature.places]
        results, operands = places[:signature.result_count], places[signature.result_count:]
        attributes: list[Term] = [term("results", *results)] if results else []
        attributes += [term("takes", *operands)] if operands else []
        attributes += signature.attributes
        if signature.memory_level:
            return term("intrinsic", f"memory_level::{signature.memory_level}", *attributes)
        return term("operation", *attributes)

    def _place(self, variable: Variable, number: int) -> Term:
        if variable.types:
            return self._types.spell(variable.types[0])
        return self._types.variable(variable.family, number)
