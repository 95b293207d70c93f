#!/usr/bin/env python3
"""Measures what the library of expansions costs a program whose functions need none of it.

It builds legalizer_cost.cpp with the quickest parts of `compile`, for the host's target alone and
with the library. Callgrind counts the instructions of 1 compile and of 101.
"""

import resource
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from jit_cost import COMPILE, HERE, instructions


def seconds_to_run(command: list[str | Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    subprocess.run(command, check=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def main() -> None:
    with TemporaryDirectory() as folder:
        program = Path(folder) / "legalizer_cost"
        for name, flag in [("plain", "-ULEGALIZED"), ("legalized", "-DLEGALIZED")]:
            seconds = seconds_to_run(
                [*COMPILE, "-O2", flag, HERE / "legalizer_cost.cpp", "-o", program])
            small, large = (
                (instructions(program, rounds, "101") - instructions(program, rounds, "1")) // 100
                for rounds in ["0", "100"])
            print(f"{name}: {small} instructions for x + 1, {large} for 700 nodes, "
                  f"{program.stat().st_size} bytes, {seconds:.0f} s to build")


if __name__ == "__main__":
    main()
