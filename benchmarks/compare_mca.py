#!/usr/bin/env python3
"""Compares wasmjit's cycle estimates with llvm-mca's, on the workloads' blocks, and has llvm-mca
count what tuning for the processor saves on them."""

import argparse
import random
import re
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 100  # As in wasmjit's listing.
Block = tuple[str, ...]


@dataclass(frozen=True)
class Processor:
    name: str  # In wasmjit.
    mca_options: tuple[str, ...]
    guessed_at: str  # Matches the calls, traps and tables, for which llvm-mca has no real figures.
    preamble: str = ""


RISCV_GUESSES = r"(call|jal|jalr|jr|unimp)\b"
PROCESSORS = {
    "x86-64": Processor("zen3", ("-mtriple=x86_64", "-mcpu=znver3"), r"call|ud2|\.long",
                        ".intel_syntax noprefix\n"),
    "aarch64": Processor("cortex_a55", ("-mtriple=aarch64", "-mcpu=cortex-a55"),
                         r"(bl|blr|br|udf)\b"),
    "rv32": Processor("sifive7", ("-mtriple=riscv32", "-mcpu=sifive-e76", "-mattr=+d"),
                      RISCV_GUESSES),
    "rv64": Processor("sifive7", ("-mtriple=riscv64", "-mcpu=sifive-u74"), RISCV_GUESSES),
}


@dataclass
class Listing:
    """By label, less the blocks that llvm-mca guesses at."""
    blocks: dict[str, Block]
    estimates: dict[str, int]


def listing_of(command: list[str], processor: Processor) -> Listing:
    text = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    bodies: dict[str, list[str]] = {}
    estimates: dict[str, int] = {}
    current: list[str] = []
    for line in map(str.strip, text.splitlines()):
        if estimate := re.fullmatch(r"# (\S+): (\d+) cycles for 100 rounds", line):
            estimates[estimate[1]] = int(estimate[2])
        elif label := re.fullmatch(r"(\.L\w+|f\d+):", line):
            current = bodies.setdefault(label[1], [])
        elif line:
            current.append(re.sub(r"\.L\w+", "there", line))
    return Listing({label: tuple(body) for label, body in bodies.items()
                    if not any(re.match(processor.guessed_at, each) for each in body)}, estimates)


def spelled_out(line: str) -> str:
    """llvm-mca leaves out of its region a RISC-V `li` that becomes a `lui` or two instructions."""
    constant = re.fullmatch(r"li (\w+), (-?\d+)", line)
    if constant is None or -2048 <= int(constant[2]) < 2048:
        return line
    register, value = constant.groups()
    rest = f"\naddi {register}, {register}, %lo({value})" if int(value) % 4096 != 0 else ""
    return f"lui {register}, %hi({value}){rest}"


def mca_cycles(tool: str, processor: Processor, blocks: list[Block], rounds: int) -> list[int]:
    regions = "".join("# LLVM-MCA-BEGIN\n" + "\n".join(map(spelled_out, each))
                      + "\n# LLVM-MCA-END\n" for each in blocks)
    report = subprocess.run(
        [tool, *processor.mca_options, f"-iterations={rounds}", "-all-views=false",
         "-summary-view"], input=processor.preamble + regions, capture_output=True, text=True)
    cycles = [int(each) for each in re.findall(r"Total Cycles: +(\d+)", report.stdout)]
    if report.returncode != 0 or len(cycles) != len(blocks):
        sys.exit(f"compare_mca.py: {tool} reported on {len(cycles)} of {len(blocks)} blocks\n"
                 + report.stderr[-2000:])
    return cycles


def report_errors(ours: dict[Block, int], theirs: dict[Block, int], worst: int) -> None:
    errors = {block: 100 * (ours[block] / theirs[block] - 1) for block in ours}
    sizes = sorted(abs(each) for each in errors.values())
    print(f"{len(ours)} blocks of {min(map(len, ours))} to {max(map(len, ours))} instructions")
    print(f"absolute error over {ROUNDS} rounds: mean {statistics.mean(sizes):.1f}%, median "
          f"{statistics.median(sizes):.1f}%, 90th percentile {sizes[len(sizes) * 9 // 10]:.1f}%, "
          f"worst {sizes[-1]:.1f}%")
    print(f"signed error: mean {statistics.mean(errors.values()):+.1f}%")
    for block in sorted(errors, key=lambda each: -abs(errors[each]))[:worst]:
        print(f"\n{ours[block]} cycles against {theirs[block]}:", *block, sep="\n    ")


def report_savings(tuned: list[int], plain: list[int]) -> None:
    pairs = list(zip(tuned, plain))
    mean = statistics.geometric_mean(after / before for after, before in pairs)
    print(f"cycles for one round, with --cpu over without: {sum(tuned) / sum(plain):.3f} in all, "
          f"{mean:.3f} as a geometric mean; {sum(a < b for a, b in pairs)} blocks are faster and "
          f"{sum(a > b for a, b in pairs)} slower")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wasmjit", type=Path)
    parser.add_argument("workloads", type=Path, help="a folder of .wasm files")
    parser.add_argument("--target", choices=PROCESSORS, default="x86-64")
    parser.add_argument("--mca", default="llvm-mca-19")
    parser.add_argument("--blocks", type=int, default=50, help="at most, from each module")
    parser.add_argument("--shortest", type=int, default=5, help="in instructions")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--worst", type=int, default=0, help="print so many of the worst blocks")
    arguments = parser.parse_args()

    processor = PROCESSORS[arguments.target]
    estimates: dict[Block, int] = {}
    untuned: dict[Block, Block] = {}
    for module in sorted(arguments.workloads.glob("*.wasm")):
        command = [str(arguments.wasmjit.resolve()), "compile", str(module), "--emit", "asm",
                   "--target", arguments.target]
        tuned = listing_of([*command, "--cpu", processor.name], processor)
        plain = listing_of(command, processor)
        labels = list({block: label for label, block in tuned.blocks.items()
                       if len(block) >= arguments.shortest and label in tuned.estimates
                       and plain.blocks.get(label)}.values())
        random.Random(arguments.seed).shuffle(labels)
        for label in labels[:arguments.blocks]:
            estimates[tuned.blocks[label]] = tuned.estimates[label]
            untuned[tuned.blocks[label]] = plain.blocks[label]
    if len(estimates) < 2:
        sys.exit("compare_mca.py: found too few blocks")

    blocks = list(estimates)
    theirs = dict(zip(blocks, mca_cycles(arguments.mca, processor, blocks, ROUNDS)))
    report_errors(estimates, theirs, arguments.worst)
    report_savings(mca_cycles(arguments.mca, processor, blocks, 1),
                   mca_cycles(arguments.mca, processor, list(untuned.values()), 1))


if __name__ == "__main__":
    main()
