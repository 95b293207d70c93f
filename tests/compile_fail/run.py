#!/usr/bin/env python3
"""Check that each case compiles as it stands, and gives one short error with -DMISTAKE."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CASES = Path(__file__).resolve().parent
ROOT = CASES.parents[1]
MAX_LINES = 15
MAX_BYTES = 1500
FLAGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror",
         f"-I{ROOT / 'include'}", f"-I{ROOT / 'tests'}"]

INCLUDE_STACK = re.compile(r"^(In file included| +) from .*\n", re.MULTILINE)
DIRECTORIES = re.compile(r"(?<![\w/])/(?:[\w.+@-]+/)+")
ERROR = re.compile(r"^\S.*?: (?:fatal )?error: ", re.MULTILINE)
QUOTED_SOURCE = re.compile(r"^ *\d* \|.*\n", re.MULTILINE)


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]

    def run(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([*self.command, *arguments], text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, env=os.environ | {"LC_ALL": "C"})

    def with_precompiled_library(self, folder: Path) -> "Compiler":
        header = folder / "library.hpp"
        header.write_text("#include <ctisel/ctisel.hpp>\n")
        # Otherwise Clang instantiates what the library's own functions need again in each case.
        flags = ["-fpch-instantiate-templates"] if "clang" in self.command[0] else []
        # Both GCC and Clang look for HEADER.gch when given -include HEADER.
        result = self.run(*flags, "-x", "c++-header", header, "-o", f"{header}.gch")
        if result.returncode != 0:
            sys.exit(f"the library does not compile:\n{result.stdout}")
        return Compiler((*self.command, "-include", str(header)))


def as_read(output: str) -> str:
    """The output without the parts that depend on where the files are."""
    output = output.replace(f"{ROOT}/", "/")
    return DIRECTORIES.sub("", INCLUDE_STACK.sub("", output))


def faults_of_error(error: str, expectations: list[str]) -> list[str]:
    faults = []
    if (count := len(ERROR.findall(error))) != 1:
        faults.append(f"{count} errors instead of one")
    # A line of the case that the compiler merely echoes proves nothing about the message.
    message = QUOTED_SOURCE.sub("", error)
    faults += [f"the error lacks '{text}'" for text in expectations if text not in message]
    if (lines := len(error.splitlines())) > MAX_LINES:
        faults.append(f"{lines} lines; the limit is {MAX_LINES}")
    if (size := len(error.encode())) > MAX_BYTES:
        faults.append(f"{size} bytes; the limit is {MAX_BYTES}")
    return faults


def check(compiler: Compiler, case: Path) -> tuple[list[str], str]:
    """What is wrong with a case, and the compiler's output."""
    expectations = re.findall(r"^\s*// expect: *(\S.*?)\s*$", case.read_text(), re.MULTILINE)
    if "-std=c++26" in compiler.command:
        expectations += re.findall(r"^// in C\+\+26: *(.*)$", case.read_text(), re.MULTILINE)
    if not expectations:
        return ["no '// expect: TEXT' line"], ""
    corrected = compiler.run("-fsyntax-only", case)
    if corrected.returncode != 0:
        return ["it does not compile as it stands"], as_read(corrected.stdout)
    mistaken = compiler.run("-fsyntax-only", "-DMISTAKE", case)
    if mistaken.returncode == 0:
        return ["it compiles with -DMISTAKE"], ""
    error = as_read(mistaken.stdout)
    return faults_of_error(error, expectations), error


def run_cases(compiler: Compiler, cases: list[Path], jobs: int, show: bool) -> bool:
    failed = 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:
        if len(cases) > 2:
            compiler = compiler.with_precompiled_library(Path(folder))
        for case, (faults, output) in zip(cases, pool.map(lambda c: check(compiler, c), cases)):
            failed += bool(faults)
            if faults or show:
                verdict = f"FAILED: {'; '.join(faults)}" if faults else "ok"
                print(f"{case.stem}: {verdict}\n{output}", flush=True)
    print(f"{compiler.command[0]}: {len(cases) - failed} passed, {failed} failed")
    return failed == 0


def case_named(name: str) -> Path:
    case = Path(name) if name.endswith(".cpp") else CASES / f"{name}.cpp"
    if not case.is_file():
        raise argparse.ArgumentTypeError(f"there is no {case}")
    return case.resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", type=case_named, help="names or paths (default: all)")
    parser.add_argument("--compiler", action="append", help="default: g++ and clang++-19")
    parser.add_argument("-I", dest="includes", action="append", default=[], metavar="FOLDER",
                        help="where Boost is, if not among the system's headers")
    parser.add_argument("--std", default="c++20", help="with c++26, messages are computed")
    parser.add_argument("--jobs", type=int, default=1, help="compilers to run at once")
    parser.add_argument("--show", action="store_true", help="print the errors of passing cases too")
    options = parser.parse_args()

    cases = options.cases or sorted(CASES.glob("*.cpp"))
    if not cases:
        sys.exit(f"there are no cases in {CASES}")
    flags = [f"-std={options.std}", *FLAGS, *(f"-idirafter{path}" for path in options.includes)]
    results = [run_cases(Compiler((name, *flags)), cases, options.jobs, options.show)
               for name in options.compiler or ["g++", "clang++-19"]]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
