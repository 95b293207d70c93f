"""The library's headers are self-contained, and define nothing twice."""

import re
import shutil
import subprocess
import unittest

from project import BOOST_INCLUDE_DIR, CXX, HEADERS, INCLUDE, RELEASED, UMBRELLAS, ProjectTest


class Headers(ProjectTest):
    def test_each_header_compiles_alone(self) -> None:
        alone = [*UMBRELLAS, "ctisel/targets/x86_64/system_v.hpp"]
        self.assertEqual([name for name in RELEASED if name not in HEADERS], [])
        for header in HEADERS:
            if header in alone or not header.startswith("ctisel/targets/"):
                with self.subTest(header):
                    self.compile("-I", INCLUDE, "-fsyntax-only", self.unit_including([header] * 2))

    def test_an_error_lists_few_includes(self) -> None:
        """A compiler prints a line for each header on the way to the one that fails."""
        depths = {}
        for header in UMBRELLAS + RELEASED:
            listed = subprocess.run(
                [CXX, "-std=c++20", "-I", INCLUDE, "-idirafter", BOOST_INCLUDE_DIR, "-M", "-H",
                 self.unit_including([header])], text=True, capture_output=True, check=True).stderr
            if found := re.search(r"^(\.+) .*/model/diagnostics.hpp$", listed, re.MULTILINE):
                depths[header] = len(found[1])
        self.assertIn("ctisel/ctisel.hpp", depths)
        self.assertEqual({header: depth for header, depth in depths.items() if depth > 4}, {})

    def test_two_units_link(self) -> None:
        self.compile("-I", INCLUDE, "-c", self.unit_including(UMBRELLAS), "-o", "first.o")
        shutil.copy(self.folder / "first.o", self.folder / "second.o")
        (self.folder / "main.cpp").write_text("int main() {}\n")
        self.compile("main.cpp", "first.o", "second.o")

    def test_inspection_costs_nothing_unless_used(self) -> None:
        self.compile("-I", INCLUDE, "-O1", "-c", self.unit_including(["ctisel/inspect.hpp"]))
        self.assertEqual(self.execute("nm", "unit.o"), "")


if __name__ == "__main__":
    unittest.main()
