"""The run-time library compiles for a Cortex-M3 and needs no C or C++ library there."""

import unittest
from pathlib import Path

from project import BOOST_INCLUDE_DIR, FLAGS, HOSTED, INCLUDE, ROOT, UMBRELLAS, ProjectTest

COMPILER = ["arm-none-eabi-g++", "-mcpu=cortex-m3", "-mthumb"]
BARE = ["-Os", "-ffreestanding", "-fno-exceptions", "-fno-rtti"]
# The compiler expects these of every environment.
MEMORY_FUNCTIONS = {"memcmp", "memcpy", "memmove", "memset"}


class BareMetal(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        # Boost alone: the host's C headers lie beside it, and must stay out of sight.
        (self.folder / "boost").symlink_to(BOOST_INCLUDE_DIR / "boost")

    def symbols(self, kind: str, file: str) -> set[str]:
        return set(self.execute("arm-none-eabi-nm", "--just-symbols", kind, file).split())

    def needs_of(self, source: Path, *flags: str) -> set[str]:
        """What a unit still lacks once it is linked with the compiler's builtins."""
        self.execute(*COMPILER, *FLAGS, *BARE, "-I", INCLUDE, "-I", ROOT / "tests", "-isystem", ".",
                     "-Wno-psabi", *flags, "-c", source, "-o", "unit.o")
        self.execute(*COMPILER, "-nostdlib", "-r", "unit.o", "-lgcc", "-o", "linked.o")
        return self.symbols("--undefined-only", "linked.o") - MEMORY_FUNCTIONS

    def test_run_time_headers_compile(self) -> None:
        unit = self.unit_including(name for name in UMBRELLAS if name not in HOSTED)
        self.assertEqual(self.needs_of(unit), set())

    def test_programs_need_no_library(self) -> None:
        sources = sorted((ROOT / "tests/freestanding").glob("*.cpp"))
        self.assertTrue(sources, "tests/freestanding holds no program")
        for source in sources:
            with self.subTest(source.name):
                self.assertEqual(self.needs_of(source), set())
                self.assertTrue(self.symbols("--extern-only", "unit.o"), "it compiles to nothing")

    def test_listings_and_messages_need_only_strlen(self) -> None:
        source = ROOT / "tests/freestanding/compile.cpp"
        self.assertLessEqual(self.needs_of(source, "-DWITH_TEXT"), {"strlen"})

    def test_use_of_the_heap_would_be_noticed(self) -> None:
        source = self.folder / "heap.cpp"
        source.write_text("long long* f(long long a, long long b) { return new long long(a / b); }")
        self.assertEqual(self.needs_of(source), {"_Znwj"})


if __name__ == "__main__":
    unittest.main()
