#!/usr/bin/env python3
"""Compare ctisel's verdicts with llvm-tblgen's on seeded random targets."""

import argparse
import collections
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

sys.dont_write_bytecode = True

from judge import JOBS, compare, oracle  # noqa: E402
from random_models import ModelWriter  # noqa: E402
from random_patterns import PatternWriter  # noqa: E402


def random_target(seed: int) -> str:
    """Even seeds are about patterns and flags, and odd ones about scheduling."""
    random = Random(seed)
    strictness = ["#define STRICT"] if random.random() < 0.15 else []
    body = (ModelWriter if seed % 2 else PatternWriter)(random).write()
    return "\n".join([*strictness, 'include "common.td"', *body, ""])


def hide_other_targets_intrinsics(scratch: Path) -> None:
    """Reading them takes most of llvm-tblgen's time, and it looks in the current folder first."""
    (scratch / "llvm/IR").mkdir(parents=True)
    for each in Path("/usr/lib/llvm-19/include/llvm/IR").glob("Intrinsics?*.td"):
        (scratch / "llvm/IR" / each.name).touch()
    os.chdir(scratch)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="*", help="just these seeds")
    parser.add_argument("--first", type=int, default=0, help="the first seed (default: 0)")
    parser.add_argument("--count", type=int, default=300, help="how many (default: 300)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the .td files here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        hide_other_targets_intrinsics(Path(scratch))
        folder.mkdir(parents=True, exist_ok=True)
        seeds = options.seeds or range(options.first, options.first + options.count)
        cases = [folder / f"seed_{seed}.td" for seed in seeds]
        for seed, case in zip(seeds, cases):
            case.write_text(random_target(seed))
        with ThreadPoolExecutor(JOBS) as pool:
            expected = list(pool.map(oracle.verdict, cases))
        outcomes = collections.Counter(each.get("error", "accepted") for each in expected)
        print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()),
              flush=True)
        return 0 if compare(cases, expected) else 1


if __name__ == "__main__":
    sys.exit(main())
