"""What the tests of the project as a whole share. Each of them also runs by hand."""

import os
import subprocess
import tempfile
import unittest
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = ROOT / "include"
CXX = os.environ.get("CXX", "g++")
BOOST_INCLUDE_DIR = Path(os.environ.get("BOOST_INCLUDE_DIR", "/usr/include"))
FLAGS = ["-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]


def headers(pattern: str) -> list[str]:
    """The library's headers that match a pattern, spelled as in an #include."""
    return sorted(path.relative_to(INCLUDE).as_posix() for path in INCLUDE.glob(pattern))


HEADERS = headers("ctisel/**/*.hpp")
UMBRELLAS = headers("ctisel/*.hpp") + headers("ctisel/targets/*.hpp")
PUBLIC = headers("ctisel/*.hpp") + headers("ctisel/targets/**/*.hpp")
HOSTED = ["ctisel/inspect.hpp", "ctisel/semantics.hpp", "ctisel/object.hpp",
          "ctisel/jit_runtime.hpp", "ctisel/jit.hpp"]
# What the manual of release 0.1 names, or its examples include, outside the public paths.
RELEASED = [f"ctisel/{line}" for line in
            (ROOT / "tests/project/released_paths.txt").read_text().split()]
RELEASED_TARGETS = [f"ctisel/{line}" for line in
                    (ROOT / "tests/project/released_target_paths.txt").read_text().split()]


class ProjectTest(unittest.TestCase):
    """A test that runs commands in an empty folder outside the checkout."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="ctisel-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def execute(self, *command: str | Path) -> str:
        result = subprocess.run(command, cwd=self.folder, text=True, capture_output=True)
        if result.returncode != 0:
            self.fail(f"{' '.join(map(str, command))}\n{result.stdout}{result.stderr}")
        return result.stdout

    def compile(self, *arguments: str | Path) -> None:
        self.execute(CXX, *FLAGS, "-idirafter", BOOST_INCLUDE_DIR, *arguments)

    def unit_including(self, names: Iterable[str]) -> Path:
        unit = self.folder / "unit.cpp"
        unit.write_text("".join(f"#include <{name}>\n" for name in names))
        return unit
