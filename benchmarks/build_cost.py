#!/usr/bin/env python3
"""Measures what generated targets cost to build, with every check and default compiler limits.

Times are user CPU seconds, which other work on the machine disturbs least. It fails if a target
does not build, if a target past the limit does not give ctisel's own error, if the time grows
too fast with size or with -g, or if a symbol's name grows with the target.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from synthetic_target import SHAPES, generate

INCLUDE = Path(__file__).resolve().parent.parent / "include"
SMALL, LARGE, LIMIT = 1000, 5000, 10240
MAX_GROWTH = 7.0  # From SMALL to LARGE.
MAX_DEBUG_RATIO = 1.5
MAX_SYMBOL_LENGTH = 1000


@dataclass(frozen=True)
class Build:
    seconds: float
    megabytes: int
    errors: list[str]
    longest_symbol: int


def longest_symbol(binary: Path) -> int:
    names = subprocess.run(["nm", "-P", binary], capture_output=True, text=True, check=True).stdout
    return max(len(line.split()[0]) for line in names.splitlines())


def build(compiler: str, shape: str, rules: int, flags: list[str]) -> Build:
    with tempfile.TemporaryDirectory() as folder:
        source, binary, log = (Path(folder) / name for name in ("target.cpp", "target.o", "log"))
        source.write_text(generate(shape, rules))
        command = [compiler, "-std=c++20", f"-I{INCLUDE}", *flags, "-c", str(source),
                   "-o", str(binary)]
        with log.open("w") as output, subprocess.Popen(command, stderr=output) as process:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = status
        errors = [line for line in log.read_text().splitlines() if "error:" in line]
        if status != 0 and not errors:
            errors = [f"{compiler} ended with status {status}"]
        return Build(usage.ru_utime, usage.ru_maxrss // 1024, errors,
                     0 if errors else longest_symbol(binary))


@dataclass
class Run:
    compiler: str
    failures: list[str] = field(default_factory=list)

    def expect(self, holds: bool, failure: str) -> None:
        if not holds:
            self.failures.append(f"{self.compiler}: {failure}")

    def measure(self, shape: str, rules: int, *flags: str, base: Build | None = None,
                max_ratio: float | None = None) -> Build:
        built = build(self.compiler, shape, rules, list(flags))
        case = f"{shape}, {rules} rules, {' '.join(flags)}"
        ratio = built.seconds / base.seconds if base else 1.0
        print(f"| {self.compiler} | {shape} | {rules} | {' '.join(flags)} | {built.seconds:.1f} "
              f"| {built.megabytes} | {f'{ratio:.2f}' if base else ''} |", flush=True)
        self.expect(not built.errors, f"{case}: {built.errors[:1]}")
        self.expect(built.longest_symbol <= MAX_SYMBOL_LENGTH,
                    f"{case}: a symbol has {built.longest_symbol} characters")
        self.expect(max_ratio is None or ratio <= max_ratio, f"{case}: {ratio:.2f} times as long")
        return built

    def sizes(self, shapes: list[str]) -> None:
        for shape in shapes:
            self.measure(shape, SMALL, "-O0")

    def growth(self, shapes: list[str]) -> None:
        for shape in shapes:
            small = self.measure(shape, SMALL, "-O0")
            self.measure(shape, LARGE, "-O0", base=small, max_ratio=MAX_GROWTH)

    def debug(self, shapes: list[str]) -> None:
        for level in ("-O0", "-O2"):
            plain = self.measure(shapes[0], SMALL, level)
            self.measure(shapes[0], SMALL, level, "-g", base=plain, max_ratio=MAX_DEBUG_RATIO)

    def limit(self, shapes: list[str]) -> None:
        for shape in shapes:
            self.measure(shape, LIMIT, "-O0")
        errors = build(self.compiler, shapes[0], LIMIT + 1, []).errors
        self.expect(len(errors) == 1 and "ctisel[limit-exceeded]" in errors[0],
                    f"{LIMIT + 1} rules give {errors[:2]}")


PARTS = {"sizes": Run.sizes, "debug": Run.debug, "growth": Run.growth, "limit": Run.limit}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compilers", nargs="+", default=["g++", "clang++-19"])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES),
                        help="debug, and the error past the limit, take only the first")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=["sizes", "debug"],
                        help="growth and limit take about a minute for each shape and compiler")
    arguments = parser.parse_args()

    print("| Compiler | Shape | Rules | Flags | User s | Peak MB | Ratio |")
    print("|---|---|---|---|---|---|---|", flush=True)
    failures = []
    for compiler in arguments.compilers:
        run = Run(compiler)
        for part in arguments.parts:
            PARTS[part](run, arguments.shapes)
        failures += run.failures
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
