#!/usr/bin/env python3
"""Compares the time that wasmjit and LLVM's SelectionDAG take to select the same C programs.

Clang compiles each of csmith's programs at -O2 twice: to LLVM IR for x86-64, which llc-19 compiles,
and to WebAssembly, which wasmjit compiles for x86-64. LLVM's time is its "Instruction Selection"
timer, which covers matching alone, without building, combining, legalising or scheduling the DAG.
wasmjit's is all of `ctisel::select`: cold, in a new process like llc's, and warm, as the best of
several compilations in one. Each is the least of several runs.

-time-passes slows what it measures, so --callgrind counts the instructions of both as well.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SUPPORT = Path(__file__).resolve().parent.parent / "tools" / "csmith_support"
CSMITH = ["csmith", "--no-argc", "--concise", "--max-funcs", "10"]
CLANG = ["clang-19", "-O2", "-w", "-ffreestanding", "-fno-vectorize", "-fno-slp-vectorize",
         f"-I{SUPPORT}", "-idirafter", "/usr/include/csmith"]
TO_IR = ["--target=x86_64-linux-gnu", "-S", "-emit-llvm"]
TO_WASM = ["--target=wasm32", "-mcpu=mvp", "-msign-ext", "-mbulk-memory", "-nostdlib",
           "-Wl,--no-entry"]
LLC = ["llc-19", "-O2", "-filetype=null"]
LEAST_INSTRUCTIONS = 500  # csmith's programs often fold to nearly nothing.
ROUNDS = 5


def run(*command: str | Path, folder: Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False, cwd=folder)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return done.stdout + done.stderr


def make_programs(count: int, folder: Path) -> dict[str, int]:
    """The names of the first programs that are large enough, with their IR instructions."""
    found: dict[str, int] = {}
    seed = 0
    while len(found) < count:
        seed += 1
        run(*CSMITH, "--seed", str(seed), "-o", f"{seed}.c", folder=folder)
        run(*CLANG, *TO_IR, f"{seed}.c", "-o", f"{seed}.ll", folder=folder)
        size = len(re.findall(r"(?m)^  [%a-z]", (folder / f"{seed}.ll").read_text()))
        if size >= LEAST_INSTRUCTIONS:
            run(*CLANG, *TO_WASM, f"{seed}.c", "-o", f"{seed}.wasm", folder=folder)
            found[str(seed)] = size
    return found


def llc_ns(name: str, folder: Path) -> float:
    report = run(*LLC, "-time-passes", f"{name}.ll", folder=folder)
    found = re.search(r"(?m)([\d.]+) \( *[\d.]+%\) +Instruction Selection$", report)  # Wall time.
    if found is None:
        sys.exit('llc-19 reported no "Instruction Selection" timer')
    return float(found[1]) * 1e9


def compile_command(wasmjit: Path, name: str) -> list[str]:
    return [str(wasmjit), "compile", f"{name}.wasm", "--target", "x86-64", "--stats",
            "--emit", "code", "-o", "code"]


def count_instructions(command: list[str], function: str, folder: Path) -> int:
    report = run("valgrind", "--tool=callgrind", "--callgrind-out-file=counts",
                 f"--toggle-collect={function}", *command, folder=folder)
    found = re.search(r"Collected : ([1-9]\d*)", report)
    if found is None:
        sys.exit(f"callgrind saw no call of {function}")
    return int(found[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wasmjit", type=Path)
    parser.add_argument("--count", type=int, default=10, help="programs (default: 10)")
    parser.add_argument("--callgrind", type=int, default=0, metavar="COUNT",
                        help="programs to cross-check, at about ten seconds each")
    options = parser.parse_args()
    wasmjit = options.wasmjit.resolve()

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        programs = make_programs(options.count, folder)
        theirs = cold = warm = nodes = 0.0
        for name in programs:
            command = compile_command(wasmjit, name)
            theirs += min(llc_ns(name, folder) for _ in range(ROUNDS))
            cold += min(json.loads(run(*command, folder=folder))["select_ns"]
                        for _ in range(ROUNDS))
            repeated = json.loads(run(*command, "--repeat", str(ROUNDS), folder=folder))
            warm += repeated["select_ns"]
            nodes += repeated["nodes"]
        size = sum(programs.values())
        print(f"{len(programs)} programs: {size} LLVM IR instructions, {nodes:.0f} wasmjit nodes\n"
              f"llc-19: {theirs / size:.0f} ns an IR instruction")
        for title, ours in (("cold", cold), ("warm", warm)):
            print(f"wasmjit, {title}: {ours / size:.0f} ns; ratio {theirs / ours:.1f}", flush=True)

        for name in list(programs)[:options.callgrind]:
            peer = count_instructions([*LLC, f"{name}.ll"], "*DoInstructionSelection*", folder)
            own = count_instructions(compile_command(wasmjit, name),
                                     "*run_cached_selection<*", folder)
            print(f"Instructions for seed {name}: llc-19 {peer}, wasmjit {own}; "
                  f"ratio {peer / own:.1f}", flush=True)


if __name__ == "__main__":
    main()
