"""The operands of instructions."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from . import trees
from .context import Context
from .cpp import Term, quoted, term
from .errors import BadInput
from .guards import read_guards
from .header import Section
from .records import Dag, Record
from .trees import Tree

SYMBOLS = """globaladdr tglobaladdr globaltlsaddr tglobaltlsaddr externalsym texternalsym constpool
    tconstpool jumptable tjumptable blockaddress tblockaddress mcsym""".split()
# The kind of operand that each of LLVM's leaves matches.
LEAF_KINDS = dict.fromkeys(SYMBOLS, "symbol") | {
    "imm": "imm", "timm": "imm", "fpimm": "imm", "cond": "imm", "vt": "imm", "bb": "label",
    "frameindex": "slot", "tframeindex": "slot"}


@dataclass
class Operand:
    name: str
    kind: str  # The word that declares it: `in`, `out`, `imm`, `symbol`, `slot` or `label`.
    record: Record
    register_class: Record | None = None
    value_type: Record | None = None  # Where it can have only one.
    parts: list[Operand] = field(default_factory=list)  # Of a compound operand.
    defaults: list[Tree] = field(default_factory=list)
    constraints: list[Term] = field(default_factory=list)


def register_class_of(record: Record, context: Context) -> Record | None:
    if record.is_a("RegisterOperand"):
        return record.record("RegClass")
    if record.is_a("PointerLikeRegClass"):
        return context.registers.holding(context.types.pointer)
    return record if record.is_a("RegisterClass") else None


def sole_type(register_class: Record, context: Context) -> Record | None:
    held = context.registers.types_of(register_class)
    return held[0] if len(held) == 1 else None


def read_operand(record: Record, name: str, is_output: bool, context: Context) -> Operand:
    operand = Operand(name, "imm", record, register_class_of(record, context))
    if record.is_a("Operand"):
        operand.value_type = context.types.resolve(record.record("Type"))
        operand.parts = [read_operand(part, part_name or f"part{position}", False, context)
                         for position, (part, part_name)
                         in enumerate(record.dag("MIOperandInfo").arguments)
                         if isinstance(part, Record)]
    if record.is_a("OperandWithDefaultOps"):
        operand.defaults = [trees.parse(each) for each in record.dag("DefaultOps").values]
    if len(operand.parts) == 1:
        operand.register_class = operand.parts.pop().register_class
    if is_output and not operand.register_class:
        context.header.omit(record, "outputs that are not registers, which take a register")
        operand.register_class, operand.parts = context.registers.holding(operand.value_type), []
    if operand.register_class:
        operand.value_type = sole_type(operand.register_class, context)
    if operand.register_class or operand.parts:
        operand.kind = "out" if is_output else "in"
    elif operand.value_type is context.types.other:
        operand.kind = "label"
    elif not record.get("IsAPInt"):
        operand.constraints += read_guards(record.text("ImmediateCode")) or []
    if record.text("PrintMethod") not in ("", "printOperand"):
        context.header.omit(record, "the PrintMethod of operands")
    return operand


def holder(operand: Operand, context: Context) -> str:
    """The register class, or for a compound operand its nonterminal."""
    if operand.register_class:
        return context.registers.spell(operand.register_class)
    held = context.types.spell(operand.value_type or context.types.pointer)
    return context.header.declare(Section.OPERANDS, operand.record.name,
                                  lambda: term("nonterminal", term("holds", held)))


def form_of(operand: Operand, context: Context) -> str:
    """A compound operand has one form, which lists its parts."""
    parts = term("operands", *(spell(part, context) for part in operand.parts))
    printed = term("assembly", quoted(", ".join(f"${part.name}" for part in operand.parts)))
    base = term("form", holder(operand, context), parts, printed)
    name = context.header.declare(Section.OPERANDS, f"{operand.record.name}_form", lambda: base)
    context.forms[name] = None
    return name


def spell(operand: Operand, context: Context) -> Term:
    attributes: list[Term] = []
    if operand.parts:
        form_of(operand, context)
    if operand.kind in ("in", "out"):
        attributes.append(holder(operand, context))
    elif operand.kind != "label" and operand.value_type:
        attributes.append(context.types.spell(operand.value_type))
    if operand.kind in ("imm", "out"):
        attributes += operand.constraints
    return term(operand.kind, quoted(operand.name), *attributes)


class OperandList:
    def __init__(self, instruction: Record, context: Context) -> None:
        self._instruction = instruction
        self._context = context
        self.is_variadic = False
        self.outputs = self._read("OutOperandList")
        self.inputs = self._read("InOperandList")
        self.by_name = {each.name: each for each in self.outputs + self.inputs}
        for constraint in instruction.text("Constraints").split(","):
            if constraint.strip() and not self._constrain(constraint.strip()):
                context.header.omit(f"{constraint.strip()} of {instruction}", "Constraints")

    def _read(self, field_name: str) -> list[Operand]:
        operands = []
        for value, name in self._instruction.dag(field_name).arguments:
            record = value.operator if isinstance(value, Dag) else value
            if isinstance(record, Record) and record.name == "variable_ops":
                self.is_variadic = True
                continue
            if isinstance(value, Dag) and not name:
                name = "_".join(filter(None, (part for _, part in value.arguments)))
            if not isinstance(record, Record) or not name:
                raise BadInput(f"{self._instruction}: each operand needs a class and a name")
            operands.append(
                read_operand(record, name, field_name == "OutOperandList", self._context))
        return operands

    def _constrain(self, constraint: str) -> bool:
        named = [self.by_name.get(name) for name in re.findall(r"\$(\w+)", constraint)]
        outputs = [each for each in named if each and each.kind == "out"]
        inputs = [each for each in named if each and each.kind == "in" and each.register_class]
        if re.fullmatch(r"@earlyclobber\s+\$\w+", constraint) and outputs:
            outputs[0].constraints.append("early_clobber")
        elif re.fullmatch(r"\$\w+\s*=\s*\$\w+", constraint) and outputs and inputs:
            outputs[0].constraints.append(term("tied_to", quoted(inputs[0].name)))
        else:
            return False
        return True

    def spell(self) -> Term:
        listed = [spell(each, self._context) for each in self.outputs + self.inputs]
        return term("operands", *listed, *(["variable_operands"] if self.is_variadic else []))
