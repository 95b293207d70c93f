"""The emulator is optional, and neither it nor wasmjit can leave the other hanging."""

import os
import subprocess
import time
import unittest
from unittest.mock import patch

from harness import COMMAND, Case, assemble, wasmjit

MODULE = assemble("""
    (import "spectest" "print_i32" (func $print (param i32)))
    (global $calls (mut i32) (i32.const 0))
    (func (export "count") (result i32)
      (global.set $calls (i32.add (global.get $calls) (i32.const 1)))
      (global.get $calls))
    (func (export "hang") (local $lines i32)
      (loop $more
        (call $print (local.tee $lines (i32.add (local.get $lines) (i32.const 1))))
        (br_if $more (i32.lt_u (local.get $lines) (i32.const 1000))))
      (loop $forever (br $forever)))""")


class Emulation(Case):
    def test_repeats_start_afresh(self) -> None:
        outcome = wasmjit("run", self.file(MODULE), "count", "--emulate", "--stats",
                          "--repeat", "9")
        self.assertEqual(outcome.stdout, "1\n")
        self.assertRegex(outcome.stderr, r'"run_ns": [1-9]')

    def test_only_running_needs_the_emulator(self) -> None:
        with patch.dict(os.environ, PATH=str(self.folder)):
            self.assertIn("f1:", wasmjit("compile", self.file(MODULE), "--emulate").stdout)
            self.assert_complains(wasmjit("run", self.file(MODULE), "count", "--emulate"),
                                  r"takes qemu-\w+, from the package qemu-user")

    def test_an_emulator_that_fails(self) -> None:
        for name in ("x86_64", "aarch64", "riscv32", "riscv64", "arm"):
            self.file(b"#!/bin/sh\nexit 3\n", f"qemu-{name}").chmod(0o700)
        with patch.dict(os.environ, PATH=str(self.folder)):
            self.assert_complains(wasmjit("run", self.file(MODULE), "count", "--emulate"),
                                  r"qemu-\w+ ended with status 3")

    def test_a_limit_on_files(self) -> None:
        limited = ["sh", "-c", 'ulimit -f 1000; exec "$@"', "sh", *COMMAND]
        with patch("harness.COMMAND", limited):
            self.assert_complains(wasmjit("run", self.file(MODULE), "count", "--emulate"), "ulimit")

    def test_the_emulator_ends_with_wasmjit(self) -> None:
        with subprocess.Popen([*COMMAND, "run", self.file(MODULE), "hang", "--emulate"],
                              stdout=subprocess.PIPE) as running:
            assert running.stdout
            self.assertEqual(running.stdout.readline(), b"1 : i32\n")
            time.sleep(0.3)  # For the guest to reach its endless loop.
            running.kill()
            running.communicate(timeout=60)  # The pipe stays open while the emulator lives.


if __name__ == "__main__":
    unittest.main()
