"""single_include/ is up to date, and can stand in for include/."""

import sys
import unittest
from pathlib import Path

from project import HOSTED, PUBLIC, RELEASED, ROOT, UMBRELLAS, ProjectTest

GENERATOR = [sys.executable, ROOT / "tools/single-header"]
SINGLE = ROOT / "single_include"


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

    def test_every_public_path_can_be_included(self) -> None:
        self.compile("-I", SINGLE, "-fsyntax-only", self.unit_including(PUBLIC + RELEASED))

    def test_each_hosted_header_compiles_alone(self) -> None:
        for header in HOSTED:
            self.compile("-I", SINGLE, "-fsyntax-only", self.unit_including([header]))

    def test_the_other_headers_need_no_streams_or_files(self) -> None:
        unit = self.unit_including(name for name in UMBRELLAS if name not in HOSTED)
        self.compile("-I", SINGLE, "-M", "-MF", "unit.d", unit)
        included = {Path(name).name for name in (self.folder / "unit.d").read_text().split()}
        self.assertIn("ctisel.hpp", included)
        self.assertEqual(included & {"iostream", "ostream", "filesystem"}, set())

    def test_quickstart_runs(self) -> None:
        self.compile("-I", SINGLE, ROOT / "examples/quickstart.cpp", "-o", "quickstart")
        self.assertTrue(self.execute("./quickstart"))


if __name__ == "__main__":
    unittest.main()
