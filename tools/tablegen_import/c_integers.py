"""C++'s integer types and operators, and LLVM's functions on integers, as 64-bit expressions."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from .errors import Unreadable
from .expressions import Apply, Expression, apply, connect, mask, negation, signed, truth

ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "&": "bit_and", "|": "bit_or", "^": "bit_xor"}
COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
WIDTHS = {"char": 8, "short": 16, "long": 64}


@dataclass(frozen=True)
class Integer:
    """The expression is extended to 64 bits as its type demands."""

    value: Expression
    bits: int = 32
    is_signed: bool = True

    def to(self, bits: int, is_signed: bool) -> Integer:
        fits = (self.bits <= bits if self.is_signed == is_signed else
                is_signed and self.bits < bits)
        return Integer(self.value if fits else wrapped(self.value, bits, is_signed), bits,
                       is_signed)

    def promoted(self) -> Integer:
        return self if self.bits >= 32 else self.to(32, True)

    def holding(self, result: Expression) -> Integer:
        """The result of arithmetic in this type."""
        return replace(self, value=wrapped(result, self.bits, self.is_signed))

    @property
    def constant(self) -> int:
        if not isinstance(self.value, int):
            raise Unreadable
        return self.value


def wrapped(value: Expression, bits: int, is_signed: bool) -> Expression:
    if bits >= 64:
        return value
    if not is_signed:
        return apply("bit_and", value, mask(bits))
    if bits in (8, 16, 32):
        return apply(f"sext{bits}", value)
    return apply("ashr", apply("shl", value, 64 - bits), 64 - bits)


def boolean(test: Expression) -> Integer:
    return Integer(test, 1, False)


def literal(text: str) -> Integer:
    found = re.fullmatch(r"(0x[\da-f]+|0b[01]+|\d+)([ul]*)", text.lower().replace("'", ""))
    if not found or re.fullmatch(r"0\d*[89]\d*", found[1]):
        raise Unreadable
    value = int(found[1], 8 if re.fullmatch(r"0\d+", found[1]) else 0)
    may_be_unsigned = "u" in found[2] or found[1].startswith("0")
    for bits in (64,) if "l" in found[2] else (32, 64):
        if "u" not in found[2] and value < 1 << bits - 1:
            return Integer(value, bits)
        if may_be_unsigned and value < 1 << bits:
            return Integer(signed(value), bits, False)
    raise Unreadable


def cast(value: Integer, name: str) -> Integer:
    if name == "bool":
        return boolean(truth(value.value))
    if name in ("", "char"):  # A plain char's sign depends on the host.
        raise Unreadable
    sized = re.fullmatch(r"u?int(\d+)_t", name)
    bits = int(sized[1]) if sized else next((WIDTHS[w] for w in name.split() if w in WIDTHS), 32)
    return value.to(bits, not name.startswith("uint") and "unsigned" not in name)


def balanced(left: Integer, right: Integer) -> tuple[Integer, Integer]:
    """The usual arithmetic conversions."""
    both = left.promoted(), right.promoted()
    bits = max(each.bits for each in both)
    is_signed = all(each.is_signed for each in both if each.bits == bits)
    return left.to(bits, is_signed), right.to(bits, is_signed)


def unary(symbol: str, operand: Integer) -> Integer:
    if symbol == "!":
        return boolean(negation(truth(operand.value)))
    operand = operand.promoted()
    if symbol == "+":
        return operand
    return operand.holding(apply("neg" if symbol == "-" else "bit_not", operand.value))


def binary(symbol: str, left: Integer, right: Integer) -> Integer:
    if symbol in ("&&", "||"):
        return boolean(connect("all" if symbol == "&&" else "any",
                               truth(left.value), truth(right.value)))
    if symbol == "<<":
        return left.promoted().holding(apply("shl", left.value, right.value))
    if symbol == ">>":
        shift = "ashr" if left.is_signed else "lshr"
        return replace(left.promoted(), value=apply(shift, left.value, right.value))
    left, right = balanced(left, right)
    if name := COMPARISONS.get(symbol):
        sign = "" if name in ("eq", "ne") else "s" if left.is_signed else "u"
        return boolean(apply(sign + name, left.value, right.value))
    if symbol in ("/", "%"):
        return replace(left, value=divided(symbol, left, right))
    result = apply(ARITHMETIC[symbol], left.value, right.value)
    return replace(left, value=result) if symbol in "&|^" else left.holding(result)


def divided(symbol: str, left: Integer, right: Integer) -> Expression:
    """The library divides only signed numbers."""
    divisor = right.constant
    if divisor > 0 and divisor.bit_count() == 1 and not left.is_signed:
        return (apply("lshr", left.value, divisor.bit_length() - 1) if symbol == "/" else
                apply("bit_and", left.value, divisor - 1))
    if divisor > 0 and (left.is_signed or is_never_negative(left.value)):
        return apply("sdiv" if symbol == "/" else "srem", left.value, divisor)
    raise Unreadable


def is_never_negative(value: Expression) -> bool:
    match value:
        case Apply("bit_and", (_, int(kept))) | int(kept):
            return kept >= 0
    return False


def fits(value: Expression, bits: int, is_signed: bool) -> Expression:
    if bits >= 64:
        return 1
    if not is_signed:
        return apply("ule", value, mask(bits))
    return connect("all", apply("sge", value, -(1 << bits - 1)),
                   apply("sle", value, mask(bits - 1)))


def is_mask(value: Expression) -> Expression:
    return connect("all", apply("ne", value, 0),
                   apply("eq", apply("bit_and", apply("add", value, 1), value), 0))


def call(name: str, given: list[Integer]) -> Integer:
    """A function of LLVM's MathExtras.h or bit.h. Template arguments come first."""
    if not given:
        raise Unreadable
    last = given[-1]
    if sized := re.fullmatch(r"(\w+?)_?(32|64)", name):
        name, last = sized[1], last.to(int(sized[2]), False)
    value, is_signed = last.value, "UInt" not in name
    match name, [each.constant for each in given[:-1]]:
        case "isInt" | "isUInt" | "isIntN" | "isUIntN", [bits] if bits > 0:
            return boolean(fits(value, bits, is_signed))
        case "isShiftedInt" | "isShiftedUInt", [bits, shift] if bits > 0 <= shift < 63:
            is_aligned = apply("eq", apply("bit_and", value, mask(shift)), 0)
            return boolean(connect("all", fits(value, bits + shift, is_signed), is_aligned))
        case "SignExtend", [bits] if 0 < bits <= last.bits:
            return Integer(wrapped(value, bits, True), last.bits)
        case "isPowerOf2", []:
            return boolean(apply("eq", apply("popcount", value), 1))
        case "isMask", []:
            return boolean(is_mask(value))
        case "isShiftedMask", []:
            filled = apply("bit_or", apply("sub", value, 1), value)
            return boolean(connect("all", apply("ne", value, 0), is_mask(filled)))
        case "Log2", []:
            return Integer(apply("sub", 63, apply("clz", value))).to(32, False)
        case "bit_width", []:
            return Integer(apply("sub", 64, apply("clz", value)))
        case "popcount", []:
            return Integer(apply("popcount", value))
        case "countl_zero", []:
            return Integer(apply("sub", apply("clz", value), 64 - last.bits))
        case "countr_zero", []:
            return Integer(apply("ctz", apply("bit_or", value, signed(1 << last.bits))))
        case "countr_one", []:
            return Integer(apply("ctz", apply("bit_not", value)))
    raise Unreadable
