#!/usr/bin/env python3
"""Times wasmjit beside V8: compiling against Liftoff, and running against TurboFan.

The programs take turns, so that a noisy machine disturbs them alike, and each figure is the
fastest seen. Ratios are wasmjit's time over V8's: lower is better.
"""

import argparse
import json
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

V8 = Path(__file__).resolve().parent / "workloads" / "v8.sh"
LARGE = ("sqlite", "harfbuzz-shape", "harfbuzz-subset")
ONLY_COMPILED = ("sqlite",)
# The argument of `run`. A hash takes microseconds, and the others milliseconds.
REPEATS = {"harfbuzz-shape": 10, "harfbuzz-subset": 10, "zstd-decompress": 10}
HASH_REPEATS = 500

Figures = dict[str, int]


@dataclass(frozen=True)
class Row:
    name: str
    ours: Figures
    liftoff: Figures
    turbofan: Figures

    def compile_ratio(self) -> float:
        return self.ours["compile_ns"] / self.liftoff["compile_ns"]

    def run_ratio(self) -> float:
        return self.ours["run_ns"] / self.turbofan["run_ns"]


def figures(*command: str | Path) -> Figures:
    """The last line of JSON: wasmjit prints it on stderr, and v8.sh on stdout."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    lines = (done.stdout + done.stderr).splitlines()
    return dict(json.loads([line for line in lines if line.startswith("{")][-1]))


def fastest(samples: list[Figures]) -> Figures:
    return {key: min(sample[key] for sample in samples) for key in samples[0]}


def measure(wasmjit: Path, module: Path, options: list[str], rounds: int) -> Row:
    repeats = str(REPEATS.get(module.stem, HASH_REPEATS))
    ours, liftoff, turbofan = [], [], []
    for _ in range(rounds):
        ours.append(figures(wasmjit, "run", module, "run", repeats, *options,
                            "--repeat", "5", "--stats"))
        liftoff.append(figures("sh", V8, "liftoff", module, "1"))
        if module.stem not in ONLY_COMPILED:
            turbofan.append(figures("sh", V8, "turbofan", module, repeats))
    return Row(module.stem, fastest(ours), fastest(liftoff), fastest(turbofan) if turbofan else {})


def format_row(row: Row) -> str:
    ours = row.ours
    text = (f"{row.name:16} {ours['operators']:9} {ours['code_bytes']:10} "
            f"{ours['select_ns'] / ours['nodes']:14.1f} {ours['compile_ns'] / 1e6:10.2f} "
            f"{row.liftoff['compile_ns'] / 1e6:10.2f} {row.compile_ratio():6.2f}")
    if row.turbofan:
        text += (f" {ours['run_ns'] / 1e6:8.2f} {row.turbofan['run_ns'] / 1e6:11.2f} "
                 f"{row.run_ratio():6.2f}")
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wasmjit", type=Path, help="the program, built with optimisation")
    parser.add_argument("workloads", type=Path, help="the output of workloads/make.py")
    parser.add_argument("names", nargs="*", help="which workloads (default: all)")
    parser.add_argument("--objective", choices=("speed", "size"), default="speed")
    parser.add_argument("--allocator", choices=("quick", "thorough"),
                        help="default: the one that wasmjit takes for the objective")
    parser.add_argument("--rounds", type=int, default=1, help="each is the fastest of five")
    arguments = parser.parse_args()
    modules = [arguments.workloads / f"{name}.wasm" for name in arguments.names]
    modules = modules or sorted(arguments.workloads.glob("*.wasm"))
    if not modules or not arguments.wasmjit.is_file() or arguments.rounds < 1:
        parser.error("needs wasmjit, a folder of workloads and at least one round")

    print("workload         operators code bytes select ns/node compile ms Liftoff ms  ratio"
          "   run ms TurboFan ms  ratio")
    options = ["--objective", arguments.objective]
    options += ["--allocator", arguments.allocator] if arguments.allocator else []
    rows = []
    for module in modules:
        rows.append(measure(arguments.wasmjit.resolve(), module, options, arguments.rounds))
        print(format_row(rows[-1]), flush=True)

    if large := [row.compile_ratio() for row in rows if row.name in LARGE]:
        print(f"Compile time of {len(large)} large modules: "
              f"{statistics.geometric_mean(large):.2f}x Liftoff's (geometric mean), "
              f"and at most {max(large):.2f}x")
    if running := [row.run_ratio() for row in rows if row.turbofan]:
        print(f"Run time of {len(running)} workloads: {statistics.geometric_mean(running):.2f}x "
              "TurboFan's (geometric mean)")


if __name__ == "__main__":
    main()
