"""Translates the bits of an instruction's `Inst` field."""

import itertools

from . import operands
from .context import Context
from .cpp import Term, quoted, term
from .errors import CannotCarry
from .operands import Operand, OperandList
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


def translate_encoding(instruction: Record, listed: OperandList, context: Context) -> Term | None:
    if isinstance(variable := instruction.get("Inst"), Dag) and variable.values:
        raise CannotCarry("encodings of variable length")
    bits = instruction.items("Inst")[:8 * instruction.number("Size") or None]
    if all(bit is None for bit in bits) or instruction.number("isPseudo"):
        return None
    if len(bits) % 8 or len(bits) > 64 or instruction.text("PostEncoderMethod"):
        raise CannotCarry("encodings that are not 1 to 8 bytes, or have a PostEncoderMethod")
    fields = []
    for run, members in itertools.groupby(enumerate(bits), lambda each: run_of(*each)):
        positions = [position for position, _ in members]
        low, high = positions[0], positions[-1]
        if run is None:
            constant = sum(1 << (each - low) for each in positions if bits[each] == 1)
            value: Term = term("lit", hex(constant))
        else:
            name, shift = run
            value = term("slice", operand_value(name, listed, context), high - shift, low - shift)
        fields.append(term("field", high, low, value))
    context.header.omit("each Inst is taken as little-endian", "byte order, which is in C++")
    return term("encoding", term("unit", len(bits), *reversed(fields)))
