#!/usr/bin/env python3
"""Compares the cycle estimates in wasmjit's listings with llvm-mca's, on the workloads' blocks."""

import argparse
import random
import re
import statistics
import subprocess
import sys
from pathlib import Path

ROUNDS = 100  # As in wasmjit's listing.
Block = tuple[str, ...]


def estimated_blocks(wasmjit: Path, module: Path, cpu: str) -> dict[Block, int]:
    """Each distinct block, less those with a call, a trap or a table, which llvm-mca guesses at."""
    listing = subprocess.run([wasmjit, "compile", module, "--cpu", cpu, "--emit", "asm"],
                             capture_output=True, text=True, check=True).stdout
    bodies: dict[str, list[str]] = {}
    blocks: dict[Block, int] = {}
    current: list[str] = []
    for line in map(str.strip, listing.splitlines()):
        if estimate := re.fullmatch(r"# (\S+): (\d+) cycles for 100 rounds", line):
            body = bodies.get(estimate[1], [])
            if not any(each.startswith(("call", "ud2", ".long")) for each in body):
                blocks[tuple(re.sub(r"\.L\w+", "there", each) for each in body)] = int(estimate[2])
        elif label := re.fullmatch(r"(\.L\w+|f\d+):", line):
            current = bodies.setdefault(label[1], [])
        elif line:
            current.append(line)
    return blocks


def mca_cycles(tool: str, cpu: str, blocks: list[Block]) -> list[int]:
    regions = "".join("# LLVM-MCA-BEGIN\n" + "\n".join(each) + "\n# LLVM-MCA-END\n"
                      for each in blocks)
    report = subprocess.run(
        [tool, "-mtriple=x86_64", f"-mcpu={cpu}", f"-iterations={ROUNDS}", "-all-views=false",
         "-summary-view"], input=".intel_syntax noprefix\n" + regions, capture_output=True,
        text=True, check=True).stdout
    cycles = [int(each) for each in re.findall(r"Total Cycles: +(\d+)", report)]
    if len(cycles) != len(blocks):
        sys.exit(f"compare_mca.py: {tool} reported on {len(cycles)} of {len(blocks)} blocks")
    return cycles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wasmjit", type=Path)
    parser.add_argument("workloads", type=Path, help="a folder of .wasm files")
    parser.add_argument("--cpu", default="zen3")
    parser.add_argument("--mca", default="llvm-mca-19")
    parser.add_argument("--mca-cpu", default="znver3")
    parser.add_argument("--blocks", type=int, default=50, help="at most, from each module")
    parser.add_argument("--shortest", type=int, default=5, help="in instructions")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--worst", type=int, default=0, help="print so many of the worst blocks")
    arguments = parser.parse_args()

    chosen: dict[Block, int] = {}
    for module in sorted(arguments.workloads.glob("*.wasm")):
        found = estimated_blocks(arguments.wasmjit.resolve(), module, arguments.cpu)
        blocks = [each for each in found if len(each) >= arguments.shortest]
        random.Random(arguments.seed).shuffle(blocks)
        chosen |= {each: found[each] for each in blocks[:arguments.blocks]}
    if len(chosen) < 2:
        sys.exit("compare_mca.py: found too few blocks")

    theirs = dict(zip(chosen, mca_cycles(arguments.mca, arguments.mca_cpu, list(chosen))))
    errors = {block: 100 * (chosen[block] / theirs[block] - 1) for block in chosen}
    sizes = sorted(abs(each) for each in errors.values())
    print(f"{len(chosen)} blocks of {min(map(len, chosen))} to {max(map(len, chosen))} "
          f"instructions, {ROUNDS} rounds each")
    print(f"absolute error: mean {statistics.mean(sizes):.1f}%, median "
          f"{statistics.median(sizes):.1f}%, 90th percentile {sizes[len(sizes) * 9 // 10]:.1f}%, "
          f"worst {sizes[-1]:.1f}%")
    print(f"signed error: mean {statistics.mean(errors.values()):+.1f}%")
    for block in sorted(errors, key=lambda each: -abs(errors[each]))[:arguments.worst]:
        print(f"\n{chosen[block]} cycles against {theirs[block]}:", *block, sep="\n    ")


if __name__ == "__main__":
    main()
