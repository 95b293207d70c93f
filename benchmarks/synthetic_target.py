#!/usr/bin/env python3
"""Prints a valid target with a given number of rules, and a function that selects with it.

An instruction's own pattern counts as a rule. Every target declares its legal operations, so
that the coverage proof runs too.
"""

import argparse
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

BINARY = ("add", "sub", "mul", "bit_and", "bit_or", "bit_xor", "shl", "lshr", "ashr", "rotl",
          "rotr", "sdiv", "udiv", "srem", "urem", "smul_high")
WIDTHS = (32, 64)
MOST_OPERATIONS = 7200  # With the nine standard types, a target may have 7,281.

PROLOGUE = """\
#include <ctisel/ctisel.hpp>
using namespace ctisel::dsl;

struct R64 : register_class<holds<i64>, registers<"x0", "x1", "x2", "x3">> {};
struct R32 : register_class<holds<i32>, registers<"w0", "w1", "w2", "w3">, parts_of<R64>> {};
struct extra : feature<> {};
"""

EPILOGUE = """
ctisel::selection run(const ctisel::dag<64>& ir, ctisel::instruction_list<64>& code) {
    return ctisel::select<synthetic>(ir, code);
}
"""


@dataclass
class Target:
    """Starts with what covers the legal operations; a shape adds the rest."""

    lines: list[str] = field(default_factory=list)
    members: list[str] = field(default_factory=list)
    legal: list[str] = field(default_factory=lambda: ["op::constant"])

    def __post_init__(self) -> None:
        for w in WIDTHS:
            self.lines.append(f'using d{w} = out<"d", R{w}>;')
            self.lines += [f'using {name}{w} = in<"{name}", R{w}>;' for name in "abc"]
            self.instruction(f"LI{w}", w, ['imm<"k">'], 'imm<"k">')
            for operation in BINARY:
                self.instruction(f"{operation.upper()}{w}", w, [f"a{w}", f"b{w}"],
                                 f"op::{operation}<a{w}, b{w}>")
        self.legal += [f"op::{operation}" for operation in BINARY]

    def declare(self, name: str, kind: str, *attributes: str) -> None:
        self.lines.append(f"struct {name} : {kind}<{', '.join(attributes)}> {{}};")
        self.members.append(name)

    def instruction(self, name: str, width: int, inputs: list[str], source: str,
                    *attributes: str) -> None:
        self.declare(name, "instruction", f"operands<d{width}, {', '.join(inputs)}>",
                     f'assembly<"{name.lower()} $d">', f"pattern<set<d{width}, {source}>>",
                     *attributes)

    def __str__(self) -> str:
        legal = f"legal<operations<{', '.join(self.legal)}>, types<i32, i64>>"
        target = f"struct synthetic : target<group<{', '.join(self.members)}>, {legal}> {{}};"
        return PROLOGUE + "\n".join([*self.lines, target]) + EPILOGUE


def mixed(target: Target) -> Iterator[None]:
    """Like a real target: many roots, fused pairs, immediates, features and two-step rules."""
    pairs = list(itertools.product(BINARY, WIDTHS, BINARY))
    for number, (level, (inner, w, outer)) in enumerate(levels(pairs)):
        a, b, c = f"a{w}", f"b{w}", f"c{w}"
        k = f'imm<"k", range<{16 * level}, {16 * level + 15}>>'
        if level == 0 and number % 4 != 0:
            target.instruction(f"I{number}", w, [a, b, c],
                               f"op::{outer}<op::{inner}<{a}, {b}>, {c}>")
        elif number % 2 != 0:
            target.instruction(f"I{number}", w, [a, k, b],
                               f"op::{outer}<op::{inner}<{a}, {k}>, {b}>",
                               *(["needs<extra>"] if number % 8 == 1 else []))
        else:
            first = f"emit<{inner.upper()}{w}, {a}, emit<LI{w}, {k}>>"
            target.declare(f"r{number}", "rule", f"op::{outer}<op::{inner}<{a}, {k}>, {b}>",
                           f"emit<{outer.upper()}{w}, {first}, {b}>", "bytes<8>", "cycles<2>")
        yield


def levels(choices: list[tuple[str, int, str]]) -> Iterator[tuple[int, tuple[str, int, str]]]:
    for level in itertools.count():
        for choice in choices:
            yield level, choice


def own_operations(target: Target) -> Iterator[None]:
    """Each rule has an operation of its own, until the target has as many as it may. Further rules
    give those operations an immediate."""
    for number in range(MOST_OPERATIONS):
        target.lines.append(f"template <class...> struct op{number} "
                            ": operation<results<i32>, takes<i32, i32>> {};")
        target.instruction(f"I{number}", 32, ["a32", "b32"], f"op{number}<a32, b32>")
        target.legal.append(f"op{number}")
        yield
    for number in range(MOST_OPERATIONS):
        k = 'imm<"k", signed_bits<8>>'
        target.instruction(f"J{number}", 32, ["a32", k], f"op{number}<a32, {k}>")
        yield


def one_root(target: Target) -> Iterator[None]:
    """All rules share their root and its type, and differ in the operations below it."""
    for number, (level, (left, _, right)) in enumerate(
            levels(list(itertools.product(BINARY, [32], BINARY)))):
        k = f'imm<"k", range<{16 * level}, {16 * level + 15}>>'
        target.instruction(f"I{number}", 32, ["a32", "b32", "c32", k],
                           f"op::sub<op::{left}<a32, b32>, op::{right}<c32, {k}>>")
        yield


def one_shape(target: Target) -> Iterator[None]:
    """All rules have one shape and differ only in their guards, which come in no order."""
    for number in itertools.count():
        lowest = 16 * (number * 7919 % 65521)
        k = f'imm<"k", range<{lowest}, {lowest + 15}>>'
        target.instruction(f"I{number}", 32, ["a32", k], f"op::sub<a32, {k}>")
        yield


SHAPES: dict[str, Callable[[Target], Iterator[None]]] = {
    "mixed": mixed,
    "own-operations": own_operations,
    "one-root": one_root,
    "one-shape": one_shape,
}


def generate(shape: str, rules: int) -> str:
    target = Target()
    growth = SHAPES[shape](target)
    while len(target.members) < rules:
        next(growth)
    return str(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("rules", type=int)
    arguments = parser.parse_args()
    print(generate(arguments.shape, arguments.rules), end="")


if __name__ == "__main__":
    main()
