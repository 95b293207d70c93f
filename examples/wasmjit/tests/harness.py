"""What wasmjit's tests share. The variable WASMJIT names the program under test."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

CONFIGURATIONS = [
    ["--objective", "speed"],
    ["--objective", "size"],
    ["--objective", "speed", "--cpu", "zen3"],
    ["--objective", "speed", "--explicit-bounds-checks"],
    ["--objective", "size", "--explicit-bounds-checks"],
]
Outcome = subprocess.CompletedProcess[str]


def wasmjit(*arguments: str | Path) -> Outcome:
    return subprocess.run([os.environ["WASMJIT"], *arguments], capture_output=True,
                          encoding="utf-8", errors="replace", check=False)


def assemble(text: str, *options: str) -> bytes:
    return subprocess.run(["wat2wasm", "-", "--output=-", *options], input=text.encode(),
                          stdout=subprocess.PIPE, check=True).stdout


class Case(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, contents: bytes, name: str = "module.wasm") -> Path:
        (self.folder / name).write_bytes(contents)
        return self.folder / name

    def assert_prints(self, outcome: Outcome, expected: str) -> None:
        self.assertEqual((outcome.returncode, outcome.stdout, outcome.stderr), (0, expected, ""))

    def assert_complains(self, outcome: Outcome, pattern: str, status: int = 1) -> None:
        self.assertRegex(outcome.stderr, rf"\Awasmjit: [^\n]*({pattern})[^\n]*\n\Z")
        self.assertEqual((outcome.returncode, outcome.stdout), (status, ""))
