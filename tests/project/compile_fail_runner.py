"""The compile-fail runner refuses every kind of bad case."""

import sys
import unittest

from project import CXX, ROOT, ProjectTest

ONE_ERROR = 'static_assert(false, "wrong size");'


class CompileFailRunner(ProjectTest):
    def run_case(self, mistake: str, expect: str = "wrong size", correction: str = "") -> str:
        (self.folder / "case.cpp").write_text(
            f"// expect: {expect}\n#ifdef MISTAKE\n{mistake}\n#else\n{correction}\n#endif\n")
        return self.execute(sys.executable, ROOT / "tests/compile_fail/run.py",
                            "--compiler", CXX, "case.cpp")

    def assert_refused(self, reason: str, *case: str) -> None:
        with self.assertRaisesRegex(AssertionError, f"FAILED: .*{reason}"):
            self.run_case(*case)

    def test_good_case(self) -> None:
        self.assertIn("1 passed, 0 failed", self.run_case(ONE_ERROR))

    def test_no_error(self) -> None:
        self.assert_refused("compiles with -DMISTAKE", "")

    def test_two_errors(self) -> None:
        self.assert_refused("2 errors", f"{ONE_ERROR}\n{ONE_ERROR}")

    def test_broken_correction(self) -> None:
        self.assert_refused("does not compile as it stands", ONE_ERROR, "wrong size", ONE_ERROR)

    def test_no_expectation(self) -> None:
        self.assert_refused("no '// expect", ONE_ERROR, "")

    def test_text_that_is_only_in_the_echoed_source(self) -> None:
        self.assert_refused("lacks 'culprit'", f"{ONE_ERROR} // culprit", "culprit")

    def test_too_many_bytes(self) -> None:
        self.assert_refused("bytes", f'static_assert(false, "wrong size{"!" * 1500}");')

    def test_too_many_lines(self) -> None:
        self.assert_refused("lines", '#pragma message("noise")\n' * 15 + ONE_ERROR)


if __name__ == "__main__":
    unittest.main()
