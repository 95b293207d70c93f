"""The operands of instructions."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from . import trees
from .context import Context
from .cpp import Template, Term, quoted, term
from .errors import BadInput, BadUsage, CannotCarry
from .guards import read_guards
from .header import Section
from .records import Dag, Record
from .register_sets import read_register
from .registers import MAX_CLASSES_OF_TYPE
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
    field_guards: list[Term] = field(default_factory=list)  # What its encoding has room for.
    part_names: list[str | None] = field(default_factory=list)  # As its instruction has them.
    syntax: str = ""  # How it is printed, where that is known.
    fixed: Record | None = None  # The register that it stands for, in Uses or Defs.

    @property
    def is_pointer(self) -> bool:
        """Whether its type is iPTR, which fits any integer."""
        return is_pointer_class(self.record) or (
            not self.register_class and str(self.record.optional("Type")) == "iPTR")


def is_pointer_class(record: Record) -> bool:
    """Whether it is `ptr_rc`, or an Operand of only that. C++ chooses the class."""
    parts = record.dag("MIOperandInfo").values if record.is_a("Operand") else []
    return record.is_a("PointerLikeRegClass") or (
        len(parts) == 1 and isinstance(parts[0], Record) and
        parts[0].is_a("PointerLikeRegClass"))


def register_class_of(record: Record, context: Context) -> Record | None:
    if record.is_a("RegisterOperand"):
        return record.record("RegClass")
    if record.is_a("PointerLikeRegClass"):
        return context.registers.holding(context.types.pointer)
    return record if record.is_a("RegisterClass") else None


def sole_type(register_class: Record, context: Context) -> Record | None:
    held = context.registers.types_of(register_class)
    return held[0] if len(held) == 1 else None


def for_address(operand: Operand, address: Record | None, context: Context) -> Operand:
    """A `ptr_rc` operand, in the class for the integer that a pattern shows there."""
    if address not in context.types.integers or not operand.register_class or (
            address in context.registers.types_of(operand.register_class)):
        return operand
    return replace(operand, register_class=context.registers.holding(address), value_type=address)


def read_operand(record: Record, name: str, is_output: bool, context: Context) -> Operand:
    operand = Operand(name, "imm", record, register_class_of(record, context))
    if record.is_a("Operand"):
        operand.value_type = context.types.concrete(record.record("Type"))
        operand.parts = [read_operand(part, part_name or f"part{position}", False, context)
                         for position, (part, part_name)
                         in enumerate(record.dag("MIOperandInfo").arguments)
                         if isinstance(part, Record) and part is not record]
    if record.is_a("OperandWithDefaultOps"):
        operand.defaults = [trees.parse(each) for each in record.dag("DefaultOps").values]
        for part, default in zip(operand.parts, operand.defaults):
            if default.operator == "zero_reg":  # No register, which LLVM numbers 0.
                part.kind, part.register_class, part.value_type = "imm", None, None
    if len(operand.parts) == 1:
        operand.register_class = operand.parts.pop().register_class
    operand.syntax = chosen_syntax(operand, context)
    if is_output and not operand.register_class:
        context.header.omit(record, "outputs that are not registers, which take a register")
        operand.register_class, operand.parts = context.registers.holding(operand.value_type), []
    if operand.register_class:
        operand.value_type = sole_type(operand.register_class, context)
    if operand.register_class or operand.parts:
        operand.kind = "out" if is_output else "in"
    elif operand.value_type is context.types.other and not operand.defaults:
        operand.kind = "label"
    elif record.text("ImmediateCode") and not trees.transform_of(record):
        width = operand.value_type.number("Size") if operand.value_type else None
        operand.constraints += [each for each in read_guards(record, True, width, context.subtarget)
                                or [] if not str(each).startswith("where")]
    if not operand.syntax and record.text("PrintMethod") not in ("", "printOperand"):
        context.header.omit(record, "the PrintMethod of operands")
    elif not operand.syntax:
        context.header.omit("see --print", "prefixes such as # or % that printOperand adds")
    return operand


def chosen_syntax(operand: Operand, context: Context) -> str:
    """What `--print` says, in which `$0` is the operand, or its first part."""

    def reference(found: re.Match[str]) -> str:
        named = operand.parts or [operand]
        if found[1] == "$":
            return found[0]
        if not found[1] or int(found[1]) >= len(named):
            raise BadUsage(f"--print {operand.record}: each $ must be $$, or from $0 to "
                           f"${len(named) - 1}")
        return f"${{{named[int(found[1])].name}}}"

    return re.sub(r"\$(\$|\d*)", reference, context.options.syntaxes.get(operand.record.name, ""))


def fixed_operand(register: Record, kind: str, context: Context) -> Operand:
    own = context.registers.class_with(read_register(register))
    if not own:
        raise CannotCarry("patterns that match a register of no class")
    place = term("fixed", context.registers.name_of(read_register(register)))
    return Operand(f"{register.name}_{kind}", kind, own, own, sole_type(own, context),
                   constraints=[place], fixed=register)


def types_held(compound: Record, context: Context) -> list[Record]:
    own = context.types.concrete(compound.record("Type")) or context.types.pointer
    return context.matched_types.get(compound, [own])


def is_crowded(held: Record, context: Context) -> bool:
    """Whether too many classes would hold a type, if each compound operand had its own."""
    classes = [*map(context.registers.types_of, context.registers.classes),
               *(types_held(each, context) for each in context.subset.compound_operands)]
    return sum(held in each for each in classes) >= MAX_CLASSES_OF_TYPE


def shape_of(operand: Operand, context: Context) -> tuple[list[Record], object]:
    """The types that a compound operand's nonterminal holds, and what tells it from the others.
    Where a type is crowded, like operands share one, and those that nothing matches hold none."""
    held = types_held(operand.record, context)
    if not any(is_crowded(each, context) for each in held):
        return held, (operand.record, operand.syntax)
    held = context.matched_types.get(operand.record, [])
    parts = [str(spell(replace(part, name=""), context)) for part in operand.parts]
    names = [part.name for part in operand.parts]
    syntax = re.sub(r"\$\{(\w+)\}", lambda found: f"${names.index(found[1])}", operand.syntax)
    return held, (*held, syntax, *parts, context.address_parts.get(operand.record))


def holder(operand: Operand, context: Context) -> str:
    """The register class, or for a compound operand its nonterminal."""
    if operand.register_class:
        return context.registers.spell(operand.register_class)
    held, shape = shape_of(operand, context)
    first = context.nonterminals.setdefault(shape, operand.record)
    if first is not operand.record:
        context.header.omit(f"{operand.record} and {first}", "differences between compound "
                            "operands with like parts, which share a nonterminal")
    holds = term("holds", *[*map(context.types.spell, held)] or [context.types.nothing()])
    return context.header.declare(Section.OPERANDS, first.name,
                                  lambda: term("nonterminal", holds), key=shape)


def syntax_of(compound: Operand) -> str:
    return compound.syntax or ", ".join(f"${{{part.name}}}" for part in compound.parts)


def form_of(operand: Operand, context: Context) -> str:
    """A compound operand has one form. Its pieces are its parts, by number."""
    produced = holder(operand, context)

    def base() -> Template:
        parts = [spell(part, context) for part in operand.parts]
        pieces = [term("piece", quoted(str(number)), part) for number, part in enumerate(parts)]
        is_plain = all(each.register_class or each.kind == "imm" for each in operand.parts)
        return term("form", produced, term("operands", *parts),
                    term("assembly", quoted(syntax_of(operand))),
                    *([term("encoding", *pieces)] if is_plain else []))

    name = context.header.declare(Section.OPERANDS, f"{produced}_form", base)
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
    if operand.kind in ("imm", "out") or operand.fixed:
        attributes += operand.constraints or operand.field_guards
    return term(operand.kind, quoted(operand.name), *attributes)


class OperandList:
    def __init__(self, instruction: Record, context: Context) -> None:
        self._instruction = instruction
        self._context = context
        self.is_variadic = False
        self._tied: list[str] = []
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
            if isinstance(value, Dag):
                operands[-1].part_names = [part for _, part in value.arguments]
        return operands

    def fix(self, register: Record, kind: str) -> None:
        listed = self.outputs if kind == "out" else self.inputs
        if not self.has_fixed(register, kind):
            listed.append(fixed_operand(register, kind, self._context))

    def has_fixed(self, register: Record, kind: str) -> bool:
        return any(each.fixed is register and each.kind == kind
                   for each in self.outputs + self.inputs)

    def free_operands(self) -> list[Operand]:
        """Those that an encoding must tell the value of."""
        return [each for each in self.outputs + self.inputs
                if not each.fixed and not each.defaults and each.name not in self._tied and not (
                    each.register_class and
                    len(self._context.registers.members(each.register_class)) == 1)]

    def can_commute(self) -> bool:
        classes = [each.register_class for each in self.inputs[:2] if not each.fixed]
        return len(classes) == 2 and classes[0] is classes[1] and bool(classes[0])

    def _constrain(self, constraint: str) -> bool:
        named = [self.by_name.get(name) for name in re.findall(r"\$(\w+)", constraint)]
        outputs = [each for each in named if each and each.kind == "out"]
        inputs = [each for each in named if each and each.kind == "in" and each.register_class]
        if re.fullmatch(r"@earlyclobber\s+\$\w+", constraint) and outputs:
            outputs[0].constraints.append("early_clobber")
        elif re.fullmatch(r"\$\w+\s*=\s*\$\w+", constraint) and outputs and inputs:
            outputs[0].constraints.append(term("tied_to", quoted(inputs[0].name)))
            self._tied += [outputs[0].name, inputs[0].name]
        else:
            return False
        return True

    def spell(self) -> Term:
        listed = [spell(each, self._context) for each in self.outputs + self.inputs]
        return term("operands", *listed, *(["variable_operands"] if self.is_variadic else []))


OperandLists = dict[Record, OperandList]
