"""Every diagnostic's tag is documented and has a compile-fail case."""

import re
import unittest
from collections.abc import Iterable
from pathlib import Path

from project import INCLUDE, ROOT


def found_in(paths: Iterable[Path], pattern: str) -> set[str]:
    return {tag for path in paths for tag in re.findall(pattern, path.read_text(), re.MULTILINE)}


SOURCE = (INCLUDE / "ctisel/model/diagnostics.hpp").read_text()
# A long line of a row goes on in the next, which starts with a string.
TABLE = re.sub(r',\n {12}"', ', "', re.sub(r'"\n {12}"', "", SOURCE))
ROW = re.compile(r"""case (\w+):
 +static_assert\(is_not<Raised, (\w+)>, "ctisel\[([a-z-]+)\]: (.*)"\);
 +return \{"([a-z-]+)", ".*; (.*)"(?:, in_tablegen)?\};""")
TAGS = found_in(INCLUDE.rglob("*.hpp"), r'"ctisel\[([a-z-]+)\]: ')


class Tags(unittest.TestCase):
    def assert_has_every_tag(self, covered: set[str]) -> None:
        self.assertTrue(TAGS)
        self.assertEqual(sorted(TAGS - covered), [])

    def test_every_tag_has_a_row(self) -> None:
        names = re.findall(r"^    ([a-z_]+),$", TABLE, re.MULTILINE)
        self.assertEqual(sorted(names), sorted(["none", *(row[0] for row in ROW.findall(TABLE))]))

    def test_a_row_agrees_with_itself(self) -> None:
        for name, asserted, asserted_slug, asserted_remedy, slug, remedy in ROW.findall(TABLE):
            self.assertEqual((asserted, asserted_slug, asserted_remedy), (name, slug, remedy))
            self.assertEqual(slug, name.replace("_", "-"))

    def test_every_tag_is_documented(self) -> None:
        self.assert_has_every_tag(
            found_in(ROOT.glob("docs/*.md"), r"^(?:\||#+) `(?:ctisel\[)?([a-z-]+)\]?`"))

    def test_every_tag_has_a_case(self) -> None:
        self.assert_has_every_tag(found_in(ROOT.glob("tests/compile_fail/*.cpp"),
                                           r"^// expect: ctisel\[([a-z-]+)\]"))


if __name__ == "__main__":
    unittest.main()
