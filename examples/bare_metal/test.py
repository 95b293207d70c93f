#!/usr/bin/env python3
"""Builds the image and runs it under QEMU: test.py FOLDER BOARD [OPTION FOR build.py...]"""

import operator
import random
import re
import subprocess
import sys
import unittest
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
IMAGE = Path(sys.argv[1]) / "image.elf"
POINTS = [(7, 3), (7, 12345), (-1000, 3), (-1000, 12345)]
BOARD = sys.argv[2]
STACK_BYTES = int(re.findall(r"stack_bytes = (\d+)", (HERE / f"{BOARD}.ld").read_text())[0])
Function = Callable[[int, int], int]


def wrapped(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31


BINARY: dict[str, Function] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "&": operator.and_,
    "|": operator.or_, "^": operator.xor, "<": operator.lt, ">=": operator.ge, "==": operator.eq,
    "<<": lambda a, b: a << b % 32, ">>": lambda a, b: a >> b % 32,
}


def random_expression(choices: random.Random, depth: int) -> tuple[str, Function]:
    if depth == 0:
        number = choices.choice([0, 1, 31, 2047, 2048, 4096, 305419896])
        leaves: list[tuple[str, Function]] = [
            ("x", lambda x, y: x), ("~y", lambda x, y: ~y), (f"-{number}", lambda x, y: -number)]
        return choices.choice(leaves)
    spelling = choices.choice(list(BINARY))
    (left, f), (right, g) = (random_expression(choices, choices.randrange(depth)) for _ in "lr")
    return f"({left}{spelling}{right})", lambda x, y: wrapped(BINARY[spelling](f(x, y), g(x, y)))


def command(*words: str) -> list[str]:
    if BOARD == "rv32":
        return ["qemu-riscv32", str(IMAGE), *words]
    arguments = "".join(",arg=" + each.replace(",", ",,") for each in ["image", *words])
    return ["qemu-system-arm", "-M", "microbit", "-display", "none", "-kernel", str(IMAGE),
            "-semihosting-config", "enable=on" + arguments]


def run(*words: str) -> tuple[int, str]:
    done = subprocess.run(command(*words), capture_output=True, text=True, timeout=60, check=False)
    return done.returncode, done.stdout + done.stderr


class Image(unittest.TestCase):
    def check(self, text: str, expected: Function) -> None:
        status, output = run(text)
        self.assertEqual(status, 0, f"{text}: {output}")
        self.assertEqual(output.splitlines()[:-1],
                         [f"f({x}, {y}) = {expected(x, y)}" for x, y in POINTS], text)
        self.assertLess(int(re.findall(r"(\d+) bytes of stack", output)[0]), STACK_BYTES)

    def test_precedence_and_division(self) -> None:
        self.check("(x + 3) * y - x * 16 + 100000 / y % 7",
                   lambda x, y: (x + 3) * y - x * 16 + 100000 // y % 7)

    def test_random_expressions(self) -> None:
        choices = random.Random(1)
        for _ in range(40):
            self.check(*random_expression(choices, 4))

    def test_largest_expressions(self) -> None:
        self.check("x" + "-y" * 45, lambda x, y: x - 45 * y)
        self.check("4097-(" * 11 + "x" + ")" * 11 + "-77777" * 11, lambda x, y: 4097 - x - 855547)
        self.check("x" + "<=y" * 22, lambda x, y: 1)
        self.check("(" * 24 + "x" + ")" * 24, lambda x, y: x)

    def test_bad_input_is_an_error(self) -> None:
        for words, cause in [((), "usage"), (("x +* y",), "cannot parse: * y"),
                             (("(x",), "cannot parse: the end"), (("(" * 60,), "cannot parse"),
                             (("x" + "+1" * 30,), "selection"), (("x" + " " * 400,), "usage")]:
            status, output = run(*words)
            self.assertEqual((status, output[:7 + len(cause)]), (1, f"error: {cause}"))


if __name__ == "__main__":
    subprocess.run([sys.executable, "-B", HERE / "build.py", sys.argv[1], "--board", *sys.argv[2:]],
                   check=True)
    unittest.main(argv=sys.argv[:1])
