"""Runs a predicate or a transform on a symbolic constant, and so obtains it as an expression."""

import re
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from . import c_integers
from .c_integers import Integer, boolean
from .c_syntax import Node, parse_body
from .errors import Unreadable
from .expressions import Expression, apply, connect, negation, truth

# ISD::CondCode, in the order of its numbers.
CONDITION_CODES = """SETFALSE SETOEQ SETOGT SETOGE SETOLT SETOLE SETONE SETO SETUO SETUEQ SETUGT
    SETUGE SETULT SETULE SETUNE SETTRUE SETFALSE2 SETEQ SETGT SETGE SETLT SETLE SETNE""".split()
CONSTANTS = {"false": boolean(0), "true": boolean(1), "INT32_MIN": Integer(-1 << 31),
             "INT32_MAX": Integer((1 << 31) - 1),
             "ISD::UNINDEXED": Integer(0),
             **{f"ISD::{name}LOAD": Integer(number)
                for number, name in enumerate(("NON_EXT", "EXT", "SEXT", "ZEXT"))},
             **{f"ISD::{name}": Integer(number) for number, name in enumerate(CONDITION_CODES)}}


@dataclass(frozen=True)
class Constant:
    """A constant node or an APInt. Its expression is sign-extended, as the library reads one."""

    value: Expression
    width: int | None  # Where the pattern shows it.

    @property
    def bits(self) -> int:
        if self.width is None or self.width > 64:
            raise Unreadable
        return self.width

    def holding(self, result: Expression) -> "Constant":
        return Constant(c_integers.wrapped(result, self.bits, True), self.bits)


@dataclass(frozen=True)
class IntegerType:
    bits: int


@dataclass(frozen=True)
class Getters:
    """An object whose methods take no arguments. `ask` gives None for one that is not known."""

    ask: Callable[[str], Integer | IntegerType | None] = lambda _: None


# What a load or a store that neither extends, truncates nor changes its address says of itself.
PLAIN_ACCESS = Getters({
    "getExtensionType": Integer(0), "getAddressingMode": Integer(0), "isIndexed": boolean(0),
    "isUnindexed": boolean(1), "isTruncatingStore": boolean(0)}.get)

Object = Integer | Constant | IntegerType | Getters | None  # None is any other node.
Scope = dict[str, Object]


def holds_for_plain_access(code: str) -> bool:
    try:
        return read_predicate(code, PLAIN_ACCESS) == 1
    except Unreadable:
        return False


def read_predicate(code: str, node: Constant | Getters | None, subtarget: Getters = Getters(),
                   type_of_imm: str = "int64_t") -> Expression:
    """A test of `hasOneUse` is taken to hold, since it only says when folding pays."""
    scope: Scope = {"N": node, "Subtarget": subtarget}
    if isinstance(node, Constant) and type_of_imm:
        scope["Imm"] = node if type_of_imm == "APInt" else Integer(node.value, 64)
    return run(parse_body(code), scope, lambda result: truth(integer(result).value), choose_test)


def read_transform(code: str, node: Constant, subtarget: Getters = Getters()) -> Constant:
    widths = set()

    def finish(result: Object) -> Expression:
        if not isinstance(result, Constant):
            raise Unreadable
        widths.add(result.width)
        return result.value

    value = run(parse_body(code), {"N": node, "Subtarget": subtarget}, finish,
                lambda *parts: apply("select", *parts))
    return Constant(value, widths.pop() if len(widths) == 1 else None)


def choose_test(condition: Expression, chosen: Expression, other: Expression) -> Expression:
    if chosen == 1 or other == 1:
        return (connect("any", condition, other) if chosen == 1 else
                connect("any", negation(condition), chosen))
    return connect("any", connect("all", condition, chosen),
                   connect("all", negation(condition), other))


def run(statements: Sequence[Node], scope: Scope, finish: Callable[[Object], Expression],
        choose: Callable[[Expression, Expression, Expression], Expression]) -> Expression:
    """Each branch is followed to its `return`, through the statements that come after it."""
    if not statements:
        raise Unreadable
    first, *rest = statements

    def follow(*taken: Node, known: Scope = scope) -> Expression:
        return run([*taken, *rest], known, finish, choose)

    match first.kind, first.children:
        case "return", [value]:
            return finish(evaluate(value, scope))
        case "declare", [value] if first.text not in scope:  # So no block hides a name.
            return follow(known=scope | {first.text: evaluate(value, scope)})
        case "block", inner:
            return follow(*inner)
        case "case" | "default", _:
            return follow()
        case "if", [condition, chosen, *other]:
            test = truth(integer(evaluate(condition, scope)).value)
            if isinstance(test, int):
                return follow(chosen) if test else follow(*other)
            return choose(test, follow(chosen), follow(*other))
        case "switch", [subject, Node("block", _, body)]:
            default = next((at for at, each in enumerate(body) if each.kind == "default"), None)
            result = follow() if default is None else follow(*body[default:])
            for at, label in reversed(list(enumerate(body))):
                if label.kind == "case":
                    test_of_case = Node("binary", "==", (subject, *label.children))
                    result = choose(integer(evaluate(test_of_case, scope)).value,
                                    follow(*body[at:]), result)
            return result
    raise Unreadable


