#!/usr/bin/env python3
"""Measures select + allocate + encode for a board's processor, built freestanding at -Os.

It links the bare-metal example's code generator alone, with the routines that it calls, and adds up
the code and constants that remain. Symbols go to the first part whose pattern they match.
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "examples/bare_metal"))
from build import BOARDS, compile_units, libraries, run, section_sizes  # noqa: E402

PARTS = {
    "finalizer": r"post_ra",
    "allocator": r"alloc|convention|recipe",
    "encoder": r"encod|code_layout|interpreted_writers|patch_unit",
    "selector": r"ctisel::v1::(detail|matcher)",
    "lists, arena, driver": r"ctisel|bare_metal",
    "compiler's routines": r"^(mem|__)",
}


def bare_name(symbol: str) -> str:
    """Without template arguments and parameters."""
    symbol = symbol.replace("(anonymous namespace)::", "")
    while (shorter := re.sub(r"<[^<>]*>", "", symbol)) != symbol:
        symbol = shorter
    return symbol.split("(")[0].split()[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--objects", type=Path,
                        help="a folder that examples/bare_metal/build.py has filled already")
    parser.add_argument("--board", choices=BOARDS, default="rv32")
    parser.add_argument("--boost", type=Path, default=Path("/usr/include"))
    parser.add_argument("--symbols", type=int, default=0, help="list this many of the largest")
    arguments = parser.parse_args()

    units = ["code_generator", "builtins"]
    with TemporaryDirectory() as scratch:
        if arguments.objects:
            objects = [arguments.objects / f"{name}.o" for name in units]
        else:
            objects = compile_units(units, arguments.board, Path(scratch), arguments.boost)
        entry = next(name for name in run("llvm-nm-19", "-gUj", objects[0]).split()
                     if name.startswith("_ZN10bare_metal8generate"))
        linked = Path(scratch) / "generator.elf"
        run("ld.lld-19", "--gc-sections", "--icf=all", "-e", entry, *objects,
            *libraries(arguments.board), "-o", linked)
        sections = section_sizes(linked)
        listing = run("llvm-nm-19", "--demangle", "--print-size", "--size-sort", "-r", linked)

    total = sum(size for name, size in sections.items()
                if name.startswith((".text", ".rodata", ".srodata", ".data", ".sdata")))
    sizes: Counter[tuple[str, bool]] = Counter()
    symbols = {row[0]: row for row in (line.split(" ", 3) for line in listing.splitlines())
               if len(row) == 4 and int(row[1], 16) != 0 and row[2] not in "bB"}
    for number, (_, size, kind, name) in enumerate(symbols.values()):
        name = bare_name(name)
        part = next((part for part, pattern in PARTS.items() if re.search(pattern, name)), "")
        sizes[part, kind in "tTW"] += int(size, 16)
        if number < arguments.symbols:
            print(f"{int(size, 16):6} {kind} {name}")

    print(f"{'bytes':20} {'code':>6} {'tables':>6}")
    for part in PARTS:
        print(f"{part:20} {sizes[part, True]:6} {sizes[part, False]:6}")
    named = sum(size for (part, _), size in sizes.items() if part)
    print(f"{'unnamed constants':20} {'':6} {total - named:6}")
    isa = "RV32IMC" if arguments.board == "rv32" else "ARMv6-M"
    print(f"{isa} select + allocate + encode: {total} bytes ({total / 1024:.1f} KB)")


if __name__ == "__main__":
    main()
