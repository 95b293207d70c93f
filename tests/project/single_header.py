"""single_include/ is up to date, and can stand in for include/."""

import sys
import unittest

from project import ROOT, UMBRELLAS, ProjectTest

GENERATOR = [sys.executable, ROOT / "tools/single-header"]


class SingleHeader(ProjectTest):
    def test_committed_headers_are_fresh(self) -> None:
        self.execute(*GENERATOR, "--check")

    def test_a_stale_header_would_be_noticed(self) -> None:
        self.execute(*GENERATOR, "single")
        self.execute(*GENERATOR, "--check", "single")
        with (self.folder / "single/ctisel/ctisel.hpp").open("a") as header:
            header.write("// edited\n")
        with self.assertRaisesRegex(AssertionError, "out of date.*ctisel/ctisel.hpp"):
            self.execute(*GENERATOR, "--check", "single")

    def test_every_umbrella_can_be_included(self) -> None:
        self.execute(*GENERATOR, "single")
        self.compile("-Isingle", "-fsyntax-only", self.unit_including(UMBRELLAS))

    def test_quickstart_runs(self) -> None:
        self.execute(*GENERATOR, "single")
        self.compile("-Isingle", ROOT / "examples/quickstart.cpp", "-o", "quickstart")
        self.assertTrue(self.execute("./quickstart"))


if __name__ == "__main__":
    unittest.main()
