"""Compares the size of wasmjit's code with Clang's own, on the C programs in size/.

Each program is compiled with -Os to WebAssembly and for the machine. Both are run, and must agree.
"""

import argparse
import math
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

PROGRAMS = Path(__file__).parent / "size"
TOOLS = ["clang-19", "ld.lld-19", "wasm-ld-19", "llvm-nm-19", "llvm-size-19"]
COMPILE = ["clang-19", "-Os", "-ffreestanding", "-ffp-contract=off", "-c"]
SEED = 12345


class Machine(NamedTuple):
    target: str
    """Its name for wasmjit."""
    features: str
    clang_flags: list[str]
    assembler_flags: list[str]
    emulator: str
    start: str
    """Assembly that calls `run` with `SEED`, writes the checksum to stdout and exits."""


class Sizes(NamedTuple):
    clang: int
    unchecked: int
    checked: int


def run(*command: str | Path) -> bytes:
    done = subprocess.run(command, capture_output=True, check=False, timeout=120)
    if done.returncode != 0:
        sys.exit(f"{sys.argv[0]}: {command[0]} failed:\n{done.stderr.decode()}")
    return done.stdout


def build_natively(machine: Machine, source: Path, folder: Path) -> tuple[int, int]:
    """The bytes of .text after the linker has shortened calls, and the checksum."""
    # The entry has a section of its own, so it is not counted.
    (folder / "start.s").write_text('.section .start, "ax"\n.globl _start\n' + machine.start)
    run("clang-19", *machine.clang_flags, "-c", folder / "start.s", "-o", folder / "start.o")
    run(*COMPILE, *machine.clang_flags, source, "-o", folder / "native.o")
    run("ld.lld-19", folder / "start.o", folder / "native.o", "-o", folder / "native")
    text = re.search(rb"^\.text +(\d+)", run("llvm-size-19", "-A", folder / "native"), re.M)
    assert text is not None
    return int(text[1]), int.from_bytes(run(machine.emulator, folder / "native"), "little")


def function_bytes(machine: Machine, wasmjit: Path, module: Path, count: int, *options: str) -> int:
    """The module's own functions come first. The stubs that the host enters by are left out."""
    listing = module.with_suffix(".s")
    run(wasmjit, "compile", module, *options, "--emit", "asm", "-o", listing)
    run("clang-19", *machine.clang_flags, *machine.assembler_flags, "-c", listing,
        "-o", module.with_suffix(".o"))
    symbols = run("llvm-nm-19", module.with_suffix(".o"))
    first_stub = re.search(rb"^(\w+) t f%d$" % count, symbols, re.M)
    assert first_stub is not None
    return int(first_stub[1], 16)


def measure(machine: Machine, wasmjit: Path, source: Path, folder: Path,
            options: list[str]) -> Sizes:
    clang, expected = build_natively(machine, source, folder)
    module = folder / f"{source.stem}.wasm"
    run(*COMPILE, "--target=wasm32", "-mno-reference-types", source, "-o", folder / "wasm.o")
    run("wasm-ld-19", "--no-entry", "--export=run", folder / "wasm.o", "-o", module)
    count = len(re.findall(rb"^\w+ [tT] ", run("llvm-nm-19", module), re.M))

    printed = run(wasmjit, "run", module, "run", str(SEED), *options)
    if int(re.findall(rb"-?\d+", printed)[0]) % 2**32 != expected:
        sys.exit(f"{sys.argv[0]}: {source.name} gives {printed!r}, but {expected} natively")
    return Sizes(clang,
                 function_bytes(machine, wasmjit, module, count, *options, "--no-bounds-checks"),
                 function_bytes(machine, wasmjit, module, count, *options))


def compare(machine: Machine) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wasmjit", type=Path)
    parser.add_argument("--features", default=machine.features, help="for wasmjit; '' for none")
    parser.add_argument("--keep", type=Path, help="a folder for the modules and listings")
    parser.add_argument("--limit", type=float, help="fail if the mean ratio is above this")
    arguments = parser.parse_args()
    if missing := [each for each in [*TOOLS, machine.emulator] if shutil.which(each) is None]:
        sys.exit(f"{sys.argv[0]}: install " + ", ".join(missing))

    options = ["--target", machine.target, "--objective", "size"]
    options += ["--features", arguments.features] if arguments.features else []
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        rows = {each.stem: measure(machine, arguments.wasmjit.resolve(), each, folder, options)
                for each in sorted(PROGRAMS.glob("*.c"))}

    print("| Program | Clang | wasmjit | Ratio | Bounds checks | Ratio with them |")
    print("|---|---|---|---|---|---|")
    for name, row in rows.items():
        print(f"| {name} | {row.clang} | {row.unchecked} | {row.unchecked / row.clang:.2f} "
              f"| {row.checked - row.unchecked} | {row.checked / row.clang:.2f} |")
    unchecked = math.prod(row.unchecked / row.clang for row in rows.values()) ** (1 / len(rows))
    checked = math.prod(row.checked / row.clang for row in rows.values()) ** (1 / len(rows))
    print(f"| Geometric mean | | | {unchecked:.2f} | | {checked:.2f} |")
    if arguments.limit is not None and unchecked > arguments.limit:
        sys.exit(f"{sys.argv[0]}: the ratio is above {arguments.limit}")
