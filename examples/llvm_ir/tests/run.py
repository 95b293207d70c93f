"""Code from llvm_ir computes what Clang's does: run.py LLVM_IR"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
LLVM_IR = Path(sys.argv.pop(1)).resolve()
# Clang would otherwise turn some of the code into intrinsics.
PLAIN = ["-ffp-contract=off", "-Xclang", "-disable-lifetime-markers", "-fno-builtin"]


class LlvmIr(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def output_of(self, *command: str | Path) -> str:
        result = subprocess.run(command, cwd=self.folder, text=True, capture_output=True)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def result_with(self, functions: str | Path) -> str:
        self.output_of("clang-19", HERE / "driver.c", functions, "-o", "program")
        return self.output_of("./program")

    def refusal_of(self, text: str) -> str:
        (self.folder / "bad.ll").write_text(text)
        result = subprocess.run([LLVM_IR, "bad.ll"], cwd=self.folder, text=True,
                                capture_output=True)
        self.assertEqual(result.returncode, 1)
        return result.stderr

    def test_results_agree_with_clang(self) -> None:
        expected = self.result_with(HERE / "functions.c")
        self.output_of("clang-19", *PLAIN, "-O0", "-Xclang", "-disable-O0-optnone", "-S",
                       "-emit-llvm", HERE / "functions.c", "-o", "plain.ll")
        for passes in "instsimplify", "mem2reg,instsimplify,early-cse,simplifycfg":
            with self.subTest(passes):
                self.output_of("opt-19", "-S", f"-passes={passes}", "plain.ll", "-o", "passed.ll")
                (self.folder / "ours.s").write_text(self.output_of(LLVM_IR, "passed.ll"))
                self.assertEqual(self.result_with("ours.s"), expected)

    def test_what_it_cannot_select_is_named(self) -> None:
        for body in ["%x = frem double 1.0, 2.0", "%x = load i8, ptr %p",
                     "%x = load atomic i32, ptr %p seq_cst, align 4"]:
            with self.subTest(body):
                self.assertIn("%x = ", self.refusal_of(
                    f"define void @f(ptr %p) {{\n{body}\nret void\n}}"))

    def test_bad_text_is_refused(self) -> None:
        self.assertIn("bad.ll:1", self.refusal_of("define nonsense"))


if __name__ == "__main__":
    unittest.main()
