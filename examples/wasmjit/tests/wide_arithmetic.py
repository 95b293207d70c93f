"""Seeded operands for what a 32-bit target does in library routines, against exact arithmetic."""

import random
import struct
import unittest
from collections.abc import Iterator

from harness import Case, Command, assemble, passes_everywhere

Value = tuple[str, int]  # A type, and the bits.
Claim = tuple[str, list[Value], Value]  # An operator, its operands and its result.
PRECISION = {"f32": 24, "f64": 53}


def integer(number: int) -> Value:
    return "i64", number % 2**64


def nearest(number: int, kind: str) -> int:
    """The float that is closest to an integer, with ties going to the even one."""
    step: int = 2 ** max(abs(number).bit_length() - PRECISION[kind], 0)
    steps, rest = divmod(number, step)
    return (steps + (2 * rest + steps % 2 > step)) * step


def floating(number: float, kind: str) -> Value:
    return kind, int.from_bytes(struct.pack("<f" if kind == "f32" else "<d", number), "little")


def operand(generator: random.Random, sign: str) -> int:
    """Of any length. Many are just beside a tie in rounding."""
    length = generator.randint(1, 64 if sign == "u" else 63)
    dropped = max(length - generator.choice([25, 54, 64]), 0)
    number = generator.getrandbits(length) >> dropped << dropped | generator.getrandbits(1)
    return -number if sign == "s" and generator.getrandbits(1) else number


def claims(generator: random.Random, sign: str) -> Iterator[Claim]:
    a, b = operand(generator, sign), operand(generator, sign) or 1
    quotient = abs(a) // abs(b) * (-1 if a * b < 0 else 1)
    yield f"i64.div_{sign}", [integer(a), integer(b)], integer(quotient)
    yield f"i64.rem_{sign}", [integer(a), integer(b)], integer(a - quotient * b)
    for kind in PRECISION:
        yield f"{kind}.convert_i64_{sign}", [integer(a)], floating(nearest(a, kind), kind)
        quarter = nearest(a, kind) / 4
        yield f"i64.trunc_{kind}_{sign}", [floating(quarter, kind)], integer(int(quarter))


def described(*values: Value) -> list[dict[str, str]]:
    return [{"type": kind, "value": str(bits)} for kind, bits in values]


def function(name: str, operands: list[Value], result: Value) -> str:
    types = " ".join(kind for kind, _ in operands)
    gets = " ".join(f"local.get {i}" for i in range(len(operands)))
    return f'(func (export "{name}") (param {types}) (result {result[0]}) {gets} {name})'


class WideArithmetic(Case):
    def test_seeded_operands(self) -> None:
        generator = random.Random(1)
        made = [each for sign in "su" * 300 for each in claims(generator, sign)]
        module = self.file(assemble("\n".join(sorted({function(*each) for each in made}))))
        commands: list[Command] = [{"type": "module", "filename": str(module)}]
        commands += [{"type": "assert_return", "expected": described(result),
                      "action": {"type": "invoke", "field": name, "args": described(*operands)}}
                     for name, operands, result in made]
        self.assertTrue(passes_everywhere(commands))


if __name__ == "__main__":
    unittest.main()
