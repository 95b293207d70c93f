#!/usr/bin/env python3
"""Runs programs of the small language both ways: test_language.py LANGUAGE COMPILER"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
LANGUAGE, COMPILER = sys.argv[1:3]


def run(*command: str | Path) -> tuple[int, str, str]:
    result = subprocess.run(command, text=True, capture_output=True)
    return result.returncode, result.stdout, result.stderr


class Language(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.source, self.object, self.program = (Path(folder.name) / name
                                                  for name in ("source", "program.o", "program"))

    def assert_gives(self, text: str, status: int, output: str) -> None:
        self.source.write_text(text)
        self.assertEqual(run(LANGUAGE, self.source), (status, output, ""))
        self.assertEqual(run(LANGUAGE, self.source, self.object), (0, "", ""))
        self.assertEqual(run(COMPILER, self.object, "-o", self.program), (0, "", ""))
        self.assertEqual(run(self.program), (status, output, ""))

    def test_primes(self) -> None:
        self.assert_gives((HERE / "primes.txt").read_text(), 0,
                          "2\n3\n5\n7\n11\n13\n17\n19\n23\n29\n")

    def test_scopes_and_many_arguments(self) -> None:
        self.assert_gives("""
            fn main() { let x = 1; if x != 1 { x = 9; } else { let x = 5; } return
                        f(x, 2, 3, 4, 5, 6, 7, 8, 9, 50); }
            fn f(a, b, c, d, e, g, h, i, j, k) { return k - (j - a) * b; }""", 34, "")

    def test_a_mistake_gets_one_line(self) -> None:
        for text, line in [("fn main() {\nreturn y; }", "line 2: there is no variable y"),
                           ("fn main() { f(); }", "f is not defined"),
                           ("fn main() {", "line 1: expected a name"),
                           ("", "main is not defined"),
                           ("fn f() {} fn f() {}", "line 1: f is defined twice"),
                           ("fn f(a) { f(); }", "line 1: f has another number of arguments"),
                           ("fn f() { return 9999999999; }", "line 1: expected a 32-bit number"),
                           ("fn f() { return " + "(" * 100000, "line 1: the nesting is too deep")]:
            self.source.write_text(text)
            status, output, errors = run(LANGUAGE, self.source)
            self.assertEqual((status, output, errors.count("\n")), (2, "", 1))
            self.assertIn(line, errors)

    def test_the_tutorial_quotes_this_program(self) -> None:
        program = " ".join(" ".join(path.read_text().split()) for path in sorted(HERE.iterdir())
                           if path.suffix in (".cpp", ".hpp", ".txt"))
        page = (HERE.parents[1] / "docs/language.md").read_text()
        blocks = re.findall(r"^```(?:c\+\+|text)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
        self.assertTrue(blocks)
        self.assertEqual([block for block in blocks if " ".join(block.split()) not in program], [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
