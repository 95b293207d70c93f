"""The library's headers are self-contained, and define nothing twice."""

import shutil
import unittest

from project import HEADERS, INCLUDE, RELEASED, UMBRELLAS, ProjectTest


class Headers(ProjectTest):
    def test_each_header_compiles_alone(self) -> None:
        alone = [*UMBRELLAS, "ctisel/targets/x86_64/system_v.hpp"]
        self.assertEqual([name for name in RELEASED if name not in HEADERS], [])
        for header in HEADERS:
            if header in alone or not header.startswith("ctisel/targets/"):
                with self.subTest(header):
                    self.compile("-I", INCLUDE, "-fsyntax-only", self.unit_including([header] * 2))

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
