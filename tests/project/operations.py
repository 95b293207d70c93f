"""Every standard operation has its line in the manual, and a forgotten part does not compile."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from project import BOOST_INCLUDE_DIR, INCLUDE, ROOT

WORDS = re.findall(r"^template <class\.\.\.> struct (\w+)",
                   (INCLUDE / "ctisel/dsl/operations.hpp").read_text(), re.MULTILINE)

# The parts of an operation `twice`: a header, a text in it, and what goes before that text.
PARTS = {
    "id": ("dsl/operation_id.hpp", "    // clang-format on", "twice,\n"),
    "word": ("dsl/operations.hpp", "// clang-format on",
             "template <class...> struct twice : unary<id::twice, any_integer> {};\n"),
    "row": ("dsl/operation_table.hpp", "};\n// clang-format on", "row<op::twice>(integer),\n"),
    "meaning": ("model/pure_operations.hpp", "    case neg:",
                "case twice: return terms.apply(add, a, a);\n"),
}


def errors_with(*parts: str) -> str:
    """What the compiler says about the library once these parts are added to a copy of it."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(INCLUDE / "ctisel", Path(folder) / "ctisel"))
        for header, anchor, addition in (PARTS[part] for part in parts):
            before, after = (copy / header).read_text().split(anchor)
            (copy / header).write_text(before + addition + anchor + after)
        return subprocess.run(
            [os.environ.get("CXX", "g++"), "-std=c++20", "-fsyntax-only", "-I", folder,
             "-idirafter", str(BOOST_INCLUDE_DIR), "-x", "c++", "-"],
            input="#include <ctisel/semantics/behaviour.hpp>\n", text=True,
            capture_output=True, check=False).stderr


class Operations(unittest.TestCase):
    def test_each_has_a_line_in_the_manual(self) -> None:
        first_cells = re.findall(r"^\| (`.*?`) \|", (ROOT / "docs/operations.md").read_text(),
                                 re.MULTILINE)
        self.assertIn("add", WORDS)
        self.assertEqual(sorted(re.findall(r"\w+", " ".join(first_cells))), sorted(WORDS))

    def test_a_whole_operation_compiles(self) -> None:
        self.assertEqual(errors_with("id", "word", "row", "meaning"), "")

    def test_a_forgotten_word_does_not_compile(self) -> None:
        self.assertRegex(errors_with("id", "row", "meaning"), "error: .*twice")

    def test_a_forgotten_row_does_not_compile(self) -> None:
        self.assertIn("has no row in this table", errors_with("id", "word", "meaning"))

    def test_a_forgotten_meaning_does_not_compile(self) -> None:
        self.assertIn("operation_has_no_meaning", errors_with("id", "word", "row"))


if __name__ == "__main__":
    unittest.main()