def integer(value: Object) -> Integer:
    if not isinstance(value, Integer):
        raise Unreadable
    return value


def evaluate(node: Node, scope: Scope) -> Object:
    def number(child: Node) -> Integer:
        return integer(evaluate(child, scope))

    match node.kind, node.children:
        case "number", _:
            return c_integers.literal(node.text)
        case "name", _ if node.text in scope or node.text in CONSTANTS:
            return scope.get(node.text, CONSTANTS.get(node.text))
        case "name", _ if named := re.fullmatch(r"MVT::i(\d+)", node.text):
            return IntegerType(int(named[1]))
        case "cast", [value]:
            return (evaluate(value, scope) if node.text == "auto" else
                    c_integers.cast(number(value), node.text))
        case "unary", [value]:
            operand = evaluate(value, scope)
            if isinstance(operand, Constant) and node.text in "-~":
                name = "neg" if node.text == "-" else "bit_not"
                return operand.holding(apply(name, operand.value))
            return c_integers.unary(node.text, integer(operand))
        case "binary", [left, right]:
            sides = evaluate(left, scope), evaluate(right, scope)
            if node.text in ("==", "!=") and all(isinstance(s, IntegerType) for s in sides):
                return boolean(int((sides[0] == sides[1]) == (node.text == "==")))
            return c_integers.binary(node.text, *map(integer, sides))
        case "choice", [condition, first, second]:
            chosen, other = c_integers.balanced(number(first), number(second))
            value_chosen = apply("select", number(condition).value, chosen.value, other.value)
            return Integer(value_chosen, chosen.bits, chosen.is_signed)
        case "call", _:
            return call(node, scope)
        case "method", _:
            return method(node, scope)
    raise Unreadable


def new_constant(value: Object, bits: int) -> Constant:
    if isinstance(value, Constant):
        return value
    number = integer(value)
    return Constant(number.to(bits, True).value, bits)


def call(node: Node, scope: Scope) -> Object:
    """Many targets define `getImm` and `getI32Imm`, all with the same meaning."""
    match node.text, node.children:
        case "cast", [Node("name", kind), value] if kind.endswith("SDNode"):
            return evaluate(value, scope)
        case "getImm", [model, value] if isinstance(like := evaluate(model, scope), Constant):
            return new_constant(evaluate(value, scope), like.bits)
        case "getI8Imm" | "getI16Imm" | "getI32Imm" | "getI64Imm", [value, _]:
            return new_constant(evaluate(value, scope), int(node.text[4:-3]))
    return c_integers.call(node.text, [integer(evaluate(each, scope)) for each in node.children])


def method(node: Node, scope: Scope) -> Object:
    match node.text, node.children:
        case "getTargetConstant" | "getSignedTargetConstant", [_, value, _, type_given]:
            if not isinstance(wanted := evaluate(type_given, scope), IntegerType):
                raise Unreadable
            return new_constant(evaluate(value, scope), wanted.bits)
        case "hasOneUse", [Node("name", "N")]:
            return boolean(1)
    subject = evaluate(node.children[0], scope)
    if isinstance(subject, Getters) and len(node.children) == 1 and subject.ask(node.text):
        return subject.ask(node.text)
    if not isinstance(subject, Constant):
        raise Unreadable
    match node.text, node.children[1:]:
        case "getSExtValue", []:
            return Integer(subject.value, 64)
        case "getZExtValue", []:
            return Integer(c_integers.wrapped(subject.value, subject.bits, False), 64, False)
        case "getAPIntValue" | "getValueAPF" | "bitcastToAPInt", []:
            return subject
        case "getValueType" | "getSimpleValueType", [Node("number", "0")]:
            return IntegerType(subject.bits)
        case "isExactlyValue", [Node("unary", "+", (Node("number", "0.0"),)) | Node(_, "0.0")]:
            return boolean(apply("eq", subject.value, 0))
        case "isExactlyValue", [value]:
            return boolean(apply("eq", subject.value, float_bits(value, subject.bits)))
    raise Unreadable


def float_bits(literal: Node, width: int) -> int:
    text = literal.text + "".join(each.text for each in literal.children)
    if not re.fullmatch(r"[-+]?\d{1,4}\.\d*", text) or width not in (32, 64):
        raise Unreadable
    packed = struct.pack("<f" if width == 32 else "<d", float(text))
    return int.from_bytes(packed, "little", signed=True)
