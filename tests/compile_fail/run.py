#!/usr/bin/env python3
"""Check that each case compiles as it stands, and gives one short error with -DMISTAKE."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CASES = Path(__file__).resolve().parent
ROOT = CASES.parents[1]
MAX_LINES = 15
MAX_BYTES = 1500
WORTH_PRECOMPILING = 4  # cases
FLAGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror",
         f"-I{ROOT / 'include'}", f"-I{ROOT / 'tests'}", f"-I{CASES}"]

INCLUDE = re.compile(r"^#include (\S+)", re.MULTILINE)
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

    def with_precompiled(self, names: tuple[str, ...], header: Path) -> "Compiler":
        header.write_text(including(names))
        # Otherwise Clang instantiates what the library's own functions need again in each case.
        flags = ["-fpch-instantiate-templates"] if "clang" in self.command[0] else []
        # Both GCC and Clang look for HEADER.gch when given -include HEADER.
        result = self.run(*flags, "-x", "c++-header", header, "-o", f"{header}.gch")
        if result.returncode != 0:
            sys.exit(f"the library does not compile:\n{result.stdout}")
        return Compiler((*self.command, "-include", str(header)))


def including(names: tuple[str, ...]) -> str:
    return "".join(f"#include {name}\n" for name in names)


def includes_of(file: Path) -> tuple[str, ...]:
    return tuple(INCLUDE.findall(file.read_text()))


def further_headers(file: Path) -> tuple[str, ...]:
    """What a case needs besides <ctisel/ctisel.hpp>, by itself or through a header of the tests."""
    names = set()
    for name in includes_of(file):
        if name.startswith('"'):
            folder = ROOT / "tests" if "/" in name else file.parent
            names.update(further_headers(folder / name.strip('"')))
        else:
            names.add(name)
    return tuple(sorted(names - {"<ctisel/ctisel.hpp>"}))


def grouped(cases: list[Path],
            key: Callable[[Path], tuple[str, ...]]) -> dict[tuple[str, ...], list[Path]]:
    groups = defaultdict(list)
    for case in cases:
        groups[key(case)].append(case)
    return groups


def compilers_for(cases: list[Path], plain: Compiler, folder: Path) -> dict[Path, Compiler]:
    """Precompiles what many cases include. None gets more than its own headers and ctisel.hpp."""
    compilers = dict.fromkeys(cases, plain)
    groups = {(): cases} | {names: group for names, group
                            in grouped(cases, further_headers).items() if names}
    for number, (names, group) in enumerate(groups.items()):
        if len(group) >= WORTH_PRECOMPILING:
            compilers |= dict.fromkeys(group, plain.with_precompiled(
                ("<ctisel/ctisel.hpp>", *names), folder / f"library_{number}.hpp"))
    return compilers


def compile_together(compiler: Compiler, cases: list[Path], unit: Path) -> bool:
    """Whether cases with the same includes compile as they stand, each in a namespace."""
    wrapped = (f'namespace case_{n} {{\n#include "{case}"\n}}\n' for n, case in enumerate(cases))
    unit.write_text(including(includes_of(cases[0])) + "".join(wrapped))
    return compiler.run("-fsyntax-only", unit).returncode == 0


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


def check(compiler: Compiler, case: Path, is_known_to_compile: bool) -> tuple[list[str], str]:
    """What is wrong with a case, and the compiler's output."""
    expectations = re.findall(r"^\s*// expect: *(\S.*?)\s*$", case.read_text(), re.MULTILINE)
    if "-std=c++26" in compiler.command:
        expectations += re.findall(r"^// in C\+\+26: *(.*)$", case.read_text(), re.MULTILINE)
    if not expectations:
        return ["no '// expect: TEXT' line"], ""
    if not is_known_to_compile and (corrected := compiler.run("-fsyntax-only", case)).returncode:
        return ["it does not compile as it stands"], as_read(corrected.stdout)
    mistaken = compiler.run("-fsyntax-only", "-DMISTAKE", case)
    if mistaken.returncode == 0:
        return ["it compiles with -DMISTAKE"], ""
    error = as_read(mistaken.stdout)
    return faults_of_error(error, expectations), error


def run_cases(compiler: Compiler, cases: list[Path], jobs: int, show: bool) -> bool:
    failed = 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:
        compilers = compilers_for(cases, compiler, Path(folder))
        sound = set()
        for group in grouped(cases, includes_of).values():
            if len(group) > 1 and compile_together(compilers[group[0]], group,
                                                   Path(folder, "together.cpp")):
                sound.update(group)
        outcomes = pool.map(lambda case: check(compilers[case], case, case in sound), cases)
        for case, (faults, output) in zip(cases, outcomes):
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
