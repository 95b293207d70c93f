"""Translates the bits of an instruction's `Inst` field."""

import itertools

from . import operands
from .assembly import REFERENCE
from .context import Context
from .cpp import Term, quoted, term
from .errors import CannotCarry
from .operands import Operand, OperandList, OperandLists
from .records import Bit, Dag, Record, Value


def run_of(position: int, bit: Value) -> tuple[str, int] | None:
    """Equal for neighbouring bits that make one field: constants, or successive operand bits."""
    if isinstance(bit, Bit):
        return bit.field, position - bit.position
    if isinstance(bit, str):
        raise CannotCarry("encodings with computed bits")
    return None


def is_plain(operand: Operand) -> bool:
    return not (operand.parts or operand.kind == "label" or operand.record.text("EncoderMethod"))


def operand_value(name: str, listed: OperandList, context: Context) -> Term:
    operand = listed.by_name.get(name)
    for whole in listed.inputs if operand is None else []:
        if name in whole.part_names[:len(whole.parts)]:
            number = whole.part_names.index(name)
            if not all(map(is_plain, whole.parts)):
                raise CannotCarry("encodings that need C++ for an operand")
            return term("piece_of", operands.spell(whole, context), quoted(str(number)))
    if operand is None:
        raise CannotCarry("encodings with a field that is not an operand")
    if not is_plain(operand):
        raise CannotCarry("encodings that need C++ for an operand")
    return operands.spell(operand, context)


def bits_of(instruction: Record) -> list[Value]:
    """Empty if it has no encoding."""
    if isinstance(variable := instruction.get("Inst"), Dag) and variable.values:
        raise CannotCarry("encodings of variable length")
    bits = instruction.items("Inst")[:8 * instruction.number("Size") or None]
    if all(bit is None for bit in bits) or instruction.number("isPseudo"):
        return []
    if len(bits) % 8 or len(bits) > 64 or instruction.text("PostEncoderMethod"):
        raise CannotCarry("encodings that are not 1 to 8 bytes, or have a PostEncoderMethod")
    return bits


def encoded_bits(operand: Operand, bits: list[Value]) -> set[int]:
    return {bit.position for bit in bits
            if isinstance(bit, Bit) and bit.field in (operand.name, *operand.part_names)}


def limit_to_field(operand: Operand, encoded: set[int]) -> None:
    """LLVM leaves it to an assembler to refuse an immediate that its field would cut."""
    low, width = min(encoded), max(encoded) + 1
    declared = operand.value_type.number("Size") if operand.value_type else 0
    if low <= 4 and len(encoded) == width - low and not operand.constraints:
        if width < min(declared or 64, 63):
            operand.field_guards.append(term("range", -1 << width - 1, (1 << width) - 1))
        if low:
            operand.field_guards.append(term("multiple_of", 1 << low))


def may_repeat_an_encoding(instruction: Record) -> bool:
    """LLVM's disassembler skips some instructions, and has a table for each DecoderNamespace."""
    return any(map(instruction.get, ("isCodeGenOnly", "isAsmParserOnly", "DecoderNamespace")))


class Encodings:
    def __init__(self, lists: OperandLists, context: Context) -> None:
        self._context = context
        self._lists = lists
        self._words: dict[Record, Term] = {}
        for instruction, listed in lists.items():
            try:
                if bits := bits_of(instruction):
                    self._add(instruction, listed, bits)
            except CannotCarry as obstacle:
                context.header.omit(instruction, str(obstacle))

    def _add(self, instruction: Record, listed: OperandList, bits: list[Value]) -> None:
        if None in bits and any(not encoded_bits(each, bits) for each in listed.free_operands()):
            raise CannotCarry("encodings that leave out an operand, and have unset bits")
        self._unit(listed, bits)  # So that an instruction without an encoding gets no limits.
        for operand in listed.inputs:
            if operand.kind == "imm" and (encoded := encoded_bits(operand, bits)):
                limit_to_field(operand, encoded)
        self._words[instruction] = term("encoding", self._unit(listed, bits))
        self._context.header.omit("each Inst is taken as little-endian",
                                  "byte order, which is in C++")

    def _unit(self, listed: OperandList, bits: list[Value]) -> Term:
        fields = []
        for run, members in itertools.groupby(enumerate(bits), lambda each: run_of(*each)):
            positions = [position for position, _ in members]
            low, high = positions[0], positions[-1]
            if run is None:
                constant = sum(1 << (each - low) for each in positions if bits[each] == 1)
                value: Term = term("lit", hex(constant))
            else:
                name, shift = run
                value = term("slice", operand_value(name, listed, self._context), high - shift,
                             low - shift)
            fields.append(term("field", high, low, value))
        return term("unit", len(bits), *reversed(fields))

    def has(self, instruction: Record) -> bool:
        return instruction in self._words

    def attributes(self, instruction: Record, constants: set[str | None]) -> list[Term]:
        """`constants` are the operands that have only one value."""
        if not self.has(instruction):
            return []
        false_alarms = {"duplicate-encoding": may_repeat_an_encoding(instruction),
                        "operand-not-encoded": self._omits_harmlessly(instruction, constants)}
        return [self._words[instruction],
                *(term("waive", quoted(check)) for check, is_false in false_alarms.items()
                  if is_false and self._context.options.strict)]

    def _omits_harmlessly(self, instruction: Record, constants: set[str | None]) -> bool:
        """An operand that is not printed either is only there for LLVM's passes."""
        text, bits = instruction.text("AsmString"), bits_of(instruction)
        printed = {found[1] or found[2] for found in REFERENCE.finditer(text)} - constants
        omitted = [each for each in self._lists[instruction].free_operands()
                   if not encoded_bits(each, bits)]
        return bool(text and omitted) and not any(
            printed.intersection([each.name, *each.part_names]) for each in omitted)
