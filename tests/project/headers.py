"""The library's headers are self-contained, and define nothing twice."""

import re
import shutil
import subprocess
import unittest
from functools import cache
from pathlib import Path

from project import (BOOST_INCLUDE_DIR, CXX, HEADERS, INCLUDE, PUBLIC, RELEASED, UMBRELLAS,
                     ProjectTest)


# Most headers include one of these, from the largest down. Each is precompiled by itself.
FOUNDATIONS = ["ctisel/ctisel.hpp", "ctisel/select/matcher/tables.hpp", "ctisel/check/verify.hpp",
               "ctisel/check/conflicts/rule_index.hpp", "ctisel/model/machine_tables.hpp",
               "ctisel/model/target.hpp", "ctisel/model/rule.hpp", "ctisel/model/machine.hpp",
               "ctisel/support/text.hpp"]


@cache
def included_by(header: str) -> frozenset[str]:
    """The library's headers that one includes, directly or not."""
    direct = re.findall(r"^#include <(ctisel/.*?)>", (INCLUDE / header).read_text(), re.MULTILINE)
    return frozenset(direct).union(*map(included_by, direct))


def foundation_of(header: str) -> str | None:
    return next((name for name in FOUNDATIONS if name in included_by(header)), None)


def is_distinct(header: str) -> bool:
    """Many of the forwarding headers have the same text, and one stands for them all."""
    text = (INCLUDE / header).read_text()
    return header not in RELEASED or header == next(
        name for name in RELEASED if (INCLUDE / name).read_text() == text)


def chains(headers: list[str]) -> list[list[str]]:
    """Sorts headers into lists with one foundation, in which each includes all those before it.

    So a unit that includes a list in order shows each header only what it would include itself.
    A path that users may include always ends its list, since templates are instantiated at the end
    of a unit.
    """
    found: list[list[str]] = []
    for header in sorted(headers, key=lambda name: -len(included_by(name))):
        usable = [chain for chain in found if header in included_by(chain[0])
                  and foundation_of(header) == foundation_of(chain[0])]
        if usable and header not in PUBLIC + RELEASED:
            min(usable, key=lambda chain: len(included_by(chain[0]))).insert(0, header)
        else:
            found.append([header])
    return found


class Headers(ProjectTest):
    def precompile(self, header: str) -> Path:
        """Both GCC and Clang look for HEADER.gch when given -include HEADER."""
        wrapper = self.folder / header.replace("/", "_")
        wrapper.write_text(f"#include <{header}>\n")
        self.compile("-I", INCLUDE, "-x", "c++-header", wrapper, "-o", f"{wrapper}.gch")
        return wrapper

    def parse(self, *arguments: str | Path) -> None:
        """Stops before the end of the unit, where the compiler would instantiate templates."""
        with (self.folder / "unit.cpp").open("a") as unit:
            unit.write('static_assert(false, "no earlier error");\n')
        with self.assertRaises(AssertionError) as failure:
            self.compile("-Wfatal-errors", *arguments)
        self.assertRegex(str(failure.exception), r"\A.*\n.*error: .*no earlier error")

    def test_each_header_compiles_alone(self) -> None:
        """A header starts from a foundation only if it includes that itself, so it sees no more."""
        alone = [*UMBRELLAS, "ctisel/targets/x86_64/system_v.hpp"]
        self.assertEqual([name for name in RELEASED if name not in HEADERS], [])
        precompiled = {header: self.precompile(header) for header in FOUNDATIONS}
        for chain in chains([header for header in filter(is_distinct, HEADERS)
                             if header in alone or not header.startswith("ctisel/targets/")]):
            foundation = foundation_of(chain[0])
            arguments = ["-I", INCLUDE, "-fsyntax-only", self.unit_including(chain * 2),
                         *([f"-include{precompiled[foundation]}"] if foundation else [])]
            with self.subTest(chain):
                if chain[-1] in PUBLIC + RELEASED:
                    self.compile(*arguments)
                else:
                    self.parse(*arguments)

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
