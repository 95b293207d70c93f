"""Translates an AsmString."""

import re

from .errors import CannotCarry
from .operands import OperandList

PIECE = re.compile(r"\\(.)|\$\$|\$\{(\w*)(:\w*)?\}|\$(\w+)|\{((?:\$\{[^}]*\}|\\.|[^}])*)\}", re.S)


def translate_assembly(text: str, listed: OperandList) -> str:
    """Of `{first|second}` syntaxes, the first is kept."""

    def replace(piece: re.Match[str]) -> str:
        escaped, braced, modifier, plain, variants = piece.groups()
        if variants is not None:
            return translate_assembly(re.split(r"(?<!\\)\|", variants)[0], listed)
        if escaped is not None:
            return {"$": "$$", "n": "\n", "t": "\t"}.get(escaped, escaped)
        if modifier:
            raise CannotCarry("AsmStrings with operand modifiers")
        if piece[0] != "$$" and (braced or plain) not in listed.by_name:
            raise CannotCarry("AsmStrings that name something other than an operand")
        is_followed = piece.string[piece.end():].startswith("{")
        return f"${{{plain}}}" if plain and is_followed else piece[0]

    return PIECE.sub(replace, text)
