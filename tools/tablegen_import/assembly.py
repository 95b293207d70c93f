"""Translates an AsmString."""

import re

from .errors import CannotCarry
from .operands import Operand, OperandList
from .records import Record

PIECE = re.compile(r"\\(.)|\$\$|\$\{(\w*)(:\w*)?\}|\$(\w+)|\{((?:\$\{[^}]*\}|\\.|[^}])*)\}", re.S)
REFERENCE = re.compile(r"\$\$|\$\{(\w+)\}|\$(\w+)")


def first_syntax(text: str) -> str:
    """Of `{first|second}` syntaxes, the first is kept."""

    def replace(piece: re.Match[str]) -> str:
        escaped, _, modifier, plain, variants = piece.groups()
        if variants is not None:
            return first_syntax(re.split(r"(?<!\\)\|", variants)[0])
        if escaped is not None:
            return {"$": "$$", "n": "\n", "t": "\t"}.get(escaped, escaped)
        if modifier:
            raise CannotCarry("AsmStrings with operand modifiers")
        is_followed = piece.string[piece.end():].startswith("{")
        return f"${{{plain}}}" if plain and is_followed else piece[0]

    return PIECE.sub(replace, text)


def gather_parts(text: str, operand: Operand) -> str:
    """Moves the stretch that prints an operand's parts into the operand's form."""
    parts = dict(zip(operand.part_names, operand.parts))
    found = [each for each in REFERENCE.finditer(text) if (each[1] or each[2] or "$") in parts]
    if not found:
        return text
    start, end = found[0].start(), found[-1].end()
    while text[end:end + 1] in (")", "]") and sum(map(text[start:end].count, "([")) > sum(
            map(text[start:end].count, ")]")):
        end += 1

    def rename(reference: re.Match[str]) -> str:
        name = reference[1] or reference[2]
        if name and name not in parts:
            raise CannotCarry("AsmStrings that print another operand between the parts of one")
        return f"${{{parts[name].name}}}" if name else reference[0]

    operand.syntax = REFERENCE.sub(rename, text[start:end])
    return f"{text[:start]}${{{operand.name}}}{text[end:]}"


def translate_assembly(instruction: Record, listed: OperandList) -> str:
    text = first_syntax(instruction.text("AsmString"))
    for operand in listed.inputs:
        text = gather_parts(text, operand)

    def decorate(reference: re.Match[str]) -> str:
        if reference[0] == "$$":
            return "$$"
        if not (operand := listed.by_name.get(reference[1] or reference[2])):
            raise CannotCarry("AsmStrings that name something other than an operand")
        is_decorated = operand.syntax and not operand.parts
        return operand.syntax if is_decorated else reference[0]

    if "${}" in text:
        raise CannotCarry("AsmStrings that name something other than an operand")
    return REFERENCE.sub(decorate, text)
