"""Runs clang-tidy for tools/lint: tidy.py DATABASE JOBS FILE...

Most of a unit's time goes into the library and its targets, so files that can share a unit do.
Their texts are joined, since some checks look only at a unit's main file.
"""

import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

TOP = Path.cwd()
INCLUDE = re.compile(r'#include ([<"])(.*?)[>"]')
FLAGS = ["-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow",
         f"-I{TOP / 'include'}"]
# Files that use the same targets. Each is a whole program, so it gets a namespace in its unit.
PROGRAMS = {
    "compatibility": r"tests/compatibility/.*\.cpp",
    "cases": r"tests/compile_fail/.*\.cpp",
    "host": r"(examples/\w+|.*/language/main|benchmarks/(jit_add|legalizer_cost)"
            r"|.*/compile_time/x86_64)\.cpp",
    "aarch64": r".*/compile_time/aarch64\.cpp",
    "riscv": r".*/(compile_time/rv\d+|libgcc/write_cases)\.cpp",
}
# These go into a unit as they are.
PARTS = {
    "library": r"include/.*",
    "host": r"(examples/cross|benchmarks/selection)/x86_64\.cpp"
            r"|tests/(jit|targets/x86_64)/\w+\.cpp|tests/legalize/host_test\.cpp",
    "aarch64": r"(examples/cross/aarch64|tests/targets/aarch64/\w+)\.cpp",
    "arm": r"(examples/cross/armv\w+|tests/targets/arm/\w+)\.cpp",
    "riscv": r"examples/cross/rv\d+\.cpp|.*/tool_subject\.cpp",
    "cross": r"examples/(cross|ebpfjit)/\w+\.cpp",
    "wasmjit": r"examples/wasmjit/(decode/|translate/)?\w+\.cpp|.*/wasm_fuzzer\.cpp",
    "wasmjit's support": r"examples/wasmjit/(cli|runtime)/\w+\.cpp",
    "emulation": r"examples/wasmjit/emulation/\w+\.cpp",
    "iburg": r"benchmarks/selection/(iburg_\w+|forest|tree_rules)\.cpp",
    "peers": r"benchmarks/(select_bench|selection/\w+)\.cpp",
}
# The build merges the sources of each of these programs too.
MERGED_PROGRAM = re.compile(r"/(\w+_tests|shared_target_cases|llvm_ir)\.dir/")


def read_database(folder: Path) -> dict[Path, list[str]]:
    entries = json.loads((folder / "compile_commands.json").read_text())
    return {Path(each["file"]): shlex.split(each["command"]) for each in entries}


def unit_in(table: dict[str, str], file: Path) -> str | None:
    path = file.relative_to(TOP).as_posix()
    return next((name for name, pattern in table.items() if re.fullmatch(pattern, path)), None)


def unit_of(file: Path, command: list[str]) -> str:
    name = unit_in(PROGRAMS, file) or unit_in(PARTS, file)
    if name == "cases":  # Their preludes declare the same names.
        return name + "".join(re.findall(r'#include (".*")', file.read_text()))
    program = MERGED_PROGRAM.search(" ".join(command))
    return name or (program[1] if program else str(file))


def from_anywhere(line: str, file: Path) -> str:
    """An #include that finds its header from another folder too."""
    found = INCLUDE.match(line)
    if found and found[1] == '"' and (file.parent / found[2]).exists():
        return f'#include "{file.parent / found[2]}"{line[found.end():]}'
    return line


def lines_to_join(file: Path, number: int) -> list[tuple[str, int]]:
    """Each with its number in the file."""
    if unit_in(PARTS, file) == "library":
        return [(f"#include <{file.relative_to(TOP / 'include')}>", 1)]
    includes: dict[str, int] = {}
    lines = []
    for position, text in enumerate(file.read_text().splitlines(), 1):
        line = from_anywhere(text, file)
        if INCLUDE.match(line) and includes.setdefault(line, position) == position:
            line += " // NOLINT(readability-duplicate-include)"
        lines.append((line, position))
    if not unit_in(PROGRAMS, file):
        return lines
    return [*((f"{line} // NOLINT(readability-duplicate-include)", position)
              for line, position in includes.items()),
            (f"namespace program_{number} {{", 1), *lines, ("}", len(lines))]


@dataclass
class Unit:
    files: list[Path] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    origins: list[str] = field(default_factory=list)  # Of each line of the joined text.

    def add(self, file: Path, command: list[str]) -> None:
        self.files.append(file)
        for before, word in zip(command, command[1:]):
            flag = before + word if before == "-isystem" else word
            if re.match("-(I|D|isystem).", flag) and flag not in self.flags:
                self.flags.append(flag)

    def is_under(self, pattern: str) -> bool:
        return fnmatch(self.files[0].relative_to(TOP).as_posix(), pattern)

    def arguments(self, database: Path, joined: Path) -> list[str]:
        if len(self.files) == 1 and not self.is_under("include/*"):
            return [str(self.files[0]), "-p", str(database)]
        lines = [(line, f"{file}:{position}") for number, file in enumerate(self.files)
                 for line, position in lines_to_join(file, number)]
        joined.write_text("".join(f"{line}\n" for line, _ in lines))
        self.origins = [place for _, place in lines]
        # Only the real `main` may end without a return. The build looks for the other cases.
        has_programs = any(unit_in(PROGRAMS, file) for file in self.files)
        lenience = ["-Wno-return-type"] if has_programs else []
        return [str(joined), "--", *FLAGS, *self.flags, *lenience]

    def check(self, database: Path, joined: Path) -> bool:
        extra = [f"-I{TOP / 'tests'}", "-fno-caret-diagnostics"]
        # The library is checked in its own unit, and instantiated in the compatibility programs,
        # which use every public name. Elsewhere it counts as system headers, which version 22
        # skips: that halves the time.
        if not self.is_under("include/*") and not self.is_under("tests/compatibility/*"):
            extra.append("--system-header-prefix=ctisel/")
        done = subprocess.run(
            ["clang-tidy-22", "--quiet", "--config-file=.clang-tidy",
             *(f"--extra-arg={each}" for each in extra), *self.arguments(database, joined)],
            text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        print(re.sub(rf"{re.escape(str(joined))}:(\d+)", lambda at: self.origins[int(at[1]) - 1],
                     done.stdout), end="", flush=True)
        return done.returncode == 0


def main() -> None:
    database, jobs = Path(sys.argv[1]), int(sys.argv[2])
    commands = read_database(database)
    units: dict[str, Unit] = defaultdict(Unit)
    for file in (TOP / name for name in sys.argv[3:]):
        command = commands.get(file, [])
        units[unit_of(file, command)].add(file, command)
    largest_first = sorted(units.values(), key=lambda unit: -len(unit.files))
    with ThreadPoolExecutor(jobs) as pool:
        passed = [pool.submit(unit.check, database, database / f"joined_{number}.cpp")
                  for number, unit in enumerate(largest_first)]
    sys.exit(0 if all(each.result() for each in passed) else 1)


if __name__ == "__main__":
    main()
