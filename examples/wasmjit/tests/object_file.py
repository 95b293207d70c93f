"""`compile --emit object` writes a file that lld links into a shared library."""

import subprocess
import unittest
from pathlib import Path

from harness import Case, assemble, wasmjit

MODULE = assemble("""
    (memory 1) (table funcref (elem $hidden))
    (func $hidden (param i64 i64) (result i64) (i64.div_s (local.get 0) (local.get 1)))
    (func (export "halve") (param i64) (result i64) (call $hidden (local.get 0) (i64.const 2)))
    (func (export "scale") (param f64) (result f64) (f64.mul (local.get 0) (f64.const 0.1)))
    (func (export "no name@1") (param i32) (result i32) (i32.load (local.get 0)))""")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


class ObjectFile(Case):
    def test_a_shared_library_has_the_exports(self) -> None:
        compiled, library = self.folder / "module.o", self.folder / "module.so"
        outcome = wasmjit("compile", self.file(MODULE), "--emit", "object", "-o", compiled)
        self.assert_prints(outcome, "")
        output_of("ld.lld-19", "-shared", "--fatal-warnings", compiled, "-o", library)
        names = output_of("llvm-nm-19", "-Dj", "--defined-only", library).splitlines()
        self.assertEqual(names, ["halve", "scale", "wasm_entry_1", "wasm_entry_2", "wasm_entry_3"])


if __name__ == "__main__":
    unittest.main()
