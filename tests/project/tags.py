"""Every diagnostic's tag is documented and has a compile-fail case."""

import re
import unittest
from collections.abc import Iterable
from pathlib import Path

from project import INCLUDE, ROOT


def found_in(paths: Iterable[Path], pattern: str) -> set[str]:
    return {tag for path in paths for tag in re.findall(pattern, path.read_text(), re.MULTILINE)}


FINDING = INCLUDE / "ctisel/model/finding.hpp"
SLUGS = re.findall(r'^    "([a-z-]+)",$', FINDING.read_text(), re.MULTILINE)
TAGS = found_in(INCLUDE.rglob("*.hpp"), r'"ctisel\[([a-z-]+)\]: ')


class Tags(unittest.TestCase):
    def assert_has_every_tag(self, covered: set[str]) -> None:
        self.assertTrue(TAGS)
        self.assertEqual(sorted(TAGS - covered), [])

    def test_slugs_follow_the_enumeration(self) -> None:
        names = re.findall(r"^    ([a-z_]+),$", FINDING.read_text(), re.MULTILINE)
        self.assertEqual([name.replace("_", "-") for name in names], SLUGS)

    def test_every_finding_has_its_own_error(self) -> None:
        messages = (INCLUDE / "ctisel/diagnostics/messages.hpp").read_text()
        pairs = re.findall(r'tag::(\w+)>?,\s*"ctisel\[([a-z-]+)\]', messages)
        self.assertEqual(sorted(pairs),
                         sorted((slug.replace("-", "_"), slug) for slug in SLUGS if slug != "none"))

    def test_every_tag_is_documented(self) -> None:
        self.assert_has_every_tag(
            found_in(ROOT.glob("docs/*.md"), r"^(?:\||#+) `(?:ctisel\[)?([a-z-]+)\]?`"))

    def test_every_tag_has_a_case(self) -> None:
        self.assert_has_every_tag(found_in(ROOT.glob("tests/compile_fail/*.cpp"),
                                           r"^// expect: ctisel\[([a-z-]+)\]"))


if __name__ == "__main__":
    unittest.main()
