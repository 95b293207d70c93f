"""Parses the little C++ that predicates and transforms are written in, by precedence climbing."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .errors import Unreadable

TOKEN = re.compile(r"\d[\w.']*|\w+(?:::\w+)*|->|<<|>>|[<>=!]=|&&|\|\||\S")
COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.S)
# Only after these does `<` open a list of arguments.
TEMPLATE = re.compile(r"is(Shifted)?U?Int|SignExtend(32|64)|(static_|dyn_)?cast")
TYPE_WORD = re.compile(r"const|auto|bool|signed|unsigned|char|short|int|long|u?int(8|16|32|64)_t")
OBJECT_TYPE = re.compile(r"\w+SDNode|ISD::(LoadExtType|MemIndexedMode)")
LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
PRECEDENCE = {symbol: level for level, row in enumerate(LEVELS) for symbol in row.split()}


@dataclass(frozen=True)
class Node:
    """A call's children are its template arguments and then its others. A method's start with its
    object."""

    kind: str
    text: str = ""
    children: tuple[Node, ...] = ()


def parse_body(code: str) -> tuple[Node, ...]:
    return Parser(f"{{{code}\n}}").statement().children


class Parser:
    def __init__(self, code: str) -> None:
        self._rest: list[str] = TOKEN.findall(COMMENT.sub(" ", code))[::-1]

    def _peek(self, ahead: int = 0) -> str:
        return self._rest[-1 - ahead] if ahead < len(self._rest) else ""

    def _next(self) -> str:
        if not self._rest:
            raise Unreadable
        return self._rest.pop().removeprefix("llvm::")

    def _take(self, token: str) -> bool:
        return self._peek() == token and bool(self._next())

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise Unreadable

    def _type(self) -> str:
        words = []
        while TYPE_WORD.fullmatch(self._peek()):
            words.append(self._next())
        return " ".join(word for word in words if word != "const")

    def _expression_until(self, end: str) -> Node:
        value = self._expression()
        self._expect(end)
        return value

    def statement(self) -> Node:
        if self._take("{"):
            body = []
            while not self._take("}"):
                body.append(self.statement())
            return Node("block", "", tuple(body))
        if self._take("return"):
            return Node("return", "", (self._expression_until(";"),))
        if self._peek() in ("if", "switch"):
            keyword = self._next()
            self._expect("(")
            parts = (self._expression_until(")"), self.statement())
            return Node(keyword, "", (*parts, self.statement()) if self._take("else") else parts)
        if self._take("case"):
            return Node("case", "", (self._expression_until(":"),))
        if self._take("default"):
            self._expect(":")
            return Node("default")
        if self._take("assert"):
            while self._next() != ";":
                pass
            return Node("block")
        declared = self._type()
        if OBJECT_TYPE.fullmatch(self._peek()):
            declared = self._next() and "auto"
        self._take("*")
        name = self._next()
        if not declared or not self._take("="):
            raise Unreadable
        return Node("declare", name, (Node("cast", declared, (self._expression_until(";"),)),))

    def _expression(self) -> Node:
        condition = self._binary(0)
        if not self._take("?"):
            return condition
        return Node("choice", "", (condition, self._expression_until(":"), self._expression()))

    def _binary(self, lowest: int) -> Node:
        left = self._unary()
        while PRECEDENCE.get(self._peek(), -1) >= lowest:
            symbol = self._next()
            left = Node("binary", symbol, (left, self._binary(PRECEDENCE[symbol] + 1)))
        return left

    def _unary(self) -> Node:
        if self._peek() in ("-", "+", "~", "!"):
            return Node("unary", self._next(), (self._unary(),))
        is_cast = TYPE_WORD.fullmatch(self._peek(1)) and self._peek(2) != "("
        if is_cast and self._take("("):
            wanted = self._type()
            self._expect(")")
            return Node("cast", wanted, (self._unary(),))
        value = self._primary()
        while self._take("->") or self._take("."):
            value = Node("method", self._next(), (value, *self._arguments()))
        return value

    def _primary(self) -> Node:
        if self._take("("):
            return self._expression_until(")")
        if wanted := self._type():
            return Node("cast", wanted, self._arguments())
        name = self._next()
        if name[0].isdigit():
            return Node("number", name)
        if name == "static_cast" and self._take("<"):
            wanted = self._type()
            self._expect(">")
            return Node("cast", wanted, self._arguments())
        given: list[Node] = []
        if TEMPLATE.fullmatch(name) and self._take("<"):
            while not given or self._take(","):
                given.append(self._binary(PRECEDENCE["+"]))
            self._expect(">")
        if given or self._peek() == "(":
            return Node("call", name, (*given, *self._arguments()))
        return Node("name", name)

    def _arguments(self) -> tuple[Node, ...]:
        self._expect("(")
        given: list[Node] = []
        while not self._take(")"):
            if given:
                self._expect(",")
            given.append(self._expression())
        return tuple(given)
