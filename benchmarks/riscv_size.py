#!/usr/bin/env python3
"""Compares the size of wasmjit's RV32 code with Clang's own, on the C programs in size/.

Each program is compiled with -Os to WebAssembly and for rv32gc. Both are run, and must agree.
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
TOOLS = ["clang-19", "ld.lld-19", "wasm-ld-19", "llvm-nm-19", "llvm-size-19", "qemu-riscv32"]
COMPILE = ["clang-19", "-Os", "-ffreestanding", "-ffp-contract=off", "-c"]
RV32 = ["--target=riscv32", "-march=rv32gc", "-mabi=ilp32d"]
SEED = 12345

# Writes the checksum to the standard output. It has a section of its own, so it is not counted.
START = f"""
    .section .start, "ax"
    .globl _start
_start:
    li a0, {SEED}
    call run
    sw a0, 0(sp)
    li a0, 1; mv a1, sp; li a2, 4; li a7, 64; ecall
    li a0, 0; li a7, 93; ecall
"""


class Sizes(NamedTuple):
    clang: int
    unchecked: int
    checked: int


def run(*command: str | Path) -> bytes:
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode != 0:
        sys.exit(f"riscv_size.py: {command[0]} failed:\n{done.stderr.decode()}")
    return done.stdout


def build_natively(source: Path, folder: Path) -> tuple[int, int]:
    """The bytes of .text after the linker has shortened calls, and the checksum."""
    (folder / "start.s").write_text(START)
    run("clang-19", *RV32, "-c", folder / "start.s", "-o", folder / "start.o")
    run(*COMPILE, *RV32, source, "-o", folder / "native.o")
    run("ld.lld-19", folder / "start.o", folder / "native.o", "-o", folder / "native")
    text = re.search(rb"^\.text +(\d+)", run("llvm-size-19", "-A", folder / "native"), re.M)
    assert text is not None
    return int(text[1]), int.from_bytes(run("qemu-riscv32", folder / "native"), "little")


def function_bytes(wasmjit: Path, module: Path, count: int, *options: str) -> int:
    """The module's own functions come first. The stubs that the host enters by are left out."""
    listing = module.with_suffix(".s")
    run(wasmjit, "compile", module, *options, "--emit", "asm", "-o", listing)
    run("clang-19", *RV32, "-mno-relax", "-c", listing, "-o", module.with_suffix(".o"))
    symbols = run("llvm-nm-19", module.with_suffix(".o"))
    first_stub = re.search(rb"^(\w+) t f%d$" % count, symbols, re.M)
    assert first_stub is not None
    return int(first_stub[1], 16)


def measure(wasmjit: Path, source: Path, folder: Path, options: list[str]) -> Sizes:
    clang, expected = build_natively(source, folder)
    module = folder / f"{source.stem}.wasm"
    run(*COMPILE, "--target=wasm32", "-mno-reference-types", source, "-o", folder / "wasm.o")
    run("wasm-ld-19", "--no-entry", "--export=run", folder / "wasm.o", "-o", module)
    count = len(re.findall(rb"^\w+ [tT] ", run("llvm-nm-19", module), re.M))

    printed = run(wasmjit, "run", module, "run", str(SEED), *options)
    if int(re.findall(rb"-?\d+", printed)[0]) % 2**32 != expected:
        sys.exit(f"riscv_size.py: {source.name} gives {printed!r}, but {expected} natively")
    return Sizes(clang, function_bytes(wasmjit, module, count, *options, "--no-bounds-checks"),
                 function_bytes(wasmjit, module, count, *options))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wasmjit", type=Path)
    parser.add_argument("--features", default="near-calls", help="for wasmjit; '' for none")
    parser.add_argument("--keep", type=Path, help="a folder for the modules and listings")
    parser.add_argument("--limit", type=float, help="fail if the mean ratio is above this")
    arguments = parser.parse_args()
    if missing := [each for each in TOOLS if shutil.which(each) is None]:
        sys.exit("riscv_size.py: install " + ", ".join(missing))

    options = ["--target", "rv32", "--objective", "size"]
    options += ["--features", arguments.features] if arguments.features else []
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        rows = {each.stem: measure(arguments.wasmjit.resolve(), each, folder, options)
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
        sys.exit(f"riscv_size.py: the ratio is above {arguments.limit}")


if __name__ == "__main__":
    main()
