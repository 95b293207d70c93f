"""What wasmjit's tests share.

The variable WASMJIT holds the command under test, and WASMJIT_TARGET may name its target.
"""

import json
import os
import platform
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

HOST = {"x86_64": "x86-64", "riscv64": "rv64"}.get(platform.machine(), platform.machine())
TARGET = os.environ.get("WASMJIT_TARGET", HOST)
POINTER_BITS = 32 if TARGET in ("rv32", "armv7em") else 64
COMMAND = [*shlex.split(os.environ["WASMJIT"]), "--target", TARGET]
FURTHER_OPTIONS = {
    "x86-64": ["--cpu zen3 --allocator thorough", "--explicit-bounds-checks",
               "--explicit-bounds-checks --objective size"],
    "aarch64": ["--cpu cortex_a55 --explicit-bounds-checks"],
    "rv32": ["--features zba,zbb --cpu sifive7"],
    "armv7em": ["--cpu cortex_m4"],
    "rv64": ["--features zba,zbb --cpu sifive7 --allocator thorough"],
}
CONFIGURATIONS = [each.split()
                  for each in ["--objective speed", "--objective size", *FURTHER_OPTIONS[TARGET]]]
Command = dict[str, object]  # Of a script.
Outcome = subprocess.CompletedProcess[str]


def wasmjit(*arguments: str | Path) -> Outcome:
    return subprocess.run([*COMMAND, *arguments], capture_output=True,
                          encoding="utf-8", errors="replace", check=False)


def passes_everywhere(commands: list[Command]) -> bool:
    """Runs them in each configuration. They make one script, since an emulator is slow to start."""
    skipped = sum(each.get("module_type") == "text" for each in commands)
    summary = f"{len(commands) - skipped} passed, 0 failed, {skipped} skipped"
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "script.json"
        script.write_text(json.dumps({"commands": commands}, ensure_ascii=False), encoding="utf-8")
        for options in CONFIGURATIONS:
            outcome = wasmjit("script", script, *options)
            if outcome.returncode != 0 or outcome.stdout.splitlines()[-1:] != [summary]:
                print(*options, f"exited with {outcome.returncode}; wanted {summary}")
                print(*(outcome.stdout + outcome.stderr).splitlines()[-20:], sep="\n")
                return False
    return True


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
